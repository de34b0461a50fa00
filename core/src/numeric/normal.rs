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
        assert_abs_diff_eq!(log_cdf(-31.0), cdf(-31.0).ln(), epsilon = 1e-5);
        assert_abs_diff_eq!(log_density(1.0).exp(), 0.241_970_7, epsilon = 1e-7);
    }
}
