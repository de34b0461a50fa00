//! The state of a map in a few figures.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::chances::Chances;
use super::map::least_likely;
use super::stopping::Standing;
use super::{Advice, Fit, HiddenSpot, Outcome, Verdict};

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
    /// By name, the figures of each outcome, if there are several.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub outcomes: IndexMap<String, OutcomeSummary>,
    /// Why to stop, if it is time.
    #[serde(skip)]
    pub advice: Option<Advice>,
}

/// One outcome among several.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema), schema(as = OutcomeFigures))]
pub struct OutcomeSummary {
    /// The share of cells at which it holds, by its own best guess.
    pub target_share: f64,
    /// The share that are outside the target set, with this outcome the likeliest to fail.
    pub limiting_share: f64,
}

impl Summary {
    pub(super) fn of(fit: &Fit, chances: &Chances, standing: &Standing) -> Self {
        let (share, f1, wrong) = (chances.shares.guessed, chances.f1(), chances.wrong_share());
        let (expected_f1, wrong_share) = (f1.mean(), wrong.mean());
        let areas = chances.areas.as_ref();
        let widths = (fit
            .problem()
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
            area_unit: areas.and_then(|_| fit.problem().domain.area_unit()),
            verdict: standing.verdict,
            wrong_share: Some(wrong_share),
            wrong_share_interval: Some(wrong.interval(wrong_share)),
            undecided_share: fit.undecided_share(),
            expected_f1,
            expected_f1_interval: f1.interval(expected_f1),
            prior_benefit: fit.prior_benefit(),
            unusual: (fit.surfaces.iter())
                .filter_map(|surface| Some(surface.belief.likeness?.is_unusual))
                .max(),
            hidden_spot: HiddenSpot::of(fit),
            smallest_feature: widths.collect(),
            outcomes: by_outcome(fit),
            advice: standing.advice,
        }
    }
}

fn by_outcome(fit: &Fit) -> IndexMap<String, OutcomeSummary> {
    if !fit.outcomes().are_several() {
        return IndexMap::new();
    }
    let mut counts = vec![[0_u32; 2]; fit.surfaces.len()];
    for (cell, guess) in fit.guesses.iter().enumerate() {
        let each = fit
            .surfaces
            .iter()
            .map(|surface| (&surface.belief, surface.marginals[cell]));
        for ([holding, _], (belief, at)) in counts.iter_mut().zip(each.clone()) {
            *holding += u32::from(belief.target.contains(at.mean));
        }
        let limiting = least_likely(each.map(|(belief, at)| belief.probability(at)));
        counts[limiting][1] += u32::from(!guess.is_inside);
    }
    let named = |(outcome, counts): (&Outcome, [u32; 2])| {
        let [target_share, limiting_share] =
            counts.map(|count| f64::from(count) / fit.guesses.len() as f64);
        (
            outcome.name.clone(),
            OutcomeSummary {
                target_share,
                limiting_share,
            },
        )
    };
    fit.outcomes().iter().zip(counts).map(named).collect()
}
