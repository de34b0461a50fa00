//! Brings a series and its history from the store into memory, and back.

use uuid::Uuid;

use super::found;
use crate::service::error::{decode, encode};
use crate::service::{Error, Service, Share};
use crate::store::{SeriesHead, StoredSample, StoredSeries};
use strandline_core::campaign::series::{Sample, Series, Size};

/// Whether a use of a series needs its samples' readings.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Extent {
    Definition,
    WithHistory,
}

/// A series as of one moment, and still as text.
pub(super) struct Encoded {
    stored: StoredSeries,
    history: Vec<StoredSample>,
    _share: Share,
}

impl Encoded {
    pub fn head(&self) -> SeriesHead {
        self.stored.head
    }

    pub fn size(&self) -> Size {
        size_of_samples(&self.history)
    }

    /// Takes a while, and frees each sample's text as it goes.
    pub fn decode(self) -> Result<(Series, Vec<Sample>), Error> {
        let (stored, history) = (self.stored, self.history.into_iter());
        let labels = stored.labels.as_deref().map(decode).transpose()?;
        let (spec, domain_from) = (decode(&stored.domain)?, stored.outline.domain_from);
        let series = Series::new(stored.settings, spec, domain_from, labels)?;
        Ok((
            series,
            history.map(decode_sample).collect::<Result<_, _>>()?,
        ))
    }
}

impl Service {
    /// A series' settings and domain.
    pub async fn series(&self, id: Uuid) -> Result<Series, Error> {
        let encoded = self.read_series(id, Extent::Definition).await?;
        Ok(self.offload(move || encoded.decode()).await?.0)
    }

    pub(super) async fn series_head(&self, id: Uuid) -> Result<SeriesHead, Error> {
        found(id, self.store.read().await?.series_head(id).await?)
    }

    pub(super) async fn read_series(&self, id: Uuid, extent: Extent) -> Result<Encoded, Error> {
        let _share = match extent {
            Extent::Definition => self.share_for_series(id).await?,
            Extent::WithHistory => {
                let size = self.store.read().await?.series_size(id).await?;
                self.reading.take(size.bytes).await?
            }
        };
        let mut session = self.store.snapshot().await?;
        let stored = found(id, session.series(id).await?)?;
        let history = match extent {
            Extent::Definition => Vec::new(),
            Extent::WithHistory => session.history(id).await?,
        };
        Ok(Encoded {
            stored,
            history,
            _share,
        })
    }

    /// Waits until there is memory to read a series' domain.
    pub(super) async fn share_for_series(&self, id: Uuid) -> Result<Share, Error> {
        let bytes = self.store.read().await?.series_domain_bytes(id).await?;
        self.reading.take(bytes).await
    }
}

pub(super) fn decode_sample(
    StoredSample { outline, table }: StoredSample,
) -> Result<Sample, Error> {
    let table = decode(&table)?;
    Ok(Sample { outline, table })
}

pub(super) fn encode_sample(Sample { outline, table }: Sample) -> Result<StoredSample, Error> {
    let table = encode(&table)?;
    Ok(StoredSample { outline, table })
}

pub(super) fn encode_samples(samples: Vec<Sample>) -> Result<Vec<StoredSample>, Error> {
    samples.into_iter().map(encode_sample).collect()
}

pub(super) fn size_of_samples(samples: &[StoredSample]) -> Size {
    Size {
        samples: samples.len(),
        readings: samples.iter().map(|sample| sample.outline.readings).sum(),
        bytes: samples.iter().map(|sample| sample.table.len()).sum(),
    }
}
