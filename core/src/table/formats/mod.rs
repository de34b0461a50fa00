//! File formats, each told by how it begins and never by a file's name.

mod delimited;
mod delimiter;
mod esri;
mod geoeas;
#[cfg(test)]
mod laws;
mod npy;
mod raster;
mod spaced;
mod surfer;
mod text;
mod xlsx;
mod zmap;

use super::cells::Content;
use super::error::TableError;
use super::options::Options;

/// Reads bytes or text, and gives `None` if they are in another format.
type Format<Input> = fn(&Input, &Options) -> Option<Result<Content, TableError>>;

const BINARY: [Format<[u8]>; 2] = [xlsx::read, npy::read];
const TEXT: [Format<str>; 4] = [esri::read, surfer::read, zmap::read, geoeas::read];

/// Formats that we do not read, and whose numbers might pass for a table's.
const FOREIGN: [(&[u8], &str); 7] = [
    (b"%PDF", "a PDF"),
    (
        b"\xd0\xcf\x11\xe0",
        "an Excel 97-2003 or encrypted workbook",
    ),
    (b"DSBB", "a binary Surfer grid"),
    (b"DSRB", "a binary Surfer grid"),
    (b"FSASCI", "a CPS-3 grid"),
    (b"-996 ", "an IRAP grid"),
    (b"north:", "a GRASS grid"),
];

pub fn read(bytes: &[u8], options: &Options) -> Result<Content, TableError> {
    if let Some((_, name)) = FOREIGN
        .iter()
        .find(|(start, _)| bytes.trim_ascii_start().starts_with(start))
    {
        return Err(text::unsupported(&format!("is {name}")));
    }
    BINARY
        .iter()
        .find_map(|read| read(bytes, options))
        .unwrap_or_else(|| {
            let text = text::decode(bytes, options)?;
            let signed = TEXT.iter().find_map(|read| read(&text, options));
            signed.unwrap_or_else(|| delimited::read(&text, options))
        })
}

/// How many bytes one reading of the file goes through.
pub fn unpacked_size(bytes: &[u8]) -> usize {
    xlsx::declared_sizes(bytes)
        .map_or(0, |(total, _)| total)
        .max(bytes.len())
}
