//! Where a file's points lie in the domain: `extent=`, and the question when they miss it.

use crate::numeric;
use crate::table::cells::column::{Column, KnownAxis};
use crate::table::cells::names::same_name;
use crate::table::cells::number::{self, spell};
use crate::table::error::{Choice, TableError};
use crate::table::options::{Options, join_names};

/// Ranges that share less than this of the longer are likely in different units.
const LEAST_OVERLAP: f64 = 0.01;

/// Moves each axis that `extent=` names, so that its lowest and highest levels lie there.
pub fn apply(
    axes: &mut [(String, Column)],
    known: &[KnownAxis],
    options: &Options,
) -> Result<(), TableError> {
    for (name, [first, last]) in &options.extent {
        let is_log = known
            .iter()
            .any(|axis| axis.is_log && same_name(&axis.name, name))
            && first.min(*last) > 0.0;
        let Some((_, Column::Numbers(numbers))) =
            axes.iter_mut().find(|(own, _)| same_name(own, name))
        else {
            return Err(TableError::invalid(format!(
                "extent= names \"{name}\", which is no numeric axis"
            )));
        };
        let range =
            numeric::range(numbers.iter().copied()).filter(|&range| range != (*first, *last));
        let Some((low, high)) = range else { continue };
        for number in numbers {
            let share = if high > low {
                (*number / 2.0 - low / 2.0) / (high / 2.0 - low / 2.0)
            } else {
                0.0
            };
            let by_ratio = || first.powf(1.0 - share) * last.powf(share);
            *number = if is_log {
                number::between(by_ratio(), 0.0, 0.0)
            } else {
                number::between(*first, *last, share)
            };
        }
    }
    Ok(())
}

/// Refuses coordinates that miss the domain.
pub fn check_coordinates(
    axes: &[(String, Column)],
    known: &[KnownAxis],
    options: &Options,
) -> Result<(), TableError> {
    let misses = Span::all(known.iter().zip(axes)).filter(|span| match span.is_given(options) {
        true => span.overlap() < 0.0,
        false => span.overlap() < LEAST_OVERLAP,
    });
    refuse(
        "the prior misses the domain",
        misses.collect(),
        None,
        options,
    )
}

/// Refuses indices, unless they plainly are the domain's coordinates. `down` is the axis along a matrix's side.
pub fn check_indices<'a>(
    axes: impl Iterator<Item = (&'a KnownAxis, &'a (String, Column))>,
    down: Option<&str>,
    options: &Options,
) -> Result<(), TableError> {
    let fits = |&Span { axis, own, bounds }: &Span| {
        let counts_cells = ["row", "column", "index"].contains(&axis.name.as_str())
            || axis.name.starts_with("axis_");
        own == bounds
            || counts_cells
                && !axis.is_lettered
                && (own.0 == bounds.0 || own.0 < bounds.0 && bounds.1 <= own.1)
    };
    let misses = Span::all(axes).filter(|span| !span.is_given(options) && !fits(span));
    refuse(
        "the file only counts its cells, and does not say where they lie",
        misses.collect(),
        down,
        options,
    )
}

/// The file's range and the domain's, on an axis where both vary.
struct Span<'a> {
    axis: &'a KnownAxis,
    own: (f64, f64),
    bounds: (f64, f64),
}

impl<'a> Span<'a> {
    fn all(
        axes: impl Iterator<Item = (&'a KnownAxis, &'a (String, Column))>,
    ) -> impl Iterator<Item = Self> {
        axes.filter_map(|(axis, (_, column))| {
            let Column::Numbers(numbers) = column else {
                return None;
            };
            let (own, bounds) = (numeric::range(numbers.iter().copied())?, axis.bounds?);
            (own.0 < own.1 && bounds.0 < bounds.1).then_some(Self { axis, own, bounds })
        })
    }

    fn is_given(&self, options: &Options) -> bool {
        options
            .extent
            .iter()
            .any(|(name, _)| same_name(name, &self.axis.name))
    }

    /// As a share of the longer range; below zero if they do not meet.
    fn overlap(&self) -> f64 {
        let warp = |at: f64| match self.axis.is_log {
            true => if at > 0.0 { at } else { self.bounds.0 / 2.0 }.ln(),
            false => at,
        };
        let [first, last, low, high] =
            [self.own.0, self.own.1, self.bounds.0, self.bounds.1].map(warp);
        (last.min(high) - first.max(low)) / (last - first).max(high - low)
    }
}

fn refuse(
    problem: &str,
    misses: Vec<Span>,
    down: Option<&str>,
    options: &Options,
) -> Result<(), TableError> {
    if misses.is_empty() {
        return Ok(());
    }
    let words = |(first, last): (f64, f64)| format!("from {} to {}", spell(first), spell(last));
    let choice = |lead: &str, ends: &dyn Fn(&Span) -> (f64, f64)| {
        let kept = options
            .extent
            .iter()
            .filter(|(name, _)| misses.iter().all(|span| !same_name(name, &span.axis.name)));
        let kept = kept.map(|(name, [first, last])| (name, (*first, *last)));
        let all = kept.chain(misses.iter().map(|span| (&span.axis.name, ends(span))));
        let value = join_names(
            all.map(|(name, (first, last))| format!("{name}:{}:{}", spell(first), spell(last))),
        );
        let ranges: Vec<_> = misses
            .iter()
            .map(|span| format!("{} {}", span.axis.name, words(ends(span))))
            .collect();
        Choice::new("extent", value, format!("{lead}: {}", ranges.join(", ")))
    };
    let is_down = |span: &Span| down == Some(&span.axis.name) && !span.axis.is_lettered;
    let flipped = |span: &Span| {
        if is_down(span) {
            (span.bounds.1, span.bounds.0)
        } else {
            span.bounds
        }
    };
    let choices = [
        Some(choice("It covers the whole domain", &|span| span.bounds)),
        misses.iter().any(is_down).then(|| {
            choice(
                "It covers the whole domain as a picture does, with its first row at the top",
                &flipped,
            )
        }),
        misses
            .iter()
            .all(|span| span.overlap() >= 0.0)
            .then(|| choice("It lies where its own numbers say", &|span| span.own)),
    ];
    let ranges = misses.iter().map(|span| {
        format!(
            "{} runs {} in the file, and {} in the domain",
            span.axis.name,
            words(span.own),
            words(span.bounds)
        )
    });
    let message = format!(
        "{problem}: {}. Say where its first and last points lie with extent=",
        ranges.collect::<Vec<_>>().join("; ")
    );
    Err(TableError::invalid(message).offering(choices.into_iter().flatten()))
}
