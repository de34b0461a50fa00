//! Coordinates that a spreadsheet has rounded, as opposed to those that someone edited.

use crate::domain::{Coordinate, NamedPoint};

/// From this size on, a spreadsheet shortens whole numbers too.
const SHORTENED_FROM: f64 = 1e11;

/// The fewest significant digits that a number keeps on its way here.
#[derive(Clone, Copy, Debug)]
pub(super) enum Digits {
    /// JSON keeps every one.
    All = 17,
    /// A cell in the general format has eleven characters, as in `1.23457E-05`.
    General = 6,
    /// A cell that was read with an exponent is saved as `1.23E-05`.
    Scientific = 3,
}

/// Whether two points are one, but for the rounding of either.
pub(super) fn agree(one: &NamedPoint, other: &NamedPoint, digits: Digits) -> bool {
    let is_alike = |(name, coordinate): (&String, &Coordinate)| match (coordinate, other.get(name))
    {
        (_, Some(same)) if coordinate == same => true,
        (&Coordinate::Number(a), Some(&Coordinate::Number(b))) => {
            is_rounded(a, b, digits) || is_rounded(b, a, digits)
        }
        _ => false,
    };
    one.len() == other.len() && one.iter().all(is_alike)
}

fn is_rounded(short: f64, long: f64, least: Digits) -> bool {
    let written = format!("{short:e}");
    let mantissa = written.bytes().take_while(|&byte| byte != b'e');
    let digits = mantissa
        .filter(u8::is_ascii_digit)
        .count()
        .max(least as usize);
    let mut last_place = 10_f64.powf(long.abs().log10().floor() + 1.0 - digits as f64);
    if long.abs() < SHORTENED_FROM {
        last_place = last_place.min(1.0);
    }
    // A spreadsheet rounds a decimal tie away from zero, and in binary it is no exact tie.
    (short - long).abs() <= 0.500_001 * last_place
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_is_rounded_only_if_all_its_digits_are_the_others() {
        for (short, long, digits, expected) in [
            (0.000_123_457, 0.000_123_456_789, Digits::General, true),
            (1.23e-5, 1.234_567e-5, Digits::Scientific, true),
            (1.2e-5, 1.200_4e-5, Digits::Scientific, true),
            (1.24e15, 1.235e15, Digits::Scientific, true),
            (1.23e-5, 1.234_567e-5, Digits::General, false),
            (1.24e-5, 1.234_567e-5, Digits::Scientific, false),
            (1230.0, 1234.0, Digits::Scientific, false),
            (0.1, 0.100_000_1, Digits::All, false),
        ] {
            assert_eq!(
                is_rounded(short, long, digits),
                expected,
                "{short} of {long}"
            );
        }
    }
}
