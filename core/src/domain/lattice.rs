//! The smallest grid that holds a set of points.

use super::Points;
use super::levels::nearest_index;

/// Values closer than this share of their size differ only by rounding.
const ROUNDING: f64 = 1e-13;

/// The distinct values that some points take on each axis.
#[derive(Debug, Clone, PartialEq)]
pub struct Lattice {
    levels: Vec<Vec<f64>>,
}

impl Lattice {
    /// Finds the lattice of some points. 0.3 and 0.30000000000000004 are one level.
    pub fn of(points: &Points) -> Self {
        Self {
            levels: (0..points.dimension())
                .map(|axis| distinct(points.column(axis)))
                .collect(),
        }
    }

    /// The rising values on each axis.
    pub fn levels(&self) -> &[Vec<f64>] {
        &self.levels
    }

    /// The number of cells, which for scattered points can pass any integer type.
    pub fn size(&self) -> f64 {
        self.levels
            .iter()
            .map(|levels| levels.len() as f64)
            .product()
    }

    /// The share of the cells that `count` distinct points fill.
    pub fn fill(&self, count: usize) -> f64 {
        count as f64 / self.size().max(1.0)
    }

    /// The index of the cell at `point`, with the last axis fastest.
    pub fn index_of(&self, point: &[f64]) -> Option<usize> {
        self.levels
            .iter()
            .zip(point)
            .try_fold(0usize, |index, (levels, &value)| {
                let tolerance = tolerance(levels)?;
                let level = nearest_index(levels, value);
                let index = index.checked_mul(levels.len())?.checked_add(level)?;
                ((levels[level] - value).abs() <= tolerance(value)).then_some(index)
            })
    }
}

fn distinct(column: impl Iterator<Item = f64>) -> Vec<f64> {
    let mut values: Vec<_> = column.collect();
    // The slow axes of a grid come in long runs, which need no sorting.
    values.dedup();
    values.sort_unstable_by(f64::total_cmp);
    if let Some(tolerance) = tolerance(&values) {
        values.dedup_by(|next, kept| *next - *kept <= tolerance(*next));
    }
    values.shrink_to_fit();
    values
}

/// How far a value may be from one of these sorted levels. Where they reach zero, rounding is as
/// coarse as at their far end. Where they do not, they may span many decades.
fn tolerance(sorted: &[f64]) -> Option<impl Fn(f64) -> f64 + use<>> {
    let (first, last) = (*sorted.first()?, *sorted.last()?);
    let floor = if first < 0.0 && last > 0.0 {
        last.max(-first)
    } else {
        0.0
    };
    Some(move |value: f64| ROUNDING * value.abs().max(floor))
}
