//! Each reading against what the others predict, which is how a slip shows.

use super::Fit;
use super::surface::Surface;
use crate::model::LeftOut;

/// A miss of this many standard deviations is suspect in any campaign.
const FAR: f64 = 4.0;
/// In a short campaign, slips inflate the fitted noise enough to hide each other below [`FAR`].
/// The least of them is still missed by this many times the worst of the sound readings.
const APART: f64 = 6.0;
const LEAST_READINGS: usize = 6;
/// More than one reading in this many, or more than [`MOST_SLIPS`], are a poor model and no slips.
const READINGS_A_SLIP: usize = 5;
const MOST_SLIPS: usize = 50;

/// How one reading compares with its leave-one-out prediction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Check {
    /// The place of the outcome that is checked: of several, the one that is missed worst.
    pub outcome: usize,
    /// The prediction, in the user's units. For a trial it is the chance of a pass.
    pub expected: f64,
    /// The reading's distance from it, in standard deviations.
    pub score: f64,
    /// Whether someone should look at the reading again.
    pub suspect: bool,
}

impl Fit {
    /// A check of each reading that holds a value, in order.
    pub fn checks(&self) -> Vec<Check> {
        let mut worst: Vec<Option<Check>> = vec![None; self.visited.len()];
        let rank = |check: Check| (check.suspect, check.score.abs());
        for (outcome, surface) in self.surfaces.iter().enumerate() {
            for (&place, check) in surface.places.iter().zip(checks_of(surface, outcome)) {
                if worst[place].is_none_or(|other| rank(other) < rank(check)) {
                    worst[place] = Some(check);
                }
            }
        }
        worst.into_iter().flatten().collect()
    }
}

fn checks_of(surface: &Surface, outcome: usize) -> Vec<Check> {
    let (blend, model) = (surface.blend(), &surface.problem.model);
    let (values, sides) = (blend.dataset().values(), blend.dataset().sides());
    let check = |((LeftOut { miss, variance }, score), value): ((LeftOut, f64), &f64)| Check {
        outcome,
        expected: match model.trials {
            // That variance holds the trial's own noise already.
            Some(trials) => trials.chance((value - miss) / variance.sqrt(), 0.0),
            None => model.value_scale.to_user(value - miss),
        },
        score,
        suspect: false,
    };
    let predictions = blend.left_out().into_iter().zip(blend.scores());
    let mut checks: Vec<Check> = predictions.zip(values).map(check).collect();
    if values.len() >= LEAST_READINGS {
        let most = (values.len() / READINGS_A_SLIP).min(MOST_SLIPS);
        let worst = blend.worst_misses(most + 1);
        let far = worst.iter().take_while(|(_, score)| *score > FAR).count();
        // A sign that is expected is not missed at all, so any miss would stand apart from it.
        let has_signs = sides.iter().any(Option::is_some);
        let apart = if has_signs {
            0
        } else {
            count_apart(&worst, values)
        };
        for (place, &(index, _)) in worst.iter().enumerate() {
            checks[index].suspect =
                place < apart || (place < far && checks[index].score.abs() > FAR);
        }
    }
    checks
}

/// How many of the `worst` readings stand apart from all the others. Each count is tried, since
/// several slips of one size show no gap between themselves.
fn count_apart(worst: &[(usize, f64)], values: &[f64]) -> usize {
    let stands_apart = |&count: &usize| {
        let least = worst[..count]
            .iter()
            .map(|&(_, score)| score)
            .fold(f64::INFINITY, f64::min);
        // Beside a floor of identical readings, such as zeros, any signal at all would stand apart.
        let floor = values[worst[count].0];
        let is_on_a_floor =
            values.iter().filter(|&&value| value == floor).count() + count == values.len();
        least > APART * worst[count].1 && (count == 1 || !is_on_a_floor)
    };
    (1..worst.len()).rev().find(stands_apart).unwrap_or(0)
}
