//! Creates series, changes their settings, and exports and imports them.

use std::sync::Arc;

use jiff::Timestamp;
use uuid::Uuid;

use super::load::{Extent, encode_samples, size_of_samples};
use super::{SeriesDetail, found, leave_to_sweep};
use crate::service::define::draw_seed;
use crate::service::error::encode;
use crate::service::{Error, RequestKey, SeriesOverview, Service};
use crate::store::{Owner, StoredSample};
use strandline_core::campaign::Parts;
use strandline_core::campaign::series::{
    Sample, Series, SeriesArchive, SeriesDraft, SeriesPatch, Size,
};

/// A new series, ready to be stored.
struct Ready {
    series: Series,
    parts: Parts,
    history: Vec<StoredSample>,
}

impl Ready {
    fn new(series: Series, history: Vec<Sample>) -> Result<Self, Error> {
        let (parts, history) = (series.parts(), encode_samples(history)?);
        let domain = Size {
            bytes: parts.domain_bytes(),
            ..Size::default()
        };
        (domain + size_of_samples(&history)).check()?;
        Ok(Self {
            series,
            parts,
            history,
        })
    }
}

impl Service {
    /// Creates a series.
    pub async fn create_series(
        &self,
        draft: SeriesDraft,
        key: Option<&RequestKey>,
    ) -> Result<SeriesOverview, Error> {
        let SeriesDraft {
            mut campaign,
            history,
            labels,
        } = draft;
        draw_seed(&mut campaign);
        let history = self.resolve_samples(history, None).await?;
        let define = move || Ready::new(Series::create(campaign, labels, &history)?, history);
        self.insert_series(self.offload(define).await?, key).await
    }

    /// Makes a new series from the file of an export.
    pub async fn import_series(
        &self,
        file: impl AsRef<[u8]> + Send + 'static,
        key: Option<&RequestKey>,
    ) -> Result<SeriesOverview, Error> {
        let read = move || {
            let (series, history) = SeriesArchive::import(file.as_ref())?;
            drop(file);
            Ready::new(series, history)
        };
        self.insert_series(self.offload(read).await?, key).await
    }

    /// A series with its history, as one JSON file.
    pub async fn export_series(&self, id: Uuid) -> Result<Vec<u8>, Error> {
        self.settled(id).await?;
        let encoded = self.read_series(id, Extent::WithHistory).await?;
        let write = move || {
            let (series, history) = encoded.decode()?;
            encode(&SeriesArchive::new(series, history)).map(String::into_bytes)
        };
        self.offload(write).await
    }

    async fn insert_series(
        &self,
        ready: Ready,
        key: Option<&RequestKey>,
    ) -> Result<SeriesOverview, Error> {
        let (id, now) = (Uuid::now_v7(), Timestamp::now());
        let defined = (ready.series.definition(), &ready.parts);
        let store = async {
            let mut session = (self.store.stage_series(id, defined, &ready.history, now)).await?;
            let overview = found(id, session.series_overview(id).await?)?;
            if let Some(key) = key {
                let owner = Owner::Series(id);
                session.insert_reply(key, owner, &overview, now).await?;
            }
            session.commit().await?;
            Ok::<_, Error>(overview)
        };
        let stored = store.await;
        if stored.is_err() {
            leave_to_sweep(id, self.store.purge_series(id).await);
        }
        stored
    }

    /// Changes the settings or the domain of a series' later campaigns. The new definition is made
    /// with no lock held, and again if another change got in first.
    pub async fn patch_series(&self, id: Uuid, patch: SeriesPatch) -> Result<SeriesDetail, Error> {
        let extent = match patch.needs_history() {
            true => Extent::WithHistory,
            false => Extent::Definition,
        };
        let patch = Arc::new(patch);
        loop {
            let (encoded, patch) = (self.read_series(id, extent).await?, Arc::clone(&patch));
            let seen = encoded.head().settings_revision;
            let edit = move || {
                let (old, history) = encoded.decode()?;
                let new = old.patched(&patch, &history)?;
                let parts = patch.has_domain().then(|| new.parts());
                Ok::<_, Error>((new, parts.unwrap_or_default()))
            };
            let (series, parts) = self.offload(edit).await?;
            let mut session = self.store.write().await?;
            if found(id, session.lock_series(id).await?)?.settings_revision == seen {
                let definition = series.definition();
                session.redefine_series(id, definition, &parts).await?;
                if parts.domain.is_some() {
                    session.series_size(id).await?.check()?;
                }
                session.commit().await?;
                return self.series_detail(id).await;
            }
        }
    }
}
