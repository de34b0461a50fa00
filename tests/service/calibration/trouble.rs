//! Data that do not fit, and simulators that misbehave.

use approx::assert_abs_diff_eq;
use serde_json::json;

use super::*;

fn of_two_lines(server: &Client, second: [f64; 2]) -> Campaign {
    let experiments = json!([
        experiment("a", line([1.0, 2.0])),
        experiment("b", line(second))
    ]);
    let campaign = server.create(calibration(experiments));
    run(
        &campaign,
        3,
        |point| json!({"outputs": {"a": line(point), "b": line(point)}}),
    );
    campaign
}

#[test]
fn experiments_that_agree_narrow_the_posterior_together() {
    let server = TestServer::start();
    let posterior = of_two_lines(&server, [1.1, 2.0]).read("/posterior");

    assert_posterior(&posterior, "x", 1.05, 0.1 / 10f64.sqrt());
    assert_eq!(
        [&posterior["experiments_disagree"], &posterior["no_fit"]],
        [false, false]
    );
}

#[test]
fn experiments_that_disagree_are_flagged_and_each_keeps_its_own_answer() {
    let server = TestServer::start();
    let campaign = of_two_lines(&server, [-3.0, 2.0]);

    assert_eq!(campaign.read("/posterior")["experiments_disagree"], true);
    for (name, truth) in [("a", 1.0), ("b", -3.0)] {
        let own = campaign.read(&format!("/posterior?experiment={name}"));
        assert_posterior(&own, "x", truth, 0.1 / 5f64.sqrt());
        assert_eq!(own["no_fit"], false);
    }
    assert!(
        text(&campaign.get("/posterior?experiment=c").problem(422)["detail"]).contains("`a`, `b`")
    );
}

#[test]
fn data_that_no_line_explains_are_flagged() {
    let server = TestServer::start();
    let campaign = server.create(calibration(json!([experiment(
        "e",
        INPUTS.map(|x| x * x).to_vec()
    )])));
    run(&campaign, 3, line_outputs);

    assert_eq!(campaign.read("/posterior")["no_fit"], true);
}

#[test]
fn a_posterior_that_presses_on_a_bound_says_so() {
    let server = TestServer::start();
    let campaign = server.create(calibration(json!([experiment("e", line([5.0, 2.0]))])));
    run(&campaign, 6, line_outputs);
    let posterior = campaign.read("/posterior");

    assert_eq!(
        (&posterior["at_bounds"], &posterior["stop"]["reason"]),
        (&json!(["x"]), &json!("at_bound"))
    );
    // Half a normal: its mean is 0.798 sds inside, and its sd 0.603 of the whole one's.
    let sd = 0.1 / 5f64.sqrt();
    assert_posterior(&posterior, "x", 5.0 - 0.798 * sd, 0.603 * sd);
}

#[test]
fn discrepancies_over_eight_decades_converge_although_some_runs_crash() {
    let server = TestServer::start();
    let campaign = server.create(calibration(Value::Null));
    run(&campaign, 12, |[x, y]| match x + y < -4.0 {
        true => json!({"failed": "retry"}),
        false => {
            json!({"value": 0.01 + (1.5 * (x - 1.0)).exp_m1().powi(2) * 10.0 + (y - 2.0).powi(2)})
        }
    });

    let best = &campaign.read("/posterior")["best"];
    assert_abs_diff_eq!(xy(&best["point"])[..], [1.0, 2.0][..], epsilon = 0.03);
    let runs = campaign.read("")["observation_count"].as_u64().unwrap();
    assert!((38..48).contains(&runs), "{runs} of 48 runs worked");
}

#[test]
fn outputs_over_eight_decades_converge_in_28_runs_although_some_crash() {
    let server = TestServer::start();
    let grown = |[x, y]: [f64; 2]| line([x.exp().powi(2), y]);
    let campaign = server.create(calibration(json!([experiment("e", grown([0.0, 2.0]))])));
    let answer = |point: [f64; 2]| match point[1] < -2.0 {
        true => json!({"failed": "unreachable"}),
        false => json!({"outputs": {"e": grown(point)}}),
    };
    run(&campaign, 7, answer);
    let posterior = campaign.read("/posterior");

    // Near zero e^(2x) has a slope of 2, which halves the sd.
    assert_posterior(&posterior, "x", 0.0, 0.05 / 5f64.sqrt());
    assert_posterior(&posterior, "y", 2.0, 0.1 / 10f64.sqrt());
    assert_eq!(campaign.read("")["summary"]["stop"]["reason"], "converged");

    // Runs that go on exploring blow up further, and must not spoil what is known.
    for _ in 0..4 {
        run(&campaign, 1, answer);
        assert_posterior(&campaign.read("/posterior"), "x", 0.0, 0.05 / 5f64.sqrt());
    }
}

#[test]
fn a_simulator_that_ignores_its_parameters_leaves_the_prior() {
    let server = TestServer::start();
    for answer in [line_outputs([1.0, 2.0]), json!({"value": 0})] {
        let campaign = server.create(of_a_line());
        run(&campaign, 4, |_| answer.clone());
        let sd = campaign.read("/posterior")["parameters"]["x"]["sd"]
            .as_f64()
            .unwrap();
        assert!(sd > 2.0, "{sd}, where the prior has 2.9");
    }
}

#[test]
fn suggestions_keep_to_steps_and_constraints_until_none_is_left() {
    let server = TestServer::start();
    let domain = with(
        grid(5),
        json!({"constraints": [{"terms": {"x": 1, "y": 1}, "max": 4}]}),
    );
    let campaign = server.create(with(of_a_line(), json!({"domain": domain})));
    run(&campaign, 4, line_outputs);

    let points = items(&column(&campaign.read("/observations")["items"], "point"));
    assert_eq!((points.len(), distinct(&points)), (15, 15));
    assert!(
        points
            .iter()
            .all(|point| point["x"].as_u64().unwrap() + point["y"].as_u64().unwrap() <= 4)
    );
    assert_eq!(campaign.ask(json!({}))["stop"]["reason"], "exhausted");
}
