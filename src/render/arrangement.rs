//! How cells lie on the plane of two axes.

use super::section::Section;
use strandline_core::domain::{Axis, Domain, Grid, Lattice, Points};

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

impl Arrangement {
    pub fn of(domain: &Domain, section: &Section, plane: [usize; 2]) -> Self {
        let axes = plane.map(|axis| &domain.axes()[axis]);
        let project = |point: &[f64]| plane.map(|axis| point[axis]);
        let spots = Points::from_rows(2, section.points().iter().map(project));
        let is_projected = !section.hidden_axes().is_empty();
        match plate(axes, &spots) {
            _ if is_projected && section.overlaps() => Self::Projected,
            Some(plate) => Self::Plate(Grid::new(&plate, &spots)),
            None => match Grid::recognise(&spots) {
                Some(grid) => Self::Grid(grid),
                None if is_projected => Self::Projected,
                None => Self::Scattered,
            },
        }
    }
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
