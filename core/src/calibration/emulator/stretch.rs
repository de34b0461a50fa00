//! A logarithmic view of an output.
//!
//! Many simulators multiply: their outputs span decades, and the logarithm is nearly a plane.

/// The view is linear for outputs within this many noise sds of zero. So it bends by under 1%
/// across the noise, and leaves the likelihood as it was.
const LINEAR_WITHIN: f64 = 50.0;
/// Keeps an extrapolated output finite.
const LARGEST_LOG: f64 = 100.0;

/// Maps residuals, in units of the noise, to differences of `asinh`. It is scaled to leave alone
/// both a residual of zero and that of the best run.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stretch {
    observed: f64,
    scale: f64,
}

impl Stretch {
    /// For an output that was `observed`, where the best run missed by `best`.
    pub fn new(observed: f64, best: f64) -> Self {
        let unscaled = Self {
            observed,
            scale: 1.0,
        };
        // The ratio loses its digits when the miss is tiny, and the tangent then serves as well.
        let is_close = best.abs() < 1e-4 * LINEAR_WITHIN.hypot(observed);
        let scale = if is_close {
            LINEAR_WITHIN.hypot(observed)
        } else {
            best / unscaled.apply(best)
        };
        Self { observed, scale }
    }

    pub fn apply(self, residual: f64) -> f64 {
        self.scale * (log(self.observed + residual) - log(self.observed))
    }

    /// The mean and variance of a residual from those of its view, to first order.
    pub fn undo(self, [mean, variance]: [f64; 2]) -> [f64; 2] {
        let viewed = (log(self.observed) + mean / self.scale).clamp(-LARGEST_LOG, LARGEST_LOG);
        let slope = LINEAR_WITHIN * viewed.cosh() / self.scale;
        [
            LINEAR_WITHIN * viewed.sinh() - self.observed,
            variance * slope * slope,
        ]
    }
}

fn log(output: f64) -> f64 {
    (output / LINEAR_WITHIN).asinh()
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn a_large_output_is_seen_by_its_logarithm_and_can_be_recovered() {
        let stretch = Stretch::new(1e6, 0.0);
        // Ten times the observed value is ln 10 observed values away.
        assert_relative_eq!(stretch.apply(9e6), 2.302_585e6, max_relative = 1e-6);
        let [residual, variance] = stretch.undo([stretch.apply(9e6), 1.0]);
        assert_relative_eq!(residual, 9e6, max_relative = 1e-9);
        assert_relative_eq!(variance, 100.0, max_relative = 1e-6);
    }
}
