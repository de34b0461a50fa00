//! Picks that go to the middle of the largest gap, to look for islands.

use super::journey::Journey;
use crate::domain::Points;
use crate::level_set::Fit;
use crate::level_set::gaps::{Gaps, Limit};
use crate::level_set::surface::Surface;
use crate::model::{Exploring, Transfer};

/// The gaps that a batch's picks may go to.
pub(super) struct Explorer<'a> {
    fit: &'a Fit,
    /// Those that alone keep a stop from being advised. Every pick goes there.
    last: Option<Gaps<'a>>,
    /// All of them, which take their turn. They are found on first use.
    all: Option<Gaps<'a>>,
    /// The pending points that `all` has not seen.
    unseen: Points,
}

impl<'a> Explorer<'a> {
    pub fn new(fit: &'a Fit) -> Self {
        let searches = fit.setup().policy().searches;
        Self {
            fit,
            last: searches.then(|| fit.gaps_in_the_way()).flatten(),
            all: None,
            unseen: Points::new(fit.problem().domain.axes().len()),
        }
    }

    /// Counts `points` as measured.
    pub fn visit(&mut self, points: &Points) {
        self.last.iter_mut().for_each(|gaps| gaps.visit(points));
        points.iter().for_each(|point| self.unseen.push(point));
    }

    /// Scores for `pool`, if the pick after `earlier` readings and open suggestions explores. On a
    /// `journey`, it goes to the gap that is largest for the seconds that it takes.
    pub fn scores(
        &mut self,
        earlier: usize,
        pool: &Points,
        journey: Option<&Journey>,
    ) -> Option<Vec<f64>> {
        let nearness = |gaps: &Gaps| {
            let cost = |centre: &[f64]| journey.map_or(1.0, |journey| journey.seconds_for(centre));
            let distances = gaps.distances_from(gaps.largest_for(cost)?, pool);
            Some(distances.into_iter().map(|distance| -distance).collect())
        };
        if let Some(scores) = self.last.as_ref().and_then(nearness) {
            return Some(scores);
        }
        if !is_due(self.fit, earlier) {
            return None;
        }
        let all = (self.all).get_or_insert_with(|| Gaps::new(self.fit, Limit::Share(0.0)));
        all.visit(&std::mem::replace(
            &mut self.unseen,
            Points::new(pool.dimension()),
        ));
        nearness(all)
    }
}

fn is_due(fit: &Fit, earlier: usize) -> bool {
    // A trusted history has shown where islands come, and the last search looks for new ones.
    let exploring = (fit.setup().policy().exploring).filter(|_| !fit.trusts_history());
    exploring
        .filter(|_| fit.problem().acquisition.explores())
        .is_some_and(|rule| {
            let is_turn = earlier % rule.period == 1;
            fit.surfaces.iter().any(knows_no_edge)
                || is_turn && (!is_guided(fit, rule) || fit.undecided_share() < rule.nearly_decided)
        })
}

/// Trials that have all ended alike give no hint of where the other result lies.
fn knows_no_edge(surface: &Surface) -> bool {
    let (setup, sides) = (surface.blend().setup(), surface.blend().dataset().sides());
    setup.has_trials()
        && !setup.has_priors()
        && !sides.is_empty()
        && sides.iter().all(|side| *side == sides[0])
}

fn is_guided(fit: &Fit, rule: Exploring) -> bool {
    match fit.problem().model.transfer {
        Transfer::Auto if fit.reading_count() > rule.least_to_judge => {
            fit.summary().prior_benefit > Some(rule.helpful)
        }
        _ => fit
            .surfaces
            .iter()
            .all(|surface| surface.blend().setup().has_priors()),
    }
}
