//! A grid's cells as points, on the axes that the campaign or `axes=` names.

use super::extent;
use super::points::Values;
use crate::table::cells::column::{Column, KnownAxis, names_of};
use crate::table::cells::filler::Fillers;
use crate::table::cells::grid::{Grid, GridAxis, Source};
use crate::table::cells::names::same_name;
use crate::table::cells::number;
use crate::table::error::{Choice, TableError};
use crate::table::limits;
use crate::table::options::{Options, join_names};
use crate::value::Value;

/// One row for each cell that holds a value.
pub fn values(
    mut grid: Grid,
    known: &[KnownAxis],
    options: &Options,
) -> Result<Values, TableError> {
    for filter in &options.filters {
        grid.hold(filter)?;
    }
    let order = grid.arrange(known, options)?;
    let levels = order.iter().enumerate().map(|(place, &axis)| {
        let GridAxis { name, levels, .. } = &grid.axes[axis];
        match known.get(place) {
            Some(known) => Ok((known.name.clone(), as_known(levels, known)?)),
            None => Ok((name.clone(), levels.clone())),
        }
    });
    let mut axes = levels.collect::<Result<Vec<_>, TableError>>()?;
    extent::apply(&mut axes, known, options)?;
    let source = |place: usize| grid.axes[order[place]].source;
    let name_where = |is_it: &dyn Fn(usize) -> bool| {
        (0..axes.len())
            .find(|&place| is_it(place))
            .map(|place| axes[place].0.clone())
    };
    let down = name_where(&|place| order.len() == 2 && order[place] == 0);
    let lettered = name_where(&|place| source(place) == Source::Letters);
    let counted = (0..known.len()).filter(|&place| source(place) == Source::Indices);
    extent::check_indices(
        counted.map(|place| (&known[place], &axes[place])),
        down.as_deref(),
        options,
    )?;

    let fillers = Fillers::named(options);
    let is_filled =
        |&cell: &usize| !grid.cells[cell].0.number().is_nan() && !fillers.hides(grid.cells[cell].0);
    let filled: Vec<usize> = (0..grid.cells.len()).filter(is_filled).collect();
    let (values, places): (Vec<Value>, _) = filled.iter().map(|&cell| grid.cells[cell]).unzip();
    if let Some(value) = values.iter().find(|value| value.number().is_infinite()) {
        return Err(TableError::invalid(format!("the array holds {value}"))
            .offering([number::leave_out(&value.to_string())]));
    }
    for ((_, levels), &axis) in axes.iter_mut().zip(&order) {
        if let Column::Labels(labels) = &levels {
            let repeats = grid.cells.len() / labels.len().max(1);
            limits::TEXT.check(
                labels
                    .iter()
                    .map(String::len)
                    .sum::<usize>()
                    .saturating_mul(repeats),
            )?;
        }
        let stride = grid.stride(axis);
        *levels = levels.pick(filled.iter().map(|cell| cell / stride % levels.count()));
    }
    Ok(Values {
        axes,
        lettered,
        value_name: "value".to_owned(),
        values,
        places,
        is_grid: true,
        columns: Vec::new(),
        skipped: grid.cells.len() - filled.len(),
    })
}

impl Column {
    fn pick(&self, positions: impl Iterator<Item = usize>) -> Self {
        match self {
            Self::Numbers(numbers) => {
                Self::Numbers(positions.map(|position| numbers[position]).collect())
            }
            Self::Labels(labels) => {
                Self::Labels(positions.map(|position| labels[position].clone()).collect())
            }
        }
    }

    fn position(&self, text: &str) -> Option<usize> {
        match self {
            Self::Numbers(numbers) => number::either(text.trim())
                .and_then(|wanted| numbers.iter().position(|&number| number == wanted)),
            Self::Labels(labels) => labels.iter().position(|label| same_name(label, text)),
        }
    }
}

