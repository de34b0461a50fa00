//! A campaign as users describe it. Each kind has a description of its own.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::calibration_goal::CalibrationDraft;
use super::level_set_goal::LevelSetDraft;
use super::{Fields, PriorSpec, Refusal, Settings, json};
use crate::domain::{DomainFrom, DomainSpec, MAX_CELLS};

/// What a campaign is for.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    /// Finding where a measurement crosses a threshold.
    #[default]
    LevelSet,
    /// Finding a simulator's parameters from experiments.
    Calibration,
}

/// A description whose settings are checked, and whose domain and priors are not yet.
#[derive(Debug)]
pub struct Draft {
    /// What the user chose. A seed that was left out is zero.
    pub settings: Settings,
    /// Whether the seed was given.
    pub has_seed: bool,
    /// Where to measure and what to map.
    pub domain: Option<DomainSpec>,
    /// How the first prior gives the domain.
    pub domain_from: Option<DomainFrom>,
    /// The periods of its axes, as a form gives them.
    pub period: Option<String>,
    /// The units of its axes, likewise.
    pub axis_units: Option<String>,
    /// The axes along which the value moves one way, likewise.
    pub monotonic: Option<String>,
    /// Its coordinate reference system, likewise.
    pub crs: Option<String>,
    /// What is known from similar samples.
    pub priors: Vec<PriorSpec>,
}

/// A campaign's description.
#[cfg(feature = "schema")]
#[derive(utoipa::ToSchema)]
#[serde(untagged)]
#[schema(as = Draft)]
pub enum DraftSchema {
    /// Of a level set campaign.
    LevelSet(Box<LevelSetDraft>),
    /// Of a calibration campaign.
    Calibration(Box<CalibrationDraft>),
}

/// Declares a kind's description: the fields that every kind has, and then its own, from which its
/// method `goal` makes the `Goal`. serde's `flatten` would neither refuse an unknown field nor
/// point to a faulty one.
macro_rules! draft_of_kind {
    ($(#[$doc:meta])* $name:ident { $($own:tt)* }) => {
        $(#[$doc])*
        #[derive(serde::Deserialize)]
        #[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
        #[serde(deny_unknown_fields)]
        pub struct $name {
            /// What the campaign is for. A level set by default.
            #[serde(rename = "kind")]
            _kind: Option<super::draft::Kind>,
            /// A name for people.
            name: Option<String>,
            /// Words by which lists can be narrowed. In a form, commas may part them.
            #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<String>>))]
            tags: Option<super::json::Capped<String, { limits::TAGS }>>,
            /// Where to measure and what to map. By default, what the first prior covers.
            domain: Option<$crate::domain::DomainSpec>,
            /// How the first prior gives the domain.
            domain_from: Option<$crate::domain::DomainFrom>,
            /// Gives axes their `period` without writing them out: `theta:360`, several such with commas
            /// between them, or `none` if the prior's angles do not wrap.
            period: Option<String>,
            /// Gives axes their `unit` without writing them out: `x:mm,y:mm`.
            axis_units: Option<String>,
            /// Says which axes are `monotonic` without writing them out: `volts:increasing,mhz:decreasing`.
            monotonic: Option<String>,
            /// Gives the domain its `crs` without writing it out, such as `EPSG:28992`.
            crs: Option<String>,
            /// What is known from similar samples.
            #[cfg_attr(feature = "schema", schema(value_type = Option<Vec<super::PriorSpec>>))]
            priors: Option<super::json::Capped<super::PriorSpec, { limits::PRIORS }>>,
            /// Whether a measured point may be suggested again. By default, only under a `guess_rate` or `lapse_rate`.
            repeats: Option<bool>,
            /// The most readings and open suggestions that there may be.
            budget: Option<usize>,
            /// How long a suggestion stays open. By default 7 days, and for ever on a work list.
            lease_seconds: Option<u32>,
            /// Makes the suggestions repeatable. Drawn when left out.
            seed: Option<u64>,
            $($own)*
        }

        impl $name {
            pub(super) fn parse(bytes: &[u8]) -> Result<super::Draft, Refusal> {
                let mut own: Self = super::json::parse(bytes)?;
                let settings = super::Settings {
                    goal: own.goal()?,
                    name: own.name,
                    tags: super::Tags::new(own.tags.unwrap_or_default())?,
                    repeats: own.repeats.unwrap_or(false),
                    budget: own.budget,
                    lease_seconds: own.lease_seconds,
                    seed: own.seed.unwrap_or_default(),
                };
                Ok(super::Draft {
                    settings: settings.checked()?,
                    has_seed: own.seed.is_some(),
                    domain: own.domain,
                    domain_from: own.domain_from,
                    period: own.period,
                    axis_units: own.axis_units,
                    monotonic: own.monotonic,
                    crs: own.crs,
                    priors: own.priors.unwrap_or_default().items()?,
                })
            }
        }
    };
}
pub(super) use draft_of_kind;

impl Draft {
    /// Reads a JSON object.
    pub fn from_json(bytes: &[u8]) -> Result<Self, Refusal> {
        #[derive(Deserialize)]
        struct Header {
            kind: Option<Kind>,
        }
        check_domain_size(bytes)?;
        match json::parse::<Header>(bytes)?.kind.unwrap_or_default() {
            Kind::LevelSet => LevelSetDraft::parse(bytes).map_err(|refusal| {
                let hint = r#"is for calibrations: add "kind": "calibration", or leave it out"#;
                hinted::<CalibrationDraft, LevelSetDraft>(refusal, bytes, hint)
            }),
            Kind::Calibration => CalibrationDraft::parse(bytes).map_err(|refusal| {
                let hint = "is for level set campaigns, and this is a calibration";
                hinted::<LevelSetDraft, CalibrationDraft>(refusal, bytes, hint)
            }),
        }
    }
}

/// Puts `hint` in place of a refusal of a field that `Other` takes and `Own` does not.
fn hinted<Other, Own>(mut refusal: Refusal, bytes: &[u8], hint: &str) -> Refusal
where
    Other: for<'de> Deserialize<'de>,
    Own: for<'de> Deserialize<'de>,
{
    let path = refusal
        .context
        .pointer
        .as_deref()
        .unwrap_or_default()
        .trim_start_matches('/');
    let field = path.split('/').next().unwrap_or_default();
    if let Ok(alone) = json::parse::<Fields>(bytes).map(|fields| fields.only(field).to_json())
        && json::parse::<Other>(&alone).is_ok()
        && json::parse::<Own>(&alone).is_err()
    {
        refusal.detail = format!("{} {hint}", path.replace('/', "."));
    }
    refusal
}

/// Counts the points in a document's `domain` without building them, since a point takes some
/// thirty times more memory than its JSON. Other faults are left to the real reading.
pub(super) fn check_domain_size(bytes: &[u8]) -> Result<(), Refusal> {
    #[derive(Deserialize)]
    struct Document {
        domain: Lists,
    }
    #[derive(Deserialize)]
    struct Lists {
        candidates: Option<Vec<IgnoredAny>>,
        cells: Option<Vec<IgnoredAny>>,
    }
    if let Ok(Document { domain }) = serde_json::from_slice(json::content(bytes))
        && [domain.candidates, domain.cells]
            .iter()
            .flatten()
            .any(|list| list.len() > MAX_CELLS)
    {
        let detail = format!("a domain may list at most {MAX_CELLS} candidates, and as many cells");
        return Err(Refusal::too_large("/domain", detail));
    }
    Ok(())
}
