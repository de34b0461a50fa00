//! All that differs between kinds of campaign. The rest of the service knows only these enums.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::calibration_goal::{self, CalibrationGoal};
use super::prior::Placed;
use super::{
    Campaign, Definition, Expectation, Finding, LevelSetGoal, Refusal, StopReason, Waiting,
};
use crate::calibration;
use crate::domain::{Domain, Point, Request};
use crate::level_set::{self, Advice, Check};

/// The settings that belong to one kind.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Goal {
    /// Finding where a measurement crosses a threshold.
    LevelSet(Box<LevelSetGoal>),
    /// Finding a simulator's parameters from experiments.
    Calibration(CalibrationGoal),
}

/// A goal with its domain and priors: all that a fit needs but the readings.
#[derive(Clone)]
pub enum Problem {
    /// Of a level set campaign, with the terms of its end.
    LevelSet(level_set::Outcomes, level_set::Terms),
    /// Of a calibration campaign.
    Calibration(Arc<calibration::Problem>),
}

/// A problem fitted to its readings.
pub enum Fit {
    /// Of a level set campaign.
    LevelSet(Box<level_set::Fit>),
    /// Of a calibration campaign.
    Calibration(Box<calibration::Fit>),
}

/// Why a campaign has no fit.
#[derive(Clone, Debug, thiserror::Error)]
pub enum FitError {
    /// Of a level set campaign.
    #[error(transparent)]
    LevelSet(#[from] level_set::FitError),
    /// Of a calibration campaign.
    #[error(transparent)]
    Calibration(#[from] calibration::FitError),
}

/// The figures that sum up a fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum Figures {
    /// Of a level set campaign.
    LevelSet(Box<level_set::Summary>),
    /// Of a calibration campaign.
    Calibration(calibration::Summary),
}

impl Goal {
    pub(super) fn problem(
        &self,
        domain: Arc<Domain>,
        priors: &[Vec<Placed>],
        seed: u64,
    ) -> Result<Problem, Refusal> {
        match self {
            Self::LevelSet(goal) => {
                let terms = goal.terms(&domain)?;
                Ok(Problem::LevelSet(
                    goal.outcomes(&domain, priors, seed)?,
                    terms,
                ))
            }
            Self::Calibration(goal) => Ok(Problem::Calibration(
                goal.problem(domain, !priors.is_empty(), seed)?.into(),
            )),
        }
    }
}

impl Definition {
    /// A finding as it is kept, and the one number that stands for it, unless this campaign cannot take it.
    pub(super) fn admit(&self, finding: &Finding) -> Result<(Finding, f64), Refusal> {
        if let Problem::Calibration(problem) = self.problem() {
            return Ok((
                finding.clone(),
                calibration_goal::value_of(problem, finding)?,
            ));
        }
        let sought = self.settings().sought().expect("a level set has outcomes");
        let finding = sought.admit(finding)?;
        let number = finding.numbers().next().unwrap_or_default();
        Ok((finding, number))
    }

    /// For each of `sites`, the first of `measured` that counts as measuring it.
    pub(super) fn matches(&self, sites: &[&Point], measured: &[&Point]) -> Vec<Option<usize>> {
        let domain = self.domain();
        if domain.is_listed() && !sites.is_empty() {
            let places = measured.iter().enumerate().rev();
            let first_at: HashMap<usize, usize> = places
                .filter_map(|(place, point)| Some((domain.candidate_index(point)?, place)))
                .collect();
            let first = |site: &&Point| first_at.get(&domain.candidate_index(site)?).copied();
            return sites.iter().map(first).collect();
        }
        let counts = |site: &Point, at: &Point| match self.problem() {
            // Runs can be far closer than 0.1% of an axis, and still be different runs.
            Problem::Calibration(_) => site == at,
            Problem::LevelSet(..) => domain.same_site(site, at),
        };
        let first = |site: &&Point| measured.iter().position(|at| counts(site, at));
        sites.iter().map(first).collect()
    }
}

impl Campaign {
    /// Roughly the memory that its fit will hold. A calibration's is always small.
    pub fn fit_bytes(&self) -> usize {
        match self.definition().problem() {
            Problem::LevelSet(outcomes, _) => outcomes.footprint(self.observation_count()).bytes(),
            Problem::Calibration(_) => 0,
        }
    }
}

impl Fit {
    /// `memo` is what [`Fit::memo`] gave for some earlier fit. Like `previous`, it only saves time.
    pub(super) fn compute(
        campaign: &Campaign,
        memo: Option<&str>,
        previous: Option<&Self>,
    ) -> Result<Self, FitError> {
        match campaign.definition().problem() {
            Problem::LevelSet(outcomes, terms) => {
                let previous = previous.and_then(Self::level_set);
                let stored = memo.and_then(|memo| serde_json::from_str(memo).ok());
                let blank = Default::default();
                let memo = stored
                    .as_ref()
                    .or(previous.map(level_set::Fit::memo))
                    .unwrap_or(&blank);
                let fit = level_set::Fit::of(outcomes, &campaign.model_readings(), memo, previous);
                let terms = level_set::Terms {
                    unreachable: campaign.unreachable().cloned().collect(),
                    ..terms.clone()
                };
                Ok(Self::LevelSet(fit?.on_terms(terms).into()))
            }
            Problem::Calibration(problem) => Ok(Self::Calibration(
                calibration_goal::fit(problem, campaign)?.into(),
            )),
        }
    }

