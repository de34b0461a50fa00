//! The points that may be suggested for one aim, taken one at a time.

use super::foresight::Foresight;
use super::{Aim, SAME, improve};
use crate::calibration::crashes::LEAST_CHANCE;
use crate::calibration::estimate::Estimate;
use crate::domain::{Point, Points, squared_distance};

pub(super) struct Pool {
    aim: Aim,
    choices: Vec<Choice>,
    foresight: Option<Foresight>,
}

/// A point that may be suggested.
pub(super) struct Choice {
    pub point: Point,
    pub state: Vec<f64>,
    /// Its place in the pool at first.
    index: usize,
    worth: f64,
    /// Squared distances to the closest run, and to the closest of the first `open_seen` open points.
    to_run: f64,
    to_open: f64,
    open_seen: usize,
}

impl Pool {
    /// The points of the domain that are closest to the `proposed` states, and worth a run.
    pub fn new(
        estimate: &Estimate,
        aim: Aim,
        proposed: &Points,
        open: &Points,
        repeats: bool,
    ) -> Self {
        let (parameters, crashes) = (&estimate.problem.parameters, &estimate.crashes);
        let points: Vec<_> = proposed
            .iter()
            .filter_map(|state| parameters.domain().closest(&parameters.point(state)))
            .collect();
        let states = parameters.states(&points);
        let (mut worths, mut foresight) = (vec![1.0; states.len()], None);
        match (aim, estimate.emulator.of_outputs()) {
            (Aim::Design | Aim::Cover | Aim::Explore, _) => {}
            (Aim::Improve | Aim::Refine, _) => worths = improve::worths(estimate, &states),
            (Aim::Resolve | Aim::Search, Some(emulator)) => {
                foresight = Some(Foresight::new(emulator, &states, open));
            }
            (Aim::Resolve | Aim::Search, None) => {
                let assessed = estimate.assess(&states).into_iter();
                worths = assessed.map(|it| it.doubt + f64::MIN_POSITIVE).collect();
            }
        }
        let choice = |(index, point): (usize, Point)| {
            let state = states.get(index);
            let nearest = |runs: &Points| {
                runs.iter()
                    .map(|run| squared_distance(run, state))
                    .fold(f64::MAX, f64::min)
            };
            let (to_run, chance) = (nearest(&crashes.worked), crashes.chance_of_working(state));
            let is_new = to_run > SAME * SAME || repeats;
            let is_safe = chance >= LEAST_CHANCE && nearest(&crashes.failed) > SAME * SAME;
            let worth = worths[index] * chance.max(1e-9);
            (is_new && (aim == Aim::Explore || is_safe && worth > 0.0)).then(|| Choice {
                point,
                state: state.to_vec(),
                index,
                worth,
                to_run,
                to_open: f64::MAX,
                open_seen: 0,
            })
        };
        Self {
            aim,
            choices: points.into_iter().enumerate().filter_map(choice).collect(),
            foresight,
        }
    }

    /// Removes the best choice, as though the open points had been run.
    pub fn take_best(&mut self, open: &Points) -> Option<Choice> {
        self.choices.retain_mut(|choice| {
            let distances = open
                .iter()
                .skip(choice.open_seen)
                .map(|open| squared_distance(open, &choice.state));
            (choice.to_open, choice.open_seen) =
                (distances.fold(choice.to_open, f64::min), open.len());
            choice.to_open > SAME * SAME
        });
        let scores: Vec<_> = self
            .choices
            .iter()
            .map(|choice| self.score(choice))
            .collect();
        // Among equals the first wins, which keeps a design in its order.
        let best = (0..scores.len()).min_by(|&a, &b| scores[b].total_cmp(&scores[a]))?;
        let choice = self.choices.remove(best);
        if let Some(foresight) = &mut self.foresight {
            foresight.run(choice.index);
        }
        Some(choice)
    }

    /// Without foresight, a choice is discounted by how much closer an open point is than any run
    /// (González et al., 2016, "Batch Bayesian Optimization via Local Penalization").
    fn score(&self, choice: &Choice) -> f64 {
        match (self.aim, &self.foresight) {
            (Aim::Design | Aim::Cover, _) => 0.0,
            (Aim::Explore, _) => choice.worth * choice.to_open.min(choice.to_run.max(SAME)),
            (_, Some(foresight)) => choice.worth * foresight.gain(choice.index),
            (_, None) => choice.worth * (choice.to_open / choice.to_run).min(1.0).powi(2),
        }
    }
}
