//! The rules of an ask.
//!
//! Choosing points is slow, so it is done on a copy of the campaign, with no lock held:
//! [`Campaign::propose`]. [`Campaign::accept`] then checks, under the lock, that the choice stands.

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::settings::check_name;
use super::{
    Campaign, Fault, Fitted, Forecast, Refusal, Stop, StopReason, Suggestion, SuggestionState,
    Version, limits,
};
use crate::domain::{NamedPoint, Point};
use crate::level_set::Request;

/// A request for points to measure.
#[derive(Clone, Debug)]
pub struct Ask {
    count: usize,
    client: Option<String>,
    resume: bool,
    is_work_list: bool,
}

impl Ask {
    /// Asks for `count` points. If `resume` is set, the open suggestions of `client` come first.
    pub fn new(count: usize, client: Option<String>, resume: bool) -> Result<Self, Refusal> {
        let detail = || format!("count must be from 1 to {}", limits::ASKED_AT_ONCE);
        match count {
            0 => return Err(Refusal::invalid("/count", detail())),
            1..=limits::ASKED_AT_ONCE => {}
            _ => return Err(Refusal::too_large("/count", detail())),
        }
        check_name("/client", client.as_deref())?;
        Ok(Self {
            count,
            client,
            resume,
            is_work_list: false,
        })
    }

    /// The same ask for a person, whose suggestions do not expire unless the campaign says so.
    pub fn for_work_list(self) -> Self {
        Self {
            is_work_list: true,
            ..self
        }
    }
}

/// The result of an ask.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Asked {
    /// The revision of the fit that chose the points.
    pub revision: i64,
    /// Whether to go on.
    pub stop: Stop,
    /// The points to measure; fewer than asked for when the points or the budget run out.
    pub suggestions: Vec<Offer>,
}

/// A suggestion as it is handed out.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Offer {
    /// The id to answer with.
    pub id: Uuid,
    /// Where to measure, by axis name.
    #[cfg_attr(feature = "schema", schema(value_type = Object))]
    pub point: NamedPoint,
    /// What the fit expected there.
    #[serde(flatten)]
    pub forecast: Forecast,
    /// When others may have the point; null for never.
    #[cfg_attr(feature = "schema", schema(value_type = Option<String>, format = DateTime))]
    pub expires_at: Option<Timestamp>,
    /// Whether this client already held it.
    pub resumed: bool,
}

/// Points that were chosen for an ask, and are not yet stored.
#[derive(Debug)]
pub struct Proposal {
    ask: Ask,
    /// The campaign as the choice saw it.
    seen: Version,
    suggestions_seen: usize,
    fitted_revision: i64,
    resumed: Vec<Uuid>,
    picks: Vec<(Point, Forecast)>,
    stop: Stop,
}

impl Campaign {
    /// Chooses points by `fitted`, which must be a fit of this definition. Readings that are newer
    /// than the fit count as open suggestions.
    pub fn propose(&self, ask: Ask, fitted: &Fitted, now: Timestamp) -> Result<Proposal, Refusal> {
        let open: Vec<_> = self.suggestions_in(SuggestionState::Open, now).collect();
        let may_resume = ask.resume && ask.client.is_some();
        let own = open
            .iter()
            .filter(|(held, _)| may_resume && held.client == ask.client);
        let resumed: Vec<_> = own.map(|(held, _)| held.id).take(ask.count).collect();
        let wanted = ask.count - resumed.len();
        let count = wanted.min(self.budget_left(open.len()));
        if open.len() + count > limits::OPEN_SUGGESTIONS {
            let limit = limits::OPEN_SUGGESTIONS;
            let detail = format!("at most {limit} suggestions may be open; answer some first");
            return Err(Refusal::new(Fault::TooLarge, detail));
        }

        let unfitted = self
            .readings()
            .filter(|(new, _)| new.changed_in > fitted.revision());
        let taken = open
            .iter()
            .map(|(_, point)| *point)
            .chain(unfitted.map(|(_, point)| point));
        let picks = fitted.suggest(&Request {
            count,
            ordinal: self.suggestions().len() as u64,
            open: &taken.cloned().collect::<Vec<_>>(),
            unreachable: &self.unreachable().cloned().collect::<Vec<_>>(),
            repeats: self.definition().settings().repeats,
        });
        let reason = if picks.len() == wanted {
            fitted.advice()
        } else if open.len() > resumed.len() && self.budget_left(0) > 0 {
            Some(StopReason::AllOpen)
        } else if picks.len() == count {
            Some(StopReason::Budget)
        } else {
            Some(StopReason::Exhausted)
        };
        Ok(Proposal {
            ask,
            seen: self.version(),
            suggestions_seen: self.suggestions().len(),
            fitted_revision: fitted.revision(),
            resumed,
            picks,
            stop: reason.into(),
        })
    }

