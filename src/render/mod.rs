//! A map as a picture that a person can read, in the forms of GIS programs, and in a report.
//!
//! Each form is a function of a [`Scene`]: the cells of a view, and what the fit says of them.

mod aim;
mod arrangement;
mod boundary;
pub mod chart;
mod classes;
mod gap;
mod geojson;
mod geotiff;
mod ground;
mod marks;
mod palette;
mod plane;
mod profile;
mod report;
mod scene;
mod section;
#[cfg(test)]
mod tests;
mod tiles;

pub use chart::Picture;
pub use geojson::{contour, regions};
pub use geotiff::geotiff;
pub use ground::NoGeometry;
pub use marks::Marks;
pub use palette::Layer;
pub use report::{REPORT_POLICY, report};
pub use scene::Scene;

/// Draws a scene: a map over two axes, or a curve along one.
pub fn picture(scene: &Scene, layer: Layer, marks: &Marks) -> Picture {
    let chart = match scene.section.drawn_axes() {
        (along, None) => profile::draw(scene, along, layer, marks),
        (first, Some(second)) => plane::draw(
            scene,
            scene.domain.east_first([first, second]),
            layer,
            marks,
        ),
    };
    chart.finish(scene.title, &scene.caption())
}
