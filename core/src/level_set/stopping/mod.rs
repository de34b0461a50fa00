//! When more measurements would be wasted, and what stands in the way until then.

mod search;
mod terms;

pub(super) use self::search::{Limit, Search};
pub use self::terms::{Requirement, Terms, Verdict};
use super::belief::DRAWS;
use super::chances::Chances;
use super::{Fit, Problem};
use crate::domain::Point;
use crate::numeric::Fingerprint;

/// Without a `target_f1`, a map is good enough at this F1 on both sides.
pub const USUAL_F1: f64 = 0.9;
/// Or with less than this share of it wrong, as when one side is empty or tiny.
pub const NEGLIGIBLE_SHARE: f64 = 0.01;
/// The share of draws that must meet the goal.
const GOAL_CONFIDENCE: f64 = 0.8;
/// A verdict needs this interval of the share on one side of the limit.
const VERDICT_INTERVAL: f64 = 0.95;
/// A feature shows in readings well outside its contour, so it hides only in a gap that is this
/// many times its size.
const GAP_A_FEATURE: f64 = 2.7;
const LEAST_READINGS: usize = 20;
const LEAST_READINGS_AN_AXIS: usize = 10;

/// A reason to stop measuring.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The map very likely has the F1 that was asked for, or else the usual one.
    TargetF1,
    /// Next to nothing of the map can be wrong.
    Decided,
    /// The requirement has its verdict.
    Verdict,
}

/// Something that a stop waits for.
#[derive(Clone, Debug, PartialEq)]
pub enum Obstacle {
    /// Too few readings have tested the model. This many are needed.
    Readings(usize),
    /// Nearly all readings agree to the last digit, as at a floor or from a stuck instrument.
    Variation,
    /// The map may not meet the goal.
    Accuracy,
    /// The share may lie on either side of the requirement.
    Verdict,
    /// A feature that matters could hide around this point.
    Search(Point),
    /// The latest readings have hardly improved the map.
    Stalled,
}

/// Where a campaign stands.
#[derive(Debug)]
pub(super) struct Standing {
    pub advice: Option<Advice>,
    pub verdict: Option<Verdict>,
    /// Empty once there is advice.
    pub obstacles: Vec<Obstacle>,
    /// For each axis, the width of feature that the search rules out.
    pub feature_widths: Vec<f64>,
    /// The share of the map whose loss the answer could bear.
    tolerance: f64,
}

impl Fit {
    /// Why to stop, if it is time.
    pub fn advice(&self) -> Option<Advice> {
        self.standing().advice
    }

    /// What stands in the way of that advice.
    pub fn obstacles(&self) -> &[Obstacle] {
        &self.standing().obstacles
    }

    /// The search, if the answer is in hand and only gaps keep a stop from being advised.
    pub(super) fn last_search(&self) -> Option<Search<'_>> {
        let Standing {
            obstacles,
            tolerance,
            ..
        } = self.standing();
        let is_left = |obstacle: &Obstacle| matches!(obstacle, Obstacle::Search(_));
        let is_due = obstacles.iter().any(is_left)
            && (obstacles.iter()).all(|one| is_left(one) || *one == Obstacle::Variation);
        is_due.then(|| search(self, *tolerance))
    }
}

