//! Which cells of a grid exist, as runs.

use super::{Axis, DomainError};

/// The cells kept of a grid whose last axis changes fastest.
#[derive(Debug)]
pub(super) struct Mask {
    /// Where each run ends. The first run is left out, the second kept, and so on.
    ends: Vec<u64>,
}

impl Mask {
    pub fn new(runs: &[u64], axes: &[Axis]) -> Result<Self, DomainError> {
        let size = axes.iter().try_fold(1u64, |size, axis| {
            size.checked_mul(axis.level_count()? as u64)
        });
        let size = size.ok_or_else(|| {
            DomainError::invalid("a mask needs a grid: every axis must have `step` or `values`")
        })?;
        let is_ambiguous = |axis: &&Axis| axis.circle.is_some_and(|circle| circle.had_both_ends);
        if let Some(Axis { name, .. }) = axes.iter().find(is_ambiguous) {
            return Err(DomainError::invalid(format!(
                "under a mask, axis `{name}` must stop short of its `period`, where it repeats its first level"
            )));
        }
        let mut end = 0u64;
        let ends = runs.iter().map(|&run| {
            end = end.saturating_add(run);
            end
        });
        let ends = ends.collect();
        if end > size {
            let message = format!("the mask covers {end} cells, and the grid has only {size}");
            return Err(DomainError::invalid(message));
        }
        Ok(Self { ends })
    }

    /// The runs that keep the cells at these rising, distinct indices.
    pub fn runs(kept: &[usize]) -> Vec<u64> {
        let mut end = 0;
        let runs = kept
            .chunk_by(|index, next| index + 1 == *next)
            .flat_map(|run| {
                let gap = run[0] - end;
                end = run[0] + run.len();
                [gap as u64, run.len() as u64]
            });
        runs.collect()
    }

    /// Whether the cell nearest to `point` is kept.
    pub fn keeps(&self, point: &[f64], axes: &[Axis]) -> bool {
        let levels = axes.iter().filter_map(|axis| axis.levels.as_ref());
        let index = levels.zip(point).fold(0, |index, (levels, &value)| {
            index * levels.count() as u64 + levels.nearest(value) as u64
        });
        let run = self.ends.partition_point(|&end| end <= index);
        run % 2 == 1 && run < self.ends.len()
    }
}
