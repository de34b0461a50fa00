//! Makes, revokes and recognises bearer tokens.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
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

/// The tokens of one database, and perhaps one more that only this process knows.
pub struct Keyring {
    store: Store,
    own_hash: Option<Arc<str>>,
    last_read: Mutex<Option<(Keys, Instant)>>,
}

/// A keyring's tokens at one moment.
#[derive(Clone)]
pub struct Keys {
    /// Those in the database, revoked ones too.
    pub stored: Arc<[Token]>,
    own_hash: Option<Arc<str>>,
}

/// Whoever sent a request.
#[derive(Clone)]
pub struct Holder {
    /// What they may do.
    pub role: Role,
    /// The hash of their token, unless the server needs none.
    pub token: Option<String>,
}

impl Keyring {
    /// `own` is a token that may manage, and is stored nowhere. A blank one counts as none.
    pub fn new(store: Store, own: Option<&str>) -> Self {
        let own = own.map(str::trim).filter(|own| !own.is_empty());
        Self {
            store,
            own_hash: own.map(|own| hash(own).into()),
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

    /// The tokens that are in force.
    pub async fn keys(&self) -> Result<Keys, Error> {
        let recent = self.last_read().clone();
        if let Some((keys, _)) = recent.filter(|(_, read_at)| read_at.elapsed() < TRUSTED) {
            return Ok(keys);
        }
        let read_at = Instant::now();
        let keys = Keys {
            stored: self.store.read().await?.tokens().await?.into(),
            own_hash: self.own_hash.clone(),
        };
        *self.last_read() = Some((keys.clone(), read_at));
        Ok(keys)
    }

    /// The tokens that were in force when the database last answered.
    pub fn last_keys(&self) -> Option<Keys> {
        self.last_read().clone().map(|(keys, _)| keys)
    }

    fn last_read(&self) -> MutexGuard<'_, Option<(Keys, Instant)>> {
        self.last_read
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }
}

impl Keys {
    /// Who holds `secret`, if it is a live token.
    pub fn holder_of(&self, secret: &str) -> Option<Holder> {
        let hash = hash(secret);
        let role = match &self.own_hash {
            Some(own) if **own == hash => Role::Manage,
            _ => self.live().find(|token| token.hash == hash)?.role,
        };
        let token = Some(hash);
        Some(Holder { role, token })
    }

    /// Whether any token would be accepted.
    pub fn has_live_token(&self) -> bool {
        self.own_hash.is_some() || self.live().next().is_some()
    }

    /// Whether there has never been a token. Revoked ones count, so revoking opens nothing.
    pub fn is_unused(&self) -> bool {
        self.own_hash.is_none() && self.stored.is_empty()
    }

    fn live(&self) -> impl Iterator<Item = &Token> {
        self.stored
            .iter()
            .filter(|token| token.revoked_at.is_none())
    }
}

/// A secret of 256 random bits needs no slow hash. Secrets are compared by hash, so the time that a
/// comparison takes gives nothing away.
fn hash(secret: &str) -> String {
    digest([secret.as_bytes()])
}
