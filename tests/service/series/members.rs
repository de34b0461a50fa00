//! The campaigns of a series, and how their readings join its history.

use std::thread;

use serde_json::{Value, json};

use super::*;

fn with_budget(budget: usize) -> Value {
    with(square(11), json!({"budget": budget}))
}

fn values(readings: &[Value]) -> Vec<f64> {
    numbers(&column(&json!(readings), "value"))
}

/// Keeps every worker from fitting the campaigns that there are.
fn hold_fits(database: &Database) {
    let sql = "UPDATE campaigns SET leased_until = 9000000000000, lease_epoch = lease_epoch + 1";
    database.execute(sql).unwrap();
}

#[test]
fn a_campaign_keeps_what_its_series_knew_when_it_began_and_exports_it() {
    let server = TestServer::start();
    let series = Series::create(
        &server,
        with(lot(6), json!({"name": "product", "unit": "nm"})),
    );
    let campaign = series.next("lot 7 slot 3");
    let state = campaign.read("");
    assert_eq!(state["series"], series.id);
    assert_eq!(
        (&state["name"], &state["unit"]),
        (&json!("lot 7 slot 3"), &json!("nm"))
    );
    assert_eq!(state["priors"][0]["layout"], "series");
    campaign.tell_all(readings(3, wafer(1.0)));
    let means = |campaign: &Campaign| campaign.read("/map?fields=mean")["mean"].take();
    let before = means(&campaign);

    series
        .post("/samples", json!({"history": history(2)}))
        .expect(201);
    assert_eq!(learned(&series.next("later")), "learned from 8 samples");
    assert_eq!(learned(&campaign), "learned from 6 samples");

    let elsewhere = TestServer::start();
    let copy = elsewhere.created(elsewhere.post("/v1/campaigns/import", campaign.read("/export")));
    assert_eq!(copy.read("")["series"], Value::Null);
    assert_eq!(means(&copy), before);
}

fn readings_join_at_the_budget_and_every_later_change_follows(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, with_budget(5));
    let first = series.next("first");
    assert_eq!(first.read("")["priors"], json!([]));
    let told = readings(6, hill);
    let ids = first.tell_all(told[..4].to_vec());
    let under_way = || column(&series.read("/campaigns?under_way=true")["items"], "id");
    assert_eq!(
        (series.samples(), under_way()),
        (json!([]), json!([first.id]))
    );
    assert_eq!(series.read("")["campaigns_under_way"], 1);

    first.tell(told[4].clone());
    let second = series.next("second");
    assert_eq!(learned(&second), "learned from 1 sample");
    assert_eq!(under_way(), json!([second.id]));
    assert_eq!(items(&series.read("/campaigns")["items"]).len(), 2);
    let mut expected = values(&told[..5]);
    assert_eq!(series.values(&first.id), expected);

    first
        .patch(
            &format!("/observations/{}", ids[0]),
            json!({"value": 0.125}),
        )
        .expect(200);
    first
        .delete(&format!("/observations/{}", ids[1]))
        .expect(204);
    expected.splice(..2, [0.125]);
    assert_eq!(series.values(&first.id), expected);
    first.tell(told[5].clone());
    expected.extend(values(&told[5..]));
    assert_eq!(series.values(&first.id), expected);

    let (samples, summary) = (series.samples(), first.read("")["summary"].take());
    assert_eq!(column(&samples, "campaign"), json!([first.id]));
    assert_eq!(
        (&samples[0]["name"], &samples[0]["readings"]),
        (&json!("first"), &json!(5))
    );
    assert_eq!(samples[0]["share"], summary["target_share"]);
    assert_eq!(
        samples[0]["share_interval"],
        summary["target_share_interval"]
    );
}

fn an_end_that_only_an_ask_has_seen_counts_and_is_never_taken_back(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, square(11));
    let campaign = series.next("first");
    hold_fits(&database);
    let ids = campaign.tell_all(readings(100, hill));
    assert_eq!(series.read("")["sample_count"], 0);
    assert_eq!(campaign.ask(json!({}))["stop"]["recommended"], true);
    for id in &ids[3..] {
        campaign.delete(&format!("/observations/{id}")).expect(204);
    }
    database
        .execute("UPDATE campaigns SET leased_until = 0")
        .unwrap();
    assert_eq!(learned(&series.next("second")), "learned from 1 sample");
    assert_eq!(campaign.read("")["summary"]["stop"]["recommended"], false);
    assert_eq!(series.values(&campaign.id).len(), 3);
}

