//! Maps a lot of wafers from no history, each with what the series has learned from those before.

use std::time::Duration;

use anyhow::Context;
use serde_json::json;
use uuid::Uuid;

use super::stage::{Stage, noise, progress_bar};
use crate::bench::series::{Lot, Wafer};
use crate::cli::campaign::text::percent;
use crate::cli::output::print;
use crate::client::{Campaign, Request};
use strandline_core::domain::Domain;

const WAFERS: usize = 12;
/// The slot, from 1, of the wafer with a defect that none before it had.
const DEFECTIVE_SLOT: usize = 11;
const MOST_READINGS: usize = 150;
/// Slow enough to follow on the dashboard.
const WATCHABLE_PAUSE: Duration = Duration::from_millis(60);
/// Each mark of a wafer's bar stands for this many readings.
const READINGS_A_MARK: usize = 4;

/// Measures each wafer until a stop is advised, and prints how many readings that took.
pub fn show(stage: &Stage, seed: u64) -> anyhow::Result<()> {
    let (lot, domain) = (Lot::new(seed), Domain::new(&Lot::spec())?);
    let series = stage.client.create_series(&json!({
        "name": "Simulated lot",
        "domain": Lot::spec(),
        "threshold": Lot::THRESHOLD,
        "side": "below",
        "unit": "nm",
        "budget": MOST_READINGS,
        "seed": seed,
    }))?;
    stage.invite("series", series.id)?;
    let threshold = Lot::THRESHOLD;
    print(&format!(
        "Where is the film on each wafer of a simulated lot thinner than {threshold} nm?"
    ))?;
    print(&format!(
        "A full scan takes {} readings. The series starts with no history, and slot {DEFECTIVE_SLOT} has a new defect.",
        series.cell_count
    ))?;
    print("Slot  Too thin   Truth  Readings until told to stop")?;

    let (mut errors, mut defective) = (noise(Lot::NOISE_SD, seed)?, None);
    for slot in 1..=WAFERS {
        let name = format!("slot {slot}");
        let request = Request::next_sample(series.id, Some(&name));
        let Campaign { id, .. } = stage.client.send(&request)?.json()?;
        let mut wafer = lot.wafer(slot - 1);
        if slot == DEFECTIVE_SLOT {
            (wafer, defective) = (wafer.with_defect(), Some(id));
        }
        let campaign = measure(stage, id, &wafer, &mut errors)?;
        print(&row(slot, &campaign, true_share(&wafer, &domain))?)?;
    }
    defective.map_or(Ok(()), |id| stage.save_picture(id))
}

fn measure(
    stage: &Stage,
    id: Uuid,
    wafer: &Wafer,
    errors: impl Iterator<Item = f64>,
) -> anyhow::Result<Campaign> {
    let bar = progress_bar("measuring", MOST_READINGS as u64)?;
    let mut campaign = stage.client.settled_campaign(id)?;
    for error in errors.take(MOST_READINGS) {
        if campaign.has_ended() {
            break;
        }
        let read = |point| json!({"value": wafer.value(point) + error});
        stage.measure(id, ["x", "y"], WATCHABLE_PAUSE, read)?;
        campaign = stage.client.settled_campaign(id)?;
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(campaign)
}

/// The share of the cells that are too thin, which only a simulation knows.
fn true_share(wafer: &Wafer, domain: &Domain) -> f64 {
    let cells = domain.cells().points();
    let thin = (cells.iter()).filter(|cell| wafer.value([cell[0], cell[1]]) < Lot::THRESHOLD);
    thin.count() as f64 / cells.len() as f64
}

fn row(slot: usize, campaign: &Campaign, truth: f64) -> anyhow::Result<String> {
    let found = (campaign.summary.as_ref()).and_then(|summary| summary.target_share);
    let [found, truth] = [found.context("the wafer has no map")?, truth].map(percent);
    let readings = campaign.observation_count;
    let bar = "#".repeat((readings as usize).div_ceil(READINGS_A_MARK));
    let flag = if campaign.is_unusual() {
        "  unusual"
    } else {
        ""
    };
    Ok(format!(
        "{slot:4}{found:>10}{truth:>8}{readings:5} {bar}{flag}"
    ))
}
