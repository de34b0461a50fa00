//! Points as features, free of the user's units.

use std::ops::Range;
use std::sync::Arc;

use crate::domain::{Axis, Domain, Points};
use crate::gp::{Hyperpriors, Kernel, Parameter, Shape};
use crate::numeric::{Fingerprint, Matrix, linalg};

/// A category with more levels gets a code this long, and one length scale for all of them.
const MOST_ONE_HOT: usize = 32;

/// Maps each numeric axis to `[0, 1]`, or to an arc of that length if it has a period, and each
/// category to a feature for each level.
#[derive(Clone, Debug)]
pub(crate) struct Encoding {
    domain: Arc<Domain>,
    features: Vec<Range<usize>>,
}

impl Encoding {
    pub fn new(domain: Arc<Domain>) -> Self {
        let mut width = 0;
        let mut claim = |axis: &Axis| {
            let start = width;
            width += match axis.labels() {
                Some(labels) => labels.len().min(MOST_ONE_HOT),
                None => 1 + usize::from(axis.period().is_some()),
            };
            start..width
        };
        let features = domain.axes().iter().map(&mut claim).collect();
        Self { domain, features }
    }

    pub fn domain(&self) -> &Arc<Domain> {
        &self.domain
    }

    /// How many features a point has.
    pub fn width(&self) -> usize {
        self.features.last().map_or(0, |range| range.end)
    }

    /// The diagonal of the unit cube, which distances between points grow with.
    pub fn diagonal(&self) -> f64 {
        let circles = (self.domain.axes().iter()).filter(|axis| axis.period().is_some());
        ((self.width() - circles.count()) as f64).sqrt()
    }

    /// The `coordinates` of `points`, moved along a numeric axis `by` a share of its range.
    pub fn nudged(&self, points: &Points, coordinates: &Matrix, index: usize, by: f64) -> Matrix {
        let (axis, feature) = (&self.domain.axes()[index], self.features[index].start);
        let mut moved = coordinates.clone();
        if axis.period().is_none() {
            moved.column_mut(feature).add_scalar_mut(by);
            return moved;
        }
        for (row, at) in points.column(index).enumerate() {
            place(
                &mut moved,
                (row, feature),
                axis,
                axis.from_unit(axis.to_unit(at) + by),
            );
        }
        moved
    }

    /// The positions of the numeric axes.
    pub fn numeric(&self) -> impl Iterator<Item = usize> {
        let axes = self.domain.axes();
        (0..axes.len()).filter(|&index| !axes[index].is_category())
    }

    /// The feature of each numeric axis that is no circle.
    pub fn straight(&self) -> impl Iterator<Item = usize> {
        let is_straight = |&index: &usize| self.domain.axes()[index].period().is_none();
        self.numeric()
            .filter(is_straight)
            .map(|index| self.features[index].start)
    }

    /// A row of features for each point.
    pub fn encode(&self, points: &Points) -> Matrix {
        let mut sites = linalg::zeros(points.len(), self.width());
        for (index, (axis, features)) in self.domain.axes().iter().zip(&self.features).enumerate() {
            for (row, point) in points.iter().enumerate() {
                match axis.labels().map(<[String]>::len) {
                    None => place(&mut sites, (row, features.start), axis, point[index]),
                    Some(..=MOST_ONE_HOT) => {
                        sites[(row, features.start + point[index] as usize)] = 1.0
                    }
                    Some(_) => {
                        // Half of two random codes differ, so they lie as far apart as one-hot ones.
                        let code = Fingerprint::default().with(point[index] as u64).value();
                        let step = (4.0 / MOST_ONE_HOT as f64).sqrt();
                        for (bit, feature) in features.clone().enumerate() {
                            sites[(row, feature)] = step * (code >> bit & 1) as f64;
                        }
                    }
                }
            }
        }
        sites
    }

    /// A length scale for each feature, made by `declare` from its axis's position.
    pub fn lengths(&self, mut declare: impl FnMut(usize) -> Parameter) -> Vec<(usize, Parameter)> {
        let mut lengths = Vec::new();
        for (index, (axis, features)) in self.domain.axes().iter().zip(&self.features).enumerate() {
            let coded = axis
                .labels()
                .is_some_and(|labels| labels.len() > MOST_ONE_HOT);
            let shared = (coded || axis.period().is_some()).then(|| declare(index));
            lengths.extend(
                features
                    .clone()
                    .map(|feature| (feature, shared.unwrap_or_else(|| declare(index)))),
            );
        }
        lengths
    }

    /// One length scale for every feature.
    pub fn shared_length(&self, length: Parameter) -> Vec<(usize, Parameter)> {
        self.lengths(|_| length)
    }

    /// A kernel that is one between a point and itself, and nothing between distinct points.
    pub fn pointwise(&self, hyperpriors: &mut Hyperpriors) -> Kernel {
        Kernel::stationary(Shape::Rbf, self.shared_length(hyperpriors.fixed(1e-6)))
    }

    /// Changes whenever a point's features would.
    pub fn fingerprint(&self) -> Fingerprint {
        self.domain
            .axes()
            .iter()
            .fold(Fingerprint::default(), |digest, axis| {
                let (low, high) = axis.bounds();
                digest
                    .with_numbers(&[low, high])
                    .with(axis.is_log().into())
                    .with(axis.is_category().into())
                    .with_numbers(axis.period().as_slice())
            })
    }
}

/// Writes the features of a value on a numeric axis.
fn place(sites: &mut Matrix, (row, feature): (usize, usize), axis: &Axis, value: f64) {
    match axis.on_circle(value) {
        Some(place) => [sites[(row, feature)], sites[(row, feature + 1)]] = place,
        None => sites[(row, feature)] = axis.to_unit(value),
    }
}
