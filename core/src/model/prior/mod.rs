//! What the lab already knows, as a function over the domain.

mod data;
mod grid;
mod hidden;
mod inducing;
mod scattered;
mod tabled;
#[cfg(test)]
mod tests;
mod variation;

use std::ops::Range;
use std::sync::Arc;

pub use self::data::{Layout, PriorData};
use self::grid::Gridded;
pub(super) use self::scattered::Scattered;
use self::tabled::Tabled;
pub use self::variation::Variation;
use super::encoding::Encoding;
use super::{Focus, Memo, Settings};
use crate::domain::{Lattice, Points};
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Fingerprint, Matrix, mean_and_sd};

/// Up to this many source points are fitted exactly.
pub(super) const MOST_EXACT_POINTS: usize = 2000;

/// A prior's values with their mean taken out, in units of their standard deviation.
struct Standardised<'a> {
    points: &'a Points,
    values: Vec<f64>,
    sds: Vec<Option<f64>>,
}

/// What a prior says at some points, in standardised units.
struct Profile {
    value: Vec<f64>,
    sd: Vec<f64>,
    /// The part of `sd` that comes from lying beyond the prior's reach.
    beyond: Vec<f64>,
    /// What a source measurement at this very point adds to the smooth value.
    detail: Vec<f64>,
    /// The value's derivative along each numeric axis.
    slopes: Vec<Vec<f64>>,
    /// The ways in which a series' samples vary together.
    directions: Vec<Vec<f64>>,
}

/// Where a prior's features lie among the columns of its sites, after the coordinates.
#[derive(Clone, Debug)]
pub(super) struct Columns {
    pub value: usize,
    pub sd: usize,
    pub beyond: usize,
    pub detail: usize,
    pub slopes: Range<usize>,
    pub directions: Range<usize>,
}

#[derive(Debug)]
enum Function {
    Gridded(Gridded),
    Scattered(Box<Scattered>),
    Tabled(Tabled),
}

/// A prior, ready to be evaluated anywhere.
#[derive(Debug)]
pub(super) struct Prior {
    pub data: Arc<PriorData>,
    pub centre: f64,
    pub scale: f64,
    pub columns: Columns,
    pub fingerprint: Fingerprint,
    /// Whether it is uncertain anywhere on the map.
    pub is_uncertain: bool,
    /// Whether some cells are points that it measured.
    pub has_detail: bool,
    encoding: Encoding,
    function: Function,
    /// The root mean square of its gradient over the map.
    steepness: f64,
}

impl Prior {
    /// Prepares `data`. A flat prior has no spread of its own, and takes that of the `focus`.
    pub fn prepare(
        data: Arc<PriorData>,
        encoding: &Encoding,
        settings: &Settings,
        focus: Focus,
        memo: &Memo,
    ) -> Result<Self, Singular> {
        let (values, sds) = on_model_scale(&data, encoding, settings, focus)?;
        let (centre, spread) = mean_and_sd(&values);
        // A sample that passed everywhere shows no spread either.
        let is_flat = spread == 0.0
            || settings.trials.is_some() && data.holds_chances() && spread < focus.scale;
        let scale = if is_flat { focus.scale } else { spread };
        let source = Standardised {
            points: &data.points,
            sds: sds.into_iter().map(|sd| Some(sd? / scale)).collect(),
            values: values
                .iter()
                .map(|value| (value - centre) / scale)
                .collect(),
        };
        let seed = encoding
            .fingerprint()
            .with(data.layout as u64)
            .with_numbers(&[centre, scale]);
        let fingerprint = data.points.iter().zip(&values).zip(&source.sds).fold(
            seed,
            |digest, ((point, &value), sd)| {
                digest
                    .with_numbers(point)
                    .with_numbers(&[value, sd.unwrap_or(-1.0)])
            },
        );
        let fingerprint = (data.variation.iter()).fold(fingerprint, |digest, variation| {
            variation.fingerprint(digest)
        });
        let function = match (&data.variation, lattice_of(&data)) {
            (Some(variation), _) => Function::Tabled(Tabled::new(&source, variation, encoding)),
            (None, Some(lattice)) => {
                Function::Gridded(Gridded::new(&lattice, &source, encoding.domain().axes()))
            }
            (None, None) => Function::Scattered(Box::new(Scattered::fit(
                &source,
                encoding,
                fingerprint,
                memo,
            )?)),
        };

        let width = encoding.width();
        let (slopes, directions) = match &data.variation {
            Some(variation) => (0, variation.directions.len()),
            None => (encoding.numeric().count(), 0),
        };
        let slopes = width + 4..width + 4 + slopes;
        let columns = Columns {
            value: width,
            sd: width + 1,
            beyond: width + 2,
            detail: width + 3,
            directions: slopes.end..slopes.end + directions,
            slopes,
        };
        let encoding = encoding.clone();
        let unsurveyed = Self {
            data,
            centre,
            scale,
            columns,
            fingerprint,
            is_uncertain: true,
            has_detail: true,
            encoding,
            function,
            steepness: 1.0,
        };
        Ok(unsurveyed.surveyed())
    }

