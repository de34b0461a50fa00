//! Excel workbooks, streamed cell by cell so that a far-away cell costs nothing.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, SheetType, SheetVisible};

use crate::table::cells::names::same_name;
use crate::table::cells::sheet::Sheet;
use crate::table::cells::{Content, number};
use crate::table::error::{Choice, TableError};
use crate::table::limits;
use crate::table::options::Options;

type Workbook<'a> = calamine::Xlsx<Cursor<&'a [u8]>>;

pub fn read(bytes: &[u8], options: &Options) -> Option<Result<Content, TableError>> {
    bytes
        .starts_with(b"PK\x03\x04")
        .then(|| read_workbook(bytes, options))
}

fn read_workbook(bytes: &[u8], options: &Options) -> Result<Content, TableError> {
    check_unpacked_size(bytes)?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).map_err(damaged)?;
    let mut sheets: Vec<Sheet> = Vec::new();
    let (is_stale, mut visited) = (awaits_calculation(bytes), 0);
    for name in wanted_sheets(&workbook, options)? {
        sheets.push(read_sheet(
            &mut workbook,
            &name,
            options,
            is_stale,
            &mut visited,
        )?);
        limits::CELLS.check(sheets.iter().map(Sheet::cell_count).sum())?;
        limits::TEXT.check(sheets.iter().map(Sheet::text_length).sum())?;
    }
    Ok(Content::Sheets(sheets))
}

/// Libraries that write formulas store 0 as each result, and ask for a calculation on opening.
fn awaits_calculation(bytes: &[u8]) -> bool {
    let settings = zip::ZipArchive::new(Cursor::new(bytes))
        .ok()
        .and_then(|mut archive| io::read_to_string(archive.by_name("xl/workbook.xml").ok()?).ok());
    let flag = settings
        .as_deref()
        .and_then(|xml| xml.split_once("fullCalcOnLoad=")?.1.get(1..));
    flag.is_some_and(|flag| flag.starts_with(['1', 't']))
}

fn damaged(cause: impl std::fmt::Display) -> TableError {
    TableError::unreadable(format!(
        "the file is a zip archive, but no readable xlsx workbook: {cause}"
    ))
}

/// The sizes that the archive declares: of all its parts, and of those that are held in memory.
pub fn declared_sizes(bytes: &[u8]) -> Result<(usize, usize), TableError> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    let (mut total, mut strings) = (0_usize, 0_usize);
    for index in 0..archive.len() {
        let part = archive.by_index_raw(index).map_err(damaged)?;
        let size = usize::try_from(part.size()).unwrap_or(usize::MAX);
        let name = String::from_utf8_lossy(part.name_raw()).to_lowercase();
        total = total.saturating_add(size);
        if ["sharedstrings.xml", "styles.xml", "workbook.xml", ".rels"]
            .iter()
            .any(|ending| name.ends_with(ending))
        {
            strings = strings.saturating_add(size);
        }
    }
    Ok((total, strings))
}

/// Limits the declared sizes, then holds each part to its word.
fn check_unpacked_size(bytes: &[u8]) -> Result<(), TableError> {
    let (total, strings) = declared_sizes(bytes)?;
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
    limits::UNPACKED.check(total)?;
    limits::UNPACKED_STRINGS.check(strings)?;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(damaged)?;
        let declared = part.size();
        if io::copy(&mut part.take(declared + 1), &mut io::sink()).map_err(damaged)? > declared {
            return Err(damaged("a part is larger than it declares"));
        }
    }
    Ok(())
}

/// The sheet that the options name, or else every visible one.
fn wanted_sheets(workbook: &Workbook, options: &Options) -> Result<Vec<String>, TableError> {
    let sheets: Vec<_> = workbook
        .sheets_metadata()
        .iter()
        .filter(|sheet| sheet.typ == SheetType::WorkSheet)
        .collect();
    let Some(wanted) = &options.sheet else {
        limits::SHEETS.check(sheets.len())?;
        return Ok(sheets
            .iter()
            .filter(|sheet| sheet.visible == SheetVisible::Visible)
            .map(|sheet| sheet.name.clone())
            .collect());
    };
    let by_number = || sheets.get(wanted.parse::<usize>().ok()?.checked_sub(1)?);
    let sheet = sheets
        .iter()
        .find(|sheet| same_name(&sheet.name, wanted))
        .or_else(by_number)
        .ok_or_else(|| {
            let choices = sheets.iter().zip(1..).map(|(sheet, number)| {
                Choice::new(
                    "sheet",
                    &sheet.name,
                    format!("Sheet {number}, {}", sheet.name),
                )
            });
            TableError::invalid(format!("the workbook has no sheet \"{wanted}\"")).offering(choices)
        })?;
    Ok(vec![sheet.name.clone()])
}

