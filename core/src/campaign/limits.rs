//! How large a campaign may grow. Each limit lies well above what labs bring.

/// Readings that have not been retracted.
pub const OBSERVATIONS: usize = 5_000;
/// Suggestions that wait for an answer at one time.
pub const OPEN_SUGGESTIONS: usize = 5_000;
/// Entries in one tell. A work list may hold failures and blank rows beside its readings.
pub const TOLD_AT_ONCE: usize = OBSERVATIONS + OPEN_SUGGESTIONS;
/// Points in one ask.
pub const ASKED_AT_ONCE: usize = 384;
/// Points in one prediction.
pub const PREDICTED_AT_ONCE: usize = 250_000;
/// Priors of one campaign.
pub const PRIORS: usize = 8;
/// Cells of a prior on a grid.
pub const PRIOR_CELLS: usize = 1_000_000;
/// Points of a scattered prior.
pub const PRIOR_POINTS: usize = 100_000;
/// Characters in the name of a campaign, a prior or a client.
pub const NAME_LENGTH: usize = 200;
/// Bytes of JSON in one observation's metadata.
pub const METADATA_BYTES: usize = 16 * 1024;
/// Seconds in a lease: ten years.
pub const LEASE_SECONDS: u32 = 10 * 365 * 24 * 3600;
/// Numbers in the outputs of all a calibration's runs, so that its export can be imported.
pub const OUTPUTS: usize = 2_000_000;
