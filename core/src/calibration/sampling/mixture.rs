//! A mixture of bent Student's t distributions that follows a cloud of points, piece by piece.

use rand::{Rng, RngExt};
use rand_distr::{ChiSquared, StandardNormal};

use super::piece::Piece;

/// The degrees of freedom. Tails that are heavier than the density's let a stray particle return.
const FREEDOM: usize = 8;

/// Points, each with how much it counts.
type Group<'a> = Vec<(&'a [f64], f64)>;

/// A density that can be drawn from.
pub struct Mixture {
    pieces: Vec<Piece>,
    heights: Vec<f64>,
    /// The logarithm of the unit in which the heights are given.
    log_unit: f64,
}

impl Mixture {
    /// Cuts the points into pieces for as long as that has merit, and lets those settle by
    /// expectation maximisation. `None` if there are too few.
    pub fn fit<'a>(points: impl IntoIterator<Item = &'a [f64]>) -> Option<Self> {
        let mut points: Group = points.into_iter().map(|point| (point, 1.0)).collect();
        // Copies of one particle would make a piece of no size.
        points.sort_by(|a, b| a.0[0].total_cmp(&b.0[0]));
        points.dedup();
        let (mut waiting, mut pieces) = (vec![(Piece::of(&points)?, points.clone())], Vec::new());
        while let Some((piece, group)) = waiting.pop() {
            let is_large = 10 * group.len() > points.len();
            match is_large.then(|| halves(&group, piece.merit)).flatten() {
                Some(halves) => waiting.extend(halves),
                None => pieces.push(piece),
            }
        }
        let cut = Self::new(pieces)?;
        if cut.pieces.len() == 1 {
            return Some(cut);
        }
        let shares: Vec<_> = points.iter().map(|(point, _)| cut.shares(point)).collect();
        let settled = |index: usize| {
            let weighted = points
                .iter()
                .zip(&shares)
                .map(|(point, it)| (point.0, it[index]));
            Piece::of(&Vec::from_iter(weighted.filter(|(_, share)| *share > 0.05)))
        };
        Self::new((0..cut.pieces.len()).filter_map(settled).collect())
    }

    fn new(pieces: Vec<Piece>) -> Option<Self> {
        let tallest = pieces.iter().map(|it| it.log_height).reduce(f64::max)?;
        let (freedom, dimension) = (FREEDOM as f64, pieces[0].dimension() as f64);
        let constant = libm::lgamma(0.5 * (freedom + dimension))
            - libm::lgamma(0.5 * freedom)
            - 0.5 * dimension * (freedom * std::f64::consts::PI).ln();
        let total: f64 = pieces.iter().map(|piece| piece.weight).sum();
        Some(Self {
            log_unit: tallest + constant - total.ln(),
            heights: pieces
                .iter()
                .map(|it| (it.log_height - tallest).exp())
                .collect(),
            pieces,
        })
    }

    /// Of a point's first coordinates.
    pub fn log_density(&self, point: &[f64]) -> f64 {
        self.log_unit + self.densities(point).sum::<f64>().ln()
    }

    /// Each piece's part in the density at a point.
    pub fn shares(&self, point: &[f64]) -> Vec<f64> {
        let mut shares: Vec<_> = self.densities(point).collect();
        let total: f64 = shares.iter().sum();
        shares.iter_mut().for_each(|share| *share /= total);
        shares
    }

    pub fn draw(&self, rng: &mut impl Rng) -> Vec<f64> {
        let weights: Vec<_> = self.pieces.iter().map(|piece| piece.weight).collect();
        let piece = &self.pieces[choose(&weights, rng)];
        let squares = ChiSquared::new(FREEDOM as f64).expect("the freedom is above zero");
        let scale = (FREEDOM as f64 / rng.sample(squares)).sqrt();
        let straight = (0..piece.dimension()).map(|_| scale * rng.sample::<f64, _>(StandardNormal));
        piece.curve(&Vec::from_iter(straight))
    }

    /// A random step along one of the pieces that hold a point, and the logarithm of how much
    /// likelier the step back is.
    pub fn step(&self, point: &[f64], length: f64, rng: &mut impl Rng) -> (Vec<f64>, f64) {
        let shares = self.shares(point);
        let index = choose(&shares, rng);
        let mut straight = self.pieces[index]
            .straighten(point, &mut Vec::new())
            .to_vec();
        for at in &mut straight {
            *at += length * rng.sample::<f64, _>(StandardNormal);
        }
        let moved = self.pieces[index].curve(&straight);
        let correction = (self.shares(&moved)[index] / shares[index]).ln();
        (moved, correction)
    }

    fn densities(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        let mut room = Vec::new();
        self.pieces
            .iter()
            .zip(&self.heights)
            .map(move |(piece, height)| {
                let base =
                    1.0 + squared_length(piece.straighten(point, &mut room)) / FREEDOM as f64;
                (height / base.sqrt().powi((FREEDOM + piece.dimension()) as i32)).max(1e-300)
            })
    }
}

