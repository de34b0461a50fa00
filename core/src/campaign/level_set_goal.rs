//! The settings and figures of a level set campaign.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::draft::draft_of_kind;
use super::json::Capped;
use super::outcome::{OutcomeDraft, check_value};
use super::prior::Placed;
use super::refusal::require;
use super::{
    Goal, ReadingType, Refusal, Rule, Side, SmallestFeature, Sought, Threshold, TravelSpec, limits,
};
use crate::domain::{Axis, Domain};
use crate::gp::Shape;
use crate::level_set::{self, Acquisition, AcquisitionName, Outcomes, Requirement, Terms};
use crate::model::{self, Fixed, PriorData, Transfer, Trials, ValueScale};

const DEFAULT_BETA: f64 = 1.96;

/// How the surface is modelled.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(default, deny_unknown_fields)]
pub struct ModelSpec {
    transfer: Transfer,
    kernel: Shape,
    /// Hyperparameters to use as they are, with nothing fitted.
    fixed: Option<FixedSpec>,
}

/// Hyperparameters in the user's units.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
struct FixedSpec {
    /// One for each axis, by name.
    length_scales: IndexMap<String, f64>,
    signal_sd: f64,
}

/// The settings of a level set campaign.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct LevelSetGoal {
    #[serde(flatten)]
    sought: Sought,
    model: ModelSpec,
    acquisition: Acquisition,
    /// A cell is decided when its mean is this many standard deviations from the threshold.
    beta: f64,
    /// Stopping is advised once the map's F1 score is very likely this high; null for the usual goal.
    target_f1: Option<f64>,
    /// No stop is advised while something this wide fits between the readings; null if the goal sets it.
    smallest_feature: Option<SmallestFeature>,
    /// What the sample must meet to pass.
    require: Option<Requirement>,
    /// How the instrument moves; null if picks take no account of that.
    pub(super) travel: Option<TravelSpec>,
}

draft_of_kind! {
    /// A level set campaign's description. It needs a `domain` or a prior, and for numbers
    /// `threshold` and `side`, or else `outcomes`.
    LevelSetDraft {
        /// What the instrument gives. A number by default.
        #[serde(rename = "type")]
        reading_type: Option<ReadingType>,
        /// A number, or `[low, high]` for a window. For pass/fail, a chance of a pass: 0.5 by default.
        threshold: Option<Threshold>,
        /// Which side of the threshold is the target. For pass/fail, `above` by default.
        side: Option<Side>,
        /// The instrument's standard deviation. Learned when left out.
        noise_sd: Option<f64>,
        /// Whether to model the readings or their logarithms.
        value_scale: Option<ValueScale>,
        /// How the surface is modelled.
        model: Option<ModelSpec>,
        /// How the next point is chosen.
        acquisition: Option<Acquisition>,
        /// A cell is decided when its mean is this many standard deviations from the threshold.
        #[cfg_attr(feature = "schema", schema(default = 1.96))]
        beta: Option<f64>,
        /// Advise stopping once the map's F1 score is very likely this high, on both sides. By
        /// default 0.9 will do, and so will under 1% of the map wrong.
        target_f1: Option<f64>,
        /// Advise no stop while something this wide fits between the readings. By default, what
        /// could hide must be too small to break the goal.
        smallest_feature: Option<SmallestFeature>,
        /// A limit on the target set's share. The verdict on it is a reason to stop.
        require: Option<Requirement>,
        /// How the instrument moves, so that picks maximise what is learned a second.
        travel: Option<TravelSpec>,
        /// The unit of the value, such as `µs`. It is shown, and nothing is converted.
        unit: Option<String>,
        /// For pass/fail: the chance of a pass where there is nothing to find, as 0.5 in a choice of two.
        guess_rate: Option<f64>,
        /// For pass/fail: the chance of a fail where a pass should be sure.
        lapse_rate: Option<f64>,
        /// A name for the one value, by which tells, files and priors may call it.
        outcome: Option<String>,
        /// Several things that are measured at each point. The target set is where all hold.
        #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<OutcomeDraft>>))]
        outcomes: Option<Capped<OutcomeDraft, { limits::OUTCOMES }>>,
    }
}

impl LevelSetDraft {
    fn goal(&mut self) -> Result<Goal, Refusal> {
        let own = OutcomeDraft {
            name: self.outcome.take().unwrap_or_default(),
            reading_type: self.reading_type,
            threshold: self.threshold,
            side: self.side,
            noise_sd: self.noise_sd,
            value_scale: self.value_scale,
            unit: self.unit.take(),
            guess_rate: self.guess_rate,
            lapse_rate: self.lapse_rate,
            priors: None,
        };
        let listed = self.outcomes.take().map(Capped::items).transpose();
        let (sought, more) =
            Sought::new(&own, listed.map_err(|refusal| refusal.within("/outcomes"))?)?;
        let mut priors = self.priors.take().unwrap_or_default().items()?;
        priors.extend(more);
        self.priors = Some(priors.into());
        let usual = match sought.has_trials() {
            true => Acquisition::new(AcquisitionName::Auto, true),
            false => Acquisition::default(),
        };
        // Where a pass can be a guess or a fail a lapse, one trial a point cannot be enough.
        let needs_repeats = |(_, rule): (_, &Rule)| {
            rule.trials()
                .is_some_and(|trials| trials != Trials::default())
        };
        self.repeats.get_or_insert(sought.iter().any(needs_repeats));
        let goal = LevelSetGoal {
            sought,
            model: self.model.take().unwrap_or_default(),
            acquisition: self.acquisition.unwrap_or(usual),
            beta: self.beta.unwrap_or(DEFAULT_BETA),
            target_f1: self.target_f1,
            smallest_feature: self.smallest_feature.take(),
            require: self.require,
            travel: self.travel.take(),
        };
        let is_sound = (0.0..=limits::VALUE).contains(&goal.beta);
        require(is_sound, "/beta", "beta must be 0 or more")?;
        let rule = "model.fixed is in the units of one value, and cannot serve several outcomes";
        require(
            goal.model.fixed.is_none() || goal.sought.only().is_some(),
            "/model/fixed",
            rule,
        )?;
        let is_score = goal
            .target_f1
            .is_none_or(|score| score > 0.0 && score <= 1.0);
        require(
            is_score,
            "/target_f1",
            "target_f1 must be above 0 and at most 1",
        )?;
        require(
            (goal.require).is_none_or(|asked| (0.0..=1.0).contains(&asked.limit())),
            "/require",
            "a share runs from 0 to 1: write 85% as 0.85",
        )?;
        Ok(Goal::LevelSet(goal.into()))
    }
}

