//! Text with a comma, semicolon, tab, bar or spaces between its cells.

use super::spaced;
use crate::table::cells::Content;
use crate::table::cells::sheet::Sheet;
use crate::table::error::TableError;
use crate::table::limits;
use crate::table::options::{Delimiter, Options};

pub fn read(text: &str, options: &Options) -> Result<Content, TableError> {
    let declared = declared_delimiter(text);
    let delimiter = options
        .delimiter
        .or(declared)
        .unwrap_or_else(|| Delimiter::of(text));
    // The line end stays, so that rows keep their numbers.
    let body = text
        .find('\n')
        .filter(|_| declared.is_some())
        .map_or(text, |end| &text[end..]);
    let mut sheet = Sheet::new("", Some(delimiter), options);
    match delimiter {
        Delimiter::Spaces => spaced::fill(&mut sheet, body, 0)?,
        _ => fill(&mut sheet, body, delimiter)?,
    }
    Ok(Content::Sheets(vec![sheet]))
}

/// Excel's `sep=;` on the first line.
fn declared_delimiter(text: &str) -> Option<Delimiter> {
    Delimiter::named(
        text.lines()
            .next()?
            .trim_matches('"')
            .strip_prefix("sep=")?
            .get(..1)?,
    )
}

fn fill(sheet: &mut Sheet, text: &str, delimiter: Delimiter) -> Result<(), TableError> {
    let byte = delimiter.byte();
    // Counted first, since the parser would hold a whole row of any length.
    for line in text
        .lines()
        .filter(|line| line.len() > limits::COLUMNS.most)
    {
        limits::COLUMNS.check(line.bytes().filter(|&other| other == byte).count())?;
    }
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(byte)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    while reader
        .read_record(&mut record)
        .map_err(|cause| TableError::unreadable(cause.to_string()))?
    {
        let inner_lines = record.as_slice().matches('\n').count();
        let number = (reader.position().line() as usize)
            .saturating_sub(1 + inner_lines)
            .max(1);
        if inner_lines > 0 && swallows_rows(&record, byte) {
            return Err(TableError::invalid(
                "a quotation mark opens a cell that runs on over the next rows",
            )
            .in_row(number));
        }
        sheet.push_row(number, record.iter().map(unquote))?;
    }
    Ok(())
}

/// Whether a cell of several lines holds what look like rows, as after a stray quotation mark.
fn swallows_rows(record: &csv::StringRecord, delimiter: u8) -> bool {
    let mut later_lines = record.iter().flat_map(|cell| cell.lines().skip(1));
    later_lines.any(|line| {
        line.bytes().any(|byte| byte.is_ascii_digit())
            && line.bytes().filter(|&byte| byte == delimiter).count() + 1 >= record.len().max(2)
    })
}

/// The parser leaves the quotes on a cell that has a space before them.
fn unquote(cell: &str) -> &str {
    let quoted = cell
        .strip_prefix(' ')
        .and_then(|rest| rest.trim().strip_prefix('"')?.strip_suffix('"'));
    quoted.unwrap_or(cell)
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::sample::select;

    use crate::table::formats::laws;
    use crate::table::tests::{options, refusal};

    #[test]
    fn delimited_text_obeys_the_format_laws() {
        laws::check_format(
            |matrix| laws::lines(matrix, ",").into_bytes(),
            "layout=matrix",
        );
        laws::check_format(
            |matrix| laws::lines(matrix, "  ").into_bytes(),
            "layout=matrix",
        );
        laws::check_format(
            |matrix| laws::lines(matrix, ";").replace('.', ",").into_bytes(),
            "layout=matrix",
        );
    }

    #[test]
    fn any_bytes_give_a_result_or_an_error() {
        let law = |file: Vec<u8>| {
            laws::check_any_bytes(&file, "");
            Ok(())
        };
        laws::runner(300)
            .run(&vec(any::<u8>(), 0..200), law)
            .unwrap();
    }

    #[test]
    fn any_jumble_of_cells_gives_a_result_or_choices_that_work() {
        let cells = select(vec![
            "",
            "1",
            "2",
            "3",
            "1",
            "2",
            "1.234",
            "1,5",
            "x",
            "y",
            "A",
            "B",
            "NA",
            "mean",
            "#",
            "mm",
            "\"",
            "温",
            "value",
            "suggestion",
        ]);
        let queries = select(vec![
            "",
            "",
            "block=all",
            "block=last",
            "layout=labelled&block=all",
            "layout=matrix&block=all",
            "value=2&block=all",
            "header=2",
            "header=1&layout=matrix",
            "header=none&axes=1,2",
            "where=1:1",
            "where=row:1&block=all",
        ]);
        let law = |(rows, between, query): (Vec<Vec<&str>>, &str, &str)| {
            let file: String = rows.iter().map(|row| row.join(between) + "\n").collect();
            laws::check_any_bytes(file.as_bytes(), query);
            laws::check_choices(file.as_bytes(), &[], &options(query));
            Ok(())
        };
        laws::runner(3000)
            .run(
                &(
                    vec(vec(cells, 0..6), 0..7),
                    select(vec![",", ";", " ", "\t"]),
                    queries,
                ),
                law,
            )
            .unwrap();
    }

    #[test]
    fn a_file_past_a_limit_is_refused() {
        assert!(refusal("1,".repeat(100_001), "").is_limit());
        assert!(refusal(("7,".repeat(1000) + "\n").repeat(1001), "").is_limit());
    }

    #[test]
    fn an_empty_or_binary_file_is_unreadable() {
        assert!(refusal(" \n", "").is_unreadable());
        assert!(refusal(b"\xd0\xcf\x11\xe0\0\0\x01", "").is_unreadable());
    }
}
