//! A whole series as one file. Every release must open the files of all earlier ones.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use super::{Sample, Series, Size, sample};
use crate::campaign::archive::Format;
use crate::campaign::draft::check_domain_size;
use crate::campaign::{Labels, Refusal, Settings, json};
use crate::domain::{DomainFrom, DomainSpec};

const FORMAT: Format = Format {
    name: "strandline-series",
    version: 1,
    subject: "a series",
};

/// A series' settings, domain and history. Its campaigns have exports of their own.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SeriesArchive {
    format: String,
    version: u32,
    settings: Settings,
    domain: DomainSpec,
    domain_from: Option<DomainFrom>,
    labels: Option<Labels>,
    samples: Vec<Sample>,
}

impl SeriesArchive {
    /// Gathers a series with its history.
    pub fn new(series: Series, samples: Vec<Sample>) -> Self {
        Self {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            settings: series.definition.settings().clone(),
            domain: series.spec,
            domain_from: series.definition.outline().domain_from,
            labels: series.labels,
            samples,
        }
    }

    /// Reads and checks a file. The samples keep their ids, and so their order.
    pub fn import(bytes: &[u8]) -> Result<(Series, Vec<Sample>), Refusal> {
        FORMAT.check(bytes)?;
        check_domain_size(bytes)?;
        let archive: Self = json::parse(bytes)?;
        let samples = archive.samples;
        // One that has no place in the domain is welcome, as it was in the series that it came from.
        sample::check_each(&samples, "/samples", |_| Ok(()))?;
        Size::of(&samples).check()?;
        let (mut ids, mut seen) = (samples.iter().map(|one| one.outline.id), HashSet::new());
        if let Some(id) = ids.find(|&id| !seen.insert(id)) {
            let detail = format!("the id {id} is used twice");
            return Err(Refusal::invalid("/samples", detail));
        }
        let series = Series::new(
            archive.settings,
            archive.domain,
            archive.domain_from,
            archive.labels,
        )?;
        Ok((series, samples))
    }
}
