//! One thing that is measured at each point, and the values of it that are looked for.

use serde::{Deserialize, Serialize};

use super::json::{Capped, pointer_to};
use super::refusal::require;
use super::settings::check_name;
use super::{PriorSpec, Refusal, limits};
use crate::level_set::Target;
use crate::model::{Trials, ValueScale};
use crate::value::Value;

/// What an instrument gives.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum ReadingType {
    /// A number, or a limit that it lies beyond.
    #[default]
    Number,
    /// A pass or a fail.
    PassFail,
}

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

/// What is read of one outcome, and where it holds. A campaign with several has these in `outcomes`.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Rule {
    #[serde(rename = "type")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    reading_type: ReadingType,
    /// For pass/fail, a chance of a pass.
    #[cfg_attr(feature = "schema", schema(required = false))]
    threshold: Threshold,
    #[cfg_attr(feature = "schema", schema(required = false))]
    side: Side,
    /// The instrument's standard deviation; null if it is learned.
    noise_sd: Option<f64>,
    #[cfg_attr(feature = "schema", schema(required = false))]
    value_scale: ValueScale,
    /// The unit of the value.
    unit: Option<String>,
    /// For pass/fail: the chance of a pass where there is nothing to find.
    #[serde(skip_serializing_if = "Option::is_none")]
    guess_rate: Option<f64>,
    /// For pass/fail: the chance of a fail where a pass should be sure.
    #[serde(skip_serializing_if = "Option::is_none")]
    lapse_rate: Option<f64>,
}

/// One of several outcomes.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Outcome {
    /// What tells, files and maps call it.
    pub name: String,
    /// What is read of it, and where it holds.
    #[serde(flatten)]
    pub rule: Rule,
}

/// One of the things that are measured at each point. It needs `name`, and for numbers `threshold` and `side`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub(super) struct OutcomeDraft {
    /// What tells, files and maps call it.
    pub name: String,
    /// What the instrument gives. A number by default.
    #[serde(rename = "type")]
    pub reading_type: Option<ReadingType>,
    /// A number, or `[low, high]` for a window. For pass/fail, a chance of a pass.
    pub threshold: Option<Threshold>,
    /// On which side of the threshold it holds.
    pub side: Option<Side>,
    /// The instrument's standard deviation. Learned when left out.
    pub noise_sd: Option<f64>,
    /// Whether to model the readings or their logarithms.
    pub value_scale: Option<ValueScale>,
    /// The unit of the value.
    pub unit: Option<String>,
    /// For pass/fail: the chance of a pass where there is nothing to find.
    pub guess_rate: Option<f64>,
    /// For pass/fail: the chance of a fail where a pass should be sure.
    pub lapse_rate: Option<f64>,
    /// What is known of it from similar samples.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<PriorSpec>>))]
    pub priors: Option<Capped<PriorSpec, { limits::PRIORS }>>,
}

impl OutcomeDraft {
    /// The first of a rule's fields that is given.
    pub fn given_field(&self) -> Option<&'static str> {
        let given = [
            self.reading_type.is_some(),
            self.threshold.is_some(),
            self.side.is_some(),
            self.noise_sd.is_some(),
            self.value_scale.is_some(),
            self.unit.is_some(),
            self.guess_rate.is_some(),
            self.lapse_rate.is_some(),
        ];
        (Rule::FIELDS.into_iter().zip(given))
            .find_map(|(field, is_given)| is_given.then_some(field))
    }

    /// The checked rule, with its defaults filled in.
    pub fn rule(&self) -> Result<Rule, Refusal> {
        let reading_type = self.reading_type.unwrap_or_default();
        let is_trial = reading_type == ReadingType::PassFail;
        let missing = |field, what| {
            Refusal::invalid(&pointer_to(field), format!("{field} is required: {what}"))
        };
        let rate = |field: &str, given: Option<f64>| {
            let (pointer, rate) = (pointer_to(field), given.unwrap_or(0.0));
            require(
                is_trial || rate == 0.0,
                &pointer,
                &format!(r#"{field} needs "type": "pass_fail""#),
            )?;
            require(
                (0.0..1.0).contains(&rate),
                &pointer,
                "a chance runs from 0 to under 1: write 50% as 0.5",
            )?;
            Ok::<_, Refusal>(is_trial.then_some(rate))
        };
        let rule = Rule {
            reading_type,
            threshold: (self.threshold.or(is_trial.then_some(Threshold::Edge(0.5))))
                .ok_or_else(|| missing("threshold", "a number, or [low, high]"))?,
            side: (self.side.or(is_trial.then_some(Side::Above)))
                .ok_or_else(|| missing("side", "above, below, between or outside"))?,
            noise_sd: self.noise_sd,
            value_scale: self.value_scale.unwrap_or_default(),
            unit: self.unit.clone().filter(|unit| !unit.trim().is_empty()),
            guess_rate: rate("guess_rate", self.guess_rate)?,
            lapse_rate: rate("lapse_rate", self.lapse_rate)?,
        };
        rule.check().map(|()| rule)
    }
}

