//! What one cell holds, and the ways in which people and programs spell numbers.

use crate::numeric;
use crate::table::error::{Choice, excerpt};
use crate::table::options::Mark;
use crate::value::Beyond;

const MISSING_MARKS: [&str; 16] = [
    "na", "n/a", "n.a.", "#n/a", "#nv", "<na>", "nan", "-nan", "null", "none", "missing", "-",
    "--", "---", "–", "—",
];
/// What labs and instruments write for a value out of range. The case matters, since `Nd` is an element.
const RANGE_MARKS: [&str; 10] = [
    "ND", "nd", "N.D.", "n.d.", "N/D", "n/d", "BDL", "bdl", "OVER", "OVRFLW",
];
const RANGE_PHRASES: [&str; 3] = ["not detected", "non-detect", "nondetect"];
/// Words that may say the same, or else head a column.
const RANGE_WORDS: [&str; 9] = [
    "nd",
    "bdl",
    "lod",
    "loq",
    "bql",
    "trace",
    "over",
    "overflow",
    "saturated",
];
/// What stands in for a workbook's formula that has no result yet.
pub const UNCALCULATED: &str = "(uncalculated formula)";
/// No number is longer, so longer text need not be tried.
const MAX_LENGTH: usize = 400;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Empty,
    /// A mark that says there is no value.
    Missing,
    /// A number, a limit, or a try at one such as `5 mm` or `<LOD`, which must not pass for a label.
    Number,
    Text,
}

impl Kind {
    pub fn of(text: &str) -> Self {
        if text.is_empty() {
            Self::Empty
        } else if is_plain_decimal(text) || either(text).is_some() {
            Self::Number
        } else if MISSING_MARKS
            .iter()
            .any(|mark| mark.eq_ignore_ascii_case(text))
        {
            Self::Missing
        } else if is_decorated_number(digits(text)) || is_out_of_range(text) || text == UNCALCULATED
        {
            Self::Number
        } else {
            Self::Text
        }
    }
}

/// The text without the sign that makes it a limit, if it has one.
pub fn digits(text: &str) -> &str {
    Beyond::split_from(text).map_or(text, |(_, digits)| digits)
}

/// Whether it is `ND`, `<LOD` or the like.
pub fn is_out_of_range(text: &str) -> bool {
    let is_acronym = |rest: &str| {
        (2..=4).contains(&rest.len()) && rest.bytes().all(|byte| byte.is_ascii_alphabetic())
    };
    RANGE_MARKS.contains(&text)
        || RANGE_PHRASES
            .iter()
            .any(|phrase| phrase.eq_ignore_ascii_case(text))
        || Beyond::split_from(text).is_some_and(|(_, rest)| is_acronym(rest))
}

/// Whether it says that a value lies beyond some limit, with or without a number that can be read.
pub fn speaks_of_limit(text: &str) -> bool {
    is_out_of_range(text)
        || RANGE_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(text))
        || Beyond::split_from(text).is_some() && Kind::of(text) != Kind::Missing
}

/// The usual case, which a large file meets millions of times, told without parsing.
fn is_plain_decimal(text: &str) -> bool {
    let unsigned = text.strip_prefix('-').unwrap_or(text).as_bytes();
    let whole = unsigned
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .count();
    match &unsigned[whole..] {
        [] => whole > 0,
        [b'.' | b',', decimals @ ..] => whole > 0 && decimals.iter().all(u8::is_ascii_digit),
        _ => false,
    }
}

/// The finite number that `text` spells when `mark` comes before the decimals.
pub fn parse(text: &str, mark: Mark) -> Option<f64> {
    let plain = if mark == Mark::Point {
        text.parse().ok()
    } else {
        None
    };
    plain
        .or_else(|| plainly(text, mark)?.parse().ok())
        .filter(|number: &f64| number.is_finite())
}

/// The number under either mark, where the difference does not matter.
pub fn either(text: &str) -> Option<f64> {
    parse(text, Mark::Point).or_else(|| parse(text, Mark::Comma))
}

/// The shortest spelling that reads back as the same number.
pub fn spell(number: f64) -> String {
    let text = format!("{number:?}");
    text.strip_suffix(".0").unwrap_or(&text).to_owned()
}

