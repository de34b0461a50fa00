//! The words for a pass and a fail.

use super::names::same_name;
use crate::value::Value;

/// How `true` and `false` come back from spreadsheets in other languages.
const TRUE: [&str; 7] = [
    "wahr",
    "vrai",
    "verdadero",
    "verdadeiro",
    "vero",
    "waar",
    "истина",
];
const FALSE: [&str; 5] = ["falsch", "faux", "falso", "onwaar", "ложь"];

/// Whether a word says pass, yes or true, unless it says neither that nor the opposite.
pub fn of_word(text: &str) -> Option<bool> {
    if let Some(Value::Passed(passed)) = Value::of_word(text) {
        return Some(passed);
    }
    let is_among = |words: &[&str]| words.iter().any(|word| same_name(word, text));
    (is_among(&TRUE) || is_among(&FALSE)).then(|| is_among(&TRUE))
}

/// The same of a word, a 1 or a 0.
pub fn of_cell(text: &str) -> Option<bool> {
    match text {
        "1" | "0" => Some(text == "1"),
        _ => of_word(text),
    }
}

/// Whether it is `pass` or `fail` in some form, which unlike `yes` means the same under any heading.
pub fn is_verdict(text: &str) -> bool {
    ["p", "pass", "passed", "f", "fail", "failed"]
        .iter()
        .any(|word| word.eq_ignore_ascii_case(text))
}
