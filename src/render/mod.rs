//! A map as a picture that a person can read, and its boundary as GeoJSON.
//!
//! Each form is a function of a [`Scene`]: the cells of a view, and what the fit says of them.

mod arrangement;
mod boundary;
pub mod chart;
mod gap;
mod geojson;
mod marks;
mod palette;
mod plane;
mod profile;
mod scene;
mod section;
#[cfg(test)]
mod tests;
mod tiles;

pub use chart::Picture;
pub use geojson::{NoContour, contour};
pub use marks::Marks;
pub use palette::Layer;
pub use scene::Scene;

/// Draws a scene: a map over two axes, or a curve along one.
pub fn picture(scene: &Scene, layer: Layer, marks: &Marks) -> Picture {
    let chart = match scene.section.drawn_axes() {
        (along, None) => profile::draw(scene, along, layer, marks),
        (first, Some(second)) => plane::draw(scene, [first, second], layer, marks),
    };
    chart.finish(scene.title, &scene.caption())
}
