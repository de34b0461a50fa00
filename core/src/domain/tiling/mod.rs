//! The ground that each cell stands for. Areas, polygons and rasters all follow from it.
//!
//! A cell reaches halfway to its neighbours: a rectangle on a grid, and a Voronoi tile among
//! scattered cells. The axes, the region and the constraints then cut the tiles.

mod areas;
mod limit;
mod raster;
mod strips;
mod voronoi;

pub use raster::{MAX_PIXELS, Raster};

use super::grid::LARGEST_LATTICE;
use super::polygon::{Overlays, Polygon, Ring};
use super::{Cells, Domain, Grid, Lattice, Points};
use limit::Limit;
use strips::{Origin, Strips};

/// Some cells of a plane, each with its ground.
pub struct Tiling {
    plane: [usize; 2],
    cell_count: usize,
    tiles: Vec<Tile>,
    /// What the tiles are cut to.
    limit: Vec<Ring>,
    overlays: Overlays,
    grid: Option<(Grid, [Strips; 2])>,
}

/// Ground that belongs to a cell.
struct Tile {
    cell: usize,
    /// Convex and anticlockwise.
    ring: Ring,
}

impl Domain {
    /// The area that each of the [`cells`](Self::cells) stands for, in the units of the axes. It
    /// needs just two axes that vary, both numeric, and cells that do not lie on one line.
    pub fn cell_areas(&self) -> Option<&[f64]> {
        let compute = || Some(self.tiling(self.cells(), self.plane()?)?.areas());
        self.cell_areas.get_or_init(compute).as_deref()
    }

    /// The unit of those areas, such as mm², if both axes have a unit.
    pub fn area_unit(&self) -> Option<String> {
        self.area_unit_on(self.plane()?)
    }

    /// The unit of an area over two axes, if both have a unit.
    pub fn area_unit_on(&self, plane: [usize; 2]) -> Option<String> {
        let [first, second] = plane.map(|axis| self.axes()[axis].unit());
        let factor = |unit: &str| match unit.contains(['/', ' ', '^', '²', '³', '·', '-']) {
            true => format!("({unit})"),
            false => unit.to_owned(),
        };
        Some(match (factor(first?), factor(second?)) {
            (first, second) if first == second => format!("{first}²"),
            (first, second) => format!("{first}·{second}"),
        })
    }

    /// The ground of some cells, no two of which share a spot on `plane`, unless they enclose none.
    pub fn tiling(&self, cells: &Cells, plane: [usize; 2]) -> Option<Tiling> {
        let plane = self.east_first(plane);
        let axes = plane.map(|axis| &self.axes()[axis]);
        let project = |point: &[f64]| plane.map(|axis| point[axis]);
        let spots = Points::from_rows(2, cells.points().iter().map(project));
        let lattice = Lattice::of(&spots);
        let is_line = lattice.levels().iter().any(|levels| levels.len() < 2);
        if is_line || axes.iter().any(|axis| axis.is_category()) {
            return None;
        }
        let limit = Limit::new(&self.space, cells.points(), plane)?;
        let origin = match self.has_own_cells() {
            true => Origin::Listed,
            false if cells.is_sampled() => Origin::Thinned,
            false => Origin::Axis,
        };
        let grid = match origin {
            Origin::Axis if lattice.size() <= LARGEST_LATTICE => {
                Some(Grid::new(&lattice, &spots)).filter(|grid| !grid.is_staggered())
            }
            _ => Grid::recognise(&spots),
        };
        let grid = grid.map(|grid| {
            let strips = [0, 1].map(|side| Strips::new(axes[side], &grid, side, origin));
            (grid, strips)
        });
        let (tiles, hull) = match &grid {
            Some((grid, strips)) => (strips::tiles(grid, strips, &limit), None),
            None => voronoi::tiles(&spots, axes).map(|(tiles, hull)| (tiles, Some(hull)))?,
        };
        let overlays = Overlays::within(limit.frame);
        let limit = overlays.untangled(&limit.rings(hull)?);
        (!limit.is_empty()).then_some(Tiling {
            plane,
            cell_count: spots.len(),
            tiles,
            limit,
            overlays,
            grid,
        })
    }

    /// The axes that vary, if they are two.
    fn plane(&self) -> Option<[usize; 2]> {
        let varies = |&axis: &usize| self.axes()[axis].level_count() != Some(1);
        let varying: Vec<_> = (0..self.axes().len()).filter(varies).collect();
        varying.try_into().ok()
    }
}

impl Tiling {
    /// The axis of a position's first number, which runs east, and that of its second.
    pub fn plane(&self) -> [usize; 2] {
        self.plane
    }

    /// The area of each cell's ground.
    pub fn areas(&self) -> Vec<f64> {
        let mut areas = vec![0.0; self.cell_count];
        areas::add(
            &mut self.tiles.iter().collect::<Vec<_>>(),
            &self.limit,
            &mut areas,
        );
        areas
    }

    /// The ground of the chosen cells, in connected pieces.
    pub fn polygons(&self, is_chosen: impl Fn(usize) -> bool) -> Vec<Polygon> {
        let chosen = self.tiles.iter().filter(|tile| is_chosen(tile.cell));
        self.overlays
            .union(chosen.map(|tile| &tile.ring), &self.limit)
    }

    /// The cells as pixels, if they lie on a regular grid of at most [`MAX_PIXELS`].
    pub fn raster(&self) -> Option<Raster> {
        let (grid, strips) = self.grid.as_ref()?;
        Raster::new(grid, strips)
    }
}
