//! A domain made from the points of a prior.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::angle::goes_round;
use super::circle::wrap;
use super::hull::{Hull, Plane, Position};
use super::infer::{Column, GRID_FILL, Sites};
use super::levels::tidy;
use super::mask::Mask;
use super::mixture::Mixture;
use super::point::extent;
use super::{
    Axis, AxisSpec, ConstraintSpec, Coordinate, DomainError, DomainSpec, Lattice, MAX_CELLS, Points,
};

const MAX_HULL_AXES: usize = 3;
/// The cells of a lattice with more than this could not be listed, were few of them filled.
const MAX_SPARSE_LATTICE: f64 = 3e6;
/// Points are patches of a raster if this share of them has a neighbour along each axis.
const CONTIGUOUS: f64 = 0.75;

/// How a prior's points become a domain.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum DomainFrom {
    /// The cells of its grid that hold a value.
    Lattice,
    /// Anywhere in the convex hull of its points.
    Hull,
    /// Anywhere in their bounding box.
    Box,
    /// Its own points, and no others.
    Points,
}

/// What is known of a prior beside its points.
#[derive(Debug, Clone, Default)]
pub struct PriorHints {
    /// The way that the user asked for.
    pub way: Option<DomainFrom>,
    /// Whether it was given as a grid or as wells, so that a cell with no value is no place to measure.
    pub is_grid: bool,
    /// The period of each axis that has one, by name.
    pub periods: IndexMap<String, f64>,
}

impl DomainSpec {
    /// The domain that a prior covers, and the way that was used.
    ///
    /// Unless a way is asked for, a grid gives its own cells, as do points that lie like one.
    /// Scattered points give their hull, or their box when more than three numeric axes are free.
    /// Parts of a mixture keep their sum, and an axis with a period goes all the way round if the
    /// points do.
    pub fn from_prior(
        columns: &[(&str, Column)],
        hints: &PriorHints,
    ) -> Result<(Self, DomainFrom), DomainError> {
        let mut sites = Sites::from_columns(columns)?;
        if sites.points.is_empty() {
            return Err(DomainError::invalid(
                "a prior with no points gives no domain",
            ));
        }
        let period = |axis: usize| {
            let period = hints.periods.get(sites.names[axis]).copied();
            period.filter(|_| !sites.is_category(axis))
        };
        let periods: Vec<_> = (0..columns.len()).map(period).collect();
        if !hints.periods.is_empty() {
            sites.points = in_one_turn(&sites, &periods)?;
        }
        let refuse = |why: &str| {
            DomainError::invalid(format!(
                "{why}: use `points` or `box`, or leave `domain_from` out"
            ))
        };
        let as_lattice = || Some((from_lattice(&sites, hints.is_grid)?, DomainFrom::Lattice));
        let cloud = || Cloud::new(&sites, &periods);
        let as_hull = |cloud: &Cloud| Some((cloud.hull()?, DomainFrom::Hull));
        match hints.way {
            None => Ok(as_lattice().unwrap_or_else(|| {
                let cloud = cloud();
                as_hull(&cloud).unwrap_or_else(|| (cloud.bounding_box(), DomainFrom::Box))
            })),
            Some(DomainFrom::Lattice) => {
                as_lattice().ok_or_else(|| refuse("the prior fills less than half of a lattice"))
            }
            Some(DomainFrom::Hull) => as_hull(&cloud())
                .ok_or_else(|| refuse("a hull can span at most three numeric axes")),
            Some(DomainFrom::Box) => {
                // Whoever asks for the box of a diagonal scan wants more than its line.
                let mut cloud = cloud();
                cloud.mixtures.retain(Mixture::is_whole);
                Ok((cloud.bounding_box(), DomainFrom::Box))
            }
            Some(DomainFrom::Points) => Ok((from_points(&sites)?, DomainFrom::Points)),
        }
    }
}

