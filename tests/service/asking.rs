//! Asks: which points are handed out, to whom, and when to stop.

use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::*;

fn points(suggestions: &[Value]) -> Vec<Value> {
    items(&column(&json!(suggestions), "point"))
}

fn stop(reason: &str) -> Value {
    json!({"recommended": true, "reason": reason, "waiting_for": []})
}

fn assert_all_open(campaign: &Campaign) {
    let stop = &campaign.ask(json!({}))["stop"];
    assert_eq!(
        json!([stop["recommended"], stop["reason"]]),
        json!([false, "all_open"])
    );
}

#[test]
fn a_three_by_three_grid_gives_nine_points_and_then_none() {
    let server = TestServer::start();
    let campaign = server.create(square(3));
    assert_eq!(distinct(&campaign.measure(9, hill)), 9);

    let tenth = campaign.ask(json!({}));
    assert_eq!(
        (&tenth["suggestions"], &tenth["stop"]),
        (&json!([]), &stop("exhausted"))
    );
    campaign.read("/map");
    assert_eq!(campaign.read("")["summary"]["stop"], stop("exhausted"));
    campaign.send("POST", "/ask?format=text", "").expect(204);
}

fn sixteen_asks_at_once_through_two_servers_get_sixteen_points(database: Database) {
    let servers = [TestServer::on(&database), TestServer::on(&database)];
    let campaign = servers[0].create(square(11));
    campaign.tell_all(readings(6, hill));
    let asks: Vec<_> = (0..16)
        .map(|index| servers[index % 2].campaign(&campaign.id))
        .map(|door| thread::spawn(move || door.suggest(1).remove(0)))
        .collect();

    let suggestions: Vec<_> = asks.into_iter().map(|ask| ask.join().unwrap()).collect();
    assert_eq!(distinct(&points(&suggestions)), 16);
    assert_eq!(campaign.read("")["open_suggestions"], 16);
}

fn a_restart_changes_no_suggestion(database: Database) {
    let server = TestServer::on(&database);
    let steady = server.create(square(11)).measure(12, hill);
    let interrupted = server.create(square(11));
    let mut visited = interrupted.measure(7, hill);
    drop(server);

    let server = TestServer::on(&database);
    visited.extend(server.campaign(&interrupted.id).measure(5, hill));
    assert_eq!(visited, steady);
}

on_both_databases!(
    sixteen_asks_at_once_through_two_servers_get_sixteen_points,
    a_restart_changes_no_suggestion
);

#[test]
fn a_client_that_asks_again_gets_its_own_suggestions_first() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let held = campaign.ask(json!({"client": "prober", "count": 2}))["suggestions"].clone();
    campaign.ask(json!({"client": "other"}));

    let again = campaign
        .send("POST", "/ask?client=prober&count=3", "")
        .json()["suggestions"]
        .clone();
    assert_eq!(column(&again, "resumed"), json!([true, true, false]));
    assert_eq!(
        items(&column(&again, "id"))[..2],
        items(&column(&held, "id"))
    );
    let expiry = |list: &Value| {
        text(&list[0]["expires_at"])
            .parse::<jiff::Timestamp>()
            .unwrap()
    };
    assert!(expiry(&again) > expiry(&held));
    let more = campaign.ask(json!({"client": "prober", "resume": false}));
    assert_eq!(more["suggestions"][0]["resumed"], false);
    assert_eq!(campaign.read("")["open_suggestions"], 5);
}

#[test]
fn after_its_lease_a_point_goes_to_others_and_a_late_answer_is_kept() {
    let server = TestServer::start();
    let campaign = server.create(with(square(2), json!({"lease_seconds": 1})));
    let held = campaign.suggest(4);
    thread::sleep(Duration::from_millis(1100));
    campaign
        .patch("", json!({"lease_seconds": null}))
        .expect(200);

    let taken = campaign.suggest(4);
    assert_eq!(distinct(&points(&taken)), 4);
    campaign.tell(json!({"suggestion": held[0]["id"], "value": 1}));
    assert_eq!(campaign.read("")["open_suggestions"], 3);
    let twin = taken
        .iter()
        .find(|new| new["point"] == held[0]["point"])
        .unwrap();
    campaign.tell(json!({"suggestion": twin["id"], "value": 2}));
    assert_eq!(
        column(&campaign.read("/observations")["items"], "value"),
        json!([1.0, 2.0])
    );
    assert_eq!(
        items(&campaign.read("/suggestions?state=expired")["items"]).len(),
        3
    );
}

#[test]
fn an_unreachable_point_is_never_offered_again_and_a_failed_one_is() {
    let server = TestServer::start();
    let campaign = server.create(square(2));
    let held = campaign.suggest(4);
    assert_all_open(&campaign);

    let told = campaign.tell(json!({"observations": [
        {"suggestion": held[0]["id"], "failed": "unreachable"},
        {"suggestion": held[1]["id"], "failed": "retry"},
    ]}));
    assert_eq!(told["observations"], json!([{"id": null}, {"id": null}]));
    assert_eq!(points(&campaign.suggest(4)), [held[1]["point"].clone()]);
    assert_eq!(campaign.read("")["observation_count"], 0);
}

