//! What a level set campaign found, and what it may have missed.

use askama::Template;

use super::answer::{self, Answer, Part};
use super::log::Log;
use super::words::{count, listing, place, rough_percent, roughly, size};
use super::{Findings, html, settings};
use crate::render::chart::with_unit;
use crate::render::{Layer, Marks, Scene, aim, picture};
use strandline_core::campaign::{Fitted, Goal, StopReason, Waiting};
use strandline_core::domain::{Axis, Domain};
use strandline_core::level_set::{Advice, Fit, Summary, Verdict};

#[derive(Template)]
#[template(path = "report/level_set.html")]
struct Sections {
    /// There is none before the first reading.
    answer: Option<Answer>,
    /// Empty unless there are several outcomes.
    parts: Vec<Part>,
    progress: Progress,
    requirement: Option<String>,
    verdict: Option<Verdict>,
    picture: String,
    is_slice: bool,
    /// Sentences on what could still hide.
    caveats: Vec<String>,
}

/// Whether the campaign has done what it set out to.
struct Progress {
    is_finished: bool,
    /// Why it ended, or that it has not.
    state: &'static str,
    waiting_for: Vec<Waiting>,
}

pub fn findings(fitted: &Fitted, fit: &Fit, scene: &Scene, log: &Log) -> Findings {
    let (campaign, summary) = (fitted.campaign(), fit.summary());
    // Several rules are spelt out in a table.
    let sought = match scene.aims.len() {
        ..=1 => aim::predicate(&scene.aims),
        2 => "meets both rules".to_owned(),
        count => format!("meets all {count} rules"),
    };
    let layer = match fit.outcomes().are_several() {
        true => Layer::Limiting,
        false => Layer::Class,
    };
    let requirement = match &campaign.definition().settings().goal {
        Goal::LevelSet(goal) => goal.requirement(),
        Goal::Calibration(_) => None,
    };
    let requirement = requirement.map(|it| answer::requirement(it, &sought));
    let (domain, has_readings) = (campaign.domain(), campaign.readings().next().is_some());
    let sections = Sections {
        answer: has_readings.then(|| Answer::of(summary, domain, &sought, requirement.is_some())),
        parts: Part::all_of(summary, &scene.aims),
        progress: Progress::of(fitted, fit),
        requirement,
        verdict: summary.verdict,
        picture: picture(scene, layer, &Marks::of(fitted, &[])).svg(),
        is_slice: (scene.section.held().iter())
            .any(|&(axis, _)| scene.axis(axis).level_count() != Some(1)),
        caveats: match has_readings {
            true => caveats(summary, domain, log),
            false => vec!["Anything: nothing has been measured.".to_owned()],
        },
    };
    Findings {
        html: html(&sections),
        is_finished: sections.progress.is_finished,
        settings: settings::of_level_set(campaign.definition(), fit.outcomes(), &scene.aims),
    }
}

impl Progress {
    /// A campaign that ran out of budget or of points is told to stop, and yet may not be done.
    fn of(fitted: &Fitted, fit: &Fit) -> Self {
        let state = match (fit.advice(), fitted.progress().summary.stop.reason) {
            (Some(Advice::TargetF1 | Advice::Decided), _) => {
                "The map is as accurate as was asked, and no more readings are needed."
            }
            (Some(Advice::Verdict), _) => {
                "The verdict is clear, and needs no more readings. More would still sharpen the map."
            }
            (None, Some(StopReason::Budget)) => {
                "The budget of readings was used up before the goal was met."
            }
            (None, Some(StopReason::Exhausted)) => {
                "Every point that can be measured has been, and the goal is not met."
            }
            (None, _) => "More readings are needed, and these figures may still change.",
        };
        Self {
            is_finished: fit.advice().is_some(),
            state,
            waiting_for: Waiting::of_level_set(fit),
        }
    }
}

fn caveats(summary: &Summary, domain: &Domain, log: &Log) -> Vec<String> {
    let undecided = (summary.undecided_share > 0.0).then(|| {
        format!(
            "On {} of the map, drawn pale, the readings leave either answer open. It counts for the likelier side.",
            rough_percent(summary.undecided_share)
        )
    });
    let suspect = (log.suspect_count > 0).then(|| {
        format!(
            "The list below marks {} far from what the others predict. That may be a slip, or a small spot that is real.",
            count(log.suspect_count, "reading")
        )
    });
    let unusual = (summary.unusual == Some(true)).then(|| {
        "This sample is unlike the earlier ones of its series, so it was measured further."
            .to_owned()
    });
    let caveats = [unusual, widest_gap(summary, domain), undecided, suspect];
    caveats.into_iter().flatten().collect()
}

fn widest_gap(summary: &Summary, domain: &Domain) -> Option<String> {
    let spot = &summary.hidden_spot;
    if spot.radius == 0.0 {
        return Some(
            "Every point of the map was measured. Nothing is known of what lies between them."
                .to_owned(),
        );
    }
    let varying = || {
        domain
            .axes()
            .iter()
            .filter(|axis| axis.level_count() != Some(1))
    };
    let span = |axis: &Axis| {
        let [from, to] = spot
            .range_by_axis
            .get(axis.name())?
            .map(|end| roughly(axis, end));
        Some(format!(
            "{} from {from} to {}",
            axis.name(),
            with_unit(&to, axis.unit())
        ))
    };
    let width = |axis: &Axis| {
        let (width, (min, max)) = (*summary.smallest_feature.get(axis.name())?, axis.bounds());
        let width = (width < max - min).then(|| size(width, 3))?;
        Some(format!(
            "{} in {}",
            with_unit(&width, axis.unit()),
            axis.name()
        ))
    };
    let centre = place(domain.axes(), &domain.locate(&spot.center)?);
    let mut text = format!("The widest gap between readings lies around {centre}");
    let spans: Vec<_> = varying().filter_map(span).collect();
    if !spans.is_empty() {
        text += &format!(", and covers {}", listing(&spans));
    }
    text +=
        ". A spot that fits in such a gap, and is unlike its surroundings, could have been missed.";
    let widths: Vec<_> = varying().filter_map(width).collect();
    if !widths.is_empty() {
        text += &format!(" The goal allows no gap wider than {}.", listing(&widths));
    }
    Some(text)
}
