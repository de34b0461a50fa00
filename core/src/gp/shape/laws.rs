//! What every kernel must satisfy.

use approx::assert_abs_diff_eq;
use rand::RngExt;

use super::Shape;
use crate::gp::{Covariance, Hyperpriors, Kernel};
use crate::numeric::{Fingerprint, Matrix};

pub(super) fn check(shape: Shape, at_one_length_scale: f64) {
    let correlation = |squared: f64| {
        let mut one = [squared];
        shape.correlate(&mut one);
        one[0]
    };
    assert_eq!(correlation(0.0), 1.0);
    assert_abs_diff_eq!(correlation(1.0), at_one_length_scale, epsilon = 1e-6);
    for squared in [0.01, 0.5, 2.0, 30.0] {
        let mut slope = [squared];
        shape.differentiate(&mut slope);
        let difference = (correlation(squared + 1e-6) - correlation(squared - 1e-6)) / 2e-6;
        assert!(difference < 0.0, "correlation must fall with distance");
        assert_abs_diff_eq!(slope[0], -2.0 * difference, epsilon = 1e-7);
    }

    let mut rng = Fingerprint::default().rng();
    let sites = Matrix::from_fn(40, 3, |_, _| rng.random());
    let mut hyperpriors = Hyperpriors::default();
    let lengths = [0.2, 0.5, 3.0].map(|length| hyperpriors.fixed(length));
    let kernel = Kernel::stationary(shape, (0..3).zip(lengths));
    let gram = Covariance::new(kernel, &hyperpriors.medians()).between(&sites, &sites);
    assert_eq!(gram, gram.transpose());
    assert!(gram.symmetric_eigenvalues().min() > -1e-12);
}
