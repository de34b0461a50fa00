//! Runs one SQL text on either database.

use std::borrow::Cow;

use jiff::Timestamp;
use serde::Serialize;
use sqlx::pool::PoolConnection;
use sqlx::postgres::PgRow;
use sqlx::sqlite::SqliteRow;
use sqlx::{AssertSqlSafe, FromRow, Postgres, Sqlite, Transaction};
use uuid::Uuid;

use super::StoreError;
use super::group::{Member, Turn};

/// A connection or a transaction. Dropping a transaction rolls it back.
pub struct Session {
    link: Link,
    _turn: Option<Turn>,
}

pub(super) enum Link {
    Sqlite(PoolConnection<Sqlite>),
    SqliteTransaction(Transaction<'static, Sqlite>),
    SqliteGroup(Member),
    Postgres(PoolConnection<Postgres>),
    PostgresTransaction(Transaction<'static, Postgres>),
}

/// The few phrases in which the two databases differ.
pub(super) struct Dialect {
    /// The database's clock, in milliseconds since 1970.
    pub now: &'static str,
    /// Locks the selected row. A writing SQLite session already holds the whole database.
    pub lock: &'static str,
    /// Locks the selected row, passing over rows that others hold.
    pub lock_or_skip: &'static str,
}

/// A bound value.
pub(super) enum Parameter<'a> {
    Integer(Option<i64>),
    Text(Option<Cow<'a, str>>),
}

/// A row that both databases can give.
pub(super) trait Row:
    for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{
}
impl<T> Row for T where T: for<'r> FromRow<'r, SqliteRow> + for<'r> FromRow<'r, PgRow> + Send + Unpin
{}

/// Reads each listed field of a struct from the column of that name. sqlx's own derive would have
/// the drivers, tokio and SQLite built a second time, for the compiler's use.
macro_rules! from_columns {
    ($name:ident { $($field:ident),+ }) => {
        $crate::store::session::from_columns!(@on sqlx::sqlite::SqliteRow, $name { $($field),+ });
        $crate::store::session::from_columns!(@on sqlx::postgres::PgRow, $name { $($field),+ });
    };
    (@on $row:ty, $name:ident { $($field:ident),+ }) => {
        impl sqlx::FromRow<'_, $row> for $name {
            fn from_row(row: &$row) -> sqlx::Result<Self> {
                Ok(Self { $($field: sqlx::Row::try_get(row, stringify!($field))?),+ })
            }
        }
    };
}
pub(super) use from_columns;

/// Two structs read from one row.
pub(super) struct Joined<A, B>(pub A, pub B);

impl<'r, R: sqlx::Row, A: FromRow<'r, R>, B: FromRow<'r, R>> FromRow<'r, R> for Joined<A, B> {
    fn from_row(row: &'r R) -> sqlx::Result<Self> {
        Ok(Self(A::from_row(row)?, B::from_row(row)?))
    }
}

/// Binds `$parameters` to `$query` and calls its `$method`, once for each type of connection.
macro_rules! run {
    ($session:expr, $query:expr, $parameters:expr, $method:ident, $finish:expr) => {
        run!(@each $session, $query, $parameters, $method, $finish,
             Sqlite SqliteTransaction SqliteGroup Postgres PostgresTransaction)
    };
    (@each $session:expr, $query:expr, $parameters:expr, $method:ident, $finish:expr, $($link:ident)*) => {
        match &mut $session.link {
            $(Link::$link(connection) => {
                let mut query = $query;
                for parameter in $parameters {
                    query = match parameter {
                        Parameter::Integer(integer) => query.bind(*integer),
                        Parameter::Text(text) => query.bind(text.as_deref()),
                    };
                }
                query.$method(&mut **connection).await.map($finish)
            })*
        }
    };
}

impl Session {
    pub(super) fn new(link: Link) -> Self {
        Self { link, _turn: None }
    }

