//! All the outcomes of a level set campaign, and how readings and priors are shared out among them.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Serialize;

use super::finding::check_sd;
use super::json::pointer_to;
use super::outcome::OutcomeDraft;
use super::prior::Placed;
use super::refusal::require;
use super::settings::check_name;
use super::{Finding, Outcome, PriorSpec, ReadingType, Refusal, Rule};
use crate::domain::Axis;
use crate::level_set::Values;
use crate::model::PriorData;
use crate::value::Written;

/// Columns that work lists and tables of readings have beside those of the axes and the outcomes.
const RESERVED: [&str; 11] = [
    "suggestion",
    "observation",
    "sd",
    "failed",
    "measured_at",
    "recorded_at",
    "checked_outcome",
    "expected",
    "suspect",
    "retracted",
    "metadata",
];

/// One outcome, whose rule is the campaign's own, or else several.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Sought {
    #[serde(flatten)]
    #[cfg_attr(feature = "schema", schema(value_type = Rule))]
    only: Option<Rule>,
    /// The name of a campaign's one outcome, if it has a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<String>,
    /// The target set is where all of these hold. Absent unless there are several.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    outcomes: Vec<Outcome>,
}

impl Sought {
    /// From a description's `own` fields or its `listed` outcomes, with the priors that those bring.
    pub(super) fn new(
        own: &OutcomeDraft,
        listed: Option<Vec<OutcomeDraft>>,
    ) -> Result<(Self, Vec<PriorSpec>), Refusal> {
        let name = Some(own.name.clone()).filter(|name| !name.is_empty());
        let Some(listed) = listed else {
            name.iter()
                .try_for_each(|name| check_outcome_name("/outcome", name))?;
            return Ok((
                Self {
                    only: Some(own.rule()?),
                    outcome: name,
                    outcomes: Vec::new(),
                },
                Vec::new(),
            ));
        };
        if let Some(field) = own.given_field().or(name.map(|_| "outcome")) {
            let detail = format!("{field} cannot stand beside outcomes: each outcome has its own");
            return Err(Refusal::invalid(&pointer_to(field), detail));
        }
        require(
            !listed.is_empty(),
            "/outcomes",
            "give at least one outcome, or leave outcomes out",
        )?;
        let (mut outcomes, mut priors) = (Vec::<Outcome>::new(), Vec::new());
        for (index, draft) in listed.into_iter().enumerate() {
            let blame = |refusal: Refusal| refusal.within(&format!("/outcomes/{index}"));
            let (rule, name) = (draft.rule().map_err(blame)?, draft.name);
            check_outcome_name("/name", &name).map_err(blame)?;
            let is_new = outcomes
                .iter()
                .all(|other| !is_same_column(&other.name, &name));
            require(
                is_new,
                "/name",
                &format!("two outcomes are called `{name}`"),
            )
            .map_err(blame)?;
            let own = draft.priors.unwrap_or_default().items().map_err(blame)?;
            priors.extend(own.into_iter().map(|prior| prior.of_outcome(&name)));
            outcomes.push(Outcome { name, rule });
        }
        let is_alone = outcomes.len() == 1;
        let (outcome, only) = outcomes
            .pop_if(|_| is_alone)
            .map(|one| (one.name, one.rule))
            .unzip();
        Ok((
            Self {
                only,
                outcome,
                outcomes,
            },
            priors,
        ))
    }

    /// The rule of a campaign's one outcome, unless it has several.
    pub fn only(&self) -> Option<&Rule> {
        self.only.as_ref()
    }

