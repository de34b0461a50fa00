//! What the campaigns of one task and strategy scored.

use super::Strategy;
use strandline_core::numeric::mean_and_sd;

/// The counts of readings below which a map's mistakes are not held against it.
const WARM_UP: usize = 5;

/// One map against the truth.
#[derive(Clone, Copy, Debug)]
pub(in crate::bench) struct Score {
    pub f1: f64,
    /// The share of all cells that are guessed wrongly.
    pub error: f64,
    /// The share of all cells that are decided, and wrongly.
    pub wrong_share: f64,
    pub claims: Claims,
}

/// What a map said of itself, and whether it was right.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::bench) struct Claims {
    pub advises_stop: bool,
    /// Whether the map is good enough for a stop to be right.
    pub may_stop: bool,
    pub f1_holds: bool,
    pub share_holds: bool,
    /// Absent while the set is empty.
    pub certain_holds: Option<bool>,
}

/// For each run, a score at every count of measurements from zero to the budget.
#[derive(Clone, Debug)]
pub struct Outcome {
    pub(super) task: String,
    pub(super) strategy: Strategy,
    pub(super) runs: Vec<Vec<Score>>,
}

/// The runs at one count of measurements, averaged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Step {
    pub f1: f64,
    pub f1_error: f64,
    pub error: f64,
    pub wrong_share: f64,
}

/// The figures read off a curve.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Figures {
    pub mean_f1: f64,
    pub lowest_f1: f64,
    pub final_f1: f64,
    /// The first count at which F1 is 0.8.
    pub reach: Option<usize>,
    pub mean_error: f64,
    pub final_error: f64,
    pub worst_wrong: f64,
}

impl Outcome {
    pub(super) fn curve(&self) -> Vec<Step> {
        let step = |count: usize| {
            let across = |of: fn(&Score) -> f64| {
                mean_and_sd(
                    &self
                        .runs
                        .iter()
                        .map(|run| of(&run[count]))
                        .collect::<Vec<_>>(),
                )
            };
            let (f1, sd) = across(|score| score.f1);
            let f1_error = sd / ((self.runs.len() - 1).max(1) as f64).sqrt();
            Step {
                f1,
                f1_error,
                error: across(|score| score.error).0,
                wrong_share: across(|score| score.wrong_share).0,
            }
        };
        (0..self.runs.first().map_or(0, Vec::len))
            .map(step)
            .collect()
    }

    pub(super) fn figures(&self) -> Figures {
        let curve = self.curve();
        let f1: Vec<f64> = curve.iter().map(|step| step.f1).collect();
        let errors: Vec<f64> = curve.iter().map(|step| step.error).collect();
        Figures {
            mean_error: mean_and_sd(&errors).0,
            final_error: errors.last().copied().unwrap_or_default(),
            mean_f1: mean_and_sd(&f1).0,
            lowest_f1: f1.iter().copied().fold(1.0, f64::min),
            final_f1: f1.last().copied().unwrap_or_default(),
            reach: f1.iter().position(|&f1| f1 >= 0.8),
            worst_wrong: curve
                .iter()
                .skip(WARM_UP)
                .map(|step| step.wrong_share)
                .fold(0.0, f64::max),
        }
    }

    /// Every claim made after the warm-up.
    pub(super) fn claims(&self) -> impl Iterator<Item = Claims> {
        self.runs
            .iter()
            .flat_map(|run| run.iter().skip(WARM_UP))
            .map(|score| score.claims)
    }

    /// The strategy's transfer and acquisition, as the API spells them.
    pub(super) fn names(&self) -> [String; 2] {
        let names = [
            serde_json::json!(self.strategy.transfer),
            serde_json::json!(self.strategy.acquisition),
        ];
        names.map(|name| name.as_str().unwrap_or_default().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_read_off_the_mean_curve() {
        let run = |scores: [f64; 3]| {
            scores
                .map(|f1| Score {
                    f1,
                    wrong_share: 0.5,
                    error: (1.0 - f1) / 2.0,
                    claims: Claims::default(),
                })
                .to_vec()
        };
        let strategy = Strategy {
            transfer: Default::default(),
            acquisition: Default::default(),
        };
        let outcome = Outcome {
            task: String::new(),
            strategy,
            runs: vec![run([0.25, 1.0, 1.0]), run([0.75, 0.5, 1.0])],
        };
        assert_eq!(
            outcome.figures(),
            Figures {
                mean_f1: 0.75,
                lowest_f1: 0.5,
                final_f1: 1.0,
                reach: Some(2),
                mean_error: 0.125,
                final_error: 0.0,
                worst_wrong: 0.0
            }
        );
        // By hand: two values 0.5 apart have a standard error of 0.25.
        assert_eq!(outcome.curve()[0].f1_error, 0.25);
    }
}
