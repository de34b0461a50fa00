//! Fixed sites, for an instrument that cannot ask.

use std::sync::Arc;

use crate::domain::{Point, Points};
use crate::level_set::{
    Acquisition, AcquisitionName, Fit, FitError, Outcome, Outcomes, Problem, Request,
};
use crate::model::Memo;

/// The sites to measure on every sample.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// The most telling first.
    pub points: Vec<Point>,
    /// The share of the map that is expected to be wrong after measuring them.
    pub wrong_share: f64,
}

/// Chooses `count` sites one by one, each for what it adds about the cells that could lie on either side.
pub fn plan(outcomes: &Outcomes, count: usize) -> Result<Plan, FitError> {
    let acquisition = Acquisition::new(AcquisitionName::Lookahead, true);
    let outcomes = changed(outcomes, |_, problem| Problem {
        acquisition,
        ..problem
    });
    let dimension = outcomes.lead().domain.axes().len();
    let fit = Fit::of(&outcomes, &[], &Memo::default(), None)?;
    let picks = fit.suggest(&Request {
        count,
        ..Request::default()
    });
    let points: Vec<Point> = picks.into_iter().map(|pick| pick.point).collect();
    Ok(Plan {
        wrong_share: fit.wrong_share_after(&Points::from_rows(dimension, &points)),
        points,
    })
}

/// The same outcomes, with a `change` to each one's problem, which is given its place.
pub(super) fn changed(outcomes: &Outcomes, change: impl Fn(usize, Problem) -> Problem) -> Outcomes {
    let changed = |(index, outcome): (usize, &Outcome)| Outcome {
        name: outcome.name.clone(),
        problem: Arc::new(change(index, Problem::clone(&outcome.problem))),
    };
    Outcomes::new(outcomes.iter().enumerate().map(changed).collect())
}
