//! A map as a picture that a person can read, and its boundary as GeoJSON.

mod boundary;
mod canvas;
mod chart;
mod geojson;
mod legend;
mod palette;
mod plane;
mod profile;
mod scale;
mod section;
#[cfg(test)]
mod tests;
mod text;
mod tiles;

use serde::Deserialize;
use utoipa::ToSchema;

pub use geojson::contour;
pub use section::Section;

use strandline_core::domain::{Axis, Point};
use strandline_core::level_set::{Map, Target};
use strandline_core::model::Reading;

/// What the colours of a picture show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// The side of the threshold that each cell most likely lies on, paler where it is undecided.
    #[default]
    Class,
    /// The chance of being in the target set.
    Probability,
    /// The estimated value.
    Mean,
    /// The standard deviation of that estimate.
    Sd,
}

/// Everything that a picture shows.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The campaign's name.
    pub title: &'a str,
    /// The domain's axes.
    pub axes: &'a [Axis],
    /// The cells to draw.
    pub section: &'a Section,
    /// The prediction at each of the section's points.
    pub map: &'a Map,
    /// The values that the campaign looks for.
    pub target: Target,
    /// What to call the sides of a threshold, lowest first, in place of "below" and "above".
    pub side_names: Option<[&'a str; 2]>,
    /// Half the width of the band that decides a class, in standard deviations.
    pub beta: f64,
    /// What the colours show.
    pub layer: Layer,
    /// Every reading. Those off the section are only counted.
    pub measured: &'a [Reading],
    /// Suggestions that wait for an answer.
    pub open: &'a [Point],
}

/// Draws a scene as a PNG: a map over two axes, or a curve along one.
pub fn png(scene: &Scene) -> Vec<u8> {
    let canvas = match scene.section.drawn_axes() {
        (along, None) => profile::draw(scene, along),
        (first, Some(second)) => plane::draw(scene, [first, second]),
    };
    canvas.into_png()
}

impl Scene<'_> {
    /// Whether values are modelled, and so best shown, by their ratios.
    fn has_log_values(&self) -> bool {
        self.map.interval.is_some()
    }

    fn shown_readings(&self) -> impl Iterator<Item = &Reading> {
        self.measured
            .iter()
            .filter(|reading| self.section.shows(self.axes, &reading.point))
    }

    fn shown_suggestions(&self) -> impl Iterator<Item = &Point> {
        self.open
            .iter()
            .filter(|point| self.section.shows(self.axes, point))
    }

    /// How many edges of the target lie under a cell's mean: 0 is below, 1 the next side up.
    fn side(&self, cell: usize) -> usize {
        let mean = self.map.mean[cell];
        match self.target {
            Target::Above(edge) | Target::Below(edge) => usize::from(mean > edge),
            Target::Between(low, high) | Target::Outside(low, high) => {
                usize::from(mean > low) + usize::from(mean > high)
            }
        }
    }
}
