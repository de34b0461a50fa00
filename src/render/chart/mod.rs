//! A plot with its title, axes and legend. It knows nothing of what it shows.

mod font;
mod legend;
mod picture;
mod scale;
mod style;
mod text;
mod units;

pub use legend::{Legend, Ramp, Symbol};
pub use picture::Picture;
pub use scale::{Scale, level_text, spell};
pub(crate) use style::{FAINT_INK, INK, RULE, WHITE};
pub use style::{Fill, Pen, Rgb, Spot, ellipse, line, rectangle};
pub use units::{axis_title, title, with_unit};

use text::{Anchor, Lettering};

const MARGIN: f32 = 22.0;
const TICK: Lettering = Lettering::sized(11.5);
const AXIS_NAME: Lettering = Lettering::sized(13.5);
const LONGEST_LABEL: f32 = 130.0;
/// The least room that a tick's label takes along its axis.
const LABEL_PITCH: f32 = 15.0;
const SLANT: f32 = 40.0;

/// A plot that is being drawn.
pub struct Chart {
    /// The page.
    pub picture: Picture,
    /// Across, then up.
    pub scales: [Scale; 2],
    /// What will stand beside the plot.
    pub legend: Legend,
}

impl Chart {
    /// How far the top of a plot is from the top of its page.
    pub const HEADING_HEIGHT: f32 = 78.0;

    /// An empty plot of this size, with its axes.
    pub fn new(mut scales: [Scale; 2], [width, height]: [f32; 2]) -> Self {
        let [across, up] = [(0, width), (1, height)].map(|(side, length)| {
            let ticks = scales[side].ticks(LABEL_PITCH / length).into_iter();
            let fitted = ticks.map(|(value, label)| (value, TICK.fit(&label, LONGEST_LABEL)));
            fitted.collect::<Vec<_>>()
        });
        let widest = |ticks: &[(f64, String)]| {
            let widths = ticks.iter().map(|(_, label)| TICK.width(label));
            widths.fold(0.0, f32::max)
        };
        let is_crowded = across.windows(2).any(|pair| {
            (scales[0].place(pair[1].0) - scales[0].place(pair[0].0)) * width < widest(pair) + 6.0
        });
        let ((drop, reach), below, lettering) = match is_crowded {
            true => (
                SLANT.to_radians().sin_cos(),
                11.0,
                TICK.set(Anchor::End, SLANT),
            ),
            false => ((0.0, 0.5), 16.0, TICK.set(Anchor::Middle, 0.0)),
        };
        let left = (MARGIN + 34.0 + widest(&up))
            .max(reach * widest(&across))
            .round();
        let (right, top, bottom) = (
            left + width,
            Self::HEADING_HEIGHT,
            Self::HEADING_HEIGHT + height,
        );
        (scales[0].range, scales[1].range) = ([left, right], [bottom, top]);

        let mut picture = Picture::default();
        let mut rules = String::new();
        let mut frame = rectangle([[left - 0.5, right + 0.5], [top - 0.5, bottom + 0.5]]);
        for (value, label) in &across {
            let x = scales[0].place(*value);
            rules += &line([[x, top], [x, bottom]]);
            frame += &line([[x, bottom], [x, bottom + 5.0]]);
            picture.write(label, [x, bottom + below], lettering);
        }
        for (value, label) in &up {
            let y = scales[1].place(*value);
            rules += &line([[left, y], [right, y]]);
            frame += &line([[left - 5.0, y], [left, y]]);
            picture.write(label, [left - 9.0, y], TICK.set(Anchor::End, 0.0));
        }
        picture.stroke(&rules, Pen::new(RULE, 0.7));
        picture.stroke(&frame, Pen::new(FAINT_INK, 1.0));
        let foot = bottom + 40.0 + drop * widest(&across);
        for (scale, room, spot, angle) in [
            (&scales[0], width, [left + width / 2.0, foot], 0.0),
            (&scales[1], height, [MARGIN + 4.0, top + height / 2.0], 90.0),
        ] {
            picture.write(
                &AXIS_NAME.fit(&scale.name, room),
                spot,
                AXIS_NAME.set(Anchor::Middle, angle),
            );
        }
        picture.size = [right + MARGIN, foot + MARGIN];
        Self {
            picture,
            scales,
            legend: Legend::default(),
        }
    }

    /// The plot's left and right, and its bottom and top.
    pub fn plot(&self) -> [[f32; 2]; 2] {
        [self.scales[0].range, self.scales[1].range]
    }

    /// Where a pair of values lies on the page.
    pub fn spot(&self, [across, up]: [f64; 2]) -> Spot {
        [self.scales[0].place(across), self.scales[1].place(up)]
    }

    /// Draws a line, and says in the legend what it is.
    pub fn trace(&mut self, path: &str, pen: Pen, meaning: &str) {
        self.picture.stroke(path, pen);
        self.legend.add(Symbol::Line(pen), meaning);
    }

    /// The page, with its legend and two lines of heading.
    pub fn finish(self, title: &str, caption: &str) -> Picture {
        let ([[left, right], [_, top]], mut picture) = (self.plot(), self.picture);
        picture.place(self.legend.picture(), [right + MARGIN + 4.0, top]);
        let room = picture.size[0] - left - MARGIN;
        let faint = Lettering {
            colour: FAINT_INK,
            ..Lettering::sized(12.0)
        };
        for (words, y, lettering) in [
            (title, 30.0, Lettering::sized(19.0)),
            (caption, 56.0, faint),
        ] {
            picture.write(&lettering.fit(words, room), [left, y], lettering);
        }
        picture
    }
}