impl LevelSetGoal {
    /// What is measured at each point, and where it holds.
    pub fn sought(&self) -> &Sought {
        &self.sought
    }

    /// What the sample must meet to pass, if anything.
    pub fn requirement(&self) -> Option<Requirement> {
        self.require
    }

    pub(super) fn terms(&self, domain: &Domain) -> Result<Terms, Refusal> {
        let widths = (self.smallest_feature.as_ref()).map(|given| given.by_axis(domain.axes()));
        Ok(Terms {
            smallest_feature: widths
                .transpose()
                .map_err(|refusal| refusal.within("/smallest_feature"))?,
            require: self.require,
            unreachable: Vec::new(),
        })
    }

    pub(super) fn outcomes(
        &self,
        domain: &Arc<Domain>,
        priors: &[Vec<Placed>],
        seed: u64,
    ) -> Result<Outcomes, Refusal> {
        if let Some(index) = domain
            .axes()
            .iter()
            .position(|axis| axis.normal().is_some())
        {
            let pointer = format!("/domain/axes/{index}/normal");
            return Err(Refusal::invalid(
                &pointer,
                "a level set's axes take no distribution",
            ));
        }
        if let Some(travel) = &self.travel {
            travel.on(domain)?;
        }
        self.sought.check_apart_from(domain.axes())?;
        let mut shares = Vec::from_iter(self.sought.iter().map(|_| Vec::new()));
        for (index, prior) in priors.iter().enumerate() {
            let pointer = format!("/priors/{index}");
            let parts = self
                .sought
                .parts_of(prior)
                .map_err(|refusal| refusal.within(&pointer))?;
            for ((share, part), (_, rule)) in shares.iter_mut().zip(parts).zip(self.sought.iter()) {
                let mut values = part.iter().flat_map(|part| &part.values);
                values.try_for_each(|&value| check_value(&pointer, value, rule.value_scale()))?;
                share.extend(part);
            }
        }
        let outcome = |((name, rule), priors): ((&str, &Rule), _)| {
            let problem = self.problem(rule, Arc::clone(domain), priors, seed)?.into();
            Ok(level_set::Outcome {
                name: name.to_owned(),
                problem,
            })
        };
        let outcomes = self.sought.iter().zip(shares).map(outcome);
        Ok(Outcomes::new(outcomes.collect::<Result<_, Refusal>>()?))
    }

    fn problem(
        &self,
        rule: &Rule,
        domain: Arc<Domain>,
        priors: Vec<Arc<PriorData>>,
        seed: u64,
    ) -> Result<level_set::Problem, Refusal> {
        if priors.len() > limits::PRIORS {
            let detail = format!(
                "a campaign may have at most {} priors of one value",
                limits::PRIORS
            );
            return Err(Refusal::too_large("/priors", detail));
        }
        let fixed = self
            .model
            .fixed
            .as_ref()
            .map(|fixed| fixed.by_axis(domain.axes()));
        let model = model::Settings {
            transfer: self.model.transfer,
            kernel: self.model.kernel,
            fixed: fixed
                .transpose()
                .map_err(|refusal| refusal.within("/model/fixed"))?,
            noise_sd: rule.noise_sd(),
            value_scale: rule.value_scale(),
            estimation: Default::default(),
            trials: rule.trials(),
        };
        model
            .check(&domain, &priors)
            .map_err(|error| Refusal::invalid(error.field(), &error))?;
        Ok(level_set::Problem {
            domain,
            priors,
            model,
            target: rule.target()?,
            beta: self.beta,
            acquisition: self.acquisition,
            target_f1: self.target_f1,
            seed,
        })
    }
}

impl FixedSpec {
    fn by_axis(&self, axes: &[Axis]) -> Result<Fixed, Refusal> {
        let lengths = axes
            .iter()
            .filter_map(|axis| self.length_scales.get(axis.name()));
        let length_scales: Vec<f64> = lengths.copied().filter(|&length| length > 0.0).collect();
        let is_complete =
            length_scales.len() == axes.len() && self.length_scales.len() == axes.len();
        let names = axes.iter().map(Axis::name).collect::<Vec<_>>().join(", ");
        let rule = format!("length_scales needs one positive number for each of {names}");
        require(is_complete, "/length_scales", &rule)?;
        require(
            self.signal_sd > 0.0,
            "/signal_sd",
            "signal_sd must be positive",
        )?;
        Ok(Fixed {
            length_scales,
            signal_sd: self.signal_sd,
        })
    }
}
