//! A run of similar samples on one domain: its settings, its history, and what follows from them.

mod archive;
mod draft;
mod learning;
mod sample;
mod sites;
mod size;

use uuid::Uuid;

pub use archive::SeriesArchive;
pub use draft::{NewSample, SeriesDraft, SeriesPatch, samples_from_json};
pub use learning::{FixedPlan, Lesson, Review, Reviews};
pub use sample::{Sample, SampleColumns, SampleFigures, SampleOutline, SampleValues};
pub use size::Size;

use super::definition::{completed, settle_domain};
use super::outcome::check_value;
use super::upload::{Upload, known_axes, known_outcomes};
use super::{
    Campaign, Definition, Draft, Imported, Labels, Parts, PriorTable, Problem, Records, Refusal,
    Settings, Sought,
};
use crate::domain::{DomainFrom, DomainSpec};
use crate::level_set::{Outcomes, Terms};
use crate::model::Transfer;
use crate::series::Scan;

const HISTORY: &str = "/history";

/// What the campaigns of a series share: the settings and the domain of a level set campaign.
pub struct Series {
    /// It has no priors.
    definition: Definition,
    spec: DomainSpec,
    labels: Option<Labels>,
}

impl Series {
    /// Defines a new series, whose domain may come from its `history`.
    pub fn create(
        mut draft: Draft,
        labels: Option<Labels>,
        history: &[Sample],
    ) -> Result<Self, Refusal> {
        Size::of(history).check()?;
        let mut sites = None;
        if !draft.domain.as_ref().is_some_and(DomainSpec::has_points) {
            let pooled = sites::Pooled::of(history)?;
            draft.domain_from = draft.domain_from.or_else(|| pooled.way());
            sites = Some(pooled.table);
        }
        let (settings, spec, domain_from) = settle_domain(draft, sites.as_ref(), HISTORY)?;
        let series = Self::new(settings, spec, domain_from, labels)?;
        series.admit(history)?;
        Ok(series)
    }

    /// Defines a series from all its pieces.
    pub fn new(
        settings: Settings,
        spec: DomainSpec,
        domain_from: Option<DomainFrom>,
        labels: Option<Labels>,
    ) -> Result<Self, Refusal> {
        let definition = Definition::new(settings, &spec, domain_from, &[])?;
        if level_set_of(&definition)?.0.lead().model.transfer == Transfer::DiffGp {
            let detail = "diff_gp cannot use what a series learns; leave model.transfer out";
            return Err(Refusal::invalid("/model/transfer", detail));
        }
        Ok(Self {
            definition,
            spec,
            labels,
        })
    }

    /// Its settings and domain.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// Its domain and labels, to be stored.
    pub fn parts(&self) -> Parts {
        Parts::whole(&self.spec, &[], self.labels.as_ref())
    }

    /// This series with `patch` applied, unless that would cost its `history` a sample.
    pub fn patched(&self, patch: &SeriesPatch, history: &[Sample]) -> Result<Self, Refusal> {
        let settings = patch.changes.applied_to(self.definition.settings())?;
        let (spec, domain_from) = match patch.changes.domain.clone() {
            Some(spec) => (completed(spec)?, None),
            None => (self.spec.clone(), self.definition.outline().domain_from),
        };
        let patched = Self::new(settings, spec, domain_from, self.labels.clone())?;
        let included = history.iter().filter(|sample| !sample.outline.excluded);
        for (sample, table) in included.filter_map(|one| Some((one, one.table.as_ref()?))) {
            if let Err(refusal) = patched.place(table)
                && self.place(table).is_ok()
            {
                let (id, name) = (sample.outline.id, sample.outline.name.as_deref());
                let named = name.map_or_else(|| id.to_string(), |name| format!("`{name}`"));
                let detail = format!("sample {named} would have to be excluded first: {refusal}");
                return Err(Refusal::invalid("", detail));
            }
        }
        Ok(patched)
    }

    /// Reads files as further samples.
    pub fn read(&self, files: &[Upload]) -> Result<Vec<NewSample>, Refusal> {
        let known = known_axes(self.definition.domain().axes());
        draft::read_files(files, &known, &known_outcomes(self.definition.settings()))
    }

    /// Refuses new samples unless it can learn from each.
    pub fn admit(&self, samples: &[Sample]) -> Result<(), Refusal> {
        sample::check_each(samples, HISTORY, |table| {
            // The values of a misspelt outcome would go unused.
            let names = table.outcome_names();
            names
                .iter()
                .filter(|_| names.len() > 1)
                .try_for_each(|name| self.sought().check_known(name))?;
            self.place(table).map(drop)
        })
    }

    /// The campaign `id` on the next sample, with `lesson` frozen into it.
    pub fn campaign(
        &self,
        id: Uuid,
        name: Option<String>,
        lesson: &Lesson,
    ) -> Result<Imported, Refusal> {
        let mut settings = self.definition.settings().clone();
        settings.name = name;
        let definition = self.informed(settings.checked()?, lesson)?;
        Ok(Imported {
            campaign: Campaign::new(id, definition.into(), 1, Records::default()),
            parts: Parts::whole(&self.spec, lesson.priors(), self.labels.as_ref()),
            progress: Vec::new(),
        })
    }

    fn informed(&self, settings: Settings, lesson: &Lesson) -> Result<Definition, Refusal> {
        let domain_from = self.definition.outline().domain_from;
        Definition::new(settings, &self.spec, domain_from, lesson.priors())
    }

    fn outcomes(&self) -> &Outcomes {
        level_set_of(&self.definition)
            .expect("a series is of level sets")
            .0
    }

    fn sought(&self) -> &Sought {
        self.definition
            .settings()
            .sought()
            .expect("a series is of level sets")
    }

    /// A sample's values in the model's form, if they suit the domain, the outcomes and their scales.
    fn place(&self, table: &PriorTable) -> Result<Scan, Refusal> {
        let axes = self.definition.domain().axes();
        table.check_meets(axes)?;
        let parts = self.sought().parts_of(&table.place(axes)?)?;
        for (part, (_, rule)) in parts.iter().zip(self.sought().iter()) {
            let mut values = part.iter().flat_map(|part| &part.values);
            values.try_for_each(|&value| check_value("", value, rule.value_scale()))?;
        }
        Ok(Scan(parts))
    }
}

/// The outcomes and terms of a campaign that a series can be of.
fn level_set_of(definition: &Definition) -> Result<(&Outcomes, &Terms), Refusal> {
    check_numbers(definition.settings())?;
    match definition.problem() {
        Problem::LevelSet(outcomes, terms) => Ok((outcomes, terms)),
        Problem::Calibration(_) => Err(not_a_level_set()),
    }
}

fn check_numbers(settings: &Settings) -> Result<(), Refusal> {
    let Some(sought) = settings.sought().filter(|sought| sought.has_trials()) else {
        return Ok(());
    };
    let pointer = if sought.only().is_some() {
        "/type"
    } else {
        "/outcomes"
    };
    let detail = "a series learns from numbers and limits, and takes no pass_fail: give a campaign the last sample as its prior";
    Err(Refusal::invalid(pointer, detail))
}

fn not_a_level_set() -> Refusal {
    Refusal::invalid(
        "/kind",
        "a series is of level set campaigns, and a calibration cannot be in one",
    )
}
