//! The state of a map in a few figures.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::expected_f1::ExpectedF1;
use super::{Advice, Fit, stopping};
use crate::domain::{Axis, NamedPoint};

/// How far a campaign has come.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LevelSetFigures))]
pub struct Summary {
    /// The share of cells whose best guess is in the target set.
    pub target_share: f64,
    /// The share of cells that are not decided.
    pub undecided_share: f64,
    /// The F1 that the best guess is expected to score against the truth.
    pub expected_f1: f64,
    /// The range that holds 90% of the posterior's draws of that score.
    pub expected_f1_interval: [f64; 2],
    /// The share of the prediction error that the priors remove; only `auto` can tell.
    pub prior_benefit: Option<f64>,
    /// What could still have been missed.
    pub hidden_spot: HiddenSpot,
    /// Why to stop, if it is time.
    #[serde(skip)]
    pub advice: Option<Advice>,
}

/// The largest round spot, centred on a cell, that holds no reading. No model can rule out a
/// feature that is smaller than this and unlike anything seen so far.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct HiddenSpot {
    /// The cell that lies farthest from any reading.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub center: NamedPoint,
    /// Its distance from the nearest one, as a share of each axis's range, and at most 1.
    pub radius: f64,
    /// How far that reaches along each numeric axis, in the axis's own units.
    pub radius_by_axis: IndexMap<String, f64>,
    /// From where to where it reaches along each numeric axis, within the axis. Across the seam of
    /// a periodic one, the first is the greater.
    #[serde(default)]
    pub range_by_axis: IndexMap<String, [f64; 2]>,
}

impl Summary {
    pub(super) fn of(fit: &Fit) -> Self {
        let means = fit.cells().forecast.mean();
        let guessed = means
            .iter()
            .filter(|&&mean| fit.belief.target.contains(mean))
            .count();
        let expected = ExpectedF1::of(fit, guessed);
        Self {
            target_share: guessed as f64 / means.len() as f64,
            undecided_share: fit.undecided_share(),
            expected_f1: expected.mean,
            expected_f1_interval: expected.interval,
            prior_benefit: fit.belief.blend.prior_benefit(),
            hidden_spot: HiddenSpot::of(fit),
            advice: stopping::advise(fit, Some(expected)),
        }
    }
}

impl HiddenSpot {
    fn of(fit: &Fit) -> Self {
        let domain = &fit.problem.domain;
        let (farthest, radius) = fit.cells().widest_gap();
        let (center, radius) = (domain.cells().points().get(farthest), radius.min(1.0));
        let reach = |(axis, &at): (&Axis, &f64)| (axis.name().to_owned(), axis.reach(at, radius));
        let range = |(axis, &at): (&Axis, &f64)| (axis.name().to_owned(), axis.around(at, radius));
        let numeric = domain
            .axes()
            .iter()
            .zip(center)
            .filter(|(axis, _)| !axis.is_category());
        Self {
            center: domain.name_point(center),
            radius,
            radius_by_axis: numeric.clone().map(reach).collect(),
            range_by_axis: numeric.map(range).collect(),
        }
    }
}