    /// Each outcome's name and rule. The only one's name may be empty.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Rule)> + Clone {
        let only = self
            .only
            .iter()
            .map(|rule| (self.outcome.as_deref().unwrap_or_default(), rule));
        only.chain(
            self.outcomes
                .iter()
                .map(|one| (one.name.as_str(), &one.rule)),
        )
    }

    /// Whether any outcome is a pass or a fail.
    pub fn has_trials(&self) -> bool {
        self.iter()
            .any(|(_, rule)| rule.reading_type() == ReadingType::PassFail)
    }

    /// Refuses an outcome whose column in a work list would also be an axis's.
    pub(super) fn check_apart_from(&self, axes: &[Axis]) -> Result<(), Refusal> {
        let is_taken = |name: &&str| axes.iter().any(|axis| is_same_column(axis.name(), name));
        let pointer = if self.only.is_some() {
            "/outcome"
        } else {
            "/outcomes"
        };
        let taken = self.iter().map(|(name, _)| name).find(is_taken);
        taken.map_or(Ok(()), |name| {
            Err(Refusal::invalid(
                pointer,
                format!("`{name}` is both an outcome and an axis"),
            ))
        })
    }

    /// A finding as it is kept: by name only among several outcomes, and in their order.
    pub(super) fn admit(&self, finding: &Finding) -> Result<Finding, Refusal> {
        let admit = |rule: &Rule, pointer: &str, told: &Written| {
            let value = rule.admit(pointer, told.value())?;
            Ok::<_, Refusal>(if value == told.value() {
                told.clone()
            } else {
                value.into()
            })
        };
        match (finding, &self.only) {
            (Finding::Outputs(_), _) => Err(Refusal::invalid(
                "/outputs",
                "only a calibration takes outputs: send a value",
            )),
            (Finding::Value { .. }, None) => Err(Refusal::invalid(
                "/value",
                format!("send values, by name: the outcomes are {}", self.names()),
            )),
            (Finding::Value { value, sd }, Some(rule)) => {
                require(
                    sd.is_none() || !self.has_trials(),
                    "/sd",
                    "a pass or a fail has no sd",
                )?;
                let value = admit(rule, "/value", value)?;
                check_sd(*sd).map(|()| Finding::Value { value, sd: *sd })
            }
            (Finding::Values(told), only) => {
                let pointer = |name: &str| format!("/values{}", pointer_to(name));
                for name in told.keys() {
                    self.check_known(name)
                        .map_err(|refusal| refusal.within(&pointer(name)))?;
                }
                let mut values = IndexMap::new();
                for (name, rule) in self.iter() {
                    if let Some(value) = told.get(name) {
                        values.insert(name.to_owned(), admit(rule, &pointer(name), value)?);
                    }
                }
                Ok(match (only, values.first()) {
                    (Some(_), Some((_, value))) => Finding::Value {
                        value: value.clone(),
                        sd: None,
                    },
                    _ => Finding::Values(values),
                })
            }
        }
    }

    /// What a stored finding says of each outcome.
    pub fn values_of(&self, finding: &Finding) -> Values {
        let of = |(name, _): (&str, _)| match finding {
            Finding::Value { value, .. } => Some(value.value()),
            Finding::Values(values) => values.get(name).map(Written::value),
            Finding::Outputs(_) => None,
        };
        Values(self.iter().map(of).collect())
    }

    /// Refuses a name that no outcome has.
    pub(super) fn check_known(&self, name: &str) -> Result<(), Refusal> {
        let detail = match (&self.only, &self.outcome) {
            (Some(_), None) => format!(
                "there is no outcome `{name:.60}`: this campaign has one value, with no name"
            ),
            _ if self.iter().any(|(own, _)| own == name) => return Ok(()),
            _ => format!(
                "there is no outcome `{name:.60}`: the outcomes are {}",
                self.names()
            ),
        };
        Err(Refusal::invalid("", detail))
    }

    /// For each outcome, its part of a `prior`, if that has one.
    pub(super) fn parts_of(
        &self,
        prior: &[Placed],
    ) -> Result<Vec<Option<Arc<PriorData>>>, Refusal> {
        let part = |(name, _): (&str, _)| match prior {
            [(None, data)] if self.only.is_some() => Some(Arc::clone(data)),
            [(_, data)] if name.is_empty() => Some(Arc::clone(data)),
            _ => prior
                .iter()
                .find(|(own, _)| own.as_deref() == Some(name))
                .map(|(_, data)| Arc::clone(data)),
        };
        let parts: Vec<_> = self.iter().map(part).collect();
        let own = Vec::from_iter(prior.iter().filter_map(|(name, _)| name.as_deref()));
        let detail = match (parts.iter().any(Option::is_some), own.is_empty()) {
            (true, _) => return Ok(parts),
            (false, true) => format!(
                "say with `outcome` which of {} this prior is of",
                self.names()
            ),
            (false, false) if self.outcome.is_none() && self.only.is_some() => {
                format!("this prior is of the outcomes {own:?}: choose one with `outcome`")
            }
            (false, false) => format!(
                "this prior is of {own:?}, and the outcomes are {}",
                self.names()
            ),
        };
        Err(Refusal::invalid("", detail))
    }

    fn names(&self) -> String {
        Vec::from_iter(self.iter().map(|(name, _)| format!("`{name}`"))).join(", ")
    }
}

fn check_outcome_name(pointer: &str, name: &str) -> Result<(), Refusal> {
    let is_readable = !name.is_empty() && name == name.trim() && !name.contains(char::is_control);
    require(
        is_readable,
        pointer,
        "an outcome's name is text on one line, with no spaces around it",
    )?;
    let is_free = !RESERVED.iter().any(|column| is_same_column(column, name));
    require(
        is_free,
        pointer,
        &format!("`{name}` is a column of every table of readings: choose another name"),
    )?;
    check_name(pointer, Some(name))
}

/// Files are read with no regard to case.
fn is_same_column(one: &str, other: &str) -> bool {
    one.to_lowercase() == other.to_lowercase()
}
