//! The part of a domain that fits on a page: its first two free axes, with the others held.

use std::collections::HashSet;

use strandline_core::domain::{Axis, Cells, Domain, DomainError, Lattice, Points, View};

/// A point this near a held value, as a share of the axis, is drawn on the slice.
const SLICE_REACH: f64 = 0.05;
/// Cells that fill this share of their lattice are a masked grid rather than scattered.
const GRID_FILL: f64 = 0.2;
/// A slice that holds less than this share of some scattered cells shows too little of them.
const LEAST_SLICE: f64 = 0.125;

/// The cells of a picture.
#[derive(Debug)]
pub struct Section {
    cells: Cells,
    /// Axes held at a value, by index.
    held: Vec<(usize, f64)>,
    /// The other axes on which the cells differ.
    free: Vec<usize>,
}

impl Section {
    /// The cells of `view`, with further axes held near their middle until two are left.
    /// Scattered cells that no slice would show are kept, and seen from along the other axes.
    pub fn of(domain: &Domain, view: &View) -> Result<Self, DomainError> {
        let whole = Self::exactly(domain, view)?;
        let (mut view, mut slice) = (view.clone(), None);
        while let Some(next) = slice
            .as_ref()
            .unwrap_or(&whole)
            .hold_last(domain, &mut view)
        {
            slice = Some(next);
        }
        let shows_enough = |slice: &Self| {
            whole.cells.is_sampled()
                || slice.points().len() as f64 >= LEAST_SLICE * whole.points().len() as f64
                || matches!(
                    slice.arrangement([slice.free[0], slice.free[1]]),
                    Arrangement::Grid(_)
                )
        };
        Ok(slice.filter(shows_enough).unwrap_or(whole))
    }

    /// The slice at the middle of the last free axis, if one is needed and leaves two axes free.
    fn hold_last(&self, domain: &Domain, view: &mut View) -> Option<Self> {
        let &index = self
            .hidden_axes()
            .last()
            .filter(|_| self.cells.is_sampled() || self.overlaps())?;
        let axis = &domain.axes()[index];
        view.slice.push((
            axis.name().to_owned(),
            axis.coordinate(self.middle(axis, index)),
        ));
        Self::exactly(domain, view)
            .ok()
            .filter(|slice| slice.free.len() >= 2)
    }

    /// Where the map is needed.
    pub fn points(&self) -> &Points {
        self.cells.points()
    }

    fn exactly(domain: &Domain, view: &View) -> Result<Self, DomainError> {
        let cells = if *view == View::default() {
            domain.cells().clone()
        } else {
            domain.cells_for(view)?
        };
        let (mut held, mut free) = (Vec::new(), Vec::new());
        for (index, (axis, levels)) in domain
            .axes()
            .iter()
            .zip(Lattice::of(cells.points()).levels())
            .enumerate()
        {
            let asked = view
                .slice
                .iter()
                .find(|(name, _)| name.trim().to_lowercase() == axis.name().to_lowercase());
            match (&levels[..], asked) {
                ([only], _) => held.push((index, *only)),
                (_, Some((_, coordinate))) => held.push((index, axis.parse(coordinate)?)),
                _ => free.push(index),
            }
        }
        Ok(Self { cells, held, free })
    }

    /// The middle of an axis, or the middle one of its levels that hold many cells.
    fn middle(&self, axis: &Axis, index: usize) -> f64 {
        let mut values: Vec<f64> = self.points().iter().map(|point| point[index]).collect();
        values.sort_by(f64::total_cmp);
        let is_generated =
            self.cells.is_sampled() || axis.is_continuous() && self.cells.shape().is_some();
        if is_generated && (axis.to_unit(values[values.len() / 2]) - 0.5).abs() < 0.1 {
            return axis.snap(axis.from_unit(0.5));
        }
        let levels: Vec<&[f64]> = values.chunk_by(f64::eq).collect();
        let most = levels.iter().map(|level| level.len()).max().unwrap_or(0);
        let full: Vec<f64> = levels
            .iter()
            .filter(|level| 2 * level.len() >= most)
            .map(|level| level[0])
            .collect();
        full[(full.len() - 1) / 2]
    }

