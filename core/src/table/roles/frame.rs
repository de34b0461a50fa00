//! A block read as a table: its columns by name, and the rows that `where=` keeps.

use std::collections::HashSet;

use super::{alignment, vocabulary};
use crate::table::cells::column::{KnownAxis, names_of};
use crate::table::cells::names::{is_among, own_column, same_name};
use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::Row;
use crate::table::cells::{trial, well};
use crate::table::error::{Choice, TableError, excerpt};
use crate::table::layout::{Block, NumberReader};
use crate::table::limits;
use crate::table::options::{Delimiter, Options, Takes, column_number};

pub struct Frame<'a> {
    block: &'a Block<'a>,
    pub header: Option<Row<'a>>,
    pub numbers: NumberReader<'a>,
    pub rows: Vec<Row<'a>>,
    /// The rows that our table of observations marks as retracted, which are not among `rows`.
    pub retracted: Vec<Row<'a>>,
    /// Indices of the columns that hold something, and are not held by `where=`.
    pub columns: Vec<usize>,
    /// Those of them that only number the rows or remark on them, in order.
    asides: Vec<usize>,
}

impl<'a> Frame<'a> {
    pub fn new(
        block: &'a Block<'a>,
        known: &[KnownAxis],
        options: &'a Options,
    ) -> Result<Self, TableError> {
        let mut frame = Self {
            block,
            header: block.header.filter(|&header| {
                options.header.is_some() || !is_remark(block, header, known, options)
            }),
            numbers: NumberReader::new(block, options),
            rows: block.rows().collect(),
            retracted: Vec::new(),
            columns: Vec::new(),
            asides: Vec::new(),
        };
        frame.columns = alignment::used_columns(block.sheet, frame.header, &frame.rows)?;
        if options.header.is_none() && !frame.has_header() {
            alignment::check_line_above(block.sheet, &frame.rows)?;
        }
        frame.asides = frame.find_asides(options.takes() == Takes::Trials);
        for filter in &options.filters {
            frame.keep(filter)?;
        }
        if let Some(index) = frame.own("retracted", known)? {
            frame.leave_out_retracted(index)?;
        }
        Ok(frame)
    }

    /// A leading column of ids, and columns of remarks, as long as an axis and a value remain.
    fn find_asides(&self, takes_trials: bool) -> Vec<usize> {
        if !self.has_header() {
            return Vec::new();
        }
        let is_id = |&index: &usize| {
            let is_whole = |row: &Row| {
                row.kind(index) == Kind::Text && !self.name(index).is_empty()
                    || row.text(index).parse::<u64>().is_ok()
            };
            let has_columns = || {
                self.columns
                    .iter()
                    .any(|&other| is_among(self.name(other), &["column", "col"]))
            };
            (vocabulary::is_identifier(self.name(index))
                || same_name(self.name(index), "row") && !has_columns())
                && self.rows.iter().all(is_whole)
                && self.distinct(index) == self.rows.len()
        };
        let is_remarks = |&index: &usize| {
            let is_sparse = || {
                self.columns.len() > 3
                    && self.count(index, Kind::Text) > 0
                    && 2 * self.count(index, Kind::Empty) >= self.rows.len()
            };
            let is_wordy = || self.count(index, Kind::Text) > 0 || !self.is_numeric(index);
            vocabulary::is_note(self.name(index)) && is_wordy()
                || !self.is_numeric(index)
                    && is_sparse()
                    && !(takes_trials && self.holds_trial_words(index))
        };
        let ids = self.columns.iter().copied().take(2).take_while(is_id);
        let remarks = self
            .columns
            .iter()
            .copied()
            .skip(ids.clone().count())
            .filter(is_remarks);
        let mut asides: Vec<usize> = remarks
            .chain(ids)
            .take(self.columns.len().saturating_sub(2))
            .collect();
        asides.sort_unstable();
        asides
    }

