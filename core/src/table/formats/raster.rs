//! What the text grids of mapping programs share: a header, then cells however the lines wrap.

use crate::table::cells::Content;
use crate::table::cells::filler::Fillers;
use crate::table::cells::grid::{GAP, Grid, GridAxis, Source};
use crate::table::cells::number::{self, Kind};
use crate::table::error::{Place, TableError, excerpt};
use crate::table::limits;
use crate::table::options::{Mark, Options};

/// What a grid's header says. Each pair is for x, then y.
pub struct Raster {
    pub format: &'static str,
    /// The count of nodes, and where the first and the last lie.
    pub axes: [[f64; 3]; 2],
    pub filler: Option<f64>,
    /// The indices of the file's nth cell, given the counts.
    pub node: fn(usize, [usize; 2]) -> [usize; 2],
}

/// The words of a text, each with its place. A spreadsheet's delimiter after the first word parts them all.
pub fn words(text: &str) -> impl Iterator<Item = (&str, Place)> {
    let after_word = text.trim_start_matches(|character: char| character.is_ascii_alphabetic());
    let mark = after_word
        .chars()
        .next()
        .filter(|mark| ",;".contains(*mark));
    text.lines().zip(1..).flat_map(move |(line, row)| {
        let words =
            line.split(move |character: char| character.is_whitespace() || Some(character) == mark);
        (words.filter(|word| !word.is_empty()).enumerate())
            .map(move |(index, word)| (word, Place::new(row, index)))
    })
}

/// These formats have no thousands, so a comma can only be decimal.
pub fn parse(word: &str) -> Option<f64> {
    number::parse(
        word,
        if word.contains(',') {
            Mark::Comma
        } else {
            Mark::Point
        },
    )
}

impl Raster {
    /// Reads the cells. Keywords may follow the last. A number that the header lacks is NaN.
    pub fn read<'a>(
        self,
        mut words: impl Iterator<Item = (&'a str, Place)>,
        options: &Options,
    ) -> Result<Content, TableError> {
        let is_sound = |&[count, first, last]: &[f64; 3]| {
            count >= 1.0
                && count.fract() == 0.0
                && (last - first).is_finite()
                && (count == 1.0 || first < last)
        };
        if !self.axes.iter().all(is_sound) {
            let message = format!(
                "the {} grid's header needs counts of rows and columns above 0, a corner and a size above 0",
                self.format
            );
            return Err(TableError::invalid(message));
        }
        let counts @ [columns, rows] = self.axes.map(|[count, ..]| count as usize);
        limits::VALUES.check(columns.saturating_mul(rows))?;
        let (fillers, mut cells) = (Fillers::new(self.filler), vec![GAP; columns * rows]);
        let mut count = 0;
        for (word, place) in words.by_ref().take(cells.len()) {
            let [x, y] = (self.node)(count, counts);
            match parse(word) {
                Some(value) if !fillers.holds(value) => {
                    cells[x * rows + y] = (value.into(), Some(place))
                }
                None if Kind::of(word) != Kind::Missing
                    && !options.missing.iter().any(|filler| filler == word) =>
                {
                    let error = TableError::invalid(format!(
                        "\"{}\" is not a finite number",
                        excerpt(word)
                    ));
                    return Err(error.at(Some(place)).offering([number::leave_out(word)]));
                }
                _ => {}
            }
            count += 1;
        }
        count += words
            .take_while(|(word, _)| Kind::of(word) != Kind::Text)
            .count();
        if count != cells.len() {
            return Err(TableError::invalid(format!(
                "the {} grid's header promises {rows} rows of {columns} cells, but {count} cells follow",
                self.format
            )));
        }
        let axes = ["x", "y"]
            .into_iter()
            .zip(self.axes)
            .map(|(name, [count, first, last])| {
                let level =
                    |index| number::between(first, last, index as f64 / (count - 1.0).max(1.0));
                GridAxis::numbers(name, Source::Coordinates, (0..count as usize).map(level))
            });
        Ok(Content::Grid(Grid {
            axes: axes.collect(),
            cells,
        }))
    }
}
