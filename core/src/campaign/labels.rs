//! Text that came beside the candidates, such as a borehole's name, for work lists to repeat.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::domain::{Coordinate, NamedPoint};
use crate::table::ANSWER_COLUMNS;

/// The columns of a file of candidates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    pub(super) axes: IndexMap<String, Vec<Coordinate>>,
    pub(super) columns: IndexMap<String, Vec<String>>,
}

impl Labels {
    /// A work list's headings for the columns that are not axes. One that is named like a column
    /// of ours would be read back as an answer, so it gets `label_` before it.
    pub fn headings(&self, has_wells: bool) -> Vec<String> {
        let heading = |name: &String| {
            let mut ours = ANSWER_COLUMNS
                .into_iter()
                .chain(has_wells.then_some("well"));
            match ours.any(|own| own.eq_ignore_ascii_case(&name.trim().replace(' ', "_"))) {
                true => format!("label_{name}"),
                false => name.clone(),
            }
        };
        self.columns.keys().map(heading).collect()
    }

    /// The text in each of those columns for a point; empty where the file did not list it.
    pub fn of(&self, point: &NamedPoint) -> impl Iterator<Item = &str> {
        let wanted: Vec<_> = self
            .axes
            .iter()
            .map(|(name, column)| (point.get(name), column))
            .collect();
        let rows = self.axes.values().map(Vec::len).min().unwrap_or(0);
        let row = (0..rows).find(|&row| wanted.iter().all(|(at, column)| *at == column.get(row)));
        let cells = self.columns.values().map(move |column| column.get(row?));
        cells.map(|text| text.map_or("", String::as_str))
    }

    pub(super) fn points(&self) -> Vec<NamedPoint> {
        let rows = self.axes.values().map(Vec::len).min().unwrap_or(0);
        let point = |row: usize| {
            self.axes
                .iter()
                .map(|(name, column)| (name.clone(), column[row].clone()))
                .collect()
        };
        (0..rows).map(point).collect()
    }
}
