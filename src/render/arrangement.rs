//! How cells lie on the plane of two axes.

use std::collections::HashSet;

use super::section::Section;
use strandline_core::domain::{Axis, Domain, Lattice, Points};

/// Cells that fill this share of their lattice are a masked grid rather than scattered.
const GRID_FILL: f64 = 0.2;
/// The most places that are laid out for cells that fill less.
const LARGEST_LATTICE: f64 = 3e6;
/// The densest plate in use, of 3,456 wells, has 72 columns.
const MOST_WELLS_IN_LINE: f64 = 72.0;

pub(super) enum Arrangement {
    Grid(Grid),
    /// Lettered rows and numbered columns, with a level for each whether it has wells or not.
    Plate(Grid),
    Scattered,
    /// Scattered in more than two axes, so that neighbours on the page may be far apart.
    Projected,
}

/// A full or masked grid.
pub(super) struct Grid {
    pub levels: [Vec<f64>; 2],
    /// Whether a level and the next are neighbours, rather than two shores of a gap.
    pub joins: [Vec<bool>; 2],
    cells: Vec<Option<usize>>,
}

impl Arrangement {
    pub fn of(domain: &Domain, section: &Section, plane: [usize; 2]) -> Self {
        let axes = plane.map(|axis| &domain.axes()[axis]);
        let project = |point: &[f64]| plane.map(|axis| point[axis]);
        let spots = Points::from_rows(2, section.points().iter().map(project));
        let lattice = Lattice::of(&spots);
        let is_projected = !section.hidden_axes().is_empty();
        match plate(axes, &spots) {
            _ if is_projected && section.overlaps() => Self::Projected,
            Some(plate) => Self::Plate(Grid::new(&plate, &spots)),
            None if is_grid(&lattice, &spots) => Self::Grid(Grid::new(&lattice, &spots)),
            None if is_projected => Self::Projected,
            None => Self::Scattered,
        }
    }
}

/// Whether cells fill much of their lattice, or lie on it in patches, as a raster's islands do.
fn is_grid(lattice: &Lattice, spots: &Points) -> bool {
    let lie_in_patches = || {
        let taken: HashSet<usize> = spots.iter().filter_map(|at| lattice.index_of(at)).collect();
        let steps = [1, lattice.levels()[1].len()];
        let is_inner = |cell: &&usize| steps.iter().all(|step| taken.contains(&(*cell + step)));
        2 * taken.iter().filter(is_inner).count() >= taken.len()
    };
    lattice.fill(spots.len()) >= GRID_FILL || lattice.size() <= LARGEST_LATTICE && lie_in_patches()
}

/// Every row and column of the plate, if these are its wells.
fn plate(axes: [&Axis; 2], spots: &Points) -> Option<Lattice> {
    let [(left, right), (top, bottom)] = axes.map(Axis::bounds);
    let span = (right - left).max(bottom - top);
    let is_plate = axes.iter().any(|axis| axis.has_letters())
        && axes
            .iter()
            .all(|axis| !axis.is_category() && !axis.is_log())
        && span < MOST_WELLS_IN_LINE
        && spots.iter().flatten().all(|at| at.fract() == 0.0);
    let diagonal = (0..=span as u8).map(f64::from).map(|step| {
        [
            (left.ceil() + step).min(right.floor()),
            (top.ceil() + step).min(bottom.floor()),
        ]
    });
    is_plate.then(|| Lattice::of(&Points::from_rows(2, diagonal)))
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

impl Grid {
    fn new(lattice: &Lattice, spots: &Points) -> Self {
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

    pub fn places(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.levels[1].len();
        (0..self.cells.len()).map(move |index| [index / count, index % count])
    }
}
