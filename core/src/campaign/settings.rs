//! What the user chose, checked and with defaults filled in.

use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::{Draft, Goal, Refusal, Sought, Tags, limits};

/// Seven days, because experiments are slow.
const DEFAULT_LEASE_SECONDS: u32 = 7 * 24 * 3600;

/// A campaign's settings. They are stored in the form of a [`Draft`], and checked when read back.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(try_from = "Box<RawValue>")]
#[non_exhaustive]
pub struct Settings {
    /// A name for people.
    pub name: Option<String>,
    /// Left out if there is none.
    #[serde(skip_serializing_if = "Tags::is_empty")]
    pub tags: Tags,
    /// What the campaign is for.
    #[serde(flatten)]
    pub goal: Goal,
    /// Whether a measured point may be suggested again.
    pub repeats: bool,
    /// The most readings and open suggestions that there may be.
    pub budget: Option<usize>,
    /// How long a suggestion stays open.
    pub(super) lease_seconds: Option<u32>,
    /// Makes the suggestions repeatable.
    pub seed: u64,
}

impl TryFrom<Box<RawValue>> for Settings {
    type Error = Refusal;

    fn try_from(stored: Box<RawValue>) -> Result<Self, Refusal> {
        Ok(Draft::from_json(stored.get().as_bytes())?.settings)
    }
}

impl Settings {
    pub(super) fn checked(self) -> Result<Self, Refusal> {
        check_name("/name", self.name.as_deref())?;
        if self.budget == Some(0) {
            return Err(Refusal::invalid(
                "/budget",
                "budget must be 1 or more, or null for none",
            ));
        }
        if self
            .lease_seconds
            .is_some_and(|lease| !(1..=limits::LEASE_SECONDS).contains(&lease))
        {
            let detail = format!("lease_seconds must be from 1 to {}", limits::LEASE_SECONDS);
            return Err(Refusal::invalid("/lease_seconds", detail));
        }
        Ok(self)
    }

    /// What a level set campaign measures at each point.
    pub fn sought(&self) -> Option<&Sought> {
        match &self.goal {
            Goal::LevelSet(goal) => Some(goal.sought()),
            Goal::Calibration(_) => None,
        }
    }

    /// The unit of the one value, if it has one.
    pub fn unit(&self) -> Option<&str> {
        self.sought()?.only()?.unit()
    }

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

/// As much of a name as is allowed, for one that the user did not type.
pub(super) fn shortened(name: &str) -> String {
    name.chars().take(limits::NAME_LENGTH).collect()
}

pub(super) fn check_name(pointer: &str, name: Option<&str>) -> Result<(), Refusal> {
    if name.is_some_and(|name| name.chars().count() > limits::NAME_LENGTH) {
        let detail = format!("a name may have at most {} characters", limits::NAME_LENGTH);
        return Err(Refusal::invalid(pointer, detail));
    }
    Ok(())
}
