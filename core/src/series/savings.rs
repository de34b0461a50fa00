//! A replay of the history, which shows what a series would save before anything is measured.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::review::is_in_bounds;
use super::{learn, plan};
use crate::domain::{Domain, DomainSpec, Point};
use crate::level_set::{Problem, Study};
use crate::model::{PriorData, Reading};
use crate::numeric::{Fingerprint, mean_and_sd, sample};

const MOST_REPLAYED: usize = 12;
const MOST_READINGS: usize = 30;
/// A sample can play the instrument if it has this many values, and half as many as the fullest.
const LEAST_VALUES: usize = 20;
const LEAST_SAMPLES: usize = 3;

/// How the error falls with readings, on samples that were left out of the history in turn.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Savings {
    /// How many samples were replayed.
    pub samples: usize,
    /// One for each count of readings, from none.
    pub steps: Vec<Saving>,
    /// The fewest readings with which the series maps as well as the last step does with no prior.
    pub readings_to_match_no_prior: Option<usize>,
    /// The same against the fixed plan's last step.
    pub readings_to_match_fixed_plan: Option<usize>,
}

/// The share of a sample's sites that are mapped wrongly, on average.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Saving {
    /// After this many readings.
    pub readings: usize,
    /// With the series choosing each site.
    pub series: f64,
    /// With the series' prior, and the sites of its fixed plan.
    pub fixed_plan: f64,
    /// With sites chosen one by one, and no prior.
    pub no_prior: f64,
}

/// Replays some of `samples` under `problem`, whose domain `spec` describes. There is no replay
/// without a few samples, and one that was measured at many sites.
pub fn savings(
    problem: &Problem,
    spec: &DomainSpec,
    samples: &[Arc<PriorData>],
) -> Option<Savings> {
    let fullest = samples.iter().map(|sample| sample.values.len()).max()?;
    let is_full = |&index: &usize| samples[index].values.len() >= LEAST_VALUES.max(fullest / 2);
    let full: Vec<usize> = (0..samples.len())
        .filter(is_full)
        .filter(|_| samples.len() >= LEAST_SAMPLES)
        .collect();
    let chosen = sample::stratified(full.len(), MOST_REPLAYED, &mut Fingerprint::default().rng());
    let chosen: Vec<usize> = chosen.into_iter().map(|place| full[place]).collect();

    // Learning is the slow part, and a long history hardly misses a twentieth of itself.
    let replay_group = |left_out: &[usize]| {
        let rest = (0..samples.len()).filter(|index| !left_out.contains(index));
        let rest: Vec<_> = rest.map(|index| Arc::clone(&samples[index])).collect();
        let prior = Arc::new(learn(&problem.domain, problem.model.value_scale, &rest)?.prior);
        let replayed = left_out
            .par_iter()
            .filter_map(|&index| replay(problem, spec, &prior, &samples[index]));
        Some(replayed.collect::<Vec<_>>())
    };
    let groups = chosen.par_chunks((samples.len() / 20).max(1));
    let curves = groups
        .map(replay_group)
        .collect::<Option<Vec<_>>>()?
        .concat();
    let mean = |way: usize, readings: usize| {
        mean_and_sd(&Vec::from_iter(
            curves.iter().map(|ways| ways[way][readings]),
        ))
        .0
    };
    let step = |readings: usize| Saving {
        readings,
        series: mean(0, readings),
        fixed_plan: mean(1, readings),
        no_prior: mean(2, readings),
    };
    let steps: Vec<Saving> = (0..curves.iter().flatten().map(Vec::len).min()?)
        .map(step)
        .collect();
    let (last, matching) = (*steps.last()?, |error: f64| {
        steps.iter().position(|step| step.series <= error)
    });
    Some(Savings {
        samples: curves.len(),
        readings_to_match_no_prior: matching(last.no_prior),
        readings_to_match_fixed_plan: matching(last.fixed_plan),
        steps,
    })
}

/// The errors of the three ways on the sites of one sample.
fn replay(
    problem: &Problem,
    spec: &DomainSpec,
    prior: &Arc<PriorData>,
    sample: &PriorData,
) -> Option<[Vec<f64>; 3]> {
    let sites = sample
        .points
        .iter()
        .filter(|point| is_in_bounds(&problem.domain, point))
        .map(|point| problem.domain.name_point(point));
    let spec = DomainSpec {
        axes: spec.axes.clone(),
        candidates: Some(sites.collect()),
        region: spec.region.clone(),
        ..DomainSpec::default()
    };
    let domain = Arc::new(Domain::new(&spec).ok()?);
    let mut truth = vec![f64::NAN; domain.candidates().len()];
    for (point, &value) in sample.points.iter().zip(&sample.values) {
        domain
            .candidate_index(point)
            .inspect(|&site| truth[site] = value);
    }
    let count = MOST_READINGS.min(truth.len() / 2);
    let informed = Problem {
        domain,
        priors: vec![Arc::clone(prior)],
        ..problem.clone()
    };
    let alone = Problem {
        priors: Vec::new(),
        ..informed.clone()
    };
    let fixed = plan(&Arc::new(informed.clone()), count).ok()?.points;
    let asked = |study: &Study| Some(study.ask()?.point);
    Some([
        errors(informed.clone(), &truth, count, asked)?,
        errors(informed, &truth, count, |study| {
            fixed.get(study.readings().len()).cloned()
        })?,
        errors(alone, &truth, count, asked)?,
    ])
}

fn errors(
    problem: Problem,
    truth: &[f64],
    count: usize,
    next: impl Fn(&Study) -> Option<Point>,
) -> Option<Vec<f64>> {
    let (domain, target) = (Arc::clone(&problem.domain), problem.target);
    let error = |study: &Study| {
        let means = study.fit().map().mean.into_iter().zip(truth);
        means
            .filter(|&(mean, &value)| target.contains(mean) != target.contains(value))
            .count() as f64
            / truth.len() as f64
    };
    let mut study = Study::new(problem).ok()?;
    let mut errors = vec![error(&study)];
    for _ in 0..count {
        let point = next(&study)?;
        let value = truth[domain.candidate_index(&point)?];
        study
            .tell(Reading {
                point,
                value,
                sd: None,
            })
            .ok()?;
        errors.push(error(&study));
    }
    Some(errors)
}