/// The least and the greatest of some numbers, in words.
pub fn span(numbers: impl IntoIterator<Item = f64>) -> Option<String> {
    numeric::range(numbers)
        .map(|(least, greatest)| format!("{} to {}", spell(least), spell(greatest)))
}

/// The number `share` of the way along, to fourteen digits of the ends: 0.3, never 0.30000000000000004.
pub fn between(first: f64, last: f64, share: f64) -> f64 {
    let exact = first + (last - first) * share;
    let decimals = (13.0 - first.abs().max(last.abs()).log10().floor()).clamp(0.0, 320.0) as usize;
    format!("{exact:.decimals$}").parse().unwrap_or(exact) + 0.0
}

/// The choice to read some text as no value.
pub fn leave_out(text: &str) -> Choice {
    Choice::new(
        "missing",
        excerpt(text),
        format!("\"{}\" means no value: leave it out", excerpt(text)),
    )
}

/// Respells a number as Rust reads it, or gives up on groups that are not thousands.
fn plainly(text: &str, mark: Mark) -> Option<String> {
    if text.len() > MAX_LENGTH || text.starts_with(char::is_alphabetic) {
        return None;
    }
    let mut plain = String::with_capacity(text.len());
    for character in text.chars() {
        plain.push(match character {
            '0'..='9' | '+' | '-' => character,
            '−' | '–' | '－' => '-',
            // Fortran writes double precision as 1.5D+03.
            'e' | 'E' | 'd' | 'D' => 'e',
            '０'..='９' => char::from_digit(character as u32 - '０' as u32, 10)?,
            '．' if mark == Mark::Point => '.',
            _ if character == mark.character() => '.',
            '.' | ',' | ' ' | '\u{a0}' | '\u{2009}' | '\u{202f}' | '\'' | '’' => '_',
            _ => return None,
        });
    }
    if !plain.contains('_') {
        return Some(plain);
    }
    let (whole, decimals) = plain.split_once('.').unwrap_or((&plain, ""));
    let mut groups = whole.trim_start_matches(['+', '-']).split('_');
    let leads = groups
        .next()
        .is_some_and(|group| (1..=3).contains(&group.len()) && !group.starts_with('0'));
    let in_thousands = leads && groups.all(|group| group.len() == 3) && !decimals.contains('_');
    (in_thousands && !plain.contains('e')).then(|| plain.replace('_', ""))
}

/// Whether this is `inf`, or a number with a bound, brackets, a currency or a unit on it.
fn is_decorated_number(text: &str) -> bool {
    let bare = text.trim_matches(|character| "<>≤≥~()-+*$€£ ".contains(character));
    let number = bare.trim_end_matches(|character: char| !character.is_ascii_digit());
    let unit = bare[number.len()..].trim();
    ["inf", "infinity", "∞"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(bare))
        || (unit.is_empty() || is_unit(unit))
            && (either(number).is_some() || number.parse::<f64>().is_ok())
}

/// Whether `text` is a common unit, or a ratio of units.
pub fn is_unit(text: &str) -> bool {
    const PREFIXED: [&str; 21] = [
        "m", "s", "g", "l", "L", "V", "A", "W", "J", "N", "Pa", "Hz", "eV", "mol", "M", "Ω", "ohm",
        "Ohm", "bar", "rad", "K",
    ];
    const PLAIN: [&str; 22] = [
        "%", "°", "°C", "degC", "deg", "Å", "h", "min", "sec", "ppm", "ppb", "rpm", "px", "in",
        "ft", "a.u.", "counts", "cps", "dB", "wt%", "at%", "microns",
    ];
    let prefixes = ['p', 'n', 'u', 'µ', 'μ', 'm', 'c', 'k', 'M', 'G'];
    let unit = text
        .split('/')
        .next()
        .unwrap_or(text)
        .trim_end_matches(['2', '3', '²', '³', '^']);
    PLAIN.contains(&unit)
        || PREFIXED.contains(&unit)
        || unit
            .strip_prefix(prefixes)
            .is_some_and(|base| PREFIXED.contains(&base))
}
