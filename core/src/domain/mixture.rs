//! Finds the axes of a prior that are the parts of a mixture: those that keep a constant sum.

use rand::SeedableRng;
use rand::seq::index;
use rand_chacha::ChaCha8Rng;

use super::Points;
use super::levels::tidy;
use super::point::extent;

/// Every set of axes is tried, on this many of the points.
const TRIED_POINTS: usize = 64;
/// The share of the points that must add up. The others are slips.
const AGREEING: f64 = 0.9;
/// The share of the total by which weighing out may miss it.
const WEIGHING: f64 = 0.02;
/// The same for rounding: three thirds may be written as 0.3 each.
const COARSEST_ROUNDING: f64 = 0.12;
/// A sum is constant only if it varies much less than its parts: this share of their range.
const STEADY: f64 = 0.15;
/// A miss below this share of the total is that of arithmetic.
const EXACT: f64 = 1e-9;
/// A further part must lessen the misses by this factor, which chance seldom does.
const PART_COST: f64 = 1.1;
/// The totals of fractions and of percentages.
const WHOLES: [f64; 2] = [1.0, 100.0];

/// Axes whose coordinates add up to the same total at every point.
pub(super) struct Mixture {
    pub parts: Vec<usize>,
    pub total: f64,
    /// Whether no point misses the total.
    pub is_exact: bool,
}

impl Mixture {
    /// The mixtures among some numeric axes that vary. No two share a part.
    pub fn find_all(points: &Points, varying: &[usize]) -> Vec<Self> {
        let mut open = varying.to_vec();
        open.retain(|&axis| points.column(axis).all(|amount| amount >= 0.0));
        let tried = telling_points(points, &open);
        let mut found = Vec::new();
        while let Some(mixture) = Self::steadiest(&tried, &open) {
            open.retain(|axis| !mixture.parts.contains(axis));
            found.extend(Self::of(points, mixture.parts).map(|(mixture, _)| mixture));
        }
        found
    }

    /// Whether its parts are fractions or percentages.
    pub fn is_whole(&self) -> bool {
        WHOLES.contains(&self.total)
    }

    /// Leaving out a part unsettles a sum, and so does taking in an axis that is none.
    fn steadiest(points: &Points, open: &[usize]) -> Option<Self> {
        let mut sets: Vec<u32> = (0..1 << open.len()).collect();
        sets.sort_by_key(|set| set.count_ones());
        let mixtures = sets.into_iter().filter_map(|set| {
            let members = (0..open.len()).filter(|member| set >> member & 1 == 1);
            Self::of(points, members.map(|member| open[member]).collect())
        });
        let steadiest = mixtures.min_by(|a, b| a.1.total_cmp(&b.1))?;
        Some(steadiest.0)
    }

    /// The mixture of these parts if they are one, and a cost that grows with its misses.
    fn of(points: &Points, parts: Vec<usize>) -> Option<(Self, f64)> {
        let sum = |point: &[f64]| parts.iter().map(|&axis| point[axis]).sum::<f64>();
        let mut sums: Vec<_> = points.iter().map(sum).collect();
        let middle = at_share(&mut sums, 0.5);
        let mut misses: Vec<_> = sums.iter().map(|sum| (sum - middle).abs()).collect();
        let usual_miss = at_share(&mut misses, AGREEING) - EXACT * middle;
        if parts.len() < 2 || middle == 0.0 || usual_miss > COARSEST_ROUNDING * middle {
            return None;
        }
        let rounding: f64 = parts.iter().map(|&axis| rounding(points, axis)).sum();
        let ranges = parts.iter().map(|&axis| extent(points.column(axis)));
        let mut widths: Vec<_> = ranges.map(|(low, high)| high - low).collect();
        widths.sort_by(|a, b| b.total_cmp(a));
        let is_steady = usual_miss <= rounding.max(WEIGHING * middle).min(STEADY * widths[1]);

        let is_near = |whole: &f64| (whole - middle).abs() <= usual_miss + 2.0 * EXACT * middle;
        let total = WHOLES.into_iter().find(is_near);
        let mixture = Self {
            total: total.unwrap_or_else(|| tidy(middle, middle)),
            is_exact: extent(misses.iter().copied()).1 <= EXACT * middle,
            parts,
        };
        // Among few points, some set of axes has a constant sum by chance.
        let is_shown = points.len() >= if mixture.is_whole() { 3 } else { 8 };
        let miss = misses.iter().sum::<f64>() / misses.len() as f64;
        let cost = (miss - EXACT * middle).max(0.0) * PART_COST.powi(mixture.parts.len() as i32);
        (is_steady && is_shown).then_some((mixture, cost))
    }
}

/// A fixed sample, and the point with the most of each axis, so that no rare part is missed.
fn telling_points(points: &Points, axes: &[usize]) -> Points {
    let (mut rng, count) = (ChaCha8Rng::seed_from_u64(0), points.len());
    let mut rows = index::sample(&mut rng, count, count.min(TRIED_POINTS)).into_vec();
    rows.extend(axes.iter().filter_map(|&axis| {
        (0..count).max_by(|&a, &b| points.get(a)[axis].total_cmp(&points.get(b)[axis]))
    }));
    rows.sort_unstable();
    rows.dedup();
    points.select(&rows)
}

/// Half a unit in the last decimal place that an axis's coordinates are written to.
fn rounding(points: &Points, axis: usize) -> f64 {
    let is_unit = |unit: &f64| {
        let is_whole = |units: f64| (units - units.round()).abs() < 1e-6;
        points.column(axis).all(|amount| is_whole(amount / unit))
    };
    [1.0, 0.1, 0.01].into_iter().find(is_unit).unwrap_or(0.0) / 2.0
}

/// The value that `share` of the others do not pass.
fn at_share(values: &mut [f64], share: f64) -> f64 {
    let rank = (share * (values.len() - 1) as f64).round() as usize;
    *values.select_nth_unstable_by(rank, f64::total_cmp).1
}
