//! How much each member of the blend counts.

const ROUNDS: usize = 30;
/// The readings that each member starts with in its favour.
const CREDIT: f64 = 0.5;
/// The log density that the member without a prior gives away, over all readings. Picks gather at
/// the threshold, where a flat surface predicts the first few of them well for no good reason.
const HANDICAP: f64 = 5.0;

/// The weights that maximise the blend's leave-one-out log density, found by expectation
/// maximisation, given each member's of each reading. If `handicapped`, the first member is the one without a prior.
///
/// Yao, Vehtari, Simpson and Gelman (2018), "Using Stacking to Average Bayesian Predictive
/// Distributions".
pub(super) fn stack(members: &[Vec<f64>], handicapped: bool) -> Vec<f64> {
    let readings = members[0].len();
    let handicap = if handicapped {
        HANDICAP / readings as f64
    } else {
        0.0
    };
    let logs: Vec<Vec<f64>> = (0..readings)
        .map(|reading| relative_log_densities(members, reading, handicap))
        .collect();
    let credit = credit(&logs);
    let densities: Vec<Vec<f64>> = logs
        .iter()
        .map(|row| row.iter().map(|log| log.exp()).collect())
        .collect();
    let total = readings as f64 + credit.iter().sum::<f64>();
    let mut weights = vec![1.0 / members.len() as f64; members.len()];
    for _ in 0..ROUNDS {
        let mut counts = credit.clone();
        for row in &densities {
            let blended: f64 = row
                .iter()
                .zip(&weights)
                .map(|(density, weight)| density * weight)
                .sum();
            for ((count, density), weight) in counts.iter_mut().zip(row).zip(&weights) {
                *count += density * weight / blended;
            }
        }
        weights = counts.iter().map(|count| count / total).collect();
    }
    weights
}

/// Each member's log density for one reading, less the best one's, so that not all underflow.
fn relative_log_densities(members: &[Vec<f64>], reading: usize, handicap: f64) -> Vec<f64> {
    let mut logs: Vec<f64> = members.iter().map(|member| member[reading]).collect();
    logs[0] -= handicap;
    let best = logs.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    logs.iter().map(|log| log - best).collect()
}

/// Each member's starting credit. One whose errors are many times the best one's, as under a prior
/// in other units, would swamp the blend even at a small weight. So credit falls with the cube of
/// that ratio, from where the member trails by a fixed log density a reading.
fn credit(logs: &[Vec<f64>]) -> Vec<f64> {
    const GRACE: f64 = 1.5;
    let mean = |member: usize| logs.iter().map(|row| row[member]).sum::<f64>() / logs.len() as f64;
    let means: Vec<f64> = (0..logs[0].len()).map(mean).collect();
    let best = means.iter().copied().fold(f64::NEG_INFINITY, f64::max);
    means
        .iter()
        .map(|mean| CREDIT * (3.0 * (mean - best + GRACE)).exp().min(1.0))
        .collect()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    fn missing_by(misses: &[f64], variance: f64) -> Vec<f64> {
        misses
            .iter()
            .map(|&miss| -0.5 * (miss * miss / variance + variance.ln()))
            .collect()
    }

    #[test]
    fn each_member_gets_the_readings_that_only_it_explains_and_its_credit() {
        let first = missing_by(&[0.0, 0.0, 0.0, 10.0 * 3.0_f64.sqrt()], 1.0);
        let second = missing_by(&[10.0, 10.0, 10.0, 0.0], 1.0);
        assert_abs_diff_eq!(
            stack(&[first, second], false).as_slice(),
            [3.5 / 5.0, 1.5 / 5.0].as_slice(),
            epsilon = 1e-12
        );
    }

    #[test]
    fn a_member_in_other_units_adds_next_to_no_variance() {
        let weights = stack(
            &[missing_by(&[1.0; 5], 1.0), missing_by(&[1e3; 5], 1e6)],
            true,
        );
        assert!(weights[1] * 1e6 < 2.0, "{weights:?}");
    }
}
