//! The questions that keep a table's samples from being merged, and its other columns from
//! passing for samples.

use super::names;
use super::parting::Parting;
use crate::table::cells::number::{self, Kind};
use crate::table::error::{Choice, TableError, excerpt};
use crate::table::limits;
use crate::table::roles::frame::Frame;
use crate::table::roles::vocabulary::{is_identifier, is_spread};

/// No more columns than this are offered as the names of the samples.
const MOST_KEYS: usize = 8;

/// A table whose axes are settled.
pub struct Doubts<'a> {
    pub frame: &'a Frame<'a>,
    pub parting: &'a Parting<'a>,
    pub axes: &'a [usize],
    /// The columns that name each row's sample.
    pub keys: &'a [usize],
    /// Whether the axes were taken for their names alone.
    pub are_guessed: bool,
}

impl Doubts<'_> {
    /// The columns that hold numbers, and are no axis.
    pub fn results(&self) -> Vec<usize> {
        let has_numbers =
            |index: usize| (self.frame.rows.iter()).any(|row| row.kind(index) == Kind::Number);
        (self.frame.candidates())
            .filter(|&index| !self.axes.contains(&index) && has_numbers(index))
            .collect()
    }

    /// Adds the other ways to read a table to the question which column is its value.
    pub fn widen(&self, question: TableError) -> TableError {
        let (frame, results) = (self.frame, self.results());
        if results.len() < 2 || self.parting.is_complete {
            return question;
        }
        let mut choices = Vec::new();
        if !self.is_mostly_repeats() && names::mostly_differ(frame, &results) {
            if let Some(run @ [first, .., last]) = names::longest_run(frame, &results) {
                let span = format!("{}..{}", frame.selector(*first), frame.selector(*last));
                let [first, last] = [first, last].map(|&index| excerpt(frame.name(index)));
                let words = format!(
                    "The {} columns from {first} to {last} are samples",
                    run.len()
                );
                choices.push(self.parting.and(&span, words));
            }
            let words = format!("Each of the {} columns is a sample", results.len());
            choices.push(self.parting.and("columns", words));
        }
        let keys = self.possible_keys(&[]);
        choices.extend(self.offer(keys.filter(|&index| self.holds_names(index))));
        choices.extend(leading_axes(frame, None).filter(|_| self.are_guessed));
        let problem = "several columns hold numbers, and could be samples or different quantities";
        TableError::invalid(problem)
            .offering(choices.into_iter().chain(question.choices().to_vec()))
    }

    /// Refuses to take rows for one sample where they may be of several. Sites may differ a little
    /// from sample to sample, so a column of names is a sign even if no site comes twice.
    pub fn check_parted(&self, values: &[usize], is_wide: bool) -> Result<(), TableError> {
        if self.parting.is_complete {
            return Ok(());
        }
        let has_repeats = self.site_count() < self.frame.rows.len();
        let is_parted = is_wide || !self.keys.is_empty();
        let is_sign = |&index: &usize| has_repeats || !is_parted && self.holds_names(index);
        let choices = self.offer(self.possible_keys(values).filter(is_sign));
        if choices.is_empty() && !self.is_mostly_repeats() {
            return Ok(());
        }
        let problem = match has_repeats {
            true => "sites come more than once, so the rows may be of several samples",
            false => "a column sorts the rows into groups, which may be samples",
        };
        let whole = self.parting.completed(match is_parted {
            true => "Nothing else tells samples apart: a site was measured more than once",
            false => "All rows are of one sample",
        });
        Err(
            TableError::invalid(format!("{problem}. Name their column with sample="))
                .offering(choices.into_iter().chain([whole])),
        )
    }

    /// Refuses axes that were guessed, if another column before the value could be one too.
    pub fn check_axes(&self, value: usize) -> Result<(), TableError> {
        let frame = self.frame;
        let could_be_axis = |&index: &usize| {
            let name = frame.name(index);
            index < value && !is_identifier(name) && !is_spread(name) && frame.distinct(index) > 1
        };
        let others: Vec<usize> = self.results().into_iter().filter(could_be_axis).collect();
        if !self.are_guessed || others.is_empty() {
            return Ok(());
        }
        let ways = [self.axes.to_vec(), [self.axes, &others].concat()];
        Err(TableError::invalid(UNCLEAR_AXES).offering(ways.iter().map(|way| as_axes(frame, way))))
    }

    /// How many rows differ in their site or their sample.
    fn site_count(&self) -> usize {
        self.frame.combinations(&[self.axes, self.keys].concat())
    }

    /// Two samples with a few gaps repeat nearly half of their rows.
    fn is_mostly_repeats(&self) -> bool {
        3 * self.site_count() <= 2 * self.frame.rows.len()
    }

    /// The columns that sort the rows into groups, and tell apart some that share a site.
    fn possible_keys(&self, values: &[usize]) -> impl Iterator<Item = usize> {
        let (frame, sites) = (self.frame, self.site_count());
        let is_free =
            |index: &usize| !self.axes.contains(index) && values.binary_search(index).is_err();
        let groups = move |&index: &usize| {
            (2..=frame.rows.len() / 2).contains(&frame.distinct(index))
                && (sites == frame.rows.len()
                    || frame.combinations(&[self.axes, self.keys, &[index]].concat()) > sites)
        };
        frame.columns.iter().copied().filter(is_free).filter(groups)
    }

    /// Whether a column is full of words, dates or whole numbers, unlike one of measurements.
    fn holds_names(&self, index: usize) -> bool {
        self.frame.rows.iter().all(|row| {
            row.kind(index) != Kind::Empty
                && number::either(row.text(index)).is_none_or(|number| number.fract() == 0.0)
        })
    }

    fn offer(&self, keys: impl Iterator<Item = usize>) -> Vec<Choice> {
        let frame = self.frame;
        let choice = |index: usize| {
            let count = frame.distinct(index);
            let words = format!("{count} samples, by {}", frame.describe(index));
            self.parting.and(&frame.selector(index), words)
        };
        keys.take(MOST_KEYS).map(choice).collect()
    }
}

