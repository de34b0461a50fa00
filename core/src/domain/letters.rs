//! Numbers written as a plate's rows are: 1 is A, 26 is Z and 27 is AA.

/// Longer text is a word, and no row.
const LONGEST: usize = 3;

/// The letters for a whole number from 1.
pub(crate) fn write(number: f64) -> Option<String> {
    if number < 1.0 || number.fract() != 0.0 {
        return None;
    }
    let rests = std::iter::successors(Some(number as u64 - 1), |rest| (rest / 26).checked_sub(1));
    let mut letters: Vec<_> = rests.map(|rest| b'A' + (rest % 26) as u8).collect();
    letters.reverse();
    String::from_utf8(letters).ok()
}

/// The number that letters of either case stand for, or that is written out among them.
pub(super) fn read(text: &str) -> Option<f64> {
    let text = text.trim().to_ascii_uppercase();
    if text.len() <= LONGEST && text.bytes().all(|byte| byte.is_ascii_uppercase()) {
        let places = text.bytes().map(|letter| f64::from(letter - b'A' + 1));
        return places.reduce(|number, place| 26.0 * number + place);
    }
    text.parse().ok().filter(|number: &f64| number.is_finite())
}
