//! Lists of campaigns and of series, narrowed by name and tag.
//!
//! The two databases fold letter case differently, so the narrowing is done here and not in SQL.

use jiff::Timestamp;
use uuid::Uuid;

use super::{Error, Overview, SeriesOverview, Service};
use crate::store::Among;
use strandline_core::campaign::Search;

/// How many rows are read at a time once the first have proved too few.
const BATCH: usize = 1000;

impl Service {
    /// Up to `limit` of the campaigns that a search finds, oldest first.
    pub async fn overviews(
        &self,
        among: Among,
        search: &Search,
        after: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<Overview>, Error> {
        if let Some(series) = among.series() {
            self.collect_samples(series).await?;
        }
        let read = |after, count| async move {
            let (mut session, now) = (self.store.read().await?, Timestamp::now());
            Ok(session.overviews(among, after, count, now).await?)
        };
        let is_wanted = |one: &Overview| search.finds(&one.settings);
        sift(read, |one| one.id, is_wanted, after, limit).await
    }

    /// Up to `limit` of the series that a search finds, oldest first.
    pub async fn series_overviews(
        &self,
        search: &Search,
        after: Option<Uuid>,
        limit: usize,
    ) -> Result<Vec<SeriesOverview>, Error> {
        let read = |after, count| async move {
            let mut session = self.store.read().await?;
            Ok(session.series_overviews(after, count).await?)
        };
        let is_wanted = |one: &SeriesOverview| search.finds(&one.settings);
        sift(read, |one| one.id, is_wanted, after, limit).await
    }
}

/// Reads on in order of id until `limit` rows are wanted, or none is left.
async fn sift<Row, Rows: Future<Output = Result<Vec<Row>, Error>>>(
    read: impl Fn(Option<Uuid>, usize) -> Rows,
    id: impl Fn(&Row) -> Uuid,
    is_wanted: impl Fn(&Row) -> bool,
    mut after: Option<Uuid>,
    limit: usize,
) -> Result<Vec<Row>, Error> {
    let (mut wanted, mut count) = (Vec::new(), limit);
    loop {
        let rows = read(after, count).await?;
        let are_last = rows.len() < count;
        after = rows.last().map(&id);
        let room = limit - wanted.len();
        wanted.extend(rows.into_iter().filter(&is_wanted).take(room));
        if are_last || wanted.len() == limit {
            return Ok(wanted);
        }
        count = BATCH;
    }
}
