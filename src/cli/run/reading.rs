//! Finds the reading at the end of a program's output, or says why there is none. It never guesses.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::client::{Campaign, Sought};
use strandline_core::campaign::Failure;
use strandline_core::value::{self, Beyond, Written};

/// The fields of a tell that a program may fill.
const FIELDS: [&str; 8] = [
    "value",
    "values",
    "outputs",
    "failed",
    "sd",
    "point",
    "measured_at",
    "metadata",
];
/// How much of a line to show in a message.
const EXCERPT: usize = 60;

/// What a campaign needs of a program that prints no JSON.
pub enum Expected<'a> {
    /// One number or limit: a reading, or a discrepancy.
    Value,
    /// A pass or a fail.
    Trial,
    /// Some of these outcomes, by name.
    Outcomes(Vec<&'a str>),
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
    #[error("the program's last line is not a number such as 81.4, or a limit such as <5: {0:?}")]
    NotANumber(String),
    #[error("the program's last line is not PASS or FAIL, or 1 or 0: {0:?}")]
    NotATrial(String),
    #[error(
        "the program must end with NAME=READING for each of {0:?} that it measured, once each, and printed {1:?}"
    )]
    NotNamed(Vec<String>, String),
    #[error(r#"the program printed several readings; print one, or end with {{"value": 81.4}}"#)]
    SeveralReadings,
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
        let Sought { only, outcomes } = &campaign.sought;
        match campaign.experiments.as_deref() {
            _ if only.is_trial() => Self::Trial,
            _ if !outcomes.is_empty() => Self::Outcomes(
                outcomes
                    .iter()
                    .map(|outcome| outcome.name.as_str())
                    .collect(),
            ),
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
        return read_object(&text[start..], expected);
    }
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty());
    let lines: Vec<_> = lines.collect();
    let (last, earlier) = lines.split_last().ok_or(Unreadable::Empty)?;
    let not_a_number = || Unreadable::NotANumber(excerpt(last));
    let reading = match expected {
        Expected::Value => {
            let value = quantity(last).ok_or_else(not_a_number)?;
            // The last might be a reading's sd, or a count.
            if earlier
                .iter()
                .any(|line| line.parse::<f64>().is_ok() || quantity(line).is_some())
            {
                return Err(Unreadable::SeveralReadings);
            }
            json!({"value": value})
        }
        Expected::Trial => {
            let passed = trial(last).ok_or_else(|| Unreadable::NotATrial(excerpt(last)))?;
            if earlier.iter().any(|line| trial(line).is_some()) {
                return Err(Unreadable::SeveralReadings);
            }
            json!({"value": passed})
        }
        Expected::Outcomes(names) => json!({"values": named_values(&lines, names)?}),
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

/// The `NAME=READING` pairs that end the output, on one line or on several.
fn named_values(lines: &[&str], names: &[&str]) -> Result<Map<String, Value>, Unreadable> {
    let refuse = |line: &str| {
        Unreadable::NotNamed(
            names.iter().map(|&name| name.to_owned()).collect(),
            excerpt(line),
        )
    };
    let log = lines
        .iter()
        .rposition(|line| split_name(line, names).is_none());
    if log == Some(lines.len() - 1) {
        return Err(refuse(lines[lines.len() - 1]));
    }
    let is_separator =
        |character: char| character.is_whitespace() || [',', ';'].contains(&character);
    let mut values = Map::new();
    for &line in &lines[log.map_or(0, |last| last + 1)..] {
        let mut rest = line;
        while !rest.is_empty() {
            let (name, after) = split_name(rest, names).ok_or_else(|| refuse(line))?;
            // A space may follow the sign of a limit.
            let digits = Beyond::split_from(after).map_or(after, |(_, digits)| digits);
            let (word, later) = after.split_at(
                after.len() - digits.len() + digits.find(is_separator).unwrap_or(digits.len()),
            );
            let reading: Written = word.parse().map_err(|_| refuse(line))?;
            if values.insert(name.to_owned(), json!(reading)).is_some() {
                return Err(refuse(line));
            }
            rest = later.trim_start_matches(is_separator);
        }
    }
    Ok(values)
}

/// The longest of the `names` that `text` begins by setting, and what follows the equals sign.
fn split_name<'a>(text: &'a str, names: &[&'a str]) -> Option<(&'a str, &'a str)> {
    let after = |&name: &&'a str| {
        Some((
            name,
            text.strip_prefix(name)?
                .trim_start()
                .strip_prefix('=')?
                .trim_start(),
        ))
    };
    names
        .iter()
        .filter_map(after)
        .max_by_key(|(name, _)| name.len())
}

fn read_object(text: &str, expected: &Expected) -> Result<Said, Unreadable> {
    let broken = |error: serde_json::Error| Unreadable::Json(error.to_string());
    let mut fields: Map<String, Value> = serde_json::from_str(text).map_err(broken)?;
    if let Expected::Outcomes(names) = expected
        && !fields.get("values").is_some_and(Value::is_object)
    {
        let values: Map<_, _> = names
            .iter()
            .filter_map(|&name| fields.remove_entry(name))
            .collect();
        fields.extend((!values.is_empty()).then(|| ("values".to_owned(), values.into())));
    }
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

fn excerpt(line: &str) -> String {
    line.chars().take(EXCERPT).collect()
}

/// A number, or a limit.
fn quantity(line: &str) -> Option<Written> {
    line.parse()
        .ok()
        .filter(|read: &Written| !matches!(read.value(), value::Value::Passed(_)))
}

fn trial(line: &str) -> Option<bool> {
    match line.parse::<Written>().ok()?.value() {
        value::Value::Passed(passed) => Some(passed),
        value::Value::Number(number) => [0.0, 1.0].contains(&number).then_some(number == 1.0),
        value::Value::Limit(..) => None,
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
            "FAIL",
            "<LOD",
            "<5\n0.2",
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
    fn a_trial_is_a_word_or_a_digit_and_only_one() {
        for (output, passed) in [("booting\nPASS\n", true), ("f", false), ("0", false)] {
            assert_eq!(
                read(output, &Expected::Trial),
                reading(json!({"value": passed}))
            );
        }
        for output in ["2", "<1", "PASS\nFAIL", "FAIL\n1", "FAILED to connect"] {
            assert!(read(output, &Expected::Trial).is_err(), "{output:?}");
        }
    }

    #[test]
    fn outcomes_are_pairs_or_an_object() {
        let expected = Expected::Outcomes(vec!["lead", "lead free"]);
        for output in [
            "at x=3\nlead=<5 lead free=yes",
            "lead = <5\nlead free = PASS\n",
            "lead free=true, lead=<5;",
            r#"{"lead": "<5", "lead free": true}"#,
            r#"{"values": {"lead": "<5", "lead free": true}}"#,
        ] {
            assert_eq!(
                read(output, &expected),
                reading(json!({"values": {"lead": "<5", "lead free": true}})),
                "{output:?}"
            );
        }
        for output in [
            "4.5",
            "lead=4,5",
            "lead=4 ppm",
            "lead=4 tin=2",
            "lead=4\nlead=5",
            "lead=ND\nlead free=no",
            r#"{"lead": 4, "tin": 2}"#,
        ] {
            assert!(read(output, &expected).is_err(), "{output:?}");
        }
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
