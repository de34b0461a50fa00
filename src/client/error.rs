//! Why a request failed.

use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;
use ureq::http::{header, response};
use uuid::Uuid;

use super::{Address, Collection};

/// Why a request failed.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The text is not repeated, since it may hold a password.
    #[error("the server's address must look like http://HOST:PORT, with no password or query")]
    MalformedAddress,
    /// The token cannot go into a header.
    #[error("the token holds a line break or another control character")]
    MalformedToken,
    /// No whole answer came.
    #[error("no answer from {address}: {cause}")]
    Unreachable {
        /// The server.
        address: Address,
        /// What the network said.
        cause: Box<ureq::Error>,
    },
    /// The server said no.
    #[error("{}", .0.detail)]
    ProblemDetails(Box<ProblemDetails>),
    /// Something answered, but not as this API does.
    #[error("the answer is not one that a Strandline server gives")]
    Unexpected(#[from] serde_json::Error),
    /// Nothing has this name.
    #[error("no {} has the id or name {:?}", .0.one(), .1)]
    UnknownName(Collection, String),
    /// Several things have this name.
    #[error("several {} are named {:?}, so use one of their ids: {:?}", .0.many(), .1, .2)]
    SharedName(Collection, String, Vec<Uuid>),
}

/// A server's account of a failure (RFC 9457).
#[derive(Debug, Default, Deserialize)]
pub struct ProblemDetails {
    /// The HTTP status.
    pub status: u16,
    /// The cause, and what would be accepted.
    pub detail: String,
    /// A JSON pointer to the field at fault.
    pub pointer: Option<String>,
    /// For an ambiguous file, the ways to read it. `detail` lists them too.
    #[serde(default)]
    pub choices: Vec<Value>,
    /// The entries that contradict stored readings.
    #[serde(default)]
    pub conflicts: Vec<Conflict>,
    #[serde(skip)]
    pub(super) retry_after: Option<Duration>,
}

/// An entry of a tell that contradicts, or may repeat, a stored reading.
#[derive(Debug, Deserialize)]
pub struct Conflict {
    /// Its row, if it came in a file.
    pub row: Option<usize>,
    /// The stored value.
    pub old: Value,
    /// The value sent.
    pub new: Value,
}

impl ProblemDetails {
    /// Reads a failed response, which may be a proxy's page and not a problem at all.
    pub(super) fn of(head: &response::Parts, body: &[u8]) -> Self {
        let problem = serde_json::from_slice(body).unwrap_or_else(|_| Self {
            detail: format!("the server, or a proxy before it, answered {}", head.status),
            ..Self::default()
        });
        let seconds = (head.headers.get(header::RETRY_AFTER))
            .and_then(|seconds| seconds.to_str().ok()?.parse().ok());
        Self {
            status: head.status.as_u16(),
            retry_after: seconds.map(Duration::from_secs),
            ..problem
        }
    }
}

impl Error {
    /// The HTTP status, if the server answered.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::ProblemDetails(problem) => Some(problem.status),
            _ => None,
        }
    }

    /// Whether the same request may succeed later.
    pub fn may_pass(&self) -> bool {
        matches!(self, Self::Unreachable { .. })
            || matches!(self.status(), Some(408 | 429 | 502..=504))
    }
}
