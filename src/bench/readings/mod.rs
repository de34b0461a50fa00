//! Passes and fails, limits and several outcomes, each beside the same readings told as one number.

mod cases;

use std::sync::Arc;

use anyhow::Result;
use rayon::prelude::*;

use self::cases::Quantity;
pub use self::cases::{CASES, Case};
use super::markdown;
use strandline_core::domain::{AxisSpec, Domain, DomainSpec};
use strandline_core::level_set::{
    Acquisition, AcquisitionName, Crossing, Fit, NEGLIGIBLE_SHARE, Outcome, Outcomes, Problem,
    Study, Target, USUAL_F1, Values,
};
use strandline_core::model::{Reading, Settings, Trials};
use strandline_core::numeric::{Fingerprint, mean_and_sd, quantile};

/// The map is scored at every multiple of this many readings.
const SCORED_EVERY: usize = 10;
/// Boundaries run along the second axis, and are scored at every multiple of this.
const ALONG: usize = 1;
const BOUNDARY_EVERY: usize = 30;
/// An interval is searched for a true crossing in this many steps.
const PROBES: u32 = 32;

/// What became of one campaign.
#[derive(Default)]
struct Record {
    errors: Vec<f64>,
    /// When a stop was first advised, and whether the map then met the goal.
    stop: Option<(usize, bool)>,
    intervals: Vec<Interval>,
}

/// What `boundary` said of one crossing.
struct Interval {
    is_sure: bool,
    holds_a_true_one: bool,
}

/// A row of figures for each of `cases`, over this many `runs`.
pub fn table(cases: &[Case], runs: u64) -> Result<String> {
    let header = [
        "Case",
        "Wrong",
        "As one number",
        "Median stop",
        "Right stops",
        "Boundary holds",
        "Where it is sure",
    ];
    let rows = cases.iter().map(|case| row(case, runs));
    Ok(markdown(&header, rows.collect::<Result<_>>()?))
}

fn row(case: &Case, runs: u64) -> Result<Vec<String>> {
    let all = |as_number: bool| {
        (0..runs)
            .into_par_iter()
            .map(|seed| run(case, seed, as_number))
            .collect()
    };
    let (records, numbers): (Result<Vec<_>>, Result<Vec<_>>) = (all(false), all(true));
    let (records, numbers) = (records?, numbers?);
    let error = |records: &[Record]| {
        let errors = Vec::from_iter(records.iter().flat_map(|record| record.errors.clone()));
        format!("{:.3}", mean_and_sd(&errors).0)
    };
    let stops = Vec::from_iter(records.iter().filter_map(|record| record.stop));
    let mut counts = Vec::from_iter(stops.iter().map(|stop| stop.0 as f64));
    let median = (!counts.is_empty()).then(|| quantile(&mut counts, 0.5));
    let held = |counts: fn(&&Interval) -> bool| {
        let intervals = records.iter().flat_map(|record| &record.intervals);
        let held = intervals
            .filter(counts)
            .map(|one| f64::from(one.holds_a_true_one));
        format!("{:.0}%", 100.0 * mean_and_sd(&Vec::from_iter(held)).0)
    };
    Ok(vec![
        case.name.to_owned(),
        error(&records),
        error(&numbers),
        median.map_or("-".to_owned(), |count| format!("{count:.0}")),
        format!(
            "{} of {}",
            stops.iter().filter(|stop| stop.1).count(),
            stops.len()
        ),
        held(|_| true),
        held(|one| one.is_sure),
    ])
}

