//! The page around a plot: its title, axes and legend.

use super::canvas::{Area, Canvas, Lettering, Spot};
use super::legend::Legend;
use super::palette::{FAINT_INK, RULE};
use super::scale::{Scale, level_text, spell};
use super::{Scene, text};
use strandline_core::level_set::Target;

const MARGIN: f32 = 22.0;
const HEADING_HEIGHT: f32 = 78.0;
const TICK: Lettering = Lettering {
    size: 11.5,
    ..Lettering::PLAIN
};
const AXIS_NAME: Lettering = Lettering {
    size: 13.5,
    anchor: 0.5,
    ..Lettering::PLAIN
};
const LONGEST_LABEL: f32 = 130.0;
/// The least room that a tick's label takes along its axis.
const LABEL_PITCH: f32 = 15.0;
const SLANT: f32 = 40.0;

pub(super) struct Chart {
    pub canvas: Canvas,
    pub plot: Area,
    /// Across, then up.
    pub scales: [Scale; 2],
}

impl Chart {
    /// A page with everything on it but the contents of a plot of this size.
    pub fn new(
        scene: &Scene,
        scales: [Scale; 2],
        [width, height]: [f32; 2],
        legend: &Legend,
    ) -> Self {
        let [across, up] = scales.each_ref().map(|scale| {
            let shortened = scale
                .ticks()
                .into_iter()
                .map(|(share, label)| (share, text::fit(&label, TICK.size, LONGEST_LABEL)));
            shortened.collect::<Vec<_>>()
        });
        let widest = |ticks: &[(f32, String)]| {
            ticks
                .iter()
                .map(|(_, label)| text::width(label, TICK.size))
                .fold(0.0, f32::max)
        };
        let is_slanted = across
            .windows(2)
            .any(|pair| (pair[1].0 - pair[0].0).abs() * width < widest(pair) + 6.0);
        let (drop, reach) = if is_slanted {
            SLANT.to_radians().sin_cos()
        } else {
            (0.0, 0.5)
        };
        let left = (MARGIN + 34.0 + widest(&up))
            .max(reach * widest(&across))
            .round();
        let plot = Area {
            left,
            top: HEADING_HEIGHT,
            width,
            height,
        };
        let name_height = plot.bottom() + 40.0 + drop * widest(&across);
        let [legend_width, legend_height] = legend.size();
        let legend_left = plot.right() + 26.0;
        let page_width = legend_left + legend_width + MARGIN;
        let canvas = Canvas::new(
            page_width,
            name_height.max(plot.top + legend_height) + MARGIN,
        );

        let mut chart = Self {
            canvas,
            plot,
            scales,
        };
        chart.write_heading(scene, page_width - left - MARGIN);
        chart.draw_ticks(&across, &up, is_slanted);
        let names = [(0, width), (1, height)]
            .map(|(side, room)| text::fit(&chart.scales[side].name, AXIS_NAME.size, room));
        chart
            .canvas
            .write(&names[0], [left + width / 2.0, name_height], AXIS_NAME);
        chart.canvas.write(
            &names[1],
            [MARGIN + 4.0, plot.top + height / 2.0],
            Lettering {
                angle: 90.0,
                ..AXIS_NAME
            },
        );
        legend.draw(&mut chart.canvas, [legend_left, plot.top]);
        chart
    }

    /// Where a pair of values lies on the page.
    pub fn spot(&self, [across, up]: [f64; 2]) -> Spot {
        [
            self.plot.left + self.plot.width * self.scales[0].share(across),
            self.plot.bottom() - self.plot.height * self.scales[1].share(up),
        ]
    }

    /// Frames the plot and marks on it the readings and open suggestions that fall inside.
    pub fn finish(mut self, readings: &[Spot], suggestions: &[Spot]) -> Canvas {
        self.canvas.line(&self.plot.outline(), FAINT_INK, 1.0);
        let radius = (36.0 / (readings.len() as f32).sqrt()).clamp(1.2, 3.0);
        for &spot in readings.iter().filter(|&&spot| self.plot.holds(spot)) {
            self.canvas.dot(spot, radius);
        }
        for &spot in suggestions.iter().filter(|&&spot| self.plot.holds(spot)) {
            self.canvas.diamond(spot);
        }
        self.canvas
    }

