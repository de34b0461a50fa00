//! Sampling with unequal probabilities.

use rand::{Rng, RngExt};

/// A sampled item, and how many items it stands for.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Drawn {
    /// The item's position.
    pub index: usize,
    /// One over its chance of being drawn, so weighted sums estimate totals without bias.
    pub weight: f64,
}

/// About `size` distinct items in order, each with a chance in proportion to its `importance`.
///
/// Systematic sampling (Madow, 1949) spreads the sample along the list, which for a map's cells
/// means over the map. An item of zero importance is never drawn.
pub fn by_importance(importance: &[f64], size: usize, rng: &mut impl Rng) -> Vec<Drawn> {
    let rate = rate_for(importance, size);
    let mut progress: f64 = rng.random();
    let mut drawn = Vec::with_capacity(size + 1);
    for (index, &share) in importance.iter().enumerate() {
        let chance = if share > 0.0 {
            (rate * share).min(1.0)
        } else {
            0.0
        };
        progress += chance;
        if progress >= 1.0 {
            progress -= 1.0;
            drawn.push(Drawn {
                index,
                weight: chance.recip(),
            });
        }
    }
    drawn
}

/// At most `size` of `count` positions in order, one from each of some equal runs. A fixed stride
/// could line them all up in one column of a grid.
pub fn stratified(count: usize, size: usize, rng: &mut impl Rng) -> Vec<usize> {
    let size = size.min(count);
    (0..size)
        .map(|run| rng.random_range(run * count / size..(run + 1) * count / size))
        .collect()
}

/// The factor on importance at which chances, capped at one, add up to `size`.
fn rate_for(importance: &[f64], size: usize) -> f64 {
    const ROUNDS: usize = 20;
    if importance.iter().filter(|&&share| share > 0.0).count() <= size {
        return f64::INFINITY;
    }
    let (mut rate, mut certain) = (0.0, None);
    for _ in 0..ROUNDS {
        let uncapped = importance.iter().filter(|&&share| rate * share < 1.0);
        let (count, total) =
            uncapped.fold((0, 0.0), |(count, total), share| (count + 1, total + share));
        let capped = importance.len() - count;
        if certain.replace(capped) == Some(capped) || capped >= size {
            break;
        }
        rate = (size - capped) as f64 / total;
    }
    rate
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;
    use crate::numeric::Fingerprint;

    #[test]
    fn a_dominant_item_is_always_drawn_and_the_rest_share_what_is_left() {
        let mut importance = vec![1.0; 41];
        importance[7] = 1000.0;
        let drawn = by_importance(&importance, 5, &mut Fingerprint::default().rng());
        assert_eq!(drawn.len(), 5);
        assert!(drawn.contains(&Drawn {
            index: 7,
            weight: 1.0
        }));
        // Four draws stand for forty items, and one for itself.
        assert_abs_diff_eq!(
            drawn.iter().map(|one| one.weight).sum::<f64>(),
            41.0,
            epsilon = 1e-9
        );
    }

    #[test]
    fn a_short_list_is_drawn_whole_except_for_zeros() {
        let drawn = by_importance(&[0.5, 0.0, 1e-200], 5, &mut Fingerprint::default().rng());
        assert_eq!(
            drawn.iter().map(|one| one.index).collect::<Vec<_>>(),
            [0, 2]
        );
    }
}