    /// The fit of a level set campaign, if this is one.
    pub fn level_set(&self) -> Option<&level_set::Fit> {
        match self {
            Self::LevelSet(fit) => Some(fit),
            Self::Calibration(_) => None,
        }
    }

    /// The fit of a calibration campaign, if this is one.
    pub fn calibration(&self) -> Option<&calibration::Fit> {
        match self {
            Self::Calibration(fit) => Some(fit),
            Self::LevelSet(_) => None,
        }
    }

    /// What was costly to compute and is small enough to store, as JSON.
    pub fn memo(&self) -> String {
        match self {
            Self::LevelSet(fit) => serde_json::json!(fit.memo()).to_string(),
            Self::Calibration(_) => serde_json::Value::Null.to_string(),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::LevelSet(fit) => fit.bytes(),
            Self::Calibration(fit) => fit.bytes(),
        }
    }

    pub(super) fn suggest(&self, request: &Request) -> Vec<(Point, Expectation)> {
        let finite = |number: f64| number.is_finite().then_some(number);
        match self {
            Self::LevelSet(fit) => {
                let of_one = |number: f64| finite(number).filter(|_| !fit.outcomes().are_several());
                let picks = fit.suggest(request).into_iter().map(|pick| {
                    let expected = Expectation {
                        mean: of_one(pick.mean),
                        sd: of_one(pick.sd),
                        probability: finite(pick.probability),
                    };
                    (pick.point, expected)
                });
                picks.collect()
            }
            Self::Calibration(fit) => {
                let points = fit.suggest(request).into_iter();
                points
                    .map(|point| (point, Expectation::default()))
                    .collect()
            }
        }
    }

    pub(super) fn advice(&self) -> Option<StopReason> {
        match self {
            Self::LevelSet(fit) => fit.advice().map(|advice| match advice {
                Advice::TargetF1 => StopReason::TargetF1,
                Advice::Decided => StopReason::Decided,
                Advice::Verdict => StopReason::Verdict,
            }),
            Self::Calibration(fit) => fit.advice().map(|advice| match advice {
                calibration::Advice::Converged => StopReason::Converged,
                calibration::Advice::AtBound => StopReason::AtBound,
                calibration::Advice::NoFit => StopReason::NoFit,
            }),
        }
    }

    pub(super) fn waiting_for(&self) -> Vec<Waiting> {
        match self {
            Self::LevelSet(fit) => Waiting::of_level_set(fit),
            Self::Calibration(fit) => Waiting::of_calibration(fit).into_iter().collect(),
        }
    }

    pub(super) fn figures(&self) -> Figures {
        match self {
            Self::LevelSet(fit) => Figures::LevelSet(fit.summary().clone().into()),
            Self::Calibration(fit) => Figures::Calibration(fit.summary().clone()),
        }
    }

    /// One check for each reading, in order; none if this kind cannot check its readings.
    pub(super) fn checks(&self) -> Vec<Check> {
        match self {
            Self::LevelSet(fit) => fit.checks(),
            Self::Calibration(_) => Vec::new(),
        }
    }
}
