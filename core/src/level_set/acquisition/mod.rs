//! Rules that score candidates by what measuring them would teach.

mod c2lse;
#[cfg(test)]
mod laws;
mod lookahead;
mod random;
mod randomized_straddle;
mod rmile;
mod situation;
mod straddle;

use rand_chacha::ChaCha8Rng;
use serde::{Deserialize, Serialize};

pub(super) use self::situation::{Cell, Effects, Situation};

/// A rule for choosing the next measurement.
pub(super) trait Criterion {
    /// A score for each candidate: the highest is measured.
    fn scores(&self, situation: &Situation, rng: &mut ChaCha8Rng) -> Vec<f64>;
}

/// The rules to choose from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub enum AcquisitionName {
    /// Uncertain points near the threshold.
    #[default]
    Straddle,
    /// Straddle, with a band width drawn anew for each pick.
    RandomizedStraddle,
    /// The point whose class is least confident.
    C2lse,
    /// The point expected to add most cells to the confident target set.
    Rmile,
    /// The point that most lowers the variance of cells in doubt.
    Lookahead,
    /// Any point, as a baseline.
    Random,
    /// `lookahead` for pass/fail and while a series' history is trusted, and else `straddle`.
    Auto,
}

/// How the next point is chosen. Parameters that a rule does not have are refused.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(try_from = "Unchecked")]
pub struct Acquisition {
    /// The rule.
    #[cfg_attr(feature = "schema", schema(required = false))]
    name: AcquisitionName,
    /// Whether some picks look for islands far from any reading. Default true.
    #[cfg_attr(feature = "schema", schema(required = false))]
    explore: bool,
    /// For `straddle` and `rmile`: the band's width in standard deviations.
    #[serde(skip_serializing_if = "Option::is_none")]
    beta: Option<f64>,
    /// For `c2lse` and `rmile`: a margin around the threshold, as a share of the values' spread.
    #[serde(skip_serializing_if = "Option::is_none")]
    epsilon: Option<f64>,
    /// For `rmile`: the weight of plain uncertainty, which leads when no cell would be gained.
    #[serde(skip_serializing_if = "Option::is_none")]
    lambda: Option<f64>,
}

#[derive(Default, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    expecting = "an object such as {\"name\": \"straddle\"}"
)]
struct Unchecked {
    name: AcquisitionName,
    explore: Option<bool>,
    beta: Option<f64>,
    epsilon: Option<f64>,
    lambda: Option<f64>,
}

impl TryFrom<Unchecked> for Acquisition {
    type Error = String;

    fn try_from(given: Unchecked) -> Result<Self, String> {
        let usual = Self::new(given.name, given.explore.unwrap_or(true));
        let choose = |field: &str, given: Option<f64>, usual: Option<f64>| match (given, usual) {
            (Some(_), None) => Err(format!("`{field}` is not a parameter of this acquisition")),
            (Some(value), _) if !(value > 0.0 && value <= 1e6) => Err(format!(
                "`{field}` must be above 0 and at most 1000000, not {value}"
            )),
            _ => Ok(given.or(usual)),
        };
        Ok(Self {
            beta: choose("beta", given.beta, usual.beta)?,
            epsilon: choose("epsilon", given.epsilon, usual.epsilon)?,
            lambda: choose("lambda", given.lambda, usual.lambda)?,
            ..usual
        })
    }
}

impl Default for Acquisition {
    fn default() -> Self {
        Self::new(AcquisitionName::default(), true)
    }
}

impl Acquisition {
    /// A rule with its usual parameters.
    pub fn new(name: AcquisitionName, explore: bool) -> Self {
        let bare = Self {
            name,
            explore,
            beta: None,
            epsilon: None,
            lambda: None,
        };
        match name {
            AcquisitionName::Straddle => Self {
                beta: Some(straddle::BETA),
                ..bare
            },
            AcquisitionName::C2lse => Self {
                epsilon: Some(c2lse::EPSILON),
                ..bare
            },
            AcquisitionName::Rmile => Self {
                beta: Some(rmile::BETA),
                epsilon: Some(rmile::EPSILON),
                lambda: Some(rmile::LAMBDA),
                ..bare
            },
            AcquisitionName::RandomizedStraddle
            | AcquisitionName::Lookahead
            | AcquisitionName::Random
            | AcquisitionName::Auto => bare,
        }
    }

    pub(super) fn explores(self) -> bool {
        self.explore
    }

    /// The rule that is in force, given whether a reading tells more of other cells than of its own.
    /// So it does under a trusted history, and so does a trial, which leaves its own cell in doubt.
    pub(super) fn resolved(self, looks_ahead: bool) -> Self {
        match self.name {
            AcquisitionName::Auto if looks_ahead => {
                Self::new(AcquisitionName::Lookahead, self.explore)
            }
            AcquisitionName::Auto => Self::new(AcquisitionName::Straddle, self.explore),
            _ => self,
        }
    }

    /// Whether a score is a gain for the whole map, as opposed to a judgement of one point.
    pub(super) fn sums_over_map(self) -> bool {
        matches!(
            self.name,
            AcquisitionName::Rmile | AcquisitionName::Lookahead
        )
    }

    pub(super) fn criterion(self) -> Box<dyn Criterion> {
        // A rule's own parameters are always set.
        let [beta, epsilon, lambda] =
            [self.beta, self.epsilon, self.lambda].map(Option::unwrap_or_default);
        match self.name {
            AcquisitionName::Straddle => Box::new(straddle::Straddle { beta }),
            AcquisitionName::RandomizedStraddle => {
                Box::new(randomized_straddle::RandomizedStraddle)
            }
            AcquisitionName::C2lse => Box::new(c2lse::C2lse { epsilon }),
            AcquisitionName::Rmile => Box::new(rmile::Rmile {
                beta,
                epsilon,
                lambda,
            }),
            AcquisitionName::Auto => self.resolved(false).criterion(),
            AcquisitionName::Lookahead => Box::new(lookahead::Lookahead),
            AcquisitionName::Random => Box::new(random::Random),
        }
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn defaults_are_filled_in_and_shown() {
        let acquisition: Acquisition = from_value(json!({"explore": false})).unwrap();
        assert_eq!(
            to_value(acquisition).unwrap(),
            json!({"name": "straddle", "explore": false, "beta": 1.96})
        );
    }

    #[test]
    fn a_foreign_misspelt_or_negative_parameter_is_named() {
        for (field, name, value) in [
            ("epsilon", "straddle", 1),
            ("epsilom", "c2lse", 1),
            ("lambda", "rmile", -1),
        ] {
            let error = from_value::<Acquisition>(json!({"name": name, field: value})).unwrap_err();
            assert!(error.to_string().contains(field), "{error}");
        }
    }
}