/// The points, each within one period of the least coordinate on its axis, and with the two ends
/// of a turn made one.
fn in_one_turn(sites: &Sites, periods: &[Option<f64>]) -> Result<Points, DomainError> {
    let mut columns = Vec::new();
    for (index, &period) in periods.iter().enumerate() {
        let mut column: Vec<_> = sites.points.column(index).collect();
        if let Some(turn) = period {
            let start = extent(column.iter().copied()).0;
            column
                .iter_mut()
                .for_each(|at| *at = wrap(*at, start, turn));
            let levels = column.iter().copied().map(Coordinate::Number);
            let listed = AxisSpec::listed(sites.names[index], levels);
            let axis = Axis::new(&AxisSpec { period, ..listed })?;
            column.iter_mut().for_each(|at| *at = axis.snap(*at));
        }
        columns.push(column);
    }
    let point = |row: usize| -> Vec<f64> { columns.iter().map(|column| column[row]).collect() };
    Ok(Points::from_rows(
        periods.len(),
        (0..sites.points.len()).map(point),
    ))
}

fn from_lattice(sites: &Sites, is_grid: bool) -> Option<DomainSpec> {
    let lattice = Lattice::of(&sites.points);
    if lattice.size() > MAX_SPARSE_LATTICE {
        return None;
    }
    let mut kept: Vec<_> = sites
        .points
        .iter()
        .filter_map(|point| lattice.index_of(point))
        .collect();
    kept.sort_unstable();
    kept.dedup();
    let fill = lattice.fill(kept.len());
    (is_grid || fill >= GRID_FILL || is_contiguous(sites, &lattice, &kept)).then(|| DomainSpec {
        axes: (0..sites.names.len())
            .map(|axis| sites.discrete_axis(axis, &lattice))
            .collect(),
        mask: (fill < 1.0).then(|| Mask::runs(&kept)),
        ..DomainSpec::default()
    })
}

/// Whether the `kept` cells tile a plane, as those of a plate or a raster do when it is written
/// as a list without its gaps.
fn is_contiguous(sites: &Sites, lattice: &Lattice, kept: &[usize]) -> bool {
    let (mut stride, mut directions) = (lattice.size() as usize, 0);
    for (axis, levels) in lattice.levels().iter().enumerate() {
        stride /= levels.len();
        if levels.len() == 1 || sites.is_category(axis) {
            continue;
        }
        let has_neighbour = |&&cell: &&usize| {
            let place = cell / stride % levels.len();
            place > 0 && kept.binary_search(&(cell - stride)).is_ok()
                || place + 1 < levels.len() && kept.binary_search(&(cell + stride)).is_ok()
        };
        if (kept.iter().filter(has_neighbour).count() as f64) < CONTIGUOUS * kept.len() as f64 {
            return false;
        }
        directions += 1;
    }
    directions == 2
}

fn from_points(sites: &Sites) -> Result<DomainSpec, DomainError> {
    let points = sites.points.distinct();
    DomainError::check_count("candidates", points.len(), MAX_CELLS)?;
    let candidates = Some(points.iter().map(|point| sites.name_point(point)).collect());
    Ok(DomainSpec {
        candidates,
        ..DomainSpec::default()
    })
}

/// Scattered points.
struct Cloud<'a> {
    sites: &'a Sites<'a>,
    /// Axes that span them.
    axes: Vec<AxisSpec>,
    /// The numeric axes on which they differ, but for those that they go round.
    varying: Vec<usize>,
    mixtures: Vec<Mixture>,
}

impl<'a> Cloud<'a> {
    fn new(sites: &'a Sites<'a>, periods: &[Option<f64>]) -> Self {
        let (mut axes, mut varying) = (Vec::new(), Vec::new());
        for (index, period) in periods.iter().enumerate() {
            let mut axis = sites.spanning_axis(index);
            match period.and_then(|period| whole_turn(sites.points.column(index), period)) {
                Some((min, max)) => (axis.min, axis.max) = (Some(min), Some(max)),
                None if axis.min < axis.max => varying.push(index),
                None => {}
            }
            axes.push(axis);
        }
        Self {
            mixtures: Mixture::find_all(&sites.points, &varying),
            sites,
            axes,
            varying,
        }
    }