    /// Opens a proposal's points. Gives none if the campaign has moved on so that the points must
    /// be chosen again.
    pub fn accept(&mut self, proposal: Proposal, now: Timestamp) -> Option<Asked> {
        if self.version() != proposal.seen && !self.still_allows(&proposal, now) {
            return None;
        }
        let Proposal {
            ask,
            resumed,
            picks,
            ..
        } = proposal;
        let lease = self.definition().settings().lease(ask.is_work_list);
        let expires_at = lease.map(|seconds| now + SignedDuration::from_secs(seconds.into()));
        let mut suggestions = Vec::new();
        for id in resumed {
            let held = self.suggestion(id)?.record.clone();
            // A point on a printed work list keeps its open-ended lease.
            let expires_at = held.expires_at.and(expires_at);
            suggestions.push(self.hand_out(Suggestion { expires_at, ..held }, true));
        }
        for (point, forecast) in picks {
            let suggestion = Suggestion {
                id: self.new_id(now),
                point: self.domain().name_point(&point),
                forecast,
                client: ask.client.clone(),
                created_at: now,
                expires_at,
                state: SuggestionState::Open,
                observation: None,
                changed_in: self.version().revision,
            };
            suggestions.push(self.hand_out(suggestion, false));
        }
        Some(Asked {
            revision: proposal.fitted_revision,
            stop: proposal.stop,
            suggestions,
        })
    }

    fn hand_out(&mut self, suggestion: Suggestion, resumed: bool) -> Offer {
        let Suggestion {
            id,
            forecast,
            expires_at,
            ..
        } = suggestion;
        let offer = Offer {
            id,
            point: suggestion.point.clone(),
            forecast,
            expires_at,
            resumed,
        };
        self.advance();
        self.put_suggestion(suggestion);
        offer
    }

    fn still_allows(&self, proposal: &Proposal, now: Timestamp) -> bool {
        let open: Vec<_> = self.suggestions_in(SuggestionState::Open, now).collect();
        let newer = self
            .readings()
            .filter(|(new, _)| new.changed_in > proposal.seen.revision);
        let is_picked = |point: &Point| {
            proposal
                .picks
                .iter()
                .any(|(pick, _)| self.definition().same_site(pick, point))
        };
        let mut taken = (newer.map(|(_, point)| point))
            .chain(self.unreachable())
            .chain(open.iter().map(|(_, point)| *point));
        let is_open = |id: &Uuid| open.iter().any(|(held, _)| held.id == *id);
        self.version().settings_revision == proposal.seen.settings_revision
            && self.suggestions().len() == proposal.suggestions_seen
            && proposal.picks.len() <= self.budget_left(open.len())
            && proposal.resumed.iter().all(is_open)
            && !taken.any(is_picked)
    }

    /// How many more points the budget allows, beside the readings and `open` suggestions.
    pub(super) fn budget_left(&self, open: usize) -> usize {
        match self.definition().settings().budget {
            Some(budget) => budget.saturating_sub(self.observation_count() + open),
            None => usize::MAX,
        }
    }
}
