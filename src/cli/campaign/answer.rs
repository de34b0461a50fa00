//! What a level set campaign has found, in a lab's words.

use serde_json::Value;

use super::text::percent;
use crate::client::Campaign;

/// The values that a level set campaign seeks.
pub fn target(campaign: &Campaign) -> Option<String> {
    let (threshold, side) = (campaign.threshold.as_ref()?, campaign.side.as_deref()?);
    Some(sought(threshold, side, campaign.unit.as_deref()))
}

/// The values on one side of a threshold, such as "below 80 µs".
pub fn sought(threshold: &Value, side: &str, unit: Option<&str>) -> String {
    let edges = match threshold {
        Value::Array(ends) => Vec::from_iter(ends.iter().map(number)).join(" and "),
        edge => number(edge),
    };
    let side = match side {
        "outside" => "not between",
        side => side,
    };
    let unit = unit.unwrap_or_default();
    format!("{side} {edges} {unit}").trim_end().to_owned()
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
        target(campaign)?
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
