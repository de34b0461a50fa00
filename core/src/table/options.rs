//! The parameters that say how to read a file.

use encoding_rs::Encoding;

use super::error::{Choice, TableError};
use super::limits;

/// How to read a file, where the file alone does not say. Fill it with [`Options::set`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Options {
    /// The columns of coordinates, by name or number from 1; or names for a matrix's axes, rows first.
    pub axes: Option<Vec<String>>,
    /// The column of values, by name or number from 1.
    pub value: Option<String>,
    /// What the campaign measures; by default one number. The campaign sets this, not the user.
    pub outcomes: Vec<KnownOutcome>,
    /// Those of them that the file is of, by name. By default its headings say.
    pub outcome: Vec<String>,
    /// What tells a history's samples apart.
    pub(super) sample: Vec<String>,
    pub(super) sheet: Option<String>,
    pub(super) block: Option<BlockChoice>,
    pub(super) filters: Vec<String>,
    pub(super) missing: Vec<String>,
    pub(super) layout: Option<Layout>,
    pub(super) header: Option<Header>,
    pub(super) delimiter: Option<Delimiter>,
    pub(super) decimal: Option<Mark>,
    pub(super) encoding: Option<&'static Encoding>,
    pub(super) dates: Option<Dates>,
    /// For each axis by name, where its lowest and its highest level lie.
    pub(super) extent: Vec<(String, [f64; 2])>,
}

/// Something that the campaign measures, of which the file may hold values.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct KnownOutcome {
    /// Matched to a column's name as an axis's is. A campaign's only one may have none.
    pub name: String,
    /// What its values may be.
    pub takes: Takes,
}

/// The values that an outcome takes. Wherever a number will do, so will a limit.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Takes {
    /// Any number.
    #[default]
    Numbers,
    /// Those above zero, as on a log scale.
    PositiveNumbers,
    /// Passes and fails, or in a prior numbers.
    Trials,
    /// Whatever the file holds, since there is no campaign yet.
    Anything,
}

impl Takes {
    pub(super) fn admits_trials(self) -> bool {
        matches!(self, Self::Trials | Self::Anything)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Delimiter {
    Tab,
    Semicolon,
    Bar,
    Comma,
    /// Any run of spaces and tabs.
    Spaces,
}

impl Delimiter {
    /// Commas and spaces come last, since they also occur inside numbers and names.
    pub const BY_PRECEDENCE: [(Self, &str, &str); 5] = [
        (Self::Tab, "tab", "\t"),
        (Self::Semicolon, "semicolon", ";"),
        (Self::Bar, "bar", "|"),
        (Self::Comma, "comma", ","),
        (Self::Spaces, "space", " "),
    ];

    pub fn named(word: &str) -> Option<Self> {
        let is_it = |&(_, name, mark): &(Self, &str, &str)| {
            word == mark || word.trim_end_matches('s') == name
        };
        Some(Self::BY_PRECEDENCE.into_iter().find(is_it)?.0)
    }

    pub fn byte(self) -> u8 {
        Self::BY_PRECEDENCE[self as usize].2.as_bytes()[0]
    }

    pub fn choices() -> [Choice; 5] {
        Self::BY_PRECEDENCE.map(|(_, name, _)| {
            Choice::new(
                "delimiter",
                name,
                format!("The cells are parted by {name}s"),
            )
        })
    }
}

/// The character before a number's decimals.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Mark {
    Point,
    Comma,
}

impl Mark {
    pub fn character(self) -> char {
        match self {
            Self::Point => '.',
            Self::Comma => ',',
        }
    }
}

/// How `measured_at` is written.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Dates {
    DayFirst,
    MonthFirst,
    YearFirst,
    /// A spreadsheet's count of days.
    Serial,
    /// It is no time, and goes into the metadata.
    Text,
}

