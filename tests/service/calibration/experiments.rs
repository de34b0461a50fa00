//! Gaps in the data, outputs that are only predicted, and noise that differs between values.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::json;

use super::*;

#[test]
fn a_gap_fits_nothing_and_is_predicted() {
    let server = TestServer::start();
    let observed = json!([-3, null, 1, null, 5]);
    let campaign = server.create(calibration(json!([
        {"name": "e", "observed": observed, "sd": [0.1, null, 0.1, 0.2, 0.1]}
    ])));
    run(&campaign, 4, line_outputs);
    let posterior = campaign.read("/posterior");

    // Three inputs are left, whose squares sum to 8.
    assert_posterior(&posterior, "x", 1.0, 0.1 / 3f64.sqrt());
    assert_posterior(&posterior, "y", 2.0, 0.1 / 8f64.sqrt());
    let prediction = &posterior["predictions"]["e"];
    assert_eq!(prediction["observed"], json!([-3.0, null, 1.0, null, 5.0]));
    assert_eq!(prediction["noise_sd"], json!([0.1, null, 0.1, 0.2, 0.1]));
    assert_abs_diff_eq!(numbers(&prediction["mean"])[3], 3.0, epsilon = 0.02);
}

#[test]
fn an_experiment_with_no_data_is_predicted_also_from_what_the_data_ignore() {
    let server = TestServer::start();
    let later = json!({"name": "later", "length": 2});
    let campaign = server.create(calibration(json!([
        experiment("e", line([1.0, 0.0])),
        later
    ])));
    run(
        &campaign,
        7,
        |[x, y]| json!({"outputs": {"e": line([x, 0.0]), "later": [10.0 * x, (y / 5.0).exp()]}}),
    );
    let posterior = campaign.read("/posterior");

    // Ten times x is 10 ± 0.447, and y keeps its prior, whose central 95% ends at ±4.75.
    let [lower, upper] =
        ["lower", "upper"].map(|end| numbers(&posterior["predictions"]["later"][end]));
    assert_abs_diff_eq!([lower[0], upper[0]][..], [9.123, 10.877][..], epsilon = 0.1);
    assert_relative_eq!(
        [lower[1], upper[1]][..],
        [0.3867, 2.586][..],
        max_relative = 0.04
    );
    assert_eq!(
        posterior["predictions"]["later"]["observed"],
        json!([null, null])
    );
    assert_eq!(posterior["stop"]["reason"], "converged");
    let refused = campaign.get("/posterior?experiment=later").problem(422);
    assert!(text(&refused["detail"]).contains("has data"));
}

#[test]
fn relative_noise_is_learned_and_grows_with_the_value() {
    let server = TestServer::start();
    // Four decades, each measured ten times, 5% above and below in turn.
    let simulate = |[x, y]: [f64; 2]| -> Vec<f64> {
        let decade = |power: f64| [(0.2 * x + 0.1 * y * power).exp() * 10f64.powf(power); 10];
        [-1.5, -0.5, 0.5, 1.5].map(decade).concat()
    };
    let errors = [1.05, 0.95].into_iter().cycle();
    let observed: Vec<_> = errors
        .zip(simulate([1.0, 2.0]))
        .map(|(a, b)| a * b)
        .collect();
    let campaign = server.create(calibration(json!([
        {"name": "e", "observed": observed, "noise": "relative"}
    ])));
    run(
        &campaign,
        7,
        |point| json!({"outputs": {"e": simulate(point)}}),
    );
    let posterior = campaign.read("/posterior");

    // A line through the logarithms, with Student's t of 38 degrees of freedom. The powers' squares sum to 50.
    let sd = 0.05 * (40.0_f64 / 36.0).sqrt();
    assert_posterior(&posterior, "x", 1.0, sd / 0.2 / 40f64.sqrt());
    assert_posterior(&posterior, "y", 2.0, sd / 0.1 / 50f64.sqrt());
    let noise = numbers(&posterior["predictions"]["e"]["noise_sd"]);
    for place in [10, 39] {
        assert_relative_eq!(
            noise[place] / simulate([1.0, 2.0])[place],
            0.05,
            max_relative = 0.1
        );
    }
}

#[test]
fn the_best_run_is_that_with_the_least_chi_squared() {
    let server = TestServer::start();
    let vague = json!({"name": "vague", "observed": [100], "sd": 1000});
    let campaign = server.create(calibration(json!([
        experiment("e", line([1.0, 2.0])),
        vague
    ])));
    for (x, guess) in [(1.1, 600), (2.0, 100)] {
        campaign.tell(
            json!({"point": {"x": x, "y": 2}, "outputs": {"e": line([x, 2.0]), "vague": [guess]}}),
        );
    }
    let best = &campaign.read("/posterior")["best"];

    // Five misses of one sd and one of a half, against five of ten.
    assert_eq!(xy(&best["point"]), [1.1, 2.0]);
    assert_abs_diff_eq!(best["chi_squared"].as_f64().unwrap(), 5.25, epsilon = 1e-9);
}

#[test]
fn a_band_of_counts_stays_above_zero_while_the_emulator_is_unsure() {
    let server = TestServer::start();
    let counts = |[x, y]: [f64; 2]| INPUTS.map(|at| 50.0 * (x * at + y).sin().max(0.0).powi(2));
    let campaign = server.create(calibration(json!([experiment(
        "e",
        counts([0.7, 0.3]).to_vec()
    )])));
    run(
        &campaign,
        3,
        |point| json!({"outputs": {"e": counts(point)}}),
    );
    let posterior = campaign.read("/posterior");

    assert_eq!(posterior["emulator_limited"], true);
    let lower = numbers(&posterior["predictions"]["e"]["lower"]);
    assert!(lower.iter().all(|&end| end >= 0.0), "{lower:?}");
}
