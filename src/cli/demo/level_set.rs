//! Finds the defective zone of an ingot, with and without the last ingot's map.

use std::time::Duration;

use serde::Deserialize;
use serde_json::{Value, json};
use uuid::Uuid;

use super::ingot::{self, HALF_SIZE};
use super::stage::{Stage, noise, progress_bar};
use crate::cli::campaign::answer::answer;
use crate::cli::campaign::text::percent;
use crate::cli::output::print;
use crate::client::Request;

/// Silicon with a shorter lifetime, in µs, is defective.
const THRESHOLD: f64 = 100.0;
/// The distance between the points of a full scan, in mm.
const PITCH: f64 = 2.0;
/// The probe's standard deviation, in µs. The campaigns are not told it.
const NOISE_SD: f64 = 4.0;
const MOST_MEASUREMENTS: usize = 500;
/// Slow enough to follow on the dashboard.
const WATCHABLE_PAUSE: Duration = Duration::from_millis(400);
const BAR_STEPS: f64 = 1000.0;
const HELPED: &str = "with the prior";
const UNHELPED: &str = "without a prior";

/// The simulated lab.
struct Lab<'a> {
    stage: &'a Stage,
    seed: u64,
    goal: f64,
    /// Whether each cell of the new ingot is defective, in the map's order.
    truth: Vec<bool>,
}

/// How one campaign went.
#[derive(Default)]
struct Course {
    /// The count of measurements at which the true F1 first reached the goal.
    found_at: Option<usize>,
    /// The count at which it first advised a stop, the true F1 then, and its answer.
    stop: Option<(usize, f64, String)>,
}

/// Runs both campaigns until they have advised a stop and reached a true F1 of `goal`.
pub fn show(stage: &Stage, seed: u64, goal: f64) -> anyhow::Result<()> {
    let [xs, ys] = HALF_SIZE.map(levels);
    let cells = || xs.iter().flat_map(|&x| ys.iter().map(move |&y| [x, y]));
    let truth = cells().map(|cell| ingot::NEW.lifetime(cell) < THRESHOLD);
    let lab = Lab {
        stage,
        seed,
        goal,
        truth: truth.collect(),
    };
    let scan: Vec<_> = (cells().zip(noise(NOISE_SD, seed.wrapping_add(1))?))
        .map(|(cell, error)| ingot::LAST.lifetime(cell) + error)
        .collect();
    let prior = json!({"name": "last ingot", "grid": {
        "axes": [{"name": "x", "values": xs}, {"name": "y", "values": ys}],
        "values": scan.chunks(ys.len()).collect::<Vec<_>>(),
    }});

    let helped = lab.create(HELPED, &[prior])?;
    stage.invite("campaigns", helped)?;
    let (count, reused) = (scan.len(), f1_score(&scan, &lab.truth));
    print(&format!(
        "Where is the carrier lifetime of a simulated silicon ingot below {THRESHOLD} µs?"
    ))?;
    print(&format!(
        "A full scan takes {count} measurements. The last ingot's map alone scores F1 {reused:.2}."
    ))?;
    print(&format!(
        "{:18}{:>16}  until told to stop",
        "Measurements",
        format!("until F1 {goal}")
    ))?;
    let answer = lab.measure(HELPED, helped, WATCHABLE_PAUSE)?;
    lab.measure(UNHELPED, lab.create(UNHELPED, &[])?, WATCHABLE_PAUSE / 20)?;
    if let Some(answer) = answer {
        let defective = lab
            .truth
            .iter()
            .filter(|&&is_defective| is_defective)
            .count();
        let truth = percent(defective as f64 / count as f64);
        print(&format!(
            "With the prior, it answered: {answer}. The truth is {truth}."
        ))?;
    }
    stage.save_picture(helped)
}

impl Lab<'_> {
    fn create(&self, title: &str, priors: &[Value]) -> anyhow::Result<Uuid> {
        let axis = |name, half: f64| json!({"name": name, "min": -half, "max": half, "step": PITCH, "unit": "mm"});
        let spec = json!({
            "name": format!("New ingot, {title}"),
            "domain": {"axes": [axis("x", HALF_SIZE[0]), axis("y", HALF_SIZE[1])]},
            "threshold": THRESHOLD,
            "side": "below",
            "unit": "µs",
            "priors": priors,
            "seed": self.seed,
        });
        Ok(self.stage.client.create(&spec)?.id)
    }

    /// Measures until the map is good enough and says so, and prints how many measurements each
    /// took. Gives the answer that came with the advice to stop.
    fn measure(
        &self,
        title: &'static str,
        id: Uuid,
        pause: Duration,
    ) -> anyhow::Result<Option<String>> {
        let (bar, mut course) = (progress_bar(title, BAR_STEPS as u64)?, Course::default());
        for (count, error) in noise(NOISE_SD, self.seed)?
            .take(MOST_MEASUREMENTS)
            .enumerate()
        {
            let (score, campaign) = (self.true_f1(id)?, self.stage.client.campaign(id)?);
            if score >= self.goal {
                course.found_at.get_or_insert(count);
            }
            if campaign.has_ended() {
                course
                    .stop
                    .get_or_insert_with(|| (count, score, answer(&campaign).unwrap_or_default()));
            }
            if course.found_at.is_some() && course.stop.is_some() {
                break;
            }
            bar.set_position((BAR_STEPS * score / self.goal) as u64);
            bar.set_message(format!("F1 {score:.3} after {count}"));
            let read = |point| json!({"value": ingot::NEW.lifetime(point) + error});
            self.stage.measure(id, ["x", "y"], pause, read)?;
        }
        bar.finish_and_clear();
        let never = || format!("over {MOST_MEASUREMENTS}");
        let found = course
            .found_at
            .map_or_else(never, |count| count.to_string());
        let stop = (course.stop.as_ref()).map_or_else(never, |(count, score, _)| {
            format!("{count}, at F1 {score:.3}")
        });
        print(&format!("  {title:16}{found:>16}  {stop}"))?;
        Ok(course.stop.map(|(.., answer)| answer))
    }

    /// Scores the campaign's best guess against the truth, which only a simulation knows.
    fn true_f1(&self, id: Uuid) -> anyhow::Result<f64> {
        #[derive(Deserialize)]
        struct Map {
            mean: Vec<f64>,
        }
        let request = Request::get(format!("/{id}/map")).query("fields", ["mean"]);
        let map: Map = self.stage.client.send(&request)?.json()?;
        Ok(f1_score(&map.mean, &self.truth))
    }
}

fn levels(half_size: f64) -> Vec<f64> {
    let steps = (half_size / PITCH) as i32;
    (-steps..=steps)
        .map(|step| f64::from(step) * PITCH)
        .collect()
}

/// Twice the cells rightly called defective, over those called so plus those that are.
fn f1_score(lifetimes: &[f64], truth: &[bool]) -> f64 {
    let (mut hits, mut total) = (0, 0);
    for (&lifetime, &is_defective) in lifetimes.iter().zip(truth) {
        let is_called = lifetime < THRESHOLD;
        hits += u32::from(is_called && is_defective);
        total += u32::from(is_called) + u32::from(is_defective);
    }
    2.0 * f64::from(hits) / f64::from(total)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_hit_one_false_alarm_and_two_misses_score_two_fifths() {
        let lifetimes = [50.0, 50.0, 200.0, 200.0, 200.0];
        assert_eq!(f1_score(&lifetimes, &[true, false, true, true, false]), 0.4);
    }
}
