//! The symbols of a chart, and the key to them.

use super::style::{FAINT_INK, Fill, INK, Pen, Rgb, Spot, WHITE, ellipse, line, rectangle};
use super::{LABEL_PITCH, Lettering, MARGIN, Picture, Scale};

const WORDS: Lettering = Lettering::sized(12.0);
const LINE_HEIGHT: f32 = 23.0;
const SYMBOL_WIDTH: f32 = 20.0;
const INDENT: f32 = 28.0;
const BAR_HEIGHT: u8 = 170;

/// What stands for something, on a plot and in its legend.
#[derive(Clone, Copy)]
pub enum Symbol {
    /// An area.
    Patch(Fill),
    /// A line.
    Line(Pen),
    /// A round mark, which shrinks in a crowd.
    Dot(Rgb),
    /// A square mark, which shrinks likewise.
    Square(Rgb),
    /// A triangle that points up.
    Peak(Rgb),
    /// A triangle that points down.
    Trough(Rgb),
    /// A larger mark.
    Diamond(Rgb),
}

impl Symbol {
    /// Draws it at each spot, as one of `crowd` such marks.
    pub fn draw(self, picture: &mut Picture, spots: &[Spot], crowd: usize) {
        let radius = (45.0 / (crowd as f32).sqrt()).clamp(1.6, 3.6);
        let half = SYMBOL_WIDTH / 2.0;
        let triangle = |[x, y]: Spot, down: f32| {
            let corners = [[-1.3, -0.8], [1.3, -0.8], [0.0, 1.5]];
            line(corners.map(|[across, along]| [x + across * radius, y + along * down * radius]))
                + "z"
        };
        let shape = |&[x, y]: &Spot| match self {
            Self::Patch(_) => rectangle([[x - half, x + half], [y - 7.0, y + 7.0]]),
            Self::Line(_) => line([[x - half, y], [x + half, y]]),
            Self::Dot(_) => ellipse([x, y], [radius; 2]),
            Self::Square(_) => rectangle([x, y].map(|at| [at - 0.9 * radius, at + 0.9 * radius])),
            Self::Peak(_) => triangle([x, y], -1.0),
            Self::Trough(_) => triangle([x, y], 1.0),
            Self::Diamond(_) => {
                line([[x - 5.0, y], [x, y - 5.0], [x + 5.0, y], [x, y + 5.0]]) + "z"
            }
        };
        let path: String = spots.iter().map(shape).collect();
        match self {
            Self::Patch(fill) => picture.fill(&path, fill),
            Self::Line(pen) => picture.stroke(&path, pen),
            Self::Dot(colour)
            | Self::Square(colour)
            | Self::Peak(colour)
            | Self::Trough(colour)
            | Self::Diamond(colour) => {
                picture.stroke(&path, Pen::new(WHITE, 1.3 * radius));
                picture.stroke(&path, Pen::new(INK, 0.5 * radius));
                picture.fill(&path, Fill::Solid(colour));
            }
        }
    }
}

/// Colours that stand for numbers.
pub struct Ramp {
    /// The numbers.
    pub scale: Scale,
    /// The colour at a share of the scale.
    pub colour: fn(f32) -> Rgb,
}

/// A key to a chart.
#[derive(Default)]
pub struct Legend {
    /// Shown as a bar, above the symbols.
    pub ramp: Option<Ramp>,
    entries: Vec<(Symbol, String)>,
}

impl Legend {
    /// Adds a line.
    pub fn add(&mut self, symbol: Symbol, meaning: &str) {
        self.entries.push((symbol, meaning.to_owned()));
    }

    /// The key as a picture of its own, with a margin on the right and below.
    pub fn picture(self) -> Picture {
        let (mut picture, mut labels, mut y) = (Picture::default(), Vec::new(), 7.0);
        if let Some(Ramp { mut scale, colour }) = self.ramp {
            let height = f32::from(BAR_HEIGHT);
            let bottom = LINE_HEIGHT + height;
            scale.range = [bottom, LINE_HEIGHT];
            picture.tile((0..BAR_HEIGHT).map(f32::from).map(|up| {
                let step = [[0.0, SYMBOL_WIDTH], [bottom - up - 1.0, bottom - up]];
                (Fill::Solid(colour((up + 0.5) / height)), rectangle(step))
            }));
            for (value, label) in scale.ticks(LABEL_PITCH) {
                let y = scale.place(value);
                let tick = line([[SYMBOL_WIDTH, y], [SYMBOL_WIDTH + 4.0, y]]);
                picture.stroke(&tick, Pen::new(FAINT_INK, 1.0));
                labels.push((label, [INDENT, y]));
            }
            labels.push((scale.name, [0.0, 5.0]));
            y += bottom + LINE_HEIGHT;
        }
        for (symbol, meaning) in self.entries {
            symbol.draw(&mut picture, &[[SYMBOL_WIDTH / 2.0, y]], 1);
            labels.push((meaning, [INDENT, y]));
            y += LINE_HEIGHT;
        }
        for (words, spot) in labels {
            picture.write(&words, spot, WORDS);
            let right = spot[0] + WORDS.width(&words) + MARGIN;
            picture.size = [picture.size[0].max(right), y + MARGIN];
        }
        picture
    }
}
