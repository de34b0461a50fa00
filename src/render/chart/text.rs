//! Lines of text. Users' words reach the SVG only through here.

use super::font::{advance, bitmaps, stand_in};
use super::style::{INK, Rgb, Spot};

/// How a line of text is set.
#[derive(Clone, Copy)]
pub(super) struct Lettering {
    pub size: f32,
    pub colour: Rgb,
    pub anchor: Anchor,
    /// Degrees anticlockwise.
    pub angle: f32,
}

/// The part of a line that lies at its spot, by the halves of it that come before.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start = 0,
    Middle = 1,
    End = 2,
}

impl Lettering {
    pub const fn sized(size: f32) -> Self {
        Self {
            size,
            colour: INK,
            anchor: Anchor::Start,
            angle: 0.0,
        }
    }

    pub const fn set(mut self, anchor: Anchor, angle: f32) -> Self {
        (self.anchor, self.angle) = (anchor, angle);
        self
    }

    pub fn width(self, words: &str) -> f32 {
        self.size * printable(words).map(advance).sum::<f32>()
    }

    /// As much of `words` as fits in `room`, with an ellipsis if that is not all.
    pub fn fit(self, words: &str, room: f32) -> String {
        if self.width(words) <= room {
            return words.to_owned();
        }
        let mut left = room - self.width("…");
        let fitting = printable(words).take_while(|&character| {
            left -= self.size * advance(character);
            left >= 0.0
        });
        fitting.chain(['…']).collect()
    }

    /// The SVG of a line with the middle of its capitals at a spot. With `in_own_fonts`, what DejaVu
    /// lacks is drawn, and not left to the fonts of a viewer.
    pub fn svg(self, words: &str, [x, y]: Spot, in_own_fonts: bool) -> String {
        let (size, colour, turn, drop) = (self.size, self.colour, -self.angle, 0.36 * self.size);
        let placing = format!("translate({x:.1} {y:.1}) rotate({turn}) translate(0 {drop:.1})");
        let (mut words, mut drawn) = (printable(words).collect::<String>(), String::new());
        if in_own_fonts {
            let halves = f32::from(self.anchor as u8);
            let path = bitmaps(&words, -halves / 2.0 * self.width(&words) / size);
            drawn = format!(
                r##"<path transform="{placing} scale({size})" fill="#{colour}" d="{path}"/>"##
            );
            words = words.chars().map(stand_in).collect();
        }
        let anchor = ["start", "middle", "end"][self.anchor as usize];
        let words = words.replace('&', "&amp;").replace('<', "&lt;");
        let words = words.replace('>', "&gt;");
        format!(
            r##"<text transform="{placing}" font-size="{size}" fill="#{colour}" text-anchor="{anchor}" xml:space="preserve">{words}</text>{drawn}"##
        )
    }
}

/// XML cannot hold most control characters even as references, nor the last two of the plane.
fn printable(words: &str) -> impl Iterator<Item = char> {
    let is_barred = |code: char| code.is_control() || matches!(code, '\u{fffe}' | '\u{ffff}');
    (words.chars()).map(move |code| if is_barred(code) { ' ' } else { code })
}
