//! Numbers that stand for no value: those that are named, and those that look the part.

use super::number;
use crate::table::error::{Choice, Place, TableError};
use crate::table::options::Options;
use crate::value::Value;

/// From here up, a number is some format's largest, which programs round in many ways.
const HUGE: f64 = 1e29;
const INTEGER_LIMITS: [f64; 6] = [
    32_767.0,
    32_768.0,
    65_535.0,
    2_147_483_647.0,
    2_147_483_648.0,
    4_294_967_295.0,
];
/// These are often real, so they are doubted only when they lie `APART` ranges from `ENOUGH` other values.
const EVERYDAY: [f64; 6] = [0.0, -1.0, -9.0, -100.0, 99.0, 255.0];
const APART: f64 = 5.0;
const ENOUGH: usize = 6;

/// The numbers that `missing=` or a file's header names.
pub struct Fillers(Vec<(f64, f64)>);

impl Fillers {
    pub fn new(numbers: impl IntoIterator<Item = f64>) -> Self {
        let slack = |filler: f64| match filler.abs() {
            size if size.is_infinite() => 0.0,
            size if size >= HUGE => 0.01 * size,
            size if is_customary(filler) => 2.0 * f64::from(f32::EPSILON) * size,
            _ => 0.0,
        };
        Self(
            numbers
                .into_iter()
                .map(|filler| (filler, slack(filler)))
                .collect(),
        )
    }

    pub fn named(options: &Options) -> Self {
        let number = |text: &String| number::either(text).or_else(|| text.parse().ok());
        Self::new(options.missing.iter().filter_map(number))
    }

    /// Whether a cell's value stands for none. A limit never does: `>9999` is a reading.
    pub fn hides(&self, value: Value) -> bool {
        plain(value).is_some_and(|number| self.holds(number))
    }

    /// A filler that was stored in 32 bits comes back with other digits.
    pub fn holds(&self, value: f64) -> bool {
        self.0.iter().any(|&(filler, slack)| {
            value == filler || value == f64::from(filler as f32) || (value - filler).abs() <= slack
        })
    }
}

fn plain(value: Value) -> Option<f64> {
    match value {
        Value::Number(number) => Some(number),
        Value::Limit(..) | Value::Passed(_) => None,
    }
}

/// Whether programs are known to write this for no value, as with -999, 9999.9, -8888 and 1e30.
fn is_customary(value: f64) -> bool {
    let size = value.abs();
    let opens = |digits: String| {
        ["9.99", "8.888", "7.777"]
            .iter()
            .any(|start| digits.starts_with(start))
    };
    size >= HUGE
        || INTEGER_LIMITS.contains(&size)
        || value == -99.0
        || value < 0.0 && is_round(size)
        || size > 9.0 && (opens(format!("{size:e}")) || opens(format!("{:e}", size as f32)))
}

/// 1000, 10,000 and so on.
fn is_round(size: f64) -> bool {
    size >= 1000.0 && format!("{:e}", size as f32).starts_with("1e")
}

/// Refuses a least or greatest value that is a usual filler and lies far outside the others.
/// `places` may be empty.
pub fn check(
    values: &[Value],
    places: &[Option<Place>],
    options: &Options,
) -> Result<(), TableError> {
    if options.denies_fillers() {
        return Ok(());
    }
    let mut levels = Vec::from_iter(values.iter().copied().filter_map(plain));
    levels.sort_unstable_by(f64::total_cmp);
    levels.dedup();
    let start = levels
        .iter()
        .take_while(|&&level| is_customary(level))
        .count();
    let end = (start..levels.len()).rfind(|&place| !is_customary(levels[place]));
    let plain = &levels[start..end.map_or(start, |last| last + 1)];
    let ends = [levels.split_first(), levels.split_last()]
        .into_iter()
        .flatten();
    for (&suspect, others) in ends {
        let is_far = match is_customary(suspect) {
            true => is_far_for_a_filler(suspect, plain),
            false
                if others.len() >= ENOUGH && (EVERYDAY.contains(&suspect) || is_round(suspect)) =>
            {
                let (low, high) = (others[0], others[others.len() - 1]);
                (low - suspect).max(suspect - high) > APART * (high - low)
            }
            false => false,
        };
        if is_far {
            let first = values
                .iter()
                .position(|&value| value == Value::Number(suspect));
            return Err(
                doubt(suspect, values, others).at(first.and_then(|first| *places.get(first)?))
            );
        }
    }
    Ok(())
}

fn is_far_for_a_filler(suspect: f64, others: &[f64]) -> bool {
    let (Some(&low), Some(&high)) = (others.first(), others.last()) else {
        return suspect <= -99.0 || suspect >= 999.0;
    };
    let nearest = suspect.clamp(low, high);
    let gap = (suspect - nearest).abs();
    suspect <= -99.0 && low >= 0.0
        || gap > high - low && 2.0 * gap > suspect.abs().max(nearest.abs())
}

fn doubt(suspect: f64, values: &[Value], others: &[f64]) -> TableError {
    let (filler, count) = (
        number::spell(suspect),
        values
            .iter()
            .filter(|&&value| value == Value::Number(suspect))
            .count(),
    );
    let others = number::span(others.iter().copied());
    let others = others
        .map(|span| format!(", and the other values run from {span}"))
        .unwrap_or_default();
    TableError::invalid(format!(
        "{filler} is often written where there is no value{others}"
    ))
    .offering([
        Choice::new(
            "missing",
            &filler,
            format!(
                "{filler} means no value: leave it out ({count} of {})",
                values.len()
            ),
        ),
        Choice::new(
            "missing",
            "none",
            format!("{filler} is a real value: keep it"),
        ),
    ])
}
