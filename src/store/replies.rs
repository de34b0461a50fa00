//! The replies to requests that carried an idempotency key.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::session::Parameter;
use super::{Session, StoreError};

/// How long a reply is kept when it belongs to no campaign.
const UNOWNED_LIFE: SignedDuration = SignedDuration::from_hours(24);

/// Identifies a request that may be sent more than once. Both halves are hashes, so that a key of
/// any length or content fits an index.
#[derive(Clone, Debug)]
pub struct RequestKey {
    key: String,
    fingerprint: String,
}

impl RequestKey {
    /// `scope` is the client's key with what it applies to, and `content` is what was sent.
    pub fn new<'a>(scope: &[&[u8]], content: impl IntoIterator<Item = &'a [u8]>) -> Self {
        Self {
            key: digest(scope.iter().copied()),
            fingerprint: digest(content),
        }
    }
}

/// The SHA-256 of a list, in hexadecimal. Stored keys and tokens depend on it staying the same.
pub(crate) fn digest<'a>(pieces: impl IntoIterator<Item = &'a [u8]>) -> String {
    let mut hash = Sha256::new();
    for piece in pieces {
        hash.update((piece.len() as u64).to_le_bytes());
        hash.update(piece);
    }
    hash.finalize()
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// What the first request with some key was answered.
#[derive(Debug)]
pub struct Reply {
    fingerprint: String,
    /// The answer, as JSON.
    pub record: String,
}

super::session::from_columns!(Reply {
    fingerprint,
    record
});

impl Reply {
    /// Whether `request` sent what the first one did.
    pub fn answers(&self, request: &RequestKey) -> bool {
        self.fingerprint == request.fingerprint
    }
}

impl Session {
    /// The reply that is stored under a request's key.
    pub async fn reply(&mut self, request: &RequestKey) -> Result<Option<Reply>, StoreError> {
        let sql = "SELECT fingerprint, record FROM replies WHERE key = $1";
        self.optional(sql, &[request.key.as_str().into()]).await
    }

    /// Keeps a reply for as long as `campaign` lives, or for a day if there is none.
    pub async fn insert_reply(
        &mut self,
        request: &RequestKey,
        campaign: Option<Uuid>,
        reply: &(impl Serialize + Sync),
        now: Timestamp,
    ) -> Result<(), StoreError> {
        if campaign.is_none() {
            let sql = "DELETE FROM replies WHERE campaign_id IS NULL AND created_at < $1";
            self.execute(sql, &[(now - UNOWNED_LIFE).into()]).await?;
        }
        let sql = "INSERT INTO replies (key, fingerprint, campaign_id, created_at, record)
            VALUES ($1, $2, $3, $4, $5) ON CONFLICT DO NOTHING";
        let parameters = [
            request.key.as_str().into(),
            request.fingerprint.as_str().into(),
            campaign.into(),
            now.into(),
            Parameter::json(reply)?,
        ];
        match self.execute(sql, &parameters).await? {
            0 => Err(StoreError::KeyTaken),
            _ => Ok(()),
        }
    }
}
