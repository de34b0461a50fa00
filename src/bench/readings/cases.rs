//! Simulated instruments that give no plain number. Every axis runs from 0 to 1.

use rand::RngExt;
use rand_chacha::ChaCha8Rng;
use rand_distr::StandardNormal;

use strandline_core::domain::Monotonic;
use strandline_core::numeric::normal;
use strandline_core::value::{Beyond, Value};

type Surface = fn(&[f64]) -> f64;

/// One thing that is measured.
#[derive(Clone, Copy)]
pub(super) enum Quantity {
    /// It passes with the chance `Φ(surface)`, and holds where that is above `chance`.
    Trial { surface: Surface, chance: f64 },
    /// It holds above zero. Nothing is read beyond its `limit`.
    Number {
        surface: Surface,
        noise_sd: f64,
        limit: Option<(Beyond, f64)>,
    },
}

/// A problem whose answer is known.
#[derive(Clone, Copy)]
pub struct Case {
    pub name: &'static str,
    /// One for each axis.
    pub(super) ways: &'static [Option<Monotonic>],
    pub(super) quantities: &'static [Quantity],
    pub(super) budget: usize,
}

const FREE: &[Option<Monotonic>] = &[None; 2];
const SHMOO: &[Quantity] = &[Quantity::Trial {
    surface: timing_slack,
    chance: 0.5,
}];
const THICKNESS: Quantity = number(film_thickness, None);

/// Pass/fail first, then limits, then several outcomes.
pub const CASES: [Case; 9] = [
    case("shmoo", &[None; 3], SHMOO, 100),
    case(
        "shmoo-monotonic",
        &[
            Some(Monotonic::Increasing),
            Some(Monotonic::Decreasing),
            None,
        ],
        SHMOO,
        100,
    ),
    case(
        "islands",
        FREE,
        &[Quantity::Trial {
            surface: islands,
            chance: 0.5,
        }],
        150,
    ),
    case(
        "hearing",
        FREE,
        &[Quantity::Trial {
            surface: audibility,
            chance: 0.5,
        }],
        150,
    ),
    case(
        "forced-choice",
        FREE,
        &[Quantity::Trial {
            surface: discriminability,
            chance: 0.75,
        }],
        150,
    ),
    case(
        "non-detects",
        FREE,
        &[number(plume, Some((Beyond::Below, -0.3)))],
        80,
    ),
    case(
        "ceiling",
        FREE,
        &[number(film_thickness, Some((Beyond::Above, 0.2)))],
        80,
    ),
    case(
        "two-numbers",
        FREE,
        &[THICKNESS, number(film_conductance, None)],
        80,
    ),
    case(
        "number-and-trial",
        FREE,
        &[
            THICKNESS,
            Quantity::Trial {
                surface: audibility,
                chance: 0.5,
            },
        ],
        120,
    ),
];

const fn case(
    name: &'static str,
    ways: &'static [Option<Monotonic>],
    quantities: &'static [Quantity],
    budget: usize,
) -> Case {
    Case {
        name,
        ways,
        quantities,
        budget,
    }
}

const fn number(surface: Surface, limit: Option<(Beyond, f64)>) -> Quantity {
    Quantity::Number {
        surface,
        noise_sd: 0.05,
        limit,
    }
}

impl Quantity {
    pub fn holds(self, point: &[f64]) -> bool {
        match self {
            Self::Trial { surface, chance } => normal::cdf(surface(point)) > chance,
            Self::Number { surface, .. } => surface(point) > 0.0,
        }
    }

    pub fn measure(self, point: &[f64], rng: &mut ChaCha8Rng) -> Value {
        let luck: f64 = rng.sample(StandardNormal);
        match self {
            Self::Trial { surface, .. } => Value::Passed(surface(point) > luck),
            Self::Number {
                surface,
                noise_sd,
                limit,
            } => {
                let number = surface(point) + noise_sd * luck;
                let passed = limit.filter(|&(side, limit)| side.sign() * (number - limit) > 0.0);
                passed.map_or(Value::Number(number), |(side, limit)| {
                    Value::Limit(side, limit)
                })
            }
        }
    }

    /// A reading as a plain number that is above zero where it holds.
    pub fn margin(self, value: Value) -> f64 {
        match self {
            Self::Trial { chance, .. } => value.number() - chance,
            Self::Number { .. } => value.number(),
        }
    }
}

/// A chip's top frequency by the alpha-power law, less its clock, over voltage, clock and temperature.
fn timing_slack(at: &[f64]) -> f64 {
    let (supply, clock, heat) = (0.65 + 0.5 * at[0], 0.3 + 2.4 * at[1], 0.8 + 0.5 * at[2]);
    let overdrive = supply - 0.6 + 0.15 * heat;
    100.0 * (4.0 * overdrive.powf(1.3) / (supply * heat) - clock)
}

/// The four valleys of Himmelblau's function.
fn islands(at: &[f64]) -> f64 {
    let [x, y] = [0, 1].map(|axis| 10.0 * (at[axis] - 0.5));
    100.0 * (50.0 - (x * x + y - 11.0).powi(2) - (x + y * y - 7.0).powi(2))
}

/// Over pitch and level: a hearing threshold that rises with pitch, and has a notch.
fn audibility(at: &[f64]) -> f64 {
    let notch = 0.25 * (-((at[0] - 0.7) / 0.1).powi(2)).exp();
    25.0 * (at[1] - 0.25 - 0.3 * at[0].powi(2) - notch)
}

/// The discrimination task of Owen et al. (2021), in which no answer is worse than a coin toss.
fn discriminability(at: &[f64]) -> f64 {
    let pitch = 2.0 * at[0] - 1.0;
    at[1] / (0.025 + 0.2 * (pitch * (1.0 - 0.2 * pitch)).powi(2))
}

/// The logarithm of a concentration over its legal limit, downstream of a spill.
fn plume(at: &[f64]) -> f64 {
    let (down, across) = (at[0] - 0.45, at[1] - 0.5 - 0.15 * (6.0 * at[0]).sin());
    2.0 - (down / 0.28).powi(2) - (across / 0.13).powi(2)
}

fn film_thickness(at: &[f64]) -> f64 {
    1.0 - 2.0 * (9.0 * (at[0] - 0.55).hypot(at[1] - 0.5)).cos()
}

fn film_conductance(at: &[f64]) -> f64 {
    3.5 - 4.0 * at[0] - 1.5 * at[1] - (7.0 * at[1]).sin()
}
