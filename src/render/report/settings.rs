//! How a campaign was set up, a line for each choice.

use serde::Serialize;
use serde_json::Value;

use super::words::{count, listing};
use crate::render::aim::{self, Aim};
use crate::render::chart::{level_text, spell, with_unit};
use strandline_core::calibration::{self, ExperimentSpec, NoiseKind, NoiseSd};
use strandline_core::campaign::{Definition, Goal, PriorOutline};
use strandline_core::domain::{Axis, Monotonic};
use strandline_core::level_set::{NEGLIGIBLE_SHARE, Outcomes, USUAL_F1};
use strandline_core::model;

/// More rules than this are those of a hull, and say nothing one by one.
const MOST_RULES: usize = 8;

pub struct Setting {
    pub name: String,
    pub value: String,
}

pub fn of_level_set(definition: &Definition, outcomes: &Outcomes, aims: &[Aim]) -> Vec<Setting> {
    let problem = outcomes.lead();
    let models = || {
        aims.iter()
            .map(|aim| (aim, &outcomes[aim.place].problem.model))
    };
    let model = &problem.model;
    let goal = match problem.target_f1 {
        Some(score) => {
            format!("An F1 score of {score} on both sides of the limit (1 is a perfect map)")
        }
        None => format!(
            "An F1 score of {USUAL_F1} on both sides of the limit (1 is a perfect map), or under {}% of the map wrong",
            spell(100.0 * NEGLIGIBLE_SHARE, 3)
        ),
    };
    let scales = models().map(|(aim, model)| match aim.name {
        Some(name) => format!("{} for {name}", name_of(model.value_scale)),
        None => name_of(model.value_scale),
    });
    let fixed = model.fixed.as_ref().map(|fixed| {
        let lengths: Vec<_> = fixed.length_scales.iter().map(|&it| spell(it, 8)).collect();
        format!(
            "; fixed length scales {} and signal sd {}",
            lengths.join(", "),
            spell(fixed.signal_sd, 8)
        )
    });
    let method = format!(
        "Gaussian process: value scale {}, kernel {}, transfer {}, acquisition {}, beta {}, seed {}{}",
        listing(&Vec::from_iter(scales)),
        name_of(model.kernel),
        name_of(model.transfer),
        name_of(problem.acquisition),
        problem.beta,
        problem.seed,
        fixed.unwrap_or_default(),
    );
    let sought = match aims {
        [only] if only.name.is_none() && !only.is_chance => format!("Values {}", only.rule()),
        _ => format!("The part that {}", aim::predicate(aims)),
    };
    [Setting::new("Sought", sought), Setting::new("Goal", goal)]
        .into_iter()
        .chain(of_any_kind(definition))
        .chain(models().map(|(aim, model)| noise(aim, model)))
        .chain([Setting::new("Method", method)])
        .collect()
}

fn noise(aim: &Aim, model: &model::Settings) -> Setting {
    let mut text = match model.noise_sd {
        Some(sd) => format!(
            "A standard deviation of {}",
            with_unit(&spell(sd, 8), aim.unit)
        ),
        None => "Estimated from the readings".to_owned(),
    };
    let rates = model.trials.iter().flat_map(|trials| {
        [
            (trials.guess_rate, "pass by a guess"),
            (trials.lapse_rate, "fail by a lapse"),
        ]
    });
    for (rate, what) in rates.filter(|(rate, _)| *rate > 0.0) {
        text += &format!("; {}% of trials {what}", spell(100.0 * rate, 8));
    }
    match aim.name {
        Some(name) => Setting::new(&format!("Noise of {name}"), text),
        None => Setting::new("Instrument noise", text),
    }
}

pub fn of_calibration(definition: &Definition, fit: &calibration::Fit) -> Vec<Setting> {
    let (domain, settings) = (definition.domain(), definition.settings());
    let parameters = domain.axes().iter().map(|axis| {
        let prior = axis.normal().map(|it| {
            format!(
                "; beforehand normal, {} ± {}",
                spell(it.mean, 8),
                spell(it.sd, 8)
            )
        });
        Setting::new(
            &format!("Parameter {}", axis.name()),
            extent(axis) + &prior.unwrap_or_default(),
        )
    });
    let experiments = match &settings.goal {
        Goal::Calibration(goal) => goal.experiments(),
        Goal::LevelSet(_) => Vec::new(),
    };
    let experiments = experiments
        .iter()
        .map(|it| Setting::new(&format!("Experiment {}", it.name), experiment(it)));
    let method = format!(
        "Gaussian process of the {}, seed {}",
        name_of(fit.method()),
        fit.problem().seed()
    );
    let others = [
        (
            "Limited to",
            Some(domain.rules().join("; ")).filter(|it| !it.is_empty()),
        ),
        ("Budget", settings.budget.map(|most| count(most, "run"))),
        ("Method", Some(method)),
    ];
    let others = others
        .into_iter()
        .filter_map(|(name, value)| Some(Setting::new(name, value?)));
    parameters.chain(experiments).chain(others).collect()
}