impl Rule {
    /// Its fields in a description.
    pub(super) const FIELDS: [&str; 8] = [
        "type",
        "threshold",
        "side",
        "noise_sd",
        "value_scale",
        "unit",
        "guess_rate",
        "lapse_rate",
    ];

    /// What the instrument gives.
    pub fn reading_type(&self) -> ReadingType {
        self.reading_type
    }

    /// The unit of the value, if one was given.
    pub fn unit(&self) -> Option<&str> {
        self.unit.as_deref()
    }

    /// Whether values or their logarithms are modelled.
    pub fn value_scale(&self) -> ValueScale {
        self.value_scale
    }

    pub(super) fn noise_sd(&self) -> Option<f64> {
        self.noise_sd
    }

    pub(super) fn trials(&self) -> Option<Trials> {
        let (guess_rate, lapse_rate) = self.guess_rate.zip(self.lapse_rate)?;
        Some(Trials {
            guess_rate,
            lapse_rate,
        })
    }

    pub(super) fn target(&self) -> Result<Target, Refusal> {
        let rule = match (self.side, self.threshold) {
            (Side::Above, Threshold::Edge(edge)) => return Ok(Target::Above(edge)),
            (Side::Below, Threshold::Edge(edge)) => return Ok(Target::Below(edge)),
            _ if self.trials().is_some() => {
                "pass_fail takes one chance as the threshold, and above or below as the side"
            }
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

    fn check(&self) -> Result<(), Refusal> {
        let edges = self.target()?.edges();
        if let Some(Trials {
            guess_rate,
            lapse_rate,
        }) = self.trials()
        {
            let rule = "pass_fail takes no noise_sd: how much chance is in a trial is learned";
            require(self.noise_sd.is_none(), "/noise_sd", rule)?;
            let rule = "pass_fail takes no log scale: its value is a chance";
            require(self.value_scale == ValueScale::Linear, "/value_scale", rule)?;
            let most = 1.0 - lapse_rate;
            require(
                guess_rate < most,
                "/lapse_rate",
                "guess_rate and lapse_rate must add up to less than 1",
            )?;
            let rule = format!(
                "the chance of a pass runs from {guess_rate} to {most}, so the threshold must lie between those, as {} does",
                guess_rate.midpoint(most)
            );
            require(
                guess_rate < edges[0] && edges[0] < most,
                "/threshold",
                &rule,
            )?;
        }
        (edges.into_iter())
            .try_for_each(|edge| check_value("/threshold", edge, self.value_scale))?;
        let is_sound = self
            .noise_sd
            .is_none_or(|sd| (0.0..=limits::VALUE).contains(&sd));
        require(is_sound, "/noise_sd", "noise_sd must be 0 or more")?;
        check_name("/unit", self.unit())
    }

    /// A told value as it is kept: a trial's 1 and 0 are a pass and a fail.
    pub(super) fn admit(&self, pointer: &str, value: Value) -> Result<Value, Refusal> {
        let rule = match (self.reading_type, value) {
            (ReadingType::PassFail, Value::Passed(_)) => return Ok(value),
            (ReadingType::PassFail, Value::Number(number)) if [0.0, 1.0].contains(&number) => {
                return Ok(Value::Passed(number == 1.0));
            }
            (ReadingType::PassFail, _) => {
                format!("a pass_fail reading is true or false, or 1 or 0, and this is {value}")
            }
            (ReadingType::Number, Value::Passed(_)) => {
                format!(
                    r#"expected a number, and this is a {value}: passes and fails need "type": "pass_fail""#
                )
            }
            (ReadingType::Number, _) => {
                return check_value(pointer, value.number(), self.value_scale).map(|()| value);
            }
        };
        Err(Refusal::invalid(pointer, rule))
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
