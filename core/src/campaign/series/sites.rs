//! The sites of a history's samples together, from which a domain can be made.
//!
//! Files round one station to 34.648 and to 34.6483. Two points are one site if they lie that close,
//! unless they are in one sample: a fine scan keeps all of its points.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::{HISTORY, Sample, sample};
use crate::campaign::prior_axis::{self, PriorAxis};
use crate::campaign::{PriorTable, Refusal, limits};
use crate::domain::{Coordinate, DomainFrom, PriorHints, squared_distance};
use crate::model::Layout;
use crate::numeric::Fingerprint;

/// Points may be one site within this share of each axis's range.
const NEAR: f64 = 1e-3;
/// Samples share their sites if a site is in this many of them on average.
const SHARED: f64 = 1.5;

/// The distinct sites of a history.
pub(super) struct Pooled {
    /// The sites, with values that mean nothing.
    pub table: PriorTable,
    are_shared: bool,
}

impl Pooled {
    pub fn of(history: &[Sample]) -> Result<Self, Refusal> {
        let mut tables = Vec::from_iter(history.iter().filter_map(|sample| sample.table.as_ref()));
        let Some(&first) = tables.first() else {
            let detail = "give a domain's axes or candidates, or a history";
            return Err(Refusal::invalid("/domain", detail));
        };
        sample::check_each(history, HISTORY, |table| check_same_axes(table, first))?;
        let mut rulers = Vec::from_iter(first.axes.iter().map(|axis| Ruler::new(axis, &tables)));

        // The fullest sample says how a site is written.
        tables.sort_by_key(|table| Reverse(table.values.len()));
        let mut sites = Sites::default();
        for (number, table) in tables.iter().enumerate() {
            sites.add(number, &positions(table, &mut rulers))?;
        }
        let pool = |like: &PriorAxis| {
            let coordinates = sites.all.iter().map(|site| {
                let axis = column(tables[site.sample], &like.name);
                axis.levels[axis.rows[site.row] as usize].clone()
            });
            PriorAxis {
                letters: like.letters,
                ..PriorAxis::of(&like.name, coordinates)
            }
        };
        let readings: usize = tables.iter().map(|table| table.reading_count()).sum();
        let are_grids = tables.iter().all(|table| table.layout == Layout::Grid);
        Ok(Self {
            are_shared: tables.len() == 1 || readings as f64 >= SHARED * sites.all.len() as f64,
            table: PriorTable {
                layout: if are_grids {
                    Layout::Grid
                } else {
                    Layout::Scattered
                },
                axes: first.axes.iter().map(pool).collect(),
                values: vec![0.0; sites.all.len()],
                limits: Vec::new(),
                outcomes: None,
                sds: Vec::new(),
                variation: None,
            },
        })
    }

    /// How they make a domain, if not as a prior would. Sites that are measured sample after sample
    /// are the places to measure, even if they lie on no grid.
    pub fn way(&self) -> Option<DomainFrom> {
        let as_lattice = PriorHints {
            way: Some(DomainFrom::Lattice),
            is_grid: self.table.is_grid(),
            ..PriorHints::default()
        };
        (self.are_shared && self.table.domain(&as_lattice).is_err()).then_some(DomainFrom::Points)
    }
}

fn check_same_axes(table: &PriorTable, first: &PriorTable) -> Result<(), Refusal> {
    let described = |table: &PriorTable| {
        let axes = table.axes.iter().map(|axis| match axis.is_category() {
            true => format!("`{}` as text", axis.name),
            false => format!("`{}`", axis.name),
        });
        let mut axes = Vec::from_iter(axes);
        axes.sort();
        axes.join(", ")
    };
    let (own, wanted) = (described(table), described(first));
    if own == wanted {
        return Ok(());
    }
    let detail = format!("its axes are {own}, and the first sample's are {wanted}");
    Err(Refusal::invalid("", detail))
}

fn column<'a>(table: &'a PriorTable, name: &str) -> &'a PriorAxis {
    let axis = table.axes.iter().find(|axis| axis.name == name);
    axis.expect("the samples have the same axes")
}

/// Measures one axis in units of [`NEAR`], with its labels far apart.
struct Ruler<'a> {
    name: &'a str,
    low: f64,
    unit: f64,
    labels: HashMap<&'a str, usize>,
}

impl<'a> Ruler<'a> {
    fn new(axis: &'a PriorAxis, tables: &[&PriorTable]) -> Self {
        let levels = tables
            .iter()
            .flat_map(|table| &column(table, &axis.name).levels);
        let (low, high) = prior_axis::range(levels).unwrap_or_default();
        Self {
            name: &axis.name,
            low,
            unit: (NEAR * high - NEAR * low).max(f64::MIN_POSITIVE),
            labels: HashMap::new(),
        }
    }

    fn measure(&mut self, level: &'a Coordinate) -> f64 {
        match level {
            Coordinate::Number(number) => (number - self.low) / self.unit,
            Coordinate::Label(label) => {
                let next = self.labels.len() + 1;
                -(*self.labels.entry(label).or_insert(next) as f64) / NEAR
            }
        }
    }
}

