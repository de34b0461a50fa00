//! Reads a block's cells as numbers or other values, settling what `1,234` and `1.234` mean there.

use std::cell::OnceCell;

use super::block::Block;
use crate::table::cells::filler::Fillers;
use crate::table::cells::names::same_name;
use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::Row;
use crate::table::cells::trial;
use crate::table::error::{Choice, TableError, excerpt};
use crate::table::options::{Delimiter, Mark, Options};
use crate::value::{Beyond, Value, Written};

fn other(mark: Mark) -> Mark {
    match mark {
        Mark::Point => Mark::Comma,
        Mark::Comma => Mark::Point,
    }
}

/// Whether one mark stands where it could be decimal or part the thousands.
fn is_ambiguous(text: &str) -> bool {
    text.len() >= 5
        && matches!(text.as_bytes()[text.len() - 4], b'.' | b',')
        && Option::zip(
            number::parse(text, Mark::Point),
            number::parse(text, Mark::Comma),
        )
        .is_some()
}

/// What the numbers that can be read in only one way show of a mark.
#[derive(Debug, Clone, Copy, Default)]
struct Evidence {
    is_decimal: bool,
    parts_thousands: bool,
}

pub struct NumberReader<'a> {
    block: &'a Block<'a>,
    options: &'a Options,
    fillers: Fillers,
    evidence: OnceCell<[Evidence; 2]>,
}

impl<'a> NumberReader<'a> {
    pub fn new(block: &'a Block<'a>, options: &'a Options) -> Self {
        Self {
            block,
            options,
            fillers: Fillers::named(options),
            evidence: OnceCell::new(),
        }
    }

    /// A prior's value, or `None` where the cell is empty, marked as missing or a filler.
    pub fn value(&self, row: Row, index: usize) -> Result<Option<Value>, TableError> {
        match row.kind(index) {
            Kind::Missing => Ok(None),
            _ => self.any_value(
                row,
                index,
                "Mend it, or leave it empty if nothing was measured",
            ),
        }
    }

    /// A told value of any kind. A limit keeps its spelling, if that is also JSON's.
    pub fn answer(
        &self,
        row: Row,
        index: usize,
        advice: &str,
    ) -> Result<Option<Written>, TableError> {
        let spelt = |value: Value| {
            let written = value
                .beyond()
                .and_then(|_| row.text(index).parse::<Written>().ok());
            written
                .filter(|written| written.value() == value)
                .unwrap_or(value.into())
        };
        Ok(self.any_value(row, index, advice)?.map(spelt))
    }

    fn any_value(&self, row: Row, index: usize, advice: &str) -> Result<Option<Value>, TableError> {
        let text = row.text(index);
        if self.is_gap(text) {
            return Ok(None);
        }
        if let Some(passed) = text
            .starts_with(char::is_alphabetic)
            .then(|| trial::of_word(text))
            .flatten()
        {
            return Ok(Some(passed.into()));
        }
        let limit = Beyond::split_from(text).filter(|(_, digits)| number::either(digits).is_some());
        if let Some((side, digits)) = limit {
            return Ok(Some(Value::Limit(
                side,
                self.number_in(digits, row, index, advice)?,
            )));
        }
        match self.reading(row, index, advice) {
            Err(_) if number::speaks_of_limit(text) => Err(row.fault(index, format!(
                "\"{}\" does not say which limit the value lies beyond. Write the limit as a sign and a bare number, such as <0.5 or >100",
                excerpt(text)
            ))),
            read => Ok(read?.map(Value::Number)),
        }
    }

    fn is_gap(&self, text: &str) -> bool {
        text.is_empty()
            || self
                .options
                .missing
                .iter()
                .any(|filler| same_name(filler, text))
    }