fn experiment(spec: &ExperimentSpec) -> String {
    let outputs = count(spec.output_count(), "output");
    let measured = spec.observed.iter().flatten().flatten().count();
    let noise = match (&spec.sd, spec.noise) {
        _ if measured == 0 => return format!("{outputs}, only predicted"),
        (Some(NoiseSd::Shared(sd)), _) => format!("an sd of {}", spell(*sd, 8)),
        (Some(NoiseSd::Each(_)), _) => "an sd stated for each".to_owned(),
        (None, Some(NoiseKind::Relative)) => "a learned noise that grows with the value".to_owned(),
        (None, _) => "a learned noise".to_owned(),
    };
    let error = spec
        .model_sd
        .map(|sd| format!(", and a simulator's error of {}", spell(sd, 8)));
    format!(
        "{outputs}, {measured} measured, with {noise}{}",
        error.unwrap_or_default()
    )
}

fn of_any_kind(definition: &Definition) -> Vec<Setting> {
    let (domain, outline) = (definition.domain(), definition.outline());
    let axes = domain.axes().iter();
    let axes = axes.map(|axis| Setting::new(&format!("Axis {}", axis.name()), extent(axis)));
    let limits = match domain.rules() {
        rules if rules.len() > MOST_RULES => Some(count(rules.len(), "boundary line")),
        rules => (!rules.is_empty()).then(|| rules.join("; ")),
    };
    let sample = if domain.cells().is_sampled() {
        ", a sample of all"
    } else {
        ""
    };
    let priors: Vec<_> = outline.priors.iter().map(prior).collect();
    let others = [
        ("Coordinate system", domain.crs().map(|crs| crs.to_string())),
        ("Limited to", limits),
        ("Map", Some(count(outline.cell_count, "point") + sample)),
        (
            "Known beforehand",
            Some(if priors.is_empty() {
                "Nothing".to_owned()
            } else {
                listing(&priors)
            }),
        ),
        (
            "Budget",
            definition
                .settings()
                .budget
                .map(|most| count(most, "reading")),
        ),
    ];
    let others = others
        .into_iter()
        .filter_map(|(name, value)| Some(Setting::new(name, value?)));
    axes.chain(others).collect()
}

fn extent(axis: &Axis) -> String {
    let quantity = |text: &str| with_unit(text, axis.unit());
    if let Some(labels) = axis.labels() {
        return quantity(&labels.join(", "));
    }
    let [min, max] = <[f64; 2]>::from(axis.bounds()).map(|end| level_text(axis, end));
    let levels = match (axis.step(), axis.level_count()) {
        (_, Some(1)) => return quantity(&min),
        (Some(step), _) => Some(format!("in steps of {}", quantity(&spell(step, 8)))),
        (None, levels) => levels.map(|levels| format!("at {}", count(levels, "level"))),
    };
    let parts = [
        Some(format!("{min} to {}", quantity(&max))),
        levels,
        axis.is_log().then(|| "on a log scale".to_owned()),
        (axis.period()).map(|turn| format!("repeating after {}", quantity(&spell(turn, 8)))),
        axis.monotonic().map(|way| match way {
            Monotonic::Increasing => "along which the result is taken never to fall".to_owned(),
            Monotonic::Decreasing => "along which the result is taken never to rise".to_owned(),
        }),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
}

fn prior(prior: &PriorOutline) -> String {
    let campaign = prior.campaign.map(|id| format!("campaign {id}"));
    let name = prior.name.clone().or(campaign);
    let of = (!prior.outcomes.is_empty()).then(|| format!(" of {}", listing(&prior.outcomes)));
    format!(
        "{} ({}{})",
        name.as_deref().unwrap_or("a table"),
        count(prior.count, "value"),
        of.unwrap_or_default()
    )
}

/// A choice as the API spells it, with any options in brackets.
fn name_of(choice: impl Serialize) -> String {
    match serde_json::json!(choice) {
        Value::Object(mut options) => {
            let name = options
                .shift_remove("name")
                .map(name_of)
                .unwrap_or_default();
            let options = options.iter().map(|(key, value)| format!("{key} {value}"));
            match options.collect::<Vec<_>>().join(", ") {
                options if options.is_empty() => name,
                options => format!("{name} ({options})"),
            }
        }
        Value::String(name) => name,
        other => other.to_string(),
    }
}

impl Setting {
    fn new(name: &str, value: String) -> Self {
        Self {
            name: name.to_owned(),
            value,
        }
    }
}
