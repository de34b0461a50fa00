//! Why a file was refused, and what would make it readable.

use std::fmt::Write;

/// More choices than this would bury the message.
pub(super) const MAX_CHOICES: usize = 64;

/// A file that cannot be read, or can be read in more than one way.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[error("{message}")]
pub struct TableError {
    cause: Cause,
    message: String,
    row: Option<usize>,
    column: Option<usize>,
    choices: Vec<Choice>,
}

#[derive(Debug, Clone, Copy, PartialEq)]
enum Cause {
    Unreadable,
    Limit,
    Invalid,
}

/// One way to read an ambiguous file.
#[derive(Debug, Clone, PartialEq, serde::Serialize)]
pub struct Choice {
    /// The option that picks it, such as `block`.
    pub parameter: &'static str,
    /// What to set that option to, such as `2`.
    pub value: String,
    /// What would then be read, with its labels and ranges.
    pub description: String,
}

impl Choice {
    pub(super) fn new(
        parameter: &'static str,
        value: impl ToString,
        description: impl ToString,
    ) -> Self {
        Self {
            parameter,
            value: value.to_string(),
            description: description.to_string(),
        }
    }
}

impl TableError {
    /// The row at fault, counted from 1 as an editor or spreadsheet shows it.
    pub fn row(&self) -> Option<usize> {
        self.row
    }

    /// The column at fault, counted from 1.
    pub fn column(&self) -> Option<usize> {
        self.column
    }

    /// The ways in which the file could be read. The message lists them too.
    pub fn choices(&self) -> &[Choice] {
        &self.choices
    }

    /// Whether the file is past a limit of size.
    pub fn is_limit(&self) -> bool {
        self.cause == Cause::Limit
    }

    /// Whether the bytes are damaged or in no format that we read.
    pub fn is_unreadable(&self) -> bool {
        self.cause == Cause::Unreadable
    }

    pub(super) fn unreadable(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::Unreadable,
            ..Self::invalid(message)
        }
    }

    pub(super) fn limit(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::Limit,
            ..Self::invalid(message)
        }
    }

    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self {
            cause: Cause::Invalid,
            message: message.into(),
            row: None,
            column: None,
            choices: Vec::new(),
        }
    }

    pub(super) fn in_row(mut self, row: usize) -> Self {
        self.message = format!("row {row}: {}", self.message);
        self.row = Some(row);
        self
    }

    /// Places the error in the cell at `index`, counted from 0, of a row.
    pub(super) fn in_cell(mut self, row: usize, index: usize) -> Self {
        self.message = format!("row {row}, column {}: {}", index + 1, self.message);
        (self.row, self.column) = (Some(row), Some(index + 1));
        self
    }

    pub(super) fn offering(mut self, choices: impl IntoIterator<Item = Choice>) -> Self {
        self.choices = choices.into_iter().take(MAX_CHOICES).collect();
        for (position, choice) in self.choices.iter().enumerate() {
            let lead = if position == 0 { ". Choose from:" } else { ";" };
            let Choice {
                parameter,
                value,
                description,
            } = choice;
            let _ = write!(self.message, "{lead} {parameter}={value} ({description})");
        }
        self
    }
}

/// A file's own text, cut short enough to stand in a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}

/// The least and greatest of some numbers, in words.
pub(super) fn span(numbers: impl IntoIterator<Item = f64>) -> Option<String> {
    let (least, greatest) = numbers.into_iter().fold(
        (f64::INFINITY, f64::NEG_INFINITY),
        |(least, greatest), number| (least.min(number), greatest.max(number)),
    );
    (least <= greatest).then(|| {
        format!(
            "{} to {}",
            super::number::spell(least),
            super::number::spell(greatest)
        )
    })
}
