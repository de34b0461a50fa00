//! Cells on the plane of two axes that lie as a full or masked grid.

use std::collections::HashSet;

use super::{Lattice, Points};

/// Cells that fill this share of their lattice are a masked grid rather than scattered.
const GRID_FILL: f64 = 0.2;
/// On a staggered grid, less than this share of the cells has another right beside it.
const SIDE_BY_SIDE: f64 = 0.1;
/// The most places that are laid out for cells that fill less.
pub(super) const LARGEST_LATTICE: f64 = 3e6;

/// A full or masked grid.
pub struct Grid {
    /// The rising coordinates on each side.
    pub levels: [Vec<f64>; 2],
    /// Whether a level and the next are neighbours, rather than two shores of a gap.
    pub joins: [Vec<bool>; 2],
    cells: Vec<Option<usize>>,
}

impl Grid {
    /// The grid of spots that fill much of their lattice, or lie on it in patches, as a raster's
    /// islands do.
    pub fn recognise(spots: &Points) -> Option<Self> {
        let lattice = Lattice::of(spots);
        let lie_in_patches = || {
            let taken: HashSet<usize> =
                spots.iter().filter_map(|at| lattice.index_of(at)).collect();
            let steps = [1, lattice.levels()[1].len()];
            let is_inner = |cell: &&usize| steps.iter().all(|step| taken.contains(&(*cell + step)));
            2 * taken.iter().filter(is_inner).count() >= taken.len()
        };
        let is_grid = lattice.fill(spots.len()) >= GRID_FILL
            || lattice.size() <= LARGEST_LATTICE && lie_in_patches();
        let grid = is_grid.then(|| Self::new(&lattice, spots));
        grid.filter(|grid| !grid.is_staggered())
    }

    /// Whether many places are taken and yet hardly any side by side, as on a triangular sampling
    /// plan. Those between are then no holes.
    pub(super) fn is_staggered(&self) -> bool {
        let is_taken = |place: &[usize; 2]| self.cell(*place).is_some();
        let has_next = |&[x, y]: &[usize; 2]| [[x + 1, y], [x, y + 1]].iter().any(is_taken);
        let taken = || self.places().filter(is_taken);
        let count = taken().count() as f64;
        count >= GRID_FILL * self.cells.len() as f64
            && (taken().filter(has_next).count() as f64) < SIDE_BY_SIDE * count
    }

    /// Places spots on a lattice of two axes.
    pub fn new(lattice: &Lattice, spots: &Points) -> Self {
        let mut cells = vec![None; lattice.size() as usize];
        for (cell, spot) in spots.iter().enumerate() {
            if let Some(index) = lattice.index_of(spot) {
                cells[index] = Some(cell);
            }
        }
        let levels = [0, 1].map(|side| lattice.levels()[side].clone());
        let joins = levels.each_ref().map(|at| joins(at, cells.contains(&None)));
        Self {
            levels,
            joins,
            cells,
        }
    }

    /// The cell at a level of each axis, unless it is masked or off the grid.
    pub fn cell(&self, [first, second]: [usize; 2]) -> Option<usize> {
        let count = self.levels[1].len();
        self.cells
            .get(first * count + second)?
            .filter(|_| second < count)
    }

    /// Every pair of levels, the second changing fastest.
    pub fn places(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.levels[1].len();
        (0..self.cells.len()).map(move |index| [index / count, index % count])
    }
}

/// Among steps that are mostly alike, a longer one is a gap. Unless cells are masked, longer steps
/// at the ends are only coarser levels.
fn joins(levels: &[f64], is_masked: bool) -> Vec<bool> {
    let steps: Vec<f64> = levels.windows(2).map(|pair| pair[1] - pair[0]).collect();
    let least = steps.iter().copied().fold(f64::INFINITY, f64::min);
    let alike: Vec<usize> = (0..steps.len())
        .filter(|&at| steps[at] < 1.01 * least)
        .collect();
    let is_inner = |at: usize| alike.first() < Some(&at) && Some(&at) < alike.last();
    let is_regular = 4 * alike.len() >= 3 * steps.len();
    let is_gap = |at: usize| is_regular && steps[at] >= 1.5 * least && (is_masked || is_inner(at));
    (0..steps.len()).map(|at| !is_gap(at)).collect()
}
