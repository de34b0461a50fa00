//! The state of a map in a few figures.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::chances::Chances;
use super::stopping::Standing;
use super::{Advice, Fit, Verdict};
use crate::domain::{Axis, NamedPoint};

/// How often each interval is meant to hold.
const CONFIDENCE: f64 = 0.9;

/// How far a campaign has come. In the history that release 0.1 stored, the figures that it lacked
/// are null.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = LevelSetFigures))]
pub struct Summary {
    /// The share of cells whose best guess is in the target set.
    pub target_share: f64,
    /// A 90% interval for the true share.
    pub target_share_interval: Option<[f64; 2]>,
    /// The area of those cells in the units of the axes, if there are two numeric ones.
    pub target_area: Option<f64>,
    /// A 90% interval for the true area.
    pub target_area_interval: Option<[f64; 2]>,
    /// The unit of the area, if both axes have one.
    pub area_unit: Option<String>,
    /// Whether the share meets `require`, once that is 95% sure.
    pub verdict: Option<Verdict>,
    /// The share of cells that the best guess is expected to have wrong.
    pub wrong_share: Option<f64>,
    /// A 90% interval for that share.
    pub wrong_share_interval: Option<[f64; 2]>,
    /// The share of cells that are not decided.
    pub undecided_share: f64,
    /// The F1 that the best guess is expected to score against the truth.
    pub expected_f1: f64,
    /// A 90% interval for that score.
    pub expected_f1_interval: [f64; 2],
    /// Roughly the share of readings that the priors save; only `auto` can tell.
    pub prior_benefit: Option<f64>,
    /// What could still have been missed.
    pub hidden_spot: HiddenSpot,
    /// By numeric axis, the width in force: no stop is advised while something that wide fits
    /// between the readings.
    #[serde(default)]
    pub smallest_feature: IndexMap<String, f64>,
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
    pub(super) fn of(fit: &Fit, chances: &Chances, standing: &Standing) -> Self {
        let (share, f1, wrong) = (chances.shares.guessed, chances.f1(), chances.wrong_share());
        let (expected_f1, wrong_share) = (f1.mean(), wrong.mean());
        let areas = chances.areas.as_ref();
        let widths = (fit
            .problem
            .domain
            .axes()
            .iter()
            .zip(&standing.feature_widths))
        .filter(|(axis, width)| !axis.is_category() && width.is_finite())
        .map(|(axis, &width)| (axis.name().to_owned(), width));
        Self {
            target_share: share,
            target_share_interval: Some(chances.target_share().interval(CONFIDENCE, share)),
            target_area: areas.map(|areas| areas.guessed),
            target_area_interval: areas
                .map(|areas| areas.true_size().interval(CONFIDENCE, areas.guessed)),
            area_unit: areas.and_then(|_| fit.problem.domain.area_unit()),
            verdict: standing.verdict,
            wrong_share: Some(wrong_share),
            wrong_share_interval: Some(wrong.interval(CONFIDENCE, wrong_share)),
            undecided_share: fit.undecided_share(),
            expected_f1,
            expected_f1_interval: f1.interval(CONFIDENCE, expected_f1),
            prior_benefit: fit.belief.blend.prior_benefit(),
            hidden_spot: HiddenSpot::of(fit),
            smallest_feature: widths.collect(),
            advice: standing.advice,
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
