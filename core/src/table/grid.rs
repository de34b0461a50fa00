//! Values on a full grid: what a matrix, plate, raster or array comes to.

use super::number;
use super::{Choice, Column, KnownAxis, Options, TableError, Values, limits, names_of, same_name};

#[derive(Debug)]
pub(super) struct Grid {
    /// Each axis with its levels.
    pub axes: Vec<(String, Column)>,
    /// Last axis fastest; NaN where there is no value.
    pub values: Vec<f64>,
}

/// The levels of an axis that has only its indices.
pub(super) fn indices(count: usize) -> Column {
    Column::Numbers((0..count).map(|index| index as f64).collect())
}

impl Column {
    pub(super) fn count(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Labels(labels) => labels.len(),
        }
    }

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
    /// One row for each cell that holds a value.
    pub fn into_values(
        mut self,
        known: &[KnownAxis],
        options: &Options,
    ) -> Result<Values, TableError> {
        for filter in &options.filters {
            self.hold(filter)?;
        }
        let order = self.arrange(known, options)?;
        let filled: Vec<usize> = (0..self.values.len())
            .filter(|&cell| !self.values[cell].is_nan())
            .collect();
        let mut axes = Vec::new();
        for (place, &axis) in order.iter().enumerate() {
            let (name, levels) = &self.axes[axis];
            let (name, levels) = match known.get(place) {
                Some(known) => (known.name.clone(), as_known(levels, known)?),
                None => (name.clone(), levels.clone()),
            };
            if let Column::Labels(labels) = &levels {
                let repeats = self.values.len() / labels.len().max(1);
                limits::TEXT.check(
                    labels
                        .iter()
                        .map(String::len)
                        .sum::<usize>()
                        .saturating_mul(repeats),
                )?;
            }
            let stride = self.stride(axis);
            axes.push((
                name,
                levels.pick(filled.iter().map(|cell| cell / stride % levels.count())),
            ));
        }
        Ok(Values {
            axes,
            value_name: "value".to_owned(),
            values: filled.iter().map(|&cell| self.values[cell]).collect(),
            is_grid: true,
            columns: Vec::new(),
            skipped: self.values.len() - filled.len(),
        })
    }

    fn stride(&self, axis: usize) -> usize {
        self.axes[axis + 1..]
            .iter()
            .map(|(_, levels)| levels.count())
            .product()
    }

    fn position(&self, name: &str) -> Option<usize> {
        self.axes.iter().position(|(own, _)| same_name(own, name))
    }

    fn names(&self) -> String {
        self.axes
            .iter()
            .map(|(name, _)| name.as_str())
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
                Some((axis, self.axes[axis].1.position(level)?))
            });
        let (axis, level) = found.ok_or_else(|| {
            TableError::invalid(format!(
                "where={filter} is no slice of this grid, whose axes are {}",
                self.names()
            ))
        })?;
        let stride = self.stride(axis);
        let count = self.axes.remove(axis).1.count();
        self.values = self
            .values
            .chunks(stride)
            .skip(level)
            .step_by(count)
            .flatten()
            .copied()
            .collect();
        Ok(())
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
                for ((name, _), new_name) in self.axes.iter_mut().zip(&given) {
                    *name = (*new_name).to_owned();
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
            let pairs = names.iter().zip(&self.axes).map(|(name, (own, levels))| {
                format!("{name} is {own}, with {} levels", levels.count())
            });
            Choice::new(
                "axes",
                names.join(","),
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
