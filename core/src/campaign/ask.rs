//! The rules of an ask.
//!
//! Choosing points is slow, so it is done on a copy of the campaign, with no lock held:
//! [`Campaign::propose`]. Under the lock, [`Campaign::accept`] then drops the picks that others have
//! taken meanwhile. Only those are made again.

use std::sync::atomic::AtomicBool;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::settings::check_name;
use super::{
    Campaign, Expectation, Fitted, Refusal, Stop, StopReason, Suggestion, SuggestionState, Version,
    limits,
};
use crate::domain::{NamedPoint, Point, Request, Travel, Trip};

/// A request for points to measure.
#[derive(Clone, Debug)]
pub struct Ask {
    count: usize,
    client: Option<String>,
    resume: bool,
    is_work_list: bool,
    /// What an earlier attempt chose, if too few of its picks still stood.
    earlier: Option<Picks>,
}

/// Points that were chosen, best first.
#[derive(Clone, Debug)]
struct Picks {
    points: Vec<(Point, Expectation)>,
    /// The campaign as the first of them saw it.
    seen: Version,
    /// How many were chosen beyond the count, to stand in for any that others take.
    spare: usize,
}

impl Picks {
    fn put_in_order_of(&mut self, trip: Trip) {
        let stops: Vec<&[f64]> = self.points.iter().map(|(point, _)| &point[..]).collect();
        let route = trip.route(&stops).into_iter();
        self.points = route.map(|stop| self.points[stop].clone()).collect();
    }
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
            earlier: None,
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
    pub forecast: Expectation,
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
    picks: Picks,
    /// Whether the domain had fewer points than were sought.
    is_short: bool,
    fitted_revision: i64,
    advice: Stop,
}

/// What came of a proposal.
#[derive(Debug)]
pub enum Attempt {
    /// Its points are open.
    Done(Asked),
    /// The campaign has moved on, and nothing was changed.
    Again(Ask),
}

/// How an ask is to be met at one moment.
struct Allotment {
    /// The client's own open suggestions.
    resumed: Vec<Suggestion>,
    /// How many new points the budget allows.
    count: usize,
    /// Whether suggestions are open beside those that are resumed.
    others_are_open: bool,
}

impl Campaign {
    /// Chooses points by `fitted`, which must be a fit of this definition. Readings that are newer
    /// than the fit count as open suggestions. Setting `cancelled` cuts the choice short.
    pub fn propose(
        &self,
        mut ask: Ask,
        fitted: &Fitted,
        now: Timestamp,
        cancelled: &AtomicBool,
    ) -> Proposal {
        let seen = self.version();
        let earlier = ask
            .earlier
            .take()
            .filter(|picks| picks.seen.settings_revision == seen.settings_revision);
        let mut picks = earlier.unwrap_or(Picks {
            points: Vec::new(),
            seen,
            spare: 0,
        });
        let (allotment, travel) = (self.allot(&ask, now), self.definition().travel());
        let sought = allotment.count + picks.spare;
        let trip = (travel.as_ref()).map(|travel| self.trip(travel, &ask, &allotment.resumed));
        let unfitted = self
            .readings()
            .filter(|(new, _)| new.changed_in > fitted.revision());
        let open = self
            .suggestions_in(SuggestionState::Open, now)
            .map(|(_, point)| point);
        let open: Vec<&Point> = open.chain(unfitted.map(|(_, point)| point)).collect();

        let mut choose = |avoided: Vec<Point>| {
            let chosen = picks.points.iter().map(|(point, _)| point);
            let more = fitted.suggest(&Request {
                count: sought.saturating_sub(picks.points.len()),
                ordinal: (self.suggestions().len() + picks.points.len()) as u64,
                open: &open
                    .iter()
                    .copied()
                    .chain(chosen)
                    .cloned()
                    .collect::<Vec<_>>(),
                unreachable: &avoided,
                repeats: self.definition().settings().repeats,
                trip,
                cancelled: Some(cancelled),
            });
            picks.points.extend(more);
        };
        let resting = self.resting();
        choose(
            self.unreachable()
                .chain(resting.iter().copied())
                .cloned()
                .collect(),
        );
        if !resting.is_empty() {
            // A point that failed is offered early if nothing else is left.
            choose(self.unreachable().cloned().collect());
        }
        Proposal {
            is_short: picks.points.len() < sought,
            ask,
            picks,
            fitted_revision: fitted.revision(),
            advice: fitted.advice(),
        }
    }

