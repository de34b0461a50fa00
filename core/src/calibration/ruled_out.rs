//! Which parameters the data rule out: history matching.
//!
//! Vernon, Goldstein and Bower (2010), "Galaxy formation: a Bayesian uncertainty analysis".

use super::Fit;
use super::emulator::Emulator;
use super::projection::{Projection, largest};
use crate::domain::{Point, Points};
use crate::numeric::{normal, quantile};

/// The cutoff for one output.
const THREE_SDS: f64 = 3.0;

/// How implausible some points are.
#[derive(Clone, Debug, PartialEq)]
pub struct RuledOut {
    /// For each point, its largest residual in total standard deviations.
    pub implausibility: Vec<f64>,
    /// A point above this is ruled out.
    pub cutoff: f64,
}

impl Fit {
    /// The implausibility of points, once there are enough runs for an emulator.
    pub fn ruled_out(&self, points: &Points) -> Option<RuledOut> {
        self.ruled_out_over(points, &[])
    }

    /// The same with each point's `hidden` axes, given by index, moved to where they suit it best.
    /// A point is then ruled out only if it is so for all their values.
    pub fn ruled_out_over(&self, points: &Points, hidden: &[usize]) -> Option<RuledOut> {
        let (estimate, parameters) = (&self.joint, &self.problem().parameters);
        let noise = self.typical_noise();
        let states = points
            .iter()
            .map(|point| [parameters.state(point), noise.clone()].concat());
        let states = Points::from_rows(estimate.particles.dimension(), states);
        let hidden: Vec<_> = hidden
            .iter()
            .filter_map(|&axis| parameters.place_of(axis))
            .collect();
        let implausibility = match estimate.emulator {
            Emulator::Untrained => return None,
            _ if hidden.is_empty() => estimate.in_batches(&states, |states| {
                let scores = estimate.emulator.scores(states);
                scores.iter().map(|scores| largest(scores)).collect()
            }),
            _ => Projection::new(estimate, &hidden).implausibility(&states),
        };
        Some(RuledOut {
            implausibility,
            cutoff: self.cutoff(),
        })
    }

    /// A box around the posterior, as an interval for each axis, with room for what is not ruled out.
    pub fn posterior_box(&self) -> Vec<(f64, f64)> {
        let (parameters, particles) = (&self.problem().parameters, &self.joint.particles);
        let (low, high): (Vec<_>, Vec<_>) = (0..parameters.count())
            .map(|axis| {
                let mut units: Vec<_> = particles.column(axis).collect();
                let [low, high] = [0.01, 0.99].map(|share| quantile(&mut units, share));
                let margin = (1.5 * (high - low)).max(1e-9);
                ((low - margin).max(0.0), (high + margin).min(1.0))
            })
            .unzip();
        parameters
            .point(&low)
            .into_iter()
            .zip(parameters.point(&high))
            .collect()
    }

    /// The most probable parameters found, at which a map holds the axes that it does not show.
    pub fn most_probable(&self) -> Point {
        let particles = &self.joint.particles;
        let logs = self.joint.log_density(particles);
        let best = (0..logs.len())
            .max_by(|&a, &b| logs[a].total_cmp(&logs[b]))
            .unwrap_or(0);
        self.problem().parameters.point(particles.get(best))
    }

    /// The median coordinate of each learned noise.
    fn typical_noise(&self) -> Vec<f64> {
        let particles = &self.joint.particles;
        let learned = self.problem().parameters.count()..particles.dimension();
        learned
            .map(|axis| quantile(&mut particles.column(axis).collect::<Vec<_>>(), 0.5))
            .collect()
    }

    /// The implausibility above which a point is ruled out. It rises with the number of outputs.
    pub fn cutoff(&self) -> f64 {
        let outputs = self.joint.emulator.of_outputs();
        cutoff(outputs.map_or(1, |_| self.problem().observed_count()))
    }
}

/// The score, in hundredths, that the largest of `outputs` residuals passes no more often than one
/// passes 3 (Bonferroni's bound).
fn cutoff(outputs: usize) -> f64 {
    let is_rare = |score: &f64| outputs as f64 * normal::cdf(-score) <= normal::cdf(-THREE_SDS);
    (300..)
        .map(|hundredths| f64::from(hundredths) / 100.0)
        .find(is_rare)
        .unwrap_or(THREE_SDS)
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_cutoff_rises_with_the_number_of_outputs() {
        // From tables: 0.00135 / 100 is the tail beyond 4.197.
        assert_eq!([1, 100].map(super::cutoff), [3.0, 4.2]);
    }
}
