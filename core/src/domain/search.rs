//! Finds allowed points by settling one axis at a time and narrowing the rest.
//!
//! Narrowing is what makes a thin set reachable: blind draws never land on a simplex, and almost
//! never in the corner that a tight budget leaves of a large product.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt};

use super::constraint::{Constraint, Narrowing, Window, eliminate};
use super::space::Space;
use super::{MAX_CELLS, Point, Points};

const NARROWING_ROUNDS: usize = 32;
/// A listing gives up after this much work, counted in terms of constraints: about a second.
const LISTING_EFFORT: usize = 100_000_000;
/// The work of one step of a listing, apart from its constraints.
const STEP_EFFORT: usize = 30;

/// A search of one window.
pub(super) struct Search<'a> {
    space: &'a Space,
    window: Window,
    /// The open axes. Continuous ones come last, since they can meet any equality exactly.
    order: Vec<usize>,
    /// Axes that an equality determines from those before them.
    solved: Vec<(usize, Constraint)>,
}

/// The values to try on each axis. `None` stands for every level.
pub(super) type Ticks = [Option<Vec<f64>>];

impl<'a> Search<'a> {
    /// A search in the order of the axes, or `None` if the window is plainly empty.
    pub fn new(space: &'a Space, window: Window) -> Option<Self> {
        Self::in_order(space, window, (0..space.axes.len()).collect())
    }

    /// A search in a random order, so that no axis always has the first choice.
    pub fn shuffled(space: &'a Space, window: Window, rng: &mut impl Rng) -> Option<Self> {
        let mut order: Vec<_> = (0..space.axes.len()).collect();
        order.shuffle(rng);
        Self::in_order(space, window, order)
    }

    fn in_order(space: &'a Space, window: Window, mut order: Vec<usize>) -> Option<Self> {
        order.retain(|&axis| window[axis].0 < window[axis].1);
        order.sort_by_key(|&axis| space.axes[axis].is_continuous());
        let solved = eliminate(&space.constraints, &order);
        let search = Self {
            space,
            window,
            order,
            solved,
        };
        Some(Self {
            window: search.narrow(space.crop_to_region(window)?)?,
            ..search
        })
    }

    pub fn space(&self) -> &'a Space {
        self.space
    }

    /// The window, less what the rules plainly exclude.
    pub fn window(&self) -> &Window {
        &self.window
    }

    /// Whether there is a choice to make on this axis.
    pub fn is_free(&self, axis: usize) -> bool {
        let (low, high) = self.window[axis];
        low < high && !self.is_solved(axis)
    }

    /// The number of independent equalities.
    pub fn solved_count(&self) -> usize {
        self.solved.len()
    }

    fn is_solved(&self, axis: usize) -> bool {
        self.solved.iter().any(|(solved, _)| *solved == axis)
    }

    /// One attempt at a random allowed point.
    pub fn draw(&self, rng: &mut impl Rng) -> Option<Point> {
        let settled = self.order.iter().try_fold(self.window, |window, &axis| {
            self.settle(
                window,
                axis,
                self.space.axes[axis].pick(window[axis], rng.random()),
            )
        });
        self.point(&settled?)
    }

    /// The point at the given share of each free axis, if it is allowed.
    pub fn place(&self, share: impl Fn(usize) -> f64) -> Option<Point> {
        let mut window = self.window;
        for &axis in self.order.iter().filter(|&&axis| self.is_free(axis)) {
            let value = self.space.axes[axis].pick(window[axis], share(axis));
            window[axis] = (value, value);
        }
        self.point(&self.narrow(window)?)
    }

    /// Every allowed combination of the ticks, last axis fastest, unless there are too many.
    pub fn list(&self, ticks: &Ticks) -> Option<Points> {
        let terms: usize = self
            .space
            .constraints
            .iter()
            .map(Constraint::term_count)
            .sum();
        let mut steps_left = LISTING_EFFORT / (STEP_EFFORT + terms);
        let mut found = Points::new(self.space.axes.len());
        self.extend(&self.order, self.window, ticks, &mut found, &mut steps_left)?;
        Some(if self.order.is_sorted() {
            found
        } else {
            found.sorted()
        })
    }

    fn extend(
        &self,
        open: &[usize],
        window: Window,
        ticks: &Ticks,
        found: &mut Points,
        steps_left: &mut usize,
    ) -> Option<()> {
        let Some((&axis, rest)) = open.split_first() else {
            if let Some(point) = self.point(&window) {
                found.push(&point);
            }
            return (found.len() <= MAX_CELLS).then_some(());
        };
        self.choices(axis, window[axis], ticks)
            .try_for_each(|value| {
                *steps_left = steps_left.checked_sub(1)?;
                match self.settle(window, axis, value) {
                    Some(window) => self.extend(rest, window, ticks, found, steps_left),
                    None => Some(()),
                }
            })
    }

    fn choices<'t>(
        &'t self,
        index: usize,
        (low, high): (f64, f64),
        ticks: &'t Ticks,
    ) -> Box<dyn Iterator<Item = f64> + 't> {
        let axis = &self.space.axes[index];
        match (&ticks[index], &axis.levels) {
            (Some(ticks), _) => {
                let first = ticks.partition_point(|&tick| tick < low - axis.rounding(low));
                let last = high + axis.rounding(high);
                Box::new(
                    ticks[first..]
                        .iter()
                        .copied()
                        .take_while(move |&tick| tick <= last),
                )
            }
            (None, Some(levels)) => Box::new(levels.between(low, high).map(|i| levels.get(i))),
            (None, None) => Box::new(std::iter::once(axis.snap(low.midpoint(high)))),
        }
    }

    fn settle(&self, mut window: Window, axis: usize, value: f64) -> Option<Window> {
        window[axis] = (value, value);
        self.narrow(window)
    }

    fn narrow(&self, mut window: Window) -> Option<Window> {
        // The first equality solved is one of the constraints, unchanged.
        let derived = self.solved.iter().skip(1).map(|(_, equality)| equality);
        for _ in 0..NARROWING_ROUNDS {
            let mut is_settled = true;
            for constraint in self.space.constraints.iter().chain(derived.clone()) {
                match constraint.narrow(&mut window, &self.space.axes) {
                    Narrowing::Empty => return None,
                    Narrowing::Narrowed => is_settled = false,
                    Narrowing::Settled => {}
                }
            }
            if is_settled {
                break;
            }
        }
        (!self.space.misses_region(&window)).then_some(window)
    }

    /// The point that a window has closed on, if it is allowed.
    fn point(&self, window: &Window) -> Option<Point> {
        let value = |(index, axis): (usize, &super::Axis)| {
            let (low, high) = window[index];
            let is_computed = self.is_solved(index) || low < high;
            if is_computed {
                axis.snap(low.midpoint(high))
            } else {
                low
            }
        };
        let point: Point = self.space.axes.iter().enumerate().map(value).collect();
        self.space.admits(&point).then_some(point)
    }
}
