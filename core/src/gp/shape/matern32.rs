use super::Profile;
use crate::numeric::simd::decay;

/// `(1 + √3 r) e^(−√3 r)`. Rasmussen and Williams (2006), equation 4.17.
pub(super) struct Matern32;

impl Profile for Matern32 {
    #[inline(always)]
    fn value(squared: f64) -> f64 {
        let reach = (3.0 * squared).sqrt();
        (1.0 + reach) * decay(reach)
    }

    #[inline(always)]
    fn slope(squared: f64) -> f64 {
        3.0 * decay((3.0 * squared).sqrt())
    }
}

#[test]
fn obeys_the_kernel_laws() {
    // By hand, at one length scale: 2.732051 × 0.176921.
    super::laws::check(super::Shape::Matern32, 0.483_358);
}
