//! Series are stored whole or not at all, once for a key, and move between databases.

use std::thread;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use strandline::store::{Store, StoredSample};
use strandline_core::campaign::series::SampleOutline;
use uuid::Uuid;

use super::*;

fn count(database: &Database, table: &str) -> i64 {
    database.number(&format!("SELECT COUNT(*) FROM {table}"))
}

fn an_export_imports_whole_and_teaches_the_same(database: Database) {
    let source = TestServer::start();
    let series = Series::create(
        &source,
        with(lot(4), json!({"name": "温度\u{0}", "budget": 2})),
    );
    let noisy = readings(2, hill)
        .into_iter()
        .map(|one| with(one, json!({"sd": 0.1})));
    series.next("measured").tell_all(noisy.collect());
    let path = format!("/samples/{}", text(&series.samples()[0]["id"]));
    series.patch(&path, json!({"excluded": true})).expect(200);
    let file = series.read("/export");

    let server = TestServer::on(&database);
    let copy = Series::created(&server, server.post("/v1/series/import", file.clone()));
    assert_eq!(copy.read("/export"), file);
    let mut samples = series.samples();
    samples[4]["campaign"] = Value::Null;
    assert_eq!(copy.samples(), samples);
    let measured = copy.read(&format!("/samples/{}", text(&samples[4]["id"])));
    assert_eq!(measured["sds"], json!([0.1, 0.1]));
    let means = |series: &Series| series.next("next").read("/map?fields=mean")["mean"].take();
    assert_eq!(means(&copy), means(&series));
}

#[test]
fn a_damaged_or_foreign_export_is_refused() {
    let server = TestServer::start();
    let file = Series::create(&server, lot(2)).read("/export");
    let first_id = file["samples"][0]["outline"]["id"].clone();
    for (place, value, pointer) in [
        ("/version", json!(2), "/version"),
        ("/samples/1/outline/id", first_id, "/samples"),
        ("/samples/1/outline/readings", json!(3), "/samples/1"),
        ("/samples/1/table/axes/0/rows/0", json!(999), "/samples/1"),
        ("/samples/0/table/layout", json!("surface"), "/samples/0"),
    ] {
        let mut damaged = file.clone();
        *damaged.pointer_mut(place).unwrap() = value;
        server
            .post("/v1/series/import", damaged)
            .invalid_at(pointer);
    }
    let campaign = server.create(square(3)).read("/export");
    server
        .post("/v1/series/import", campaign)
        .invalid_at("/format");
    server
        .post("/v1/campaigns/import", file)
        .invalid_at("/format");
    assert_eq!(items(&server.get("/v1/series").json()["items"]).len(), 1);
}

fn deleting_a_series_takes_its_history_and_leaves_its_campaigns(database: Database) {
    let server = TestServer::on(&database);
    let keyed = server.with_header("Idempotency-Key", "lot");
    let series = Series::created(
        &server,
        keyed.post("/v1/series", with(lot(10), json!({"budget": 2}))),
    );
    let other = Series::create(&server, square(3));
    let page = server.get("/v1/series?limit=1").json();
    assert_eq!(
        (&page["items"][0]["sample_count"], &page["next"]),
        (&json!(10), &json!(series.id))
    );
    let campaign = series.next("wafer");

    series.delete("").expect(204);
    for path in ["", "/samples", "/campaigns", "/plan", "/savings", "/export"] {
        series.get(path).problem(404);
    }
    series.post("/campaigns", json!({})).problem(404);
    series
        .post("/samples", json!({"history": history(1)}))
        .problem(404);
    series.delete("").problem(404);
    assert_eq!(
        column(&server.get("/v1/series").json()["items"], "id"),
        json!([other.id])
    );
    for table in ["samples", "sample_tables", "replies"] {
        assert_eq!(count(&database, table), 0, "{table}");
    }

    assert_eq!(campaign.read("")["series"], Value::Null);
    assert_eq!(learned(&campaign), "learned from 10 samples");
    campaign.measure(2, hill);
    campaign.delete("").expect(204);
}

fn a_request_that_is_sent_twice_at_once_takes_effect_once(database: Database) {
    let server = TestServer::on(&database);
    let keyed = server.with_header("Idempotency-Key", "once");
    let twice = |path: &str, body: Value| {
        let send = || keyed.post(path, body.clone()).expect(201).json();
        thread::scope(|scope| [scope.spawn(send), scope.spawn(send)].map(|one| one.join().unwrap()))
    };
    let [first, again] = twice("/v1/series", lot(2));
    assert_eq!(first["id"], again["id"]);
    let path = format!("/v1/series/{}", text(&first["id"]));
    let [first, again] = twice(&format!("{path}/samples"), json!({"history": history(3)}));
    assert_eq!(first, again);
    let [first, again] = twice(&format!("{path}/campaigns"), json!({"name": "wafer"}));
    assert_eq!(first, again);
    let counts = ["series", "samples", "campaigns"].map(|table| count(&database, table));
    assert_eq!(counts, [1, 5, 1]);
    keyed.post("/v1/series", lot(1)).problem(422);
}

fn samples_whose_adding_was_cut_short_are_never_seen_and_are_swept_away(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, lot(1));
    let (id, now) = (series.id.parse().unwrap(), Timestamp::now());
    let unreadable = |_| StoredSample {
        outline: SampleOutline {
            id: Uuid::now_v7(),
            name: None,
            created_at: now,
            readings: 1,
            excluded: false,
            figures: None,
        },
        table: "x".repeat(100_000),
    };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let store = runtime.block_on(Store::connect(&database.url)).unwrap();
    let batch = Vec::from_iter((0..20).map(unreadable));
    runtime
        .block_on(store.stage_samples(id, Uuid::new_v4(), &batch))
        .unwrap();

    assert_eq!(series.read("")["sample_count"], 1);
    assert_eq!(items(&series.samples()).len(), 1);
    assert_eq!(items(&series.read("/export")["samples"]).len(), 1);
    for (hours, left) in [(1, 21), (24, 1)] {
        let later = now + SignedDuration::from_hours(hours);
        runtime.block_on(store.sweep(later)).unwrap();
        assert_eq!(count(&database, "sample_tables"), left);
    }

    // As a crash leaves a series whose deletion had begun.
    assert!(runtime.block_on(store.withdraw_series(id)).unwrap());
    runtime.block_on(store.sweep(now)).unwrap();
    assert_eq!(
        count(&database, "series") + count(&database, "sample_tables"),
        0
    );
    runtime.block_on(store.close());
}

on_both_databases!(
    an_export_imports_whole_and_teaches_the_same,
    deleting_a_series_takes_its_history_and_leaves_its_campaigns,
    a_request_that_is_sent_twice_at_once_takes_effect_once,
    samples_whose_adding_was_cut_short_are_never_seen_and_are_swept_away,
);
