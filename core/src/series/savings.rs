//! A replay of the history, which shows what a series would save before anything is measured.

use std::sync::Arc;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::plan::{changed, plan};
use super::review::is_in_bounds;
use super::scan::is_inside;
use super::{Scan, learn, of_outcome};
use crate::domain::{Domain, DomainSpec, Point};
use crate::level_set::{Fit, Outcomes, Problem, Study, Values};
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

/// Replays some of `samples` under `outcomes`, whose domain `spec` describes. There is no replay
/// without a few samples, and one that was measured at many sites.
pub fn savings(outcomes: &Outcomes, spec: &DomainSpec, samples: &[Scan]) -> Option<Savings> {
    let fullest = samples.iter().map(Scan::least_count).max()?;
    let is_full = |&index: &usize| samples[index].least_count() >= LEAST_VALUES.max(fullest / 2);
    let full: Vec<usize> = (0..samples.len())
        .filter(is_full)
        .filter(|_| samples.len() >= LEAST_SAMPLES)
        .collect();
    let chosen = sample::stratified(full.len(), MOST_REPLAYED, &mut Fingerprint::default().rng());
    let chosen: Vec<usize> = chosen.into_iter().map(|place| full[place]).collect();

    // Learning is the slow part, and a long history hardly misses a twentieth of itself.
    let replay_group = |left_out: &[usize]| {
        let rest = (0..samples.len()).filter(|index| !left_out.contains(index));
        let learn_one = |outcome: usize| {
            let (problem, rest) = (
                &outcomes[outcome].problem,
                rest.clone().map(|index| &samples[index]),
            );
            Some(Arc::new(
                learn(
                    &problem.domain,
                    problem.model.value_scale,
                    &of_outcome(rest, outcome),
                )?
                .prior,
            ))
        };
        let priors = (0..outcomes.len())
            .map(learn_one)
            .collect::<Option<Vec<_>>>()?;
        let replayed = left_out
            .par_iter()
            .filter_map(|&index| replay(outcomes, spec, &priors, &samples[index]));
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

/// The errors of the three ways on the sites at which one sample has every outcome.
fn replay(
    outcomes: &Outcomes,
    spec: &DomainSpec,
    priors: &[Arc<PriorData>],
    sample: &Scan,
) -> Option<[Vec<f64>; 3]> {
    let (whole, mut readings) = (&outcomes.lead().domain, sample.readings());
    readings.retain(|reading| {
        is_in_bounds(whole, &reading.point) && reading.value.0.iter().all(Option::is_some)
    });
    let spec = DomainSpec {
        axes: spec.axes.clone(),
        candidates: Some(
            readings
                .iter()
                .map(|reading| whole.name_point(&reading.point))
                .collect(),
        ),
        region: spec.region.clone(),
        ..DomainSpec::default()
    };
    let domain = Arc::new(Domain::new(&spec).ok()?);
    let mut truth = vec![Values(vec![None; outcomes.len()]); domain.candidates().len()];
    for Reading { point, value, .. } in readings {
        if let Some(site) = domain.candidate_index(&point) {
            truth[site] = value;
        }
    }
    let count = MOST_READINGS.min(truth.len() / 2);
    let informed = changed(outcomes, |outcome, problem| Problem {
        domain: Arc::clone(&domain),
        priors: vec![Arc::clone(&priors[outcome])],
        ..problem
    });
    let alone = changed(&informed, |_, problem| Problem {
        priors: Vec::new(),
        ..problem
    });
    let fixed = plan(&informed, count).ok()?.points;
    let asked = |study: &Study<Values>| Some(study.ask()?.point);
    Some([
        errors(&informed, &truth, count, asked)?,
        errors(&informed, &truth, count, |study| {
            fixed.get(study.readings().len()).cloned()
        })?,
        errors(&alone, &truth, count, asked)?,
    ])
}

/// Only the sites whose side the `truth` settles are counted, and there must be some.
fn errors(
    outcomes: &Outcomes,
    truth: &[Values],
    count: usize,
    next: impl Fn(&Study<Values>) -> Option<Point>,
) -> Option<Vec<f64>> {
    let sides = Vec::from_iter(
        truth
            .iter()
            .map(|read| is_inside(outcomes, |outcome| Some(read.0[outcome]?.into()))),
    );
    let settled = Some(sides.iter().flatten().count()).filter(|&count| count > 0)?;
    let error = |study: &Study<Values>| {
        let guesses = guesses(study.fit()).into_iter().zip(&sides);
        guesses
            .filter(|&(guess, side)| *side == Some(!guess))
            .count() as f64
            / settled as f64
    };
    let mut study = Study::<Values>::new(outcomes.clone()).ok()?;
    let mut errors = vec![error(&study)];
    for _ in 0..count {
        let point = next(&study)?;
        let value = truth[outcomes.lead().domain.candidate_index(&point)?].clone();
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

/// Whether the best guess of each cell is in the target set.
fn guesses(fit: &Fit) -> Vec<bool> {
    let Problem { domain, target, .. } = &**fit.problem();
    if fit.outcomes().are_several() {
        let chances = fit.predict_jointly(domain.cells().points()).probability;
        return chances.into_iter().map(|chance| chance > 0.5).collect();
    }
    fit.map()
        .mean
        .into_iter()
        .map(|mean| target.contains(mean))
        .collect()
}
