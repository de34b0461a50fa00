//! A series as users describe it, and the changes that they make to one.

use serde::Deserialize;

use super::{HISTORY, check_numbers, not_a_level_set};
use crate::campaign::draft::Kind;
use crate::campaign::json::{self, Capped};
use crate::campaign::upload::{Upload, Uploads, axes_of, known_outcomes};
use crate::campaign::{
    Draft, Fields, Labels, Patch, PriorSource, PriorSpec, Refusal, limits, read_history,
};
use crate::level_set::AcquisitionName;

use crate::table::{KnownAxis, KnownOutcome};

/// A sample's name, and where its readings come from.
pub type NewSample = (Option<String>, PriorSource);

type Samples = Capped<PriorSpec, { limits::SAMPLES }>;

/// A series to create.
#[derive(Debug)]
pub struct SeriesDraft {
    /// What its campaigns share. It has no priors.
    pub campaign: Draft,
    /// The earlier samples.
    pub history: Vec<NewSample>,
    /// The text beside its candidates.
    pub labels: Option<Labels>,
}

impl SeriesDraft {
    /// Reads a JSON object: a level set campaign's, with `history` in place of `priors`.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Document {
            kind: Option<Kind>,
            history: Option<Samples>,
        }
        let Document { kind, history } = json::parse(bytes)?;
        if let Some(Kind::Calibration) = kind {
            return Err(not_a_level_set());
        }
        let mut fields = Fields::all_but("history", bytes)?;
        let learns_its_own = |field| {
            Refusal::invalid(
                &json::pointer_to(field),
                "a series learns its own priors: send earlier samples as history",
            )
        };
        if let Some(field) = ["priors", "prior"].into_iter().find(|one| fields.has(one)) {
            return Err(learns_its_own(field));
        }
        name_acquisition(&mut fields);
        let campaign = fields.into_draft()?;
        if !campaign.priors.is_empty() {
            return Err(learns_its_own("outcomes"));
        }
        check_numbers(&campaign.settings)?;
        Ok(Self {
            campaign,
            history: sources(history.unwrap_or_default())?,
            labels: None,
        })
    }

    /// Reads a form, whose files of samples stand where a campaign's priors do.
    pub fn from_form(fields: &Fields, mut uploads: Uploads) -> Result<Self, Refusal> {
        let mut draft = Self::from_json(&fields.to_json())?;
        // One of many files is named for its sample, and not for the series.
        if uploads.priors.len() <= 1 {
            let name = &mut draft.campaign.settings.name;
            *name = name.take().or_else(|| uploads.title());
        }
        let (files, outcomes) = (
            std::mem::take(&mut uploads.priors),
            known_outcomes(&draft.campaign.settings),
        );
        let domain = draft.campaign.domain.get_or_insert_default();
        (_, draft.labels) = uploads.read_into(domain, &outcomes)?;
        let samples = read_files(&files, &axes_of(domain), &outcomes)?;
        draft.history.extend(samples);
        Ok(draft)
    }
}

/// Reads `{"history": [...]}`, the samples to add to a series.
pub fn samples_from_json(bytes: &[u8]) -> Result<Vec<NewSample>, Refusal> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Document {
        history: Samples,
    }
    sources(json::parse::<Document>(bytes)?.history)
}

pub(super) fn read_files(
    files: &[Upload],
    known: &[KnownAxis],
    outcomes: &[KnownOutcome],
) -> Result<Vec<NewSample>, Refusal> {
    let samples = read_history(files, known, outcomes)?.into_iter();
    Ok(samples
        .map(|sample| (Some(sample.name), PriorSource::Table(sample.table.into())))
        .collect())
}

fn sources(samples: Samples) -> Result<Vec<NewSample>, Refusal> {
    let samples = samples.items().map_err(|refusal| refusal.within(HISTORY))?;
    let source = |(index, spec): (usize, PriorSpec)| {
        let source = spec.into_source();
        source.map_err(|refusal| refusal.within(&format!("{HISTORY}/{index}")))
    };
    samples.into_iter().enumerate().map(source).collect()
}

/// In a series one reading can settle many cells, which only looking ahead makes use of.
fn name_acquisition(fields: &mut Fields) {
    fields.default_within("acquisition", "name", &AcquisitionName::Auto);
}

/// Changes to a series' settings or domain, as a campaign's [`Patch`] has them.
#[derive(Debug)]
pub struct SeriesPatch {
    pub(super) changes: Patch,
    needs_history: bool,
}

impl SeriesPatch {
    /// Reads a JSON object of the fields to change.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        let mut fields: Fields = json::parse(bytes)?;
        if let Some(field) = ["history", "priors"]
            .into_iter()
            .find(|one| fields.has(one))
        {
            let detail = "add or exclude samples under …/samples";
            return Err(Refusal::invalid(&json::pointer_to(field), detail));
        }
        if fields.has("acquisition") {
            name_acquisition(&mut fields);
        }
        Ok(Self {
            changes: Patch::from_json(&fields.to_json())?,
            needs_history: ["domain", "value_scale", "outcome", "outcomes"]
                .iter()
                .any(|field| fields.has(field)),
        })
    }

    /// Whether it replaces the domain.
    pub fn has_domain(&self) -> bool {
        self.changes.has_domain()
    }

    /// Whether it could leave a sample with no place in the series.
    pub fn needs_history(&self) -> bool {
        self.needs_history
    }
}
