//! The standard normal distribution.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

/// The probability of a value below `score`.
pub fn cdf(score: f64) -> f64 {
    0.5 * libm::erfc(-score * FRAC_1_SQRT_2)
}

/// The logarithm of [`cdf`], which stays finite however far below zero `score` is.
pub fn log_cdf(score: f64) -> f64 {
    if score > -30.0 {
        return cdf(score).ln();
    }
    // Mills's ratio, to second order.
    log_density(score) - (-score).ln() - score.powi(-2)
}

/// The score below which a value lies with this `probability`, which is between 0 and 1.
pub fn score_of(probability: f64) -> f64 {
    const STEPS: usize = 8;
    let tail = probability.min(1.0 - probability).ln();
    // The logarithm of the tail is concave, so Newton's steps close in from below.
    let step = |score: f64, _| {
        score - (log_cdf(score) - tail) * (log_cdf(score) - log_density(score)).exp()
    };
    (0..STEPS)
        .fold(-(-2.0 * tail).sqrt(), step)
        .copysign(probability - 0.5)
}

/// The logarithm of the density at `score`.
pub fn log_density(score: f64) -> f64 {
    -0.5 * (score * score + TAU.ln())
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn values_match_printed_tables() {
        assert_abs_diff_eq!(cdf(1.96), 0.975_002_1, epsilon = 1e-7);
        assert_abs_diff_eq!(cdf(-1.0), 0.158_655_3, epsilon = 1e-7);
        assert_abs_diff_eq!(score_of(0.975), 1.959_964, epsilon = 1e-6);
        assert_abs_diff_eq!(score_of(1e-9), -5.997_807, epsilon = 1e-6);
        assert_abs_diff_eq!(score_of(0.5), 0.0, epsilon = 1e-15);
        assert_abs_diff_eq!(log_cdf(-31.0), cdf(-31.0).ln(), epsilon = 1e-5);
        assert_abs_diff_eq!(log_density(1.0).exp(), 0.241_970_7, epsilon = 1e-7);
    }
}
