//! Bytes as text, in the encoding that is stated and no other.

use encoding_rs::{
    BIG5, EUC_KR, Encoding, GBK, MACINTOSH, SHIFT_JIS, UTF_8, WINDOWS_1250, WINDOWS_1251,
    WINDOWS_1252,
};

use crate::table::error::{Choice, TableError, excerpt};
use crate::table::options::Options;

const OFFERED: [(&Encoding, &str); 8] = [
    (WINDOWS_1252, "Western European"),
    (WINDOWS_1250, "Central European"),
    (WINDOWS_1251, "Cyrillic"),
    (MACINTOSH, "Mac"),
    (SHIFT_JIS, "Japanese"),
    (GBK, "Simplified Chinese"),
    (BIG5, "Traditional Chinese"),
    (EUC_KR, "Korean"),
];

/// The text, with `\n` after each line. A byte-order mark wins over `encoding=`.
pub fn decode(bytes: &[u8], options: &Options) -> Result<String, TableError> {
    let (text, encoding, is_malformed) = options.encoding.unwrap_or(UTF_8).decode(bytes);
    // Old DOS programs end a file with Ctrl-Z, and some loggers pad it with zeros.
    let text = text.trim_end_matches(['\u{1a}', '\0']);
    if text.contains('\0') {
        return Err(unsupported(
            "holds zero bytes, as only binary files and UTF-16 without its mark (encoding=utf-16) do",
        ));
    }
    if is_malformed {
        return Err(malformed(bytes, encoding));
    }
    if text.trim().is_empty() {
        return Err(TableError::unreadable("the file is empty"));
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n") + "\n")
}

pub fn unsupported(what: &str) -> TableError {
    TableError::unreadable(format!(
        "the file {what}. Save it as delimited text, xlsx, npy, or an ESRI, Surfer or ZMAP text grid"
    ))
}

/// Shows the first line at fault as each usual encoding would read it.
fn malformed(bytes: &[u8], stated: &'static Encoding) -> TableError {
    let mut lines = bytes.split(|&byte| byte == b'\n').zip(1..);
    let (line, row) = lines
        .find(|(line, _)| stated.decode(line).2)
        .unwrap_or((bytes, 1));
    let start = line
        .iter()
        .position(|byte| !byte.is_ascii())
        .unwrap_or(0)
        .saturating_sub(20);
    let choices = OFFERED.into_iter().map(|(encoding, script)| {
        let sample = encoding.decode(&line[start..line.len().min(start + 200)]).0;
        Choice::new(
            "encoding",
            encoding.name().to_lowercase(),
            format!("{script} text: \"{}\"", excerpt(sample.trim())),
        )
    });
    TableError::invalid(format!("the text is not saved as {}", stated.name()))
        .in_row(row)
        .offering(choices)
}