const UNCLEAR_AXES: &str =
    "it is not clear which columns are axes; list them with commas between in axes=";

/// The question which columns are axes, with the likeliest answer first.
pub fn ask_for_axes(frame: &Frame, value: Option<usize>) -> TableError {
    let free = frame.candidates().filter(|&index| Some(index) != value);
    let free: Vec<usize> = free.take(limits::AXES.most).collect();
    let each = frame.ask(UNCLEAR_AXES, "axes", &free);
    let leading = leading_axes(frame, value);
    let is_new = |choice: &&Choice| leading.as_ref().is_none_or(|own| own.value != choice.value);
    let others: Vec<Choice> = each.choices().iter().filter(is_new).cloned().collect();
    each.offering(leading.into_iter().chain(others))
}

/// The choice of the columns before a run of samples, or else before the value.
fn leading_axes(frame: &Frame, value: Option<usize>) -> Option<Choice> {
    let all: Vec<usize> = frame.candidates().collect();
    let run = names::longest_run(frame, &all).map(|run| run[0]);
    let end = value.or(run.filter(|&first| first > all[0]));
    let end = end.or(all.last().copied())?;
    let leading = &all[..all.partition_point(|&index| index < end)];
    (1..=limits::AXES.most)
        .contains(&leading.len())
        .then(|| as_axes(frame, leading))
}

fn as_axes(frame: &Frame, columns: &[usize]) -> Choice {
    let selectors: Vec<_> = columns.iter().map(|&index| frame.selector(index)).collect();
    let words: Vec<_> = columns.iter().map(|&index| frame.describe(index)).collect();
    let words = format!("The axes are {}", words.join(" and "));
    Choice::new("axes", selectors.join(","), words)
}
