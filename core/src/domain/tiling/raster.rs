//! The cells of a regular grid as pixels.

use super::strips::{Origin, Strips};
use crate::domain::Grid;
use crate::domain::levels::tidy;

/// The most pixels in a raster, counting those between its cells.
pub const MAX_PIXELS: usize = 1_000_000;
/// A level may miss the centre of its pixel by this share of one, as rounded coordinates do.
const ROUNDED: f64 = 0.02;
/// Levels chosen from a finer grid cannot be evenly spaced, but each lies in its own pixel.
const THINNED: f64 = 0.5;

/// Pixels of one size, north up.
#[derive(Debug, Clone, PartialEq)]
pub struct Raster {
    /// The outer corner of the pixel at the top left.
    pub corner: [f64; 2],
    /// A pixel's width and height.
    pub pixel: [f64; 2],
    /// The number of columns, and of rows.
    pub size: [usize; 2],
    /// The cell of each pixel, row by row from the top.
    pub cells: Vec<Option<usize>>,
}

/// Pixels along one side.
struct Line {
    pitch: f64,
    ends: [f64; 2],
    /// The grid's level in each pixel, rising.
    levels: Vec<Option<usize>>,
}

impl Raster {
    pub(super) fn new(grid: &Grid, sides: &[Strips; 2]) -> Option<Self> {
        let (columns, rows) = (Line::new(&sides[0])?, Line::new(&sides[1])?);
        let size = [columns.levels.len(), rows.levels.len()];
        let pixels = rows.levels.iter().rev().flat_map(|&row| {
            let columns = columns.levels.iter();
            columns.map(move |&column| grid.cell([column?, row?]))
        });
        (size[0].saturating_mul(size[1]) <= MAX_PIXELS).then(|| Self {
            corner: [columns.ends[0], rows.ends[1]],
            pixel: [columns.pitch, rows.pitch],
            size,
            cells: pixels.collect(),
        })
    }
}

impl Line {
    fn new(side: &Strips) -> Option<Self> {
        let strips: Vec<_> = side.strips.iter().filter(|it| it.level.is_some()).collect();
        let (first, last) = (strips.first()?.centre, strips.last()?.centre);
        let widths = strips.iter().map(|strip| strip.span.1 - strip.span.0);
        let steps = ((last - first) * strips.len() as f64 / widths.sum::<f64>()).round();
        if !(1.0..MAX_PIXELS as f64).contains(&steps) {
            return None;
        }
        let pitch = (last - first) / steps;
        let slack = match side.origin {
            Origin::Thinned => THINNED,
            Origin::Axis | Origin::Listed => ROUNDED,
        };
        let mut levels = vec![None; steps as usize + 1];
        for strip in strips {
            let (place, width) = ((strip.centre - first) / pitch, strip.span.1 - strip.span.0);
            let fits = (place - place.round()).abs() <= slack
                && (width / pitch - 1.0).abs() <= 2.0 * slack;
            let pixel = &mut levels[place.round() as usize];
            if !fits || pixel.is_some() {
                return None;
            }
            *pixel = strip.level;
        }
        let magnitude = first.abs().max(last.abs());
        Some(Self {
            pitch: tidy(pitch, magnitude / steps),
            ends: [first - pitch / 2.0, last + pitch / 2.0].map(|end| tidy(end, magnitude)),
            levels,
        })
    }
}
