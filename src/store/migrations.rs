//! The files of `migrations/`, built into the program. A released one is never edited: each
//! database records its checksum.

use sqlx::SqlSafeStr;
use sqlx::migrate::{Migration, MigrationType, Migrator};

/// A migration's name, then its text for SQLite and for Postgres.
type Step = (&'static str, &'static str, &'static str);

macro_rules! step {
    ($name:literal) => {
        (
            $name,
            include_str!(concat!("../../migrations/sqlite/", $name, ".sql")),
            include_str!(concat!("../../migrations/postgres/", $name, ".sql")),
        )
    };
}

/// In order, from version 1.
const STEPS: &[Step] = &[
    step!("0001_campaigns"),
    step!("0002_safeguards"),
    step!("0003_fresh_summaries"),
    step!("0004_series"),
];

pub(super) fn sqlite() -> Migrator {
    migrator(|&(_, sql, _)| sql)
}

pub(super) fn postgres() -> Migrator {
    migrator(|&(_, _, sql)| sql)
}

fn migrator(text: fn(&Step) -> &'static str) -> Migrator {
    let migration = |(version, step): (i64, &Step)| {
        let sql = text(step).into_sql_str();
        Migration::new(version, step.0.into(), MigrationType::Simple, sql, false)
    };
    Migrator::with_migrations((1..).zip(STEPS).map(migration).collect())
}
