//! Maps of part of a domain, or at another resolution.

use super::axis::find_axis;
use super::constraint::{Window, allowed_part};
use super::error::require;
use super::space::Space;
use super::{Axis, Cells, Coordinate, DomainError, Points};

/// Scattered cells this close to a slice, as a share of the range, are shown on it.
const SLICE_HALF_WIDTH: f64 = 0.05;

/// Which part of a domain to map, and how finely.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct View {
    /// Values on each continuous axis, and on stepped ones where the grid is too large to list.
    pub resolution: Option<usize>,
    /// Axes held at one value.
    pub slice: Vec<(String, Coordinate)>,
    /// A box to map in place of the whole domain: an interval for each axis.
    pub bounds: Option<Vec<(f64, f64)>>,
}

impl View {
    /// The cells of this view: chosen from `listed` if the user listed them, else generated.
    pub(super) fn cells(
        &self,
        space: &Space,
        listed: Option<&Points>,
    ) -> Result<Cells, DomainError> {
        let rule = "a resolution is the number of values on an axis, and must be at least 2";
        require(
            self.resolution.is_none_or(|resolution| resolution >= 2),
            "resolution",
            rule,
        )?;
        let slice = self
            .held_values(&space.axes)
            .map_err(|error| error.at("slice"))?;
        let cells = match listed {
            Some(points) => self.choose(points, &space.axes, &slice),
            None => match self.window(space, &slice) {
                Some(window) => Cells::cover(space, window, self.resolution)?,
                None => None,
            },
        };
        cells.ok_or_else(|| {
            let field = if slice.is_empty() {
                "resolution"
            } else {
                "slice"
            };
            let message = format!("no cell of the domain lies in this view: try another {field}");
            DomainError::invalid(message).at(field)
        })
    }

    fn held_values(&self, axes: &[Axis]) -> Result<Vec<(usize, f64)>, DomainError> {
        let mut held: Vec<(usize, f64)> = Vec::new();
        for (name, coordinate) in &self.slice {
            let index = find_axis(axes, name)?;
            let is_new = held.iter().all(|&(other, _)| other != index);
            require(
                is_new,
                name,
                &format!("axis `{name}` can be held at only one value"),
            )?;
            let value = axes[index]
                .parse(coordinate)
                .map_err(|error| error.at(name))?;
            axes[index].check_inside(value)?;
            held.push((index, value));
        }
        Ok(held)
    }

    fn window(&self, space: &Space, slice: &[(usize, f64)]) -> Option<Window> {
        let mut window = space.whole();
        for (index, (axis, wanted)) in space
            .axes
            .iter()
            .zip(self.bounds.iter().flatten())
            .enumerate()
        {
            let shared = (wanted.0.max(axis.bounds.0), wanted.1.min(axis.bounds.1));
            window[index] = allowed_part(axis, shared, 0.0)?;
        }
        for &(index, value) in slice {
            let value = space.axes[index].snap(value);
            window[index] = (value, value);
        }
        Some(window)
    }

    fn choose(&self, points: &Points, axes: &[Axis], slice: &[(usize, f64)]) -> Option<Cells> {
        let in_box = |point: &&[f64]| {
            let mut intervals = point.iter().zip(self.bounds.iter().flatten());
            intervals.all(|(value, (low, high))| (low..=high).contains(&value))
        };
        let mut chosen: Vec<_> = points.iter().filter(in_box).collect();
        for &(index, value) in slice {
            let axis = &axes[index];
            let is_exact = chosen.iter().any(|point| point[index] == value);
            let value = if is_exact { value } else { axis.snap(value) };
            let reach = if axis.is_continuous() && !is_exact {
                SLICE_HALF_WIDTH
            } else {
                0.0
            };
            chosen.retain(|point| axis.apart(value, point[index]) <= reach);
        }
        (!chosen.is_empty()).then(|| Cells::listed(Points::from_rows(axes.len(), chosen)))
    }
}