fn run(case: &Case, seed: u64, as_number: bool) -> Result<Record> {
    let mut study = Study::new(outcomes(case, seed, as_number)?)?;
    let (mut rng, mut record) = (Fingerprint::default().with(seed).rng(), Record::default());
    while let Some(pick) = study.ask().filter(|_| study.readings().len() < case.budget) {
        let read = case
            .quantities
            .iter()
            .map(|one| (one, one.measure(&pick.point, &mut rng)));
        let value = match as_number {
            true => read
                .map(|(one, value)| one.margin(value))
                .fold(f64::INFINITY, f64::min)
                .into(),
            false => Values(read.map(|(_, value)| Some(value)).collect()),
        };
        study.tell(Reading {
            point: pick.point,
            value,
            sd: None,
        })?;
        let (fit, count) = (study.fit(), study.readings().len());
        if count % SCORED_EVERY == 0 {
            record.errors.push(score(case, fit).0);
        }
        if !as_number && record.stop.is_none() && fit.advice().is_some() {
            let (wrong, f1) = score(case, fit);
            record.stop = Some((count, f1 >= USUAL_F1 || wrong < NEGLIGIBLE_SHARE));
        }
        if !as_number && count % BOUNDARY_EVERY == 0 {
            record.intervals.extend(intervals(case, fit)?);
        }
    }
    Ok(record)
}

fn outcomes(case: &Case, seed: u64, as_number: bool) -> Result<Outcomes> {
    let step = if case.ways.len() > 2 { 0.0625 } else { 0.02 };
    let axes = (case.ways.iter().zip(["a", "b", "c"])).map(|(&way, name)| AxisSpec {
        monotonic: way.filter(|_| !as_number),
        ..AxisSpec::stepped(name, 0.0, 1.0, step)
    });
    let domain = Arc::new(Domain::new(&DomainSpec {
        axes: axes.collect(),
        ..DomainSpec::default()
    })?);
    let outcome = |(index, quantity): (usize, &Quantity)| {
        let chance = match *quantity {
            Quantity::Trial { chance, .. } if !as_number => Some(chance),
            Quantity::Trial { .. } | Quantity::Number { .. } => None,
        };
        let problem = Problem {
            domain: Arc::clone(&domain),
            priors: Vec::new(),
            model: Settings {
                trials: chance.map(|_| Trials::default()),
                ..Settings::default()
            },
            target: Target::Above(chance.unwrap_or(0.0)),
            beta: 1.96,
            acquisition: Acquisition::new(AcquisitionName::Auto, true),
            target_f1: None,
            seed,
        };
        Outcome {
            name: index.to_string(),
            problem: problem.into(),
        }
    };
    let told = if as_number {
        &case.quantities[..1]
    } else {
        case.quantities
    };
    Ok(Outcomes::new(
        told.iter().enumerate().map(outcome).collect(),
    ))
}

fn is_inside(case: &Case, point: &[f64]) -> bool {
    case.quantities.iter().all(|quantity| quantity.holds(point))
}

/// The share of the map that is wrong, and the lesser F1 of its two sides.
fn score(case: &Case, fit: &Fit) -> (f64, f64) {
    let cells = fit.problem().domain.cells().points();
    let (mut right, mut wrong) = ([0.0_f64; 2], 0.0);
    for (cell, probability) in cells.iter().zip(fit.predict_jointly(cells).probability) {
        match is_inside(case, cell) {
            side if side == (probability > 0.5) => right[usize::from(side)] += 1.0,
            _ => wrong += 1.0,
        }
    }
    let twice = 2.0 * right[0].min(right[1]);
    (wrong / cells.len() as f64, twice / (twice + wrong))
}

/// An open end is taken at the end of the axis.
fn intervals(case: &Case, fit: &Fit) -> Result<Vec<Interval>> {
    let crossings = fit.boundary(fit.problem().domain.cells().points(), ALONG)?;
    let judged = |mut crossing: Crossing| {
        let [low, high] = crossing.interval;
        let (low, high) = (low.unwrap_or(0.0), high.unwrap_or(1.0));
        let sides = Vec::from_iter((0..=PROBES).map(|probe| {
            crossing.line[ALONG] = low + (high - low) * f64::from(probe) / f64::from(PROBES);
            is_inside(case, &crossing.line)
        }));
        Interval {
            is_sure: crossing.is_sure,
            holds_a_true_one: sides.contains(&true) && sides.contains(&false),
        }
    };
    let found = crossings.into_iter().filter(|one| one.at.is_some());
    Ok(found.map(judged).collect())
}
