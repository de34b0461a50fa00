//! The cells of a text file or worksheet, packed so that a million rows stay small.

use super::names::{is_garbled, same_name, unescape_text};
use super::number::{self, Kind};
use super::trial;
use crate::table::error::{Place, TableError};
use crate::table::limits;
use crate::table::options::{Delimiter, Options};

const COMMENT_MARKS: [&str; 5] = ["#", "//", "% ", "%%", "! "];

/// The rows that hold something, each without the empty cells at its end.
#[derive(Debug)]
pub struct Sheet {
    pub name: String,
    /// `None` where cells have places of their own, as in a workbook.
    pub delimiter: Option<Delimiter>,
    fillers: Vec<String>,
    text: String,
    /// Cell `i` is `text[bounds[i]..bounds[i + 1]]`.
    bounds: Vec<u32>,
    kinds: Vec<Kind>,
    rows: Vec<Extent>,
}

#[derive(Debug, Clone, Copy)]
struct Extent {
    number: u32,
    first_cell: u32,
    width: u32,
    written_width: u32,
}

impl Sheet {
    pub fn new(name: &str, delimiter: Option<Delimiter>, options: &Options) -> Self {
        // A filler that is a number is still a good coordinate, so only values are compared with it.
        let fillers = options
            .missing
            .iter()
            .filter(|filler| number::either(filler).is_none())
            .cloned()
            .collect();
        let (text, bounds, kinds, rows) = (String::new(), vec![0], Vec::new(), Vec::new());
        Self {
            name: name.to_owned(),
            delimiter,
            fillers,
            text,
            bounds,
            kinds,
            rows,
        }
    }

    /// Adds the row that the user knows by `number`. Empty rows and ruled lines leave only a gap.
    pub fn push_row<'a>(
        &mut self,
        number: usize,
        cells: impl IntoIterator<Item = &'a str>,
    ) -> Result<(), TableError> {
        let first_cell = self.kinds.len();
        let (mut width, mut written_width, mut is_rule) = (0, 0, true);
        for cell in cells {
            let cell = unescape_text(cell.trim());
            written_width += 1;
            if !cell.is_empty() {
                width = written_width;
                is_rule &= cell.len() >= 3 && cell.bytes().all(|byte| b"-=_*+: ".contains(&byte));
            }
            limits::COLUMNS.check(written_width)?;
            limits::TEXT.check(self.text.len() + cell.len())?;
            let is_filler =
                !cell.is_empty() && self.fillers.iter().any(|filler| same_name(filler, cell));
            self.kinds.push(if is_filler {
                Kind::Missing
            } else {
                Kind::of(cell)
            });
            self.text.push_str(cell);
            self.bounds.push(self.text.len() as u32);
        }
        let end = first_cell + if is_rule { 0 } else { width };
        self.kinds.truncate(end);
        self.bounds.truncate(end + 1);
        self.text.truncate(self.bounds[end] as usize);
        if !is_rule {
            let [number, first_cell, width, written_width] =
                [number, first_cell, width, written_width].map(|count| count as u32);
            self.rows.push(Extent {
                number,
                first_cell,
                width,
                written_width,
            });
        }
        limits::ROWS.check(self.rows.len())?;
        limits::CELLS.check(end)
    }

    /// Makes the passes and fails of a matrix or a plate count as its numbers, so that it is found as
    /// any other is. A word elsewhere stays text: `y` may be a column, and `F` a plate's row.
    pub fn count_trials_as_numbers(&mut self) {
        let is_word = |row: Row, index: usize| {
            row.kind(index) == Kind::Text && trial::of_word(row.text(index)).is_some()
        };
        let is_cell = |row: Row, index: usize| {
            matches!(row.kind(index), Kind::Empty | Kind::Missing) || is_word(row, index)
        };
        let inner = |row: Row| row.lead() + 1..row.width();
        // A row with a misspelt word stays in its matrix, where it is refused rather than lost.
        let is_of_matrix = |&row: &Row| {
            let is_plain =
                inner(row).all(|index| row.kind(index) != Kind::Number) && !row.is_comment();
            is_plain
                && (inner(row).any(|index| is_word(row, index))
                    || inner(row).all(|index| is_cell(row, index)))
        };
        let rows: Vec<Row> = self
            .rows(0..self.row_count())
            .filter(is_of_matrix)
            .collect();
        let mut found = Vec::new();
        for run in rows.chunk_by(|above, row| {
            row.position == above.position + 1 && row.has_numbers() == above.has_numbers()
        }) {
            let is_wide = |&row: &Row| inner(row).filter(|&index| is_word(row, index)).count() > 1;
            if run.len() < 2 || !run.iter().any(is_wide) {
                continue;
            }
            // A title may stand right above a bare matrix.
            let filled = run.iter().filter(|&&row| !inner(row).is_empty());
            let has_side = 2 * filled
                .clone()
                .filter(|&&row| !is_cell(row, row.lead()))
                .count()
                >= filled.count();
            for &row in run {
                let cells = row.lead() + usize::from(has_side)..row.width();
                let words = cells.filter(|&index| is_word(row, index));
                found.extend(words.map(|index| row.extent().first_cell as usize + index));
            }
        }
        found
            .into_iter()
            .for_each(|cell| self.kinds[cell] = Kind::Number);
    }

    pub fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub fn cell_count(&self) -> usize {
        self.kinds.len()
    }

    pub fn text_length(&self) -> usize {
        self.text.len()
    }

    pub fn row(&self, position: usize) -> Row<'_> {
        Row {
            sheet: self,
            position,
        }
    }

    pub fn rows(
        &self,
        positions: std::ops::Range<usize>,
    ) -> impl DoubleEndedIterator<Item = Row<'_>> + Clone {
        positions.map(|position| self.row(position))
    }
}

