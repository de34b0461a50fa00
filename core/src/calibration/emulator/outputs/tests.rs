//! The emulator of simulators whose every output is known.

use std::sync::Arc;

use approx::{assert_abs_diff_eq, assert_relative_eq};

use super::OutputEmulator;
use super::evidence::Evidence;
use super::kernel::Kernel;
use super::process::Process;
use super::subspace::Subspace;
use super::warp::Warp;
use crate::calibration::emulator::cases::*;
use crate::calibration::{Outputs, Problem};
use crate::domain::Points;
use crate::gp::Shape;
use crate::numeric::Matrix;

const INPUTS: [f64; 5] = [-2.0, -1.0, 0.0, 1.0, 2.0];

fn emulator_of(simulate: impl Fn(&[f64]) -> [f64; 5], runs: usize) -> (Problem, OutputEmulator) {
    let problem = problem(&simulate(&TRUTH));
    let states = design(&problem, runs);
    let run = |state| Arc::new(Outputs::from([("e".to_owned(), simulate(state).to_vec())]));
    let emulator = OutputEmulator::fit(&problem, states.clone(), states.iter().map(run).collect());
    (problem, emulator.unwrap())
}

/// For each output at each unseen state: the truth, the emulator's mean and its sd.
fn compared(simulate: impl Fn(&[f64]) -> [f64; 5], runs: usize) -> Vec<[f64; 3]> {
    let (problem, emulator) = emulator_of(&simulate, runs);
    let [means, raised] = [0.0, 1.0].map(|sds| {
        let forecast = emulator.forecast(&problem, &problem.experiments[0], &unseen(), &[sds; 4]);
        forecast.unwrap()
    });
    let truths: Vec<_> = unseen().iter().flat_map(&simulate).collect();
    (0..truths.len())
        .map(|it| [truths[it], means[it], raised[it] - means[it]])
        .collect()
}

fn kernel(states: &Points, shape: Shape) -> Kernel {
    Kernel::new(
        Warp::all(&problem(&[0.0]).parameters, states, &TRUTH),
        shape,
    )
}

#[test]
fn a_line_gets_its_exact_likelihood_from_the_first_runs() {
    let (_, emulator) = emulator_of(|state| INPUTS.map(|x| state[0] + state[1] * x), 8);
    for (state, assessed) in unseen().iter().zip(emulator.assess(&unseen(), 1.0)) {
        // The inputs are five, sum to 0, and their squares sum to 10.
        let squares = 5.0 * (state[0] - TRUTH[0]).powi(2) + 10.0 * (state[1] - TRUTH[1]).powi(2);
        let exact = -0.5 * squares / NOISE_SD.powi(2);
        assert_abs_diff_eq!(assessed.log_likelihood, exact, epsilon = 1e-4);
        assert!(assessed.doubt < 1e-6, "{assessed:?}");
    }
}

#[test]
fn the_likelihood_is_that_of_the_outputs_even_where_their_logarithms_are_emulated() {
    // The parameters are one more than their states, and the outputs a power of each, over four decades.
    let power = |state: &[f64]| {
        INPUTS.map(|x| 0.3 * (1.0 + state[0]).powf(14.0 + x) / (1.0 + state[1]).powf(x))
    };
    let (_, emulator) = emulator_of(power, 40);
    assert!(!emulator.emulation.parts[0].view.is_linear());
    for (state, assessed) in unseen().iter().zip(emulator.assess(&unseen(), 1.0)) {
        let squares = crate::domain::squared_distance(&power(state), &power(&TRUTH));
        let exact = -0.5 * squares / NOISE_SD.powi(2);
        assert_relative_eq!(
            assessed.log_likelihood,
            exact,
            epsilon = 1e-3,
            max_relative = 0.01
        );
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
    // Only the direction (3, 4, 0) varies, and (0, 0, 2) is at right angles to it.
    let residuals = Matrix::from_fn(3, 12, |value, run| {
        [3.0 * run as f64, 4.0 * run as f64, 2.0][value]
    });
    let subspace = Subspace::of(&residuals, &[1.0; 12]);
    assert_abs_diff_eq!(
        subspace.remainder.as_slice(),
        &[0.0, 0.0, 2.0][..],
        epsilon = 1e-9
    );
    let scores = subspace.scores(&residuals);
    assert_eq!(scores.ncols(), 1);
    assert_abs_diff_eq!(scores[7].abs(), 35.0, epsilon = 1e-9);
}

#[test]
fn a_run_that_is_left_out_errs_as_a_process_without_it_does() {
    let states = design(&problem(&[0.0]), 12);
    let values = Matrix::from_fn(12, 1, |run, _| (5.0 * states.get(run)[0]).sin());
    let process = |runs: &[usize]| {
        let (kernel, noise) = (kernel(&states, Shape::Matern52), vec![0.01; runs.len()]);
        Process::new(
            kernel,
            &states.select(runs),
            &noise,
            &values.select_rows(runs),
        )
        .unwrap()
    };
    let all: Vec<_> = (0..12).collect();
    let ((errors, variances), others) = (process(&all).leave_one_out(), process(&all[1..]));
    let reach = others.reach(&states.select(&[0]));
    assert_abs_diff_eq!(
        errors[0],
        values[0] - others.means(&reach)[0],
        epsilon = 1e-9
    );
    assert_abs_diff_eq!(variances[0], reach.variances()[0] + 0.01, epsilon = 1e-9);
}

#[test]
fn the_gradient_of_the_evidence_matches_differences() {
    let states = design(&problem(&[0.0]), 20);
    let wave = |run: usize, output: usize| {
        (3.0 * states.get(run)[0] + output as f64 * states.get(run)[1]).sin()
    };
    let evidence = Evidence {
        values: Matrix::from_fn(20, 2, wave),
        remoteness: states.column(1).map(|unit| unit - 1.0).collect(),
        states: states.clone(),
    };
    for shape in [Shape::Rbf, Shape::Matern52] {
        let mut kernel = kernel(&states, shape);
        kernel.numbers = vec![0.3, -0.4, 0.9, 0.2, -0.5, 0.4, -4.0, -2.0, 1.5];
        for (index, found) in evidence
            .slope(kernel.clone())
            .unwrap()
            .1
            .into_iter()
            .enumerate()
        {
            let [up, down] = [1e-5, -1e-5].map(|by| {
                let mut kernel = kernel.clone();
                kernel.numbers[index] += by;
                evidence.slope(kernel).unwrap().0
            });
            assert_abs_diff_eq!(found, (up - down) / 2e-5, epsilon = 1e-3);
        }
    }
}

#[test]
fn of_very_many_runs_only_some_are_kept_and_the_emulator_is_no_worse() {
    let wave = |state: &[f64]| INPUTS.map(|x| (2.0 * state[1] * x + state[0]).sin());
    let (_, emulator) = emulator_of(wave, 700);
    assert!(emulator.bytes() < size_of::<f64>() * 510 * 510);
    let assessed = emulator.assess(&unseen(), 1.0)[0];
    assert!(
        assessed.doubt < 1e-4 && assessed.log_likelihood > -1e-3,
        "{assessed:?}"
    );
}