    fn leave_out_retracted(&mut self, index: usize) -> Result<(), TableError> {
        let says = |row: &Row| trial::of_cell(row.text(index));
        self.retracted = self
            .rows
            .extract_if(.., |row| says(row) == Some(true))
            .collect();
        self.columns.retain(|&other| other != index);
        match self
            .rows
            .iter()
            .find(|row| says(row).is_none() && !row.text(index).is_empty())
        {
            Some(row) => Err(row.fault(index, "retracted must be true, false or empty")),
            None => Ok(()),
        }
    }

    /// For a list of sites or readings, which are limited in number and lie where they say.
    pub fn check_as_written(&self, options: &Options) -> Result<(), TableError> {
        if !options.extent.is_empty() {
            return Err(TableError::invalid(
                "extent= is for priors and matrices, and this table has its own coordinates",
            ));
        }
        limits::SITES.check(self.rows.len())
    }

    /// The columns that could be an axis or the value, where nothing names them.
    pub fn candidates(&self) -> impl Iterator<Item = usize> + Clone {
        self.columns
            .iter()
            .copied()
            .filter(|index| self.asides.binary_search(index).is_err())
    }

    /// Keeps the rows that `column:value` names. Either side may hold a colon itself.
    fn keep(&mut self, filter: &str) -> Result<(), TableError> {
        let mut splits = filter
            .match_indices(':')
            .map(|(colon, _)| (&filter[..colon], filter[colon + 1..].trim()));
        let first = splits.clone().next().unwrap_or_default();
        let (name, wanted) = splits
            .find(|(name, _)| self.find("where", name).is_ok())
            .unwrap_or(first);
        let index = self.find("where", name)?;
        let wanted_number = number::either(wanted);
        let matches = |row: &Row| {
            same_name(row.text(index), wanted)
                || row.kind(index) == Kind::Number
                    && wanted_number.is_some()
                    && self.numbers.number(*row, index, "").ok() == wanted_number
        };
        let kept: Vec<Row> = self.rows.iter().copied().filter(matches).collect();
        if kept.is_empty() {
            let mut seen = HashSet::new();
            let levels = self.rows.iter().filter(|row| seen.insert(row.text(index)));
            let choices = levels.map(|row| {
                Choice::new(
                    "where",
                    format!("{name}:{}", excerpt(row.text(index))),
                    format!(
                        "The rows with \"{}\", from row {}",
                        excerpt(row.text(index)),
                        row.number()
                    ),
                )
            });
            return Err(TableError::invalid(format!(
                "no row has \"{wanted}\" in the column {name}"
            ))
            .offering(choices));
        }
        self.rows = kept;
        self.columns.retain(|&other| other != index);
        Ok(())
    }

    pub fn has_header(&self) -> bool {
        self.header.is_some()
    }

