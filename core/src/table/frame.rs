//! A block read as a table: its columns by name, and the rows that `where=` keeps.

use std::collections::HashSet;

use super::decimal::NumberReader;
use super::error::excerpt;
use super::formats::Delimiter;
use super::layout::Block;
use super::number::{self, Kind};
use super::sheet::Row;
use super::{Choice, Column, Options, TableError, limits, same_name};

pub(super) struct Frame<'a> {
    block: &'a Block<'a>,
    pub numbers: NumberReader<'a>,
    pub rows: Vec<Row<'a>>,
    /// Indices of the columns that may take a role: not spacers, a bare row count or one held by `where=`.
    pub columns: Vec<usize>,
}

impl<'a> Frame<'a> {
    pub fn new(block: &'a Block<'a>, options: &Options) -> Result<Self, TableError> {
        let numbers = NumberReader::new(block, options);
        let mut frame = Self {
            block,
            numbers,
            rows: block.rows().collect(),
            columns: Vec::new(),
        };
        frame.columns = frame.used_columns()?;
        if options.header.is_none() {
            frame.check_line_above()?;
        }
        let is_row_count =
            |index| matches!(frame.name(index), "" | "Unnamed: 0") && frame.counts_rows(index);
        if frame.has_header() && frame.columns.len() > 2 && is_row_count(frame.columns[0]) {
            frame.columns.remove(0);
        }
        for filter in &options.filters {
            frame.keep(filter)?;
        }
        Ok(frame)
    }

    /// Refuses a row whose cells may have slipped into other columns.
    fn used_columns(&self) -> Result<Vec<usize>, TableError> {
        let Some(model) = self.block.header.or(self
            .rows
            .iter()
            .copied()
            .take(5)
            .max_by_key(|row| row.width()))
        else {
            return Ok(Vec::new());
        };
        let width = model.width();
        limits::CELLS.check(width.saturating_mul(self.rows.len()))?;
        let needs_every_cell = self.block.sheet.delimiter == Some(Delimiter::Spaces);
        let mut is_used: Vec<bool> = model
            .kinds()
            .iter()
            .map(|&kind| kind != Kind::Empty)
            .collect();
        for row in &self.rows {
            // Past an empty cell, it is a note in the margin.
            let mut extra = row
                .kinds()
                .iter()
                .skip(width)
                .take_while(|&&kind| kind != Kind::Empty);
            let overflows = extra.any(|&kind| kind == Kind::Number);
            if overflows || needs_every_cell && row.width() != width {
                let message = format!(
                    "it has {} cells, where row {} has {width}",
                    row.width(),
                    model.number()
                );
                return Err(TableError::invalid(message).in_row(row.number()));
            }
            is_used
                .iter_mut()
                .zip(row.kinds())
                .for_each(|(is_used, &kind)| *is_used |= kind != Kind::Empty);
        }
        Ok((0..width).filter(|&index| is_used[index]).collect())
    }

    /// Names that are one short of the columns are no title: a decimal comma may have split a value.
    fn check_line_above(&self) -> Result<(), TableError> {
        let sheet = self.block.sheet;
        let Some(first) = self
            .rows
            .first()
            .filter(|first| first.position > 0 && first.gap() == 0 && !self.has_header())
        else {
            return Ok(());
        };
        let above = sheet.row(first.position - 1);
        let could_be_split = || {
            sheet.delimiter == Some(Delimiter::Comma)
                && first.width() == 2
                && self
                    .rows
                    .iter()
                    .all(|row| row.texts().all(|text| text.parse::<i64>().is_ok()))
        };
        let is_names = (above.width() > 1 || could_be_split())
            && above.count(Kind::Text) == above.width()
            && !above.is_comment()
            && !above.text(0).ends_with(':');
        if !is_names || above.width() >= first.width() || sheet.delimiter == Some(Delimiter::Spaces)
        {
            return Ok(());
        }
        let message = format!(
            "it has {} cells, but the names above are for {}; a decimal comma needs quotes or another delimiter",
            first.width(),
            above.width()
        );
        let choice = Choice::new(
            "header",
            "none",
            format!("row {} is only a title", above.number()),
        );
        Err(TableError::invalid(message)
            .in_row(first.number())
            .offering([choice]))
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
                    format!("from row {}", row.number()),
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
        self.block.header.is_some()
    }