/// `visited` counts cells over the whole workbook, empty ones too.
fn read_sheet(
    workbook: &mut Workbook,
    name: &str,
    options: &Options,
    is_stale: bool,
    visited: &mut usize,
) -> Result<Sheet, TableError> {
    let mut sheet = Sheet::new(name, None, options);
    let mut reader = workbook.worksheet_cells_reader(name).map_err(damaged)?;
    let (mut row_number, mut cells) = (0, Vec::<String>::new());
    let mut text_length = 0;
    while let Some(cell) = reader.next_cell_with_formula_metadata().map_err(damaged)? {
        *visited += 1;
        limits::CELLS.check(*visited)?;
        let has_no_result =
            cell.value == DataRef::Empty || is_stale && cell.value == DataRef::Float(0.0);
        let text = match cell.formula {
            Some(_) if has_no_result => number::UNCALCULATED.to_owned(),
            _ => text_of(&cell.value),
        };
        if text.is_empty() {
            continue;
        }
        text_length += text.len();
        limits::TEXT.check(text_length)?;
        let (row, column) = cell.pos;
        let (row, column) = (row as usize + 1, column as usize);
        if (row, column) < (row_number, cells.len()) {
            return Err(damaged("its cells are out of order"));
        }
        if row > row_number {
            sheet.push_row(row_number, cells.iter().map(String::as_str))?;
            cells.clear();
            row_number = row;
        }
        limits::COLUMNS.check(column)?;
        *visited += column - cells.len();
        cells.resize(column, String::new());
        cells.push(text);
    }
    sheet.push_row(row_number, cells.iter().map(String::as_str))?;
    Ok(sheet)
}

