//! Finds α and β of the simulator `α sin x + β e^(−x)` from noisy measurements.

use std::time::Duration;

use anyhow::Context;
use nalgebra::{Matrix2, Vector2};
use serde_json::json;
use uuid::Uuid;

use super::stage::{Stage, noise, progress_bar};
use crate::cli::output::print;

const PARAMETERS: [&str; 2] = ["alpha", "beta"];
const TRUTH: Vector2<f64> = Vector2::new(7.9, 1.4);
/// How many measurements there are, evenly spaced on [−1, 1].
const MEASUREMENTS: u32 = 25;
const NOISE_SD: f64 = 0.3;
const MOST_RUNS: u64 = 40;
/// Slow enough to follow on the dashboard.
const WATCHABLE_PAUSE: Duration = Duration::from_millis(800);

/// Runs the campaign until it advises stopping, and compares its answer with the exact one.
pub fn show(stage: &Stage, seed: u64) -> anyhow::Result<()> {
    let observed: Vec<_> = (simulate(TRUTH).zip(noise(NOISE_SD, seed)?))
        .map(|(output, error)| output + error)
        .collect();
    let spec = json!({
        "name": "α sin x + β exp(−x)",
        "kind": "calibration",
        "domain": {"axes": [
            {"name": PARAMETERS[0], "min": -10, "max": 10},
            {"name": PARAMETERS[1], "min": -5, "max": 5},
        ]},
        "experiments": [{"name": "curve", "observed": observed, "sd": NOISE_SD}],
        "seed": seed,
    });
    let id = stage.client.create(&spec)?.id;
    stage.invite("campaigns", id)?;
    print(&format!(
        "Which α and β make α sin x + β exp(−x) fit {MEASUREMENTS} noisy measurements?"
    ))?;
    run_simulator(stage, id)?;

    let posterior = stage.client.posterior(id)?;
    let (exact_means, exact_sds) = exact_posterior(&observed).context("the fit is singular")?;
    print("          true   found           exact posterior")?;
    for (index, name) in PARAMETERS.into_iter().enumerate() {
        let found = &posterior.parameters[name];
        print(&format!(
            "  {name:8}{:.1}    {:.3} ± {:.3}   {:.3} ± {:.3}",
            TRUTH[index], found.mean, found.sd, exact_means[index], exact_sds[index]
        ))?;
    }
    stage.save_picture(id)
}

fn run_simulator(stage: &Stage, id: Uuid) -> anyhow::Result<()> {
    let bar = progress_bar("simulator runs", MOST_RUNS)?;
    let mut reason = "that is all the demo allows".to_owned();
    while bar.position() < MOST_RUNS {
        let stop = stage.measure(id, PARAMETERS, WATCHABLE_PAUSE, |parameters| {
            json!({"outputs": {"curve": simulate(parameters.into()).collect::<Vec<_>>()}})
        })?;
        bar.inc(1);
        bar.set_message(bar.position().to_string());
        if stop.recommended {
            reason = stop.explanation().to_owned();
            break;
        }
    }
    let runs = bar.position();
    bar.finish_and_clear();
    Ok(print(&format!(
        "Stopped after {runs} runs of the simulator, as {reason}."
    ))?)
}

/// What multiplies α and β in each output.
fn terms() -> impl Iterator<Item = Vector2<f64>> {
    (0..MEASUREMENTS).map(|index| {
        let x = 2.0 * f64::from(index) / f64::from(MEASUREMENTS - 1) - 1.0;
        Vector2::new(x.sin(), (-x).exp())
    })
}

fn simulate(parameters: Vector2<f64>) -> impl Iterator<Item = f64> {
    terms().map(move |row| row.dot(&parameters))
}

/// The means and standard deviations of least squares, which is exact because this simulator is
/// linear in its parameters. The campaign is not told that.
fn exact_posterior(observed: &[f64]) -> Option<(Vector2<f64>, Vector2<f64>)> {
    let gram: Matrix2<f64> = terms().map(|row| row * row.transpose()).sum();
    let moments: Vector2<f64> = terms().zip(observed).map(|(row, &value)| row * value).sum();
    let inverse = gram.try_inverse()?;
    let sds = inverse.diagonal().map(|entry| NOISE_SD * entry.sqrt());
    Some((inverse * moments, sds))
}
