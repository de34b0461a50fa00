//! Reads a block's cells as numbers, settling what `1,234` and `1.234` mean there.

use std::cell::OnceCell;

use super::error::excerpt;
use super::formats::Delimiter;
use super::layout::Block;
use super::number::{self, Kind};
use super::sheet::Row;
use super::{Choice, Options, TableError};

/// The character before a number's decimals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn character(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }

    fn other(self) -> Self {
        match self {
            Self::Point => Self::Comma,
            Self::Comma => Self::Point,
        }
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

pub(super) struct NumberReader<'a> {
    block: &'a Block<'a>,
    given: Option<Mark>,
    fillers: Vec<f64>,
    evidence: OnceCell<[Evidence; 2]>,
}

impl<'a> NumberReader<'a> {
    pub fn new(block: &'a Block<'a>, options: &Options) -> Self {
        let fillers = options
            .missing
            .iter()
            .filter_map(|filler| number::either(filler))
            .collect();
        Self {
            block,
            given: options.decimal,
            fillers,
            evidence: OnceCell::new(),
        }
    }

    /// A measured value, or `None` where the cell is empty, marked as missing or a filler.
    pub fn value(&self, row: Row, index: usize) -> Result<Option<f64>, TableError> {
        if matches!(row.kind(index), Kind::Empty | Kind::Missing) {
            return Ok(None);
        }
        let value = self.number(
            row,
            index,
            "If it means that there is no value, say so with missing=",
        )?;
        Ok((!self.fillers.contains(&value)).then_some(value))
    }

    /// Whether `missing=` names what a cell holds.
    pub fn is_filler(&self, row: Row, index: usize, options: &Options) -> bool {
        options
            .missing
            .iter()
            .any(|filler| super::same_name(filler, row.text(index)))
            || self
                .number(row, index, "")
                .is_ok_and(|number| self.fillers.contains(&number))
    }

    /// The number in a cell. `advice` ends the message if there is none.
    pub fn number(&self, row: Row, index: usize, advice: &str) -> Result<f64, TableError> {
        let text = row.text(index);
        let number = match self
            .given
            .filter(|_| self.block.sheet.delimiter.is_some() || text.contains(','))
        {
            Some(mark) => number::parse(text, mark),
            None if is_ambiguous(text) => {
                let mark = self
                    .mark_in(text)
                    .ok_or_else(|| two_readings(text).in_cell(row.number(), index))?;
                number::parse(text, mark)
            }
            None => number::either(text),
        };
        number.ok_or_else(|| {
            TableError::invalid(format!(
                "\"{}\" is not a finite number. {advice}",
                excerpt(text)
            ))
            .in_cell(row.number(), index)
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
        let (own, other) = (evidence[mark as usize], evidence[mark.other() as usize]);
        // Spreadsheets write semicolons only where the comma is decimal.
        let has_semicolons = self.block.sheet.delimiter == Some(Delimiter::Semicolon);
        let is_usual = has_semicolons == (mark == Mark::Comma);
        match (own.is_decimal, own.parts_thousands) {
            (false, true) => Some(mark.other()),
            (true, false) => Some(mark),
            (false, false) if is_usual && !other.is_decimal => Some(mark),
            _ => None,
        }
    }

    fn gather_evidence(&self) -> [Evidence; 2] {
        let mut evidence = [Evidence::default(); 2];
        let cells = self
            .block
            .rows()
            .flat_map(Row::numbers)
            .map(|(_, text)| text);
        for text in cells.filter(|text| !is_ambiguous(text)) {
            for mark in [Mark::Point, Mark::Comma] {
                if text.contains(mark.character()) {
                    let shown = &mut evidence[mark as usize];
                    let is_decimal = number::parse(text, mark).is_some();
                    shown.is_decimal |= is_decimal;
                    shown.parts_thousands |=
                        !is_decimal && number::parse(text, mark.other()).is_some();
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
                format!("it is {}", number::parse(text, mark)?),
            ))
        });
    TableError::invalid(format!(
        "the mark in \"{text}\" could be decimal or part the thousands"
    ))
    .offering(choices)
}
