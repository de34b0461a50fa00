//! One prior of several outcomes: joining their tables, and taking one out again.

use std::iter::repeat_n;

use super::prior::{picked, unless_empty};
use super::prior_axis::PriorAxis;
use super::{PriorTable, Refusal};
use crate::domain::{Axis, Coordinate};
use crate::model::PriorData;

/// The name of the column that says which outcome a value is of.
pub(super) const OUTCOME: &str = "outcome";

impl PriorTable {
    /// One table of what is known of each outcome, by name.
    ///
    /// # Panics
    /// If there are no `parts`.
    pub fn of_outcomes(parts: Vec<(String, PriorData)>, axes: &[Axis]) -> Self {
        Self::joined(
            parts
                .into_iter()
                .map(|(name, data)| (name, Self::of_surface(data, axes)))
                .collect(),
        )
    }

    /// The same of tables that have the same axes in one order. The only part's name may be empty.
    pub(super) fn joined(mut parts: Vec<(String, Self)>) -> Self {
        let count = |table: &Self| table.values.len();
        let names = (parts.iter())
            .flat_map(|(name, table)| repeat_n(Coordinate::Label(name.clone()), count(table)));
        let outcomes = (!parts[0].0.is_empty()).then(|| PriorAxis::of(OUTCOME, names));
        if parts.len() == 1 {
            return Self {
                outcomes,
                ..parts.remove(0).1
            };
        }
        let tables = || parts.iter().map(|(_, table)| table);
        let join = |(index, first): (usize, &PriorAxis)| PriorAxis {
            letters: first.letters,
            ..PriorAxis::of(
                &first.name,
                tables().flat_map(|table| table.axes[index].coordinates().cloned()),
            )
        };
        let rows = || tables().flat_map(|table| (0..count(table)).map(move |row| (table, row)));
        Self {
            layout: parts[0].1.layout,
            axes: parts[0].1.axes.iter().enumerate().map(join).collect(),
            values: rows().map(|(table, row)| table.values[row]).collect(),
            limits: unless_empty(rows().map(|(table, row)| *table.limits.get(row)?).collect()),
            outcomes,
            sds: unless_empty(rows().map(|(table, row)| *table.sds.get(row)?).collect()),
            variation: None,
        }
    }

    /// Its values of one `outcome`. If it names none, it is taken to be of that one.
    pub fn of_outcome(self, outcome: Option<&str>) -> Result<Self, Refusal> {
        let (outcome, names) = match (outcome, &self.outcomes) {
            (None, _) => return Ok(self),
            (Some(outcome), Some(names)) if names.levels.len() > 1 => (outcome, names),
            (Some(outcome), _) => return Ok(Self::joined(vec![(outcome.to_owned(), self)])),
        };
        let wanted = Coordinate::Label(outcome.to_owned());
        let own = names
            .coordinates()
            .enumerate()
            .filter(|(_, name)| **name == wanted);
        let rows = Vec::from_iter(own.map(|(row, _)| row));
        if rows.is_empty() {
            let names = self.outcome_names();
            let detail = format!("this prior is of {names:?}, and not of `{outcome:.60}`");
            return Err(Refusal::invalid("/outcome", detail));
        }
        let select = |axis: &PriorAxis| PriorAxis {
            letters: axis.letters,
            ..PriorAxis::of(
                &axis.name,
                rows.iter()
                    .map(|&row| axis.levels[axis.rows[row] as usize].clone()),
            )
        };
        Ok(Self {
            layout: self.layout,
            axes: self.axes.iter().map(select).collect(),
            values: picked(&self.values, &rows),
            limits: picked(&self.limits, &rows),
            outcomes: Some(select(names)),
            sds: picked(&self.sds, &rows),
            variation: None,
        })
    }

    /// The outcomes that it names.
    pub(super) fn outcome_names(&self) -> Vec<String> {
        let levels = self.outcomes.iter().flat_map(|names| &names.levels);
        levels.map(Coordinate::to_string).collect()
    }
}