/// Each of a table's points, as the `rulers` measure it.
fn positions<'a>(table: &'a PriorTable, rulers: &mut [Ruler<'a>]) -> Vec<Vec<f64>> {
    let mut positions = vec![Vec::with_capacity(rulers.len()); table.values.len()];
    for ruler in rulers {
        let axis = column(table, ruler.name);
        let levels = Vec::from_iter(axis.levels.iter().map(|level| ruler.measure(level)));
        for (position, &level) in positions.iter_mut().zip(&axis.rows) {
            position.push(levels[level as usize]);
        }
    }
    positions
}

struct Site {
    position: Vec<f64>,
    /// The reading that first showed it.
    sample: usize,
    row: usize,
    /// The latest sample that has a reading at it.
    taken_by: usize,
}

#[derive(Default)]
struct Sites {
    all: Vec<Site>,
    exact: HashMap<Fingerprint, usize>,
    by_slab: HashMap<i64, Vec<usize>>,
}

impl Sites {
    fn add(&mut self, sample: usize, positions: &[Vec<f64>]) -> Result<(), Refusal> {
        // A point at a site has the first claim to it, whatever its row.
        let mut others = Vec::new();
        for (row, position) in positions.iter().enumerate() {
            match self.exact.get(&key(position)) {
                Some(&site) => self.all[site].taken_by = sample,
                None => others.push((row, position)),
            }
        }
        let mut settled = HashSet::new();
        for (row, position) in others {
            if !settled.insert(key(position)) {
                continue;
            }
            if let Some(site) = self.nearest_free(position, sample) {
                self.all[site].taken_by = sample;
                continue;
            }
            if self.all.len() == limits::SITES {
                let detail = format!(
                    "the samples have over {} sites between them, which is the most that make a domain",
                    limits::SITES
                );
                return Err(Refusal::too_large(HISTORY, detail));
            }
            self.exact.insert(key(position), self.all.len());
            let neighbours = self.by_slab.entry(slab(position)).or_default();
            neighbours.push(self.all.len());
            self.all.push(Site {
                position: position.clone(),
                sample,
                row,
                taken_by: sample,
            });
        }
        Ok(())
    }

    fn nearest_free(&self, position: &[f64], sample: usize) -> Option<usize> {
        let slab = slab(position);
        let slabs = slab.saturating_sub(1)..=slab.saturating_add(1);
        let around = slabs.filter_map(|slab| self.by_slab.get(&slab)).flatten();
        let is_free_and_near = |&index: &usize| {
            let site = &self.all[index];
            let mut pairs = site.position.iter().zip(position);
            site.taken_by != sample && pairs.all(|(own, other)| (own - other).abs() <= 1.0)
        };
        let distance = |&index: &usize| squared_distance(&self.all[index].position, position);
        (around.copied().filter(is_free_and_near))
            .min_by(|one, other| distance(one).total_cmp(&distance(other)))
    }
}

fn key(position: &[f64]) -> Fingerprint {
    Fingerprint::default().with_numbers(position)
}

/// Near points lie in the same slab or the next. The slabs slant, so that no row of a grid fills one.
fn slab(position: &[f64]) -> i64 {
    let weights = (1..=position.len()).map(|axis| (axis as f64).sqrt());
    let along: f64 = weights
        .clone()
        .zip(position)
        .map(|(weight, at)| weight * at)
        .sum();
    (along / weights.sum::<f64>()).floor() as i64
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use super::*;
    use crate::campaign::{PriorSource, PriorSpec};

    fn sample(points: &[[f64; 2]]) -> Sample {
        let points = points
            .iter()
            .map(|[x, y]| json!({"point": {"x": x, "y": y}, "value": 1}));
        let spec: PriorSpec = from_value(json!({"points": Vec::from_iter(points)})).unwrap();
        let Ok((name, PriorSource::Table(table))) = spec.into_source() else {
            panic!("points make a table");
        };
        Sample::uploaded(Default::default(), name, *table, Default::default())
    }

    fn xs(pooled: &Pooled) -> Vec<String> {
        let xs = pooled.table.axes[0].coordinates();
        xs.map(Coordinate::to_string).collect()
    }

    #[test]
    fn a_site_that_two_files_round_differently_is_one() {
        let history = [
            sample(&[[34.648, 1.0], [30.0, 7.0]]),
            sample(&[[34.6483, 1.0], [30.0, 7.0], [39.0, 3.0], [36.0, 9.0]]),
        ];
        let pooled = Pooled::of(&history).unwrap();
        assert_eq!(xs(&pooled), ["34.6483", "30", "39", "36"]);
        assert_eq!(pooled.way(), Some(DomainFrom::Points));
    }

    #[test]
    fn close_points_of_one_sample_are_two_sites() {
        let history = [
            sample(&[[0.0, 0.0], [5.0, 1.0], [9.0, 2.0]]),
            sample(&[[5.001, 1.0], [5.0, 1.0]]),
        ];
        assert_eq!(xs(&Pooled::of(&history).unwrap()), ["0", "5", "9", "5.001"]);
    }

    #[test]
    fn samples_that_share_no_site_leave_the_ground_between_them_open() {
        let history = [
            sample(&[[0.0, 0.0], [5.0, 1.0], [9.0, 2.0]]),
            sample(&[[1.0, 8.0], [4.0, 3.0], [7.0, 6.0]]),
        ];
        assert_eq!(Pooled::of(&history).unwrap().way(), None);
    }
}
