//! Dates and times as people and spreadsheets write them.

use jiff::fmt::temporal::Pieces;
use jiff::{SignedDuration, Timestamp};

use super::number;
use crate::table::error::{Choice, Place, TableError, excerpt};
use crate::table::options::Dates;

const MONTHS: [&str; 12] = [
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
const IDLE_WORDS: [&str; 13] = [
    "mon", "tue", "wed", "thu", "fri", "sat", "sun", "t", "at", "st", "nd", "rd", "th",
];

/// A column of times in ISO 8601. Unless it is `given`, the order of day and month is the one that fits them all.
pub fn read(cells: &[(&str, Place)], given: Option<Dates>) -> Result<Vec<String>, TableError> {
    let all = |order: Dates| {
        cells
            .iter()
            .map(|&(text, _)| parse(text, order))
            .collect::<Option<Vec<_>>>()
    };
    let orders = given.map_or(
        vec![Dates::DayFirst, Dates::MonthFirst, Dates::YearFirst],
        |given| vec![given],
    );
    let mut fitting = orders.iter().filter_map(|&order| all(order));
    let (doubtful, problem) = match fitting.next() {
        Some(first) => {
            let differs =
                |other: Vec<String>| (0..cells.len()).find(|&cell| first[cell] != other[cell]);
            match fitting.find_map(differs) {
                Some(cell) => (cell, "does not show which number is the day"),
                None => return Ok(first),
            }
        }
        None => {
            let fits = |&order: &Dates| {
                cells
                    .iter()
                    .take_while(|(text, _)| parse(text, order).is_some())
                    .count()
            };
            (
                orders.iter().map(fits).max().unwrap_or(0),
                "cannot be read as a date. Write it as 2030-01-31 09:30",
            )
        }
    };
    let (text, place) = cells[doubtful];
    let choices = Dates::NAMED.into_iter().filter_map(|(name, order)| {
        let description = match order {
            Dates::Text => "Keep this column as a note, and not as the time".to_owned(),
            _ => format!(
                "It is {}",
                parse(text, order)?
                    .parse::<jiff::civil::Date>()
                    .ok()?
                    .strftime("%-d %B %Y")
            ),
        };
        Some(Choice::new("dates", name, description))
    });
    Err(
        TableError::invalid(format!("\"{}\" {problem}", excerpt(text)))
            .at(Some(place))
            .offering(choices),
    )
}

fn parse(text: &str, order: Dates) -> Option<String> {
    let iso = |text: &str| Some(Pieces::parse(text).ok()?.to_string());
    let since_1970 = |milliseconds: f64| {
        Some(
            Timestamp::from_millisecond(milliseconds.round() as i64)
                .ok()?
                .to_string(),
        )
    };
    match number::either(text) {
        Some(days @ 1.0..1e5) if order == Dates::Serial => {
            let elapsed = SignedDuration::from_secs((days * 86_400.0).round() as i64);
            Some(
                jiff::civil::datetime(1899, 12, 30, 0, 0, 0, 0)
                    .checked_add(elapsed)
                    .ok()?
                    .to_string(),
            )
        }
        Some(seconds @ 1e9..2e9) => since_1970(1000.0 * seconds),
        Some(milliseconds @ 1e12..2e12) => since_1970(milliseconds),
        _ => iso(text).or_else(|| iso(&respelled(&text.to_lowercase(), order)?)),
    }
}

/// Puts the parts in ISO 8601's order, and leaves it to the caller to check them.
fn respelled(text: &str, order: Dates) -> Option<String> {
    let Some(colon) = text.find(':') else {
        return date(text, order);
    };
    let day = text[..colon].trim_end_matches(|character: char| character.is_ascii_digit());
    let mut hour: u8 = text[day.len()..colon].parse().ok()?;
    let tail = text[colon..].trim_start_matches(|character: char| {
        character.is_ascii_digit() || ":.,".contains(character)
    });
    let minutes = &text[colon..text.len() - tail.len()];
    let (mut day, mut zone) = (day.to_owned(), "");
    for word in tail.split_whitespace() {
        match word {
            "am" | "a.m." if hour <= 12 => hour %= 12,
            "pm" | "p.m." if hour <= 12 => hour = hour % 12 + 12,
            "z" | "utc" | "gmt" => zone = "Z",
            _ if word.starts_with(['+', '-']) => zone = word,
            // C writes the year after the time.
            _ if word.parse::<u16>().is_ok() => day += word,
            _ => return None,
        }
    }
    Some(format!("{}T{hour:02}{minutes}{zone}", date(&day, order)?))
}

fn date(text: &str, order: Dates) -> Option<String> {
    let words =
        text.split(|character: char| !character.is_alphabetic() || "年月日".contains(character));
    let mut words = words
        .map(|word| word.get(..3).unwrap_or(word))
        .filter(|word| !word.is_empty() && !IDLE_WORDS.contains(word));
    let month = match words.next() {
        Some(word) => Some((MONTHS.iter().position(|month| *month == word)? + 1).to_string()),
        None => None,
    };
    let numbers = text.split(|character: char| !character.is_ascii_digit());
    let numbers: Vec<&str> = numbers
        .filter(|number| !number.is_empty())
        .take(4)
        .collect();
    let (year, month, day) = match (&numbers[..], month.as_deref(), order) {
        _ if words.next().is_some() => return None,
        (&[year, day], Some(month), _) | (&[year, month, day], None, _) if year.len() == 4 => {
            (year, month, day)
        }
        (&[day, year], Some(month), _)
        | (&[day, month, year], None, Dates::DayFirst)
        | (&[month, day, year], None, Dates::MonthFirst)
        | (&[year, month, day], None, Dates::YearFirst) => (year, month, day),
        _ => return None,
    };
    let century = if year.len() == 2 { "20" } else { "" };
    Some(format!("{century}{year}-{month:0>2}-{day:0>2}"))
}
