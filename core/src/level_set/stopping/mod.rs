//! When more measurements would be wasted, and what stands in the way until then.

mod terms;

pub use self::terms::{Requirement, Terms, Verdict};
use super::belief::DRAWS;
use super::chances::Chances;
use super::gaps::{Gaps, Limit};
use super::surface::Surface;
use super::{Fit, Problem};
use crate::domain::Point;
use crate::numeric::Fingerprint;
use crate::value::{Beyond, Value};

/// Without a `target_f1`, a map is good enough at this F1 on both sides.
pub const USUAL_F1: f64 = 0.9;
/// Or with less than this share of it wrong, as when one side is empty or tiny.
pub const NEGLIGIBLE_SHARE: f64 = 0.01;
/// The share of draws that must meet the goal.
const GOAL_CONFIDENCE: f64 = 0.8;
/// A gap may be this many times the size of a feature that matters. Even one with sharp edges has
/// to lie just so to miss every reading then.
const GAP_A_FEATURE: f64 = 1.5;
/// Where one side is empty or tiny, any feature matters. A gap may still hold this share of the map.
const LEAST_GAP: f64 = 0.03;
/// A map has stalled when the last third of its readings removed less than this share of its errors.
const LEAST_GAIN: f64 = 0.1;
const LEAST_READINGS: usize = 20;
const LEAST_READINGS_AN_AXIS: usize = 10;
/// A long history lowers the least readings to this, and raises the least gap to this. A new defect
/// then stands out against it, far outside its own contour.
const LEAST_WITH_HISTORY: (f64, f64) = (5.0, 0.2);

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
    /// While the answer is in hand but for gaps: the share of the map whose loss it could bear.
    searching: Option<f64>,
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

    /// The gaps that are too large, if the answer is in hand but for them.
    pub(super) fn gaps_in_the_way(&self) -> Option<Gaps<'_>> {
        Some(gaps(self, self.standing().searching?))
    }
}

impl Standing {
    pub fn of(fit: &Fit, chances: &Chances) -> Self {
        let mapped = goal_met(fit, chances);
        let judged = fit.terms.require.and_then(|requirement| {
            let shares = chances.target_share();
            requirement.verdict_over(shares.interval(chances.shares.guessed))
        });
        let tolerance = judged.map_or_else(
            || goal_tolerance(fit.problem(), chances.shares.guessed),
            |(_, margin)| margin,
        );
        let gaps = gaps(fit, tolerance);
        let gap = gaps.largest();

        let (needed, is_answered) = (least_readings(fit), mapped.is_some() || judged.is_some());
        let has_enough = fit.reading_count() >= needed;
        let cells = fit.problem().domain.cells().points();
        let obstacles = [
            (!has_enough).then_some(Obstacle::Readings(needed)),
            (has_enough && !fit.surfaces.iter().all(is_varied)).then_some(Obstacle::Variation),
            (!is_answered).then_some(Obstacle::Accuracy),
            (!is_answered && fit.terms.require.is_some()).then_some(Obstacle::Verdict),
            gap.map(|cell| Obstacle::Search(cells.get(cell).to_vec())),
            (!is_answered && has_stalled(fit, chances)).then_some(Obstacle::Stalled),
        ];
        let obstacles: Vec<Obstacle> = obstacles.into_iter().flatten().collect();

        let verdict = judged
            .filter(|_| obstacles.is_empty())
            .map(|(verdict, _)| verdict);
        let (centre, least_radius) =
            gap.map_or_else(|| fit.remoteness.farthest(), |cell| (cell, 0.0));
        Self {
            advice: (verdict.map(|_| Advice::Verdict).or(mapped)).filter(|_| obstacles.is_empty()),
            verdict,
            feature_widths: gaps.widths_at(centre, least_radius),
            obstacles,
            searching: (is_answered && gap.is_some()).then_some(tolerance),
        }
    }
}

