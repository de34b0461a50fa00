//! Allowed points drawn at random: a fixed sample of a window, or a neighbour of a point.

use std::collections::HashSet;

use rand::seq::index;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::constraint::Window;
use super::point::identity;
use super::search::Search;
use super::space::Space;
use super::{Axis, Point, Points};

/// The length of the Sobol sequence.
const SOBOL_POINTS: u32 = 1 << 16;
const WALKERS: usize = 32;
const STARTING_ATTEMPTS: usize = 10_000;
/// Rounds that the walkers take to forget where they started.
const WARM_UP_ROUNDS: usize = 16;
const NEARBY_ATTEMPTS: usize = 16;

/// Up to `count` distinct allowed points, spread evenly, and the same on every call.
pub(super) fn sample(search: &Search, count: usize) -> Points {
    let mut seen = HashSet::new();
    let mut is_new = |point: &Point| seen.insert(identity(point));
    let mut points: Vec<_> = sobol(search).filter(&mut is_new).take(count).collect();
    if points.len() < count {
        let walked = walk(search, &points).take(3 * count).filter(&mut is_new);
        points.extend(walked.take(count - points.len()));
    }
    Points::from_rows(search.space().axes.len(), points)
}

/// The allowed points of a scrambled Sobol sequence over the window.
fn sobol(search: &Search) -> impl Iterator<Item = Point> {
    (0..SOBOL_POINTS)
        .filter_map(|index| search.place(|axis| sobol_burley::sample(index, axis as u32, 0).into()))
}

/// Gibbs sampling, for an allowed set that is a tiny share of its window.
fn walk<'a>(search: &'a Search, known: &[Point]) -> impl Iterator<Item = Point> + use<'a> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let drawn = (0..STARTING_ATTEMPTS).filter_map(|_| {
        Search::shuffled(search.space(), *search.window(), &mut rng)?.draw(&mut rng)
    });
    let mut walkers: Vec<_> = known.iter().cloned().chain(drawn).take(WALKERS).collect();
    let warm_up = WARM_UP_ROUNDS * walkers.len();
    let visits = (0..walkers.len()).cycle().map(move |turn| {
        let walker = &mut walkers[turn];
        for _ in 0..walker.len().div_ceil(2) {
            if let Some(moved) = step(search, walker, &mut rng) {
                *walker = moved;
            }
        }
        walker.clone()
    });
    visits.skip(warm_up)
}

/// Draws a few axes afresh and holds the rest.
fn step(search: &Search, point: &[f64], rng: &mut impl Rng) -> Option<Point> {
    // One more axis than there are equalities moves along a line. Now and then yet another moves
    // with them, to travel along a thin slab.
    let moving = search.solved_count() + 1 + usize::from(rng.random_bool(0.125));
    let mut window = *search.window();
    for held in index::sample(rng, point.len(), point.len().saturating_sub(moving)) {
        window[held] = (point[held], point[held]);
    }
    Search::shuffled(search.space(), window, rng)?.draw(rng)
}

/// A random allowed point other than `point`, within about `radius` of each range from it.
pub(super) fn nearby(
    space: &Space,
    point: &[f64],
    radius: f64,
    rng: &mut impl Rng,
) -> Option<Point> {
    (0..NEARBY_ATTEMPTS).find_map(|_| {
        let mut window: Window = space.whole();
        for ((interval, axis), &value) in window.iter_mut().zip(&space.axes).zip(point) {
            *interval = reach(axis, value, radius, rng);
        }
        Search::shuffled(space, window, rng)?
            .draw(rng)
            .filter(|found| found != point)
    })
}

fn reach(axis: &Axis, value: f64, radius: f64, rng: &mut impl Rng) -> (f64, f64) {
    if axis.is_category() {
        return if rng.random::<f64>() < radius {
            axis.bounds
        } else {
            (value, value)
        };
    }
    let moved = |offset: f64| axis.from_unit(axis.to_unit(value) + offset);
    // An interval cannot cross the seam of a circle, so one of its two pieces is drawn.
    let turn = axis.period().map_or(0.0, |_| {
        let drawn = moved(radius * rng.random_range(-1.0..=1.0));
        axis.beside(axis.snap(drawn), drawn) - drawn
    });
    let [low, high] = [-radius, radius].map(|offset| axis.clamp(moved(offset) + turn));
    match &axis.levels {
        // A radius shorter than a step would otherwise never move this axis.
        Some(levels) if low == high && rng.random_bool(0.5) => {
            let (index, count) = (levels.nearest(low), levels.count());
            if axis.is_closed() {
                let next = levels.get((index + count - 1 + rng.random_range(0..3)) % count);
                return (next, next);
            }
            (
                levels.get(index.saturating_sub(1)),
                levels.get((index + 1).min(count - 1)),
            )
        }
        _ => (low, high),
    }
}
