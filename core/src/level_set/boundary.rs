//! Where the target set begins or ends along one axis, for each setting of the others.

use indexmap::IndexMap;
use serde::Serialize;

use super::Fit;
use crate::domain::{Axis, Point, Points};
use crate::numeric::Fingerprint;

/// The share of crossings that an interval leaves out at each end.
const TAIL: f64 = 0.05;
/// Between cells the surface is predicted again, until a line has this many points, or all lines
/// together have that many.
const POINTS_A_LINE: usize = 128;
const MOST_POINTS: usize = 100_000;

/// One place where the best guess changes along a line, or the news that the line has none.
#[derive(Clone, Debug, PartialEq)]
pub struct Crossing {
    /// The line's first cell, which gives the setting of the other axes.
    pub line: Point,
    /// Where the guess changes.
    pub at: Option<f64>,
    /// A 90% interval for that; with no crossing, the stretch that could still hold one. An end that
    /// may lie beyond the line is absent.
    pub interval: [Option<f64>; 2],
    /// Where the target set lies.
    pub target: Lying,
    /// Whether the line is 95% sure to be as `target` says on both sides, or all along.
    pub is_sure: bool,
}

/// Where on a line the target set lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Lying {
    /// At lower coordinates than the crossing.
    Below,
    /// At higher ones.
    Above,
    /// All along it.
    Everywhere,
    /// Not on it.
    Nowhere,
}

impl Lying {
    /// The name that the API uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Below => "below",
            Self::Above => "above",
            Self::Everywhere => "everywhere",
            Self::Nowhere => "nowhere",
        }
    }
}

/// Why there is no boundary along an axis.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoBoundary {
    /// The axis has no low and high end.
    #[error("`{0}` is a category or a periodic axis, and a boundary runs along one with two ends")]
    Unordered(String),
    /// The cells are scattered, or held at one value of it.
    #[error(
        "no two cells differ in `{0}` alone: give a resolution, or a slice that leaves it free"
    )]
    NoLines(String),
}

/// How far one point lies inside the target set, and what that is at worst and at best.
#[derive(Clone, Copy, Debug)]
struct Depth {
    guess: f64,
    least: f64,
    most: f64,
}

impl Fit {
    /// The crossings on every line of `cells` that runs `along` an axis, in the order of the cells.
    pub fn boundary(&self, cells: &Points, along: usize) -> Result<Vec<Crossing>, NoBoundary> {
        let axis = &self.problem().domain.axes()[along];
        if axis.is_category() || axis.period().is_some() {
            return Err(NoBoundary::Unordered(axis.name().to_owned()));
        }
        let mut lines = lines(cells, along, axis);
        if lines.is_empty() {
            return Err(NoBoundary::NoLines(axis.name().to_owned()));
        }
        let mut points = Points::new(cells.dimension());
        for (first, places) in &mut lines {
            let parts = POINTS_A_LINE
                .div_ceil(places.len())
                .min(MOST_POINTS / cells.len());
            *places = subdivided(places, parts.max(1));
            let mut point = first.clone();
            for &place in &*places {
                point[along] = axis.from_unit(place);
                points.push(&point);
            }
        }
        let mut depths = self.depths(&points).into_iter();
        let of_line = |(line, places): (Point, Vec<f64>)| {
            let depths: Vec<Depth> = depths.by_ref().take(places.len()).collect();
            crossings(&line, &places, &depths)
        };
        let in_units = |crossing: Crossing| Crossing {
            at: crossing.at.map(|at| axis.from_unit(at)),
            interval: crossing.interval.map(|end| Some(axis.from_unit(end?))),
            ..crossing
        };
        Ok(lines.into_iter().flat_map(of_line).map(in_units).collect())
    }

    /// Of several outcomes, the one that lies least deep counts.
    fn depths(&self, points: &Points) -> Vec<Depth> {
        let deepest = Depth {
            guess: f64::INFINITY,
            least: f64::INFINITY,
            most: f64::INFINITY,
        };
        let mut depths = vec![deepest; points.len()];
        for surface in &self.surfaces {
            let (belief, spread) = (&surface.belief, surface.blend().spread());
            let sds = belief.sds_for(TAIL);
            for (depth, at) in depths.iter_mut().zip(surface.marginals_at(points)) {
                let (guess, margin) = (belief.target.depth(at.mean) / spread, sds * at.sd / spread);
                *depth = Depth {
                    guess: depth.guess.min(guess),
                    least: depth.least.min(guess - margin),
                    most: depth.most.min(guess + margin),
                };
            }
        }
        depths
    }
}

/// For each set of cells that differ in one axis alone: the first, and their rising shares of that axis.
fn lines(cells: &Points, along: usize, axis: &Axis) -> Vec<(Point, Vec<f64>)> {
    let mut lines: IndexMap<Fingerprint, (Point, Vec<f64>)> = IndexMap::new();
    for cell in cells.iter() {
        let others = Fingerprint::default()
            .with_numbers(&cell[..along])
            .with_numbers(&cell[along + 1..]);
        let (_, places) = lines
            .entry(others)
            .or_insert_with(|| (cell.to_vec(), Vec::new()));
        places.push(axis.to_unit(cell[along]));
    }
    lines.retain(|_, (_, places)| places.len() > 1);
    lines
        .values_mut()
        .for_each(|(_, places)| places.sort_by(f64::total_cmp));
    lines.into_values().collect()
}