    pub(super) fn holding(self, turn: Turn) -> Self {
        Self {
            _turn: Some(turn),
            ..self
        }
    }

    pub(super) fn dialect(&self) -> Dialect {
        match self.link {
            Link::Sqlite(_) | Link::SqliteTransaction(_) | Link::SqliteGroup(_) => Dialect {
                now: "CAST(unixepoch('subsec') * 1000 AS INTEGER)",
                lock: "",
                lock_or_skip: "",
            },
            Link::Postgres(_) | Link::PostgresTransaction(_) => Dialect {
                now: "CAST(EXTRACT(EPOCH FROM statement_timestamp()) * 1000 AS BIGINT)",
                lock: "FOR UPDATE",
                lock_or_skip: "FOR UPDATE SKIP LOCKED",
            },
        }
    }

    /// Runs a statement, and counts the rows that it changed.
    pub(super) async fn execute(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<u64, StoreError> {
        let sql = AssertSqlSafe(sql);
        Ok(run!(self, sqlx::query(sql), parameters, execute, |done| {
            done.rows_affected()
        })?)
    }

    pub(super) async fn all<R: Row>(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<Vec<R>, StoreError> {
        let sql = AssertSqlSafe(sql);
        Ok(run!(
            self,
            sqlx::query_as(sql),
            parameters,
            fetch_all,
            |rows| rows
        )?)
    }

    /// Reads to the end even for one row, since SQLite reports a failed commit only there.
    pub(super) async fn optional<R: Row>(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<Option<R>, StoreError> {
        Ok(self.all(sql, parameters).await?.pop())
    }

    /// Runs a query whose one column holds ids.
    pub(super) async fn ids(
        &mut self,
        sql: &str,
        parameters: &[Parameter<'_>],
    ) -> Result<Vec<Uuid>, StoreError> {
        let rows: Vec<(String,)> = self.all(sql, parameters).await?;
        let parse = |(id,): (String,)| id.parse().map_err(undecodable);
        rows.into_iter().map(parse).collect()
    }

    /// Ends the session, keeping what it wrote.
    pub async fn commit(self) -> Result<(), StoreError> {
        match self.link {
            Link::SqliteTransaction(transaction) => transaction.commit().await?,
            Link::SqliteGroup(member) => member.commit().await?,
            Link::PostgresTransaction(transaction) => transaction.commit().await?,
            Link::Sqlite(_) | Link::Postgres(_) => {}
        }
        Ok(())
    }
}

impl Parameter<'_> {
    pub fn json(record: &impl Serialize) -> Result<Self, StoreError> {
        Ok(Self::Text(Some(serde_json::to_string(record)?.into())))
    }

    /// The length of its text, if it has one.
    pub fn bytes(&self) -> usize {
        match self {
            Self::Text(Some(text)) => text.len(),
            _ => 0,
        }
    }
}

impl From<i64> for Parameter<'_> {
    fn from(integer: i64) -> Self {
        Self::Integer(Some(integer))
    }
}

impl From<usize> for Parameter<'_> {
    fn from(count: usize) -> Self {
        i64::try_from(count).unwrap_or(i64::MAX).into()
    }
}

impl From<Timestamp> for Parameter<'_> {
    fn from(time: Timestamp) -> Self {
        time.as_millisecond().into()
    }
}

impl<'a> From<&'a str> for Parameter<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(Some(text.into()))
    }
}

impl From<Uuid> for Parameter<'_> {
    fn from(id: Uuid) -> Self {
        Some(id).into()
    }
}

impl From<Option<Uuid>> for Parameter<'_> {
    fn from(id: Option<Uuid>) -> Self {
        Self::Text(id.map(|id| id.to_string().into()))
    }
}

/// Reports a column that holds something its type does not allow.
pub(super) fn undecodable(error: impl std::error::Error + Send + Sync + 'static) -> StoreError {
    sqlx::Error::decode(error).into()
}
