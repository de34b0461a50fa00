//! What `sample=` says tells one sample from the next.

use crate::table::error::Choice;
use crate::table::options::{Options, join_names};

/// The items of `sample=`, by what they mean.
#[derive(Default)]
pub struct Parting<'a> {
    given: &'a [String],
    /// `blocks`: each block of numbers is a sample.
    pub by_blocks: bool,
    /// `columns`: each column of numbers that is no axis is a sample.
    pub by_columns: bool,
    /// `3..52`: so is each column from the one to the other.
    pub span: Option<(&'a str, &'a str)>,
    /// The columns that name each row's sample, or the axis of an array that counts them.
    pub keys: Vec<&'a str>,
    /// `none`: nothing else tells samples apart, so a site that comes twice was measured twice.
    pub is_complete: bool,
}

impl<'a> Parting<'a> {
    pub fn of(options: &'a Options) -> Self {
        let mut parting = Self {
            given: &options.sample,
            ..Self::default()
        };
        for item in &options.sample {
            let span = (item.split_once("..")).filter(|(first, last)| {
                !first.is_empty() && !last.is_empty() && !last.starts_with('.')
            });
            match item.to_lowercase().as_str() {
                "blocks" => parting.by_blocks = true,
                "columns" => parting.by_columns = true,
                "none" => parting.is_complete = true,
                _ if span.is_some() => parting.span = span,
                _ => parting.keys.push(item),
            }
        }
        parting
    }

    /// Whether each of some columns is a sample.
    pub fn is_wide(&self) -> bool {
        self.by_columns || self.span.is_some()
    }

    /// Whether it speaks of columns, which only a table has.
    pub fn picks_columns(&self) -> bool {
        self.is_wide() || !self.keys.is_empty()
    }

    /// The choice to add an item to those given.
    pub fn and(&self, item: &str, description: impl ToString) -> Choice {
        let items = self.given.iter().map(String::as_str).chain([item]);
        Choice::new("sample", join_names(items), description)
    }

    /// The choice to say that there is nothing to add.
    pub fn completed(&self, description: &str) -> Choice {
        self.and("none", description)
    }
}
