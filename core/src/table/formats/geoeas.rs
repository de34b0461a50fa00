//! Geo-EAS (GSLIB) tables: a title, the count of columns, a line for each one's name, then the rows.

use super::spaced;
use crate::table::cells::Content;
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Sheet;
use crate::table::error::TableError;
use crate::table::limits;
use crate::table::options::{Delimiter, Options};

pub fn read(text: &str, options: &Options) -> Option<Result<Content, TableError>> {
    let mut lines = text.lines().skip(1);
    let sizes = lines
        .next()
        .filter(|line| !line.contains(char::is_alphabetic))?;
    let count = sizes.split_whitespace().next()?.parse().ok();
    let count: usize = count.filter(|count| (2..=limits::COLUMNS.most).contains(count))?;
    let is_number = |word: &str| Kind::of(word) == Kind::Number;
    let is_name = |line: &&str| {
        line.split_whitespace()
            .next()
            .is_some_and(|word| !is_number(word))
    };
    let names: Vec<&str> = lines.by_ref().take(count).take_while(is_name).collect();
    let first = lines.next()?.split_whitespace();
    if names.len() != count || first.filter(|word| is_number(word)).count() != count {
        return None;
    }
    let mut sheet = Sheet::new("", Some(Delimiter::Spaces), options);
    let filled =
        (sheet.push_row(2 + count, names)).and_then(|()| spaced::fill(&mut sheet, text, 2 + count));
    Some(filled.map(|()| Content::Sheets(vec![sheet])))
}