/// A cut of a group whose pieces have more than this `merit`: across the axis on which it is widest,
/// or that on which it falls most clearly in two.
fn halves<'a>(group: &Group<'a>, merit: f64) -> Option<[(Piece, Group<'a>); 2]> {
    let cuts: Vec<_> = (0..group[0].0.len())
        .filter_map(|axis| Cut::of(group, axis))
        .collect();
    let best = |size: fn(&Cut) -> f64| cuts.iter().max_by(|a, b| size(a).total_cmp(&size(b)));
    let mut chosen = vec![
        best(|cut| cut.between)?,
        best(|cut| cut.between / cut.total)?,
    ];
    chosen.dedup_by_key(|cut| cut.axis);
    let parted = |cut: &Cut| {
        let (low, high): (Group, Group) = group.iter().partition(|it| it.0[cut.axis] <= cut.at);
        let pieces = [(Piece::of(&low)?, low), (Piece::of(&high)?, high)];
        Some((pieces[0].0.merit + pieces[1].0.merit, pieces))
    };
    let better = chosen
        .into_iter()
        .filter_map(parted)
        .filter(|it| it.0 > merit);
    better.max_by(|a, b| a.0.total_cmp(&b.0)).map(|it| it.1)
}

/// Where an axis parts some points most widely (Otsu, 1979).
struct Cut {
    axis: usize,
    at: f64,
    /// The sums of squares between the two sides, and of all the points.
    between: f64,
    total: f64,
}

impl Cut {
    fn of(group: &Group, axis: usize) -> Option<Self> {
        let mut sorted: Vec<_> = group.iter().map(|(point, _)| point[axis]).collect();
        sorted.sort_unstable_by(f64::total_cmp);
        let (size, mut sum) = (sorted.len(), 0.0);
        let mean = sorted.iter().sum::<f64>() / size as f64;
        let gaps = (1..size).map(|count| {
            sum += sorted[count - 1] - mean;
            (
                sorted[count - 1],
                sum * sum * size as f64 / (count * (size - count)) as f64,
            )
        });
        let (at, between) = gaps.max_by(|a, b| a.1.total_cmp(&b.1))?;
        let total = sorted.iter().map(|it| (it - mean).powi(2)).sum();
        (total > 0.0).then_some(Self {
            axis,
            at,
            between,
            total,
        })
    }
}

fn squared_length(coordinates: &[f64]) -> f64 {
    coordinates.iter().map(|at| at * at).sum()
}

fn choose(weights: &[f64], rng: &mut impl Rng) -> usize {
    let mut left = rng.random::<f64>() * weights.iter().sum::<f64>();
    let passes = |weight: &f64| {
        left -= weight;
        left < 0.0
    };
    weights.iter().position(passes).unwrap_or(0)
}