    /// Empty if the column has no name.
    pub fn name(&self, index: usize) -> &'a str {
        self.block.header.map_or("", |header| header.name(index))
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
        let Some(header) = self.block.header else {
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

    /// The column that an option gives by name, or else by number from 1.
    pub fn find(&self, parameter: &'static str, wanted: &str) -> Result<usize, TableError> {
        let width = self
            .block
            .header
            .map_or(self.columns.last().map_or(0, |last| last + 1), Row::width);
        let by_number = wanted
            .trim()
            .parse::<usize>()
            .ok()
            .filter(|number| (1..=width).contains(number))
            .map(|number| number - 1);
        let found = self.named(parameter, wanted)?.or(by_number);
        found.ok_or_else(|| {
            self.ask(
                &format!("{parameter}= asks for \"{wanted}\", but there is no such column"),
                parameter,
                &self.columns,
            )
        })
    }

    /// An error that offers these columns for `parameter`, with their ranges.
    pub fn ask(&self, problem: &str, parameter: &'static str, columns: &[usize]) -> TableError {
        let choices = columns.iter().map(|&index| {
            let name = if self.name(index).is_empty() {
                String::new()
            } else {
                format!("{}: ", excerpt(self.name(index)))
            };
            Choice::new(parameter, index + 1, name + &self.block.contents(index))
        });
        TableError::invalid(problem).offering(choices)
    }

    /// Whether a column holds at least as many numbers as words.
    pub fn is_numeric(&self, index: usize) -> bool {
        let count = |kind| {
            self.rows
                .iter()
                .filter(|row| row.kind(index) == kind)
                .count()
        };
        count(Kind::Number) >= count(Kind::Text).max(1)
    }

    pub fn distinct(&self, index: usize) -> usize {
        self.rows
            .iter()
            .map(|row| row.text(index))
            .collect::<HashSet<_>>()
            .len()
    }

    /// Whether no two rows agree in all of these columns.
    pub fn tells_rows_apart(&self, columns: &[usize]) -> bool {
        let mut seen = HashSet::new();
        self.rows.iter().all(|row| {
            seen.insert(
                columns
                    .iter()
                    .map(|&index| row.text(index))
                    .collect::<Vec<_>>(),
            )
        })
    }

    /// Whether a column holds whole numbers that only rise.
    pub fn counts_rows(&self, index: usize) -> bool {
        let counts = self
            .rows
            .iter()
            .map(|row| row.text(index).parse::<u64>().ok());
        counts.clone().all(|count| count.is_some())
            && counts.is_sorted_by(|above, below| above < below)
    }

    /// One axis over the frame's rows.
    pub fn coordinates(&self, index: usize, is_category: bool) -> Result<Column, TableError> {
        if is_category {
            limits::LABELS.check(
                self.rows.len()
                    * self
                        .columns
                        .iter()
                        .filter(|&&other| !self.is_numeric(other))
                        .count(),
            )?;
            return self
                .rows
                .iter()
                .map(|&row| label(row, index))
                .collect::<Result<_, _>>()
                .map(Column::Labels);
        }
        self.rows
            .iter()
            .map(|&row| self.coordinate(row, index))
            .collect::<Result<_, _>>()
            .map(Column::Numbers)
    }

    pub fn coordinate(&self, row: Row, index: usize) -> Result<f64, TableError> {
        check_filled(row, index)?;
        self.numbers
            .number(row, index, "A coordinate on this axis must be one")
    }
}

/// A cell as a category's level.
pub(super) fn label(row: Row, index: usize) -> Result<String, TableError> {
    check_filled(row, index)?;
    let text = row.text(index);
    if text.contains(char::REPLACEMENT_CHARACTER) {
        let message = format!(
            "\"{}\" is not UTF-8 text. Name the file's encoding, as in encoding=windows-1252",
            excerpt(text)
        );
        return Err(TableError::invalid(message).in_cell(row.number(), index));
    }
    Ok(text.to_owned())
}

fn check_filled(row: Row, index: usize) -> Result<(), TableError> {
    match row.kind(index) {
        Kind::Empty => {
            Err(TableError::invalid("the coordinate is empty").in_cell(row.number(), index))
        }
        _ => Ok(()),
    }
}
