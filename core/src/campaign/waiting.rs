//! What a stop waits for, in words.

use serde::{Deserialize, Serialize};

use crate::calibration;
use crate::domain::Axis;
use crate::level_set::{self, NEGLIGIBLE_SHARE, Obstacle, USUAL_F1};

/// One thing that stands in the way of the advice to stop.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Waiting {
    /// Which kind of thing, for programs.
    pub code: WaitingCode,
    /// A sentence for people.
    pub detail: String,
}

/// The kinds of thing that a stop waits for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum WaitingCode {
    /// Too few readings or runs have tested the model.
    Readings,
    /// Nearly all readings are the very same number, or a calibration's runs have held a parameter.
    Variation,
    /// The map, or a calibration's emulator, is not yet good enough.
    Accuracy,
    /// The share may lie on either side of `require`. This or `accuracy` has to clear, not both.
    Verdict,
    /// Something that matters could hide between the readings.
    Search,
    /// Further readings have stopped improving the map, so the goal may be out of reach.
    Stalled,
}

impl Waiting {
    /// What stands between a fit and its goal, whether or not more can be measured.
    pub fn of_level_set(fit: &level_set::Fit) -> Vec<Self> {
        let worded = |obstacle: &Obstacle| match obstacle {
            Obstacle::Readings(needed) => Self::new(
                WaitingCode::Readings,
                format!("It takes at least {needed} readings to trust the map."),
            ),
            Obstacle::Variation => Self::new(
                WaitingCode::Variation,
                "Nearly all readings are the very same number. Check that the instrument is not stuck, or at its limit.",
            ),
            Obstacle::Accuracy => Self::new(WaitingCode::Accuracy, accuracy(fit)),
            Obstacle::Verdict => Self::new(
                WaitingCode::Verdict,
                "The share could still lie on either side of the requirement.",
            ),
            Obstacle::Search(centre) => Self::new(WaitingCode::Search, search(fit, centre)),
            Obstacle::Stalled => Self::new(
                WaitingCode::Stalled,
                "The last third of the readings hardly improved the map, so the goal may be far off. \
                 If the instrument is noisy, give noise_sd. If the value jumps from point to point, consider settling for this map.",
            ),
        };
        fit.obstacles().iter().map(worded).collect()
    }

    /// The first thing that stands between a calibration and the advice to stop.
    pub fn of_calibration(fit: &calibration::Fit) -> Option<Self> {
        let unvaried = &fit.summary().unvaried;
        let waiting = if !unvaried.is_empty() {
            let detail = format!(
                "The runs have not yet varied {} freely, so nothing is known of that, and any other parameter is judged as if it were held.",
                unvaried.join(", ")
            );
            Self::new(WaitingCode::Variation, detail)
        } else if fit.summary().emulator_limited {
            let detail = "The runs so far do not yet pin the simulator down near the best fit.";
            Self::new(WaitingCode::Accuracy, detail)
        } else {
            let detail = "Further runs are looking for fits that the first ones could have missed.";
            Self::new(WaitingCode::Search, detail)
        };
        fit.advice().is_none().then_some(waiting)
    }

    fn new(code: WaitingCode, detail: impl Into<String>) -> Self {
        Self {
            code,
            detail: detail.into(),
        }
    }
}

fn accuracy(fit: &level_set::Fit) -> String {
    let (summary, goal) = (fit.summary(), fit.problem().target_f1);
    let f1 = goal.unwrap_or(USUAL_F1);
    let smaller_side = summary.target_share.min(1.0 - summary.target_share);
    // With as many cells wrongly in as wrongly out, F1 is 1 − wrong / (2 · side).
    let floor = goal.map_or(NEGLIGIBLE_SHARE, |_| 0.0);
    let allowed = (2.0 * smaller_side * (1.0 - f1)).max(floor);
    let [_, most] = summary.wrong_share_interval.unwrap_or([0.0, 1.0]);
    let [most, allowed] = [most, allowed].map(|share| near(100.0 * share, 10.0 * share));
    format!("Up to {most}% of the map may be wrong, and the goal allows about {allowed}%.")
}

fn search(fit: &level_set::Fit, centre: &[f64]) -> String {
    let place = |(axis, &at): (&Axis, &f64)| {
        let text = match axis.letters(at) {
            Some(letters) => letters,
            None if axis.is_continuous() => near(at, axis.reach(at, 0.01)),
            None => axis.coordinate(at).to_string(),
        };
        let unit = axis.unit().unwrap_or_default();
        format!("{} = {text} {unit}", axis.name())
            .trim_end()
            .to_owned()
    };
    let axes = fit.problem().domain.axes();
    let place: Vec<String> = axes.iter().zip(centre).map(place).collect();
    format!(
        "A spot large enough to matter could still hide between the readings, around {}.",
        place.join(", ")
    )
}

/// `number`, without the digits that are finer than `precision`.
fn near(number: f64, precision: f64) -> String {
    let decimals = (-precision.log10().floor()).clamp(0.0, 15.0);
    let decimals = if number == 0.0 { 0 } else { decimals as usize };
    format!("{number:.decimals$}")
}
