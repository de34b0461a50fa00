//! What a series says of its samples, and of how to measure the next.

use serde_json::{Value, json};

use super::*;

#[test]
fn a_full_scan_is_counted_and_judged_and_a_strange_one_is_flagged() {
    let server = TestServer::start();
    let strange = |point: &Value| (1.3 * xy(point)[0]).sin() * (1.7 * xy(point)[1]).cos();
    let mut history = history(15);
    history.push(json!({"name": "=odd", "points": readings(121, strange)}));
    let asked = json!({"history": history, "require": {"share_at_least": 0.25}});
    let series = Series::create(&server, with(square(11), asked));
    let samples = items(&series.samples());
    for (sample, sent) in samples.iter().zip(&history) {
        let values = numbers(&column(&sent["points"], "value"));
        let share = values.iter().filter(|&&value| value > 0.5).count() as f64 / 121.0;
        assert_eq!(sample["share_interval"], json!([share, share]));
        assert_eq!(
            sample["verdict"],
            if share >= 0.25 { "pass" } else { "fail" }
        );
    }
    assert_eq!(samples[15]["unusual"], true);
    assert_eq!(samples[7]["unusual"], false);
    assert_eq!(series.read("")["samples"], json!(samples));

    let table = series.get("/samples.csv").expect(200);
    let rows = Vec::from_iter(table.text().lines());
    let header = "sample,name,created_at,campaign,readings,share,share_low,share_high,verdict,unusual,excluded,used";
    assert_eq!((rows[0], rows.len()), (header, 17));
    assert!(
        rows[16].contains(",'=odd,") && rows[16].ends_with(",true,false,true"),
        "{}",
        rows[16]
    );
}

fn an_excluded_sample_is_not_learned_from_until_it_is_included(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, lot(4));
    let path = format!("/samples/{}", text(&series.samples()[1]["id"]));
    let means = || series.next("wafer").read("/map?fields=mean")["mean"].take();
    let with_all = means();

    let excluded = series
        .patch(&path, json!({"excluded": true}))
        .expect(200)
        .json();
    assert_eq!(
        (&excluded["excluded"], &excluded["used"]),
        (&json!(true), &json!(false))
    );
    let state = series.read("");
    assert_eq!(
        (&state["revision"], &state["excluded_count"]),
        (&json!(2), &json!(1))
    );
    let mut others = history(4);
    others.remove(1);
    let without = Series::create(&server, with(square(11), json!({"history": others})));
    assert_eq!(
        means(),
        without.next("wafer").read("/map?fields=mean")["mean"]
    );
    assert_ne!(means(), with_all);

    series.patch(&path, json!({"excluded": false})).expect(200);
    assert_eq!(means(), with_all);
    let missing = format!("/samples/{}", series.id);
    series
        .patch(&missing, json!({"excluded": true}))
        .problem(404);
}

fn a_deleted_sample_is_gone_for_good_unless_its_campaign_is_there(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, with(lot(3), json!({"budget": 2})));
    let campaign = series.next("measured");
    campaign.tell_all(readings(2, hill));
    let samples = series.samples();
    let [uploaded, measured] = [1, 3].map(|at| format!("/samples/{}", text(&samples[at]["id"])));

    series.delete(&uploaded).expect(204);
    series.delete(&uploaded).problem(404);
    let refused = series.delete(&measured).problem(409);
    assert!(text(&refused["detail"]).contains("delete the campaign"));
    assert_eq!(learned(&campaign), "learned from 3 samples");
    campaign.delete("").expect(204);
    series.delete(&measured).expect(204);

    assert_eq!(
        column(&series.samples(), "name"),
        json!(["slot 0", "slot 2"])
    );
    assert_eq!(learned(&series.next("later")), "learned from 2 samples");
    assert_eq!(database.number("SELECT COUNT(*) FROM sample_tables"), 2);
}

fn a_series_is_sent_again_only_when_something_in_it_has_changed(database: Database) {
    let server = TestServer::on(&database);
    let series = Series::create(&server, with(lot(2), json!({"budget": 2})));
    let changed_by = |change: &mut dyn FnMut()| {
        // Once its samples are listed, nothing is left to be fitted or learned.
        series.samples();
        let holder = series.with_header("If-None-Match", series.get("").header("etag"));
        holder.get("").expect(304);
        change();
        holder.get("").expect(200).json()
    };
    let mut begun = None;
    let state = changed_by(&mut || begun = Some(series.next("first")));
    assert_eq!(state["campaigns_under_way"], 1);
    let campaign = begun.unwrap();
    let state = changed_by(&mut || {
        campaign.tell_all(readings(2, hill));
        series.samples();
    });
    assert_eq!(state["samples"][2]["readings"], 2);
    let state = changed_by(&mut || drop(campaign.patch("", json!({"name": "new"})).expect(200)));
    assert_eq!(state["samples"][2]["name"], "new");
    let state = changed_by(&mut || drop(campaign.delete("").expect(204)));
    assert_eq!(state["samples"][2]["campaign"], Value::Null);
    let state = changed_by(&mut || drop(series.patch("", json!({"budget": 3})).expect(200)));
    assert_eq!(state["budget"], 3);
}

