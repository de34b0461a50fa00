//! Text that came beside the candidates, such as a borehole's name, for work lists to repeat.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use crate::domain::{Coordinate, Domain, NamedPoint};
use crate::numeric::Fingerprint;
use crate::table::{ANSWER_COLUMNS, KnownOutcome};

/// The columns of a file of candidates.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Labels {
    pub(super) axes: IndexMap<String, Vec<Coordinate>>,
    pub(super) columns: IndexMap<String, Vec<String>>,
}

impl Labels {
    /// A work list's headings for the columns that are not axes. One that is named like a column
    /// of ours, or like an outcome, would be read back as an answer, so it gets `label_` before it.
    pub fn headings(&self, has_wells: bool, outcomes: &[KnownOutcome]) -> Vec<String> {
        let heading = |name: &String| {
            let mut ours = ANSWER_COLUMNS
                .into_iter()
                .chain(has_wells.then_some("well"));
            let is_outcome = outcomes.iter().any(|outcome| outcome.is_headed(name));
            match is_outcome
                || ours.any(|own| own.eq_ignore_ascii_case(&name.trim().replace(' ', "_")))
            {
                true => format!("label_{name}"),
                false => name.clone(),
            }
        };
        self.columns.keys().map(heading).collect()
    }

    /// For each of `points`, the text in those columns; empty where the file did not list it.
    pub fn of(&self, points: &[&NamedPoint], domain: &Domain) -> Vec<Vec<&str>> {
        // Read as the axes read them, `Ethanol` is `ethanol` and 360° is 0°.
        let site = |point: &NamedPoint| {
            Some(Fingerprint::default().with_numbers(&domain.parse_point(point).ok()?))
        };
        let rows = (0..self.row_count()).rev();
        let row_at: HashMap<_, _> = rows
            .filter_map(|row| Some((site(&self.point(row))?, row)))
            .collect();
        let texts = |point: &&NamedPoint| {
            let row = site(point).and_then(|site| row_at.get(&site));
            let cells = self.columns.values().map(|column| column.get(*row?));
            cells.map(|text| text.map_or("", String::as_str)).collect()
        };
        points.iter().map(texts).collect()
    }

    pub(super) fn points(&self) -> Vec<NamedPoint> {
        (0..self.row_count()).map(|row| self.point(row)).collect()
    }

    fn row_count(&self) -> usize {
        self.axes.values().map(Vec::len).min().unwrap_or(0)
    }

    fn point(&self, row: usize) -> NamedPoint {
        self.axes
            .iter()
            .map(|(name, column)| (name.clone(), column[row].clone()))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;

    #[test]
    fn a_row_is_found_however_the_file_spelt_its_point() {
        let axes = json!([{"name": "solvent", "values": ["water", "ethanol"]},
                          {"name": "angle", "values": [0, 180], "period": 360}]);
        let domain = Domain::new(&from_value(json!({ "axes": axes })).unwrap()).unwrap();
        let file = json!({"axes": {"solvent": ["water", "Ethanol"], "angle": [180, 360]}, "columns": {"vial": ["a", "b"]}});
        let labels: Labels = from_value(file).unwrap();
        let [listed, other] = [[1.0, 0.0], [0.0, 0.0]].map(|point| domain.name_point(&point));
        assert_eq!(labels.of(&[&listed, &other], &domain), [["b"], [""]]);
    }
}
