//! One simulated calibration.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::exact::Exact;
use super::{Case, Plan};
use strandline_core::calibration::{ExperimentSpec, Fit, NoiseSd, Outputs, Problem, Run};
use strandline_core::domain::Request;
use strandline_core::domain::{AxisSpec, Domain, DomainSpec, Points, squared_distance};

const EXPERIMENT: &str = "experiment";

/// How one calibration ended.
pub(super) struct Trial {
    /// The worst parameter's distance, in exact sds: of the mean from the exact mean, or with
    /// discrepancies alone, of the best run from the optimum.
    pub distance: f64,
    /// The worst parameter's relative error in its sd.
    pub width_error: f64,
    /// Whether the map kept the true parameters.
    pub keeps_truth: bool,
    /// Whether it ended with advice to stop.
    pub is_advised: bool,
    /// A fit to all the runs, and a suggestion.
    pub ask: Duration,
    pub sampling: Duration,
}

impl Trial {
    pub fn run(case: &Case, exact: &Exact, plan: &Plan, seed: u64) -> anyhow::Result<Self> {
        let (problem, observed) = (Arc::new(problem(case, plan, seed)?), case.observed());
        let mut runs = Vec::new();
        let (fit, ask) = loop {
            let began = Instant::now();
            let fit = Fit::compute(Arc::clone(&problem), runs.clone(), &[])?;
            let request = Request {
                count: 1,
                ordinal: runs.len() as u64,
                ..Request::default()
            };
            let Some(point) = fit
                .suggest(&request)
                .pop()
                .filter(|_| runs.len() < plan.budget.unwrap_or(case.budget))
            else {
                break (fit, began.elapsed());
            };
            let outputs = case.simulate(&point);
            runs.push(if plan.discrepancy_only {
                Run {
                    point,
                    discrepancy: squared_distance(&outputs, &observed),
                    outputs: None,
                }
            } else {
                Run::with_outputs(
                    &problem,
                    point,
                    Outputs::from([(EXPERIMENT.to_owned(), outputs)]),
                )?
            });
        };

        let began = Instant::now();
        let posterior = fit.posterior();
        let sampling = began.elapsed();
        let best = runs
            .iter()
            .min_by(|a, b| a.discrepancy.total_cmp(&b.discrepancy));
        let (mut distance, mut width_error) = (0.0_f64, 0.0_f64);
        for (index, found) in posterior.parameters.values().enumerate() {
            let miss = match best.filter(|_| plan.discrepancy_only) {
                Some(best) => best.point[index] - exact.best[index],
                None => found.mean - exact.mean[index],
            };
            distance = distance.max(miss.abs() / exact.sd[index]);
            width_error = width_error.max((found.sd / exact.sd[index] - 1.0).abs());
        }
        let map = fit.ruled_out(&Points::from_rows(case.parameters.len(), [case.truth()]));
        let (keeps_truth, is_advised) = (
            map.is_none_or(|map| map.implausibility[0] <= map.cutoff),
            fit.advice().is_some(),
        );
        Ok(Self {
            distance,
            width_error,
            keeps_truth,
            is_advised,
            ask,
            sampling,
        })
    }
}

fn problem(case: &Case, plan: &Plan, seed: u64) -> anyhow::Result<Problem> {
    let axes = case
        .parameters
        .iter()
        .map(|&(name, (min, max), _)| AxisSpec::range(name, min, max));
    let domain = Domain::new(&DomainSpec {
        axes: axes.collect(),
        ..DomainSpec::default()
    })?;
    let sd = (!plan.learns_noise).then_some(NoiseSd::Shared(case.noise_sd));
    let experiment = ExperimentSpec {
        name: EXPERIMENT.to_owned(),
        observed: case.observed(),
        sd,
        model_sd: None,
    };
    let experiments = Some(experiment).filter(|_| !plan.discrepancy_only);
    Ok(Problem::new(
        Arc::new(domain),
        experiments.as_slice(),
        plan.inference,
        seed,
    )?)
}
