//! Vector maths, dense linear algebra and seeded sampling. Knows nothing of the product.

mod fingerprint;
pub mod linalg;
pub mod normal;
pub mod sample;
pub mod simd;
pub mod student;

pub use fingerprint::Fingerprint;

/// A dense column-major matrix.
pub type Matrix = nalgebra::DMatrix<f64>;

/// The mean and the population standard deviation; both are zero for no values.
pub fn mean_and_sd(values: &[f64]) -> (f64, f64) {
    let Some(&first) = values.first() else {
        return (0.0, 0.0);
    };
    let count = values.len() as f64;
    // Summing offsets keeps the spread of identical values at exactly zero.
    let mean = first + values.iter().map(|value| value - first).sum::<f64>() / count;
    let squares: f64 = values.iter().map(|value| (value - mean).powi(2)).sum();
    (mean, (squares / count).sqrt())
}

/// The least and the greatest of some numbers.
pub fn range(numbers: impl IntoIterator<Item = f64>) -> Option<(f64, f64)> {
    let ends = numbers.into_iter().map(|number| (number, number));
    ends.reduce(|(least, greatest), (number, _)| (least.min(number), greatest.max(number)))
}

/// The value that `share` of the others lie below, interpolated linearly. Sorts `values`.
///
/// # Panics
/// If there are no values.
pub fn quantile(values: &mut [f64], share: f64) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    let position = share * (values.len() - 1) as f64;
    let (low, high) = (values[position as usize], values[position.ceil() as usize]);
    low + (high - low) * position.fract()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn moments_and_quantiles_match_a_hand_calculation() {
        assert_eq!(mean_and_sd(&[2., 4., 4., 4., 5., 5., 7., 9.]), (5.0, 2.0));
        assert_eq!(mean_and_sd(&[0.1; 7]), (0.1, 0.0));
        assert_eq!(quantile(&mut [40., 10., 30., 20.], 0.5), 25.0);
    }
}
