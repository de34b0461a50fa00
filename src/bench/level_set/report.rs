//! Outcomes as tables and as CSV.

use anyhow::Result;

use super::Outcome;
use super::outcome::Score;
use crate::bench::markdown;
use strandline_core::numeric::quantile;
use strandline_core::table::escape_text;

/// A Markdown table with a row for each outcome.
pub fn table(outcomes: &[Outcome]) -> String {
    let row = |outcome: &Outcome| {
        let figures = outcome.figures();
        let reach = figures
            .reach
            .map_or("never".to_owned(), |count| count.to_string());
        let shares = [
            figures.mean_f1,
            figures.lowest_f1,
            figures.final_f1,
            figures.mean_error,
            figures.final_error,
            figures.worst_wrong,
        ]
        .map(|share| format!("{share:.3}"));
        [
            &[outcome.task.clone()][..],
            &outcome.names(),
            &[reach],
            &shares,
        ]
        .concat()
    };
    let header = [
        "Problem",
        "Transfer",
        "Acquisition",
        "To F1 0.8",
        "Mean F1",
        "Lowest F1",
        "Final F1",
        "Mean wrong",
        "Final wrong",
        "Decided wrongly",
    ];
    markdown(&header, outcomes.iter().map(row).collect())
}

/// A Markdown table of how often the summary's claims held, for each outcome and for all together.
pub fn honesty_table(outcomes: &[Outcome]) -> String {
    let label = |outcome: &Outcome| format!("{} {}", outcome.task, outcome.names().join(" "));
    let each = outcomes
        .iter()
        .map(|outcome| honesty_row(label(outcome), std::slice::from_ref(outcome)));
    let all = honesty_row("all".to_owned(), outcomes);
    let header = [
        "Campaigns",
        "Told to stop",
        "Median stop",
        "Right to stop",
        "F1 interval holds",
        "Share interval holds",
        "Certain set holds",
    ];
    markdown(&header, each.chain([all]).collect())
}

fn honesty_row(label: String, outcomes: &[Outcome]) -> Vec<String> {
    let runs = || outcomes.iter().flat_map(|outcome| &outcome.runs);
    let stop = |run: &[Score]| run.iter().position(|score| score.claims.advises_stop);
    let mut stops: Vec<f64> = runs()
        .filter_map(|run| stop(run))
        .map(|count| count as f64)
        .collect();
    let claims = || outcomes.iter().flat_map(Outcome::claims);
    vec![
        label,
        tally(runs().map(|run| stop(run).is_some())),
        if stops.is_empty() {
            "-".to_owned()
        } else {
            format!("{:.0}", quantile(&mut stops, 0.5))
        },
        tally(runs().filter_map(|run| Some(run[stop(run)?].claims.may_stop))),
        percentage(claims().map(|claims| claims.f1_holds)),
        percentage(claims().map(|claims| claims.share_holds)),
        percentage(claims().filter_map(|claims| claims.certain_holds)),
    ]
}

fn count(trials: impl Iterator<Item = bool>) -> (u32, u32) {
    trials.fold((0, 0), |(held, all), holds| {
        (held + u32::from(holds), all + 1)
    })
}

fn tally(trials: impl Iterator<Item = bool>) -> String {
    let (held, all) = count(trials);
    format!("{held} of {all}")
}

fn percentage(trials: impl Iterator<Item = bool>) -> String {
    match count(trials) {
        (_, 0) => "-".to_owned(),
        (held, all) => format!("{:.0}%", 100.0 * f64::from(held) / f64::from(all)),
    }
}

/// Every curve, with a row for each count of measurements.
pub fn csv(outcomes: &[Outcome]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    writer.write_record([
        "problem",
        "transfer",
        "acquisition",
        "measurements",
        "f1",
        "f1_standard_error",
        "wrong_share",
        "guessed_wrong_share",
    ])?;
    for outcome in outcomes {
        let [transfer, acquisition] = outcome.names();
        for (count, step) in outcome.curve().into_iter().enumerate() {
            writer.serialize((
                escape_text(&outcome.task),
                &transfer,
                &acquisition,
                count,
                step.f1,
                step.f1_error,
                step.wrong_share,
                step.error,
            ))?;
        }
    }
    Ok(writer.into_inner()?)
}
