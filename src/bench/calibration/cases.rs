//! Simulators with known parameters.
//!
//! Those with NIST's names take the formula, and about the parameters, inputs and noise, of that
//! Statistical Reference Dataset for nonlinear regression. The data are simulated.

use rand::RngExt;
use rand_distr::StandardNormal;

use strandline_core::numeric::Fingerprint;

/// A parameter's name, its bounds, and the value that makes the data.
type Parameter = (&'static str, (f64, f64), f64);

/// A simulator, and an experiment on it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// What it is called on the command line.
    pub name: &'static str,
    /// How many runs a trial may make.
    pub budget: usize,
    pub(super) parameters: &'static [Parameter],
    pub(super) noise_sd: f64,
    /// The first and last of the evenly spaced inputs, and their number.
    inputs: (f64, f64, usize),
    formula: fn(&[f64], f64) -> f64,
}

/// Every case.
pub const CASES: &[Case] = &[
    Case {
        name: "sine",
        budget: 38,
        parameters: &[("alpha", (-10.0, 10.0), 7.9), ("beta", (-5.0, 5.0), 1.4)],
        noise_sd: 0.5,
        inputs: (-1.0, 1.0, 25),
        formula: |b, x| b[0] * x.sin() + b[1] * (-x).exp(),
    },
    Case {
        name: "misra",
        budget: 60,
        parameters: &[("b1", (100.0, 500.0), 239.0), ("b2", (1e-4, 1e-3), 5.5e-4)],
        noise_sd: 0.1,
        inputs: (78.0, 760.0, 14),
        formula: |b, x| b[0] * (1.0 - (-b[1] * x).exp()),
    },
    Case {
        name: "boxbod",
        budget: 60,
        parameters: &[("b1", (1.0, 1000.0), 214.0), ("b2", (0.01, 5.0), 0.55)],
        noise_sd: 10.0,
        inputs: (1.0, 10.0, 6),
        formula: |b, x| b[0] * (1.0 - (-b[1] * x).exp()),
    },
    Case {
        name: "danwood",
        budget: 60,
        parameters: &[("b1", (0.01, 10.0), 0.77), ("b2", (0.0, 20.0), 3.86)],
        noise_sd: 0.033,
        inputs: (1.3, 1.68, 6),
        formula: |b, x| b[0] * x.powf(b[1]),
    },
    Case {
        name: "chwirut",
        budget: 80,
        parameters: &[
            ("b1", (0.0, 0.5), 0.167),
            ("b2", (0.001, 0.02), 0.0052),
            ("b3", (0.002, 0.03), 0.012),
        ],
        noise_sd: 3.2,
        inputs: (0.5, 6.0, 54),
        formula: |b, x| (-b[0] * x).exp() / (b[1] + b[2] * x),
    },
    Case {
        name: "eckerle",
        budget: 80,
        parameters: &[
            ("b1", (0.5, 5.0), 1.55),
            ("b2", (1.0, 20.0), 4.09),
            ("b3", (400.0, 500.0), 451.5),
        ],
        noise_sd: 0.0068,
        inputs: (400.0, 500.0, 35),
        formula: |b, x| b[0] / b[1] * (-0.5 * ((x - b[2]) / b[1]).powi(2)).exp(),
    },
    Case {
        name: "mgh10",
        budget: 80,
        parameters: &[
            ("b1", (0.001, 0.02), 0.0056),
            ("b2", (4000.0, 8000.0), 6181.0),
            ("b3", (250.0, 450.0), 345.2),
        ],
        noise_sd: 2.6,
        inputs: (50.0, 125.0, 16),
        formula: |b, x| b[0] * (b[1] / (x + b[2])).exp(),
    },
    Case {
        name: "oscillator",
        budget: 60,
        parameters: &[
            ("amplitude", (0.5, 5.0), 2.0),
            ("damping", (0.05, 1.0), 0.3),
            ("frequency", (0.5, 6.0), 3.1),
        ],
        noise_sd: 0.1,
        inputs: (0.0, 10.0, 200),
        formula: |b, x| b[0] * (-b[1] * x).exp() * (b[2] * x).cos(),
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
        noise_sd: 28.0,
        inputs: (1.0, 15.0, 15),
        formula: |b, x| b[0] / (1.0 + (b[1] - b[2] * x).exp()).powf(b[3].recip()),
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
        noise_sd: 0.0066,
        inputs: (0.06, 2.0, 11),
        formula: |b, x| b[0] * (x * x + x * b[1]) / (x * x + x * b[2] + b[3]),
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
        noise_sd: 0.16,
        inputs: (10.0, 371.0, 151),
        formula: |b, x| (b[0] + x * (b[1] + x * b[2])) / (1.0 + x * (b[3] + x * b[4])),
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
        noise_sd: 2.3,
        inputs: (1.0, 250.0, 250),
        formula: |b, x| {
            let peak = |b: &[f64]| b[0] * (-((x - b[1]) / b[2]).powi(2)).exp();
            b[0] * (-b[1] * x).exp() + peak(&b[2..]) + peak(&b[5..])
        },
    },
];

impl Case {
    /// The simulator's outputs.
    pub fn simulate(&self, parameters: &[f64]) -> Vec<f64> {
        let (first, last, count) = self.inputs;
        let input = |index: usize| first + (last - first) * index as f64 / (count - 1) as f64;
        (0..count)
            .map(|index| (self.formula)(parameters, input(index)))
            .collect()
    }

    pub(super) fn truth(&self) -> Vec<f64> {
        self.parameters.iter().map(|&(_, _, value)| value).collect()
    }

    /// The outputs at the true parameters with noise, the same on every call.
    pub fn observed(&self) -> Vec<f64> {
        let mut rng = Fingerprint::default().rng();
        let noisy = |output| output + self.noise_sd * rng.sample::<f64, _>(StandardNormal);
        self.simulate(&self.truth())
            .into_iter()
            .map(noisy)
            .collect()
    }
}
