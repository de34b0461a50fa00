//! A description in pieces: the fields of a form, and the changes of a patch.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::draft::check_domain_size;
use super::refusal::require;
use super::{Draft, Refusal, Rule, Settings, json, tags};
use crate::domain::DomainSpec;

/// Fields that are text even where they look like a number, as the unit `1` does.
const TEXT_FIELDS: [&str; 7] = [
    "name",
    "monotonic",
    "outcome",
    "period",
    "unit",
    "axis_units",
    "crs",
];

/// The fields of a [`Draft`], gathered one by one and not yet parsed.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Fields(IndexMap<String, Box<RawValue>>);

impl Fields {
    /// Sets a field from a form, where `80` is a number and `below` needs no quotes.
    pub fn set_from_text(&mut self, field: &str, text: &str) -> Result<(), Refusal> {
        let as_json = RawValue::from_string(text.trim().to_owned()).ok();
        let value = if field == "tags" {
            (as_json.filter(|json| json.get().starts_with('[')))
                .unwrap_or_else(|| raw(&Vec::from_iter(tags::listed_in(text))))
        } else {
            (as_json.filter(|_| !TEXT_FIELDS.contains(&field))).unwrap_or_else(|| raw(&text))
        };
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
        Draft::from_json(&self.to_json())
    }

    /// The fields of a JSON object but one, which may be too large to copy.
    pub(super) fn all_but(field: &str, bytes: &[u8]) -> Result<Self, Refusal> {
        let all: IndexMap<String, &RawValue> = json::parse(bytes)?;
        let kept = all.into_iter().filter(|(name, _)| name != field);
        Ok(Self(
            kept.map(|(name, value)| (name, value.to_owned())).collect(),
        ))
    }

    /// Whether a field is given.
    pub fn has(&self, field: &str) -> bool {
        self.0.contains_key(field)
    }

    /// Gives the object `field` a `value` for `inner`, unless it has one. What is neither an object
    /// nor null is left for the parser to refuse.
    pub(super) fn default_within(&mut self, field: &str, inner: &str, value: &impl Serialize) {
        let given = self.0.get(field).filter(|given| given.get() != "null");
        if let Some(mut object) =
            given.map_or_else(|| Some(Self::default()), |given| Self::of(given))
        {
            object
                .0
                .entry(inner.to_owned())
                .or_insert_with(|| raw(value));
            self.0.insert(field.to_owned(), raw(&object));
        }
    }

    pub(super) fn only(mut self, field: &str) -> Self {
        self.0.retain(|name, _| name == field);
        self
    }

    pub(super) fn to_json(&self) -> Vec<u8> {
        String::from(Box::<str>::from(raw(self))).into_bytes()
    }

    fn of(object: &RawValue) -> Option<Self> {
        serde_json::from_str(object.get()).ok()
    }
}

/// Changes to a campaign's settings. Null restores a default, and `model` changes field by field.
#[derive(Debug)]
pub struct Patch {
    pub(super) domain: Option<DomainSpec>,
    settings: Fields,
}

impl Patch {
    /// Reads a JSON object of the fields to change.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Document {
            domain: Option<DomainSpec>,
        }
        check_domain_size(bytes)?;
        let Document { domain } = json::parse(bytes)?;
        let mut settings: Fields = json::parse(bytes)?;
        for field in settings.0.keys() {
            let detail = match field.as_str() {
                "kind" | "seed" | "domain_from" => &format!("{field} cannot change"),
                "period" => "change an axis's period in the domain",
                "axis_units" => "change an axis's unit in the domain",
                "monotonic" => "change whether an axis is monotonic in the domain",
                "crs" => "change the crs in the domain",
                "priors" => "add or remove priors under …/priors",
                "domain" if domain.is_none() => "a campaign needs a domain",
                _ => continue,
            };
            return Err(Refusal::invalid(&json::pointer_to(field), detail));
        }
        settings.0.shift_remove("domain");
        Ok(Self { domain, settings })
    }

    /// Whether it replaces the domain.
    pub fn has_domain(&self) -> bool {
        self.domain.is_some()
    }

    pub(super) fn applied_to(&self, settings: &Settings) -> Result<Settings, Refusal> {
        let mut fields = Fields::of(&raw(settings)).expect("settings are an object");
        let model = |fields: &Fields| Fields::of(fields.0.get("model")?);
        let models = model(&fields).zip(model(&self.settings));
        if self.settings.has("outcomes") {
            let is_of_one = |field: &str| field == "outcome" || Rule::FIELDS.contains(&field);
            fields.0.retain(|field, _| !is_of_one(field));
        }
        fields.0.extend(self.settings.0.clone());
        if let Some((mut merged, changes)) = models {
            merged.0.extend(changes.0);
            fields.0.insert("model".to_owned(), raw(&merged));
        }
        let draft = fields.into_draft()?;
        require(
            draft.priors.is_empty(),
            "/outcomes",
            "add or remove priors under …/priors",
        )?;
        Ok(draft.settings)
    }
}

fn raw(value: &impl Serialize) -> Box<RawValue> {
    serde_json::value::to_raw_value(value).expect("text and JSON objects can be written as JSON")
}
