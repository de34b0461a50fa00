//! Tries the choices of a refusal, so that only those that work are offered.

use super::cells::Content;
use super::error::{Choice, TableError};
use super::formats;
use super::options::{Delimiter, Options};

/// The trials of one refusal read at most this many bytes, and each counts as at least `LEAST_BYTES`.
/// Choices that are left over, or that lead through more than `MAX_QUESTIONS`, are taken on trust.
const MAX_BYTES: usize = 4 << 20;
const LEAST_BYTES: usize = 2 << 10;
const MAX_QUESTIONS: usize = 32;

pub fn read<T>(
    bytes: &[u8],
    options: &Options,
    interpret: impl Fn(Content, &Options) -> Result<T, TableError>,
) -> Result<T, TableError> {
    let attempt = |options: &Options| {
        // To ask again for what has been answered would go round in a circle.
        let is_idle = |choice: &Choice| match choice.parameter {
            "layout" => options.layout.is_some(),
            "delimiter" => {
                options.delimiter.is_some()
                    || Delimiter::named(&choice.value)
                        .is_none_or(|mark| !bytes.contains(&mark.byte()))
            }
            _ => false,
        };
        interpret(formats::read(bytes, options)?, options).map_err(|error| error.without(is_idle))
    };
    attempt(options).map_err(|error| {
        let mut trials = Trials {
            attempt: &|options| attempt(options).map(drop),
            left: MAX_BYTES / formats::unpacked_size(bytes).max(LEAST_BYTES),
        };
        error.keeping(|choice| trials.follow(options, choice, &[]))
    })
}

struct Trials<'a> {
    attempt: &'a dyn Fn(&Options) -> Result<(), TableError>,
    left: usize,
}

impl Trials<'_> {
    /// A choice works if the file is then read, or raises a new question that has a choice that works.
    fn follow(
        &mut self,
        options: &Options,
        choice: &Choice,
        settled: &[&str],
    ) -> Result<(), TableError> {
        let mut chosen = options.clone();
        chosen.set(choice.parameter, &choice.value)?;
        let Some(left) = self
            .left
            .checked_sub(1)
            .filter(|_| settled.len() < MAX_QUESTIONS)
        else {
            return Ok(());
        };
        self.left = left;
        let Err(error) = (self.attempt)(&chosen) else {
            return Ok(());
        };
        let settled = [settled, &[choice.parameter]].concat();
        let is_new = |next: &&Choice| {
            chosen != *options
                && (["missing", "extent", "sample"].contains(&next.parameter)
                    || !settled.contains(&next.parameter))
        };
        let works = (error.choices().iter().filter(is_new))
            .any(|next| self.follow(&chosen, next, &settled).is_ok());
        if works { Ok(()) } else { Err(error) }
    }
}