fn subdivided(places: &[f64], parts: usize) -> Vec<f64> {
    let between = |pair: &[f64]| {
        let (from, step) = (pair[0], (pair[1] - pair[0]) / parts as f64);
        (0..parts).map(move |part| from + step * part as f64)
    };
    places
        .windows(2)
        .flat_map(between)
        .chain(places.last().copied())
        .collect()
}

/// The crossings of one line, at least one, in the units of its `places`.
fn crossings(line: &Point, places: &[f64], depths: &[Depth]) -> Vec<Crossing> {
    let is_in = |point: usize| depths[point].guess > 0.0;
    let is_decided = |&point: &usize| depths[point].least > 0.0 || depths[point].most < 0.0;
    let root = |from: usize, to: usize, of: fn(Depth) -> f64| {
        let (start, end) = (of(depths[from]), of(depths[to]));
        places[from] + (places[to] - places[from]) * start / (start - end)
    };
    let where_doubt_begins = |decided: usize, next: usize| match is_in(decided) {
        true => root(decided, next, |depth| depth.least),
        false => root(decided, next, |depth| depth.most),
    };
    let interval = |before: Option<usize>, after: Option<usize>| {
        [
            before.map(|point| where_doubt_begins(point, point + 1)),
            after.map(|point| where_doubt_begins(point, point - 1)),
        ]
    };
    let around = |first: usize, last: usize| {
        (
            (0..=first).rfind(is_decided),
            (last..places.len()).find(is_decided),
        )
    };

    let changes =
        Vec::from_iter((1..places.len()).filter(|&point| is_in(point - 1) != is_in(point)));
    let mut found = Vec::new();
    for stretch in changes.chunk_by(|&a, &b| around(a - 1, a) == around(b - 1, b)) {
        let (before, after) = around(stretch[0] - 1, stretch[0]);
        let is_sure = before
            .zip(after)
            .is_some_and(|(before, after)| is_in(before) != is_in(after));
        // A guess that wavers between two decided sides has crossed once.
        let middle = stretch.len() / 4 * 2;
        let kept = if is_sure {
            &stretch[middle..=middle]
        } else {
            stretch
        };
        found.extend(kept.iter().map(|&point| Crossing {
            line: line.clone(),
            at: Some(root(point - 1, point, |depth| depth.guess)),
            interval: interval(before, after),
            target: if is_in(point) {
                Lying::Above
            } else {
                Lying::Below
            },
            is_sure,
        }));
    }
    if found.is_empty() {
        let mut doubtful = (0..places.len()).filter(|point| !is_decided(point));
        let ends = doubtful
            .next()
            .map(|first| around(first, doubtful.next_back().unwrap_or(first)));
        found.push(Crossing {
            line: line.clone(),
            at: None,
            interval: ends.map_or([None; 2], |(before, after)| interval(before, after)),
            target: if is_in(0) {
                Lying::Everywhere
            } else {
                Lying::Nowhere
            },
            is_sure: ends.is_none(),
        });
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    type Row = (Option<f64>, [Option<f64>; 2], Lying, bool);

    /// Along the whole numbers, with a margin of one each way.
    fn of(guesses: &[f64]) -> Vec<Row> {
        let places = Vec::from_iter((0..guesses.len()).map(|place| place as f64));
        let depth = |&guess: &f64| Depth {
            guess,
            least: guess - 1.0,
            most: guess + 1.0,
        };
        let found = crossings(
            &Vec::new(),
            &places,
            &Vec::from_iter(guesses.iter().map(depth)),
        );
        found
            .into_iter()
            .map(|one| (one.at, one.interval, one.target, one.is_sure))
            .collect()
    }

    #[test]
    fn a_window_has_two_crossings_each_between_the_ends_of_its_band() {
        let rising = (Some(0.5), [Some(0.25), Some(0.75)], Lying::Above, true);
        let falling = (Some(2.25), [Some(2.125), Some(2.375)], Lying::Below, true);
        assert_eq!(of(&[-2.0, 2.0, 2.0, -6.0]), [rising, falling]);
    }

    #[test]
    fn a_guess_that_wavers_between_decided_sides_crosses_once() {
        let found = of(&[-1.5, 0.5, -0.5, 1.5]);
        assert_eq!(
            found,
            [(Some(0.75), [Some(0.25), Some(2.75)], Lying::Above, true)]
        );
    }

    #[test]
    fn an_interval_that_reaches_the_end_of_the_line_is_open() {
        assert_eq!(
            of(&[-0.5, 1.5]),
            [(Some(0.25), [None, Some(0.75)], Lying::Above, false)]
        );
        assert_eq!(
            of(&[-1.5, -0.5]),
            [(None, [Some(0.5), None], Lying::Nowhere, false)]
        );
        assert_eq!(
            of(&[2.0, 3.0]),
            [(None, [None, None], Lying::Everywhere, true)]
        );
    }
}
