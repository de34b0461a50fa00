//! What the user chose, checked and with defaults filled in.

use serde::{Deserialize, Serialize};

use super::{Draft, Goal, Refusal, limits};

/// Seven days, because experiments are slow.
const DEFAULT_LEASE_SECONDS: u32 = 7 * 24 * 3600;

/// A campaign's settings. They are stored in the form of a [`Draft`], and checked when read back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(try_from = "Draft")]
#[non_exhaustive]
pub struct Settings {
    /// A name for people.
    pub name: Option<String>,
    /// What the campaign is for.
    #[serde(flatten)]
    pub goal: Goal,
    /// Whether a measured point may be suggested again.
    pub repeats: bool,
    /// The most readings and open suggestions that there may be.
    pub budget: Option<usize>,
    /// How long a suggestion stays open.
    lease_seconds: Option<u32>,
    /// Makes the suggestions repeatable.
    pub seed: u64,
}

impl TryFrom<Draft> for Settings {
    type Error = Refusal;

    fn try_from(draft: Draft) -> Result<Self, Refusal> {
        check_name("/name", draft.name.as_deref())?;
        if draft.budget == Some(0) {
            return Err(Refusal::invalid(
                "/budget",
                "budget must be 1 or more, or null for none",
            ));
        }
        if draft
            .lease_seconds
            .is_some_and(|lease| !(1..=limits::LEASE_SECONDS).contains(&lease))
        {
            let detail = format!("lease_seconds must be from 1 to {}", limits::LEASE_SECONDS);
            return Err(Refusal::invalid("/lease_seconds", detail));
        }
        Ok(Self {
            goal: Goal::new(&draft)?,
            name: draft.name,
            repeats: draft.repeats.unwrap_or(false),
            budget: draft.budget,
            lease_seconds: draft.lease_seconds,
            seed: draft.seed.unwrap_or_default(),
        })
    }
}

impl Settings {
    /// The seconds for which a suggestion stays open; none if it never expires.
    pub fn lease(&self, is_work_list: bool) -> Option<u32> {
        self.lease_seconds
            .or((!is_work_list).then_some(DEFAULT_LEASE_SECONDS))
    }

    /// The settings to show, in which the default lease is spelt out.
    pub fn shown(self) -> Self {
        Self {
            lease_seconds: self.lease(false),
            ..self
        }
    }
}

pub(super) fn check_name(pointer: &str, name: Option<&str>) -> Result<(), Refusal> {
    if name.is_some_and(|name| name.chars().count() > limits::NAME_LENGTH) {
        let detail = format!("a name may have at most {} characters", limits::NAME_LENGTH);
        return Err(Refusal::invalid(pointer, detail));
    }
    Ok(())
}
