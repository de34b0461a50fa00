//! What was costly to compute from a series, and the queue of series to learn.
//!
//! None of these writes waits for the disk: what is lost is computed again.

use std::fmt;
use std::time::Duration;

use uuid::Uuid;

use crate::store::fits::milliseconds;
use crate::store::session::from_columns;
use crate::store::staging::IS_IN_SIGHT;
use crate::store::{Session, Store, StoreError};

/// What can be computed from a series.
#[derive(Clone, Copy, Debug)]
pub enum Topic {
    /// What it has learned.
    Lesson,
    /// What it makes of each sample.
    Reviews,
    /// This many fixed sites.
    Plan(usize),
    /// The replay of its history.
    Savings,
}

impl fmt::Display for Topic {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Lesson => formatter.write_str("lesson"),
            Self::Reviews => formatter.write_str("reviews"),
            Self::Plan(count) => write!(formatter, "plan of {count}"),
            Self::Savings => formatter.write_str("savings"),
        }
    }
}

/// What was computed on one topic.
#[derive(Debug)]
pub struct Derivation {
    /// The series' revision that it came from.
    pub revision: i64,
    /// The result, as JSON.
    pub record: String,
}

from_columns!(Derivation { revision, record });

impl Session {
    /// What was computed on `topic` from `revision` of a series, or from a later one.
    pub async fn derivation(
        &mut self,
        id: Uuid,
        topic: Topic,
        revision: i64,
    ) -> Result<Option<Derivation>, StoreError> {
        let sql = "SELECT revision, record FROM derivations
            WHERE series_id = $1 AND topic = $2 AND revision >= $3";
        let topic = topic.to_string();
        self.optional(sql, &[id.into(), topic.as_str().into(), revision.into()])
            .await
    }
}

impl Store {
    /// Keeps a derivation, unless the series is gone or has a later one.
    pub async fn keep_derivation(
        &self,
        id: Uuid,
        topic: Topic,
        derivation: &Derivation,
    ) -> Result<(), StoreError> {
        let sql = format!(
            "INSERT INTO derivations (series_id, topic, revision, record)
             SELECT id, $2, $3, $4 FROM series WHERE id = $1 AND {IS_IN_SIGHT}
             ON CONFLICT (series_id, topic)
             DO UPDATE SET revision = excluded.revision, record = excluded.record
             WHERE derivations.revision < excluded.revision"
        );
        let topic = topic.to_string();
        let parameters = [
            id.into(),
            topic.as_str().into(),
            derivation.revision.into(),
            derivation.record.as_str().into(),
        ];
        let mut session = self.scratch().await?;
        session.execute(&sql, &parameters).await?;
        session.commit().await
    }

    /// A series that has changed, and then been left alone for `quiet`. Each revision is handed out
    /// once, so one whose learning kills a process does not kill the next.
    pub async fn claim_series(&self, quiet: Duration) -> Result<Option<Uuid>, StoreError> {
        let mut session = self.scratch().await?;
        let dialect = session.dialect();
        let sql = format!(
            "UPDATE series SET claimed_revision = revision
             WHERE id = (SELECT id FROM series
                         WHERE claimed_revision < revision AND revised_at <= {} - $1
                         ORDER BY revised_at LIMIT 1 {})
             RETURNING id",
            dialect.now, dialect.lock_or_skip
        );
        let claimed = session.ids(&sql, &[milliseconds(quiet)]).await?.pop();
        session.commit().await?;
        Ok(claimed)
    }
}