    /// Whether some cells fall on the same spot of the page.
    fn overlaps(&self) -> bool {
        let mut spots = HashSet::new();
        !self
            .points()
            .iter()
            .all(|point| spots.insert([0, 1].map(|place| point[self.free[place]].to_bits())))
    }

    /// The one or two axes that the picture has.
    pub(super) fn drawn_axes(&self) -> (usize, Option<usize>) {
        (
            self.free.first().copied().unwrap_or(0),
            self.free.get(1).copied(),
        )
    }

    pub(super) fn held(&self) -> &[(usize, f64)] {
        &self.held
    }

    /// Axes that vary but are not drawn, as the last part of a mixture does.
    pub(super) fn hidden_axes(&self) -> &[usize] {
        self.free.get(2..).unwrap_or_default()
    }

    pub(super) fn shows(&self, axes: &[Axis], point: &[f64]) -> bool {
        self.held.iter().all(|&(index, value)| {
            let axis = &axes[index];
            match axis.is_continuous() {
                true => (axis.to_unit(point[index]) - axis.to_unit(value)).abs() <= SLICE_REACH,
                false => axis.snap(point[index]) == axis.snap(value),
            }
        })
    }

    /// How the cells lie on the plane of two axes.
    pub(super) fn arrangement(&self, plane: [usize; 2]) -> Arrangement {
        let spots = Points::from_rows(
            2,
            self.points()
                .iter()
                .map(|point| plane.map(|axis| point[axis])),
        );
        let lattice = Lattice::of(&spots);
        let is_projected = !self.hidden_axes().is_empty();
        if lattice.fill(spots.len()) < GRID_FILL || is_projected && self.overlaps() {
            return if is_projected {
                Arrangement::Projected
            } else {
                Arrangement::Scattered
            };
        }
        let mut cells = vec![None; lattice.size() as usize];
        for (cell, spot) in spots.iter().enumerate() {
            if let Some(index) = lattice.index_of(spot) {
                cells[index] = Some(cell);
            }
        }
        Arrangement::Grid(Grid {
            levels: [0, 1].map(|place| lattice.levels()[place].clone()),
            cells,
        })
    }
}

pub(super) enum Arrangement {
    Grid(Grid),
    Scattered,
    /// Scattered in more than two axes, so that neighbours on the page may be far apart.
    Projected,
}

/// A full or masked grid.
pub(super) struct Grid {
    pub levels: [Vec<f64>; 2],
    cells: Vec<Option<usize>>,
}

impl Grid {
    /// The cell at a level of each axis, unless it is masked or off the grid.
    pub fn cell(&self, [first, second]: [usize; 2]) -> Option<usize> {
        let count = self.levels[1].len();
        self.cells
            .get(first * count + second)
            .copied()
            .flatten()
            .filter(|_| second < count)
    }

    pub fn places(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.levels[1].len();
        (0..self.cells.len()).map(move |index| [index / count, index % count])
    }

    /// Whether a level and the next are neighbours, rather than two shores of a gap in the mask.
    pub fn joins(&self) -> [Vec<bool>; 2] {
        let is_masked = self.cells.contains(&None);
        self.levels.each_ref().map(|levels| {
            let steps: Vec<f64> = levels.windows(2).map(|pair| pair[1] - pair[0]).collect();
            let least = steps.iter().copied().fold(f64::INFINITY, f64::min);
            let is_regular =
                4 * steps.iter().filter(|&&step| step < 1.01 * least).count() >= 3 * steps.len();
            steps
                .iter()
                .map(|&step| !(is_masked && is_regular) || step < 1.5 * least)
                .collect()
        })
    }
}
