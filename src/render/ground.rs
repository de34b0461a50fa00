//! A scene as GIS formats need it: two numeric axes, east first, and the ground under each cell.

use indexmap::IndexMap;

use super::Scene;
use strandline_core::campaign::Map;
use strandline_core::domain::{Coordinate, MAX_PIXELS, Tiling};
use strandline_core::level_set::{self, JointMap, Target};

/// Why a map cannot take a GIS form.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
pub enum NoGeometry {
    /// One of the two axes is a category.
    #[error(
        "`{0}` is a category, so no boundary runs between its levels: hold it with slice={0}:LEVEL"
    )]
    Category(String),
    /// The cells do not lie on one plane.
    #[error(
        "the cells are scattered over more than two axes: hold all but two with slice=AXIS:VALUE"
    )]
    Scattered,
    /// The cells lie along one axis or one line.
    #[error(
        "this needs cells that cover an area, and these lie along a line or in a tangled region; `contour` gives the crossings"
    )]
    NoArea,
    /// The cells cannot be pixels.
    #[error(
        "a GeoTIFF needs cells on an evenly spaced grid of at most {MAX_PIXELS} pixels, and these are scattered, uneven or too far apart; use `regions` or `map.csv`"
    )]
    Irregular,
    /// Only a level set campaign has a target set.
    #[error("this needs a level set campaign")]
    Calibration,
}

/// The tiles of a level set campaign's scene, and what the fit says of each.
pub(super) struct Ground<'a> {
    pub tiling: Tiling,
    /// Of being in the target set.
    pub probability: &'a [f64],
    /// The best guess is in the target set where these values are in this target.
    guess: (&'a [f64], Target),
}

impl<'a> Ground<'a> {
    pub fn of(scene: &'a Scene) -> Result<Self, NoGeometry> {
        let likelier = Target::Above(0.5);
        let (probability, guess) = match &scene.map {
            Map::LevelSet {
                estimates,
                target,
                is_chance: false,
                ..
            } => (&estimates.probability, (&estimates.mean[..], *target)),
            Map::LevelSet {
                estimates: level_set::Map { probability, .. },
                ..
            }
            | Map::Joint {
                estimates: JointMap { probability, .. },
                ..
            } => (probability, (&probability[..], likelier)),
            Map::Calibration { .. } => return Err(NoGeometry::Calibration),
        };
        let (section, drawn) = (&scene.section, scene.numeric_axes()?);
        let plane = drawn.try_into().map_err(|_| NoGeometry::NoArea)?;
        if !section.hidden_axes().is_empty() && section.overlaps() {
            return Err(NoGeometry::Scattered);
        }
        let tiling = scene.domain.tiling(section.cells(), plane);
        Ok(Self {
            tiling: tiling.ok_or(NoGeometry::NoArea)?,
            probability,
            guess,
        })
    }

    /// Whether the best guess for a cell is in the target set.
    pub fn is_target(&self, cell: usize) -> bool {
        let (values, target) = self.guess;
        target.contains(values[cell])
    }
}

impl Scene<'_> {
    /// The one or two axes that are drawn, east first, unless one is a category.
    pub(super) fn numeric_axes(&self) -> Result<Vec<usize>, NoGeometry> {
        let drawn = match self.section.drawn_axes() {
            (first, Some(second)) => self.domain.east_first([first, second]).into(),
            (only, None) => vec![only],
        };
        let mut axes = drawn.iter().map(|&axis| self.axis(axis));
        match axes.find(|axis| axis.is_category()) {
            Some(category) => Err(NoGeometry::Category(category.name().to_owned())),
            None => Ok(drawn),
        }
    }

    /// The axes that are held, with their values.
    pub(super) fn slice(&self) -> IndexMap<&str, Coordinate> {
        let held = self.section.held().iter().map(|&(index, value)| {
            let axis = self.axis(index);
            (axis.name(), axis.coordinate(value))
        });
        held.collect()
    }
}