#[test]
fn readings_and_open_suggestions_use_the_budget_and_failures_do_not() {
    let server = TestServer::start();
    let campaign = server.create(with(square(11), json!({"budget": 4})));
    let ids = campaign.tell_all(readings(2, hill));
    let short = campaign.ask(json!({"count": 5}));
    assert_eq!(
        (items(&short["suggestions"]).len(), &short["stop"]),
        (2, &stop("budget"))
    );
    assert_all_open(&campaign);

    campaign.tell(json!({"suggestion": short["suggestions"][0]["id"], "failed": "retry"}));
    campaign.tell(json!({"suggestion": short["suggestions"][1]["id"], "value": 0.1}));
    campaign
        .delete(&format!("/observations/{}", ids[0]))
        .expect(204);
    campaign.measure(2, hill);
    let spent = campaign.ask(json!({}));
    assert_eq!(
        (&spent["suggestions"], &spent["stop"]),
        (&json!([]), &stop("budget"))
    );
}

#[test]
fn with_repeats_a_measured_point_comes_back() {
    let server = TestServer::start();
    let campaign = server.create(with(square(2), json!({"repeats": true})));
    assert_eq!(campaign.measure(6, hill).len(), 6);
    assert_eq!(campaign.read("")["observation_count"], 6);
}

#[test]
fn reaching_the_target_advises_a_stop_and_still_hands_out_points() {
    let server = TestServer::start();
    let campaign = server.create(with(square(11), json!({"target_f1": 0.8})));
    campaign.tell_all(readings(90, hill));
    let asked = campaign.ask(json!({}));
    assert_eq!(
        (items(&asked["suggestions"]).len(), &asked["stop"]),
        (1, &stop("target_f1"))
    );
}

#[test]
fn with_no_prior_and_no_data_asks_spread_out_and_nothing_is_decided() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let sites: Vec<_> = (0..5)
        .map(|_| xy(&campaign.suggest(1)[0]["point"]))
        .collect();
    for (index, [x, y]) in sites.iter().enumerate() {
        assert!(
            sites[..index]
                .iter()
                .all(|[a, b]| (a - x).hypot(b - y) >= 3.0),
            "{sites:?}"
        );
    }
    assert_eq!(
        campaign.read("/map")["class"],
        json!(vec!["undecided"; 121])
    );
}

#[test]
fn suggestions_lie_exactly_on_the_steps_and_inside_the_constraint() {
    let server = TestServer::start();
    let domain = json!({
        "axes": [{"name": "x", "min": 0, "max": 0.3, "step": 0.1}, {"name": "y", "min": 1, "max": 5, "type": "integer"}],
        "constraints": [{"terms": {"x": 10, "y": 1}, "max": 4}],
    });
    let suggestions = server
        .create(with(square(2), json!({"domain": domain})))
        .suggest(20);

    // By hand: y may be at most 4, 3, 2 and 1 at the four steps of x.
    let allowed = [("0", 4), ("0.1", 3), ("0.2", 2), ("0.3", 1)];
    let mut expected: Vec<_> = allowed
        .iter()
        .flat_map(|&(x, top)| (1..=top).map(move |y| format!(r#"{{"x":{x},"y":{y}}}"#)))
        .collect();
    let mut found: Vec<_> = points(&suggestions).iter().map(Value::to_string).collect();
    expected.sort();
    found.sort();
    assert_eq!(found, expected);
}

#[test]
fn an_instrument_without_json_asks_in_text_and_tells_in_the_query() {
    let server = TestServer::start();
    let axes = json!([{"name": "gas", "values": ["dry air"]}, {"name": "flow", "values": [0.3]}]);
    let campaign = server.create(with(square(2), json!({"domain": {"axes": axes}})));
    let reply = campaign.send("POST", "/ask?format=text", "").expect(200);
    let (id, coordinates) = reply.text().split_once(' ').unwrap();
    assert_eq!(coordinates, "\"dry air\" 0.3\n");

    campaign
        .send("POST", &format!("/tell?suggestion={id}&value=1.5E+02"), "")
        .expect(201);
    campaign
        .send(
            "POST",
            "/tell?point.gas=dry+air&point.flow=0.3&value=7&sd=2",
            "",
        )
        .expect(201);
    let listed = &campaign.read("/observations")["items"];
    assert_eq!(
        (column(listed, "value"), column(listed, "sd")),
        (json!([150.0, 7.0]), json!([null, 2.0]))
    );
}

#[test]
fn a_count_out_of_range_is_refused() {
    let server = TestServer::start();
    let campaign = server.create(square(3));
    campaign
        .post("/ask", json!({"count": 0}))
        .invalid_at("/count");
    campaign.post("/ask", json!({"count": 385})).problem(413);
    assert_eq!(
        campaign
            .post("/ask?count=2", json!({"count": 3}))
            .problem(422)["parameter"],
        "count"
    );
    assert_eq!(campaign.read("")["open_suggestions"], 0);
}
