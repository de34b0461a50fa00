//! The points of a map: a whole grid where it fits, else a thinned grid, else a sample.

use super::constraint::Window;
use super::sample::sample;
use super::search::{Search, Ticks};
use super::space::Space;
use super::{Axis, DomainError, Lattice, MAX_CELLS, Points};

/// About how many cells stand for a continuous domain, or for a product of many axes.
const DEFAULT_CELLS: usize = 10_000;
/// About how many cells stand for a fine grid that is too large to list.
const THINNED_CELLS: usize = 40_000;
/// With fewer values an axis than this, a sample covers the domain better than a grid.
const COARSEST_GRID: usize = 8;

/// The points of a map.
#[derive(Debug, Clone, PartialEq)]
pub struct Cells {
    points: Points,
    shape: Option<Vec<usize>>,
    coverage: Coverage,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Coverage {
    /// Every allowed point.
    Complete,
    /// Every level of the discrete axes, at some resolution on the continuous ones.
    Resolved,
    Sampled,
}

impl Cells {
    /// The points, with the last axis fastest when they come from a grid.
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The number of values on each axis, when the points fill a grid. A sliced axis has one.
    pub fn shape(&self) -> Option<&[usize]> {
        self.shape.as_deref()
    }

    /// Whether the points are a fixed sample of a domain too large to list.
    pub fn is_sampled(&self) -> bool {
        self.coverage == Coverage::Sampled
    }

    pub(super) fn is_complete(&self) -> bool {
        self.coverage == Coverage::Complete
    }

    /// Distinct points that the user listed. They keep their order unless they fill a grid.
    pub(super) fn listed(points: Points) -> Self {
        Self::new(points, Coverage::Complete)
    }

    fn new(points: Points, coverage: Coverage) -> Self {
        let lattice = Lattice::of(&points);
        let is_grid = lattice.size() == points.len() as f64;
        let shape = is_grid.then(|| lattice.levels().iter().map(Vec::len).collect());
        Self {
            points: if is_grid { points.sorted() } else { points },
            shape,
            coverage,
        }
    }

    /// The map of a window, or `None` when no allowed point is found in it.
    pub(super) fn cover(
        space: &Space,
        window: Window,
        resolution: Option<usize>,
    ) -> Result<Option<Self>, DomainError> {
        let Some(search) = Search::new(space, window) else {
            return Ok(None);
        };
        let mesh = Mesh::new(&search);
        let cells = match (mesh.complete(), resolution) {
            (Some(cells), _) => cells,
            (None, Some(resolution)) => mesh.at_requested(resolution)?,
            (None, None) => mesh
                .at_default()
                .unwrap_or_else(|| Self::new(sample(&search, DEFAULT_CELLS), Coverage::Sampled)),
        };
        Ok(Some(cells).filter(|cells| !cells.points.is_empty()))
    }
}

/// Grids over the free axes of a search.
struct Mesh<'a> {
    search: &'a Search<'a>,
    /// For each axis on which there is a choice: its index, and its levels in the window.
    free: Vec<(usize, Option<usize>)>,
}

/// How fine a grid is.
#[derive(Clone, Copy)]
struct Fineness {
    resolution: usize,
    /// Whether discrete numeric axes, too, are held to the resolution.
    thins_levels: bool,
}

impl<'a> Mesh<'a> {
    fn new(search: &'a Search<'a>) -> Self {
        let axes = search.space().axes.iter().zip(search.window()).enumerate();
        let free = axes
            .filter(|(index, _)| search.is_free(*index))
            .map(|(index, (axis, ends))| {
                (
                    index,
                    axis.levels
                        .as_ref()
                        .map(|levels| levels.between(ends.0, ends.1).len()),
                )
            });
        Self {
            search,
            free: free.collect(),
        }
    }

    fn axis(&self, index: usize) -> &Axis {
        &self.search.space().axes[index]
    }

    fn is_discrete(&self) -> bool {
        self.free.iter().all(|(_, levels)| levels.is_some())
    }

    fn complete(&self) -> Option<Cells> {
        let every_level = Fineness {
            resolution: 1,
            thins_levels: false,
        };
        let may_fit = !self.search.space().is_product() || self.fits(every_level, MAX_CELLS);
        (self.is_discrete() && may_fit)
            .then(|| self.list(every_level))
            .flatten()
    }

    fn at_requested(&self, resolution: usize) -> Result<Cells, DomainError> {
        let unthinned = Fineness {
            resolution,
            thins_levels: false,
        };
        let thins_levels = self.is_discrete() || !self.fits(unthinned, MAX_CELLS);
        let fineness = Fineness {
            resolution,
            thins_levels,
        };
        let cells = self
            .fits(fineness, MAX_CELLS)
            .then(|| self.list(fineness))
            .flatten();
        cells.ok_or_else(|| {
            DomainError::too_many("map cells", self.size(fineness), MAX_CELLS).at("resolution")
        })
    }

    fn at_default(&self) -> Option<Cells> {
        let unthinned = (!self.is_discrete())
            .then(|| self.near(DEFAULT_CELLS, false))
            .flatten();
        let target = if self.is_discrete() {
            THINNED_CELLS
        } else {
            DEFAULT_CELLS
        };
        unthinned.or_else(|| self.near(target, true))
    }

    /// A grid of about `target` allowed points, if a useful one exists.
    fn near(&self, target: usize, thins_levels: bool) -> Option<Cells> {
        let finest_within = |size: usize| {
            let at = |resolution| Fineness {
                resolution,
                thins_levels,
            };
            // A tenth over lets three axes have 22 values each, and leaves two at a round 100.
            let size = if self.free.len() > 2 {
                size + size / 10
            } else {
                size
            };
            (COARSEST_GRID..=size)
                .map(at)
                .take_while(|&grid| self.fits(grid, size))
                .last()
        };
        let mut cells = self.list(finest_within(target)?)?;
        let found = cells.points.len();
        if (1..target * 2 / 3).contains(&found) {
            let enlarged = (target * target / found).min(MAX_CELLS);
            cells = finest_within(enlarged)
                .and_then(|finer| self.list(finer))
                .unwrap_or(cells);
        }
        (cells.points.len() >= target / 4).then_some(cells)
    }

    /// How many ticks an axis has, unless it keeps all its levels.
    fn tick_count(
        &self,
        (index, levels): (usize, Option<usize>),
        fineness: Fineness,
    ) -> Option<usize> {
        let may_thin = fineness.thins_levels && !self.axis(index).is_category();
        let is_ticked = levels.is_none_or(|levels| may_thin && levels > fineness.resolution);
        is_ticked.then_some(fineness.resolution)
    }

    fn size(&self, fineness: Fineness) -> f64 {
        let counts = self
            .free
            .iter()
            .filter_map(|&free| self.tick_count(free, fineness).or(free.1));
        counts.map(|count| count as f64).product()
    }

    fn fits(&self, fineness: Fineness, limit: usize) -> bool {
        self.size(fineness) <= limit as f64
    }

    fn list(&self, fineness: Fineness) -> Option<Cells> {
        let ticks: &mut Ticks = &mut vec![None; self.search.space().axes.len()];
        let mut coverage = if self.is_discrete() {
            Coverage::Complete
        } else {
            Coverage::Resolved
        };
        for &(index, levels) in &self.free {
            let Some(count) = self.tick_count((index, levels), fineness) else {
                continue;
            };
            ticks[index] = Some(self.axis(index).ticks(self.search.window()[index], count));
            if levels.is_some() {
                coverage = Coverage::Sampled;
            }
        }
        Some(Cells::new(self.search.list(ticks)?, coverage))
    }
}
