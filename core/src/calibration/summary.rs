//! What can be said of a calibration without sampling at length: warnings, and when to stop.

use serde::{Deserialize, Serialize};

use super::estimate::Estimate;
use super::{Fit, Run};
use crate::numeric::{mean_and_sd, quantile};

/// The normal score beyond which a misfit is not put down to chance: one time in a thousand.
const SURPRISE: f64 = 3.09;
/// A posterior presses on a bound when its 95% interval ends within this many sds of it.
const PRESSING_SDS: f64 = 0.15;

/// Why more runs are not needed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Advice {
    /// The data, and no longer the emulator, limit the answer.
    Converged,
    /// So they do, but a bound cuts the posterior off: widen it, unless it is physical.
    AtBound,
    /// So they do, but no one set of parameters explains them.
    NoFit,
}

/// The state of a calibration.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[cfg_attr(feature = "schema", schema(as = CalibrationFigures))]
pub struct Summary {
    /// The least discrepancy of any run.
    pub best_discrepancy: Option<f64>,
    /// Whether the emulator, rather than the data, still limits the answer.
    pub emulator_limited: bool,
    /// The parameters that the runs have held, or moved only in step. They keep their prior, and
    /// the others are as if they were held.
    #[serde(default)]
    #[cfg_attr(feature = "schema", schema(required = true))]
    pub unvaried: Vec<String>,
    /// The parameters whose posterior presses on a bound.
    pub at_bounds: Vec<String>,
    /// Whether the experiments ask for different parameters.
    pub experiments_disagree: bool,
    /// Whether even the best parameters miss the data by more than its noise allows.
    pub no_fit: bool,
}

impl Summary {
    pub(super) fn new(runs: &[Run], joint: &Estimate, alone: &[Estimate]) -> Self {
        let design_size = joint.problem.parameters.design_size();
        // An emulator of the first runs has not yet been tested where it matters.
        let is_tested = runs.len() >= design_size + design_size / 2 && joint.span.is_none();
        let names = joint
            .problem
            .parameters
            .axes()
            .map(|axis| axis.name().to_owned());
        let is_unvaried = |index| joint.span.as_ref().is_some_and(|span| span.lacks(index));
        let unvaried = names.enumerate().filter(|(index, _)| is_unvaried(*index));
        Self {
            best_discrepancy: runs.iter().map(|run| run.discrepancy).reduce(f64::min),
            emulator_limited: !is_tested || joint.is_emulator_limited(),
            unvaried: unvaried.map(|(_, name)| name).collect(),
            at_bounds: if is_tested {
                at_bounds(joint)
            } else {
                Vec::new()
            },
            experiments_disagree: is_tested && disagree(joint, alone),
            no_fit: is_tested && misses_the_data(joint),
        }
    }
}

impl Fit {
    /// Why to stop, if it is time.
    ///
    /// It waits until no other fit is suspected, and for a few times the first runs, as the spare
    /// ones look for those that are not. It waits longer when it has found none.
    pub fn advice(&self) -> Option<Advice> {
        let Summary {
            emulator_limited,
            experiments_disagree,
            no_fit,
            ..
        } = self.summary;
        let is_each_wanted =
            experiments_disagree && self.alone.iter().any(Estimate::is_emulator_limited);
        let (advice, designs) = if no_fit || experiments_disagree {
            (Advice::NoFit, 5)
        } else if self.summary.at_bounds.is_empty() {
            (Advice::Converged, 3)
        } else {
            (Advice::AtBound, 3)
        };
        let has_looked = self.runs.len() >= designs * self.problem().parameters.design_size()
            && self.gaps.is_empty()
            && !self.joint.search.is_open();
        (has_looked && !emulator_limited && !is_each_wanted).then_some(advice)
    }
}

fn at_bounds(estimate: &Estimate) -> Vec<String> {
    let presses = |&(index, _): &(usize, _)| {
        let mut units: Vec<_> = estimate.particles.column(index).collect();
        let (mean, sd) = mean_and_sd(&units);
        let gap = if mean < 0.5 {
            quantile(&mut units, 0.025)
        } else {
            1.0 - quantile(&mut units, 0.975)
        };
        // A flat posterior reaches both bounds and presses on neither.
        gap < PRESSING_SDS * sd && (mean - 0.5).abs() > 0.1
    };
    let pressing = estimate
        .problem
        .parameters
        .axes()
        .enumerate()
        .filter(presses);
    pressing.map(|(_, axis)| axis.name().to_owned()).collect()
}

/// Whether the least χ² is too large, even with the emulator's uncertainty allowed for.
fn misses_the_data(estimate: &Estimate) -> bool {
    // While the emulator errs by more than the noise, the miss may be its own.
    let Some(emulator) = estimate
        .emulator
        .of_outputs()
        .filter(|_| estimate.doubt < 1.0)
    else {
        return false;
    };
    let known = estimate
        .problem
        .fitted()
        .filter(|it| it.noise.coordinates() == 0);
    let freedom: usize = known.map(|experiment| experiment.measured().count()).sum();
    let misfits = emulator.misfits(&estimate.particles, 1.0);
    freedom > 0
        && misfits
            .iter()
            .all(|misfit| misfit.chi_squared > chi_squared_limit(freedom))
}

/// Whether sharing parameters costs more fit than chance explains. Each side takes the emulator's
/// uncertainty against that finding.
/// Maltoni and Schwetz (2003), "Testing the statistical compatibility of independent data sets".
fn disagree(joint: &Estimate, alone: &[Estimate]) -> bool {
    let least = |estimate: &Estimate, is_lenient: bool| {
        let leniency = f64::from(is_lenient);
        let misfits = estimate
            .emulator
            .of_outputs()?
            .misfits(&estimate.particles, leniency);
        let deviances = misfits
            .iter()
            .map(|it| it.deviance + (1.0 - leniency) * it.doubt);
        deviances.reduce(f64::min)
    };
    let separate: Option<f64> = alone.iter().map(|it| least(it, false)).sum();
    let freedom = joint.problem.parameters.count() * alone.len().saturating_sub(1);
    let lost = || Some(least(joint, true)? - separate?);
    freedom > 0 && lost().is_some_and(|lost| lost > chi_squared_limit(freedom))
}

/// The χ² that chance seldom passes. Wilson and Hilferty (1931).
pub(super) fn chi_squared_limit(freedom: usize) -> f64 {
    let variance = 2.0 / (9.0 * freedom as f64);
    freedom as f64 * (1.0 - variance + SURPRISE * variance.sqrt()).powi(3)
}

#[cfg(test)]
mod tests {
    use approx::assert_relative_eq;

    #[test]
    fn the_limit_matches_printed_tables() {
        assert_relative_eq!(super::chi_squared_limit(2), 13.816, max_relative = 0.03);
        assert_relative_eq!(super::chi_squared_limit(25), 52.620, max_relative = 0.003);
    }
}
