//! What follows from a series and its history. All of it is heavy: keep it off async threads.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{Sample, SampleFigures, SampleOutline, Series, level_set_of};
use crate::campaign::{Definition, FitError, Prior, PriorTable, Refusal};
use crate::domain::{NamedPoint, Trip};

use crate::series::{self, Reviewer, Savings, Scan};

/// What a series has learned.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Lesson {
    /// One for each outcome that some sample could teach.
    priors: Vec<Prior>,
    /// For each sample that was learned from, whether any outcome of it is unlike the others'.
    unusual: BTreeMap<Uuid, Option<bool>>,
}

impl Lesson {
    pub(super) fn priors(&self) -> &[Prior] {
        &self.priors
    }
}

/// What a series makes of one of its samples.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Review {
    /// Whether it was learned from.
    pub used: bool,
    /// Its answer, unless its campaign gives that.
    pub figures: SampleFigures,
}

/// The review of each sample, by its id.
pub type Reviews = BTreeMap<Uuid, Review>;

/// The sites to measure on every sample, for an instrument that cannot ask.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct FixedPlan {
    /// The most telling first, or with `travel` in the order of a short route. There are fewer than
    /// asked for if the domain has no more.
    #[cfg_attr(feature = "schema", schema(value_type = Vec<Object>))]
    pub points: Vec<NamedPoint>,
    /// The share of the map that is expected to be wrong once they are measured.
    pub wrong_share: Option<f64>,
}

impl Series {
    /// Learns from the samples that are not excluded. The priors' ids come from the series' `id`.
    pub fn learn(&self, id: Uuid, history: Vec<Sample>) -> Lesson {
        let ((ids, scans), outcomes) = (self.teaching(history), self.outcomes());
        let mut lesson = Lesson::default();
        for (index, outcome) in outcomes.iter().enumerate() {
            let (problem, samples) = (&outcome.problem, series::of_outcome(&scans, index));
            let Some(learned) = series::learn(&problem.domain, problem.model.value_scale, &samples)
            else {
                continue;
            };
            let teachers = ids
                .iter()
                .zip(&scans)
                .filter(|(_, scan)| scan.0[index].is_some());
            for ((&id, _), is_unusual) in teachers.zip(learned.unusual) {
                let so_far = lesson.unusual.entry(id).or_default();
                *so_far = is_unusual.max(*so_far);
            }
            let name = if outcomes.are_several() {
                outcome.name.clone()
            } else {
                String::new()
            };
            let plural = if samples.len() == 1 { "" } else { "s" };
            lesson.priors.push(Prior {
                id: Uuid::from_u128(id.as_u128() ^ index as u128),
                name: Some(format!("learned from {} sample{plural}", samples.len())),
                campaign: None,
                table: PriorTable::of_outcomes(vec![(name, learned.prior)], problem.domain.axes()),
            });
        }
        lesson
    }

    /// Reviews every sample in the light of `lesson`.
    pub fn review(&self, lesson: &Lesson, history: Vec<Sample>) -> Result<Reviews, Refusal> {
        let definition = self.taught(lesson)?;
        let (outcomes, terms) = level_set_of(&definition)?;
        let reviewer = Reviewer::new(outcomes, terms);
        let review = |Sample { outline, table }| {
            let SampleOutline { id, figures, .. } = outline;
            let uploaded: Option<PriorTable> = table.filter(|_| figures.is_none());
            let placed = uploaded.and_then(|table| self.place(&table).ok());
            let found = placed.map(|sample| reviewer.review(&sample));
            let (found, unusual) = (found.unwrap_or_default(), lesson.unusual.get(&id));
            let figures = SampleFigures {
                share: found.share,
                share_interval: found.share_interval,
                verdict: found.verdict,
                unusual: unusual.copied().flatten(),
            };
            let used = unusual.is_some();
            (id, Review { used, figures })
        };
        Ok(history.into_par_iter().map(review).collect())
    }

    /// The best `count` fixed sites by `lesson`, unless the model cannot be fitted.
    pub fn plan<E>(&self, lesson: &Lesson, count: usize) -> Result<FixedPlan, E>
    where
        E: From<Refusal> + From<FitError>,
    {
        let definition = self.taught(lesson)?;
        let plan = series::plan(level_set_of(&definition)?.0, count).map_err(FitError::from)?;
        let stops = Vec::from_iter(plan.points.iter().map(Vec::as_slice));
        let order = match &definition.travel() {
            Some(travel) => Trip {
                travel,
                start: None,
            }
            .route(&stops),
            None => (0..stops.len()).collect(),
        };
        let named = (order.into_iter()).map(|stop| definition.domain().name_point(stops[stop]));
        Ok(FixedPlan {
            points: named.collect(),
            wrong_share: Some(plan.wrong_share).filter(|share| share.is_finite()),
        })
    }

    /// Replays the samples that are not excluded; none if too few are full enough.
    pub fn savings(&self, history: Vec<Sample>) -> Option<Savings> {
        series::savings(self.outcomes(), &self.spec, &self.teaching(history).1)
    }

    fn taught(&self, lesson: &Lesson) -> Result<Definition, Refusal> {
        self.informed(self.definition.settings().clone(), lesson)
    }

    /// The samples to learn from. A campaign whose domain or scale was changed may leave one that
    /// has no place here, which its review then shows.
    fn teaching(&self, history: Vec<Sample>) -> (Vec<Uuid>, Vec<Scan>) {
        let included = history.into_iter().filter(|one| !one.outline.excluded);
        let placed = |one: Sample| Some((one.outline.id, self.place(&one.table?).ok()?));
        included.filter_map(placed).unzip()
    }
}
