//! A request with an `Idempotency-Key` takes effect once.

use std::thread;

use serde_json::json;

use crate::support::*;

const KEY: &str = "Idempotency-Key";

fn the_same_request_in_flight_many_times_takes_effect_once(database: Database) {
    let servers = [TestServer::on(&database), TestServer::on(&database)];
    let at_once = |path: &str, body: serde_json::Value| {
        let replies: Vec<_> = thread::scope(|scope| {
            let send = |index: usize| {
                let (client, body) = (servers[index % 2].with_header(KEY, "one"), body.clone());
                scope.spawn(move || client.post(path, body))
            };
            let sent: Vec<_> = (0..6).map(send).collect();
            sent.into_iter()
                .map(|request| request.join().unwrap())
                .collect()
        });
        assert!(
            replies
                .iter()
                .all(|reply| reply.status < 300 && reply.body == replies[0].body)
        );
        replies[0].json()
    };
    let id = at_once("/v1/campaigns", square(11))["id"].clone();
    let path = format!("/v1/campaigns/{}", text(&id));
    at_once(&format!("{path}/tell"), readings(1, hill).remove(0));
    at_once(&format!("{path}/ask"), json!({"count": 2}));
    at_once(
        &format!("{path}/priors"),
        json!({"points": readings(5, hill)}),
    );

    let all = &servers[0].get("/v1/campaigns").json()["items"];
    assert_eq!(
        (
            column(all, "observation_count"),
            column(all, "open_suggestions")
        ),
        (json!([1]), json!([2]))
    );
    assert_eq!(items(&all[0]["priors"]).len(), 1);
}
on_both_databases!(the_same_request_in_flight_many_times_takes_effect_once);

#[test]
fn a_key_with_another_body_or_query_is_refused() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let (keyed, told) = (campaign.with_header(KEY, "k"), readings(2, hill));
    keyed.post("/tell", told[0].clone()).expect(201);

    keyed.post("/tell", told[1].clone()).problem(422);
    keyed
        .send("POST", "/tell?point.x=1&point.y=1&value=2", "")
        .problem(422);
    assert_eq!(campaign.read("")["observation_count"], 1);
}

#[test]
fn a_refused_request_does_not_use_up_its_key() {
    let server = TestServer::start();
    let keyed = server.create(square(11)).with_header(KEY, "k");
    keyed
        .post("/tell", json!({"point": {"x": 99, "y": 1}, "value": 1}))
        .problem(422);
    keyed
        .post("/tell", json!({"point": {"x": 9, "y": 1}, "value": 1}))
        .expect(201);
}

#[test]
fn a_form_is_the_same_whatever_its_boundary() {
    let server = TestServer::start();
    let parts = [
        ("@prior", "x,value\n1,2\n2,3\n"),
        ("threshold", "2"),
        ("side", "above"),
    ];
    let [first, second] = [(); 2].map(|()| {
        server
            .with_header(KEY, "k")
            .post_form("/v1/campaigns", &parts)
    });
    assert_eq!(first.expect(201).body, second.expect(201).body);
}

#[test]
fn a_prediction_is_replayed_even_after_the_campaign_has_moved_on() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let predict = || {
        campaign
            .with_header(KEY, "k")
            .post("/predict", json!({"points": [{"x": 0, "y": 0}]}))
            .expect(200)
    };
    let first = predict();
    campaign.tell_all(readings(1, hill));
    assert_eq!(predict().body, first.body);
}

#[test]
fn a_tell_is_replayed_even_after_the_domain_has_changed() {
    let server = TestServer::start();
    let axis = |name| json!({"domain": {"axes": [{"name": "gas", "values": [name, "Ar"]}]}});
    let campaign = server.create(with(square(2), axis("N2")));
    let tell = || {
        campaign
            .with_header(KEY, "k")
            .send("POST", "/tell", "gas,value\nN2,1\n")
            .expect(201)
    };
    let first = tell();
    campaign.patch("", axis("He")).expect(200);
    assert_eq!(tell().body, first.body);
}

#[test]
fn a_large_answer_is_sent_again_without_being_kept() {
    let database = Database::sqlite();
    let server = TestServer::on(&database);
    let points = Vec::from_iter((0..6_000).map(|x| json!({"x": x, "y": x % 7})));
    let draft = with(square(2), json!({"domain": {"candidates": points}}));
    let keyed = server.with_header(KEY, "k");
    let [first, second] = [(); 2].map(|()| keyed.post("/v1/campaigns", draft.clone()));
    assert_eq!(first.body, second.body);

    let campaign = keyed.created(first);
    let [first, second] = [(); 2].map(|()| campaign.post("/predict", json!({"points": points})));
    assert_eq!(first.expect(200).body, second.body);
    assert!(database.number("SELECT SUM(length(record)) FROM replies") < 2_000);
}
