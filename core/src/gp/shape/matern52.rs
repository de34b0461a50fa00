use super::Profile;
use crate::numeric::simd::decay;

/// `(1 + √5 r + 5r²/3) e^(−√5 r)`. Rasmussen and Williams (2006), equation 4.17.
pub(super) struct Matern52;

impl Profile for Matern52 {
    #[inline(always)]
    fn value(squared: f64) -> f64 {
        let reach = (5.0 * squared).sqrt();
        squared.mul_add(5.0 / 3.0, 1.0 + reach) * decay(reach)
    }

    #[inline(always)]
    fn slope(squared: f64) -> f64 {
        let reach = (5.0 * squared).sqrt();
        5.0 / 3.0 * (1.0 + reach) * decay(reach)
    }
}

#[test]
fn obeys_the_kernel_laws() {
    // By hand, at one length scale: 4.902735 × 0.106878.
    super::laws::check(super::Shape::Matern52, 0.523_994);
}
