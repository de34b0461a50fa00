//! Finds the reading at the end of a program's output, or says why there is none. It never guesses.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::client::Campaign;
use strandline_core::campaign::Failure;

/// The fields of a tell that a program may fill.
const FIELDS: [&str; 7] = [
    "value",
    "outputs",
    "failed",
    "sd",
    "point",
    "measured_at",
    "metadata",
];
/// How much of a line to show in a message.
const EXCERPT: usize = 60;

/// What bare numbers mean to a campaign.
pub enum Expected<'a> {
    /// One number: a reading, or a discrepancy.
    Value,
    /// A simulator's outputs for the only experiment.
    Outputs(&'a str),
    /// Nothing, since there are several experiments.
    NamedOutputs,
}

/// What a program said.
#[derive(Debug, PartialEq)]
pub enum Said {
    /// A reading, as the body of a tell.
    Reading(Value),
    /// That it has none.
    Failure(Failure),
}

/// Why an output holds no reading.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Unreadable {
    #[error("the program printed nothing")]
    Empty,
    #[error("the program's last line is not a number such as 81.4: {0:?}")]
    NotANumber(String),
    #[error(r#"the program printed several numbers; print one, or end with {{"value": 81.4}}"#)]
    SeveralNumbers,
    #[error(
        r#"with several experiments, the program must end with {{"outputs": {{"NAME": […]}}}}"#
    )]
    UnnamedOutputs,
    #[error("the program's JSON cannot be read: {0}")]
    Json(String),
    #[error("the program's JSON has the field {0:?}, and may only have {FIELDS:?}")]
    UnknownField(String),
}

impl<'a> Expected<'a> {
    pub fn by(campaign: &'a Campaign) -> Self {
        match campaign.experiments.as_deref() {
            None | Some([]) => Self::Value,
            Some([only]) => Self::Outputs(&only.name),
            Some(_) => Self::NamedOutputs,
        }
    }
}

/// Reads a program's whole output. Lines before the reading are its log.
pub fn read(output: &str, expected: &Expected) -> Result<Said, Unreadable> {
    let text = output.trim_start_matches('\u{feff}').trim();
    if text.ends_with('}') {
        let start = text.rfind("\n{").unwrap_or(0);
        return read_object(&text[start..]);
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.collect();
    let (last, earlier) = lines.split_last().ok_or(Unreadable::Empty)?;
    let not_a_number = || Unreadable::NotANumber(last.chars().take(EXCERPT).collect());
    let reading = match expected {
        Expected::Value => {
            let value = number(last).ok_or_else(not_a_number)?;
            // The last might be a reading's sd, or a count.
            if earlier.iter().any(|line| line.parse::<f64>().is_ok()) {
                return Err(Unreadable::SeveralNumbers);
            }
            json!({"value": value})
        }
        Expected::Outputs(experiment) => {
            numbers(last).ok_or_else(not_a_number)?;
            // A stray or missing number gives the wrong count, which the server refuses.
            let rows = lines.iter().rev().map_while(|line| numbers(line));
            let outputs: Vec<_> = rows
                .collect::<Vec<_>>()
                .into_iter()
                .rev()
                .flatten()
                .collect();
            json!({"outputs": {*experiment: outputs}})
        }
        Expected::NamedOutputs => return Err(Unreadable::UnnamedOutputs),
    };
    Ok(Said::Reading(reading))
}

fn read_object(text: &str) -> Result<Said, Unreadable> {
    let broken = |error: serde_json::Error| Unreadable::Json(error.to_string());
    let fields: Map<String, Value> = serde_json::from_str(text).map_err(broken)?;
    if let Some(unknown) = fields.keys().find(|name| !FIELDS.contains(&name.as_str())) {
        return Err(Unreadable::UnknownField(unknown.clone()));
    }
    match fields.get("failed").filter(|failed| !failed.is_null()) {
        Some(failed) => Failure::deserialize(failed)
            .map(Said::Failure)
            .map_err(broken),
        None => Ok(Said::Reading(fields.into())),
    }
}

fn number(word: &str) -> Option<f64> {
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

/// The numbers of a line, between spaces or commas, and perhaps in brackets.
fn numbers(line: &str) -> Option<Vec<f64>> {
    (line.trim_matches(['[', ']']).split([' ', '\t', ',']))
        .filter(|word| !word.is_empty())
        .map(number)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reading(body: Value) -> Result<Said, Unreadable> {
        Ok(Said::Reading(body))
    }

    #[test]
    fn a_number_is_read_however_the_line_is_dressed() {
        for output in ["-81.5", "\u{feff}-81.5\r\n", "at 3 mm\n  -8.15E+01 \n\n"] {
            assert_eq!(
                read(output, &Expected::Value),
                reading(json!({"value": -81.5}))
            );
        }
    }

    #[test]
    fn whatever_could_be_misread_is_refused() {
        let outputs = [
            "",
            "81,4",
            "1,234.5",
            "81.4 ms",
            "81.4 0.2",
            "81.4\n0.2",
            "nan\n0.2",
            "NaN",
            "inf",
            "1e999",
            "0x10",
            "81.4\nerror",
            r#"{"value": 81"#,
            r#"{"valeu": 81}"#,
            r#"{"value": 81, "suggestion": "another"}"#,
            r#"{"failed": "no"}"#,
            "{\"metadata\":\n{\"value\": 1}\n}",
        ];
        for output in outputs {
            assert!(read(output, &Expected::Value).is_err(), "{output:?}");
        }
    }

    #[test]
    fn json_may_follow_any_log_and_span_lines() {
        let output = "1\n{\"step\": 2}\n{\n  \"value\": 3.5,\n  \"sd\": 0.5\n}\n";
        let expected = reading(json!({"value": 3.5, "sd": 0.5}));
        assert_eq!(read(output, &Expected::Value), expected);
        let failure = read(r#"{"failed": "unreachable"}"#, &Expected::Value);
        assert_eq!(failure, Ok(Said::Failure(Failure::Unreachable)));
    }

    #[test]
    fn a_simulator_may_print_a_row_a_column_or_a_list() {
        for output in [
            "meshing\n1.5 2.5\t-3.5",
            "1.5\n2.5\n-3.5\n",
            "[1.5, 2.5, -3.5]",
        ] {
            let expected = reading(json!({"outputs": {"run": [1.5, 2.5, -3.5]}}));
            assert_eq!(read(output, &Expected::Outputs("run")), expected);
        }
        assert_eq!(
            read("1 2", &Expected::NamedOutputs),
            Err(Unreadable::UnnamedOutputs)
        );
    }
}
