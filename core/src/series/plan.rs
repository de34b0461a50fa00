//! Fixed sites, for an instrument that cannot ask.

use std::sync::Arc;

use crate::domain::{Point, Points};
use crate::level_set::{Acquisition, AcquisitionName, Fit, FitError, Problem, Request};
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
pub fn plan(problem: &Arc<Problem>, count: usize) -> Result<Plan, FitError> {
    let problem = Problem {
        acquisition: Acquisition::new(AcquisitionName::Lookahead, true),
        ..Problem::clone(problem)
    };
    let dimension = problem.domain.axes().len();
    let fit = Fit::compute(Arc::new(problem), Vec::new(), &Memo::default(), None)?;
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
