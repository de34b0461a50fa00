//! Loops that the compiler vectorises, with instructions picked at run time.

use std::f64::consts::LOG2_E;

use super::{Matrix, linalg};

/// Runs `work` with the widest vector instructions that this processor has.
///
/// Only code inlined into `work` gains them, so mark the closure and what it calls
/// `#[inline(always)]`.
#[inline(always)]
pub fn vectorised<T>(work: impl FnOnce() -> T) -> T {
    pulp::Arch::new().dispatch(work)
}

/// `e^(−x)` for `x ≥ 0`, free of branches and calls so that it vectorises.
///
/// It bottoms out near 1e-30: subnormal kernel entries slow a factorisation a hundredfold.
#[inline(always)]
pub fn decay(x: f64) -> f64 {
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    /// Adding this rounds to a whole number and leaves it in the low bits.
    const ROUNDER: f64 = 6_755_399_441_055_744.0;
    const FACTORIALS: [f64; 12] = [
        39_916_800.,
        3_628_800.,
        362_880.,
        40_320.,
        5040.,
        720.,
        120.,
        24.,
        6.,
        2.,
        1.,
        1.,
    ];
    let exponent = if x < 69.0 { -x } else { -69.0 };
    let rounded = exponent.mul_add(LOG2_E, ROUNDER);
    let twos = rounded - ROUNDER;
    let rest = twos.mul_add(-LN_2_LOW, twos.mul_add(-LN_2_HIGH, exponent));
    let mut series = 1.0 / 479_001_600.0_f64;
    for factorial in FACTORIALS {
        series = series.mul_add(rest, 1.0 / factorial);
    }
    series * f64::from_bits(rounded.to_bits().wrapping_add(1023) << 52)
}

/// Replaces each of `target` by `combine` of it and its counterpart in `other`.
#[inline(always)]
pub fn update(target: &mut [f64], other: &[f64], combine: impl Fn(f64, f64) -> f64) {
    vectorised(
        #[inline(always)]
        || {
            for (mine, &theirs) in target.iter_mut().zip(other) {
                *mine = combine(*mine, theirs);
            }
        },
    );
}

/// Replaces each of `target` by `change` of it.
#[inline(always)]
pub fn transform(target: &mut [f64], change: impl Fn(f64) -> f64) {
    vectorised(
        #[inline(always)]
        || {
            for value in target {
                *value = change(*value);
            }
        },
    );
}

/// The squared distance from each row of `sites` to `point`.
pub fn squared_distances(sites: &Matrix, point: &[f64]) -> Vec<f64> {
    let mut squared = vec![0.0; sites.nrows()];
    for (feature, &at) in point.iter().enumerate() {
        update(
            &mut squared,
            linalg::column(sites, feature),
            move |sum, x| sum + (x - at) * (x - at),
        );
    }
    squared
}

/// Lowers each of `nearest` to the squared distance from that row of `sites` to the nearest row of
/// `visited`.
pub fn approach(nearest: &mut [f64], sites: &Matrix, visited: &Matrix) {
    for point in visited.row_iter() {
        update(
            nearest,
            &squared_distances(sites, point.transpose().as_slice()),
            f64::min,
        );
    }
}

/// The inner product of two slices of one length.
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    use faer::{ColRef, Conj, linalg::matmul::dot::inner_prod};
    let (left, right) = (ColRef::from_slice(left), ColRef::from_slice(right));
    inner_prod(left.transpose(), Conj::No, right, Conj::No)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    use super::*;

    #[test]
    fn decay_agrees_with_the_standard_exponential() {
        let arguments: Vec<f64> = (0..5000).map(|step| f64::from(step) * 0.0137).collect();
        let mut decayed = arguments.clone();
        transform(&mut decayed, decay);
        for (argument, value) in arguments.iter().zip(decayed) {
            assert_relative_eq!(
                value,
                (-argument).exp(),
                epsilon = 0.0,
                max_relative = 1e-15
            );
        }
    }

    #[test]
    fn decay_never_turns_subnormal() {
        assert!(decay(1e300).is_normal() && decay(f64::INFINITY) < 1e-29);
    }
}
