//! Each reading against what the others predict, which is how a slip shows.

use super::Fit;
use crate::model::LeftOut;

/// A miss of this many standard deviations is suspect in any campaign.
const FAR: f64 = 4.0;
/// In a short campaign one slip inflates the fitted noise enough to hide below [`FAR`]. It still
/// misses by this many times the whole range of the other readings.
const FAR_IN_RANGES: f64 = 3.0;
const LEAST_READINGS: usize = 6;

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
        let (left_out, values) = (self.blend.left_out(), self.blend.observations().values());
        let outliers = self.blend.outliers(FAR);
        let mut sorted = values.to_vec();
        sorted.sort_unstable_by(f64::total_cmp);
        let check = |(index, one): (usize, LeftOut)| {
            let value = values[index];
            let score = one.miss / one.variance.sqrt();
            let suspect = values.len() >= LEAST_READINGS
                && ((score.abs() > FAR && outliers.contains(&index))
                    || dwarfs_the_rest(value, one.miss, &sorted));
            Check {
                expected: self.problem.model.value_scale.to_user(value - one.miss),
                score,
                suspect,
            }
        };
        left_out.into_iter().enumerate().map(check).collect()
    }
}

fn dwarfs_the_rest(value: f64, miss: f64, sorted: &[f64]) -> bool {
    let (others, beyond) = match sorted {
        [others @ .., highest] if value == *highest => (others, value - others[others.len() - 1]),
        [lowest, others @ ..] if value == *lowest => (others, others[0] - value),
        _ => return false,
    };
    beyond.min(miss.abs()) > FAR_IN_RANGES * (others[others.len() - 1] - others[0])
}
