//! Monotonic axes, as signs of the surface's rise over short steps all through the domain.
//!
//! After Riihimäki and Vehtari (2010), "Gaussian Processes with Monotonicity Information". A
//! difference serves in place of their derivative, so that it holds for any kernel and any prior.

use super::Setup;
use super::setup::Sites;
use super::units::Units;
use crate::domain::{Domain, Monotonic, Points};
use crate::gp::{Covariance, Evidence, Sign};
use crate::numeric::{Fingerprint, Matrix, sample};

/// A step's length, as a share of its axis.
const STEP: f64 = 0.12;
/// A line has this many steps and a plane its square, up to the most that all axes share.
const STEPS_A_LINE: usize = 8;
const MOST_STEPS: usize = 128;
/// A step may fall by this share of its prior standard deviation, which lets the surface be flat.
const SLACK: f64 = 0.03;

/// Steps over which the surface does not fall.
#[derive(Debug)]
pub(super) struct Slopes {
    lows: Sites,
    highs: Sites,
}

impl Slopes {
    /// How many steps a domain gets.
    pub fn count(domain: &Domain) -> usize {
        let axes = domain
            .axes()
            .iter()
            .filter(|axis| axis.monotonic().is_some());
        let wanted = STEPS_A_LINE.saturating_pow(domain.axes().len() as u32);
        wanted.saturating_mul(axes.count()).min(MOST_STEPS)
    }

    /// `None` if no axis is monotonic.
    pub fn of(setup: &Setup) -> Option<Self> {
        let domain = setup.encoding.domain();
        let (axes, cells) = (domain.axes().iter().enumerate(), domain.cells().points());
        let ways = axes.filter_map(|(index, axis)| Some((index, axis, axis.monotonic()?)));
        let mut rng = Fingerprint::default().rng();
        let middles = sample::stratified(cells.len(), Self::count(domain), &mut rng);
        let [mut lows, mut highs] = [(); 2].map(|()| Points::new(cells.dimension()));
        for (&cell, (index, axis, way)) in middles.iter().zip(ways.cycle()) {
            let mut point = cells.get(cell).to_vec();
            let start = (axis.to_unit(point[index]) - STEP / 2.0).clamp(0.0, 1.0 - STEP);
            let ends = match way {
                Monotonic::Increasing => [start, start + STEP],
                Monotonic::Decreasing => [start + STEP, start],
            };
            for (points, end) in [&mut lows, &mut highs].into_iter().zip(ends) {
                point[index] = axis.from_unit(end);
                points.push(&point);
            }
        }
        (!lows.is_empty()).then(|| Self {
            lows: setup.sites(&lows),
            highs: setup.sites(&highs),
        })
    }

    /// The steps as differences of a member's sites, each with its sign.
    pub fn evidence(
        &self,
        prior: Option<usize>,
        units: Units,
        covariance: &Covariance,
    ) -> (Matrix, Vec<Evidence>) {
        let [high, low] = [&self.highs, &self.lows].map(|ends| ends.for_prior(prior));
        let (count, zeros) = (high.nrows(), vec![0.0; high.nrows()]);
        let entries = [high.as_slice(), low.as_slice(), &vec![1.0; count]].concat();
        let sites = Matrix::from_vec(count, 2 * high.ncols() + 1, entries);
        // The process may fall by as much as its baseline rises.
        let [upper, lower] = [high, low].map(|end| units.values(&zeros, end));
        let sign = |(step, variance): (usize, f64)| {
            let edge = (lower[step] - upper[step]) / units.scale;
            Evidence::Sign(Sign::new(edge, 1.0, SLACK.powi(2) * variance))
        };
        let variances = covariance.diagonal(&sites).into_iter();
        let evidence = variances.enumerate().map(sign).collect();
        (sites, evidence)
    }
}
