//! Every reading with its history, and every measurement that failed.

use askama::Template;
use serde_json::Value as Json;

use super::words::{count, listing, rough_percent, time};
use crate::render::aim::Aim;
use crate::render::chart::{axis_title, level_text, spell, title};
use strandline_core::campaign::{
    Entry, Fitted, Measurement, Observation, Shown, Suggestion, SuggestionState,
};
use strandline_core::domain::{Axis, Coordinate, NamedPoint};
use strandline_core::level_set::Check;
use strandline_core::value::{Value, Written};

/// More axes than this do not fit across a page, and share one column.
const MOST_COLUMNS: usize = 6;
/// Characters shown of what a user attached to a reading.
const LONGEST_NOTE: usize = 200;
/// All that an instrument gives, and none of the noise of binary fractions.
const DIGITS: usize = 15;

pub struct Log {
    pub readings: Table,
    pub failures: Table,
    /// How many readings there are, and what befell them.
    pub tally: String,
    pub suspect_count: usize,
}

#[derive(Template)]
#[template(path = "report/table.html")]
pub struct Table {
    heading: &'static str,
    /// The headings of the columns that say where.
    places: Vec<String>,
    /// The headings of those that say what was found.
    outcomes: Vec<String>,
    time_heading: &'static str,
    pub rows: Vec<Row>,
}

pub struct Row {
    place: Vec<String>,
    values: Vec<String>,
    /// When a reading was told, or a failed point handed out.
    pub time: String,
    is_retracted: bool,
    /// What a reader must not overlook.
    remarks: Vec<String>,
    notes: Option<String>,
}

impl Log {
    pub fn of(fitted: &Fitted) -> Self {
        let (campaign, axes) = (fitted.campaign(), fitted.campaign().domain().axes());
        let how_many = |holds: &dyn Fn(&Observation) -> bool| {
            let all = campaign.observations();
            all.filter(|entry| holds(&entry.record)).count()
        };
        let failures = campaign
            .suggestions()
            .filter_map(|entry| failure(axes, &entry.record));
        let failures: Vec<_> = failures.collect();
        let events = [
            (how_many(&|it| !it.history.is_empty()), "corrected"),
            (how_many(&|it| !it.is_live()), "retracted"),
            (failures.len(), "failed"),
        ];
        let events = events.iter().filter(|(number, _)| *number > 0);
        let events: String = events
            .map(|(number, what)| format!(", {number} {what}"))
            .collect();
        let places: Vec<_> = match axes.len() {
            ..=MOST_COLUMNS => axes.iter().map(axis_title).collect(),
            _ => vec!["Where".to_owned()],
        };
        let [heading, thing] = match fitted.fit().calibration() {
            Some(_) => ["Runs", "run"],
            None => ["Readings", "reading"],
        };
        let aims = Aim::all_of(fitted);
        let outcome = |aim: &Aim| {
            let usual = if aim.is_chance { "Result" } else { "Value" };
            title(aim.name.unwrap_or(usual), aim.unit)
        };
        let mut outcomes = Vec::from_iter(aims.iter().map(outcome));
        outcomes.extend(aims.is_empty().then(|| "Discrepancy".to_owned()));
        Self {
            readings: Table {
                heading,
                places: places.clone(),
                outcomes,
                time_heading: "Recorded (UTC)",
                rows: campaign
                    .observations()
                    .map(|entry| reading(fitted, &aims, entry))
                    .collect(),
            },
            failures: Table {
                heading: "Measurements that gave no reading",
                places,
                outcomes: vec!["Outcome".to_owned()],
                time_heading: "Requested (UTC)",
                rows: failures,
            },
            tally: format!("{} used{events}", count(campaign.readings().count(), thing)),
            suspect_count: how_many(&|it| fitted.check(it).is_some_and(|check| check.suspect)),
        }
    }
}

impl Table {
    fn has_notes(&self) -> bool {
        self.rows.iter().any(|row| row.notes.is_some())
    }

    /// The columns: a number, the place, the outcomes, the time, and any notes.
    fn width(&self) -> usize {
        self.places.len() + self.outcomes.len() + 2 + usize::from(self.has_notes())
    }
}

fn reading(fitted: &Fitted, aims: &[Aim], entry: &Entry<Observation>) -> Row {
    let (record, axes) = (&entry.record, fitted.campaign().domain().axes());
    let later = record.history.iter().skip(1).map(|old| &old.measurement);
    let changes = record
        .history
        .iter()
        .zip(later.chain([&record.measurement]));
    let corrections = changes.map(|(old, new)| {
        let change = change(axes, &old.measurement, new);
        format!("Corrected on {}: {change}.", time(old.replaced_at))
    });
    let status = match (record.retracted_at, &entry.point) {
        (Some(at), _) => Some(format!("Retracted on {}, and not used.", time(at))),
        (None, None) => Some("Not used: the axes no longer have this point.".to_owned()),
        (None, Some(_)) => fitted
            .check(record)
            .filter(|it| it.suspect)
            .map(|check| doubt(aims, check)),
    };
    Row {
        place: place(axes, &record.measurement.point),
        values: match record.measurement.shown() {
            Shown::One(_) => vec![value(&record.measurement)],
            Shown::Several(values) => {
                let own = |aim: &Aim| values.get(aim.name?).map(as_told);
                Vec::from_iter(aims.iter().map(|aim| own(aim).unwrap_or_default()))
            }
        },
        time: time(record.recorded_at),
        is_retracted: !record.is_live(),
        remarks: corrections.chain(status).collect(),
        notes: notes(&record.measurement),
    }
}

