//! The answer for a sample that was measured elsewhere, and uploaded.

use std::sync::Arc;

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

/// Reviews `sample` under a series' `problem`.
pub fn review(problem: &Arc<Problem>, terms: &Terms, sample: &PriorData) -> Review {
    let cells = problem.domain.cells().points().len();
    if sample.values.len() as f64 >= FULL_SCAN * cells as f64 {
        return counted(problem, terms, &sample.values, cells);
    }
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
