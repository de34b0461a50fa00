//! Student's t with four degrees of freedom, scaled to a variance of one.
//!
//! It is a normal value whose scale is itself uncertain. Its middle 95% lies within 1.96 standard
//! deviations too, but five are passed once in a thousand times, and not once in three million.

/// The probability of a value below `score`.
pub fn cdf(score: f64) -> f64 {
    // With x = |t| / √(2 + t²), the tail is (1 − x)² (2 + x) / 4. This form of 1 − x keeps its digits.
    let root = (2.0 + score * score).sqrt();
    let rest = 2.0 / (root * (root + score.abs()));
    let tail = rest * rest * (3.0 - rest) / 4.0;
    if score < 0.0 { tail } else { 1.0 - tail }
}

/// The score that is passed with the probability `tail`, which is at most a half.
///
/// Shaw (2006), "Sampling Student's T Distribution: Use of the Inverse Cumulative Distribution Function".
pub fn score_of(tail: f64) -> f64 {
    let root = (4.0 * tail * (1.0 - tail)).sqrt();
    (2.0 * ((root.acos() / 3.0).cos() / root - 1.0))
        .max(0.0)
        .sqrt()
}

/// The scales that the normal value may have, each with its probability.
pub fn scales() -> impl Iterator<Item = (f64, f64)> {
    const STEP: f64 = 0.2;
    // A scale is √(2/x), where x is χ² with the density x² e^(−x/2) / 4 over its logarithm.
    let squares = (-35..=20).map(|step| (STEP * f64::from(step)).exp());
    squares.map(|x| ((2.0 / x).sqrt(), STEP * x * x * (-x / 2.0).exp() / 4.0))
}

/// A mean of `count` squared values that share one uncertain scale, with these degrees of `freedom`,
/// as the normal score that is as rare.
///
/// Paulson (1942), "An Approximate Normalization of the Analysis of Variance Distribution".
pub fn ratio_score(mean_square: f64, count: f64, freedom: f64) -> f64 {
    let (root, [above, below]) = (
        mean_square.cbrt(),
        [count, freedom].map(|dof| 2.0 / (9.0 * dof)),
    );
    ((1.0 - below) * root - (1.0 - above)) / (above + below * root * root).sqrt()
}

#[cfg(test)]
mod tests {
    use std::f64::consts::SQRT_2;

    use approx::assert_relative_eq;

    use super::*;
    use crate::numeric::normal;

    #[test]
    fn values_match_printed_tables() {
        for (t, tail) in [(0.0, 0.5), (1.533, 0.1), (2.776, 0.025), (8.610, 0.0005)] {
            assert_relative_eq!(cdf(-t / SQRT_2), tail, max_relative = 1e-3);
            assert_relative_eq!(
                score_of(tail),
                t / SQRT_2,
                max_relative = 1e-3,
                epsilon = 1e-7
            );
            let mixed = scales().map(|(scale, chance)| chance * normal::cdf(-t / SQRT_2 / scale));
            assert_relative_eq!(mixed.sum::<f64>(), tail, max_relative = 1e-3);
            assert_relative_eq!(1.0 - cdf(t / SQRT_2), tail, max_relative = 1e-3);
        }
        assert_eq!([f64::NEG_INFINITY, f64::INFINITY].map(cdf), [0.0, 1.0]);
    }

    #[test]
    fn the_tabled_five_percent_points_of_f_score_about_1_645() {
        for (ratio, count, freedom) in [(2.348, 10.0, 20.0), (5.964, 10.0, 4.0), (4.965, 1.0, 10.0)]
        {
            assert_relative_eq!(
                ratio_score(ratio, count, freedom),
                1.645,
                max_relative = 0.03
            );
        }
    }
}
