//! The emulator of discrepancies that are known everywhere.

use approx::{assert_abs_diff_eq, assert_relative_eq};

use super::DiscrepancyEmulator;
use super::process::Process;
use super::surface::{Form, Surface};
use crate::calibration::emulator::cases::*;
use crate::calibration::{Inference, Problem};
use crate::gp::{Hyperposterior, Hyperpriors, Kernel, Noise};
use crate::numeric::{Fingerprint, Matrix};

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
    let promises = emulator.promises(&unseen());
    assert!(
        promises[1..]
            .iter()
            .all(|&other| other < 1e-3 * promises[0])
    );
}

#[test]
fn the_expected_improvement_matches_normal_tables() {
    let found = [[5.0, 2.0], [4.0, 1.0], [3.0, 0.0], [6.0, 0.0]]
        .map(|root| super::expected_improvement(5.0, root));
    // 2 φ(0), then Φ(1) + φ(1), then a certain gain and a certain loss.
    assert_abs_diff_eq!(found[..], [0.7979, 1.0833, 2.0, 0.0][..], epsilon = 1e-4);
}