#[test]
fn an_end_that_nobody_has_yet_seen_counts_too() {
    let server = TestServer::start();
    let series = Series::create(&server, square(11));
    series.next("first").tell_all(readings(100, hill));
    assert_eq!(learned(&series.next("second")), "learned from 1 sample");
}

#[test]
fn an_ask_that_hands_out_the_rest_of_the_budget_is_no_end() {
    let server = TestServer::start();
    let series = Series::create(&server, with_budget(3));
    let asked = series.next("first").ask(json!({"count": 5}));
    assert_eq!(asked["stop"]["reason"], "budget");
    assert_eq!(series.samples(), json!([]));
}

fn a_sample_outlives_its_campaign_with_its_last_readings(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, with_budget(4));
    let (ended, abandoned) = (series.next("ended"), series.next("abandoned"));
    abandoned.tell_all(readings(2, hill));
    ended.tell_all(readings(4, hill));
    for campaign in [&ended, &abandoned] {
        campaign.delete("").expect(204);
    }
    let samples = series.samples();
    assert_eq!(column(&samples, "name"), json!(["ended"]));
    assert_eq!(samples[0]["campaign"], Value::Null);
    assert!(samples[0]["share"].is_number());
    assert_eq!(series.values(&ended.id), values(&readings(4, hill)));
}

#[test]
fn an_excluded_sample_stays_so_as_its_campaign_goes_on_and_an_emptied_one_teaches_nothing() {
    let server = TestServer::start();
    let series = Series::create(&server, with_budget(1));
    let (first, second) = (series.next("first"), series.next("second"));
    let ids = [&first, &second].map(|campaign| campaign.tell_all(readings(1, hill)).remove(0));
    let path = format!("/samples/{}", first.id);
    series.patch(&path, json!({"excluded": true})).expect(200);
    first
        .patch(&format!("/observations/{}", ids[0]), json!({"value": 2}))
        .expect(200);
    second
        .delete(&format!("/observations/{}", ids[1]))
        .expect(204);

    let samples = series.samples();
    assert_eq!(column(&samples, "excluded"), json!([true, false]));
    assert_eq!(column(&samples, "readings"), json!([1, 0]));
    assert_eq!(column(&samples, "used"), json!([false, false]));
    assert_eq!(series.next("third").read("")["priors"], json!([]));
}

fn the_worker_collects_and_learns_what_a_server_left_when_it_died(database: Database) {
    let (server, client) = Process::serve(&database, &["--workers", "0"]);
    let series = Series::create(&client, with_budget(4));
    series.next("first").tell_all(readings(4, hill));
    drop(server);
    assert_eq!(database.number("SELECT COUNT(*) FROM samples"), 0);

    let _worker = Process::worker(&database);
    let learned = "SELECT COUNT(*) FROM derivations JOIN series ON id = series_id
        WHERE topic = 'lesson' AND derivations.revision = series.revision AND series.revision = 2";
    wait_until(|| database.number(learned) == 1);
    assert_eq!(database.number("SELECT readings FROM samples"), 4);
}

fn two_servers_store_each_sample_once(database: Database) {
    let servers = [(); 2].map(|()| TestServer::on(&database));
    let id = Series::create(&servers[0], with_budget(3)).id;
    thread::scope(|scope| {
        for server in servers.iter().cycle().take(4) {
            let series = Series::at(server, &id);
            scope.spawn(move || {
                for _ in 0..2 {
                    let campaign = series.next("wafer");
                    for reading in readings(3, hill) {
                        campaign.tell(reading);
                    }
                    assert_eq!(series.values(&campaign.id).len(), 3);
                    series
                        .post("/samples", json!({"history": history(1)}))
                        .expect(201);
                }
            });
        }
    });
    let series = Series::at(&servers[1], &id);
    assert_eq!(learned(&series.next("last")), "learned from 16 samples");
    assert_eq!(series.read("")["revision"], 17);
}

on_both_databases!(
    readings_join_at_the_budget_and_every_later_change_follows,
    an_end_that_only_an_ask_has_seen_counts_and_is_never_taken_back,
    a_sample_outlives_its_campaign_with_its_last_readings,
    the_worker_collects_and_learns_what_a_server_left_when_it_died,
    two_servers_store_each_sample_once,
);
