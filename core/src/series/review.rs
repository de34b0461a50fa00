//! The answer for a sample that was measured elsewhere, and uploaded.

use std::collections::HashMap;

use super::scan::{Bounds, Scan, is_inside, key};
use crate::domain::Domain;
use crate::level_set::{Fit, Outcomes, Terms, Verdict};
use crate::model::{Memo, PriorData};
use crate::numeric::{Fingerprint, sample};
use crate::value::Value;

/// A sample whose readings settle at least this share of the cells is counted, and a sparser one is fitted.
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

/// Reviews samples under a series' outcomes.
pub struct Reviewer<'a> {
    outcomes: &'a Outcomes,
    terms: &'a Terms,
    /// The index of each cell, if those are the places to measure. Most readings lie exactly on one.
    cells: Option<HashMap<Fingerprint, usize>>,
}

impl<'a> Reviewer<'a> {
    /// Prepares for any number of samples.
    pub fn new(outcomes: &'a Outcomes, terms: &'a Terms) -> Self {
        let domain = &outcomes.lead().domain;
        let cells = (domain.is_listed() && domain.candidates_are_cells())
            .then(|| domain.candidates().iter().map(key).zip(0..).collect());
        Self {
            outcomes,
            terms,
            cells,
        }
    }

    /// What the readings of `sample` say of its map.
    pub fn review(&self, sample: &Scan) -> Review {
        let cells = self.outcomes.lead().domain.cells().points().len();
        let parts = sample
            .0
            .iter()
            .map(|part| part.as_ref().map(|part| self.values_on_map(part)));
        let values = Vec::from_iter(parts.map(Option::unwrap_or_default));
        let settle = |site| is_inside(self.outcomes, |outcome| values[outcome].get(site).copied());
        let settled = Vec::from_iter(values[0].keys().filter_map(settle));
        match settled.len() as f64 >= FULL_SCAN * cells as f64 {
            true => counted(self.terms, &settled, cells.max(values[0].len())),
            false => fitted(self.outcomes, self.terms, sample),
        }
    }

    /// The average reading at each site of the map. A scan may reach beyond the map.
    fn values_on_map(&self, sample: &PriorData) -> HashMap<Fingerprint, Bounds> {
        let mut sites = HashMap::<_, (Bounds, f64)>::with_capacity(sample.values.len());
        for (row, point) in sample.points.iter().enumerate() {
            if let Some(site) = self.site(point) {
                let Bounds(low, high) = Value::new(
                    sample.values[row],
                    sample.limits.get(row).copied().flatten(),
                )
                .into();
                let (sum, count) = sites.entry(site).or_default();
                (*sum, *count) = (Bounds(sum.0 + low, sum.1 + high), *count + 1.0);
            }
        }
        let average =
            |(site, (sum, count)): (_, (Bounds, f64))| (site, Bounds(sum.0 / count, sum.1 / count));
        sites.into_iter().map(average).collect()
    }

    fn site(&self, point: &[f64]) -> Option<Fingerprint> {
        let (domain, own) = (&self.outcomes.lead().domain, key(point));
        let Some(cells) = &self.cells else {
            return (is_in_bounds(domain, point) && domain.admits(point)).then_some(own);
        };
        let cell = (cells.get(&own).copied()).or_else(|| domain.candidate_index(point))?;
        Some(Fingerprint::default().with(cell as u64))
    }
}

pub(super) fn is_in_bounds(domain: &Domain, point: &[f64]) -> bool {
    let mut coordinates = domain.axes().iter().zip(point);
    coordinates.all(|(axis, at)| (axis.bounds().0..=axis.bounds().1).contains(at))
}

fn fitted(outcomes: &Outcomes, terms: &Terms, sample: &Scan) -> Review {
    let readings = sample.readings();
    let kept = sample::stratified(
        readings.len(),
        MOST_FITTED,
        &mut Fingerprint::default().rng(),
    );
    let kept = Vec::from_iter(kept.into_iter().map(|place| readings[place].clone()));
    let fit = Fit::of(outcomes, &kept, &Memo::default(), None);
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

/// Gaps in a scan are often where it failed, so the interval lets them lie on either side. So may a
/// limit that settles nothing.
fn counted(terms: &Terms, settled: &[bool], whole: usize) -> Review {
    let inside = settled.iter().filter(|&&is_inside| is_inside).count();
    let interval =
        [inside, inside + whole - settled.len()].map(|count| count as f64 / whole as f64);
    Review {
        share: Some(inside as f64 / settled.len() as f64),
        share_interval: Some(interval),
        verdict: (terms.require).and_then(|require| Some(require.verdict_over(interval)?.0)),
    }
}
