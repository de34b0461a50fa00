//! Why a file was refused, and what would make it readable.

use std::fmt;

/// More choices than this would bury the message.
pub(super) const MAX_CHOICES: usize = 64;

/// A file that cannot be read, or can be read in more than one way.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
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
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Choice {
    /// The option that picks it, such as `block`.
    pub parameter: &'static str,
    /// What to set that option to, such as `2`.
    pub value: String,
    /// What would then be read, in words that need no knowledge of the options.
    pub description: String,
    /// Whether several such choices may be joined with commas, as the columns of `axes` may.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub combines: bool,
}

/// A cell of a file: its row from 1, and its index in that row from 0.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Place {
    pub row: u32,
    index: u32,
}

impl Place {
    pub fn new(row: usize, index: usize) -> Self {
        Self {
            row: row as u32,
            index: index as u32,
        }
    }
}

impl Choice {
    pub(crate) fn new(
        parameter: &'static str,
        value: impl ToString,
        description: impl ToString,
    ) -> Self {
        Self {
            parameter,
            value: value.to_string(),
            description: description.to_string(),
            combines: false,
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

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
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

    /// Places the error in a cell, if the file has cells.
    pub(super) fn at(mut self, place: Option<Place>) -> Self {
        if let Some(Place { row, index }) = place {
            self.message = format!("row {row}, column {}: {}", index + 1, self.message);
            (self.row, self.column) = (Some(row as usize), Some(index as usize + 1));
        }
        self
    }

    pub(crate) fn offering(mut self, choices: impl IntoIterator<Item = Choice>) -> Self {
        self.choices = choices.into_iter().take(MAX_CHOICES).collect();
        self
    }

    pub(super) fn without(mut self, is_idle: impl Fn(&Choice) -> bool) -> Self {
        self.choices.retain(|choice| !is_idle(choice));
        self
    }

    /// Drops the choices that fail their `trial`. The first failure is told if it may be what the
    /// user is after: a part of the file that cannot be read, or the reason why no choice is left.
    pub(super) fn keeping(mut self, mut trial: impl FnMut(&Choice) -> Result<(), Self>) -> Self {
        let mut failure = None;
        self.choices.retain(|choice| {
            let Err(error) = trial(choice) else {
                return true;
            };
            // A column with a fault of its own is the likeliest to be the one meant.
            if failure.is_none()
                || choice.parameter == "value" && error.column == choice.value.parse().ok()
            {
                failure = Some((choice.clone(), error));
            }
            false
        });
        if let Some((
            Choice {
                parameter, value, ..
            },
            error,
        )) = failure
            && (["block", "sheet", "value"].contains(&parameter)
                || self.choices.is_empty() && self.row.is_none() && parameter != "delimiter")
            && error.message != self.message
        {
            self.message += &format!(". With {parameter}={value}, {}", error.message);
            if self.choices.is_empty() {
                (self.cause, self.row, self.column) = (error.cause, error.row, error.column);
            }
        }
        self
    }
}

impl fmt::Display for TableError {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(&self.message)?;
        for (position, choice) in self.choices.iter().enumerate() {
            let lead = if position == 0 { ". Choose from:" } else { ";" };
            write!(
                formatter,
                "{lead} {}={} ({})",
                choice.parameter, choice.value, choice.description
            )?;
        }
        Ok(())
    }
}

/// A file's own text, cut short enough to stand in a message.
pub(super) fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
