//! Numbers and places as a report writes them.

use jiff::Timestamp;

pub use crate::render::aim::listing;
use crate::render::chart::{level_text, spell, with_unit};
use strandline_core::domain::Axis;

/// A share in percent. One that only rounds to none or all is not shown as that.
pub fn percent(share: f64, decimals: usize) -> String {
    let (value, least) = (100.0 * share, 0.1_f64.powi(decimals as i32));
    match share {
        ..=0.0 => "0".to_owned(),
        1.0.. => "100".to_owned(),
        _ if value < least / 2.0 => format!("under {least:.decimals$}"),
        _ if value > 100.0 - least / 2.0 => format!("over {:.decimals$}", 100.0 - least),
        _ => format!("{value:.decimals$}"),
    }
}

/// A share that is itself a rough figure, with its sign.
pub fn rough_percent(share: f64) -> String {
    let text = percent(share, usize::from(!(0.0095..=0.99).contains(&share)));
    match text.starts_with(|first: char| first.is_ascii_digit()) && 0.0 < share && share < 1.0 {
        true => format!("about {text}%"),
        false => format!("{text}%"),
    }
}

/// A size to so many digits, in groups of three if it is long.
pub fn size(value: f64, digits: usize) -> String {
    let text = spell(value, digits);
    let whole = text.split('.').next().unwrap_or_default().len();
    if whole < 5 || text.contains('e') {
        return text;
    }
    let grouped = text.char_indices().flat_map(|(index, digit)| {
        let starts_group = 0 < index && index < whole && (whole - index).is_multiple_of(3);
        starts_group
            .then_some('\u{202f}')
            .into_iter()
            .chain([digit])
    });
    grouped.collect()
}

/// A value to the second digit of its `sd`.
pub fn estimate(value: f64, sd: f64) -> String {
    let digits = value.abs().log10().floor() - sd.log10().floor() + 2.0;
    spell(value, (digits as usize).clamp(1, 15))
}

/// So many of a thing whose plural takes an s.
pub fn count(number: usize, thing: &str) -> String {
    let plural = if number == 1 { "" } else { "s" };
    format!("{} {thing}{plural}", size(number as f64, 15))
}

/// A coordinate to about a thousandth of its axis.
pub fn roughly(axis: &Axis, value: f64) -> String {
    if axis.is_category() || axis.letters(value).is_some() {
        return level_text(axis, value);
    }
    let (low, high) = axis.bounds();
    let span = if axis.is_log() { value } else { high - low };
    let grain = 10_f64.powf((span / 300.0).log10().floor());
    match grain > 0.0 {
        true => spell((value / grain).round() * grain, 13),
        false => level_text(axis, value),
    }
}

/// A point, as in `x = 12 mm, y = −3 mm`.
pub fn place(axes: &[Axis], point: &[f64]) -> String {
    let named = axes.iter().zip(point).map(|(axis, &at)| {
        format!(
            "{} = {}",
            axis.name(),
            with_unit(&roughly(axis, at), axis.unit())
        )
    });
    named.collect::<Vec<_>>().join(", ")
}

pub fn time(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M").to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_share_is_never_rounded_to_none_or_all() {
        let shown = [0.0, 0.0004, 0.3149, 0.9996, 1.0].map(|share| percent(share, 1));
        assert_eq!(shown, ["0", "under 0.1", "31.5", "over 99.9", "100"]);
        let rough = [0.0001, 0.004, 0.021].map(rough_percent);
        assert_eq!(rough, ["under 0.1%", "about 0.4%", "about 2%"]);
    }

    #[test]
    fn an_estimate_has_the_digits_that_its_sd_allows() {
        let shown = [
            (238.942, 2.7),
            (-0.000_550_156, 7.2e-6),
            (0.0, 0.3),
            (1.5, 0.0),
        ];
        let shown = shown.map(|(value, sd)| estimate(value, sd));
        assert_eq!(shown, ["238.9", "−0.0005502", "0", "1.5"]);
    }

    #[test]
    fn long_sizes_are_grouped() {
        let shown = [0.012_345, 7853.98, 1_234_567.0].map(|value| size(value, 3));
        assert_eq!(shown, ["0.0123", "7850", "1\u{202f}230\u{202f}000"]);
    }
}
