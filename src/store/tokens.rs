//! Bearer tokens. Only their hashes are stored, and a revoked one keeps its row.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::session::{Parameter, undecodable};
use super::{Session, StoreError};

/// What a token may do. Each role includes those before it.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, utoipa::ToSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Role {
    /// See everything, and change nothing.
    Read,
    /// Also ask, tell, and correct or retract readings.
    Measure,
    /// Also create, change and delete campaigns.
    Manage,
}

impl Role {
    /// Every role, weakest first.
    pub const ALL: [Self; 3] = [Self::Read, Self::Measure, Self::Manage];

    /// How users spell it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Read => "read",
            Self::Measure => "measure",
            Self::Manage => "manage",
        }
    }
}

/// What is kept of a token.
#[derive(Clone, Debug)]
pub struct Token {
    /// Who holds it. No two live tokens share a name.
    pub name: String,
    /// The hash of its secret.
    pub hash: String,
    /// What it may do.
    pub role: Role,
    /// When it was made.
    pub created_at: Timestamp,
    /// When it was revoked, if it was.
    pub revoked_at: Option<Timestamp>,
}

impl Session {
    /// Adds a token, or gives false if a live one has its name.
    pub async fn insert_token(&mut self, token: &Token) -> Result<bool, StoreError> {
        let sql = "INSERT INTO tokens (hash, name, role, created_at) VALUES ($1, $2, $3, $4)
            ON CONFLICT DO NOTHING";
        let parameters = [
            token.hash.as_str().into(),
            token.name.as_str().into(),
            Parameter::json(&token.role)?,
            token.created_at.into(),
        ];
        Ok(self.execute(sql, &parameters).await? > 0)
    }

    /// Revokes the live token with this name, and says whether there was one.
    pub async fn revoke_token(&mut self, name: &str, now: Timestamp) -> Result<bool, StoreError> {
        let sql = "UPDATE tokens SET revoked_at = $2 WHERE name = $1 AND revoked_at IS NULL";
        Ok(self.execute(sql, &[name.into(), now.into()]).await? > 0)
    }

    /// Every token that was ever made, oldest first.
    pub async fn tokens(&mut self) -> Result<Vec<Token>, StoreError> {
        let sql = "SELECT name, hash, role, created_at, revoked_at FROM tokens ORDER BY created_at";
        let rows: Vec<(String, String, String, i64, Option<i64>)> = self.all(sql, &[]).await?;
        let time = |milliseconds| Timestamp::from_millisecond(milliseconds).map_err(undecodable);
        rows.into_iter()
            .map(|(name, hash, role, created_at, revoked_at)| {
                Ok(Token {
                    name,
                    hash,
                    role: serde_json::from_str(&role)?,
                    created_at: time(created_at)?,
                    revoked_at: revoked_at.map(time).transpose()?,
                })
            })
            .collect()
    }
}
