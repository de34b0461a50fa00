//! Labels of a matrix's rows or columns that are numbers in disguise: `V1`, `[,1]`, `X0` or `5 µm`.

use crate::table::cells::number;
use crate::table::cells::sheet::Row;
use crate::table::options::Mark;

const PREFIXES: [&str; 11] = [
    "v", "var", "x", "y", "c", "col", "column", "r", "row", "[,", "[",
];

/// The numbers in labels that all have one such prefix, and rise.
pub fn numbers<'a>(labels: impl Iterator<Item = &'a str>) -> Option<Vec<f64>> {
    let (mut shared, mut numbers) = (None, Vec::new());
    for label in labels {
        let (prefix, digits) =
            label.split_at(label.find(|character: char| character.is_ascii_digit())?);
        let word = prefix.trim_end_matches([' ', '_']);
        if *shared.get_or_insert(prefix) != prefix
            || !PREFIXES
                .iter()
                .any(|known| known.eq_ignore_ascii_case(word))
        {
            return None;
        }
        numbers.push(number::either(digits.trim_end_matches([',', ']']))?);
    }
    numbers
        .is_sorted_by(|left, right| left < right)
        .then_some(numbers)
}

/// The same for a header, past any empty corner. Up to three such columns are a list of points.
pub fn along(header: Row) -> Option<Vec<f64>> {
    numbers(header.texts().skip(header.lead())).filter(|numbers| numbers.len() > 3)
}

/// The numbers in labels that all end in the same unit.
pub fn in_one_unit<'a>(labels: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<f64>> {
    let first = labels.clone().next()?;
    let unit = &first[first
        .find(|character: char| !character.is_ascii_digit() && !"-.".contains(character))?..];
    let number = |label: &str| number::parse(label.strip_suffix(unit)?, Mark::Point);
    number::is_unit(unit.trim()).then(|| labels.map(number).collect())?
}

/// Whether numbers count up by one from `start`.
pub fn counts_from(start: u32, numbers: impl Iterator<Item = Option<f64>>) -> bool {
    numbers
        .zip(start..)
        .all(|(number, count)| number == Some(count.into()))
}
