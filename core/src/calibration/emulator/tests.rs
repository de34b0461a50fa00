//! The emulators on simulators whose every output is known.

use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::json;

use super::components::Components;
use super::process::Process;
use super::surface::{Form, Surface};
use super::{DiscrepancyEmulator, OutputEmulator};
use crate::calibration::{Inference, Problem};
use crate::domain::{Domain, Points};
use crate::gp::{Hyperposterior, Hyperpriors, Kernel, Noise};
use crate::numeric::{Fingerprint, Matrix};

const TRUTH: [f64; 2] = [0.4, 0.6];
const NOISE_SD: f64 = 0.1;
const INPUTS: [f64; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];

/// Two parameters, whose states are what the simulators here take.
fn problem(observed: &[f64]) -> Problem {
    let axes = ["a", "b"].map(|name| json!({"name": name, "min": 1, "max": 2, "step": 0.5}));
    let domain = Domain::new(&serde_json::from_value(json!({"axes": axes})).unwrap()).unwrap();
    let experiment = json!({"name": "e", "observed": observed, "sd": NOISE_SD});
    let experiment = serde_json::from_value(experiment).unwrap();
    Problem::new(Arc::new(domain), &[experiment], Inference::Map, 1).unwrap()
}

fn design(problem: &Problem, runs: usize) -> Points {
    Points::from_rows(2, problem.parameters.design(0).take(runs))
}

fn unseen() -> Points {
    Points::from_rows(2, [TRUTH, [0.25, 0.35], [0.7, 0.5], [0.55, 0.8]])
}

fn emulator_of(simulate: impl Fn(&[f64]) -> [f64; 5], runs: usize) -> OutputEmulator {
    let problem = problem(&simulate(&TRUTH));
    let states = design(&problem, runs);
    let outputs: Vec<_> = states.iter().map(simulate).collect();
    let outputs: Vec<_> = outputs.iter().map(|run| vec![&run[..]]).collect();
    OutputEmulator::fit(&problem, &states, &outputs).unwrap()
}

/// For each output at each unseen state: the truth, the emulator's mean and its sd.
fn compared(simulate: impl Fn(&[f64]) -> [f64; 5], runs: usize) -> Vec<[f64; 3]> {
    let emulated = emulator_of(&simulate, runs).emulate(0, &unseen()).concat();
    let truths: Vec<_> = unseen().iter().flat_map(&simulate).collect();
    let observed = simulate(&TRUTH).into_iter().cycle();
    (truths.into_iter().zip(emulated).zip(observed))
        .map(|((truth, output), observed)| [truth, observed + output.residual, output.sd])
        .collect()
}

#[test]
fn a_line_gets_its_exact_likelihood_from_the_first_runs() {
    let emulator = emulator_of(|state| INPUTS.map(|x| state[0] + state[1] * x), 8);
    for (state, assessed) in unseen().iter().zip(emulator.assess(&unseen())) {
        // The inputs are five, sum to 0, and their squares sum to 10.
        let squares = 5.0 * (state[0] - TRUTH[0]).powi(2) + 10.0 * (state[1] - TRUTH[1]).powi(2);
        let exact = -0.5 * squares / NOISE_SD.powi(2);
        assert_abs_diff_eq!(assessed.log_likelihood, exact, epsilon = 1e-4);
        assert!(assessed.doubt < 1e-6, "{assessed:?}");
    }
}

#[test]
fn a_wave_is_reproduced_within_the_stated_uncertainty() {
    let wave =
        |state: &[f64]| INPUTS.map(|x| (1.0 + state[0]) * (2.0 * state[1] * x + state[0]).sin());
    for [truth, mean, sd] in compared(wave, 40) {
        assert_abs_diff_eq!(mean, truth, epsilon = 4.0 * sd + 1e-4);
        assert!(sd < 0.1 * NOISE_SD, "an sd of {sd}");
    }
}

#[test]
fn outputs_over_five_decades_are_reproduced_to_a_hundredth_of_their_size() {
    let growth = |state: &[f64]| INPUTS.map(|x| 1e3 * (12.0 * state[0] + state[1] * x).exp());
    for [truth, mean, _] in compared(growth, 20) {
        assert_relative_eq!(mean, truth, max_relative = 0.01);
    }
}

