//! A campaign as users describe it, before it is checked.

use indexmap::IndexMap;
use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use serde_json::value::RawValue;

use super::json::{self, Capped};
use super::{Fault, Kind, ModelSpec, PriorSpec, Refusal, Settings, Side, Threshold, limits};
use crate::calibration::ExperimentSpec;
use crate::domain::{DomainFrom, DomainSpec, MAX_CELLS};
use crate::level_set::Acquisition;
use crate::model::ValueScale;

/// A campaign's description. A level set needs `threshold`, `side`, and a `domain` or a prior.
/// A calibration needs `kind` and a `domain`.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(deny_unknown_fields)]
pub struct Draft {
    /// What the campaign is for. A level set by default.
    pub kind: Option<Kind>,
    /// A name for people.
    pub name: Option<String>,
    /// Where to measure and what to map. By default, what the first prior covers.
    pub domain: Option<DomainSpec>,
    /// How the first prior gives the domain.
    pub domain_from: Option<DomainFrom>,
    /// Gives axes their `period` without writing them out: `theta:360`, several such with commas
    /// between them, or `none` if the prior's angles do not wrap.
    pub period: Option<String>,
    /// What is known from similar samples.
    #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<PriorSpec>>))]
    pub priors: Option<Capped<PriorSpec, { limits::PRIORS }>>,
    /// A number, or `[low, high]` for a window.
    pub threshold: Option<Threshold>,
    /// Which side of the threshold is the target.
    pub side: Option<Side>,
    /// The instrument's standard deviation. Learned when left out.
    pub noise_sd: Option<f64>,
    /// Whether to model the readings or their logarithms.
    pub value_scale: Option<ValueScale>,
    /// How the surface is modelled.
    pub model: Option<ModelSpec>,
    /// How the next point is chosen.
    pub acquisition: Option<Acquisition>,
    /// A cell is decided when its mean is this many standard deviations from the threshold.
    #[cfg_attr(feature = "schema", schema(default = 1.96))]
    pub beta: Option<f64>,
    /// Whether a measured point may be suggested again.
    #[cfg_attr(feature = "schema", schema(default = false))]
    pub repeats: Option<bool>,
    /// The most readings and open suggestions that there may be.
    pub budget: Option<usize>,
    /// Advise stopping once the map's F1 score is surely this high.
    pub target_f1: Option<f64>,
    /// The data that a calibration's simulator should reproduce. Not needed if runs are told by
    /// their discrepancy alone.
    pub experiments: Option<Vec<ExperimentSpec>>,
    /// The standard deviation of that simulator's own error, for experiments that state none.
    pub model_sd: Option<f64>,
    /// How long a suggestion stays open. By default 7 days, and for ever on a work list.
    pub lease_seconds: Option<u32>,
    /// Makes the suggestions repeatable. Drawn when left out.
    pub seed: Option<u64>,
}

impl Draft {
    /// Reads a JSON object.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        check_domain_size(bytes)?;
        json::parse(bytes)
    }
}

/// Counts the points in a document's `domain` without building them, since a point takes some
/// thirty times more memory than its JSON. Other faults are left to the real reading.
pub(super) fn check_domain_size(bytes: &[u8]) -> Result<(), Refusal> {
    #[derive(Deserialize)]
    struct Document {
        #[serde(rename = "domain")]
        _domain: Option<Lists>,
    }
    #[derive(Deserialize)]
    struct Lists {
        #[serde(rename = "candidates")]
        _candidates: Option<Capped<IgnoredAny, MAX_CELLS>>,
        #[serde(rename = "cells")]
        _cells: Option<Capped<IgnoredAny, MAX_CELLS>>,
    }
    match json::parse::<Document>(bytes) {
        Err(refusal) if refusal.fault == Fault::TooLarge => {
            let detail =
                format!("a domain may list at most {MAX_CELLS} candidates, and as many cells");
            Err(Refusal::too_large("/domain", detail))
        }
        _ => Ok(()),
    }
}

/// The fields of a [`Draft`], gathered one by one and not yet parsed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Fields(IndexMap<String, Box<RawValue>>);

impl Fields {
    /// Sets a field from a form, where `80` is a number and `below` needs no quotes.
    pub fn set_from_text(&mut self, field: &str, text: &str) -> Result<(), Refusal> {
        let as_json = RawValue::from_string(text.trim().to_owned())
            .ok()
            .filter(|_| !["name", "period"].contains(&field));
        let value = as_json.unwrap_or_else(|| raw(&text));
        self.merge(Self([(field.to_owned(), value)].into()))
    }

    /// Adds other fields, refusing any that is given twice.
    pub fn merge(&mut self, other: Self) -> Result<(), Refusal> {
        for (field, value) in other.0 {
            if self.0.contains_key(&field) {
                return Err(Refusal::invalid(
                    &json::pointer_to(&field),
                    format!("{field} is given twice"),
                ));
            }
            self.0.insert(field, value);
        }
        Ok(())
    }

    /// Parses them.
    pub fn into_draft(self) -> Result<Draft, Refusal> {
        Draft::from_json(raw(&self).get().as_bytes())
    }
}

/// Changes to a campaign's settings. Null restores a default, and `model` changes field by field.
#[derive(Debug)]
pub struct Patch {
    pub(super) domain: Option<DomainSpec>,
    settings: serde_json::Map<String, Value>,
}

impl Patch {
    /// Reads a JSON object of the fields to change.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        let domain = Draft::from_json(bytes)?.domain;
        let mut settings = serde_json::Map::new();
        for (field, value) in json::parse::<Fields>(bytes)?.0 {
            let refuse = |detail| Err(Refusal::invalid(&json::pointer_to(&field), detail));
            match field.as_str() {
                "kind" | "seed" | "domain_from" => return refuse(format!("{field} cannot change")),
                "period" => return refuse("change an axis's period in the domain".to_owned()),
                "priors" => return refuse("add or remove priors under …/priors".to_owned()),
                "domain" if domain.is_none() => {
                    return refuse("a campaign needs a domain".to_owned());
                }
                "domain" => {}
                _ => drop(settings.insert(field, serde_json::json!(value))),
            }
        }
        Ok(Self { domain, settings })
    }

    /// Whether it replaces the domain.
    pub fn has_domain(&self) -> bool {
        self.domain.is_some()
    }

    pub(super) fn applied_to(&self, settings: &Settings) -> Result<Settings, Refusal> {
        let mut fields = serde_json::json!(settings);
        for (field, value) in &self.settings {
            match (&mut fields[field], value) {
                (Value::Object(old), Value::Object(new)) if field == "model" => {
                    old.extend(new.clone())
                }
                (old, new) => old.clone_from(new),
            }
        }
        Settings::try_from(json::parse::<Draft>(fields.to_string().as_bytes())?)
    }
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("text and JSON objects can be written as JSON")
}
