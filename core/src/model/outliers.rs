//! Readings that the others cannot explain.

use super::Blend;
use super::member::Member;
use crate::numeric::simd;

impl Blend {
    /// Up to `most` readings that the leading member misses worst, each with its miss in standard
    /// deviations.
    ///
    /// One slip spoils the predictions of its neighbours too. So the worst reading is set aside,
    /// and the rest are judged again without it.
    pub fn worst_misses(&self, most: usize) -> Vec<(usize, f64)> {
        let leading = self
            .members
            .iter()
            .zip(&self.weights)
            .max_by(|a, b| a.1.total_cmp(b.1));
        leading.map_or_else(Vec::new, |(member, _)| peel(member, most))
    }
}

/// Leaving out reading `i` takes `p pᵀ / pᵢ` from `A⁻¹`, where `p` is its column.
fn peel(member: &Member, most: usize) -> Vec<(usize, f64)> {
    let mut precisions: Vec<f64> = member
        .solution
        .left_out
        .iter()
        .map(|one| one.variance.recip())
        .collect();
    let mut alpha: Vec<f64> = member
        .solution
        .left_out
        .iter()
        .map(|one| one.miss / one.variance)
        .collect();
    let (mut found, mut removed): (Vec<(usize, f64)>, Vec<Vec<f64>>) = Default::default();
    while found.len() < most {
        let remaining = (0..alpha.len()).filter(|&index| precisions[index] > 0.0);
        let scores = remaining.map(|index| (index, alpha[index] / precisions[index].sqrt()));
        let worst = scores.max_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
        let Some((index, score)) = worst else {
            break;
        };

        let mut column = member.solution.precision_column(index);
        for earlier in &removed {
            let share = earlier[index];
            simd::update(&mut column, earlier, move |entry, earlier| {
                entry - share * earlier
            });
        }
        let root = precisions[index].sqrt();
        simd::transform(&mut column, move |entry| entry / root);
        simd::update(&mut alpha, &column, move |alpha, entry| {
            alpha - score * entry
        });
        simd::update(&mut precisions, &column, |precision, entry| {
            precision - entry * entry
        });
        precisions[index] = 0.0;
        found.push((index, score.abs()));
        removed.push(column);
    }
    found
}