#[test]
fn principal_components_keep_what_varies_and_set_the_rest_aside() {
    let problem = problem(&[0.0]);
    let states = design(&problem, 12);
    // Only the direction (3, 4, 0) varies, and (0, 0, 2) is at right angles to it.
    let residuals = Matrix::from_fn(3, 12, |value, run| {
        let amount = states.get(run)[0];
        [3.0 * amount, 4.0 * amount, 2.0][value]
    });
    let components = Components::fit(&problem.parameters, &states, &[residuals]).unwrap();
    let subspace = &components.subspaces[0];
    assert_eq!(subspace.other_directions(), 2);
    assert_abs_diff_eq!(
        subspace.remainder.as_slice(),
        &[0.0, 0.0, 2.0][..],
        epsilon = 1e-9
    );

    let predicted = components.predict(&unseen());
    let along: Vec<_> = components.along(subspace, &predicted, 0).collect();
    assert_abs_diff_eq!(along[0].0.abs(), 5.0 * TRUTH[0], epsilon = 1e-6);
}

#[test]
fn each_run_is_predicted_from_the_others() {
    let values = Matrix::from_column_slice(3, 1, &[1.0, 2.0, 6.0]);
    let model = Hyperposterior {
        kernel: &Kernel::Constant,
        hyperpriors: &Hyperpriors::default(),
        sites: &Matrix::zeros(3, 1),
        values: values.as_slice(),
        noise: &[Noise::Known(1.0); 3],
    };
    let left_out = Process::new(&model, &[], &values).unwrap().leave_one_out();
    // A level of variance 1, seen twice through noise of variance 1, is a third of the sum ± √⅓.
    let misses = [1.0 - 8.0 / 3.0, 2.0 - 7.0 / 3.0, 6.0 - 1.0];
    assert_abs_diff_eq!(left_out.means.as_slice(), &misses[..], epsilon = 1e-6);
    assert_abs_diff_eq!(left_out.variances[..], [4.0 / 3.0; 3][..], epsilon = 1e-6);
}

fn bowl(state: &[f64]) -> f64 {
    let [a, b] = [0, 1].map(|axis| state[axis] - TRUTH[axis]);
    1.0 + 40.0 * a * a + 30.0 * (a + b).powi(2)
}

#[test]
fn a_quadratic_discrepancy_is_reproduced_under_either_inference() {
    for inference in [Inference::Map, Inference::Mcmc] {
        let problem = Problem {
            inference,
            ..problem(&[0.0])
        };
        let (states, mut rng) = (design(&problem, 16), Fingerprint::default().rng());
        let roots: Vec<_> = states.iter().map(|state| bowl(state).sqrt()).collect();
        let surface = Surface::fit(
            &problem,
            &states,
            &roots,
            f64::INFINITY,
            Form::Square,
            &mut rng,
        );
        for draw in surface.unwrap().predict(&unseen()) {
            for (state, [mean, _]) in unseen().iter().zip(draw) {
                assert_relative_eq!(mean, bowl(state).sqrt(), max_relative = 0.01);
            }
        }
    }
}

#[test]
fn discrepancies_alone_keep_the_optimum_and_rule_out_the_rest() {
    let problem = problem(&[0.0; 20]);
    let states = design(&problem, 40);
    let discrepancies: Vec<_> = states.iter().map(bowl).collect();
    let emulator = DiscrepancyEmulator::fit(&problem, &states, &discrepancies).unwrap();

    let implausibility = emulator.implausibility(&unseen());
    assert_eq!(implausibility[0], 0.0);
    assert!(
        implausibility[1..].iter().all(|&sds| sds > 3.0),
        "{implausibility:?}"
    );
    // The root at the optimum is 1, so the improvement is certain there, and none elsewhere.
    let assessed = emulator.assess(&unseen());
    assert!(
        assessed[1..]
            .iter()
            .all(|other| other.promise < 1e-3 * assessed[0].promise)
    );
}
