//! The two rules that the tables we write share with the reader.

use std::borrow::Cow;

use super::same_name;

/// Puts an apostrophe before text that a spreadsheet would run as a formula. The reader takes it off.
pub fn escape_text(text: &str) -> Cow<'_, str> {
    if needs_escape(text) {
        Cow::Owned(format!("'{text}"))
    } else {
        Cow::Borrowed(text)
    }
}

pub(super) fn unescape_text(text: &str) -> &str {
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
