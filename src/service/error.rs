//! Every way in which a use case can fail.

use uuid::Uuid;

use crate::store::StoreError;
use strandline_core::campaign::{FitError, Refusal};

/// A failed use case. Nothing of it was stored, unless the database failed during the commit.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request is at fault.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// No campaign has this id.
    #[error("there is no campaign {0}")]
    NoCampaign(Uuid),
    /// No series has this id.
    #[error("there is no series {0}")]
    NoSeries(Uuid),
    /// An idempotency key came again with other content.
    #[error("this Idempotency-Key was first used with a different request")]
    KeyReused,
    /// Too much work is waiting.
    #[error("too many requests are waiting; try again shortly")]
    QueueFull,
    /// Other large requests hold the memory that this one needs.
    #[error("the server is busy with other large requests; try again shortly")]
    NoRoom,
    /// The fit that the request needs failed.
    #[error("the fit failed: {0}")]
    FitFailed(String),
    /// The fit that the request needs is not ready.
    #[error("the fit is not ready yet; if this goes on, check that a worker is running")]
    FitLate,
    /// A computation panicked.
    #[error("a computation panicked: {0}")]
    Panicked(String),
    /// The database failed.
    #[error(transparent)]
    Store(#[from] StoreError),
}

impl Error {
    /// The same failure, for a campaign that a request only names, in its field at `pointer`.
    pub(super) fn of_field(self, pointer: &str) -> Self {
        match self {
            Self::NoCampaign(_) => Refusal::invalid(pointer, self).into(),
            Self::Refused(refusal) => refusal.within(pointer).into(),
            other => other,
        }
    }
}

impl From<FitError> for Error {
    fn from(error: FitError) -> Self {
        Self::FitFailed(error.to_string())
    }
}

/// Writes a record to be stored.
pub(super) fn encode(record: &impl serde::Serialize) -> Result<String, Error> {
    Ok(serde_json::to_string(record).map_err(StoreError::from)?)
}

/// Reads a record that this service stored.
pub(super) fn decode<T: serde::de::DeserializeOwned>(record: &str) -> Result<T, Error> {
    Ok(serde_json::from_str(record).map_err(StoreError::from)?)
}
