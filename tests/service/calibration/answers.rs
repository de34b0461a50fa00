//! The posterior, its predictions and the map.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use serde_json::json;

use super::*;

#[test]
fn a_line_gets_its_textbook_posterior_and_predictions() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    run(&campaign, 6, line_outputs);
    let posterior = campaign.read("/posterior");

    assert_posterior(&posterior, "x", 1.0, 0.1 / 5f64.sqrt());
    assert_posterior(&posterior, "y", 2.0, 0.1 / 10f64.sqrt());
    let x = &posterior["parameters"]["x"];
    assert!(
        x["r_hat"].as_f64().unwrap() < 1.02 && x["ess"].as_f64().unwrap() > 400.0,
        "{x}"
    );
    assert_eq!(
        (
            items(&posterior["draws"]["y"]).len(),
            items(&posterior["history"]).len()
        ),
        (2000, 24)
    );
    // At an input of 2 the variance is 0.01 (1/5 + 4/10), so the band is 5 ± 0.152.
    let band =
        ["lower", "mean", "upper"].map(|field| numbers(&posterior["predictions"]["e"][field])[4]);
    assert_abs_diff_eq!(band[..], [4.848, 5.0, 5.152][..], epsilon = 0.03);
    assert_eq!(posterior["approximate"], false);
    assert_eq!(
        campaign.read("")["summary"]["stop"],
        json!({"recommended": true, "reason": "converged", "waiting_for": []})
    );
}

#[test]
fn before_any_run_the_posterior_is_the_prior_and_nothing_is_ruled_out() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    let posterior = campaign.read("/posterior");

    assert_posterior(&posterior, "x", 0.0, 10.0 / 12f64.sqrt());
    assert_eq!(
        (&posterior["best"], &posterior["emulator_limited"]),
        (&Value::Null, &json!(true))
    );
    assert_eq!(
        campaign.read("/map?resolution=2")["ruled_out"],
        json!([false, false, false, false])
    );
}

#[test]
fn a_normal_prior_and_the_simulators_error_both_count() {
    let server = TestServer::start();
    // Together the noise is 0.5, so the data alone give x = 1 with a variance of 0.05.
    let mut draft = calibration(
        json!([{"name": "e", "observed": line([1.0, 2.0]), "sd": 0.3, "model_sd": 0.4}]),
    );
    draft["domain"]["axes"][0]["normal"] = json!({"mean": 0, "sd": 0.05f64.sqrt()});
    let campaign = server.create(draft);
    run(&campaign, 3, line_outputs);

    assert_posterior(&campaign.read("/posterior"), "x", 0.5, 0.025f64.sqrt());
}

#[test]
fn unknown_noise_is_learned() {
    let server = TestServer::start();
    // Each input eight times, 0.2 above and below the line in turn.
    let repeated = |point| line(point).repeat(8);
    let errors = (0..40).map(|index| if index / 5 % 2 == 0 { 0.2 } else { -0.2 });
    let observed: Vec<_> = repeated([1.0, 2.0])
        .iter()
        .zip(errors)
        .map(|(value, error)| value + error)
        .collect();
    let campaign = server.create(calibration(json!([{"name": "e", "observed": observed}])));
    run(
        &campaign,
        4,
        |point| json!({"outputs": {"e": repeated(point)}}),
    );
    let posterior = campaign.read("/posterior");

    // Student's t with 38 degrees of freedom: the variance is 40 × 0.04 / 36 / 40.
    assert_posterior(&posterior, "x", 1.0, 0.2 / 6.0);
    assert_relative_eq!(
        numbers(&posterior["predictions"]["e"]["noise_sd"])[0],
        0.21,
        max_relative = 0.05
    );
}

#[test]
fn both_of_two_modes_are_shown() {
    let server = TestServer::start();
    let campaign = server.create(calibration(json!([experiment("e", line([4.0, 2.0]))])));
    run(&campaign, 8, |[x, y]| line_outputs([x * x, y]));
    let posterior = campaign.read("/posterior");

    let mut centres = numbers(&column(&column(&posterior["modes"], "mean"), "x"));
    centres.sort_by(f64::total_cmp);
    assert_abs_diff_eq!(centres[..], [-2.0, 2.0][..], epsilon = 0.01);
    let positive = numbers(&posterior["draws"]["x"])
        .into_iter()
        .filter(|&x| x > 0.0)
        .count();
    assert!((800..=1200).contains(&positive), "{positive} of 2000");
    assert!(posterior["parameters"]["x"]["r_hat"].as_f64().unwrap() < 1.05);
}

#[test]
fn discrepancies_alone_find_the_optimum_under_either_inference() {
    let server = TestServer::start();
    for inference in ["map", "mcmc"] {
        let campaign = server.create(with(
            calibration(Value::Null),
            json!({"model": {"inference": inference}}),
        ));
        run(
            &campaign,
            6,
            |[x, y]| json!({"value": 1.0 + (x - 1.0).powi(2) + (x + y).powi(2)}),
        );
        let posterior = campaign.read("/posterior");

        assert_abs_diff_eq!(
            xy(&posterior["best"]["point"])[..],
            [1.0, -1.0][..],
            epsilon = 0.05
        );
        assert_eq!(
            (&posterior["approximate"], &posterior["predictions"]),
            (&json!(true), &json!({}))
        );
    }
}

#[test]
fn the_map_rules_out_what_misses_by_more_than_the_cutoff() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    run(&campaign, 3, line_outputs);

    // Moving x by 0.3 or 0.4 moves every output by 3 or 4 sds, and five outputs make the cutoff 3.47.
    let points = [1.0, 1.3, 1.4].map(|x| json!({"x": x, "y": 2}));
    let judged = campaign
        .post("/predict", json!({"points": points}))
        .expect(200)
        .json();
    assert_abs_diff_eq!(
        numbers(&judged["mean"])[..],
        [0.0, 3.0, 4.0][..],
        epsilon = 1e-6
    );
    assert_eq!(
        (&judged["ruled_out"], &judged["cutoff"]),
        (&json!([false, false, true]), &json!(3.47))
    );

    assert_eq!(judged["class"], json!(["below", "below", "above"]));
    assert!(judged.get("sd").is_none() && judged.get("probability").is_none());

    let first_x = |path| numbers(&campaign.read(path)["points"]["x"])[0];
    assert!((0.4..0.8).contains(&first_x("/map")) && first_x("/map?whole=true") == -5.0);
    assert!(
        campaign
            .get("/map.png")
            .expect(200)
            .body
            .starts_with(b"\x89PNG")
    );
    assert!(
        campaign
            .get("/map.csv")
            .text()
            .lines()
            .next()
            .unwrap()
            .ends_with("ruled_out")
    );
}
