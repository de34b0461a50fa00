//! Earlier runs that held a parameter, or kept to one part of the bounds.

use approx::assert_abs_diff_eq;
use serde_json::json;

use super::*;

fn tell_runs(
    campaign: &Campaign,
    points: impl Iterator<Item = [f64; 2]>,
    answer: impl Fn([f64; 2]) -> Value,
) {
    let run = |[x, y]: [f64; 2]| with(json!({"point": {"x": x, "y": y}}), answer([x, y]));
    campaign.tell(json!({"observations": points.map(run).collect::<Vec<_>>()}));
}

fn sweep() -> impl Iterator<Item = f64> {
    (0..30).map(|step| f64::from(step) / 3.0 - 5.0)
}

#[test]
fn a_parameter_that_no_run_has_varied_keeps_its_prior_whatever_is_told() {
    let server = TestServer::start();
    let by_value = |[x, y]: [f64; 2]| json!({"value": 0.1 + (x - 1.0).powi(2) + (y - 2.0).powi(2)});
    for answer in [line_outputs, by_value] {
        let campaign = server.create(of_a_line());
        tell_runs(&campaign, sweep().map(|x| [x, 2.0]), answer);
        let posterior = campaign.read("/posterior");

        assert_posterior(&posterior, "y", 0.0, 10.0 / 12f64.sqrt());
        assert_abs_diff_eq!(
            posterior["parameters"]["x"]["mean"].as_f64().unwrap(),
            1.0,
            epsilon = 0.05
        );
        assert_eq!(posterior["unvaried"], json!(["y"]));
        assert_eq!(
            column(&posterior["stop"]["waiting_for"], "code"),
            json!(["variation"])
        );
    }
}

#[test]
fn parameters_that_only_moved_in_step_are_both_unvaried() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    tell_runs(&campaign, sweep().map(|x| [x, 0.5 * x + 1.5]), line_outputs);
    let posterior = campaign.read("/posterior");

    assert_eq!(posterior["unvaried"], json!(["x", "y"]));
    assert!(posterior["parameters"]["y"]["sd"].as_f64().unwrap() > 1.0);
}

#[test]
fn freeing_a_fixed_parameter_keeps_what_is_known_of_the_others() {
    let server = TestServer::start();
    let mut draft = of_a_line();
    draft["domain"]["axes"][1] = json!({"name": "y", "values": [1.9]});
    let campaign = server.create(draft);
    run(&campaign, 6, line_outputs);
    campaign
        .patch("", json!({"domain": of_a_line()["domain"]}))
        .expect(200);

    let freed = campaign.read("/posterior");
    assert_posterior(&freed, "x", 1.0, 0.1 / 5f64.sqrt());
    assert_eq!(freed["stop"]["recommended"], false);
    run(&campaign, 3, line_outputs);
    let posterior = campaign.read("/posterior");
    assert_posterior(&posterior, "y", 2.0, 0.1 / 10f64.sqrt());
    assert_eq!(posterior["stop"]["reason"], "converged");
}

#[test]
fn runs_that_all_lie_about_one_fit_do_not_hide_another() {
    let server = TestServer::start();
    let campaign = server.create(calibration(json!([experiment("e", line([3.0, 2.0]))])));
    // Nothing on this side hints that the line turns back.
    let folded = |[x, y]: [f64; 2]| line_outputs([x.abs(), y]);
    let near = (0..30).map(|step| {
        [
            2.5 + f64::from(step % 6) / 5.0,
            1.5 + f64::from(step / 6) / 4.0,
        ]
    });
    tell_runs(&campaign, near, folded);

    let mut batches = 0..15;
    while campaign.read("/posterior")["stop"]["recommended"] == false {
        batches.next().expect("it stops within 60 further runs");
        run(&campaign, 1, folded);
    }
    let shares = numbers(&column(&campaign.read("/posterior")["modes"], "share"));
    assert_abs_diff_eq!(shares[..], [0.5, 0.5][..], epsilon = 0.06);
}
