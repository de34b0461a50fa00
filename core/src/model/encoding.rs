//! Points as features, free of the user's units.

use std::ops::Range;
use std::sync::Arc;

use crate::domain::{Axis, Domain, Points};
use crate::gp::Parameter;
use crate::numeric::{Fingerprint, Matrix, linalg};

/// A category with more levels gets a code this long, and one length scale for all of them.
const MOST_ONE_HOT: usize = 32;

/// Maps each numeric axis to `[0, 1]`, and each category to a feature for each level.
#[derive(Clone, Debug)]
pub(super) struct Encoding {
    domain: Arc<Domain>,
    features: Vec<Range<usize>>,
}

impl Encoding {
    pub fn new(domain: Arc<Domain>) -> Self {
        let mut width = 0;
        let mut claim = |axis: &Axis| {
            let start = width;
            width += axis
                .labels()
                .map_or(1, |labels| labels.len().min(MOST_ONE_HOT));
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
        (self.width() as f64).sqrt()
    }

    /// Each numeric axis, with its feature.
    pub fn numeric(&self) -> Vec<(usize, usize)> {
        let axes = self.domain.axes().iter().zip(&self.features).enumerate();
        axes.filter(|(_, (axis, _))| !axis.is_category())
            .map(|(index, (_, features))| (index, features.start))
            .collect()
    }

    /// A row of features for each point.
    pub fn encode(&self, points: &Points) -> Matrix {
        let mut sites = linalg::zeros(points.len(), self.width());
        for (index, (axis, features)) in self.domain.axes().iter().zip(&self.features).enumerate() {
            for (row, point) in points.iter().enumerate() {
                match axis.labels().map(<[String]>::len) {
                    None => sites[(row, features.start)] = axis.to_unit(point[index]),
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
            let shared = coded.then(|| declare(index));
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
            })
    }
}
