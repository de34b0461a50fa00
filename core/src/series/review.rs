//! The answer for a sample that was measured elsewhere, and uploaded.

use std::collections::HashMap;
use std::sync::Arc;

use crate::domain::Domain;
use crate::level_set::{Fit, Problem, Terms, Verdict};
use crate::model::{Memo, PriorData, Reading};
use crate::numeric::{Fingerprint, sample};

/// A sample that has at least this share of the cells is counted, and a sparser one is fitted.
const FULL_SCAN: f64 = 0.5;
const MOST_FITTED: usize = 200;

/// What a sample's own readings say of it. All is absent if they cannot be fitted.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Review {
    /// The share of the map that is in the target set.
    pub share: Option<f64>,
    /// A 90% interval for it.
    pub share_interval: Option<[f64; 2]>,
    /// Whether it meets the requirement, if that is sure.
    pub verdict: Option<Verdict>,
}

/// Reviews samples under a series' problem.
pub struct Reviewer<'a> {
    problem: &'a Arc<Problem>,
    terms: &'a Terms,
    /// The index of each cell, if those are the places to measure. Most readings lie exactly on one.
    cells: Option<HashMap<Fingerprint, usize>>,
}

impl<'a> Reviewer<'a> {
    /// Prepares for any number of samples.
    pub fn new(problem: &'a Arc<Problem>, terms: &'a Terms) -> Self {
        let domain = &problem.domain;
        let cells = (domain.is_listed() && domain.candidates_are_cells())
            .then(|| domain.candidates().iter().map(key).zip(0..).collect());
        Self {
            problem,
            terms,
            cells,
        }
    }

    /// What the readings of `sample` say of its map.
    pub fn review(&self, sample: &PriorData) -> Review {
        let cells = self.problem.domain.cells().points().len();
        let values = self.values_on_map(sample);
        match values.len() as f64 >= FULL_SCAN * cells as f64 {
            true => counted(self.problem, self.terms, &values, cells),
            false => fitted(self.problem, self.terms, sample),
        }
    }

    /// The average reading at each site of the map, in no order. A scan may reach beyond the map.
    fn values_on_map(&self, sample: &PriorData) -> Vec<f64> {
        let mut sites = HashMap::<_, (f64, f64)>::with_capacity(sample.values.len());
        for (point, value) in sample.points.iter().zip(&sample.values) {
            if let Some(site) = self.site(point) {
                let (sum, count) = sites.entry(site).or_default();
                (*sum, *count) = (*sum + value, *count + 1.0);
            }
        }
        sites.values().map(|(sum, count)| sum / count).collect()
    }

    fn site(&self, point: &[f64]) -> Option<Fingerprint> {
        let (domain, own) = (&self.problem.domain, key(point));
        let Some(cells) = &self.cells else {
            return (is_in_bounds(domain, point) && domain.admits(point)).then_some(own);
        };
        let cell = (cells.get(&own).copied()).or_else(|| domain.candidate_index(point))?;
        Some(Fingerprint::default().with(cell as u64))
    }
}

fn key(point: &[f64]) -> Fingerprint {
    Fingerprint::default().with_numbers(point)
}

pub(super) fn is_in_bounds(domain: &Domain, point: &[f64]) -> bool {
    let mut coordinates = domain.axes().iter().zip(point);
    coordinates.all(|(axis, at)| (axis.bounds().0..=axis.bounds().1).contains(at))
}

fn fitted(problem: &Arc<Problem>, terms: &Terms, sample: &PriorData) -> Review {
    let kept = sample::stratified(
        sample.values.len(),
        MOST_FITTED,
        &mut Fingerprint::default().rng(),
    );
    let reading = |row: usize| Reading {
        point: sample.points.get(row).to_vec(),
        value: sample.values[row],
        sd: sample.sds.get(row).copied().flatten(),
    };
    let fit = Fit::compute(
        Arc::clone(problem),
        kept.into_iter().map(reading).collect(),
        &Memo::default(),
        None,
    );
    fit.map_or_else(
        |_| Review::default(),
        |fit| {
            let fit = fit.on_terms(terms.clone());
            Review {
                share: Some(fit.summary().target_share),
                share_interval: fit.summary().target_share_interval,
                verdict: fit.summary().verdict,
            }
        },
    )
}

/// Gaps in a scan are often where it failed, so the interval lets them lie on either side.
fn counted(problem: &Problem, terms: &Terms, values: &[f64], cells: usize) -> Review {
    let inside = values
        .iter()
        .filter(|&&value| problem.target.contains(value))
        .count();
    let whole = cells.max(values.len());
    let interval = [inside, inside + whole - values.len()].map(|count| count as f64 / whole as f64);
    Review {
        share: Some(inside as f64 / values.len() as f64),
        share_interval: Some(interval),
        verdict: (terms.require).and_then(|require| Some(require.verdict_over(interval)?.0)),
    }
}
