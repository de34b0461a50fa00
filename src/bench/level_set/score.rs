//! One map, and what it says of itself, against the truth.

use super::outcome::{Claims, Score};
use strandline_core::level_set::{Class, Fit, NEGLIGIBLE_SHARE, USUAL_F1};

/// The confidence at which the `certain` set is put to the test.
const CONFIDENCE: f64 = 0.95;
/// A stop counts as right when the true F1 is no further than this below the goal.
const F1_TOLERANCE: f64 = 0.03;
/// Or when no more than this many times the negligible share is wrong, where that is a goal.
const SHARE_TOLERANCE: f64 = 1.5;

/// `truth` has the value of each cell.
pub(in crate::bench) fn score(truth: &[f64], fit: &Fit) -> Score {
    let target = fit.problem().target;
    let (map, summary, edges) = (fit.map(), fit.summary(), target.edges());
    let (mut rightly_in, mut rightly_out, mut decided_wrongly, mut inside) = (0, 0, 0, 0);
    for ((&truth, &mean), &class) in truth.iter().zip(&map.mean).zip(&map.class) {
        let (is_in, is_guessed) = (target.contains(truth), target.contains(mean));
        rightly_in += usize::from(is_in && is_guessed);
        rightly_out += usize::from(!is_in && !is_guessed);
        inside += usize::from(is_in);
        let is_across = |&edge: &f64| (truth > edge) != (mean > edge);
        decided_wrongly += usize::from(class != Class::Undecided && edges.iter().any(is_across));
    }
    let wrong = truth.len() - rightly_in - rightly_out;
    let share = |count: usize| count as f64 / truth.len() as f64;
    let [f1, f1_of_rest] = [rightly_in, rightly_out].map(|right| match wrong {
        0 => 1.0,
        _ => (2 * right) as f64 / (2 * right + wrong) as f64,
    });

    let goal = fit.problem().target_f1;
    let holds = |[low, high]: [f64; 2], truth: f64| (low - 1e-9..=high + 1e-9).contains(&truth);
    let certain = map.certain(CONFIDENCE);
    let mut members = (truth.iter().zip(&certain)).filter(|(_, is_certain)| **is_certain);
    Score {
        f1,
        error: share(wrong),
        wrong_share: share(decided_wrongly),
        claims: Claims {
            advises_stop: summary.advice.is_some(),
            may_stop: f1.min(f1_of_rest) >= goal.unwrap_or(USUAL_F1) - F1_TOLERANCE
                || goal.is_none() && share(wrong) <= SHARE_TOLERANCE * NEGLIGIBLE_SHARE,
            f1_holds: holds(summary.expected_f1_interval, f1),
            share_holds: (summary.target_share_interval)
                .is_some_and(|interval| holds(interval, share(inside))),
            certain_holds: (certain.contains(&true))
                .then(|| members.all(|(&truth, _)| target.contains(truth))),
        },
    }
}
