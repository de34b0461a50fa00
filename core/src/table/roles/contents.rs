//! What the columns of a table hold.

use std::collections::HashSet;

use super::frame::Frame;
use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::Row;
use crate::table::cells::trial;

impl<'a> Frame<'a> {
    pub fn count(&self, index: usize, kind: Kind) -> usize {
        self.rows
            .iter()
            .filter(|row| row.kind(index) == kind)
            .count()
    }

    /// Whether a column holds at least as many numbers as words.
    pub fn is_numeric(&self, index: usize) -> bool {
        self.count(index, Kind::Number) >= self.count(index, Kind::Text).max(1)
            && !self.holds_trial_words(index)
            && !self.stated(index).all(number::is_out_of_range)
    }

    /// What the rows say in a column, but for those that say nothing.
    pub fn stated(&self, index: usize) -> impl Iterator<Item = &'a str> + Clone {
        let stated = self
            .rows
            .iter()
            .filter(move |row| !matches!(row.kind(index), Kind::Empty | Kind::Missing));
        stated.map(move |row| row.text(index))
    }

    /// Whether most of a column is words for a pass or a fail.
    pub fn holds_trial_words(&self, index: usize) -> bool {
        let words = self
            .stated(index)
            .filter(|text| text.starts_with(char::is_alphabetic) && trial::of_word(text).is_some());
        2 * words.count() > self.stated(index).count()
    }

    /// Whether a column could be one of trials: of such words, of 1 and 0, or still empty.
    pub fn could_hold_trials(&self, index: usize) -> bool {
        let is_trial = |text: &&str| {
            trial::of_word(text).is_some()
                || number::either(text).is_some_and(|number| [0.0, 1.0].contains(&number))
        };
        let count = self.stated(index).count();
        count == 0 || 2 * self.stated(index).filter(is_trial).count() > count
    }

    pub fn distinct(&self, index: usize) -> usize {
        self.rows
            .iter()
            .map(|row| row.text(index))
            .collect::<HashSet<_>>()
            .len()
    }

    /// How many different things the rows say in these columns together.
    pub fn combinations(&self, columns: &[usize]) -> usize {
        let texts = |row: &Row<'a>| columns.iter().map(|&index| row.text(index)).collect();
        self.rows
            .iter()
            .map(texts)
            .collect::<HashSet<Vec<_>>>()
            .len()
    }

    /// Whether no two rows agree in all of these columns.
    pub fn tells_rows_apart(&self, columns: &[usize]) -> bool {
        self.combinations(columns) == self.rows.len()
    }

    /// Whether a column numbers the rows, from 0 or 1.
    pub fn counts_rows(&self, index: usize) -> bool {
        let counts_from = |start: usize| {
            self.rows
                .iter()
                .zip(start..)
                .all(|(row, count)| row.text(index).parse() == Ok(count))
        };
        self.rows.len() > 2 && (counts_from(0) || counts_from(1))
    }
}