    /// A number, or `None` where the cell is empty or holds what `missing=` names.
    pub fn reading(&self, row: Row, index: usize, advice: &str) -> Result<Option<f64>, TableError> {
        let text = row.calculated(index)?;
        if self.is_gap(text) {
            return Ok(None);
        }
        // A column of nothing but words holds labels, which are no gaps.
        let could_be_gap = || {
            let is_value = |text: &str| {
                number::either(number::digits(text)).is_some() || trial::of_word(text).is_some()
            };
            !is_value(text)
                && self
                    .block
                    .rows()
                    .any(|row| is_value(row.text(index)) || row.kind(index) == Kind::Missing)
        };
        match self.number(row, index, advice) {
            Ok(value) => Ok(Some(value).filter(|&value| !self.fillers.holds(value))),
            Err(error) if could_be_gap() => Err(error.offering([number::leave_out(text)])),
            Err(error) => Err(error),
        }
    }

    /// The number in a cell. `advice` ends the message if there is none.
    pub fn number(&self, row: Row, index: usize, advice: &str) -> Result<f64, TableError> {
        self.number_in(row.calculated(index)?, row, index, advice)
    }

    /// The same of some `text` of that cell.
    fn number_in(
        &self,
        text: &str,
        row: Row,
        index: usize,
        advice: &str,
    ) -> Result<f64, TableError> {
        let number = match self
            .options
            .decimal
            .filter(|_| self.block.sheet.delimiter.is_some() || text.contains(','))
        {
            Some(mark) => number::parse(text, mark),
            None if is_ambiguous(text) => {
                let mark = self
                    .mark_in(text)
                    .ok_or_else(|| two_readings(text).at(Some(row.place(index))))?;
                number::parse(text, mark)
            }
            None => number::either(text),
        };
        number.ok_or_else(|| {
            row.fault(
                index,
                format!(
                    "\"{}\" is not a finite number. {advice}",
                    excerpt(row.text(index))
                ),
            )
        })
    }

    /// The decimal mark for an ambiguous number, if the block shows it.
    fn mark_in(&self, text: &str) -> Option<Mark> {
        let mark = if text.contains(',') {
            Mark::Comma
        } else {
            Mark::Point
        };
        // Workbooks and arrays store numbers, which we spell with a point.
        if self.block.sheet.delimiter.is_none() && mark == Mark::Point {
            return Some(mark);
        }
        let evidence = self.evidence.get_or_init(|| self.gather_evidence());
        let (own, rival) = (evidence[mark as usize], evidence[other(mark) as usize]);
        // Spreadsheets write semicolons only where the comma is decimal.
        let has_semicolons = self.block.sheet.delimiter == Some(Delimiter::Semicolon);
        let is_usual = has_semicolons == (mark == Mark::Comma);
        match (own.is_decimal, own.parts_thousands) {
            (false, true) => Some(other(mark)),
            (true, false) => Some(mark),
            (false, false) if is_usual && !rival.is_decimal => Some(mark),
            _ => None,
        }
    }

    fn gather_evidence(&self) -> [Evidence; 2] {
        let mut evidence = [Evidence::default(); 2];
        let cells = self
            .block
            .rows()
            .flat_map(Row::numbers)
            .map(|(_, text)| number::digits(text));
        for text in cells.filter(|text| !is_ambiguous(text)) {
            for mark in [Mark::Point, Mark::Comma] {
                if text.contains(mark.character()) {
                    let shown = &mut evidence[mark as usize];
                    let is_decimal = number::parse(text, mark).is_some();
                    shown.is_decimal |= is_decimal;
                    shown.parts_thousands |=
                        !is_decimal && number::parse(text, other(mark)).is_some();
                }
            }
        }
        evidence
    }
}

fn two_readings(text: &str) -> TableError {
    let choices = [("point", Mark::Point), ("comma", Mark::Comma)]
        .into_iter()
        .filter_map(|(name, mark)| {
            Some(Choice::new(
                "decimal",
                name,
                format!(
                    "Decimals follow a {name}: it is {}",
                    number::parse(text, mark)?
                ),
            ))
        });
    TableError::invalid(format!(
        "the mark in \"{text}\" could be decimal or part the thousands"
    ))
    .offering(choices)
}
