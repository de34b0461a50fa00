//! The parameters that say how to read a file.

use encoding_rs::Encoding;

use super::TableError;
use super::decimal::Mark;
use super::formats::Delimiter;

/// How to read a file, where the file alone does not say. Fill it with [`Options::set`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    /// The columns of coordinates, by name or number from 1; or names for a matrix's axes, rows first.
    pub axes: Option<Vec<String>>,
    /// The column of values, by name or number from 1.
    pub value: Option<String>,
    pub(super) sheet: Option<String>,
    pub(super) block: Option<BlockChoice>,
    pub(super) filters: Vec<String>,
    pub(super) missing: Vec<String>,
    pub(super) layout: Option<Layout>,
    pub(super) header: Option<Header>,
    pub(super) delimiter: Option<Delimiter>,
    pub(super) decimal: Option<Mark>,
    pub(super) encoding: Option<&'static Encoding>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum BlockChoice {
    Number(usize),
    Last,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// One point a row.
    Table,
    /// Every cell is a value.
    Matrix,
    /// A matrix whose first row and first column are coordinates.
    Labelled,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Header {
    Absent,
    Row(usize),
}

impl Options {
    /// The name of every option.
    pub const NAMES: [&str; 11] = [
        "axes",
        "value",
        "sheet",
        "block",
        "where",
        "missing",
        "layout",
        "header",
        "delimiter",
        "decimal",
        "encoding",
    ];

    /// Takes one option of a query or form, and returns false if it is not about tables.
    /// `where` and `missing` add up; any other replaces its earlier setting.
    pub fn set(&mut self, name: &str, text: &str) -> Result<bool, TableError> {
        let (text, word) = (text.trim(), text.trim().to_lowercase());
        let refuse = |accepted: &str| {
            TableError::invalid(format!("{name}= takes {accepted}, not \"{text}\""))
        };
        let number = word.parse().ok().filter(|&number: &usize| number > 0);
        match name {
            "axes" => {
                self.axes = Some(
                    split_names(text)
                        .ok_or_else(|| refuse("names or numbers with commas between"))?,
                )
            }
            "value" => self.value = Some(text.to_owned()),
            "sheet" => self.sheet = Some(text.to_owned()),
            "where" if text.contains(':') => self.filters.push(text.to_owned()),
            "where" => return Err(refuse("column:value")),
            "missing" => self.missing.push(text.to_owned()),
            "block" => {
                self.block = Some(match word.as_str() {
                    "last" => BlockChoice::Last,
                    "all" => BlockChoice::All,
                    _ => BlockChoice::Number(
                        number.ok_or_else(|| refuse("a number from 1, last or all"))?,
                    ),
                });
            }
            "header" => {
                self.header = Some(match word.as_str() {
                    "none" => Header::Absent,
                    _ => Header::Row(number.ok_or_else(|| refuse("a row number from 1, or none"))?),
                });
            }
            "layout" => {
                self.layout = Some(match word.as_str() {
                    "table" => Layout::Table,
                    "matrix" => Layout::Matrix,
                    "labelled" | "labeled" => Layout::Labelled,
                    _ => return Err(refuse("table, matrix or labelled")),
                });
            }
            "decimal" => {
                self.decimal = Some(match word.as_str() {
                    "point" | "." => Mark::Point,
                    "comma" | "," => Mark::Comma,
                    _ => return Err(refuse("point or comma")),
                });
            }
            "delimiter" => {
                self.delimiter = Some(
                    Delimiter::named(&word)
                        .ok_or_else(|| refuse("comma, semicolon, tab, bar or spaces"))?,
                );
            }
            "encoding" => {
                let encoding = Encoding::for_label_no_replacement(word.as_bytes());
                self.encoding = Some(
                    encoding.ok_or_else(|| refuse("a name such as windows-1252 or shift_jis"))?,
                );
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    /// Whether the options speak of columns, which only a table has.
    pub(super) fn picks_columns(&self) -> bool {
        self.value.is_some()
            || self
                .axes
                .iter()
                .flatten()
                .any(|axis| axis.parse::<usize>().is_ok())
    }
}

/// Splits as a CSV row, so that a name with a comma in it can be quoted.
fn split_names(text: &str) -> Option<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .trim(csv::Trim::All)
        .from_reader(text.as_bytes());
    let names = reader.records().next()?.ok()?;
    names
        .iter()
        .map(|name| (!name.is_empty()).then(|| name.to_owned()))
        .collect()
}