fn text_of(cell: &DataRef) -> String {
    match cell {
        DataRef::Empty => String::new(),
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number::spell(*number),
        DataRef::Bool(truth) => truth.to_string().to_uppercase(),
        DataRef::SharedString(text) => (*text).to_owned(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone()
        }
        DataRef::Error(error) => error.to_string(),
        DataRef::DateTime(time) if time.is_duration() || time.as_f64() < 1.0 => {
            let seconds = (time.as_f64() * 86_400.0).round() as i64;
            format!(
                "{}:{:02}:{:02}",
                seconds / 3600,
                seconds / 60 % 60,
                seconds % 60
            )
        }
        DataRef::DateTime(time) => {
            let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
            format!("{year:04}-{month:02}-{day:02}T{hour:02}:{minute:02}:{second:02}")
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{Cursor, Write};

    use crate::table::formats::laws;
    use crate::table::tests::{listing, offered, read, refusal};
    use crate::table::{KnownOutcome, Options, Takes, read_values};

    /// A workbook with these sheets, each given by its name and the XML of its rows.
    fn workbook(sheets: &[(&str, String)]) -> Vec<u8> {
        let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, xml: String| {
            archive
                .start_file(name, zip::write::SimpleFileOptions::default())
                .unwrap();
            archive.write_all(xml.as_bytes()).unwrap();
        };
        let link = |id: &str, kind: &str, target: &str| {
            let kinds = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
            format!(r#"<Relationship Id="{id}" Type="{kinds}/{kind}" Target="{target}"/>"#)
        };
        let (mut list, mut links) = (String::new(), String::new());
        for (name, rows) in sheets {
            list += &format!(r#"<sheet name="{name}" r:id="{name}"/>"#);
            links += &link(name, "worksheet", &format!("worksheets/{name}.xml"));
            add(
                &format!("xl/worksheets/{name}.xml"),
                format!("<worksheet><sheetData>{rows}</sheetData></worksheet>"),
            );
        }
        add(
            "_rels/.rels",
            format!(
                "<Relationships>{}</Relationships>",
                link("book", "officeDocument", "xl/workbook.xml")
            ),
        );
        add(
            "xl/workbook.xml",
            format!(r#"<workbook><sheets>{list}</sheets><calcPr fullCalcOnLoad="1"/></workbook>"#),
        );
        add(
            "xl/_rels/workbook.xml.rels",
            format!("<Relationships>{links}</Relationships>"),
        );
        archive.finish().unwrap().into_inner()
    }

    fn rows(csv: &str) -> String {
        let cell = |text: &str| match text.parse::<f64>() {
            Ok(number) if number.is_nan() => r#"<c t="e"><v>#N/A</v></c>"#.to_owned(),
            Ok(_) => format!("<c><v>{text}</v></c>"),
            Err(_) if text.starts_with("<c") => text.to_owned(),
            Err(_) => format!(r#"<c t="inlineStr"><is><t>{text}</t></is></c>"#),
        };
        csv.lines()
            .map(|line| {
                format!(
                    "<row>{}</row>",
                    line.split(',').map(cell).collect::<String>()
                )
            })
            .collect()
    }

    #[test]
    fn xlsx_obeys_the_format_laws() {
        laws::check_format(
            |matrix| workbook(&[("map", rows(&laws::lines(matrix, ",")))]),
            "layout=matrix",
        );
    }

    #[test]
    fn only_sheets_with_data_need_choosing() {
        let (notes, first) = (
            ("notes", rows("Operator,Ada\nSlot,3")),
            ("first", rows(",x,v\n,1,2\n,3,4")),
        );
        assert_eq!(
            listing(&read(workbook(&[notes.clone(), first.clone()]), "")),
            "1=2 3=4"
        );
        let file = workbook(&[notes, first, ("second", rows("x,v\n5,6\n7,8"))]);
        assert_eq!(offered(&refusal(&file, "")), "sheet=first sheet=second");
        assert_eq!(listing(&read(&file, "sheet=SECOND")), "5=6 7=8");
        assert_eq!(listing(&read(&file, "sheet=2")), "1=2 3=4");
    }

    #[test]
    fn a_formula_that_was_never_calculated_is_no_value() {
        let file = |result: &str| {
            workbook(&[(
                "map",
                rows(&format!("x,v,w\n1,2,5\n3,<c><f>2*4</f>{result}</c>,6")),
            )])
        };
        for result in ["<v>0</v>", "<v></v>", ""] {
            let error = refusal(file(result), "axes=x&value=v");
            assert!(
                error
                    .to_string()
                    .starts_with("row 3, column 2: its formula was never"),
                "{error}"
            );
            assert_eq!(listing(&read(file(result), "axes=x&value=w")), "1=5 3=6");
        }
        assert_eq!(
            listing(&read(file("<v>8</v>"), "axes=x&value=v")),
            "1=2 3=8"
        );
    }

    #[test]
    fn a_boolean_cell_is_a_pass_or_a_fail() {
        let [yes, no] = [1, 0].map(|bit| format!(r#"<c t="b"><v>{bit}</v></c>"#));
        let file = workbook(&[("map", rows(&format!("x,works\n1,{yes}\n2,{no}")))]);
        let options = Options {
            outcomes: vec![KnownOutcome {
                name: String::new(),
                takes: Takes::Trials,
            }],
            ..Options::default()
        };
        assert_eq!(
            listing(&read_values(&file, &[], &options).unwrap()),
            "1=pass 2=fail"
        );
    }

    #[test]
    fn a_far_away_cell_costs_nothing() {
        let far =
            r#"<row r="1048576"><c r="XFD1048576" t="inlineStr"><is><t>end</t></is></c></row>"#;
        assert_eq!(
            listing(&read(workbook(&[("map", rows("x,v\n1,2\n3,4") + far)]), "")),
            "1=2 3=4"
        );
    }

    #[test]
    fn the_size_that_a_part_declares_is_limited_and_checked() {
        let declaring = |size: u32| {
            let mut file = workbook(&[("map", rows("x,v\n1,2"))]);
            // The unpacked size lies 24 bytes into an entry of the central directory.
            let entry = file
                .windows(4)
                .position(|bytes| bytes == b"PK\x01\x02")
                .unwrap();
            file[entry + 24..][..4].copy_from_slice(&size.to_le_bytes());
            refusal(file, "")
        };
        assert!(declaring(1 << 30).is_limit());
        assert!(declaring(10).is_unreadable());
    }
}
