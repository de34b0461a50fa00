//! Why a domain was refused, or something defined on one: a point, a view or a calibration.

use std::fmt::Display;

/// A refusal that says where the fault is and what would be accepted.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct DomainError {
    pointer: String,
    message: String,
    is_limit: bool,
}

impl DomainError {
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self {
            pointer: String::new(),
            message: message.into(),
            is_limit: false,
        }
    }

    pub(super) fn too_many(what: &str, found: impl Display, limit: usize) -> Self {
        let message = format!("{found} {what} are too many: the limit is {limit}");
        Self {
            is_limit: true,
            ..Self::invalid(message)
        }
    }

    /// Refuses a count above its limit.
    pub(crate) fn check_count(what: &str, found: usize, limit: usize) -> Result<(), Self> {
        if found > limit {
            return Err(Self::too_many(what, found, limit));
        }
        Ok(())
    }

    /// Places the fault inside the field or item `key`, so calls go from the inside out.
    pub(crate) fn at(mut self, key: impl Display) -> Self {
        let key = key.to_string().replace('~', "~0").replace('/', "~1");
        self.pointer = format!("/{key}{}", self.pointer);
        self
    }

    /// The JSON pointer of the fault, relative to what was parsed.
    pub fn pointer(&self) -> &str {
        &self.pointer
    }

    /// Whether the input was too large, as opposed to wrong.
    pub fn is_limit(&self) -> bool {
        self.is_limit
    }
}

/// Refuses `field` with `rule` unless the rule holds.
pub(crate) fn require(holds: bool, field: &str, rule: &str) -> Result<(), DomainError> {
    let refusal = || DomainError::invalid(rule).at(field);
    holds.then_some(()).ok_or_else(refusal)
}

/// Converts each item of the list `field`, pointing at the first that is refused.
pub(crate) fn convert_each<'a, T, U>(
    field: &str,
    items: &'a [T],
    mut convert: impl FnMut(&'a T) -> Result<U, DomainError>,
) -> Result<Vec<U>, DomainError> {
    let indexed = items.iter().enumerate();
    indexed
        .map(|(index, item)| convert(item).map_err(|error| error.at(index).at(field)))
        .collect()
}

/// Names for a message: the first few, quoted.
pub(crate) fn quoted<'a>(names: impl ExactSizeIterator<Item = &'a str>) -> String {
    const SHOWN: usize = 20;
    let rest = if names.len() > SHOWN { ", …" } else { "" };
    let shown: Vec<_> = names.take(SHOWN).map(|name| format!("`{name}`")).collect();
    shown.join(", ") + rest
}