    /// Opens a proposal's points. If others have taken too many of them, gives the ask to be
    /// proposed again, which keeps those that are left.
    pub fn accept(&mut self, proposal: Proposal, now: Timestamp) -> Result<Attempt, Refusal> {
        let Proposal { ask, mut picks, .. } = proposal;
        if self.version().settings_revision != picks.seen.settings_revision {
            return Ok(Attempt::Again(ask));
        }
        let lost = self.drop_taken(&mut picks, now);
        let Allotment {
            resumed,
            count,
            others_are_open,
        } = self.allot(&ask, now);
        if picks.points.len() < count && !proposal.is_short {
            // Whoever took them is still asking, and wants the same points.
            picks.spare = (2 * (picks.spare + lost)).min(limits::ASKED_AT_ONCE);
            return Ok(Attempt::Again(Ask {
                earlier: Some(picks),
                ..ask
            }));
        }
        picks.points.truncate(count);
        if let Some(travel) = self.definition().travel() {
            picks.put_in_order_of(self.trip(&travel, &ask, &resumed));
        }
        let reason = if resumed.len() + picks.points.len() == ask.count {
            None
        } else if others_are_open && self.budget_left(0) > 0 {
            Some(StopReason::AllOpen)
        } else if picks.points.len() == count {
            Some(StopReason::Budget)
        } else {
            Some(StopReason::Exhausted)
        };

        let expires_at = self.expiry(ask.is_work_list, now);
        let mut suggestions = Vec::new();
        for held in resumed {
            // A point on a printed work list keeps its open-ended lease.
            let expires_at = held.expires_at.and(expires_at);
            suggestions.push(self.hand_out(Suggestion { expires_at, ..held }, true));
        }
        for (point, forecast) in picks.points {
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
        self.check_size()?;
        Ok(Attempt::Done(Asked {
            revision: proposal.fitted_revision,
            stop: proposal.advice.overruled_by(reason),
            suggestions,
        }))
    }

    fn allot(&self, ask: &Ask, now: Timestamp) -> Allotment {
        let open: Vec<_> = self
            .suggestions_in(SuggestionState::Open, now)
            .map(|(held, _)| held)
            .collect();
        let may_resume = ask.resume && ask.client.is_some();
        let own = open
            .iter()
            .filter(|held| may_resume && held.client == ask.client);
        let resumed: Vec<_> = own.take(ask.count).map(|&held| held.clone()).collect();
        Allotment {
            count: (ask.count - resumed.len()).min(self.budget_left(open.len())),
            others_are_open: open.len() > resumed.len(),
            resumed,
        }
    }

    fn trip<'a>(&'a self, travel: &'a Travel, ask: &Ask, resumed: &[Suggestion]) -> Trip<'a> {
        let start = self.whereabouts(ask.client.as_deref(), resumed);
        Trip {
            travel,
            start: start.map(Vec::as_slice),
        }
    }

    /// When a suggestion that is opened `now` lapses.
    pub(super) fn expiry(&self, is_work_list: bool, now: Timestamp) -> Option<Timestamp> {
        let seconds = self.definition().settings().lease(is_work_list)?;
        Some(now + SignedDuration::from_secs(seconds.into()))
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

    /// Drops the picks that have been handed out, measured or ruled out since, and counts them.
    fn drop_taken(&self, picks: &mut Picks, now: Timestamp) -> usize {
        if self.version() == picks.seen {
            return 0;
        }
        let newer = self
            .readings()
            .filter(|(new, _)| new.changed_in > picks.seen.revision);
        let open = self.suggestions_in(SuggestionState::Open, now);
        let taken: Vec<_> = (newer.map(|(_, point)| point))
            .chain(self.unreachable())
            .chain(open.map(|(_, point)| point))
            .collect();
        let sites: Vec<_> = picks.points.iter().map(|(point, _)| point).collect();
        let (before, mut found) = (
            sites.len(),
            self.definition().matches(&sites, &taken).into_iter(),
        );
        picks.points.retain(|_| found.next() == Some(None));
        before - picks.points.len()
    }

    /// How many more points can be told, beside the readings and `open` suggestions.
    pub(super) fn budget_left(&self, open: usize) -> usize {
        let budget = self.definition().settings().budget.unwrap_or(usize::MAX);
        budget
            .min(limits::OBSERVATIONS)
            .saturating_sub(self.observation_count() + open)
    }
}
