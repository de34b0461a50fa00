use super::Profile;

/// The inverse multiquadric, `(1 + r²)^(−1/2)`.
pub(super) struct Imq;

impl Profile for Imq {
    #[inline(always)]
    fn value(squared: f64) -> f64 {
        (1.0 + squared).sqrt().recip()
    }

    #[inline(always)]
    fn slope(squared: f64) -> f64 {
        Self::value(squared) / (1.0 + squared)
    }
}

#[test]
fn obeys_the_kernel_laws() {
    // By hand, at one length scale: 1/√2.
    super::laws::check(super::Shape::Imq, std::f64::consts::FRAC_1_SQRT_2);
}
