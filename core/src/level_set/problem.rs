//! What a campaign is asked to find.

use std::ops::Deref;
use std::sync::Arc;

use super::{Acquisition, Target};
use crate::domain::Domain;
use crate::model::{Footprint, PriorData, Settings};
use crate::value::Value;

/// What a campaign is asked to find of one outcome, and how.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What can be measured, and what is mapped.
    pub domain: Arc<Domain>,
    /// What is already known.
    pub priors: Vec<Arc<PriorData>>,
    /// How the surface is modelled.
    pub model: Settings,
    /// The values that are looked for, in the user's units. For trials they are chances of a pass.
    pub target: Target,
    /// How many standard deviations from an edge decide a cell.
    pub beta: f64,
    /// How the next point is chosen.
    pub acquisition: Acquisition,
    /// The F1 at which stopping is advised, in place of the usual goal.
    pub target_f1: Option<f64>,
    /// Decides every random choice.
    pub seed: u64,
}

/// One of the things that are measured at each point.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// What tells and maps call it. A campaign's only one may have none.
    pub name: String,
    /// Its priors, model and target.
    pub problem: Arc<Problem>,
}

/// At least one outcome. The target set is where all of them hold.
#[derive(Clone, Debug)]
pub struct Outcomes(Arc<[Outcome]>);

/// What was read of each outcome, in their order. Some may be missing.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(pub Vec<Option<Value>>);

impl Outcomes {
    /// The first one's domain, acquisition, goal and seed hold for all.
    ///
    /// # Panics
    /// If there is none, or their domains are not the very same.
    pub fn new(outcomes: Vec<Outcome>) -> Self {
        let domain = &outcomes[0].problem.domain;
        assert!(
            outcomes
                .iter()
                .all(|one| Arc::ptr_eq(&one.problem.domain, domain))
        );
        Self(outcomes.into())
    }

    /// The problem of the first, with all that they share.
    pub fn lead(&self) -> &Arc<Problem> {
        &self.0[0].problem
    }

    /// Whether there is more than one.
    pub fn are_several(&self) -> bool {
        self.0.len() > 1
    }

    /// The memory that a fit of this many `readings` takes.
    pub fn footprint(&self, readings: usize) -> Footprint {
        let of = |one: &Outcome| {
            let Problem {
                domain,
                model,
                priors,
                ..
            } = &*one.problem;
            Footprint::of(domain, model, priors, readings)
        };
        self.iter().map(of).sum()
    }
}

impl Deref for Outcomes {
    type Target = [Outcome];

    fn deref(&self) -> &[Outcome] {
        &self.0
    }
}

impl From<Arc<Problem>> for Outcomes {
    fn from(problem: Arc<Problem>) -> Self {
        Self::new(vec![Outcome {
            name: String::new(),
            problem,
        }])
    }
}

impl From<Problem> for Outcomes {
    fn from(problem: Problem) -> Self {
        Arc::new(problem).into()
    }
}

impl<V: Into<Value>> From<V> for Values {
    fn from(value: V) -> Self {
        Self(vec![Some(value.into())])
    }
}
