//! How names are compared, and the rules that the tables we write share with the reader.

use std::borrow::Cow;

use encoding_rs::{MACINTOSH, WINDOWS_1250, WINDOWS_1251, WINDOWS_1252};

use super::number;

pub fn same_name(left: &str, right: &str) -> bool {
    fn folded(name: &str) -> impl Iterator<Item = char> {
        name.trim().chars().flat_map(char::to_lowercase)
    }
    folded(left).eq(folded(right))
}

/// Whether a name, without its unit, is one of `words`: `X (mm)` and `x_m` are both `x`.
pub fn is_among(name: &str, words: &[&str]) -> bool {
    let (stem, rest) = name
        .split_once([' ', '_', '(', '[', '/'])
        .unwrap_or((name, ""));
    let is_unit = rest.is_empty() || name.ends_with([')', ']']) || number::is_unit(rest.trim());
    is_unit && words.iter().any(|word| same_name(word, stem))
}

/// Whether `text` is what Excel makes of `written`, as `Â°C` is of `°C`. It opens our UTF-8 in the
/// system's code page, and a byte-order mark to stop that would end up in scripts' first column name.
pub fn is_garbled(text: &str, written: &str) -> bool {
    let pages = [WINDOWS_1252, WINDOWS_1250, WINDOWS_1251, MACINTOSH];
    !text.is_ascii()
        && !written.is_ascii()
        && pages
            .iter()
            .any(|page| same_name(text, &page.decode(written.as_bytes()).0))
}

/// Puts an apostrophe before text that a spreadsheet would run as a formula. The reader takes it off.
pub fn escape_text(text: &str) -> Cow<'_, str> {
    if needs_escape(text) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

pub fn unescape_text(text: &str) -> &str {
    text.strip_prefix('\'')
        .filter(|rest| needs_escape(rest))
        .unwrap_or(text)
}

/// Looks past apostrophes, so that text which only seems escaped comes back whole.
fn needs_escape(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    text.starts_with(['\t', '\r']) || text.trim_start().starts_with(['=', '+', '-', '@'])
}

/// The heading of one of our own columns: `name`, with `strandline_` before it if an axis has that name.
pub fn own_column(name: &str, axis_names: &[impl AsRef<str>]) -> String {
    let mut heading = name.to_owned();
    while axis_names
        .iter()
        .any(|axis| same_name(axis.as_ref(), &heading))
    {
        heading.insert_str(0, "strandline_");
    }
    heading
}