fn goal_met(fit: &Fit, chances: &Chances) -> Option<Advice> {
    let is_likely = |holds: &dyn Fn(bool, bool) -> bool| {
        let goal = fit.problem().target_f1.unwrap_or(USUAL_F1);
        let scores = chances.scores();
        let held = scores.filter(|&(f1, wrong)| holds(f1 >= goal, wrong < NEGLIGIBLE_SHARE));
        held.count() as f64 >= GOAL_CONFIDENCE * DRAWS as f64
    };
    let has_two_sides = 0.0 < chances.shares.guessed && chances.shares.guessed < 1.0;
    if has_two_sides && is_likely(&|has_f1, _| has_f1) {
        return Some(Advice::TargetF1);
    }
    // Whoever names an F1 is not fobbed off with a small error while a small target is in doubt.
    let counts = fit.problem().target_f1.is_none() || fit.undecided_share() == 0.0;
    is_likely(&|has_f1, is_negligible| has_f1 || counts && is_negligible).then_some(Advice::Decided)
}

/// Missing a share `m` beside a side of `s` gives an F1 of `2s / (2s + m)`.
fn goal_tolerance(problem: &Problem, target_share: f64) -> f64 {
    let goal = problem.target_f1.unwrap_or(USUAL_F1);
    let smaller_side = target_share.min(1.0 - target_share);
    2.0 * smaller_side * (1.0 - goal) / goal
}

fn gaps(fit: &Fit, tolerance: f64) -> Gaps<'_> {
    // A defect stands out only where the history has looked, which a short one has not everywhere.
    let least = eased(LEAST_GAP, LEAST_WITH_HISTORY.1, fit.trust().powi(2));
    let widths = fit.terms.smallest_feature.as_deref();
    let limit = widths.map_or(
        Limit::Share((GAP_A_FEATURE * tolerance).max(least)),
        Limit::Widths,
    );
    Gaps::new(fit, limit)
}

/// It takes three times the least readings to tell, so that a third of them is a fair trial.
fn has_stalled(fit: &Fit, chances: &Chances) -> bool {
    let third = fit.reading_count() / 3;
    third >= least_readings(fit).max(LEAST_READINGS)
        && fit.gain_from_last_third(&chances.cells) < LEAST_GAIN
}

fn least_readings(fit: &Fit) -> usize {
    let domain = &fit.problem().domain;
    let least = LEAST_READINGS.max(LEAST_READINGS_AN_AXIS * domain.axes().len());
    let least = eased(least as f64, LEAST_WITH_HISTORY.0, fit.trust()).round() as usize;
    least.min(domain.candidates().len())
}

/// Moves a `share` of the way from what a campaign needs `alone` to what it needs with a long history.
fn eased(alone: f64, with_history: f64, share: f64) -> f64 {
    alone + share * (with_history - alone)
}

/// Whether readings lie on both sides, or at least a fifth differ from the commonest. Trials are alike
/// by nature, and so are limits, unless they leave the side of the threshold open.
fn is_varied(surface: &Surface) -> bool {
    let (dataset, target) = (surface.blend().dataset(), surface.belief.target);
    let values = dataset.values();
    let is_inside = |&value: &f64| target.contains(value);
    let should_vary = |(&value, side): (&f64, &Option<Beyond>)| {
        let is_open =
            side.is_none_or(|side| target.settled_by(Value::Limit(side, value)).is_none());
        (is_open && surface.problem.model.trials.is_none())
            .then(|| Fingerprint::default().with_numbers(&[value]))
    };
    let mut keys = Vec::from_iter(values.iter().zip(dataset.sides()).filter_map(should_vary));
    keys.sort_unstable();
    let runs = keys.chunk_by(Fingerprint::eq);
    let commonest = runs.map(<[_]>::len).max().unwrap_or(0);
    let has_both_sides = values.iter().any(is_inside) && !values.iter().all(is_inside);
    has_both_sides || 5 * commonest <= 4 * values.len()
}
