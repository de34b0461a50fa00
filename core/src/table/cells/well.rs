//! The names of a plate's rows and wells.

use super::column::KnownAxis;
use super::names::is_among;
use crate::domain::{Coordinate, letters};

/// The rows and columns of the largest plate, which has 1,536 wells.
const SIZE: (usize, usize) = (32, 48);

/// A is 1, Z is 26 and AA is 27.
pub fn row_index(label: &str) -> Option<usize> {
    match label.as_bytes() {
        [letter] if letter.is_ascii_alphabetic() => {
            Some(usize::from(letter.to_ascii_uppercase() - b'A') + 1)
        }
        [b'A', letter @ b'A'..=b'F'] => Some(usize::from(letter - b'A') + 27),
        _ => None,
    }
}

/// The row and column of `B7`, `B07` or `b-7`.
pub fn parse(name: &str) -> Option<[f64; 2]> {
    let (letters, digits) = name.split_at(name.find(|character: char| character.is_ascii_digit())?);
    let row = row_index(letters.trim_end_matches([' ', '-', '_', ':']))?;
    let column = digits
        .parse()
        .ok()
        .filter(|column| (1..=SIZE.1).contains(column))?;
    Some([row as f64, column as f64])
}

/// Which of a campaign's axes are the rows and the columns of a plate.
#[derive(Debug, Clone, Copy)]
pub struct Plate(pub(in crate::table) [usize; 2]);

impl Plate {
    /// The plate among these axes: a lettered one, with one called `column` or the only other numeric one.
    pub fn of(axes: &[KnownAxis]) -> Option<Self> {
        Self::around(axes, axes.iter().position(|axis| axis.is_lettered)?)
    }

    /// A file may also name the wells of a campaign whose rows are plain numbers.
    pub(in crate::table) fn for_reading(axes: &[KnownAxis]) -> Option<Self> {
        let is_row = |axis: &KnownAxis| !axis.is_category && is_among(&axis.name, &["row"]);
        Self::of(axes).or_else(|| Self::around(axes, axes.iter().position(is_row)?))
    }

    fn around(axes: &[KnownAxis], row: usize) -> Option<Self> {
        let mut others = (0..axes.len()).filter(|&axis| axis != row && !axes[axis].is_category);
        let named = others
            .clone()
            .find(|&axis| is_among(&axes[axis].name, &["column", "col"]));
        let only = others.next().filter(|_| others.next().is_none());
        Some(Self([row, named.or(only)?]))
    }

    /// The name of the well at a point, such as `B7`. `coordinate` gives the point's place on each axis.
    pub fn well<'a>(self, coordinate: impl Fn(usize) -> Option<&'a Coordinate>) -> Option<String> {
        let count = |axis: usize, most: usize| match coordinate(axis)? {
            Coordinate::Number(number) => (1..=most).find(|&count| count as f64 == *number),
            Coordinate::Label(label) => row_index(label),
        };
        let (row, column) = (count(self.0[0], SIZE.0)?, count(self.0[1], SIZE.1)?);
        Some(format!("{}{column}", letters::write(row as f64)?))
    }
}