#[test]
fn a_list_of_samples_comes_in_pages_and_is_not_sent_again_until_it_changes() {
    let server = TestServer::start();
    let series = Series::create(&server, lot(3));
    let first = series.read("/samples?limit=2");
    assert_eq!(column(&first["items"], "name"), json!(["slot 0", "slot 1"]));
    let rest = series.read(&format!("/samples?after={}", text(&first["next"])));
    assert_eq!(
        (column(&rest["items"], "name"), &rest["next"]),
        (json!(["slot 2"]), &Value::Null)
    );

    let holder = series.with_header("If-None-Match", series.get("/samples").header("etag"));
    holder.get("/samples").expect(304);
    series.patch("", json!({"threshold": 0.7})).expect(200);
    holder.get("/samples").expect(200);
}

#[test]
fn a_plan_has_distinct_sites_and_more_of_them_leave_less_wrong() {
    let server = TestServer::start();
    let series = Series::create(&server, lot(8));
    let [few, usual] = ["/plan?count=2", "/plan"].map(|path| series.read(path));
    assert_eq!(distinct(&items(&usual["points"])), 13);
    assert!(usual["wrong_share"].as_f64().unwrap() < few["wrong_share"].as_f64().unwrap());

    let rows = items(&few["points"])
        .into_iter()
        .map(|point| format!("{},{},\n", point["x"], point["y"]));
    let table = series.get("/plan.csv?count=2").expect(200);
    assert_eq!(
        table.text(),
        format!("x,y,value\n{}", rows.collect::<String>())
    );
    for count in [0, 385] {
        let refused = series.get(&format!("/plan?count={count}")).problem(422);
        assert_eq!(refused["parameter"], "count");
    }
    let unlearned = Series::create(&server, square(11)).read("/plan?count=4");
    assert_eq!(distinct(&items(&unlearned["points"])), 4);
}

#[test]
fn with_travel_the_same_plan_comes_as_a_short_route() {
    let server = TestServer::start();
    let series = Series::create(&server, lot(8));
    let sites = || Vec::from_iter(items(&series.read("/plan")["points"]).iter().map(xy));
    let by_worth = sites();
    let travel = json!({"travel": {"speed": {"x": 1}, "reading_seconds": 1}});
    series.patch("", travel).expect(200);
    let route = sites();
    assert!(route.len() == 13 && by_worth.iter().all(|site| route.contains(site)));
    // With y free, the shortest route is one sweep along x.
    let xs = || route.iter().map(|site| site[0]);
    assert!(xs().is_sorted() || xs().rev().is_sorted(), "{route:?}");
    assert_ne!(route, by_worth);
}

#[test]
fn savings_need_full_samples_and_are_replayed_once_for_a_revision() {
    let database = Database::sqlite();
    let server = TestServer::on(&database);
    let series = Series::create(&server, square(11));
    let refused = series.get("/savings").problem(422);
    assert!(text(&refused["detail"]).contains("too few samples"));

    let sparse = [0.9, 1.0, 1.1, 1.2].map(|height| json!({"points": readings(24, wafer(height))}));
    series
        .post("/samples", json!({"history": sparse}))
        .expect(201);
    let savings = series.read("/savings");
    assert_eq!(savings["samples"], 4);
    let start = &savings["steps"][1];
    assert!(
        start["series"].as_f64().unwrap() < start["no_prior"].as_f64().unwrap(),
        "{savings}"
    );

    let mark = r#"UPDATE derivations SET record = replace(record, '"samples":4', '"samples":44')
        WHERE topic = 'savings'"#;
    database.execute(mark).unwrap();
    assert_eq!(series.read("/savings")["samples"], 44);
}

on_both_databases!(
    an_excluded_sample_is_not_learned_from_until_it_is_included,
    a_deleted_sample_is_gone_for_good_unless_its_campaign_is_there,
    a_series_is_sent_again_only_when_something_in_it_has_changed,
);