    /// Empty if the column has no name.
    pub fn name(&self, index: usize) -> &'a str {
        self.header.map_or("", |header| header.name(index))
    }

    /// Each column's name, or its number if it has none.
    pub fn headings(&self) -> Vec<String> {
        let heading = |index| match self.name(index) {
            "" => (index + 1).to_string(),
            name => name.to_owned(),
        };
        (0..self.block.columns().end).map(heading).collect()
    }

    /// The one column with this name, if any has it. `parameter` is the option that would settle a tie.
    pub fn named(&self, parameter: &'static str, name: &str) -> Result<Option<usize>, TableError> {
        let Some(header) = self.header else {
            return Ok(None);
        };
        let matches: Vec<usize> = (0..header.width())
            .filter(|&index| header.calls(index, name))
            .collect();
        let exact: Vec<usize> = matches
            .iter()
            .copied()
            .filter(|&index| header.name(index) == name)
            .collect();
        match (&matches[..], &exact[..]) {
            ([], _) => Ok(None),
            ([index], _) | (_, [index]) => Ok(Some(*index)),
            _ => Err(self.ask(
                &format!(
                    "{} columns are called \"{name}\", so one needs its number",
                    matches.len()
                ),
                parameter,
                &matches,
            )),
        }
    }

    /// One of the columns that we write, also if its name has been retyped as words.
    pub fn own(&self, name: &str, known: &[KnownAxis]) -> Result<Option<usize>, TableError> {
        let find = |name: &str| self.named("value", &own_column(name, &names_of(known)));
        find(name)?.map_or_else(|| find(&name.replace('_', " ")), |index| Ok(Some(index)))
    }

    /// The column that names a plate's wells.
    pub fn wells(&self) -> Option<usize> {
        let holds_wells = |&index: &usize| {
            let wells = || {
                self.rows
                    .iter()
                    .filter(|row| well::parse(row.text(index)).is_some())
            };
            (!self.has_header() || vocabulary::is_well(self.name(index)))
                && 2 * wells().count() > self.rows.len()
        };
        self.columns.iter().copied().find(holds_wells)
    }

    /// The column that an option gives by name, or else by number from 1.
    pub fn find(&self, parameter: &'static str, wanted: &str) -> Result<usize, TableError> {
        let width = self
            .header
            .map_or(self.columns.last().map_or(0, |last| last + 1), Row::width);
        let by_number = column_number(wanted.trim()).filter(|number| (1..=width).contains(number));
        let found = self
            .named(parameter, wanted)?
            .or(by_number.map(|number| number - 1));
        found.ok_or_else(|| {
            self.ask(
                &format!("{parameter}= asks for \"{wanted}\", but there is no such column"),
                parameter,
                &self.columns,
            )
        })
    }

    /// What [`Self::find`] takes for a column, even if another one has its number for a name.
    pub fn selector(&self, index: usize) -> String {
        let number = (index + 1).to_string();
        let is_taken = self.header.is_some_and(|header| {
            (0..header.width()).any(|other| other != index && header.calls(other, &number))
        });
        if is_taken {
            format!("#{number}")
        } else {
            number
        }
    }

    /// A column's name and range, for someone who has to choose one.
    pub fn describe(&self, index: usize) -> String {
        match self.name(index) {
            "" => format!("column {}: {}", index + 1, self.block.contents(index)),
            name => format!("{}: {}", excerpt(name), self.block.contents(index)),
        }
    }

    /// An error that offers these columns for `parameter`.
    pub fn ask(&self, problem: &str, parameter: &'static str, columns: &[usize]) -> TableError {
        let choices = columns.iter().map(|&index| Choice {
            combines: parameter == "axes",
            ..Choice::new(parameter, self.selector(index), self.describe(index))
        });
        TableError::invalid(problem).offering(choices)
    }
}

/// Whether a comment that has a word for each column is a sentence all the same. It holds names
/// if they are asked for, or are written as names are.
fn is_remark(block: &Block, header: Row, known: &[KnownAxis], options: &Options) -> bool {
    if !header.is_comment() {
        return false;
    }
    let filters = options
        .filters
        .iter()
        .filter_map(|filter| filter.split(':').next());
    let given = options
        .axes
        .iter()
        .flatten()
        .chain(&options.value)
        .map(String::as_str);
    let wanted: Vec<&str> = given
        .chain(filters)
        .chain(names_of(known))
        .chain(["value"])
        .collect();
    let is_wanted = |index| {
        wanted.iter().any(|name| header.calls(index, name))
            || vocabulary::is_spread(header.name(index))
    };
    let is_spaced = block.sheet.delimiter == Some(Delimiter::Spaces);
    let is_name = |&index: &usize| {
        let name = header.name(index);
        name.split(' ').any(vocabulary::is_symbol) || !is_spaced && !name.contains(' ')
    };
    let width = header.width();
    let are_names = 2 * (0..width).filter(is_name).count() > width || width == 2 && is_name(&0);
    !are_names && !(0..width).any(is_wanted)
}
