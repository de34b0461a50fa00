//! A page of shapes and labels, written as SVG. Lengths are in points.

use std::collections::{BTreeMap, BTreeSet};

use base64::prelude::{BASE64_STANDARD, Engine};
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{Options, Resolvers, Tree};

use super::font::OwnFont;
use super::style::{Fill, Pen, Rgb, Spot, WHITE};
use super::text::Lettering;

/// Pixels to the point, so that a picture stays sharp in print and on a phone.
const DENSITY: f32 = 2.0;
/// Shapes that take more bytes than this are too fine to tell apart, and slow to show.
const MOST_VECTOR_BYTES: usize = 600_000;

/// A drawing, which can be written as SVG or as PNG.
#[derive(Default)]
pub struct Picture {
    /// Its width and height.
    pub size: [f32; 2],
    shapes: String,
    hatched: BTreeSet<Rgb>,
    labels: Vec<(String, Spot, Lettering)>,
}

impl Picture {
    /// Fills a path.
    pub fn fill(&mut self, path: &str, fill: Fill) {
        let paint = match fill {
            Fill::Solid(colour) => format!(r##"fill="#{colour}""##),
            Fill::Sheer(colour) => format!(r##"fill="#{colour}" fill-opacity=".18""##),
            Fill::Hatched(colour) => {
                self.hatched.insert(colour);
                format!(r#"fill="url(#hatch-{colour})""#)
            }
        };
        self.shapes += &format!(r#"<path {paint} d="{path}"/>"#);
    }

    /// Fills paths that share their borders. Smoothing would leave seams between them.
    pub fn tile(&mut self, tiles: impl IntoIterator<Item = (Fill, String)>) {
        let mut paths = BTreeMap::<Fill, String>::new();
        for (fill, path) in tiles {
            *paths.entry(fill).or_default() += &path;
        }
        self.shapes += r#"<g shape-rendering="crispEdges">"#;
        paths.iter().for_each(|(&fill, path)| self.fill(path, fill));
        self.shapes += "</g>";
    }

    /// Draws along a path.
    pub fn stroke(&mut self, path: &str, pen: Pen) {
        let rim = Pen::new(WHITE, pen.width + 1.5);
        for pen in [rim].iter().filter(|_| pen.has_rim).chain([&pen]) {
            self.shapes += &format!(
                r##"<path stroke="#{}" stroke-width="{}" stroke-dasharray="{}" d="{path}"/>"##,
                pen.colour, pen.width, pen.dashes
            );
        }
    }

    /// Draws along as much of a path as lies in a box.
    pub fn stroke_within(
        &mut self,
        [[left, right], [bottom, top]]: [[f32; 2]; 2],
        path: &str,
        pen: Pen,
    ) {
        let (width, height) = (right - left, bottom - top);
        self.shapes += &format!(
            r#"<svg x="{left}" y="{top}" width="{width}" height="{height}" viewBox="{left} {top} {width} {height}">"#
        );
        self.stroke(path, pen);
        self.shapes += "</svg>";
    }

    /// Writes over all shapes, with the middle of the capitals at `spot`.
    pub(super) fn write(&mut self, words: &str, spot: Spot, lettering: Lettering) {
        self.labels.push((words.to_owned(), spot, lettering));
    }

    /// Adds another picture with its top left corner at a spot, and grows to hold it.
    pub fn place(&mut self, other: Self, [x, y]: Spot) {
        let [width, height] = other.size;
        self.size = [self.size[0].max(x + width), self.size[1].max(y + height)];
        self.shapes += &format!(r#"<g transform="translate({x} {y})">{}</g>"#, other.shapes);
        self.hatched.extend(other.hatched);
        for (words, [right, down], lettering) in other.labels {
            self.labels.push((words, [x + right, y + down], lettering));
        }
    }

    /// An `svg` element, which stands alone or in a page. It has no script, style sheet or link.
    /// Very many shapes become one image, under labels that are still text.
    pub fn svg(&self) -> String {
        let labels = self.labels(false);
        if self.shapes.len() <= MOST_VECTOR_BYTES {
            return self.document(&self.shapes, &labels);
        }
        let [width, height] = self.size.map(f32::ceil);
        let data = BASE64_STANDARD.encode(rasterise(&self.document(&self.shapes, "")));
        let image = format!(
            r#"<image width="{width}" height="{height}" href="data:image/png;base64,{data}"/>"#
        );
        self.document(&image, &labels)
    }

    /// A PNG file, which is the same on every machine.
    pub fn png(&self) -> Vec<u8> {
        // Without kerning, the spaces that are left for bitmaps lie where the advances say.
        let labels = format!(r#"<g kerning="0">{}</g>"#, self.labels(true));
        rasterise(&self.document(&self.shapes, &labels))
    }

    fn labels(&self, in_own_fonts: bool) -> String {
        let labels = self.labels.iter();
        let svg = labels.map(|(words, spot, lettering)| lettering.svg(words, *spot, in_own_fonts));
        svg.collect()
    }

    fn document(&self, shapes: &str, labels: &str) -> String {
        let hatch = |&colour: &Rgb| {
            let [ground, stripe] = [0.28, 0.5].map(|share| WHITE.mixed(colour, share));
            format!(
                r##"<pattern id="hatch-{colour}" width="6" height="6" patternUnits="userSpaceOnUse"><path fill="#{ground}" d="M0 0H6V6H0z"/><path stroke="#{stripe}" d="M-1 1l2-2M0 6l6-6M5 7l2-2"/></pattern>"##
            )
        };
        let patterns: String = self.hatched.iter().map(hatch).collect();
        let [width, height] = self.size.map(f32::ceil);
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">
<defs>{patterns}</defs><rect width="{width}" height="{height}" fill="white"/>
<g fill="none" stroke-linejoin="round">{shapes}</g>
<g font-family="DejaVu Sans, Verdana, sans-serif">{labels}</g>
</svg>
"#
        )
    }
}

fn rasterise(svg: &str) -> Vec<u8> {
    let resolvers = Resolvers {
        font: &OwnFont,
        ..Resolvers::default()
    };
    let tree = Tree::from_str(svg, &Options::default(), &resolvers).expect("all text is escaped");
    let [width, height] = [tree.size().width(), tree.size().height()].map(|side| side * DENSITY);
    let mut pixmap = Pixmap::new(width as u32, height as u32).expect("a page has a modest size");
    resvg::render(
        &tree,
        Transform::from_scale(DENSITY, DENSITY),
        &mut pixmap.as_mut(),
    );
    pixmap.encode_png().expect("memory can be written to")
}
