use super::Profile;
use crate::numeric::simd::decay;

/// `e^(−r²/2)`. Rasmussen and Williams (2006), equation 4.9.
pub(super) struct Rbf;

impl Profile for Rbf {
    #[inline(always)]
    fn value(squared: f64) -> f64 {
        decay(0.5 * squared)
    }

    #[inline(always)]
    fn slope(squared: f64) -> f64 {
        decay(0.5 * squared)
    }
}

#[test]
fn obeys_the_kernel_laws() {
    // By hand, at one length scale: 1/√e.
    super::laws::check(super::Shape::Rbf, 0.606_531);
}
