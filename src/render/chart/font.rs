//! The fonts that the program carries: DejaVu Sans, and the bitmaps of GNU Unifont for what it lacks.

use std::sync::LazyLock;

use resvg::usvg::{Font, FontData, FontKey, FontResolver};
use skrifa::prelude::{FontRef, LocationRef, MetadataProvider, Size};
use skrifa::{charmap::Charmap, metrics::GlyphMetrics};
use unifont::Glyph;

/// DejaVu's glyphs by character, and their sizes in ems.
static GLYPHS: LazyLock<(Charmap, GlyphMetrics)> = LazyLock::new(|| {
    let font = FontRef::new(dejavu::sans::regular()).expect("the embedded font is whole");
    let metrics = font.glyph_metrics(Size::new(1.0), LocationRef::default());
    (font.charmap(), metrics)
});

/// Gives resvg DejaVu, whatever is asked for.
pub(super) struct OwnFont;

impl FontResolver for OwnFont {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(dejavu::sans::regular(), 0))
    }
}

fn bitmap(character: char) -> Option<&'static Glyph> {
    unifont::get_glyph(character).filter(|_| GLYPHS.0.map(character).is_none())
}

/// The character itself if DejaVu has it, or else the space that is as wide as its bitmap.
pub(super) fn stand_in(character: char) -> char {
    match bitmap(character) {
        Some(Glyph::Fullwidth(_)) => '\u{2003}',
        Some(Glyph::Halfwidth(_)) => '\u{2002}',
        None => character,
    }
}

/// A character's width in ems.
pub(super) fn advance(character: char) -> f32 {
    let glyph = GLYPHS.0.map(stand_in(character)).unwrap_or_default();
    GLYPHS.1.advance_width(glyph).unwrap_or(0.0)
}

/// The path of the bitmaps that belong in those spaces, in ems from the baseline and `left`.
pub(super) fn bitmaps(words: &str, mut left: f32) -> String {
    // A bitmap is 16 dots high, of which 14 stand on the baseline.
    const DOT: f32 = 1.0 / 16.0;
    let mut path = String::new();
    for character in words.chars() {
        if let Some(bitmap) = bitmap(character) {
            let dots = (0..16 * 16).map(|dot| (dot % 16, dot / 16));
            for (column, row) in dots.filter(|&(column, row)| bitmap.get_pixel(column, row)) {
                let (x, y) = (left + DOT * column as f32, DOT * (row as f32 - 14.0));
                path += &format!("M{x} {y}h{DOT}v{DOT}h-{DOT}z");
            }
        }
        left += advance(character);
    }
    path
}
