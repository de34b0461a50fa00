//! One simulated calibration.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::exact::Exact;
use super::{Case, Plan};
use strandline_core::calibration::{
    ExperimentSpec, Fit, NoiseKind, NoiseSd, Outputs, Problem, Run,
};
use strandline_core::domain::{
    AxisScale, AxisSpec, Domain, DomainSpec, Point, Points, Request, squared_distance,
};
use strandline_core::numeric::mean_and_sd;

const EXPERIMENT: &str = "experiment";

/// How one calibration went.
pub(super) struct Trial {
    /// The answer after the last run.
    pub last: Score,
    /// The answer when a stop was first advised, if one was.
    pub advised: Option<Score>,
    /// Whether the map kept the true parameters.
    pub keeps_truth: bool,
    /// A fit to all the runs, and an ask.
    pub ask: Duration,
}

/// An answer against the exact one.
#[derive(Clone, Copy)]
pub(super) struct Score {
    pub runs: usize,
    /// The worst parameter's distance, in exact sds: of the mean from the exact mean, or with
    /// discrepancies alone, of the best run from the optimum.
    pub distance: f64,
    /// The worst parameter's relative error in its sd.
    pub width_error: f64,
    pub sampling: Duration,
}

impl Trial {
    pub fn run(case: &Case, exact: &Exact, plan: &Plan, seed: u64) -> anyhow::Result<Self> {
        let (problem, observed) = (Arc::new(problem(case, plan, seed)?), case.observed());
        let run = |point: Point| {
            let outputs = case.simulate(&point);
            if plan.discrepancy_only {
                let discrepancy = squared_distance(&outputs, &observed);
                return Ok(Run {
                    point,
                    discrepancy,
                    outputs: None,
                });
            }
            Run::with_outputs(
                &problem,
                point,
                Outputs::from([(EXPERIMENT.to_owned(), outputs)]),
            )
        };
        let (mut runs, mut advised) = (Vec::new(), None);
        loop {
            let began = Instant::now();
            let fit = Fit::compute(Arc::clone(&problem), runs.clone(), &[])?;
            let mut points = fit.suggest(&Request {
                count: plan.batch,
                ordinal: runs.len() as u64,
                ..Request::default()
            });
            let ask = began.elapsed();
            let score = || Score::of(&fit, &runs, case, exact, plan);
            advised = advised.or_else(|| fit.advice().map(|_| score()));
            points.truncate(
                plan.budget
                    .unwrap_or(case.budget)
                    .saturating_sub(runs.len()),
            );
            if points.is_empty() || plan.obeys_advice && advised.is_some() {
                let map = fit.ruled_out(&Points::from_rows(case.parameters.len(), [case.truth()]));
                return Ok(Self {
                    last: advised
                        .filter(|it| it.runs == runs.len())
                        .unwrap_or_else(score),
                    keeps_truth: map.is_none_or(|map| map.implausibility[0] <= map.cutoff),
                    advised,
                    ask,
                });
            }
            runs.extend(points.into_iter().map(run).collect::<Result<Vec<_>, _>>()?);
        }
    }
}

impl Score {
    fn of(fit: &Fit, runs: &[Run], case: &Case, exact: &Exact, plan: &Plan) -> Self {
        let began = Instant::now();
        let posterior = fit.posterior();
        let sampling = began.elapsed();
        let best = runs
            .iter()
            .min_by(|a, b| a.discrepancy.total_cmp(&b.discrepancy));
        let (mut distance, mut width_error) = (0.0_f64, 0.0_f64);
        for (index, draws) in posterior.draws.values().enumerate() {
            let (mean, sd) = mean_and_sd(&Vec::from_iter(draws.iter().map(|&it| case.scaled(it))));
            let miss = match best.filter(|_| plan.discrepancy_only) {
                Some(best) => case.scaled(best.point[index]) - exact.best[index],
                None => mean - exact.mean[index],
            };
            distance = distance.max(miss.abs() / exact.sd[index]);
            width_error = width_error.max((sd / exact.sd[index] - 1.0).abs());
        }
        Self {
            runs: runs.len(),
            distance,
            width_error,
            sampling,
        }
    }
}

fn problem(case: &Case, plan: &Plan, seed: u64) -> anyhow::Result<Problem> {
    let axes = case
        .parameters
        .iter()
        .map(|&(name, (min, max), _)| AxisSpec {
            scale: case.is_log.then_some(AxisScale::Log),
            ..AxisSpec::range(name, min, max)
        });
    let domain = Domain::new(&DomainSpec {
        axes: axes.collect(),
        ..DomainSpec::default()
    })?;
    let sds = NoiseSd::Each(case.noise_sds().into_iter().map(Some).collect());
    let experiment = ExperimentSpec {
        name: EXPERIMENT.to_owned(),
        observed: Some(case.observed().into_iter().map(Some).collect()),
        sd: (!plan.learns_noise).then_some(sds),
        noise: (plan.learns_noise && case.noise.share > 0.0).then_some(NoiseKind::Relative),
        ..ExperimentSpec::default()
    };
    let experiments = Some(experiment).filter(|_| !plan.discrepancy_only);
    Ok(Problem::new(
        Arc::new(domain),
        experiments.as_slice(),
        plan.inference,
        seed,
    )?)
}
