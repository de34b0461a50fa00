//! The tiles of a grid, where the strips of its two axes cross.

use super::Tile;
use super::limit::Limit;
use crate::domain::levels::Levels;
use crate::domain::polygon::rectangle;
use crate::domain::{Axis, Grid};

/// The places around one, the nearest first.
const AROUND: [[isize; 2]; 8] = [
    [-1, 0],
    [1, 0],
    [0, -1],
    [0, 1],
    [-1, -1],
    [1, -1],
    [-1, 1],
    [1, 1],
];

/// Where the levels of a grid come from.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    /// They are the axis's own, or spread evenly over a continuous one.
    Axis,
    /// They are a choice among the axis's own.
    Thinned,
    /// They are those of points that the user listed.
    Listed,
}

/// One side of a grid, without a break from end to end.
pub(super) struct Strips {
    pub strips: Vec<Strip>,
    pub origin: Origin,
}

pub(super) struct Strip {
    /// The grid's level. Each end and each shore of a gap has a strip with none.
    pub level: Option<usize>,
    pub centre: f64,
    pub span: (f64, f64),
}

impl Strips {
    pub fn new(axis: &Axis, grid: &Grid, side: usize, origin: Origin) -> Self {
        let ruler = Ruler::of(axis);
        let places: Vec<_> = grid.levels[side]
            .iter()
            .map(|&at| ruler.place(at))
            .collect();
        let gaps: Vec<_> = places.windows(2).map(|pair| pair[1] - pair[0]).collect();
        let step = axis.step().filter(|_| origin == Origin::Axis);
        let joined = |gap: usize| {
            let width = *gaps.get(gap)?;
            let is_join = match step {
                Some(step) => width < 1.5 * step,
                None => origin == Origin::Thinned || grid.joins[side][gap],
            };
            is_join.then_some(width)
        };
        let usual = step.unwrap_or_else(|| gaps.iter().copied().fold(f64::INFINITY, f64::min));

        let mut centres = Vec::new();
        for (level, &place) in places.iter().enumerate() {
            let (before, after) = (level.checked_sub(1).and_then(joined), joined(level));
            let pitch = before.or(after).unwrap_or(usual);
            centres.extend(before.is_none().then_some((None, place - pitch)));
            centres.push((Some(level), place));
            centres.extend(after.is_none().then_some((None, place + pitch)));
        }
        let border = |after: usize| {
            let inner = after.clamp(1, centres.len() - 1);
            let (from, to) = (centres[inner - 1].1, centres[inner].1);
            ruler.value((from + to) / 2.0 + (after as f64 - inner as f64) * (to - from))
        };
        let strips = centres
            .iter()
            .enumerate()
            .map(|(index, &(level, place))| Strip {
                level,
                centre: ruler.value(place),
                span: (border(index), border(index + 1)),
            });
        Self {
            strips: strips.collect(),
            origin,
        }
    }
}

/// Measures halfway by ratios on a log axis, unless its levels are a step apart.
#[derive(Clone, Copy)]
struct Ruler {
    is_log: bool,
}

impl Ruler {
    fn of(axis: &Axis) -> Self {
        Self {
            is_log: axis.is_log() && axis.step().is_none(),
        }
    }

    fn place(self, value: f64) -> f64 {
        if self.is_log { value.ln() } else { value }
    }

    fn value(self, place: f64) -> f64 {
        if self.is_log { place.exp() } else { place }
    }
}

/// How far an axis reaches: a continuous one to its bounds, and levels half a step beyond theirs.
/// One that goes round reaches for one turn, with its seam between the `outermost` cells.
pub(super) fn reach(axis: &Axis, outermost: (f64, f64)) -> (f64, f64) {
    let ruler = Ruler::of(axis);
    let beyond = |levels: &Levels, end: usize, next: usize| {
        let [end, next] = [end, next].map(|level| ruler.place(levels.get(level)));
        ruler.value(end + (end - next) / 2.0)
    };
    match (&axis.levels, axis.period().filter(|_| axis.is_closed())) {
        (Some(levels), _) if levels.count() > 1 => {
            let last = levels.count() - 1;
            (beyond(levels, 0, 1), beyond(levels, last, last - 1))
        }
        (None, Some(period)) => {
            let middle = (outermost.0 + outermost.1) / 2.0;
            (middle - period / 2.0, middle + period / 2.0)
        }
        _ => axis.bounds(),
    }
}

/// A tile for each cell. Where the limit cuts off a cell but not all of its ground, the cell next
/// to it gets that tile too, so that a site is covered to its edge.
pub(super) fn tiles(grid: &Grid, sides: &[Strips; 2], limit: &Limit) -> Vec<Tile> {
    let [columns, rows] = sides.each_ref().map(|side| &side.strips);
    let cell_at =
        |column: usize, row: usize| grid.cell([columns.get(column)?.level?, rows.get(row)?.level?]);
    let tile = |column: usize, row: usize| {
        let strips = [&columns[column], &rows[row]];
        let heir = || {
            let beside = |[right, up]: [isize; 2]| {
                cell_at(
                    column.checked_add_signed(right)?,
                    row.checked_add_signed(up)?,
                )
            };
            let nearest = AROUND.into_iter().find_map(beside);
            nearest.filter(|_| limit.cuts_off(strips.map(|strip| strip.centre)))
        };
        let cell = cell_at(column, row).or_else(heir)?;
        let frame = [0, 1].map(|side| {
            let ((from, to), (low, high)) = (strips[side].span, limit.frame[side]);
            (from.max(low), to.min(high))
        });
        frame.iter().all(|(from, to)| from < to).then(|| Tile {
            cell,
            ring: rectangle(frame),
        })
    };
    let places =
        (0..columns.len()).flat_map(|column| (0..rows.len()).map(move |row| (column, row)));
    places
        .filter_map(|(column, row)| tile(column, row))
        .collect()
}
