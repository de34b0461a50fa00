//! Why a request is turned down, and where in it the cause lies.

use std::fmt::Display;

use serde::Serialize;
use uuid::Uuid;

use super::Shown;
use crate::domain::DomainError;
use crate::table::{Choice, TableError};

/// Input that cannot be accepted. Nothing of a refused request is stored.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{detail}")]
pub struct Refusal {
    /// The kind of fault.
    pub fault: Fault,
    /// The cause, and what would be accepted.
    pub detail: String,
    /// Where the cause lies.
    pub context: Box<Context>,
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// It is not JSON, or not a table.
    Unreadable,
    /// It can be read, but breaks a rule.
    Invalid,
    /// It is past a limit.
    TooLarge,
    /// It contradicts what is stored.
    Conflict,
    /// It names something that the campaign does not have.
    Missing,
}

/// What a program needs to point a person at the cause of a refusal.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Context {
    /// A JSON pointer into the request's body.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pointer: Option<String>,
    /// The query parameter, or the field of a form.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub parameter: Option<String>,
    /// The row of a file, counted from 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<usize>,
    /// The column of a file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub column: Option<serde_json::Value>,
    /// The ways in which an ambiguous file could be read.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub choices: Vec<Choice>,
    /// The entries that contradict stored readings.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub conflicts: Vec<Conflict>,
}

/// An entry of a tell that contradicts, or may repeat, a stored reading.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Conflict {
    /// Its row, if it came in a file.
    pub row: Option<usize>,
    /// The suggestion that it answers.
    pub suggestion: Option<Uuid>,
    /// The stored observation.
    pub observation: Uuid,
    /// The stored value.
    pub old: Shown,
    /// The value sent; null for a failure.
    pub new: Option<Shown>,
}

impl Refusal {
    /// A refusal that points nowhere in particular.
    pub fn new(fault: Fault, detail: impl Display) -> Self {
        Self {
            fault,
            detail: detail.to_string(),
            context: Box::default(),
        }
    }

    /// The field at `pointer` breaks a rule.
    pub fn invalid(pointer: &str, detail: impl Display) -> Self {
        Self::new(Fault::Invalid, detail).within(pointer)
    }

    /// The field at `pointer` is past a limit.
    pub fn too_large(pointer: &str, detail: impl Display) -> Self {
        Self::new(Fault::TooLarge, detail).within(pointer)
    }

    /// The same refusal, seen from a document in which its subject lies at `pointer`.
    pub fn within(mut self, pointer: &str) -> Self {
        self.context
            .pointer
            .get_or_insert_default()
            .insert_str(0, pointer);
        self
    }

    /// Blames a query parameter or a form's field, in place of a JSON field.
    pub fn in_parameter(mut self, name: &str) -> Self {
        self.context.pointer = None;
        self.context.parameter = Some(name.to_owned());
        self
    }

    /// Blames a file's row, in the column that is named like the JSON field.
    pub fn in_row(mut self, row: usize) -> Self {
        let pointer = self.context.pointer.take().unwrap_or_default();
        self.context.column = pointer.rsplit_once('/').map(|(_, field)| field.into());
        self.context.row = Some(row);
        self.detail = format!("row {row}: {}", self.detail);
        self
    }
}

/// Refuses the field at `pointer`, unless its `rule` holds.
pub(super) fn require(holds: bool, pointer: &str, rule: &str) -> Result<(), Refusal> {
    if holds {
        Ok(())
    } else {
        Err(Refusal::invalid(pointer, rule))
    }
}

impl From<DomainError> for Refusal {
    fn from(error: DomainError) -> Self {
        let fault = if error.is_limit() {
            Fault::TooLarge
        } else {
            Fault::Invalid
        };
        Self::new(fault, &error).within(error.pointer())
    }
}

impl From<TableError> for Refusal {
    fn from(error: TableError) -> Self {
        let fault = match (error.is_limit(), error.is_unreadable()) {
            (true, _) => Fault::TooLarge,
            (false, true) => Fault::Unreadable,
            (false, false) => Fault::Invalid,
        };
        let mut refusal = Self::new(fault, &error);
        refusal.context.row = error.row();
        refusal.context.column = error.column().map(|column| serde_json::json!(column));
        refusal.context.choices = error.choices().to_vec();
        refusal
    }
}
