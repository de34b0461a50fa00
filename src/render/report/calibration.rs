//! What a calibration found, and how far to trust it.

use askama::Template;

use super::words::{count, estimate, listing, percent};
use super::{Findings, html, plots, settings};
use crate::render::chart::{axis_title, spell};
use crate::render::{Layer, Marks, Scene, picture};
use strandline_core::calibration::{Advice, Fit, Mode, Posterior};
use strandline_core::campaign::{Fitted, StopReason, Waiting};
use strandline_core::domain::{Axis, Coordinate};

/// Above this, the sampler's chains have not mixed.
const WORST_R_HAT: f64 = 1.05;

#[derive(Template)]
#[template(path = "report/calibration.html")]
struct Sections {
    headline: &'static str,
    state: &'static str,
    is_finished: bool,
    waiting_for: Option<Waiting>,
    /// Reasons to doubt the answer.
    warnings: Vec<String>,
    /// The headings of the table of parameters, and its rows.
    headings: Vec<String>,
    rows: Vec<Vec<String>>,
    best: Option<String>,
    histograms: Vec<String>,
    predictions: Vec<String>,
    ruled_out: String,
}

pub fn findings(fitted: &Fitted, fit: &Fit, scene: &Scene) -> Findings {
    let (posterior, axes) = (fit.posterior(), fitted.campaign().domain().axes());
    let axes = axes
        .iter()
        .filter(|axis| posterior.parameters.contains_key(axis.name()));
    let (headline, state) = standing(fitted, fit);
    let regions = regions(posterior).iter().zip(1..);
    let regions =
        regions.map(|(mode, number)| format!("Region {number} ({}%)", percent(mode.share, 0)));
    let mut headings = Vec::from_iter(["Parameter".to_owned()].into_iter().chain(regions));
    headings.extend((headings.len() == 1).then(|| "Mean ± sd".to_owned()));
    headings.extend(["95% interval", "Best run"].map(str::to_owned));
    let histogram = |axis: &Axis| plots::histogram(axis, &posterior.draws[axis.name()]).svg();
    let predictions = posterior.predictions.iter();
    let sections = Sections {
        headline,
        state,
        is_finished: fit.advice().is_some(),
        waiting_for: Waiting::of_calibration(fit),
        warnings: warnings(fit, posterior),
        headings,
        rows: axes.clone().map(|axis| row(axis, posterior)).collect(),
        best: best(fit, posterior),
        histograms: axes.map(histogram).collect(),
        predictions: predictions
            .map(|(name, it)| plots::prediction(name, it).svg())
            .collect(),
        ruled_out: picture(scene, Layer::Class, &Marks::of(fitted, &[])).svg(),
    };
    Findings {
        html: html(&sections),
        is_finished: sections.is_finished,
        settings: settings::of_calibration(fitted.campaign().definition(), fit),
    }
}

/// A headline, and a sentence on whether more runs are needed.
fn standing(fitted: &Fitted, fit: &Fit) -> (&'static str, &'static str) {
    let open = "The answer is not final";
    match (fit.advice(), fitted.progress().summary.stop.reason) {
        (Some(Advice::Converged), _) => (
            "The calibration has converged",
            "The data now limit the answer, and more runs would not change it.",
        ),
        (Some(Advice::AtBound), _) => (
            "A bound cuts the answer off",
            "More runs would not change it, but wider bounds might.",
        ),
        (Some(Advice::NoFit), _) => (
            "No parameters explain the data",
            "More runs would not help. Check the model and the stated noise.",
        ),
        (None, Some(StopReason::Budget)) => (open, "The budget of runs was used up first."),
        (None, Some(StopReason::Exhausted)) => (open, "Every point that can be run has been."),
        (None, _) => (
            open,
            "More runs are needed, and these figures may still change.",
        ),
    }
}

/// The modes, if there are several. Their common mean may lie where nothing fits.
fn regions(posterior: &Posterior) -> &[Mode] {
    if posterior.modes.len() > 1 {
        &posterior.modes
    } else {
        &[]
    }
}

fn row(axis: &Axis, posterior: &Posterior) -> Vec<String> {
    let (name, whole) = (axis.name(), &posterior.parameters[axis.name()]);
    let mut moments = Vec::from_iter(
        regions(posterior)
            .iter()
            .map(|it| (it.mean[name], it.sd[name])),
    );
    moments.extend(moments.is_empty().then_some((whole.mean, whole.sd)));
    let finest = moments
        .iter()
        .fold(whole.sd, |least, (_, sd)| least.min(*sd));
    let [low, high] = whole.interval.map(|end| estimate(end, finest));
    let best = match posterior
        .best
        .as_ref()
        .and_then(|best| best.point.get(name))
    {
        Some(&Coordinate::Number(at)) => estimate(at, finest),
        _ => String::new(),
    };
    let spreads = moments
        .iter()
        .map(|&(mean, sd)| format!("{} ± {}", estimate(mean, sd), spell(sd, 2)));
    let ends = [format!("{low} to {high}"), best];
    [axis_title(axis)]
        .into_iter()
        .chain(spreads)
        .chain(ends)
        .collect()
}

fn best(fit: &Fit, posterior: &Posterior) -> Option<String> {
    let best = posterior.best.as_ref()?;
    let values = fit
        .problem()
        .experiments()
        .iter()
        .map(|it| it.measured().count());
    Some(match best.chi_squared {
        Some(sum) => format!(
            "The best run has a χ² of {} over {}.",
            spell(sum, 3),
            count(values.sum(), "measured value")
        ),
        None => format!(
            "The best run has a discrepancy of {}.",
            spell(best.discrepancy, 3)
        ),
    })
}

fn warnings(fit: &Fit, posterior: &Posterior) -> Vec<String> {
    let summary = fit.summary();
    let shares = regions(posterior)
        .iter()
        .map(|it| format!("{}%", percent(it.share, 0)));
    let shares: Vec<_> = shares.collect();
    let regions = format!(
        "{} separate regions fit the data, with {} of the probability.",
        shares.len(),
        listing(&shares)
    );
    let bounds = format!(
        "A bound cuts off the values of {}. Widen it, unless it is physical.",
        listing(&summary.at_bounds)
    );
    let all = [
        (!shares.is_empty(), regions.as_str()),
        (
            summary.no_fit,
            "Even the best parameters miss the data by more than the noise allows, so the intervals are too narrow.",
        ),
        (
            summary.experiments_disagree,
            "The experiments ask for different parameters, and these figures are a compromise.",
        ),
        (!summary.at_bounds.is_empty(), &bounds),
        (
            posterior
                .parameters
                .values()
                .any(|it| it.r_hat > WORST_R_HAT),
            "The sampler has not mixed, so distrust the intervals.",
        ),
        (
            posterior.approximate,
            "The runs were told by their discrepancy alone, so the widths are only a guide.",
        ),
    ];
    all.into_iter()
        .filter(|it| it.0)
        .map(|it| it.1.to_owned())
        .collect()
}