    fn bounding_box(&self) -> DomainSpec {
        let name = |&axis: &usize| (self.sites.names[axis].to_owned(), 1.0);
        let sums = self.mixtures.iter().map(|mixture| ConstraintSpec {
            terms: mixture.parts.iter().map(name).collect(),
            equals: Some(mixture.total),
            ..ConstraintSpec::default()
        });
        DomainSpec {
            axes: self.axes.clone(),
            constraints: sums.collect(),
            ..DomainSpec::default()
        }
    }

    fn hull(&self) -> Option<DomainSpec> {
        let (mut spec, mut free) = (self.bounding_box(), self.varying.clone());
        if free.len() <= MAX_HULL_AXES && self.mixtures.iter().all(|mixture| mixture.is_exact) {
            // The hull is flat, and so holds the sum itself.
            spec.constraints.clear();
        } else {
            // The last part follows from the others.
            free.retain(|axis| {
                self.mixtures
                    .iter()
                    .all(|one| one.parts.last() != Some(axis))
            });
        }
        let span = |&axis: &usize| {
            let (low, high) = extent(self.sites.points.column(axis));
            let width = high - low;
            width.is_finite().then_some(Span { axis, low, width })
        };
        let spans: Vec<_> = free.iter().filter_map(span).collect();
        match spans.len() {
            0 | 1 => {}
            2..=MAX_HULL_AXES => spec
                .constraints
                .extend(hull_constraints(self.sites, &spans)),
            _ => return None,
        }
        Some(spec)
    }
}

/// The bounds of the turn that some coordinates go round, if they do: from zero or about it, where
/// they fit that.
fn whole_turn(coordinates: impl Iterator<Item = f64>, period: f64) -> Option<(f64, f64)> {
    let mut sorted: Vec<_> = coordinates.collect();
    sorted.sort_by(f64::total_cmp);
    let (least, greatest) = (*sorted.first()?, *sorted.last()?);
    let holds_them = |&start: &f64| start <= least && greatest <= start + period;
    let start = [0.0, -period / 2.0]
        .into_iter()
        .find(holds_them)
        .unwrap_or(least);
    goes_round(&sorted, period).then_some((start, start + period))
}

/// A numeric axis on which the points differ.
struct Span {
    axis: usize,
    low: f64,
    width: f64,
}

fn hull_constraints(sites: &Sites, spans: &[Span]) -> Vec<ConstraintSpec> {
    let position = |point: &[f64]| {
        let unit = |span: &Span| (point[span.axis] - span.low) / span.width;
        Position::from_fn(|row, _| spans.get(row).map_or(0.0, unit))
    };
    let hull = Hull::of(
        &sites.points.iter().map(position).collect::<Vec<_>>(),
        spans.len(),
    );
    let flats = hull.flats.iter().map(|plane| {
        let (sum, total) = in_user_units(plane, sites, spans);
        ConstraintSpec {
            equals: Some(total),
            ..sum
        }
    });
    let sides = hull.sides.iter().map(|plane| {
        let (sum, total) = in_user_units(plane, sites, spans);
        ConstraintSpec {
            max: Some(total),
            ..sum
        }
    });
    // A side across one axis repeats that axis's bound, and a flat side is found once a triangle.
    let mut constraints: Vec<ConstraintSpec> = flats.collect();
    for side in sides.filter(|side| side.terms.len() > 1) {
        if constraints.iter().all(|other| other.terms != side.terms) {
            constraints.push(side);
        }
    }
    constraints
}

/// A plane's weighted sum, with its largest weight 1, and the value of that sum on the plane.
fn in_user_units(plane: &Plane, sites: &Sites, spans: &[Span]) -> (ConstraintSpec, f64) {
    let slopes = spans
        .iter()
        .zip(&plane.normal)
        .filter(|(_, slope)| slope.abs() > 1e-12);
    let weights: Vec<_> = slopes
        .map(|(span, slope)| (span.axis, slope / span.width))
        .collect();
    let largest = extent(weights.iter().map(|(_, weight)| weight.abs())).1;
    let (mut sum, mut total) = (ConstraintSpec::default(), 0.0);
    for (axis, weight) in weights {
        let weight = tidy(weight / largest, weight.abs() / largest);
        total += weight * sites.points.get(plane.through)[axis];
        sum.terms.insert(sites.names[axis].to_owned(), weight);
    }
    (sum, tidy(total, total.abs()))
}
