//! Benchmarks of a series, on a simulated lot.

mod lot;
mod trial;

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use rayon::prelude::*;

pub use self::lot::{Lot, Wafer};
use self::trial::{Line, Mapped};
use super::markdown;
use strandline_core::model::PriorData;
use strandline_core::numeric::{mean_and_sd, quantile};

/// A table of the error after `readings` on each wafer of some `lots`, from no history. Beside the
/// series stand no prior, and the chain in which each map is the next wafer's prior.
pub fn learning(lots: u64, wafers: usize, readings: usize) -> Result<String> {
    let line = Line::new(&Lot::spec())?;
    let errors_of = |seed: u64| {
        let (mut history, mut chained) = (Vec::new(), None);
        let errors = (0..wafers).map(|index| {
            let wafer = Lot::new(seed).wafer(index);
            let map = |prior| line.map(prior, &wafer, index as u64, Some(readings));
            let ways = [map(line.learn(&history))?, map(None)?, map(chained.take())?];
            history.push(ways[0].sample());
            chained = Some(Arc::new(ways[2].study.fit().surface(0)));
            Ok(ways.map(|way| way.wrong_share))
        });
        errors.collect::<Result<Vec<_>>>()
    };
    let lots: Vec<_> = (1..=lots)
        .into_par_iter()
        .map(errors_of)
        .collect::<Result<_>>()?;
    let row = |index: usize| {
        let mean =
            |way: usize| mean_and_sd(&Vec::from_iter(lots.iter().map(|lot| lot[index][way]))).0;
        let errors = (0..3).map(|way| format!("{:.3}", mean(way)));
        std::iter::once((index + 1).to_string())
            .chain(errors)
            .collect()
    };
    Ok(markdown(
        &["Wafer", "Series", "No prior", "Chain"],
        (0..wafers).map(row).collect(),
    ))
}

/// A table of how campaigns end on further `wafers` with and without a new defect, after a history
/// of full scans and after one of the series' own campaigns.
pub fn stops(earlier: usize, wafers: usize) -> Result<String> {
    let (line, lot) = (Line::new(&Lot::spec())?, Lot::new(1));
    let scans =
        Vec::from_iter((0..earlier).map(|index| line.scan(&lot.wafer(index), index as u64)));
    let mut own = Vec::new();
    for index in 0..earlier {
        own.push(
            line.map(line.learn(&own), &lot.wafer(index), index as u64, None)?
                .sample(),
        );
    }
    let row = |(title, prior): (&str, &Option<Arc<PriorData>>), has_defect: bool| {
        let map = |index: usize| {
            let wafer = lot.wafer(index);
            let wafer = if has_defect {
                wafer.with_defect()
            } else {
                wafer
            };
            line.map(prior.clone(), &wafer, index as u64, None)
        };
        let ends: Vec<Mapped> = (earlier..earlier + wafers)
            .into_par_iter()
            .map(map)
            .collect::<Result<_>>()?;
        let tally = |holds: fn(&Mapped) -> bool| {
            format!(
                "{} of {wafers}",
                ends.iter().filter(|end| holds(end)).count()
            )
        };
        let mut counts = Vec::from_iter(ends.iter().map(|end| end.study.readings().len() as f64));
        Ok(vec![
            title.to_owned(),
            if has_defect { "New defect" } else { "Ordinary" }.to_owned(),
            format!("{:.0}", quantile(&mut counts, 0.5)),
            tally(Mapped::is_flagged),
            tally(|end| end.is_right),
            tally(|end| end.is_right || end.is_flagged()),
        ])
    };
    let priors = [
        ("None", &None),
        ("Own campaigns", &line.learn(&own)),
        ("Full scans", &line.learn(&scans)),
    ];
    let rows = priors
        .into_iter()
        .flat_map(|prior| [false, true].map(|has_defect| row(prior, has_defect)));
    let header = [
        "History",
        "Wafers",
        "Median stop",
        "Flagged",
        "Mapped rightly",
        "Either",
    ];
    Ok(markdown(&header, rows.collect::<Result<_>>()?))
}

/// A table of the time that it takes to learn from ever more full scans of about 2,000 sites.
pub fn speed() -> Result<String> {
    let (line, lot) = (Line::new(&Lot::spec_at(5.8))?, Lot::new(1));
    let scans = Vec::from_iter((0..2000).map(|index| line.scan(&lot.wafer(index), index as u64)));
    let row = |samples: usize| {
        let start = Instant::now();
        let sites = line
            .learn(&scans[..samples])
            .map_or(0, |prior| prior.values.len());
        vec![
            samples.to_string(),
            sites.to_string(),
            format!("{:.2}", start.elapsed().as_secs_f64()),
        ]
    };
    Ok(markdown(
        &["Samples", "Sites", "Seconds to learn"],
        [50, 200, 500, 2000].map(row).into(),
    ))
}
