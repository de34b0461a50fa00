//! What is refused, corrected and kept.

use serde_json::json;

use super::*;

on_both_databases!(an_imported_calibration_has_the_same_posterior_and_next_point);

#[test]
fn a_bad_run_is_refused_with_its_cause() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    for (fields, pointer, cause) in [
        (json!({"outputs": {"e": [1, 2]}}), "/outputs/e", "length 5"),
        (json!({"outputs": {}}), "/outputs/e", "length 5"),
        (
            json!({"outputs": {"f": [1, 2, 3, 4, 5]}}),
            "/outputs/f",
            "unknown experiment `f`",
        ),
        (
            json!({"outputs": {"e": [1, 2, null, 4, 5]}}),
            "/outputs/e/2",
            "failed",
        ),
        (
            json!({"outputs": {"e": [1, 2, 1e300, 4, 5]}}),
            "/outputs/e",
            "failed",
        ),
        (json!({"value": -1}), "/value", "never negative"),
        (json!({"value": 1, "sd": 1}), "/sd", "experiment"),
        (
            with(line_outputs([0.0, 0.0]), json!({"value": 1})),
            "/value",
            "not both",
        ),
    ] {
        let detail = campaign
            .post("/tell", with(json!({"point": {"x": 0, "y": 0}}), fields))
            .invalid_at(pointer);
        assert!(detail.contains(cause), "{detail}");
    }
    assert_eq!(campaign.read("")["observation_count"], 0);
}

#[test]
fn bad_settings_are_refused_at_their_field() {
    let server = TestServer::start();
    let one = |more| json!({"experiments": [with(experiment("e", vec![1.0, 2.0]), more)]});
    for (fields, pointer) in [
        (json!({"threshold": 1}), "/threshold"),
        (json!({"model": {"kernel": "rbf"}}), "/model/kernel"),
        (
            json!({"domain": {"axes": [{"name": "gas", "values": ["N2", "Ar"]}]}}),
            "/domain/axes/0",
        ),
        (
            json!({"experiments": [experiment("e", vec![1.0]), experiment("e", vec![1.0])]}),
            "/experiments/1/name",
        ),
        (one(json!({"observed": []})), "/experiments/0/observed"),
        (one(json!({"sd": [1]})), "/experiments/0/sd"),
        (one(json!({"sd": 0})), "/experiments/0/sd"),
        (one(json!({"sd": [1, null]})), "/experiments/0/sd"),
        (one(json!({"noise": "relative"})), "/experiments/0/noise"),
        (one(json!({"length": 3})), "/experiments/0/length"),
        (one(json!({"observed": null})), "/experiments/0/observed"),
        (
            one(json!({"observed": null, "length": 0})),
            "/experiments/0/length",
        ),
        (one(json!({"observed": [null, null]})), "/experiments"),
    ] {
        server
            .post("/v1/campaigns", with(of_a_line(), fields))
            .invalid_at(pointer);
    }
}

#[test]
fn a_level_set_takes_nothing_of_a_calibration() {
    let server = TestServer::start();
    server
        .post("/v1/campaigns", with(square(3), json!({"experiments": []})))
        .invalid_at("/experiments");
    let campaign = server.create(square(3));
    let run = with(json!({"point": {"x": 0, "y": 0}}), line_outputs([0.0, 0.0]));
    campaign.post("/tell", run).invalid_at("/outputs");
    campaign.get("/posterior").problem(422);
}

#[test]
fn a_corrected_run_leaves_no_trace() {
    let server = TestServer::start();
    let (clean, slipped) = (server.create(of_a_line()), server.create(of_a_line()));
    run(&clean, 2, line_outputs);
    run(&slipped, 2, |_| line_outputs([0.0, 0.0]));
    for run in items(&slipped.read("/observations")["items"]) {
        let path = format!("/observations/{}", text(&run["id"]));
        slipped
            .patch(&path, line_outputs(xy(&run["point"])))
            .expect(200);
    }

    let [found, expected] = [slipped, clean].map(|campaign| campaign.read("/posterior"));
    assert_eq!(
        (&found["best"], &found["parameters"]),
        (&expected["best"], &expected["parameters"])
    );
}

#[test]
fn correcting_the_data_rescores_the_runs_and_a_repeated_answer_counts_once() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    let answer = with(
        json!({"suggestion": campaign.suggest(1)[0]["id"]}),
        line_outputs([0.0, 2.0]),
    );
    campaign.tell(answer.clone());
    let values = || numbers(&column(&campaign.read("/observations")["items"], "value"));
    assert_eq!(values(), [5.0]);

    campaign
        .patch(
            "",
            json!({"experiments": [experiment("e", line([3.0, 2.0]))]}),
        )
        .expect(200);
    campaign.tell(answer);
    assert_eq!(values(), [45.0]);
    campaign
        .patch("", json!({"experiments": [experiment("e", vec![1.0])]}))
        .problem(422);
}

#[test]
fn a_run_closes_no_suggestion_but_its_own() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    let [x, y] = xy(&campaign.suggest(1)[0]["point"]);
    let mut open = [1e-4, 0.0].into_iter().map(|offset| {
        campaign.tell(json!({"point": {"x": x + offset, "y": y}, "value": 1}));
        campaign.read("")["open_suggestions"].clone()
    });
    assert_eq!([open.next().unwrap(), open.next().unwrap()], [1, 0]);
}

#[test]
fn a_large_batch_is_spread_over_distinct_points() {
    let server = TestServer::start();
    let campaign = server.create(of_a_line());
    run(&campaign, 2, line_outputs);
    let points = items(&column(
        &json!([campaign.suggest(384), campaign.suggest(384)].concat()),
        "point",
    ));
    assert_eq!(distinct(&points), 768);
}

fn an_imported_calibration_has_the_same_posterior_and_next_point(database: Database) {
    let (source, target) = (TestServer::start(), TestServer::on(&database));
    let original = source.create(of_a_line());
    run(&original, 3, |point| {
        if point[0] < -4.0 {
            json!({"failed": "retry"})
        } else {
            line_outputs(point)
        }
    });
    let file = original.get("/export").expect(200).body;
    let copy = target.created(target.send("POST", "/v1/campaigns/import", file));

    assert_eq!(copy.read("/posterior"), original.read("/posterior"));
    assert_eq!(copy.suggest(1)[0]["point"], original.suggest(1)[0]["point"]);
}
