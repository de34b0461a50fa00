//! A run of rows that belong together, with the header above them.

use std::ops::Range;

use crate::table::cells::number::{self, Kind, span};
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::error::excerpt;

const STATISTICS: [&str; 30] = [
    "mean",
    "average",
    "avg",
    "median",
    "min",
    "minimum",
    "max",
    "maximum",
    "range",
    "sum",
    "total",
    "totals",
    "subtotal",
    "count",
    "sd",
    "std",
    "stdev",
    "stddev",
    "stddeviation",
    "standarddeviation",
    "sigma",
    "variance",
    "cv",
    "rsd",
    "sem",
    "uniformity",
    "grandtotal",
    "summe",
    "mittelwert",
    "gesamt",
];
/// No more summary rows than this stand together.
const MAX_SUMMARY_ROWS: usize = 16;

#[derive(Clone)]
pub struct Block<'a> {
    pub sheet: &'a Sheet,
    pub header: Option<Row<'a>>,
    /// Positions in the sheet, with any comments that lie among the rows.
    pub(super) extent: Range<usize>,
    /// Whether rows begin with text, which may then look like a comment or a statistic.
    pub(super) is_labelled: bool,
}

impl<'a> Block<'a> {
    /// The rows in `extent`, less the summary rows at their end.
    pub(super) fn new(sheet: &'a Sheet, header: Option<Row<'a>>, extent: Range<usize>) -> Self {
        let plain = sheet
            .rows(extent.clone())
            .filter(|&row| !row.is_comment() && !is_summary(row));
        let is_labelled = plain
            .clone()
            .find(|row| row.kind(row.lead()) != Kind::Missing)
            .is_none_or(Row::is_labelled);
        let mut block = Self {
            sheet,
            header,
            extent,
            is_labelled,
        };
        for _ in 0..MAX_SUMMARY_ROWS {
            // A category may have a level called "max", but then it is used more than once.
            let is_unique = |last: Row| {
                block
                    .rows()
                    .filter(|row| row.text(last.lead()) == last.text(last.lead()))
                    .count()
                    == 1
            };
            let Some(last) = block
                .rows()
                .next_back()
                .filter(|&last| is_summary(last) && is_unique(last))
            else {
                break;
            };
            block.extent.end = last.position;
        }
        block
    }

    pub fn rows(&self) -> impl DoubleEndedIterator<Item = Row<'a>> + Clone + use<'a> {
        let (is_labelled, header) = (self.is_labelled, self.header);
        self.sheet.rows(self.extent.clone()).filter(move |&row| {
            if !is_labelled {
                return !row.is_comment() && !is_summary(row);
            }
            // Among labels, "#3" is a label.
            let is_full = || header.is_some_and(|header| !row.is_shorter_than(header.width()));
            !row.is_comment() || row.has_numbers() && !row.text(0).contains(' ') && is_full()
        })
    }

    /// From the first column that holds something to the last.
    pub fn columns(&self) -> Range<usize> {
        let rows = self.header.into_iter().chain(self.rows());
        rows.map(|row| row.lead()..row.width())
            .reduce(|all, row| all.start.min(row.start)..all.end.max(row.end))
            .unwrap_or(0..0)
    }

    pub(super) fn number_count(&self) -> usize {
        self.rows().map(|row| row.count(Kind::Number)).sum()
    }

    /// What a column holds, in a few words.
    pub fn contents(&self, index: usize) -> String {
        // Whether a comma is decimal is not settled yet, so such a number is shown as it is written.
        let written = |(number, text): (f64, &str)| {
            if text.contains(',') {
                excerpt(text)
            } else {
                number::spell(number)
            }
        };
        let numbers = || {
            let texts = self.rows().map(|row| row.text(index));
            texts.filter_map(|text| Some((number::either(text)?, text)))
        };
        let least = numbers().min_by(|a, b| a.0.total_cmp(&b.0));
        let ends = least.zip(numbers().max_by(|a, b| a.0.total_cmp(&b.0)));
        let example = || {
            self.rows()
                .map(|row| row.text(index))
                .find(|text| !text.is_empty())
        };
        ends.map(|(least, greatest)| format!("{} to {}", written(least), written(greatest)))
            .or_else(|| example().map(|text| format!("text such as \"{}\"", excerpt(text))))
            .unwrap_or("empty".to_owned())
    }

    /// Its rows, labels and ranges, for someone who has to choose a block.
    pub(super) fn describe(&self) -> String {
        let [first, last] =
            [self.rows().next(), self.rows().next_back()].map(|row| row.map_or(0, Row::number));
        let columns = self.columns();
        let contents = match self.header.filter(|header| !header.has_numbers()) {
            Some(header) => {
                let named = columns.take(6).map(|index| {
                    format!("{} {}", excerpt(header.name(index)), self.contents(index))
                });
                named.collect::<Vec<_>>().join(", ")
            }
            None => {
                let numbers = self
                    .rows()
                    .flat_map(Row::numbers)
                    .filter_map(|(_, text)| number::either(text));
                format!(
                    "{} columns, {}",
                    columns.len(),
                    span(numbers).unwrap_or_default()
                )
            }
        };
        format!("rows {first} to {last}: {contents}")
    }
}

/// Whether a row begins with the name of a statistic, such as `Mean:` or `3 % STDDEV`.
pub(super) fn is_summary(row: Row) -> bool {
    let label = row.text(row.lead());
    if !row.is_labelled()
        || label.len() > 32
        || label.ends_with(|character: char| character.is_ascii_digit())
    {
        return false;
    }
    let letters = label
        .bytes()
        .take_while(|&byte| byte != b'(')
        .filter(u8::is_ascii_alphabetic)
        .map(|byte| byte.to_ascii_lowercase());
    STATISTICS
        .iter()
        .any(|word| letters.clone().eq(word.bytes()))
}
