//! The settings and figures of a level set campaign.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::draft::draft_of_kind;
use super::finding::check_sd;
use super::json::pointer_to;
use super::settings::check_name;
use super::{Finding, Goal, Refusal, SmallestFeature, TravelSpec, limits};
use crate::domain::{Axis, Domain};
use crate::gp::Shape;
use crate::level_set::{self, Acquisition, Requirement, Target, Terms};
use crate::model::{self, Fixed, PriorData, Transfer, ValueScale};

const DEFAULT_BETA: f64 = 1.96;

/// One edge, or the two edges of a specification window.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged, expecting = "expected a number, or [low, high]")]
pub enum Threshold {
    /// For `above` and `below`.
    Edge(f64),
    /// For `between` and `outside`.
    Window([f64; 2]),
}

/// Which side of the threshold is the target set.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// Above one edge.
    Above,
    /// Below one edge.
    Below,
    /// Inside a window.
    Between,
    /// Outside a window.
    Outside,
}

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
    threshold: Threshold,
    side: Side,
    /// The instrument's standard deviation; null if it is learned.
    noise_sd: Option<f64>,
    pub(super) value_scale: ValueScale,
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
    /// The unit of the value.
    unit: Option<String>,
}

draft_of_kind! {
    /// A level set campaign's description. It needs `threshold`, `side`, and a `domain` or a prior.
    LevelSetDraft {
        /// A number, or `[low, high]` for a window.
        threshold: Option<Threshold>,
        /// Which side of the threshold is the target.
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
    }
}

impl LevelSetDraft {
    fn goal(&mut self) -> Result<Goal, Refusal> {
        let missing = |field, what| {
            Refusal::invalid(&pointer_to(field), format!("{field} is required: {what}"))
        };
        let goal = LevelSetGoal {
            threshold: self
                .threshold
                .ok_or_else(|| missing("threshold", "a number, or [low, high]"))?,
            side: self
                .side
                .ok_or_else(|| missing("side", "above, below, between or outside"))?,
            noise_sd: self.noise_sd,
            value_scale: self.value_scale.unwrap_or_default(),
            model: self.model.take().unwrap_or_default(),
            acquisition: self.acquisition.unwrap_or_default(),
            beta: self.beta.unwrap_or(DEFAULT_BETA),
            target_f1: self.target_f1,
            smallest_feature: self.smallest_feature.take(),
            require: self.require,
            travel: self.travel.take(),
            unit: self.unit.take().filter(|unit| !unit.trim().is_empty()),
        };
        goal.target()?
            .edges()
            .into_iter()
            .try_for_each(|edge| check_value("/threshold", edge, goal.value_scale))?;
        let is_sound = |sd| (0.0..=limits::VALUE).contains(&sd);
        require(
            goal.noise_sd.is_none_or(is_sound),
            "/noise_sd",
            "noise_sd must be 0 or more",
        )?;
        require(is_sound(goal.beta), "/beta", "beta must be 0 or more")?;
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
        check_name("/unit", goal.unit())?;
        Ok(Goal::LevelSet(goal.into()))
    }
}

impl LevelSetGoal {
    /// The unit of the value, if one was given.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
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

    fn target(&self) -> Result<Target, Refusal> {
        let rule = match (self.side, self.threshold) {
            (Side::Above, Threshold::Edge(edge)) => return Ok(Target::Above(edge)),
            (Side::Below, Threshold::Edge(edge)) => return Ok(Target::Below(edge)),
            (Side::Above | Side::Below, _) => "above and below take one number as the threshold",
            (_, Threshold::Edge(_)) => "between and outside take [low, high] as the threshold",
            (_, Threshold::Window([low, high])) if low >= high => "low must be less than high",
            (Side::Between, Threshold::Window([low, high])) => {
                return Ok(Target::Between(low, high));
            }
            (Side::Outside, Threshold::Window([low, high])) => {
                return Ok(Target::Outside(low, high));
            }
        };
        Err(Refusal::invalid("/threshold", rule))
    }

    pub(super) fn problem(
        &self,
        domain: Arc<Domain>,
        priors: Vec<Arc<PriorData>>,
        seed: u64,
    ) -> Result<level_set::Problem, Refusal> {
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
            travel.on(&domain)?;
        }
        for (index, prior) in priors.iter().enumerate() {
            let pointer = format!("/priors/{index}");
            prior
                .values
                .iter()
                .try_for_each(|&value| check_value(&pointer, value, self.value_scale))?;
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
            noise_sd: self.noise_sd,
            value_scale: self.value_scale,
            estimation: Default::default(),
        };
        model
            .check(&priors)
            .map_err(|error| Refusal::invalid(error.field(), &error))?;
        Ok(level_set::Problem {
            domain,
            priors,
            model,
            target: self.target()?,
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

/// The value of a reading.
pub(super) fn value_of(problem: &level_set::Problem, finding: &Finding) -> Result<f64, Refusal> {
    match *finding {
        Finding::Value { value, sd } => {
            check_value("/value", value, problem.model.value_scale)?;
            check_sd(sd).map(|()| value)
        }
        Finding::Outputs(_) => Err(Refusal::invalid(
            "/outputs",
            "only a calibration takes outputs: send a value",
        )),
    }
}

pub(super) fn check_value(pointer: &str, value: f64, scale: ValueScale) -> Result<(), Refusal> {
    let rule = if !(-limits::VALUE..=limits::VALUE).contains(&value) {
        format!(
            "{value:e} is not a finite number within ±{:e}",
            limits::VALUE
        )
    } else if scale == ValueScale::Log && value <= 0.0 {
        format!("values must be positive when value_scale is log, and one is {value}")
    } else {
        return Ok(());
    };
    Err(Refusal::invalid(pointer, rule))
}

fn require(holds: bool, pointer: &str, rule: &str) -> Result<(), Refusal> {
    if holds {
        Ok(())
    } else {
        Err(Refusal::invalid(pointer, rule))
    }
}
