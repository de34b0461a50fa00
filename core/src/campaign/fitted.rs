//! A fit together with the campaign that it was made from.

use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::{
    Campaign, Expectation, Fault, Figures, Fit, FitError, Observation, PriorTable, Refusal, Stop,
};
use crate::calibration;
use crate::domain::{Point, Request};
use crate::level_set::{self, Check};

/// What a fit found.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Summary {
    /// The figures of this kind of campaign.
    #[serde(flatten)]
    pub figures: Figures,
    /// Whether to go on.
    pub stop: Stop,
}

/// One published fit in a campaign's history.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Progress {
    /// The revision that was fitted.
    pub revision: i64,
    /// How many readings it had.
    pub observation_count: usize,
    /// What it found.
    pub summary: Summary,
}

/// A campaign at one revision, fitted. Its methods are heavy: keep them off async threads.
pub struct Fitted {
    campaign: Arc<Campaign>,
    fit: Fit,
    checks: OnceLock<HashMap<Uuid, Check>>,
}

impl Fitted {
    /// Fits a campaign, or says why that failed. `memo` and `previous` only save time.
    pub fn compute(
        campaign: Arc<Campaign>,
        memo: Option<&str>,
        previous: Option<&Self>,
    ) -> Result<Self, FitError> {
        let fit = Fit::compute(&campaign, memo, previous.map(Self::fit))?;
        Ok(Self {
            campaign,
            fit,
            checks: OnceLock::new(),
        })
    }

    /// The campaign as it was fitted.
    pub fn campaign(&self) -> &Campaign {
        &self.campaign
    }

    /// The revision that was fitted.
    pub fn revision(&self) -> i64 {
        self.campaign.version().revision
    }

    /// The fit itself.
    pub fn fit(&self) -> &Fit {
        &self.fit
    }

    /// The fit, for a use that only a level set campaign has.
    pub fn level_set(&self) -> Result<&level_set::Fit, Refusal> {
        let refusal = || Refusal::new(Fault::Invalid, "this needs a level set campaign");
        self.fit.level_set().ok_or_else(refusal)
    }

    /// The fit, for a use that only a calibration campaign has.
    pub fn calibration(&self) -> Result<&calibration::Fit, Refusal> {
        let refusal = || Refusal::new(Fault::Invalid, "this needs a calibration campaign");
        self.fit.calibration().ok_or_else(refusal)
    }

    /// Each outcome's map, frozen as a prior for another campaign.
    pub fn surface(&self) -> Result<PriorTable, Refusal> {
        let fit = self.level_set()?;
        let outcomes = fit.outcomes().iter().enumerate();
        let parts = outcomes.map(|(index, outcome)| (outcome.name.clone(), fit.surface(index)));
        Ok(PriorTable::of_outcomes(
            parts.collect(),
            self.campaign.domain().axes(),
        ))
    }

    /// Roughly how much memory the fit holds.
    pub fn bytes(&self) -> usize {
        self.fit.bytes()
    }

    /// What to publish of this fit.
    pub fn progress(&self) -> Progress {
        let stop = self.advice().overruled_by(self.campaign.hard_stop());
        Progress {
            revision: self.revision(),
            observation_count: self.campaign.observation_count(),
            summary: Summary {
                figures: self.fit.figures(),
                stop,
            },
        }
    }

    /// Whether the fit itself advises a stop, whatever is left of the budget.
    pub fn advises_stop(&self) -> bool {
        self.fit.advice().is_some()
    }

    /// How a reading compares with what the others predict, if the fit saw it as it is now.
    pub fn check(&self, observation: &Observation) -> Option<&Check> {
        let checks = self.checks.get_or_init(|| {
            let ids = self
                .campaign
                .readings()
                .map(|(observation, _)| observation.id);
            ids.zip(self.fit.checks()).collect()
        });
        checks
            .get(&observation.id)
            .filter(|_| observation.changed_in <= self.revision())
    }

    pub(super) fn suggest(&self, request: &Request) -> Vec<(Point, Expectation)> {
        if request.count == 0 {
            Vec::new()
        } else {
            self.fit.suggest(request)
        }
    }

    pub(super) fn advice(&self) -> Stop {
        let reason = self.fit.advice();
        Stop {
            recommended: reason.is_some(),
            reason,
            waiting_for: self.fit.waiting_for(),
        }
    }
}
