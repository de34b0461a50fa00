//! The options of a tell, and its results.

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Conflict, Fault, Refusal};

/// What the sender means by entries that resemble stored readings.
#[derive(Clone, Copy, Debug, Default)]
pub struct Intent {
    /// For a different answer to an answered suggestion.
    pub changed: Option<Changed>,
    /// For a file's row that has no suggestion and equals a stored reading.
    pub duplicates: Option<Duplicates>,
}

/// What to do with a different answer to an answered suggestion.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Changed {
    /// Replace the stored reading, keeping it in the history.
    Correct,
}

/// What to do with a file's row that equals a stored reading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Duplicates {
    /// It is a second measurement.
    Keep,
    /// It was sent before.
    Skip,
}

/// The result of a tell.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Told {
    /// The first revision that holds all of this tell.
    pub revision: i64,
    /// One item for each entry that was filled in, in order.
    pub observations: Vec<Receipt>,
    /// For a file, what became of its rows.
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schema(value_type = RowCounts))]
    pub rows: Option<RowCounts>,
}

/// What one entry of a tell became.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Receipt {
    /// The observation; null for a failure.
    pub id: Option<Uuid>,
}

/// What became of a file's rows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct RowCounts {
    /// New readings and failures.
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub stored: usize,
    /// Rows that changed nothing.
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub already_stored: usize,
    /// Rows that replaced a stored reading.
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub corrected: usize,
    /// Rows that were not filled in.
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub skipped: usize,
}

/// Refuses a tell for its conflicts, and says how to settle each kind.
pub(super) fn contradiction(conflicts: Vec<Conflict>) -> Refusal {
    let changed = conflicts
        .iter()
        .filter(|conflict| conflict.suggestion.is_some())
        .count();
    let mut causes = Vec::new();
    if changed > 0 {
        causes.push(format!(
            "answers that differ from those stored: {changed}. To correct the stored ones, send \
             this again with changed=correct, or PATCH each observation"
        ));
    }
    if conflicts.len() > changed {
        causes.push(format!(
            "rows that equal a stored reading: {}. Add duplicates=skip if they were sent before, \
             or duplicates=keep if they were measured again",
            conflicts.len() - changed
        ));
    }
    let mut refusal = Refusal::new(
        Fault::Conflict,
        format!("nothing was stored; {}", causes.join("; ")),
    );
    refusal.context.conflicts = conflicts;
    refusal
}