/// Why a reading is suspect.
fn doubt(aims: &[Aim], check: &Check) -> String {
    let aim = aims.get(check.outcome);
    let expected = match aim.is_some_and(|aim| aim.is_chance) {
        true => format!("a pass {} of the time", rough_percent(check.expected)),
        false => format!("about {}", spell(check.expected, 3)),
    };
    let name = aim
        .and_then(|aim| aim.name)
        .map(|name| format!(" for {name}"));
    format!(
        "Used, though the other readings predict {expected}{} here.",
        name.unwrap_or_default()
    )
}

fn failure(axes: &[Axis], suggestion: &Suggestion) -> Option<Row> {
    let outcome = match suggestion.state {
        SuggestionState::Retry => "Failed",
        SuggestionState::Unreachable => "Cannot be measured",
        SuggestionState::Open
        | SuggestionState::Expired
        | SuggestionState::Answered
        | SuggestionState::Closed => return None,
    };
    Some(Row {
        place: place(axes, &suggestion.point),
        values: vec![outcome.to_owned()],
        time: time(suggestion.created_at),
        is_retracted: false,
        remarks: Vec::new(),
        notes: None,
    })
}

/// What a correction changed.
fn change(axes: &[Axis], old: &Measurement, new: &Measurement) -> String {
    let changes = [
        (old.finding != new.finding)
            .then(|| format!("the value from {} to {}", value(old), value(new))),
        (old.point != new.point).then(|| {
            let [from, to] = [old, new].map(|it| named(axes, &it.point));
            format!("the place from ({from}) to ({to})")
        }),
        (notes(old) != notes(new)).then(|| match notes(old) {
            Some(notes) => format!("the notes, which were “{notes}”"),
            None => "the notes, which were empty".to_owned(),
        }),
    ];
    match changes.into_iter().flatten().collect::<Vec<_>>() {
        changes if changes.is_empty() => "neither the value nor the place".to_owned(),
        changes => listing(&changes),
    }
}

fn value(measurement: &Measurement) -> String {
    let sd = measurement
        .finding
        .sd()
        .map(|sd| format!(" ± {}", spell(sd, DIGITS)));
    match measurement.shown() {
        // A discrepancy of outputs was worked out, and its last digits say nothing.
        _ if measurement.finding.outputs().is_some() => spell(measurement.number, 5),
        Shown::One(value) => as_told(&value) + &sd.unwrap_or_default(),
        Shown::Several(values) => {
            let named = values
                .iter()
                .map(|(name, value)| format!("{name}: {}", as_told(value)));
            format!("({})", Vec::from_iter(named).join(", "))
        }
    }
}

fn as_told(written: &Written) -> String {
    match written.value() {
        Value::Number(number) => spell(number, DIGITS),
        Value::Limit(..) | Value::Passed(_) => written.to_string(),
    }
}

fn place(axes: &[Axis], point: &NamedPoint) -> Vec<String> {
    match axes.len() {
        ..=MOST_COLUMNS => axes.iter().map(|axis| coordinate(axis, point)).collect(),
        _ => vec![named(axes, point)],
    }
}

fn named(axes: &[Axis], point: &NamedPoint) -> String {
    let parts = axes
        .iter()
        .map(|axis| format!("{} = {}", axis.name(), coordinate(axis, point)));
    parts.collect::<Vec<_>>().join(", ")
}

/// As it was stored, which today's axis may no longer allow.
fn coordinate(axis: &Axis, point: &NamedPoint) -> String {
    match point.get(axis.name()) {
        Some(&Coordinate::Number(number)) if !axis.is_category() => level_text(axis, number),
        other => other.map(Coordinate::to_string).unwrap_or_default(),
    }
}

fn notes(measurement: &Measurement) -> Option<String> {
    let plain = |value: &Json| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), str::to_owned)
    };
    let when = measurement
        .notes
        .measured_at
        .iter()
        .map(|at| format!("measured {at}"));
    let attached =
        measurement
            .notes
            .metadata
            .iter()
            .flat_map(|raw| match serde_json::from_str(raw.get()) {
                Ok(Json::Object(fields)) => fields
                    .iter()
                    .map(|(name, value)| format!("{name}: {}", plain(value)))
                    .collect(),
                Ok(other) => vec![plain(&other)],
                Err(_) => vec![raw.get().to_owned()],
            });
    let mut text = when.chain(attached).collect::<Vec<_>>().join("; ");
    if let Some((end, _)) = text.char_indices().nth(LONGEST_NOTE) {
        text.replace_range(end.., "…");
    }
    (!text.is_empty()).then_some(text)
}
