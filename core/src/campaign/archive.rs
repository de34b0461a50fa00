//! A whole campaign as one file. Every release must open the files of all earlier ones.

use std::collections::HashSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::draft::check_domain_size;
use super::{
    Campaign, Definition, Labels, Observation, Parts, Prior, Progress, Records, Refusal, Settings,
    Suggestion, json, limits,
};
use crate::domain::{DomainFrom, DomainSpec};

const FORMAT: Format = Format {
    name: "strandline-campaign",
    version: 1,
    subject: "a campaign",
};
/// Leaves room to count on without overflow, even in a client whose numbers are floats.
const LAST_REVISION: i64 = 1 << 52;

/// Everything that is stored of a campaign, but its id and its idempotency keys.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Archive {
    format: String,
    version: u32,
    revision: i64,
    settings: Settings,
    domain: DomainSpec,
    domain_from: Option<DomainFrom>,
    labels: Option<Labels>,
    priors: Vec<Prior>,
    observations: Vec<Observation>,
    suggestions: Vec<Suggestion>,
    progress: Vec<Progress>,
}

/// A campaign read from an [`Archive`], ready to be stored.
pub struct Imported {
    /// Its first step stores every record.
    pub campaign: Campaign,
    /// Its domain and priors.
    pub parts: Parts,
    /// Its history of fits.
    pub progress: Vec<Progress>,
}

impl Archive {
    /// Gathers a campaign with the parts that it does not hold itself.
    pub fn new(
        campaign: &Campaign,
        domain: DomainSpec,
        labels: Option<Labels>,
        priors: Vec<Prior>,
        mut progress: Vec<Progress>,
    ) -> Self {
        let sizes = progress.iter().rev().scan(0, |total, fit| {
            *total += json::size(fit);
            Some(*total)
        });
        let kept = sizes
            .take_while(|&total| total <= limits::PROGRESS_BYTES)
            .count();
        progress.drain(..progress.len() - kept);
        let Records {
            observations,
            suggestions,
        } = campaign.records();
        Self {
            format: FORMAT.name.to_owned(),
            version: FORMAT.version,
            revision: campaign.version().revision,
            settings: campaign.definition().settings().clone(),
            domain,
            domain_from: campaign.definition().outline().domain_from,
            labels,
            priors,
            observations,
            suggestions,
            progress,
        }
    }

    /// Reads and checks a file, as the campaign `id`. Observations and suggestions keep their ids,
    /// so a work list that is out can still be sent in.
    pub fn import(bytes: &[u8], id: Uuid) -> Result<Imported, Refusal> {
        FORMAT.check(bytes)?;
        check_domain_size(bytes)?;
        let archive: Self = json::parse(bytes)?;
        archive.check_records()?;
        let Self {
            settings,
            domain,
            domain_from,
            priors,
            observations,
            suggestions,
            ..
        } = archive;
        let definition = Definition::new(settings, &domain, domain_from, &priors)?;
        for (index, observation) in observations
            .iter()
            .enumerate()
            .filter(|(_, old)| old.is_live())
        {
            let pointer = format!("/observations/{index}/measurement");
            definition
                .admit(&observation.measurement.finding)
                .map_err(|refusal| refusal.within(&pointer))?;
        }
        let records = Records {
            observations,
            suggestions,
        };
        let campaign = Campaign::new(id, Arc::new(definition), archive.revision, records);
        campaign.check_size()?;
        let is_stray = |old: &&Observation| !campaign.has_axes_of(&old.measurement.point);
        if let Some(stray) = campaign
            .observations()
            .map(|entry| &entry.record)
            .find(is_stray)
        {
            let detail = format!("observation {} does not lie on the domain's axes", stray.id);
            return Err(Refusal::invalid("/observations", detail));
        }
        let parts = Parts::whole(&domain, &priors, archive.labels.as_ref());
        Ok(Imported {
            campaign,
            parts,
            progress: archive.progress,
        })
    }

    fn check_records(&self) -> Result<(), Refusal> {
        let mut seen = HashSet::new();
        let mut ids = (self.observations.iter().map(|observation| observation.id))
            .chain(self.suggestions.iter().map(|suggestion| suggestion.id))
            .chain(self.priors.iter().map(|prior| prior.id));
        if let Some(id) = ids.find(|&id| !seen.insert(id)) {
            return Err(Refusal::invalid("", format!("the id {id} is used twice")));
        }
        let latest = (self
            .observations
            .iter()
            .map(|old| old.changed_in.max(old.told_in)))
        .chain(self.progress.iter().map(|fit| fit.revision))
        .fold(1, i64::max);
        if !(latest..LAST_REVISION).contains(&self.revision) {
            let detail = format!("revision must be from {latest} to {LAST_REVISION}");
            return Err(Refusal::invalid("/revision", detail));
        }
        Ok(())
    }
}

/// A kind of export.
pub(super) struct Format {
    pub name: &'static str,
    pub version: u32,
    /// What it is an export of.
    pub subject: &'static str,
}

impl Format {
    /// Looks at the version first, so that a later release's file is not blamed for its new fields.
    pub fn check(&self, bytes: &[u8]) -> Result<(), Refusal> {
        #[derive(Deserialize)]
        struct Header {
            format: Option<String>,
            version: Option<u32>,
        }
        let header: Header = json::parse(bytes)?;
        if header.format.as_deref() != Some(self.name) {
            let detail = format!("this is not the export of {}", self.subject);
            return Err(Refusal::invalid("/format", detail));
        }
        if header.version != Some(self.version) {
            let detail = format!(
                "this release reads version {}; a later export needs a later release",
                self.version
            );
            return Err(Refusal::invalid("/version", detail));
        }
        Ok(())
    }
}