impl Dates {
    pub const NAMED: [(&str, Self); 5] = [
        ("dmy", Self::DayFirst),
        ("mdy", Self::MonthFirst),
        ("ymd", Self::YearFirst),
        ("serial", Self::Serial),
        ("text", Self::Text),
    ];
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum BlockChoice {
    Number(usize),
    Last,
    All,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Layout {
    /// One point a row.
    Table,
    /// Every cell is a value.
    Matrix,
    /// A matrix whose first row and first column are coordinates.
    Labelled,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Header {
    Absent,
    Row(usize),
}

impl Options {
    /// The name of every option.
    pub const NAMES: [&str; 15] = [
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
        "dates",
        "extent",
        "sample",
        "outcome",
    ];

    /// Takes one option of a query or form, and returns false if it is not about tables.
    /// `missing` adds up, and so does `where` on other columns; any other replaces its earlier setting.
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
            "sample" => {
                self.sample = split_names(text)
                    .filter(|items| items.len() <= limits::AXES.most)
                    .ok_or_else(|| refuse("a column, FIRST..LAST, columns, blocks or none"))?;
            }
            "outcome" => {
                self.outcome = split_names(text)
                    .ok_or_else(|| refuse("an outcome's name, or several with commas between"))?
            }
            "sheet" => self.sheet = Some(text.to_owned()),
            "where" if text.contains(':') => {
                self.filters
                    .retain(|other| other.split(':').next() != text.split(':').next());
                self.filters.push(text.to_owned());
            }
            "where" => return Err(refuse("column:value")),
            "missing" if self.missing.iter().any(|other| other == text) => {}
            "missing" => self.missing.push(text.to_owned()),
            "dates" => {
                let found = Dates::NAMED.into_iter().find(|(name, _)| *name == word);
                self.dates = Some(
                    found
                        .ok_or_else(|| refuse("dmy, mdy, ymd, serial or text"))?
                        .1,
                );
            }
            "extent" => {
                let extent =
                    split_names(text).and_then(|axes| axes.iter().map(|axis| span(axis)).collect());
                self.extent =
                    extent.ok_or_else(|| refuse("axis:first:last, with commas between axes"))?;
            }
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

    /// Refuses `sample=` for a file that has to be of one sample.
    pub(super) fn check_one_sample(&self) -> Result<(), TableError> {
        if self.sample.is_empty() {
            return Ok(());
        }
        Err(TableError::invalid(
            "sample= is for a series' history; pick one sample with where=, block= or value=",
        ))
    }

    /// The outcomes that `outcome=` names, or else all.
    pub(super) fn wanted_outcomes(&self) -> impl Iterator<Item = &KnownOutcome> + Clone {
        let is_wanted = |known: &&KnownOutcome| {
            self.outcome.is_empty()
                || self
                    .outcome
                    .iter()
                    .any(|name| name.to_lowercase() == known.name.to_lowercase())
        };
        self.outcomes.iter().filter(is_wanted)
    }

    /// That outcome, if there is just one.
    pub(super) fn sole_outcome(&self) -> Option<&KnownOutcome> {
        let mut wanted = self.wanted_outcomes();
        wanted.next().filter(|_| wanted.next().is_none())
    }

    /// What that one takes.
    pub(super) fn takes(&self) -> Takes {
        self.sole_outcome()
            .map_or(Takes::Numbers, |outcome| outcome.takes)
    }

    /// Whether the options speak of columns, which only a table has.
    pub(super) fn picks_columns(&self) -> bool {
        self.value.is_some()
            || self
                .axes
                .iter()
                .flatten()
                .any(|axis| column_number(axis).is_some())
    }

    /// Whether the user says that what looks like a filler is real.
    pub(super) fn denies_fillers(&self) -> bool {
        self.missing
            .iter()
            .any(|filler| filler.eq_ignore_ascii_case("none"))
    }
}

/// The number in `3`, or in `#3`, which is for when another column is called 3.
pub fn column_number(text: &str) -> Option<usize> {
    text.strip_prefix('#').unwrap_or(text).parse().ok()
}

fn span(text: &str) -> Option<(String, [f64; 2])> {
    let mut parts = text.rsplitn(3, ':').map(str::trim);
    let mut number = || parts.next()?.parse::<f64>().ok();
    let (last, first) = (number()?, number()?);
    (last - first)
        .is_finite()
        .then_some((parts.next()?.to_owned(), [first, last]))
}

/// The list that `axes=` or `extent=` would split into these names.
pub fn join_names(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let quoted = |name: &str| match name.contains([',', '"']) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name.to_owned(),
    };
    names
        .into_iter()
        .map(|name| quoted(name.as_ref()))
        .collect::<Vec<_>>()
        .join(",")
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