impl Grid {
    fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..]
            .iter()
            .map(|axis| axis.levels.count())
            .product()
    }

    pub(super) fn position(&self, name: &str) -> Option<usize> {
        self.axes
            .iter()
            .position(|axis| same_name(&axis.name, name))
    }

    fn names(&self) -> String {
        self.axes
            .iter()
            .map(|axis| axis.name.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// Keeps the slice that `axis:level` names, and drops that axis.
    fn hold(&mut self, filter: &str) -> Result<(), TableError> {
        let found = filter
            .split_once(':')
            .filter(|_| self.axes.len() > 1)
            .and_then(|(name, level)| {
                let axis = self.position(name)?;
                Some((axis, self.axes[axis].levels.position(level)?))
            });
        let (axis, level) = found.ok_or_else(|| {
            TableError::invalid(format!(
                "where={filter} is no slice of this grid, whose axes are {}",
                self.names()
            ))
        })?;
        *self = self.slice(axis, level);
        Ok(())
    }

    /// The cells at one level of an axis, without that axis.
    pub(super) fn slice(&self, axis: usize, level: usize) -> Self {
        let runs = self.cells.chunks(self.stride(axis).max(1));
        let runs = runs.skip(level).step_by(self.axes[axis].levels.count());
        Self {
            axes: [&self.axes[..axis], &self.axes[axis + 1..]].concat(),
            cells: runs.flatten().copied().collect(),
        }
    }

    /// Gives the axes the names in `axes=`, and returns the order in which they are wanted.
    fn arrange(
        &mut self,
        known: &[KnownAxis],
        options: &Options,
    ) -> Result<Vec<usize>, TableError> {
        let mut wanted = names_of(known);
        if let Some(given) = &options.axes {
            let given: Vec<&str> = given.iter().map(String::as_str).collect();
            if self.order_of(&given).is_none() && given.len() == self.axes.len() {
                for (axis, new_name) in self.axes.iter_mut().zip(&given) {
                    axis.name = (*new_name).to_owned();
                }
            }
            if wanted.is_empty() || self.order_of(&wanted).is_none() && wanted.len() == given.len()
            {
                wanted = given;
            }
        }
        if wanted.is_empty() {
            return Ok((0..self.axes.len()).collect());
        }
        if wanted.len() == 1 && self.axes.len() == 1 {
            return Ok(vec![0]);
        }
        self.order_of(&wanted).ok_or_else(|| self.mismatch(wanted))
    }

    fn order_of(&self, names: &[&str]) -> Option<Vec<usize>> {
        let order: Vec<usize> = names
            .iter()
            .map(|name| self.position(name))
            .collect::<Option<_>>()?;
        (order.len() == self.axes.len() && (0..order.len()).all(|axis| order.contains(&axis)))
            .then_some(order)
    }

    fn mismatch(&self, wanted: Vec<&str>) -> TableError {
        let (own, names) = (self.names(), wanted.join(", "));
        if wanted.len() != self.axes.len() {
            return TableError::invalid(format!(
                "the file is a grid over {own}, which cannot be the axes {names}"
            ));
        }
        let choice = |names: Vec<&str>| {
            let pairs = names.iter().zip(&self.axes).map(|(name, axis)| {
                format!(
                    "{name} is the file's {}, of which it has {}",
                    axis.name,
                    axis.levels.count()
                )
            });
            Choice::new(
                "axes",
                join_names(&names),
                pairs.collect::<Vec<_>>().join(" and "),
            )
        };
        let reversed = wanted.iter().rev().copied().collect();
        TableError::invalid(format!(
            "the file is a grid over {own}, and does not say which of {names} each one is"
        ))
        .offering([choice(wanted), choice(reversed)])
    }
}

fn as_known(levels: &Column, known: &KnownAxis) -> Result<Column, TableError> {
    match levels {
        Column::Numbers(numbers) if known.is_category => Ok(Column::Labels(
            numbers.iter().copied().map(number::spell).collect(),
        )),
        Column::Labels(_) if !known.is_category => Err(TableError::invalid(format!(
            "the axis {} takes numbers, but the matrix labels it with text",
            known.name
        ))),
        _ => Ok(levels.clone()),
    }
}
