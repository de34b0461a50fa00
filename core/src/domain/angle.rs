//! Whether an axis of a prior is an angle that goes all the way round.

use std::f64::consts::TAU;

use super::axis::CONTINUOUS_SITE_SHARE;
use super::levels::widest_step;

const DEGREES: f64 = 360.0;
/// What these words name always wraps. Another angle may not, as the twist of a fibre does not.
const COMPASS_WORDS: &str = "azimuth bearing heading lng lon longitude";
const ANGLE_WORDS: &str = "alpha ang angle angulo ángulo angolo az azi beta chi dihedral dir direction \
    gamma hue long omega orientation phase phi psi rad radian radians rot rotation th theta torsion \
    winkel yaw α β γ θ φ ϕ χ ψ ω 角度";
const DEGREE_WORDS: &str = "° deg degree degrees";
/// Degrees beside these words are not those of an angle.
const HEAT_WORDS: &str = "c celsius f fahrenheit k temp temperature";

/// An axis whose coordinates go round a circle.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Angle {
    /// A whole turn, in the axis's unit.
    pub period: f64,
    /// Whether its name leaves no doubt that the two ends meet.
    pub is_certain: bool,
}

impl Angle {
    /// What an axis with this name and these coordinates looks like, if that is an angle.
    pub fn recognise(name: &str, mut coordinates: Vec<f64>) -> Option<Self> {
        coordinates.sort_by(f64::total_cmp);
        let words = words(name);
        let says = |list: &str| {
            list.split(' ')
                .any(|word| words.iter().any(|own| own == word))
        };
        let period = [DEGREES, TAU]
            .into_iter()
            .find(|&period| goes_round(&coordinates, period))?;
        let is_compass = says(COMPASS_WORDS) && period == DEGREES;
        let is_angle = match (says(DEGREE_WORDS), says(HEAT_WORDS)) {
            (true, is_heat) => !is_heat && period == DEGREES,
            _ => says(COMPASS_WORDS) || says(ANGLE_WORDS) || divides_a_turn(&coordinates),
        };
        is_angle.then_some(Self {
            period,
            is_certain: is_compass,
        })
    }
}

/// Whether sorted coordinates make one turn, with a gap at the seam that is not unlike the others.
pub(super) fn goes_round(sorted: &[f64], period: f64) -> bool {
    let [first, .., last] = *sorted else {
        return false;
    };
    let widest = (1.5 * widest_step(sorted)).max(0.2 * period);
    (-CONTINUOUS_SITE_SHARE * period..=widest).contains(&(first + period - last))
}

/// Whether they pass through the quarters of a turn and stop one step short of it, as only degrees
/// have reason to. In steps of ten or less, any quantity might.
fn divides_a_turn(sorted: &[f64]) -> bool {
    let (first, last) = (sorted[0], sorted[sorted.len() - 1]);
    let step = first + DEGREES - last;
    let passes = |angle: f64| sorted.contains(&(first + angle));
    first % 180.0 == 0.0 && step > 10.0 && [step, 90.0, 180.0, 270.0].into_iter().all(passes)
}

/// The words of a name such as `windDir_2 (°)`, in lower case.
pub(super) fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut previous) = (String::new(), ' ');
    for letter in name.chars() {
        if letter.is_uppercase() && previous.is_lowercase() {
            spaced.push(' ');
        }
        match letter {
            '°' => spaced.push_str(" ° "),
            _ if letter.is_alphabetic() => spaced.extend(letter.to_lowercase()),
            _ => spaced.push(' '),
        }
        previous = letter;
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}
