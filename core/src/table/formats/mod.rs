//! File formats, each told by its first bytes and never by a file's name.

mod delimited;
mod delimiter;
mod esri;
#[cfg(test)]
mod laws;
mod npy;
mod spaced;
mod xlsx;

use std::borrow::Cow;

pub(super) use delimiter::Delimiter;

use super::grid::Grid;
use super::sheet::Sheet;
use super::{Options, TableError};

/// What a file holds.
pub(super) enum Content {
    Sheets(Vec<Sheet>),
    Grid(Grid),
}

trait Format {
    fn recognises(&self, bytes: &[u8]) -> bool;
    fn read(&self, bytes: &[u8], options: &Options) -> Result<Content, TableError>;
}

/// Delimited text has no signature, so it comes last.
const FORMATS: [&dyn Format; 4] = [&xlsx::Xlsx, &npy::Npy, &esri::Esri, &delimited::Delimited];

pub(super) fn read(bytes: &[u8], options: &Options) -> Result<Content, TableError> {
    let format = FORMATS.iter().find(|format| format.recognises(bytes));
    format.ok_or_else(unknown_format)?.read(bytes, options)
}

fn unknown_format() -> TableError {
    TableError::unreadable(
        "the file is not delimited text, xlsx, an ESRI ASCII grid or npy. Save it as one of those, \
         or name the encoding of its text with encoding=",
    )
}

/// A byte-order mark wins over the `encoding` option.
fn decode<'a>(bytes: &'a [u8], options: &Options) -> Cow<'a, str> {
    options
        .encoding
        .unwrap_or(encoding_rs::UTF_8)
        .decode(bytes)
        .0
}