/// One row of a sheet. Cells past its end are empty.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    sheet: &'a Sheet,
    /// Its place among the rows that hold something.
    pub position: usize,
}

impl<'a> Row<'a> {
    fn extent(self) -> Extent {
        self.sheet.rows[self.position]
    }

    /// Its number in an editor or spreadsheet.
    pub fn number(self) -> usize {
        self.extent().number as usize
    }

    /// The count of cells up to the last that holds something.
    pub fn width(self) -> usize {
        self.extent().width as usize
    }

    /// Whether the file spells out fewer than `width` cells, so that some may have been lost.
    pub fn is_shorter_than(self, width: usize) -> bool {
        self.sheet.delimiter.is_some() && (self.extent().written_width as usize) < width
    }

    pub fn kinds(self) -> &'a [Kind] {
        &self.sheet.kinds[self.extent().first_cell as usize..][..self.width()]
    }

    pub fn kind(self, index: usize) -> Kind {
        self.kinds().get(index).copied().unwrap_or(Kind::Empty)
    }

    pub fn count(self, kind: Kind) -> usize {
        self.kinds().iter().filter(|&&other| other == kind).count()
    }

    pub fn text(self, index: usize) -> &'a str {
        if index >= self.width() {
            return "";
        }
        let cell = self.extent().first_cell as usize + index;
        &self.sheet.text[self.sheet.bounds[cell] as usize..self.sheet.bounds[cell + 1] as usize]
    }

    pub fn texts(self) -> impl Iterator<Item = &'a str> + Clone {
        (0..self.width()).map(move |index| self.text(index))
    }

    /// The cells that look like numbers, with their indices.
    pub fn numbers(self) -> impl Iterator<Item = (usize, &'a str)> + Clone {
        self.texts()
            .enumerate()
            .filter(move |&(index, _)| self.kind(index) == Kind::Number)
    }

    pub fn has_numbers(self) -> bool {
        self.kinds().contains(&Kind::Number)
    }

    /// The index of the first cell that holds something.
    pub fn lead(self) -> usize {
        self.kinds()
            .iter()
            .position(|&kind| kind != Kind::Empty)
            .unwrap_or(0)
    }

    /// Whether the first thing in the row is text.
    pub fn is_labelled(self) -> bool {
        self.kind(self.lead()) == Kind::Text
    }

    pub fn is_comment(self) -> bool {
        // A spreadsheet's error, such as #REF!, is a damaged cell and no comment.
        let text = self.text(0);
        let is_error = || {
            text.ends_with(['!', '?'])
                && !text.contains(|character: char| character.is_lowercase() || character == ' ')
        };
        self.kind(0) == Kind::Text
            && COMMENT_MARKS.iter().any(|mark| text.starts_with(mark))
            && !is_error()
    }

    /// A cell as a column's name: without the mark, if the header is written as a comment.
    pub fn name(self, index: usize) -> &'a str {
        let text = self.text(index);
        let bare = text
            .trim_start_matches(['#', '/', '%', '!', ' '])
            .trim_matches('"');
        if index == 0 && self.is_comment() && !bare.is_empty() {
            bare
        } else {
            text
        }
    }

    /// Whether `name` is what this row, as a header, calls a column.
    pub fn calls(self, index: usize, name: &str) -> bool {
        let text = self.text(index);
        same_name(text, name) || same_name(self.name(index), name) || is_garbled(text, name)
    }

    pub fn place(self, index: usize) -> Place {
        Place::new(self.number(), index)
    }

    /// A fault in one of its cells.
    pub fn fault(self, index: usize, message: impl Into<String>) -> TableError {
        TableError::invalid(message).at(Some(self.place(index)))
    }

    /// The text of a cell that has to hold a coordinate.
    pub fn filled(self, index: usize) -> Result<&'a str, TableError> {
        match self.text(index) {
            "" => Err(self.fault(index, "the coordinate is empty")),
            _ => self.calculated(index),
        }
    }

    /// The text of a cell, unless it is a formula with no result.
    pub fn calculated(self, index: usize) -> Result<&'a str, TableError> {
        match self.text(index) {
            number::UNCALCULATED => Err(self.fault(index, "its formula was never calculated. Open the workbook in a spreadsheet program, recalculate it and save it")),
            text => Ok(text),
        }
    }

    /// How many empty rows and ruled lines come just before this one.
    pub fn gap(self) -> usize {
        let above = self
            .position
            .checked_sub(1)
            .map(|position| self.sheet.row(position));
        above.map_or(0, |above| self.number().saturating_sub(above.number() + 1))
    }

    /// The next row that is not a comment.
    pub fn next(self) -> Option<Row<'a>> {
        self.sheet
            .rows(self.position + 1..self.sheet.row_count())
            .find(|row| !row.is_comment())
    }
}
