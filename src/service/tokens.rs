//! Makes, revokes and recognises bearer tokens.

use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use jiff::Timestamp;

use super::{Error, Role, Token};
use crate::store::{Store, digest};
use strandline_core::campaign::{Fault, Refusal};

/// How long a server goes by the list that it last read, which saves each request a query.
/// A change waits this long before it returns, and so is then in force on every server.
const TRUSTED: Duration = Duration::from_millis(250);
/// Lets people and secret scanners tell what a stray token is.
const PREFIX: &str = "strandline_";
const LONGEST_NAME: usize = 100;

/// A list of tokens, and when it was read.
type Snapshot = (Arc<[Token]>, Instant);

/// The tokens of one database, and perhaps one more that only this process knows.
pub struct Keyring {
    store: Store,
    own_hash: Option<String>,
    last_read: Mutex<Option<Snapshot>>,
}

impl Keyring {
    /// `own` is a token that may manage, and is stored nowhere. A blank one counts as none.
    pub fn new(store: Store, own: Option<&str>) -> Self {
        Self {
            store,
            own_hash: own.map(str::trim).filter(|own| !own.is_empty()).map(hash),
            last_read: Mutex::default(),
        }
    }

    /// Makes a token, and gives its secret, which nothing can recover later.
    pub async fn create(&self, name: &str, role: Role) -> Result<String, Error> {
        if name.trim().is_empty() || name.chars().count() > LONGEST_NAME {
            let detail = format!("a token's name needs 1 to {LONGEST_NAME} characters");
            return Err(Refusal::new(Fault::Invalid, detail).into());
        }
        let halves: [u128; 2] = rand::random();
        let secret = format!("{PREFIX}{:032x}{:032x}", halves[0], halves[1]);
        let token = Token {
            name: name.to_owned(),
            hash: hash(&secret),
            role,
            created_at: Timestamp::now(),
            revoked_at: None,
        };
        let mut session = self.store.write().await?;
        if !session.insert_token(&token).await? {
            let detail = format!("a token is named {name:?} already; revoke it or rename this one");
            return Err(Refusal::new(Fault::Conflict, detail).into());
        }
        session.commit().await?;
        tokio::time::sleep(TRUSTED).await;
        Ok(secret)
    }

    /// Revokes the live token with this name.
    pub async fn revoke(&self, name: &str) -> Result<(), Error> {
        let mut session = self.store.write().await?;
        if !session.revoke_token(name, Timestamp::now()).await? {
            let detail = format!("no live token is named {name:?}");
            return Err(Refusal::new(Fault::Missing, detail).into());
        }
        session.commit().await?;
        tokio::time::sleep(TRUSTED).await;
        Ok(())
    }

    /// Every stored token, revoked ones too.
    pub async fn list(&self) -> Result<Arc<[Token]>, Error> {
        let last_read = || (self.last_read.lock()).unwrap_or_else(PoisonError::into_inner);
        let recent = last_read().clone();
        if let Some((tokens, _)) = recent.filter(|(_, read_at)| read_at.elapsed() < TRUSTED) {
            return Ok(tokens);
        }
        let read_at = Instant::now();
        let tokens: Arc<[Token]> = self.store.read().await?.tokens().await?.into();
        *last_read() = Some((Arc::clone(&tokens), read_at));
        Ok(tokens)
    }

    /// What the holder of `secret` may do, if anything.
    pub async fn role_of(&self, secret: &str) -> Result<Option<Role>, Error> {
        let hash = hash(secret);
        if self.own_hash.as_ref() == Some(&hash) {
            return Ok(Some(Role::Manage));
        }
        let tokens = self.list().await?;
        let held = tokens.iter().find(|token| token.hash == hash);
        Ok(held
            .filter(|token| token.revoked_at.is_none())
            .map(|token| token.role))
    }

    /// Whether any token would be accepted now.
    pub async fn has_live_token(&self) -> Result<bool, Error> {
        let is_live = |token: &Token| token.revoked_at.is_none();
        Ok(self.own_hash.is_some() || self.list().await?.iter().any(is_live))
    }

    /// Whether there has never been a token. Revoked ones count, so revoking opens nothing.
    pub async fn is_unused(&self) -> Result<bool, Error> {
        Ok(self.own_hash.is_none() && self.list().await?.is_empty())
    }
}

/// A secret of 256 random bits needs no slow hash. Secrets are compared by hash, so the time that a
/// comparison takes gives nothing away.
fn hash(secret: &str) -> String {
    digest([secret.as_bytes()])
}
