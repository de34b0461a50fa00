//! What a level set campaign has found, in a lab's words.

use serde_json::Value;

use super::text::percent;
use crate::client::{Campaign, Rule, Sought};

/// What is true of the target set, such as "lead is below 80 ppm and boot passes".
pub fn condition(sought: &Sought) -> Option<String> {
    let clause = |name: &str, rule: &Rule| match (
        rule.is_trial(),
        rule.side.as_deref()?,
        rule.threshold.as_ref()?.as_f64(),
    ) {
        (true, "above", Some(0.5)) => Some(format!("{name} passes")),
        (true, "below", Some(0.5)) => Some(format!("{name} fails")),
        (true, side, chance) => Some(format!(
            "the chance that {name} passes is {side} {}",
            chance?
        )),
        (false, ..) => Some(format!("{name} is {}", values(rule)?)),
    };
    if sought.outcomes.is_empty() {
        return clause(
            if sought.only.is_trial() {
                "the test"
            } else {
                "the value"
            },
            &sought.only,
        );
    }
    let clauses = sought
        .outcomes
        .iter()
        .map(|outcome| clause(&outcome.name, &outcome.rule));
    Some(clauses.collect::<Option<Vec<_>>>()?.join(" and "))
}

/// The target set in brief: "below 80 µs" of a single number, and otherwise where its condition holds.
pub fn target(sought: &Sought) -> Option<String> {
    let of_number = values(&sought.only).filter(|_| !sought.only.is_trial());
    of_number.or_else(|| Some(format!("where {}", condition(sought)?)))
}

/// The values on one side of a threshold.
fn values(rule: &Rule) -> Option<String> {
    let (threshold, side, unit) = (
        rule.threshold.as_ref()?,
        rule.side.as_deref()?,
        rule.unit.as_deref(),
    );
    let edges = match threshold {
        Value::Array(ends) => Vec::from_iter(ends.iter().map(number)).join(" and "),
        edge => number(edge),
    };
    let side = match side {
        "outside" => "not between",
        side => side,
    };
    let unit = unit.unwrap_or_default();
    Some(format!("{side} {edges} {unit}").trim_end().to_owned())
}

/// The warning about a sample that is unlike those of its series.
pub fn unusual(campaign: &Campaign) -> Option<String> {
    let warning =
        "this sample is unlike the others of its series, so it is measured as if it had none";
    campaign.is_unusual().then(|| warning.to_owned())
}

/// The share that is in the target set, and how far to trust the map, once there is a reading.
pub fn answer(campaign: &Campaign) -> Option<String> {
    let summary = (campaign.summary.as_ref()).filter(|_| campaign.observation_count > 0)?;
    let [share, wrong] = [summary.target_share?, summary.wrong_share?].map(percent);
    let [least, most] = summary.target_share_interval?.map(percent);
    Some(format!(
        "{share} is {}, likely {least} to {most}; about {wrong} of the map may be wrong",
        target(&campaign.sought)?
    ))
}

/// Whether the sample meets its requirement, if it has one.
pub fn verdict(campaign: &Campaign) -> Option<String> {
    let (rule, &limit) = campaign.require.as_ref()?.first()?;
    let rule = rule.trim_start_matches("share_").replace('_', " ");
    let summary = campaign.summary.as_ref()?;
    let unjudged = match summary.stop.reason.as_deref() {
        Some("target_f1" | "decided") => "too close to call",
        _ => "not known yet",
    };
    Some(format!(
        "{}; {rule} {} is required",
        summary.verdict.as_deref().unwrap_or(unjudged),
        percent(limit)
    ))
}

fn number(value: &Value) -> String {
    value
        .as_f64()
        .map_or_else(|| value.to_string(), |number| number.to_string())
}
