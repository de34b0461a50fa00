//! Minimises a smooth function by BFGS. Nocedal and Wright (2006), "Numerical Optimization", section 6.1.

use nalgebra::DVector;

use crate::numeric::Matrix;

/// The lowest point found in so many evaluations of `slope`, and its value. That gives a value with
/// its gradient, or `None` where there is neither. No step changes a coordinate by more than one.
pub(super) fn descend(
    slope: impl Fn(&[f64]) -> Option<(f64, Vec<f64>)>,
    start: &[f64],
    evaluations: usize,
) -> Option<(Vec<f64>, f64)> {
    let evaluate = |place: &DVector<f64>| {
        slope(place.as_slice()).map(|(value, gradient)| (value, DVector::from_vec(gradient)))
    };
    let mut place = DVector::from_column_slice(start);
    let (mut value, mut gradient) = evaluate(&place)?;
    let identity = Matrix::identity(start.len(), start.len());
    let mut inverse: Option<Matrix> = None;
    let mut length = 0.5;
    for _ in 1..evaluations {
        let downhill = -(inverse.as_ref().unwrap_or(&identity) * &gradient);
        let step = &downhill * (length / downhill.amax().max(1.0));
        if -step.dot(&gradient) < 1e-3 {
            break;
        }
        let Some((lower, next)) = evaluate(&(&place + &step)).filter(|found| found.0 < value)
        else {
            length *= 0.25;
            continue;
        };
        let change = &next - &gradient;
        let curvature = step.dot(&change);
        if curvature > 0.0 {
            // The first step meets the stiffest direction, and most are softer.
            let scale = 3.0 * curvature / change.norm_squared();
            let old = inverse.unwrap_or_else(|| &identity * scale);
            let moved = &old * &change;
            let cross = &step * moved.transpose();
            let along = &step * step.transpose() * (1.0 + change.dot(&moved) / curvature);
            inverse = Some(old + (along - &cross - cross.transpose()) / curvature);
        }
        (place, value, gradient, length) = (place + step, lower, next, (4.0 * length).min(1.0));
    }
    Some((place.data.into(), value))
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    #[test]
    fn it_follows_rosenbrocks_valley_to_the_bottom() {
        let slope = |at: &[f64]| {
            let (along, across) = (1.0 - at[0], at[1] - at[0] * at[0]);
            let gradient = vec![-2e3 * along - 4e5 * across * at[0], 2e5 * across];
            Some((1e3 * along * along + 1e5 * across * across, gradient))
        };
        let (bottom, _) = super::descend(slope, &[-1.2, 1.0], 200).unwrap();
        assert_abs_diff_eq!(bottom[..], [1.0, 1.0][..], epsilon = 0.01);
    }
}
