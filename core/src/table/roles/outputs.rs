//! The columns in which a table of a simulator's runs keeps their outputs.

use indexmap::IndexMap;

use super::frame::Frame;
use crate::table::cells::names::{is_garbled, same_name};
use crate::table::cells::sheet::Row;
use crate::table::error::{Place, TableError, excerpt};

/// The outputs that each run gives for one experiment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputList {
    /// The experiment.
    pub name: String,
    /// How many there are.
    pub length: usize,
}

impl OutputList {
    /// The headings that we write: `decay[1]`, `decay[2]` and so on.
    pub fn headings(&self) -> impl Iterator<Item = String> {
        (1..=self.length).map(|number| format!("{}[{number}]", self.name))
    }

    fn wanted(&self) -> String {
        let (name, length) = (excerpt(&self.name), self.length);
        match length {
            1 => format!("the column {name}[1]"),
            _ => format!("the columns {name}[1] to {name}[{length}]"),
        }
    }

    /// The columns in the outputs' order, given the number in each one's heading.
    fn ordered(&self, mut found: Vec<(Option<usize>, usize)>) -> Result<Vec<usize>, TableError> {
        found.sort_unstable();
        let numbers = || found.iter().map(|&(number, _)| number);
        let counts_from = |first| numbers().eq((first..first + self.length).map(Some));
        let is_unnumbered = found.len() == self.length && numbers().all(|number| number.is_none());
        if is_unnumbered || counts_from(1) || counts_from(0) {
            return Ok(found.into_iter().map(|(_, index)| index).collect());
        }
        let fault = match found.len() {
            0 => "none is named after it".to_owned(),
            count if count == self.length => "they are numbered otherwise".to_owned(),
            count => format!("the table has {count} named after it"),
        };
        Err(TableError::invalid(format!(
            "the experiment \"{}\" needs {}, with a row for each run, and {fault}",
            excerpt(&self.name),
            self.wanted()
        )))
    }
}

/// Each experiment's columns, or none at all if the table names no experiment.
pub struct OutputColumns(IndexMap<String, Vec<usize>>);

impl OutputColumns {
    /// `taken` are the columns with other roles.
    pub fn of(frame: &Frame, lists: &[OutputList], taken: &[usize]) -> Result<Self, TableError> {
        let mut found = vec![Vec::new(); lists.len()];
        for &index in frame.columns.iter().filter(|index| !taken.contains(index)) {
            if let Some((list, number)) = owner(frame.name(index), lists) {
                found[list].push((number, index));
            }
        }
        if found.iter().all(Vec::is_empty) {
            return Ok(Self(IndexMap::new()));
        }
        let ordered =
            |(list, found): (&OutputList, _)| Ok((list.name.clone(), list.ordered(found)?));
        let columns = lists.iter().zip(found).map(ordered);
        columns.collect::<Result<_, _>>().map(Self)
    }

    pub fn indices(&self) -> impl Iterator<Item = usize> + Clone {
        self.0.values().flatten().copied()
    }

    /// Where a row keeps each output.
    pub fn places(&self, row: Row) -> Vec<Place> {
        self.indices().map(|index| row.place(index)).collect()
    }

    /// A row's outputs, unless it has none. A run that `has_failed` may have left some behind.
    pub fn read(
        &self,
        frame: &Frame,
        row: Row,
        has_failed: bool,
    ) -> Result<Option<IndexMap<String, Vec<f64>>>, TableError> {
        const ADVICE: &str =
            "Give every output of a run, or write retry or unreachable under failed";
        let cells = self
            .indices()
            .map(|index| frame.numbers.reading(row, index, ADVICE));
        let cells = match cells.collect::<Result<Vec<_>, _>>() {
            Err(_) if has_failed => return Ok(None),
            cells => cells?,
        };
        let gap = self.indices().zip(&cells).find(|(_, cell)| cell.is_none());
        if cells.iter().all(Option::is_none) || has_failed && gap.is_some() {
            return Ok(None);
        }
        if let Some((index, _)) = gap {
            let name = excerpt(frame.name(index));
            return Err(row.fault(index, format!("{name} has no value. {ADVICE}")));
        }
        let mut values = cells.into_iter().flatten();
        let lists = (self.0.iter())
            .map(|(name, columns)| (name.clone(), values.by_ref().take(columns.len()).collect()));
        Ok(Some(lists.collect()))
    }
}

/// Says how to tell runs, for a table whose numbers could be outputs or discrepancies.
pub fn unnamed(lists: &[OutputList]) -> Option<String> {
    let wanted = lists.first()?.wanted();
    let more = if lists.len() > 1 {
        ", and the same for the other experiments"
    } else {
        ""
    };
    Some(format!(
        "a table of runs needs {wanted}{more}. Squared distances from the data go in a column called value instead"
    ))
}

/// The experiment that a heading names, and the number that follows the name.
fn owner(heading: &str, lists: &[OutputList]) -> Option<(usize, Option<usize>)> {
    let find = |text: &str| {
        let is_alike =
            |list: &OutputList| same_name(text, &list.name) || is_garbled(text, &list.name);
        let exact = lists
            .iter()
            .position(|list| list.name.trim() == text.trim());
        exact.or_else(|| lists.iter().position(is_alike))
    };
    // Ours is `decay[2]`. R rewrites that as `decay.2.`, and people type `decay_2` or `decay 2`.
    let numbered = || {
        let open = heading.strip_suffix([']', ')', '.']).unwrap_or(heading);
        let stem = open.trim_end_matches(|character: char| character.is_ascii_digit());
        let number = open[stem.len()..].parse().ok()?;
        let stem = stem
            .strip_suffix(['[', '(', '.', '_', '-', '#'])
            .unwrap_or(stem);
        let list = find(stem).or_else(|| find(stem.trim_start_matches("strandline_")))?;
        Some((list, Some(number)))
    };
    let bare = || Some((find(heading)?, None));
    match heading.ends_with(']') {
        true => numbered().or_else(bare),
        false => bare().or_else(numbered),
    }
}
