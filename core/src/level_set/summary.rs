//! The state of a map in a few figures.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::chances::Chances;
use super::stopping::Standing;
use super::{Advice, Fit, HiddenSpot, Verdict};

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
    /// Whether the sample is unlike those of its series, and so is measured as if it had none.
    pub unusual: Option<bool>,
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
            target_share_interval: Some(chances.target_share().interval(share)),
            target_area: areas.map(|areas| areas.guessed),
            target_area_interval: areas.map(|areas| areas.true_size().interval(areas.guessed)),
            area_unit: areas.and_then(|_| fit.problem.domain.area_unit()),
            verdict: standing.verdict,
            wrong_share: Some(wrong_share),
            wrong_share_interval: Some(wrong.interval(wrong_share)),
            undecided_share: fit.undecided_share(),
            expected_f1,
            expected_f1_interval: f1.interval(expected_f1),
            prior_benefit: fit.prior_benefit(),
            unusual: fit.belief.likeness.map(|likeness| likeness.is_unusual),
            hidden_spot: HiddenSpot::of(fit),
            smallest_feature: widths.collect(),
            advice: standing.advice,
        }
    }
}