impl Standing {
    pub fn of(fit: &Fit, chances: &Chances) -> Self {
        let mapped = goal_met(fit, chances);
        let judged = fit.terms.require.and_then(|requirement| {
            let shares = chances.target_share();
            requirement.verdict_over(shares.interval(VERDICT_INTERVAL, chances.shares.guessed))
        });
        let tolerance = judged
            .map_or_else(
                || goal_tolerance(&fit.problem, chances.shares.guessed),
                |(_, margin)| margin,
            )
            .max(NEGLIGIBLE_SHARE);
        let gaps = search(fit, tolerance);
        let gap = gaps.largest_gap();

        let (needed, is_answered) = (least_readings(fit), mapped.is_some() || judged.is_some());
        let has_enough = fit.reading_count() >= needed;
        let cells = fit.problem.domain.cells().points();
        let obstacles = [
            (!has_enough).then_some(Obstacle::Readings(needed)),
            (has_enough && !is_varied(fit)).then_some(Obstacle::Variation),
            (!is_answered).then_some(Obstacle::Accuracy),
            (!is_answered && fit.terms.require.is_some()).then_some(Obstacle::Verdict),
            gap.map(|cell| Obstacle::Search(cells.get(cell).to_vec())),
            (has_enough && !is_answered && fit.has_stalled()).then_some(Obstacle::Stalled),
        ];
        let obstacles: Vec<Obstacle> = obstacles.into_iter().flatten().collect();

        let verdict = judged
            .filter(|_| obstacles.is_empty())
            .map(|(verdict, _)| verdict);
        let (centre, least_radius) =
            gap.map_or_else(|| fit.cells().widest_gap(), |cell| (cell, 0.0));
        Self {
            advice: (verdict.map(|_| Advice::Verdict).or(mapped)).filter(|_| obstacles.is_empty()),
            verdict,
            feature_widths: gaps.widths_at(centre, least_radius),
            obstacles,
            tolerance,
        }
    }
}

fn goal_met(fit: &Fit, chances: &Chances) -> Option<Advice> {
    let is_likely = |holds: &dyn Fn(bool, bool) -> bool| {
        let goal = fit.problem.target_f1.unwrap_or(USUAL_F1);
        let scores = chances.scores();
        let held = scores.filter(|&(f1, wrong)| holds(f1 >= goal, wrong < NEGLIGIBLE_SHARE));
        held.count() as f64 >= GOAL_CONFIDENCE * DRAWS as f64
    };
    let (is_usual, is_all_decided) = (
        fit.problem.target_f1.is_none(),
        fit.undecided_share() == 0.0,
    );
    if is_all_decided && is_likely(&|_, is_negligible| is_negligible) {
        Some(Advice::Decided)
    } else if is_likely(&|has_f1, _| has_f1) {
        Some(Advice::TargetF1)
    } else {
        let is_met = is_usual && is_likely(&|has_f1, is_negligible| has_f1 || is_negligible);
        is_met.then_some(Advice::Decided)
    }
}

/// Missing a share `m` beside a side of `s` gives an F1 of `2s / (2s + m)`.
fn goal_tolerance(problem: &Problem, target_share: f64) -> f64 {
    let goal = problem.target_f1.unwrap_or(USUAL_F1);
    let smaller_side = target_share.min(1.0 - target_share);
    2.0 * smaller_side * (1.0 - goal) / goal
}

fn search(fit: &Fit, tolerance: f64) -> Search<'_> {
    let widths = fit.terms.smallest_feature.as_deref();
    let limit = widths.map_or(Limit::Share(GAP_A_FEATURE * tolerance), Limit::Widths);
    Search::new(fit, limit)
}

fn least_readings(fit: &Fit) -> usize {
    let domain = &fit.problem.domain;
    let least = LEAST_READINGS.max(LEAST_READINGS_AN_AXIS * domain.axes().len());
    least.min(domain.candidates().len())
}

/// Whether readings lie on both sides, or at least a fifth differ from the commonest.
fn is_varied(fit: &Fit) -> bool {
    let values = fit.belief.blend.dataset().values();
    let is_inside = |&value: &f64| fit.belief.target.contains(value);
    let mut keys: Vec<Fingerprint> = values
        .iter()
        .map(|&value| Fingerprint::default().with_numbers(&[value]))
        .collect();
    keys.sort_unstable();
    let runs = keys.chunk_by(Fingerprint::eq);
    let commonest = runs.map(<[_]>::len).max().unwrap_or(0);
    let has_both_sides = values.iter().any(is_inside) && !values.iter().all(is_inside);
    has_both_sides || 5 * commonest <= 4 * values.len()
}
