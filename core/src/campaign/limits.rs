//! How large a campaign may grow. Each limit lies well above what labs bring.

/// Readings that have not been retracted. Open suggestions count too, so that each can be answered.
pub const OBSERVATIONS: usize = 5_000;
/// Entries in one tell. A work list may hold failures and blank rows beside its readings.
pub const TOLD_AT_ONCE: usize = 2 * OBSERVATIONS;
/// Points in one ask.
pub const ASKED_AT_ONCE: usize = 384;
/// Points in one prediction.
pub const PREDICTED_AT_ONCE: usize = 250_000;
/// Outcomes of one campaign.
pub const OUTCOMES: usize = 8;
/// Priors of one campaign, or of each of its outcomes.
pub const PRIORS: usize = 8;
/// Cells of a prior on a grid.
pub const PRIOR_CELLS: usize = 1_000_000;
/// Points of a scattered prior.
pub const PRIOR_POINTS: usize = 100_000;
/// Characters in the name of a campaign, a prior or a client.
pub const NAME_LENGTH: usize = 200;
/// Tags of a campaign or a series.
pub const TAGS: usize = 20;
/// Characters in a tag.
pub const TAG_LENGTH: usize = 50;
/// Bytes of JSON in one observation's metadata.
pub const METADATA_BYTES: usize = 16 * 1024;
/// Seconds in a lease: ten years.
pub const LEASE_SECONDS: u32 = 10 * 365 * 24 * 3600;
/// Numbers in the outputs of all a calibration's runs.
pub const OUTPUTS: usize = 2_000_000;
/// The size of a value or its sd. More is a slip or an overflow code, and its square would overflow.
pub const VALUE: f64 = 1e150;
/// Samples of one series, with those that its campaigns are still measuring.
pub const SAMPLES: usize = 5_000;
/// Readings of one sample, and sites of a history that gives its series a domain.
pub const SITES: usize = 25_000;
/// Readings of all the samples of one series.
pub const SERIES_READINGS: usize = 20_000_000;

/// Bytes of an export. The next limits share them out, so that every export can be imported.
pub const EXPORT_BYTES: usize = 512 << 20;
/// Bytes of JSON in a campaign's domain and priors.
pub const DEFINITION_BYTES: usize = 256 << 20;
/// Bytes of JSON in the text beside its candidates.
pub const LABEL_BYTES: usize = 64 << 20;
/// Bytes of JSON in its observations, with their history, and its suggestions.
pub const RECORD_BYTES: usize = 160 << 20;
/// Bytes of JSON in the summaries of past fits. An export leaves out the oldest beyond that.
pub const PROGRESS_BYTES: usize = 24 << 20;
/// Bytes of JSON in a series' domain and readings. The rest of its export is for the samples' names
/// and figures, and for campaigns that were under way when it filled.
pub const SERIES_BYTES: usize = 480 << 20;

const _: () = assert!(SERIES_BYTES < EXPORT_BYTES);
const _: () =
    assert!(DEFINITION_BYTES + LABEL_BYTES + RECORD_BYTES + PROGRESS_BYTES < EXPORT_BYTES);
