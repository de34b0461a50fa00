use serde_json::{Value, json};

use super::{Desk, finish, observations, suggestions_in};
use crate::support::{Campaign, TestServer, column, square, with, xy};

fn lab(spec: Value) -> (TestServer, Campaign, Desk) {
    let server = TestServer::start();
    let (campaign, desk) = (server.create(spec), Desk::at(server.address));
    (server, campaign, desk)
}

#[test]
fn every_point_is_measured_once_and_no_slot_is_shared() {
    let (_server, campaign, desk) = lab(square(3));
    // The first three wait for each other, so they must be under way together.
    let script = r#"mkdir "busy$STRANDLINE_SLOT" || exit; echo >>started
        until [ "$(wc -l <started)" -ge 3 ]; do sleep 0.01; done
        rmdir "busy$STRANDLINE_SLOT"; echo moving; echo "-$1.$STRANDLINE_AXIS_Y""#;
    let flags = "--parallel 3 --timeout 100 --ignore-advice";
    finish(0, &mut desk.run(&campaign, flags, script)).says("no point is left");
    let stored = observations(&campaign);
    assert_eq!((stored.len(), desk.lines("started").len()), (9, 9));
    for observation in stored {
        let [x, y] = xy(&observation["point"]);
        assert_eq!(observation["value"], -(10.0 * x + y) / 10.0);
    }
    assert!(desk.spooled(&campaign, "failed").is_empty());
}

#[test]
fn names_and_labels_reach_the_program_as_text_and_the_token_does_not() {
    let label = "$(touch run); `touch run` *";
    let axes = json!([{"name": "PATH", "values": [label]}, {"name": "温度=", "values": [-4, -5]}]);
    let (_server, campaign, desk) = lab(with(square(2), json!({"domain": {"axes": axes}})));
    let script = r#"printf '%s\n' "$1" "$STRANDLINE_AXIS_PATH" "${STRANDLINE_TOKEN-none}" \
        "$STRANDLINE_POINT" | cat >seen; echo "$2""#;
    finish(
        0,
        desk.run(&campaign, "-n 1", script)
            .env("STRANDLINE_TOKEN", "sesame"),
    );
    let stored = observations(&campaign).remove(0);
    let point = stored["point"].to_string();
    assert_eq!(desk.lines("seen"), [label, label, "none", &point]);
    assert_eq!(stored["value"].as_f64(), stored["point"]["温度="].as_f64());
    assert!(!desk.path("run").exists());
}

#[test]
fn the_budget_is_spent_in_full_and_no_further() {
    let (_server, campaign, desk) = lab(with(square(5), json!({"budget": 3})));
    finish(0, &mut desk.run(&campaign, "--parallel 2", "echo $1")).says("budget");
    assert_eq!(observations(&campaign).len(), 3);
}

#[test]
fn advice_stops_the_run_and_leaves_no_suggestion_open() {
    let (_server, campaign, desk) = lab(with(square(6), json!({"target_f1": 0.7})));
    finish(0, &mut desk.run(&campaign, "", "echo $(($1 - 2))"));
    let state = campaign.read("");
    assert_eq!(state["summary"]["stop"]["recommended"], true);
    assert!(observations(&campaign).len() < 36);
    assert_eq!(state["open_suggestions"], 0);
}

#[test]
fn a_broken_instrument_ends_the_run_and_no_point_is_blamed() {
    let broken = [
        ("echo 1; echo lamp is cold >&2; exit 3", "", "lamp is cold"),
        ("echo 81,4", "", "81,4"),
        ("echo -1", "", "refused"),
        ("echo 1; sleep 100", "--timeout 0.1", "timed out"),
    ];
    for (script, flags, cause) in broken {
        let (_server, campaign, desk) = lab(with(square(3), json!({"value_scale": "log"})));
        let flags = format!("--max-failures 3 {flags}");
        finish(9, &mut desk.run(&campaign, &flags, script)).says(cause);
        assert_eq!(observations(&campaign).len(), 0);
        assert_eq!(suggestions_in(&campaign, "retry").len(), 3);
        assert_eq!(desk.spooled(&campaign, "failed").len(), 3);
    }
}

#[test]
fn a_missing_program_ends_the_run_at_once() {
    let (_server, campaign, desk) = lab(square(3));
    let line = format!("run {} -- ./absent", campaign.id);
    desk.expect(9, &line).says("could not start ./absent");
    assert_eq!(suggestions_in(&campaign, "retry").len(), 1);
}

#[test]
fn a_place_that_always_fails_is_given_up_and_one_that_failed_once_is_not() {
    let (_server, campaign, desk) = lab(square(3));
    let script = r#"case $1$2 in
        11) exit 1 ;;
        22) echo '{"failed": "unreachable"}'; exit ;;
        00) mkdir stumbled && exit 1 ;;
        esac; echo $1"#;
    finish(0, &mut desk.run(&campaign, "--ignore-advice", script));
    assert_eq!(observations(&campaign).len(), 7);
    let given_up = column(&json!(suggestions_in(&campaign, "unreachable")), "point");
    let mut given_up: Vec<_> = given_up.as_array().unwrap().iter().map(xy).collect();
    given_up.sort_by(|one, other| one[0].total_cmp(&other[0]));
    assert_eq!(given_up, [[1.0, 1.0], [2.0, 2.0]]);
}

#[test]
fn a_simulator_prints_its_outputs() {
    let (_server, campaign, desk) = lab(json!({
        "kind": "calibration",
        "domain": {"axes": [{"name": "slope", "min": -5, "max": 5, "step": 1}]},
        "experiments": [{"name": "line", "observed": [2, 4], "sd": 0.5}],
        "seed": 1,
    }));
    finish(
        0,
        &mut desk.run(&campaign, "-n 3", "echo solving; echo $1 $((2 * $1))"),
    );
    finish(
        9,
        &mut desk.run(&campaign, "--max-failures 1", "echo 1 2 3"),
    )
    .says("refused");
    let runs = observations(&campaign);
    assert_eq!(runs.len(), 3);
    for run in runs {
        // By hand: (s − 2)² + (2s − 4)² is 5 (s − 2)².
        let slope = run["point"]["slope"].as_f64().unwrap();
        assert_eq!(run["value"], 5.0 * (slope - 2.0).powi(2));
    }
    desk.expect(0, &format!("status {}", campaign.id))
        .says("calibration");
}

#[test]
fn a_run_with_default_settings_ends_by_itself_and_gives_the_answer() {
    let terms = json!({"threshold": 7.5, "side": "below", "unit": "µs", "require": {"share_at_least": 0.25}});
    let (_server, campaign, desk) = lab(with(square(10), terms));
    // By hand: x is below 7.5 in eight of the ten columns.
    let (answer, verdict) = (
        "80.0% is below 7.5 µs, likely",
        "pass; at least 25.0% is required",
    );
    finish(0, &mut desk.run(&campaign, "", "echo $1"))
        .says("the verdict is in")
        .says(answer)
        .says(verdict);
    desk.expect(0, &format!("status {}", campaign.id))
        .says(answer)
        .says(verdict)
        .says("80, likely");
}
