//! Colours, pens and the paths that they draw, as SVG writes them.

use std::fmt;

/// A place on the page: right, then down.
pub type Spot = [f32; 2];

/// Red, green and blue. It displays as six hexadecimal digits.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Rgb(pub [u8; 3]);

pub(crate) const WHITE: Rgb = Rgb([255, 255, 255]);
pub(crate) const INK: Rgb = Rgb([28, 32, 40]);
pub(crate) const FAINT_INK: Rgb = Rgb([96, 104, 116]);
pub(crate) const RULE: Rgb = Rgb([228, 231, 235]);

impl Rgb {
    /// The colour a share of the way to another.
    pub fn mixed(self, other: Self, share: f32) -> Self {
        let mix = |from: u8, to: u8| f32::from(from) * (1.0 - share) + f32::from(to) * share;
        Self([0, 1, 2].map(|channel| mix(self.0[channel], other.0[channel]).round() as u8))
    }
}

impl fmt::Display for Rgb {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let [red, green, blue] = self.0;
        write!(formatter, "{red:02x}{green:02x}{blue:02x}")
    }
}

/// How an area is filled.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fill {
    /// Plain.
    Solid(Rgb),
    /// Pale and striped: a guess.
    Hatched(Rgb),
    /// What lies under it shows through.
    Sheer(Rgb),
}

/// How a line is drawn.
#[derive(Debug, Clone, Copy)]
pub struct Pen {
    pub(super) colour: Rgb,
    pub(super) width: f32,
    pub(super) dashes: &'static str,
    pub(super) has_rim: bool,
}

impl Pen {
    /// An unbroken line.
    pub const fn new(colour: Rgb, width: f32) -> Self {
        Self {
            colour,
            width,
            dashes: "none",
            has_rim: false,
        }
    }

    /// With dashes and gaps of these lengths, such as `"6 4"`.
    pub const fn dashed(self, dashes: &'static str) -> Self {
        Self { dashes, ..self }
    }

    /// With a light rim, so that it shows on any colour.
    pub const fn rimmed(mut self) -> Self {
        self.has_rim = true;
        self
    }
}

/// The path through some spots. Paths are joined as text is.
pub fn line(spots: impl IntoIterator<Item = Spot>) -> String {
    let steps = spots.into_iter().enumerate();
    let step = |(index, [x, y]): (usize, Spot)| {
        format!("{}{x:.1} {y:.1}", if index == 0 { 'M' } else { ' ' })
    };
    steps.map(step).collect()
}

/// The path around what lies between two places across and two places down.
pub fn rectangle([[left, right], [top, bottom]]: [[f32; 2]; 2]) -> String {
    format!("M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}z")
}

/// The path around an upright ellipse.
pub fn ellipse([x, y]: Spot, [across, down]: [f32; 2]) -> String {
    let [left, right] = [x - across, x + across].map(|end| format!("{end:.2} {y:.1}"));
    let arc = format!("A{across:.2} {down:.2} 0 0 0 ");
    format!("M{left}{arc}{right}{arc}{left}z")
}