    /// Notes what the prior is like over a sample of the map.
    fn surveyed(mut self) -> Self {
        const SAMPLE: usize = 2000;
        let cells = self.encoding.domain().cells().points();
        let mut rng = Fingerprint::default().rng();
        let picked = rand::seq::index::sample(&mut rng, cells.len(), cells.len().min(SAMPLE));
        let sample = Points::from_rows(
            cells.dimension(),
            picked.iter().map(|index| cells.get(index)),
        );
        let profile = self.profile(&sample, &self.encoding.encode(&sample));
        let squares: f64 = profile
            .slopes
            .iter()
            .flatten()
            .map(|slope| slope * slope)
            .sum();
        self.steepness = (squares / sample.len() as f64).sqrt().max(1e-6);
        self.is_uncertain = profile.sd.iter().any(|&sd| sd > 0.0);
        self.has_detail = profile.detail.iter().any(|&detail| detail != 0.0);
        // These follow from the cells, which a region can change under the same axes.
        let flags = [self.is_uncertain, self.has_detail].map(f64::from);
        self.fingerprint = self
            .fingerprint
            .with_numbers(&[self.steepness])
            .with_numbers(&flags);
        self
    }

    /// The `coordinates` of `points`, followed by what the prior says there.
    pub fn sites(&self, points: &Points, coordinates: &Matrix) -> Matrix {
        let Profile {
            value,
            sd,
            beyond,
            detail,
            slopes,
            directions,
        } = self.profile(points, coordinates);
        let mut entries = [coordinates.as_slice(), &value, &sd, &beyond, &detail].concat();
        entries.extend(slopes.iter().flatten().map(|slope| slope / self.steepness));
        entries.extend(directions.into_iter().flatten());
        Matrix::from_vec(points.len(), self.columns.directions.end, entries)
    }

    /// The standardised value at each of its sites.
    pub fn values<'a>(&self, sites: &'a Matrix) -> &'a [f64] {
        linalg::column(sites, self.columns.value)
    }

    /// The process fitted to its points, if they are scattered.
    pub fn scattered(&self) -> Option<&Scattered> {
        match &self.function {
            Function::Gridded(_) | Function::Tabled(_) => None,
            Function::Scattered(scattered) => Some(scattered),
        }
    }

    /// The distance over which its errors are alike.
    pub fn error_length(&self) -> f64 {
        self.scattered()
            .map_or(grid::REACH, |scattered| scattered.spacing)
    }

    fn profile(&self, points: &Points, coordinates: &Matrix) -> Profile {
        match &self.function {
            Function::Tabled(table) => table.profile(points, coordinates),
            Function::Gridded(grid) => grid.profile(points, &self.encoding),
            Function::Scattered(scattered) => {
                scattered.profile(points, coordinates, &self.encoding)
            }
        }
    }
}

/// Each value as a number on the model's scale, and its standard deviation where that is known.
fn on_model_scale(
    data: &PriorData,
    encoding: &Encoding,
    settings: &Settings,
    focus: Focus,
) -> Result<(Vec<f64>, Vec<Option<f64>>), Singular> {
    let (scale, trials) = (
        settings.value_scale,
        settings.trials.filter(|_| data.holds_chances()),
    );
    let given = |(row, &value): (usize, &f64)| match trials {
        Some(trials) => (trials.surface(value), None),
        None => {
            let sd = data.sds.get(row).copied().flatten();
            (
                scale.to_model(value),
                sd.map(|sd| sd / scale.stretch(value)),
            )
        }
    };
    let given = data.values.iter().enumerate().map(given);
    if !(data.has_limits() || trials.is_some() && data.holds_only_trials()) {
        return Ok(given.unzip());
    }
    let own = Settings {
        value_scale: scale,
        trials,
        ..Settings::default()
    };
    let hidden = hidden::estimate(data, encoding.domain(), own, focus)?;
    let filled = |(given, hidden): (_, Option<(f64, f64)>)| {
        hidden.map_or(given, |(mean, sd)| (mean, Some(sd)))
    };
    Ok(given.zip(hidden).map(filled).unzip())
}

/// The lattice to interpolate on, if the prior is better read as a grid than as measurements.
fn lattice_of(data: &PriorData) -> Option<Lattice> {
    const LARGEST: f64 = 4e6;
    if data.layout == Layout::Scattered && data.values.len() <= MOST_EXACT_POINTS {
        return None;
    }
    let lattice = Lattice::of(&data.points);
    let least_fill = if data.layout == Layout::Grid {
        0.0
    } else {
        0.5
    };
    // Points along one axis always fill the lattice that they make, however noisy and uneven.
    let is_series = data.layout == Layout::Scattered
        && data.points.dimension() == 1
        && !is_even(&lattice.levels()[0]);
    (lattice.size() <= LARGEST && lattice.fill(data.values.len()) >= least_fill && !is_series)
        .then_some(lattice)
}

/// Whether sorted `levels` fill at least half of a lattice with their smallest step.
fn is_even(levels: &[f64]) -> bool {
    let span = levels[levels.len() - 1] - levels[0];
    levels
        .windows(2)
        .all(|pair| (pair[1] - pair[0]) * 2.0 * levels.len() as f64 >= span)
}