    fn write_heading(&mut self, scene: &Scene, room: f32) {
        let title = if scene.title.trim().is_empty() {
            "Map"
        } else {
            scene.title
        };
        let lines = [
            (
                title,
                30.0,
                Lettering {
                    size: 19.0,
                    ..Lettering::PLAIN
                },
            ),
            (
                &subtitle(scene),
                56.0,
                Lettering {
                    colour: FAINT_INK,
                    ..Lettering::PLAIN
                },
            ),
        ];
        for (words, height, lettering) in lines {
            self.canvas.write(
                &text::fit(words, lettering.size, room),
                [self.plot.left, height],
                lettering,
            );
        }
    }

    fn draw_ticks(&mut self, across: &[(f32, String)], up: &[(f32, String)], is_slanted: bool) {
        let plot = self.plot;
        for (share, label) in thinned(across, plot.width) {
            let x = plot.left + share * plot.width;
            self.canvas
                .line(&[[x, plot.top], [x, plot.bottom()]], RULE, 0.7);
            self.canvas.line(
                &[[x, plot.bottom()], [x, plot.bottom() + 5.0]],
                FAINT_INK,
                1.0,
            );
            let lettering = if is_slanted {
                Lettering {
                    anchor: 1.0,
                    angle: SLANT,
                    ..TICK
                }
            } else {
                Lettering {
                    anchor: 0.5,
                    ..TICK
                }
            };
            self.canvas.write(
                label,
                [x, plot.bottom() + if is_slanted { 11.0 } else { 16.0 }],
                lettering,
            );
        }
        for (share, label) in thinned(up, plot.height) {
            let y = plot.bottom() - share * plot.height;
            self.canvas
                .line(&[[plot.left, y], [plot.right(), y]], RULE, 0.7);
            self.canvas
                .line(&[[plot.left - 5.0, y], [plot.left, y]], FAINT_INK, 1.0);
            self.canvas.write(
                label,
                [plot.left - 9.0, y],
                Lettering {
                    anchor: 1.0,
                    ..TICK
                },
            );
        }
    }
}

/// The ticks whose labels have room on an axis of this length.
fn thinned(ticks: &[(f32, String)], length: f32) -> impl Iterator<Item = &(f32, String)> {
    let mut last = f32::NEG_INFINITY;
    ticks.iter().filter(move |(share, _)| {
        let has_room = (share - last).abs() * length >= LABEL_PITCH;
        last = if has_room { *share } else { last };
        has_room
    })
}

/// What is sought, and where the picture lies in the domain.
fn subtitle(scene: &Scene) -> String {
    let number = |value| spell(value, 8);
    let mut parts = vec![match scene.target {
        Target::Above(edge) => format!("Target: above {}", number(edge)),
        Target::Below(edge) => format!("Target: below {}", number(edge)),
        Target::Between(low, high) => {
            format!("Target: between {} and {}", number(low), number(high))
        }
        Target::Outside(low, high) => {
            format!("Target: outside {} to {}", number(low), number(high))
        }
    }];
    let held = scene.section.held().iter().map(|&(axis, value)| {
        format!(
            "{} = {}",
            scene.axes[axis].name(),
            level_text(&scene.axes[axis], value)
        )
    });
    let hidden = scene
        .section
        .hidden_axes()
        .iter()
        .map(|&axis| scene.axes[axis].name().to_owned());
    for (lead, items) in [
        ("slice at", held.collect::<Vec<_>>()),
        ("showing all values of", hidden.collect()),
    ] {
        if !items.is_empty() {
            parts.push(format!("{lead} {}", items.join(", ")));
        }
    }
    parts.join("  ·  ")
}
