//! What a fit of either kind says of some points.

use super::Fit;
use crate::domain::Points;
use crate::level_set::{self, Class, JointMap, Outcomes, Target};

/// What a fit says of some points, with an entry for each.
#[derive(Clone, Debug)]
pub enum Map {
    /// Of a level set campaign with one outcome, or of one outcome by itself.
    LevelSet {
        /// The value at each point, and how sure that is.
        estimates: level_set::Map,
        /// The values that the campaign looks for.
        target: Target,
        /// Half the width of the band that decides a class, in standard deviations.
        beta: f64,
        /// Whether the value is the chance of a pass.
        is_chance: bool,
    },
    /// Of a level set campaign with several outcomes.
    Joint {
        /// Where all hold, and each by itself.
        estimates: JointMap,
        /// Their names and targets.
        outcomes: Outcomes,
    },
    /// Of a calibration campaign.
    Calibration {
        /// Each point's largest residual in standard deviations, once there are enough runs.
        implausibility: Option<Vec<f64>>,
        /// A point above this is ruled out.
        cutoff: f64,
    },
}

impl Map {
    /// The `estimates` of the outcome that has this `problem`.
    pub fn of_outcome(estimates: level_set::Map, problem: &level_set::Problem) -> Self {
        Self::LevelSet {
            estimates,
            target: problem.target,
            beta: problem.beta,
            is_chance: problem.model.trials.is_some(),
        }
    }

    /// The surface that is compared with the [`edges`](Self::edges), if there is one yet.
    pub fn values(&self) -> Option<&[f64]> {
        match self {
            Self::LevelSet {
                estimates,
                is_chance: false,
                ..
            } => Some(&estimates.mean),
            // An unsure chance averages towards a half, whichever side of the threshold is likelier.
            Self::LevelSet { estimates, .. } => Some(&estimates.probability),
            Self::Joint { estimates, .. } => Some(&estimates.probability),
            Self::Calibration { implausibility, .. } => implausibility.as_deref(),
        }
    }

    /// The rising values at which the class changes.
    pub fn edges(&self) -> Vec<f64> {
        match self {
            Self::LevelSet {
                target,
                is_chance: false,
                ..
            } => target.edges(),
            Self::LevelSet { .. } | Self::Joint { .. } => vec![0.5],
            Self::Calibration { cutoff, .. } => vec![*cutoff],
        }
    }

    /// Where a point lies against the edges.
    pub fn class(&self, point: usize) -> Class {
        match (self, self.values()) {
            (Self::LevelSet { estimates, .. }, _) => estimates.class[point],
            (Self::Joint { estimates, .. }, _) => estimates.class[point],
            (_, None) => Class::Undecided,
            (Self::Calibration { cutoff, .. }, Some(scores)) if scores[point] > *cutoff => {
                Class::Above
            }
            (Self::Calibration { .. }, Some(_)) => Class::Below,
        }
    }
}

impl Fit {
    /// What the fit says of some points.
    pub fn predict(&self, points: &Points) -> Map {
        match self {
            Self::LevelSet(fit) if fit.outcomes().are_several() => Map::Joint {
                estimates: fit.predict_jointly(points),
                outcomes: fit.outcomes().clone(),
            },
            Self::LevelSet(fit) => Map::of_outcome(fit.predict(points), fit.problem()),
            Self::Calibration(_) => self.predict_over(points, &[]),
        }
    }

    /// The box that a map shows unless the whole domain is asked for.
    pub fn focus(&self) -> Option<Vec<(f64, f64)>> {
        let fit = self.calibration()?;
        let domain = fit.problem().domain();
        let intervals = domain.axes().iter().zip(fit.posterior_box());
        // Snapped, so that a box between two levels does not come out empty.
        let intervals = intervals.map(|(axis, (low, high))| (axis.snap(low), axis.snap(high)));
        (!domain.is_listed() && domain.candidates_are_cells()).then(|| intervals.collect())
    }
}
