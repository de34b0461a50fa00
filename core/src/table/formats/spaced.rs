//! Splits text whose cells are parted by runs of spaces, where a name may hold spaces too.

use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Sheet;
use crate::table::error::TableError;
use crate::table::limits;
use crate::value::Beyond;

/// How far below a header its first row of numbers may lie.
const HEADER_REACH: usize = 4;

/// Adds the lines that follow the first `skipped`.
pub fn fill(sheet: &mut Sheet, text: &str, skipped: usize) -> Result<(), TableError> {
    let mut lines = text.lines().enumerate().skip(skipped);
    while let Some((index, line)) = lines.next() {
        let mut cells = split(line);
        if !cells.is_empty() && !is_data(&cells) {
            let mut below = lines
                .clone()
                .take(HEADER_REACH)
                .map(|(_, line)| (line, split(line)));
            if let Some((first_line, first)) = below.find(|(_, cells)| is_data(cells)) {
                cells = fit_header(line, cells, first.len(), first_line.starts_with('"'));
            }
        }
        sheet.push_row(index + 1, cells)?;
    }
    Ok(())
}

fn is_data(cells: &[&str]) -> bool {
    2 * cells
        .iter()
        .take(8)
        .filter(|cell| Kind::of(cell) == Kind::Number)
        .count()
        >= cells.len().clamp(1, 8)
}

/// Splits a line of names in the way that gives one for each column, if there is such a way.
fn fit_header<'a>(
    line: &'a str,
    words: Vec<&'a str>,
    width: usize,
    has_row_names: bool,
) -> Vec<&'a str> {
    // R writes no name above its quoted row names.
    if has_row_names && words.len() + 1 == width {
        return [vec![""], words].concat();
    }
    let apart = line
        .split('\t')
        .flat_map(|part| part.split("  "))
        .map(str::trim)
        .filter(|name| !name.is_empty());
    let apart: Vec<&str> = apart.take(width + 1).collect();
    if words.len() != width && apart.len() == width {
        apart
    } else {
        words
    }
}

/// A quoted cell is one word. A comment mark or a limit's sign stays with the word after it, and a
/// unit in brackets with the name before it. A comment at the end of a line is dropped.
fn split(line: &str) -> Vec<&str> {
    let mut cells = Vec::new();
    // Most lines are numbers alone.
    if line
        .bytes()
        .all(|byte| byte.is_ascii_digit() || b" \t.,+-eE".contains(&byte))
    {
        return line
            .split_ascii_whitespace()
            .take(limits::COLUMNS.most + 1)
            .collect();
    }
    let mut rest = line.trim();
    while !rest.is_empty() && cells.len() <= limits::COLUMNS.most {
        if let Some((quoted, after)) = rest
            .strip_prefix('"')
            .and_then(|inner| inner.split_once('"'))
        {
            cells.push(quoted);
            rest = after.trim_start();
            continue;
        }
        if rest.starts_with("# ") && is_data(&cells) {
            break;
        }
        let mut end = word_end(rest, 0);
        let is_mark = cells.is_empty() && matches!(&rest[..end], "#" | "##" | "%" | "//" | "!");
        if is_mark || Beyond::split_from(&rest[..end]).is_some_and(|(_, digits)| digits.is_empty())
        {
            end = word_end(rest, end);
        }
        if (is_mark || rest.starts_with(char::is_alphabetic))
            && rest[end..].trim_start().starts_with(['(', '['])
        {
            end = word_end(rest, end);
        }
        cells.push(&rest[..end]);
        rest = rest[end..].trim_start();
    }
    cells
}

/// Where the first word at or after `start` ends.
fn word_end(text: &str, start: usize) -> usize {
    let word = text[start..].trim_start();
    text.len() - word.len()
        + word
            .bytes()
            .position(|byte| byte == b' ' || byte == b'\t')
            .unwrap_or(word.len())
}
