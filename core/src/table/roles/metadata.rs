//! A tell's further columns, kept with each reading as JSON.

use indexmap::IndexMap;
use serde_json::json;
use serde_json::value::RawValue;

use super::frame::Frame;
use crate::domain::Coordinate;
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::error::TableError;
use crate::table::limits;

/// A number with more digits than this is an id, which would not survive as one.
const MAX_DIGITS: usize = 15;

pub struct Metadata {
    /// The column in which we write a reading's metadata.
    own: Option<usize>,
    /// The other columns by name, each with whether it holds only numbers.
    further: IndexMap<String, (usize, bool)>,
}

impl Metadata {
    pub fn new(
        frame: &Frame,
        own: Option<usize>,
        columns: impl Iterator<Item = usize>,
    ) -> Result<Self, TableError> {
        let mut further = IndexMap::new();
        for index in columns {
            let name = match frame.name(index) {
                "" => format!("column {}", index + 1),
                name if further.contains_key(name) => format!("{name} (column {})", index + 1),
                name => name.to_owned(),
            };
            let mut filled = frame
                .rows
                .iter()
                .filter(|row| row.kind(index) != Kind::Empty);
            further.insert(
                name,
                (
                    index,
                    filled.all(|&row| quantity(frame, row, index).is_some()),
                ),
            );
        }
        limits::TEXT.check(
            further
                .keys()
                .map(String::len)
                .sum::<usize>()
                .saturating_mul(frame.rows.len()),
        )?;
        Ok(Self { own, further })
    }

    pub fn of(&self, frame: &Frame, row: Row) -> Option<String> {
        let own = self
            .own
            .map(|index| row.text(index))
            .filter(|text| !text.is_empty());
        let own = own.map(|text| {
            if serde_json::from_str::<&RawValue>(text).is_ok() {
                text.to_owned()
            } else {
                json!(text).to_string()
            }
        });
        let filled = self
            .further
            .iter()
            .filter(|(_, (index, _))| row.kind(*index) != Kind::Empty);
        let cells = filled.map(|(name, &(index, is_numeric))| {
            let number = quantity(frame, row, index).filter(|_| is_numeric);
            let cell = number.map_or_else(
                || Coordinate::Label(row.text(index).to_owned()),
                Coordinate::Number,
            );
            (name.clone(), json!(cell))
        });
        let cells: serde_json::Map<_, _> = cells.collect();
        if cells.is_empty() {
            return own;
        }
        let mut fields = match own.as_deref().map(serde_json::from_str) {
            None => serde_json::Map::new(),
            Some(Ok(serde_json::Value::Object(fields)))
                if fields.keys().all(|name| !cells.contains_key(name)) =>
            {
                fields
            }
            Some(other) => [("metadata".to_owned(), other.unwrap_or_else(|_| json!(own)))]
                .into_iter()
                .collect(),
        };
        fields.extend(cells);
        Some(json!(fields).to_string())
    }
}

/// The number in a cell, unless reading it as one would lose something, as with `007` or `12E4`.
fn quantity(frame: &Frame, row: Row, index: usize) -> Option<f64> {
    let text = row.text(index);
    let is_code = matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..] | [b'+', ..])
        || !text.contains(['.', ',', '-', '+'])
            && (text.len() > MAX_DIGITS || text.contains(char::is_alphabetic));
    (row.kind(index) == Kind::Number && !is_code)
        .then(|| frame.numbers.number(row, index, "").ok())?
}
