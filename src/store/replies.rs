//! The replies to requests that carried an idempotency key.

use jiff::{SignedDuration, Timestamp};
use serde::Serialize;
use sha2::{Digest, Sha256};
use uuid::Uuid;

use super::session::Parameter;
use super::{Session, StoreError};

/// How long the reply to a request that changed nothing is kept.
const PASSING_LIFE: SignedDuration = SignedDuration::from_hours(24);

/// Identifies a request that may be sent more than once. Each part is a hash, so that a key of any
/// length or content fits an index.
#[derive(Clone, Debug)]
pub struct RequestKey {
    key: String,
    /// What `key` would be without a token.
    anonymous_key: String,
    fingerprint: String,
}

impl RequestKey {
    /// `scope` is the client's key with what it applies to, and `content` is what was sent. Each
    /// `sender` has keys of its own.
    pub fn new<'a>(
        sender: Option<&str>,
        scope: &[&[u8]],
        content: impl IntoIterator<Item = &'a [u8]>,
    ) -> Self {
        Self {
            key: digest(scope.iter().copied().chain(sender.map(str::as_bytes))),
            anonymous_key: digest(scope.iter().copied()),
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

/// What a reply lasts as long as.
#[derive(Clone, Copy, Debug)]
pub enum Owner {
    /// The campaign with this id.
    Campaign(Uuid),
    /// The series with this id.
    Series(Uuid),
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
    /// The reply that is stored under a request's key. One that has no sender answers the same
    /// request from anybody, so that a retry is safe across a server's first token.
    pub async fn reply(&mut self, request: &RequestKey) -> Result<Option<Reply>, StoreError> {
        let sql = "SELECT fingerprint, record FROM replies
            WHERE key = $1 OR (key = $2 AND fingerprint = $3)";
        let parameters = [&request.key, &request.anonymous_key, &request.fingerprint];
        self.optional(sql, &parameters.map(|hash| hash.as_str().into()))
            .await
    }

    /// Keeps a reply for as long as its `owner` lives.
    pub async fn insert_reply(
        &mut self,
        request: &RequestKey,
        owner: Owner,
        reply: &(impl Serialize + Sync),
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let record = Parameter::json(reply)?;
        self.keep_reply(request, Some(owner), record, now, None)
            .await
    }

    /// Keeps a reply (JSON) for a day at most, and drops some whose day is over.
    pub async fn insert_passing_reply(
        &mut self,
        request: &RequestKey,
        campaign: Option<Uuid>,
        record: &str,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        let sql = "DELETE FROM replies
            WHERE key IN (SELECT key FROM replies WHERE expires_at < $1 LIMIT 16)";
        self.execute(sql, &[now.into()]).await?;
        let end = Some(now + PASSING_LIFE);
        self.keep_reply(
            request,
            campaign.map(Owner::Campaign),
            record.into(),
            now,
            end,
        )
        .await
    }

    async fn keep_reply(
        &mut self,
        request: &RequestKey,
        owner: Option<Owner>,
        record: Parameter<'_>,
        now: Timestamp,
        expires_at: Option<Timestamp>,
    ) -> Result<(), StoreError> {
        let (campaign, series) = match owner {
            Some(Owner::Campaign(id)) => (Some(id), None),
            Some(Owner::Series(id)) => (None, Some(id)),
            None => (None, None),
        };
        let sql = "INSERT INTO replies
            (key, fingerprint, campaign_id, series_id, created_at, expires_at, record)
            VALUES ($1, $2, $3, $4, $5, $6, $7) ON CONFLICT DO NOTHING";
        let parameters = [
            request.key.as_str().into(),
            request.fingerprint.as_str().into(),
            campaign.into(),
            series.into(),
            now.into(),
            Parameter::Integer(expires_at.map(Timestamp::as_millisecond)),
            record,
        ];
        match self.execute(sql, &parameters).await? {
            0 => Err(StoreError::KeyTaken),
            _ => Ok(()),
        }
    }
}
