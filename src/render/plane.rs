//! A map over two axes.

use super::arrangement::Arrangement;
use super::boundary::Mesh;
use super::chart::{Chart, FAINT_INK, Fill, INK, Pen, Scale, WHITE, ellipse, line};
use super::scene::side;
use super::{Layer, Marks, Scene, palette, tiles};
use strandline_core::campaign::Map;
use strandline_core::domain::Grid;

/// The greatest width and height of a plot.
const ROOM: [f32; 2] = [620.0, 500.0];
/// Axes whose lengths are within this ratio are drawn to one scale, so that a wafer is round.
const SIMILAR_LENGTHS: f64 = 2.5;
const MOST_RULED_LEVELS: usize = 40;

pub(super) fn draw(scene: &Scene, mut plane: [usize; 2], layer: Layer, marks: &Marks) -> Chart {
    // A plate or a matrix is drawn as it is read: rows from the top down.
    let [first, second] = plane.map(|axis| scene.axis(axis));
    let rows_lead = first.has_letters() || [first.name(), second.name()] == ["row", "column"];
    if rows_lead {
        plane.reverse();
    }
    let arrangement = Arrangement::of(scene.domain, &scene.section, plane);
    let [across, up] = [0, 1].map(|side| {
        let (axis, points) = (scene.axis(plane[side]), scene.section.points());
        match &arrangement {
            Arrangement::Grid(grid) => Scale::of_levels(axis, &grid.levels[side]),
            Arrangement::Plate(grid) => {
                Scale::of_levels(axis, &grid.levels[side]).ticked_at(axis, &grid.levels[side])
            }
            _ => Scale::of_coordinates(axis, points.column(plane[side]), 0.04),
        }
    });
    let size = plot_size(&across, &up);
    let is_top_down = rows_lead || second.has_letters();
    let mut chart = Chart::new([across, if is_top_down { up.reversed() } else { up }], size);

    let fills = palette::fills(scene, layer, marks, &mut chart.legend);
    let spacing = (size[0] * size[1] / fills.len() as f32).sqrt();
    // The tiles of scattered cells are wide enough to leave no holes where they are evenly spread.
    let (wide, narrow) = (
        (0.8 * spacing).clamp(2.0, 11.0),
        (0.3 * spacing).clamp(1.5, 7.0),
    );
    match &arrangement {
        Arrangement::Grid(grid) => draw_grid(&mut chart, grid, &fills),
        Arrangement::Plate(grid) => draw_wells(&mut chart, grid, &fills),
        Arrangement::Scattered => draw_sites(scene, &mut chart, plane, &fills, wide),
        Arrangement::Projected => draw_sites(scene, &mut chart, plane, &fills, narrow),
    }
    let boundary: String = match (&arrangement, Mesh::new(scene, plane, &arrangement)) {
        (Arrangement::Plate(grid), _) | (Arrangement::Grid(grid), None) => {
            part_tiles(scene, &mut chart, grid)
        }
        (_, Some(mesh)) => (scene.map.edges().into_iter())
            .flat_map(|edge| mesh.lines(edge))
            .map(|places| line(places.into_iter().map(|place| chart.spot(place))))
            .collect(),
        (_, None) => String::new(),
    };
    if !boundary.is_empty() {
        chart.trace(&boundary, Pen::new(INK, 1.5).rimmed(), "estimated boundary");
    }
    marks.draw(scene, &mut chart, &plane, |chart, (point, _)| {
        chart.spot(plane.map(|axis| point[axis]))
    });
    chart
}

fn plot_size(across: &Scale, up: &Scale) -> [f32; 2] {
    let lengths = across.length().zip(up.length());
    match lengths.map(|(width, height)| width / height) {
        Some(ratio) if (1.0 / SIMILAR_LENGTHS..=SIMILAR_LENGTHS).contains(&ratio) => {
            let width = ROOM[0].min(ROOM[1] * ratio as f32);
            [width.round(), (width / ratio as f32).round()]
        }
        _ => [ROOM[0], 0.9 * ROOM[1]],
    }
}

fn extents(chart: &Chart, grid: &Grid) -> [Vec<[f32; 2]>; 2] {
    [0, 1].map(|side| tiles::extents(&grid.levels[side], &grid.joins[side], &chart.scales[side]))
}

fn draw_grid(chart: &mut Chart, grid: &Grid, fills: &[Fill]) {
    let [columns, rows] = extents(chart, grid);
    let runs = rows.iter().enumerate().flat_map(|(row, &ends)| {
        let fill = |column| Some(fills[grid.cell([column, row])?]);
        tiles::runs(&columns, ends, fill)
    });
    chart.picture.tile(runs);
}

fn draw_wells(chart: &mut Chart, grid: &Grid, fills: &[Fill]) {
    let [columns, rows] = extents(chart, grid);
    let pitch = |[from, to]: [f32; 2]| (to - from).abs();
    let (radius, mut rims) = (0.42 * pitch(columns[0]).min(pitch(rows[0])), String::new());
    let wells = grid.places().filter_map(|place| {
        let centre = [0, 1].map(|side| chart.scales[side].place(grid.levels[side][place[side]]));
        Some((fills[grid.cell(place)?], ellipse(centre, [radius; 2])))
    });
    chart.picture.tile(wells.inspect(|(_, well)| rims += well));
    chart.picture.stroke(&rims, Pen::new(FAINT_INK, 0.8));
}

fn draw_sites(scene: &Scene, chart: &mut Chart, plane: [usize; 2], fills: &[Fill], radius: f32) {
    // Of cells that hide each other, the likeliest to be in the target set is shown.
    let rank = |cell: usize| match &scene.map {
        Map::LevelSet { estimates, .. } => -estimates.probability[cell],
        Map::Joint { estimates, .. } => -estimates.probability[cell],
        Map::Calibration { .. } => scene.map.values().map_or(0.0, |values| values[cell]),
    };
    let mut cells: Vec<usize> = (0..fills.len()).collect();
    cells.sort_by(|&left, &right| rank(left).total_cmp(&rank(right)));
    let spot = |cell: usize| chart.spot(plane.map(|axis| scene.section.points().get(cell)[axis]));
    let sites: Vec<_> = cells
        .into_iter()
        .map(|cell| (fills[cell], spot(cell)))
        .collect();
    chart.picture.tile(tiles::around(sites, radius));
}

/// Nothing lies between wells, or between a category's levels. So tiles are ruled apart, and the
/// boundary, which is returned, runs along their borders.
fn part_tiles(scene: &Scene, chart: &mut Chart, grid: &Grid) -> String {
    let ([columns, rows], edges) = (extents(chart, grid), scene.map.edges());
    let side_of = |cell: usize| Some(side(&edges, scene.map.values()?[cell]));
    let (mut rules, mut boundary) = (String::new(), String::new());
    for [column, row] in grid.places() {
        let ([left, right], [bottom, top]) = (columns[column], rows[row]);
        for (levels, neighbour, start) in [
            (columns.len(), [column + 1, row], [right, bottom]),
            (rows.len(), [column, row + 1], [left, top]),
        ] {
            match grid.cell([column, row]).zip(grid.cell(neighbour)) {
                Some((cell, other)) if side_of(cell) != side_of(other) => {
                    boundary += &line([start, [right, top]])
                }
                Some(_) if levels <= MOST_RULED_LEVELS => rules += &line([start, [right, top]]),
                _ => {}
            }
        }
    }
    chart.picture.stroke(&rules, Pen::new(WHITE, 0.8));
    boundary
}
