//! How correlation falls with distance.

mod imq;
#[cfg(test)]
mod laws;
mod matern32;
mod matern52;
mod rbf;

use serde::{Deserialize, Serialize};

use crate::numeric::simd;

/// A stationary correlation as a function of `r²`, the squared distance in length scales.
trait Profile {
    /// The correlation, which is 1 at no distance.
    fn value(squared: f64) -> f64;

    /// `−2 ∂k/∂r²`. Times one feature's share of `r²`, it is the derivative by that log length.
    fn slope(squared: f64) -> f64;
}

/// The kernel: how smooth the surface is taken to be.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
#[cfg_attr(feature = "schema", schema(as = Kernel))]
pub enum Shape {
    /// Matérn 5/2: twice differentiable.
    #[default]
    Matern52,
    /// Matérn 3/2: once differentiable.
    Matern32,
    /// Squared exponential: infinitely smooth.
    Rbf,
    /// Inverse multiquadric: smooth, with a long reach.
    Imq,
}

/// Turns squared distances into correlations, or into slopes.
type Pass = fn(&mut [f64]);

impl Shape {
    fn passes(self) -> (Pass, Pass) {
        fn of<P: Profile>() -> (Pass, Pass) {
            (
                |squared| {
                    simd::transform(
                        squared,
                        #[inline(always)]
                        |one| P::value(one),
                    )
                },
                |squared| {
                    simd::transform(
                        squared,
                        #[inline(always)]
                        |one| P::slope(one),
                    )
                },
            )
        }
        match self {
            Self::Matern52 => of::<matern52::Matern52>(),
            Self::Matern32 => of::<matern32::Matern32>(),
            Self::Rbf => of::<rbf::Rbf>(),
            Self::Imq => of::<imq::Imq>(),
        }
    }

    /// Replaces squared distances by correlations.
    pub fn correlate(self, squared: &mut [f64]) {
        self.passes().0(squared);
    }

    /// Replaces squared distances by `−2 ∂k/∂r²`.
    pub(crate) fn differentiate(self, squared: &mut [f64]) {
        self.passes().1(squared);
    }
}
