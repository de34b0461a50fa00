//! The part of a domain that fits on a page: its first two free axes, with the others held.

use std::collections::HashSet;

use super::arrangement::Arrangement;
use strandline_core::domain::{
    Axis, Cells, Domain, DomainError, Lattice, Points, View, squared_distance,
};

/// A point this near a held value, as a share of the axis, is drawn on the slice.
const SLICE_REACH: f64 = 0.05;
/// A slice that holds less than this share of some scattered cells shows too little of them.
const LEAST_SLICE: f64 = 0.125;

/// The cells of a picture.
#[derive(Debug)]
pub(super) struct Section {
    cells: Cells,
    /// The cells, and again at the end of its turn those at the start of an axis that goes round.
    points: Points,
    /// Axes held at a value, by index.
    held: Vec<(usize, f64)>,
    /// The other axes on which the cells differ.
    free: Vec<usize>,
    /// Axes that may take any value, whatever the cells have.
    projected: Vec<usize>,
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
                || slice.cell_count() as f64 >= LEAST_SLICE * whole.cell_count() as f64
                || matches!(
                    Arrangement::of(domain, slice, [slice.free[0], slice.free[1]]),
                    Arrangement::Grid(_) | Arrangement::Plate(_)
                )
        };
        Ok(slice.filter(shows_enough).unwrap_or(whole))
    }

    /// The same cells, standing for every value of some axes that were held.
    pub fn over(mut self, projected: Vec<usize>) -> Self {
        self.held.retain(|(axis, _)| !projected.contains(axis));
        Self { projected, ..self }
    }

    pub fn projected(&self) -> &[usize] {
        &self.projected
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
        &self.points
    }

    pub fn cells(&self) -> &Cells {
        &self.cells
    }

    /// How many of the points are cells.
    pub fn cell_count(&self) -> usize {
        self.cells.points().len()
    }

    /// The points in order along one axis.
    pub fn cells_along(&self, axis: usize) -> Vec<usize> {
        let points = self.points();
        let mut cells: Vec<usize> = (0..points.len()).collect();
        cells.sort_by(|&left, &right| points.get(left)[axis].total_cmp(&points.get(right)[axis]));
        cells
    }

    fn exactly(domain: &Domain, view: &View) -> Result<Self, DomainError> {
        let cells = domain.cells_for(view)?;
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
        let mut points = cells.points().clone();
        for &index in free.iter().take(2).filter(|_| view.bounds.is_none()) {
            close_turn(&mut points, &domain.axes()[index], index);
        }
        Ok(Self {
            cells,
            points,
            held,
            free,
            projected: Vec::new(),
        })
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
    pub fn overlaps(&self) -> bool {
        let mut spots = HashSet::new();
        !self
            .points()
            .iter()
            .all(|point| spots.insert([0, 1].map(|place| point[self.free[place]].to_bits())))
    }

    /// The one or two axes that the picture has.
    pub fn drawn_axes(&self) -> (usize, Option<usize>) {
        (
            self.free.first().copied().unwrap_or(0),
            self.free.get(1).copied(),
        )
    }

    pub fn held(&self) -> &[(usize, f64)] {
        &self.held
    }

    /// Axes that vary but are not drawn, as the last part of a mixture does.
    pub fn hidden_axes(&self) -> &[usize] {
        self.free.get(2..).unwrap_or_default()
    }

    pub fn shows(&self, axes: &[Axis], point: &[f64]) -> bool {
        self.held.iter().all(|&(index, value)| {
            let axis = &axes[index];
            match axis.is_continuous() {
                true => separation(axis, point[index], value) <= SLICE_REACH,
                false => axis.snap(point[index]) == axis.snap(value),
            }
        })
    }
}

fn close_turn(points: &mut Points, axis: &Axis, index: usize) {
    let Some(period) = axis.period().filter(|_| axis.is_closed()) else {
        return;
    };
    let first = points
        .iter()
        .filter(|point| point[index] == axis.bounds().0);
    for mut point in first.map(<[f64]>::to_vec).collect::<Vec<_>>() {
        point[index] += period;
        points.push(&point);
    }
}

/// The distance between two values as a share of their axis. Any two labels are a whole one apart.
pub(super) fn separation(axis: &Axis, from: f64, to: f64) -> f64 {
    match axis.on_circle(from).zip(axis.on_circle(to)) {
        Some((from, to)) => squared_distance(&from, &to).sqrt(),
        None if axis.is_category() => f64::from(from != to),
        None => (axis.to_unit(from) - axis.to_unit(to)).abs(),
    }
}
