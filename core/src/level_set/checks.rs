//! Each reading against what the others predict, which is how a slip shows.

use super::Fit;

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
    /// The prediction, in the user's units.
    pub expected: f64,
    /// The reading's distance from it, in standard deviations.
    pub score: f64,
    /// Whether someone should look at the reading again.
    pub suspect: bool,
}

impl Fit {
    /// A check of each reading, in order.
    pub fn checks(&self) -> Vec<Check> {
        let (left_out, values) = (
            self.belief.blend.left_out(),
            self.belief.blend.dataset().values(),
        );
        let mut checks: Vec<Check> = (left_out.iter().zip(values))
            .map(|(one, value)| Check {
                expected: self.problem.model.value_scale.to_user(value - one.miss),
                score: one.miss / one.variance.sqrt(),
                suspect: false,
            })
            .collect();
        if values.len() >= LEAST_READINGS {
            let most = (values.len() / READINGS_A_SLIP).min(MOST_SLIPS);
            let worst = self.belief.blend.worst_misses(most + 1);
            let far = worst.iter().take_while(|(_, score)| *score > FAR).count();
            let apart = count_apart(&worst, values);
            for (place, &(index, _)) in worst.iter().enumerate() {
                checks[index].suspect =
                    place < apart || (place < far && checks[index].score.abs() > FAR);
            }
        }
        checks
    }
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
