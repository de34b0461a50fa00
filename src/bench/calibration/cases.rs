//! Simulators with known parameters.
//!
//! Those with NIST's names take the formula, and about the parameters, inputs and noise, of that
//! Statistical Reference Dataset for nonlinear regression. The data are simulated.

use super::case::{Case, Noise, Simulator};
use super::systems;

/// Every case.
pub const CASES: &[Case] = &[
    Case {
        name: "sine",
        budget: 38,
        parameters: &[("alpha", (-10.0, 10.0), 7.9), ("beta", (-5.0, 5.0), 1.4)],
        noise: Noise::constant(0.5),
        simulator: Simulator::Curve((-1.0, 1.0, 25), |b, x| b[0] * x.sin() + b[1] * (-x).exp()),
        ..Case::LINEAR
    },
    Case {
        name: "misra",
        budget: 60,
        parameters: &[("b1", (100.0, 500.0), 239.0), ("b2", (1e-4, 1e-3), 5.5e-4)],
        noise: Noise::constant(0.1),
        simulator: Simulator::Curve((78.0, 760.0, 14), |b, x| b[0] * (1.0 - (-b[1] * x).exp())),
        ..Case::LINEAR
    },
    Case {
        name: "boxbod",
        budget: 60,
        parameters: &[("b1", (1.0, 1000.0), 214.0), ("b2", (0.01, 5.0), 0.55)],
        noise: Noise::constant(10.0),
        simulator: Simulator::Curve((1.0, 10.0, 6), |b, x| b[0] * (1.0 - (-b[1] * x).exp())),
        ..Case::LINEAR
    },
    Case {
        name: "danwood",
        budget: 60,
        parameters: &[("b1", (0.01, 10.0), 0.77), ("b2", (0.0, 20.0), 3.86)],
        noise: Noise::constant(0.033),
        simulator: Simulator::Curve((1.3, 1.68, 6), |b, x| b[0] * x.powf(b[1])),
        ..Case::LINEAR
    },
    Case {
        name: "chwirut",
        budget: 80,
        parameters: &[
            ("b1", (0.0, 0.5), 0.167),
            ("b2", (0.001, 0.02), 0.0052),
            ("b3", (0.002, 0.03), 0.012),
        ],
        noise: Noise::constant(3.2),
        simulator: Simulator::Curve((0.5, 6.0, 54), |b, x| (-b[0] * x).exp() / (b[1] + b[2] * x)),
        ..Case::LINEAR
    },
    Case {
        name: "eckerle",
        budget: 80,
        parameters: &[
            ("b1", (0.5, 5.0), 1.55),
            ("b2", (1.0, 20.0), 4.09),
            ("b3", (400.0, 500.0), 451.5),
        ],
        noise: Noise::constant(0.0068),
        simulator: Simulator::Curve((400.0, 500.0, 35), |b, x| {
            b[0] / b[1] * (-0.5 * ((x - b[2]) / b[1]).powi(2)).exp()
        }),
        ..Case::LINEAR
    },
    Case {
        name: "mgh10",
        budget: 80,
        parameters: &[
            ("b1", (0.001, 0.02), 0.0056),
            ("b2", (4000.0, 8000.0), 6181.0),
            ("b3", (250.0, 450.0), 345.2),
        ],
        noise: Noise::constant(2.6),
        simulator: Simulator::Curve((50.0, 125.0, 16), |b, x| b[0] * (b[1] / (x + b[2])).exp()),
        ..Case::LINEAR
    },
    Case {
        name: "oscillator",
        budget: 60,
        parameters: &[
            ("amplitude", (0.5, 5.0), 2.0),
            ("damping", (0.05, 1.0), 0.3),
            ("frequency", (0.5, 6.0), 3.1),
        ],
        noise: Noise::constant(0.1),
        simulator: Simulator::Curve((0.0, 10.0, 200), |b, x| {
            b[0] * (-b[1] * x).exp() * (b[2] * x).cos()
        }),
        ..Case::LINEAR
    },
    Case {
        name: "rat43",
        budget: 100,
        parameters: &[
            ("b1", (400.0, 1000.0), 700.0),
            ("b2", (1.0, 15.0), 5.28),
            ("b3", (0.2, 2.0), 0.76),
            ("b4", (0.2, 5.0), 1.28),
        ],
        noise: Noise::constant(28.0),
        simulator: Simulator::Curve((1.0, 15.0, 15), |b, x| {
            b[0] / (1.0 + (b[1] - b[2] * x).exp()).powf(b[3].recip())
        }),
        ..Case::LINEAR
    },
    Case {
        name: "mgh09",
        budget: 100,
        parameters: &[
            ("b1", (0.05, 0.5), 0.193),
            ("b2", (0.0, 1.0), 0.191),
            ("b3", (0.0, 1.0), 0.123),
            ("b4", (0.02, 1.0), 0.136),
        ],
        noise: Noise::constant(0.0066),
        simulator: Simulator::Curve((0.06, 2.0, 11), |b, x| {
            b[0] * (x * x + x * b[1]) / (x * x + x * b[2] + b[3])
        }),
        ..Case::LINEAR
    },
    Case {
        name: "kirby",
        budget: 120,
        parameters: &[
            ("b1", (0.0, 4.0), 1.67),
            ("b2", (-0.3, 0.0), -0.139),
            ("b3", (0.001, 0.005), 0.0026),
            ("b4", (-0.004, 0.0), -0.00172),
            ("b5", (1e-5, 4e-5), 2.17e-5),
        ],
        noise: Noise::constant(0.16),
        simulator: Simulator::Curve((10.0, 371.0, 151), |b, x| {
            (b[0] + x * (b[1] + x * b[2])) / (1.0 + x * (b[3] + x * b[4]))
        }),
        ..Case::LINEAR
    },
    Case {
        name: "gauss",
        budget: 180,
        parameters: &[
            ("b1", (50.0, 150.0), 98.8),
            ("b2", (0.005, 0.02), 0.0105),
            ("b3", (50.0, 150.0), 100.5),
            ("b4", (50.0, 90.0), 67.5),
            ("b5", (10.0, 40.0), 23.1),
            ("b6", (40.0, 120.0), 72.0),
            ("b7", (150.0, 200.0), 179.0),
            ("b8", (10.0, 40.0), 18.4),
        ],
        noise: Noise::constant(2.3),
        simulator: Simulator::Curve((1.0, 250.0, 250), |b, x| {
            let peak = |b: &[f64]| b[0] * (-((x - b[1]) / b[2]).powi(2)).exp();
            b[0] * (-b[1] * x).exp() + peak(&b[2..]) + peak(&b[5..])
        }),
        ..Case::LINEAR
    },
    Case {
        name: "tablet",
        budget: 100,
        parameters: &[
            ("uptake", (0.03, 10.0), 1.5),
            ("removal", (0.03, 10.0), 0.2),
            ("volume", (1.0, 200.0), 30.0),
        ],
        noise: Noise {
            share: 0.06,
            floor: 0.01,
        },
        simulator: Simulator::Curve((0.5, 20.0, 14), |b, t| {
            100.0 * b[0] / (b[2] * (b[0] - b[1])) * ((-b[1] * t).exp() - (-b[0] * t).exp())
        }),
        is_log: true,
        twin: Some(|b| vec![b[1], b[0], b[2] * b[1] / b[0]]),
    },
    Case {
        name: "decays",
        budget: 160,
        parameters: &[
            ("a1", (0.5, 50.0), 12.0),
            ("k1", (0.02, 5.0), 1.1),
            ("a2", (0.5, 50.0), 4.0),
            ("k2", (0.02, 5.0), 0.15),
        ],
        noise: Noise {
            share: 0.03,
            floor: 0.02,
        },
        simulator: Simulator::Curve((0.0, 14.0, 29), |b, t| {
            b[0] * (-b[1] * t).exp() + b[2] * (-b[3] * t).exp()
        }),
        is_log: true,
        twin: Some(|b| vec![b[2], b[3], b[0], b[1]]),
    },
    Case {
        name: "predators",
        budget: 240,
        parameters: &[
            ("birth", (0.25, 1.2), 0.55),
            ("hunting", (0.01, 0.08), 0.028),
            ("death", (0.3, 1.6), 0.8),
            ("feeding", (0.01, 0.08), 0.024),
            ("prey", (10.0, 80.0), 34.0),
            ("hunters", (2.0, 20.0), 6.0),
        ],
        noise: Noise {
            share: 0.15,
            floor: 0.1,
        },
        simulator: Simulator::Whole(systems::predators),
        is_log: true,
        twin: None,
    },
    Case {
        name: "reactor",
        budget: 300,
        parameters: &[
            ("k1", (0.05, 3.0), 0.5),
            ("k2", (0.01, 1.0), 0.12),
            ("k3", (0.02, 2.0), 0.2),
            ("k4", (0.01, 1.0), 0.06),
            ("e1", (20.0, 120.0), 55.0),
            ("e2", (20.0, 120.0), 70.0),
            ("e3", (20.0, 120.0), 45.0),
            ("e4", (20.0, 120.0), 85.0),
        ],
        noise: Noise {
            share: 0.04,
            floor: 0.003,
        },
        simulator: Simulator::Whole(systems::reactor),
        is_log: true,
        twin: None,
    },
];
