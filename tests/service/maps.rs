//! Reading the map in its several forms, and following it.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use crate::support::*;

fn measured(server: &Client) -> Campaign {
    let campaign = server.create(square(11));
    campaign.tell_all(readings(60, hill));
    campaign
}

fn keys(object: &Value) -> Vec<&str> {
    object
        .as_object()
        .unwrap()
        .keys()
        .map(String::as_str)
        .collect()
}

#[test]
fn the_map_the_table_a_slice_and_a_prediction_agree() {
    let server = TestServer::start();
    let campaign = measured(&server);
    let (map, point) = (campaign.read("/map"), json!({"x": 3, "y": 7}));
    let (cell, mean) = (3 * 11 + 7, numbers(&map["mean"]));
    assert_eq!(
        json!({"x": map["points"]["x"][cell], "y": map["points"]["y"][cell]}),
        point
    );
    assert_abs_diff_eq!(mean[cell], hill(&point), epsilon = 0.03);

    let row = format!(
        "3,7,{},{},{},above",
        mean[cell], map["sd"][cell], map["probability"][cell]
    );
    assert_eq!(
        campaign
            .get("/map.csv")
            .text()
            .lines()
            .nth(cell + 1)
            .unwrap()
            .replace(",1,", ",1.0,"),
        row
    );
    let predicted = campaign
        .post("/predict", json!({"points": [point]}))
        .expect(200)
        .json();
    assert_abs_diff_eq!(numbers(&predicted["mean"])[0], mean[cell], epsilon = 1e-9);
    assert_abs_diff_eq!(
        numbers(&campaign.read("/map?slice=x:3")["mean"])[..],
        mean[33..44],
        epsilon = 1e-9
    );
}

#[test]
fn fields_trim_the_columns_and_confidence_adds_a_set_inside_the_target() {
    let server = TestServer::start();
    let campaign = measured(&server);
    assert_eq!(
        keys(&campaign.read("/map?fields=class,mean")),
        ["revision", "mean", "class"]
    );

    let certain = items(&campaign.read("/map?confidence=0.95")["certain"]);
    let heights = (0..121)
        .filter(|&cell| certain[cell] == true)
        .map(|cell| hill(&json!({"x": cell / 11, "y": cell % 11})));
    let heights: Vec<_> = heights.collect();
    assert!(
        heights.len() >= 20 && heights.iter().all(|&height| height > 0.5),
        "{heights:?}"
    );
}

#[test]
fn a_bad_parameter_is_named() {
    let server = TestServer::start();
    let campaign = server.create(square(3));
    for (name, value) in [
        ("fields", "maen"),
        ("confidence", "95"),
        ("slice", "z:1"),
        ("slice", "x:99"),
        ("stale", "no"),
        ("resolution", "1"),
    ] {
        assert_eq!(
            campaign.get(&format!("/map?{name}={value}")).problem(422)["parameter"],
            name
        );
    }
    campaign
        .post(
            "/predict",
            json!({"points": [{"x": 1, "y": 1}, {"x": 1, "y": "up"}]}),
        )
        .invalid_at("/points/1/y");
}

#[test]
fn resolution_sets_the_cells_of_continuous_axes_and_a_log_scale_adds_a_band() {
    let server = TestServer::start();
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 1}));
    let campaign = server.create(with(
        square(2),
        json!({"domain": {"axes": axes}, "value_scale": "log"}),
    ));
    campaign
        .post("/tell", json!({"point": {"x": 0, "y": 0}, "value": 0}))
        .invalid_at("/value");

    let map = campaign.read("/map?resolution=3");
    assert_eq!(
        json!([map["shape"], map["points"]["y"][1]]),
        json!([[3, 3], 0.5])
    );
    let [lower, median, upper] = ["lower", "mean", "upper"].map(|column| numbers(&map[column])[0]);
    assert_abs_diff_eq!((lower * upper).sqrt(), median, epsilon = 1e-9);
    campaign.get("/map?resolution=1000").problem(413);
}

#[test]
fn the_contour_follows_the_true_boundary() {
    let server = TestServer::start();
    let reply = measured(&server).get("/contour").expect(200);
    assert_eq!(reply.header("content-type"), "application/geo+json");

    let (mut pending, mut heights) = (
        vec![reply.json()["features"][0]["geometry"]["coordinates"].clone()],
        Vec::new(),
    );
    while let Some(list) = pending.pop() {
        match list[0].is_number() {
            true => heights.push(hill(&json!({"x": list[0], "y": list[1]}))),
            false => pending.extend(items(&list)),
        }
    }
    assert!(
        heights.len() > 10 && heights.iter().all(|height| (height - 0.5).abs() < 0.03),
        "{heights:?}"
    );
}

#[test]
fn the_picture_comes_as_vectors_that_can_run_no_script() {
    let server = TestServer::start();
    let campaign = measured(&server);
    campaign
        .patch("", json!({"name": "<script>温度"}))
        .expect(200);
    let reply = campaign.get("/map.svg?layer=sd").expect(200);
    assert_eq!(
        ["content-type", "content-security-policy"].map(|name| reply.header(name)),
        ["image/svg+xml", "default-src 'none'; img-src data:"]
    );

    let told = readings(60, hill);
    let above = told
        .iter()
        .filter(|told| hill(&told["point"]) > 0.5)
        .count();
    for words in [
        "&lt;script&gt;温度",
        "standard deviation",
        "widest gap between readings",
        &format!("measured above 0.5 ({above})"),
    ] {
        assert!(
            reply.text().contains(&format!(">{words}</text>")),
            "{words}"
        );
    }
    assert_eq!(
        campaign.get("/map.svg?slice=z:1").problem(422)["parameter"],
        "slice"
    );
}

#[test]
fn dashboards_that_poll_get_304_and_cause_no_fit() {
    let database = Database::sqlite();
    let server = TestServer::on(&database);
    let campaign = measured(&server);
    let tag = campaign.get("/map").header("etag").to_owned();
    let fits = campaign.read("/progress");
    let poller = campaign.with_header("If-None-Match", &tag);
    for _ in 0..10 {
        assert_eq!(poller.get("/map").expect(304).header("etag"), tag);
    }
    assert_eq!(campaign.read("/progress"), fits);
    poller.get("/map?fields=class").expect(200);

    // A server that has never seen the campaign could not load it now, and has no need to.
    database
        .execute("UPDATE domains SET spec = 'gone'")
        .unwrap();
    let other = TestServer::on(&database);
    other
        .campaign(&campaign.id)
        .with_header("If-None-Match", &tag)
        .get("/map")
        .expect(304);
}

#[test]
fn a_tell_outdates_the_map_and_an_ask_only_the_picture() {
    let server = TestServer::start();
    let campaign = server.create(square(3));
    let pollers = ["/map", "/map.png"].map(|path| {
        (
            campaign.with_header("If-None-Match", campaign.get(path).header("etag")),
            path,
        )
    });
    let statuses = || {
        pollers
            .each_ref()
            .map(|(poller, path)| poller.get(path).status)
    };

    assert_eq!(statuses(), [304, 304]);
    campaign.suggest(1);
    assert_eq!(statuses(), [304, 200]);
    campaign.tell_all(readings(1, hill));
    assert_eq!(statuses(), [200, 200]);
}

#[test]
fn the_summary_and_the_history_show_the_fit_that_a_read_waited_for() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    let told = readings(45, hill);
    for batch in told.chunks(15) {
        campaign.read("/map");
        campaign.tell_all(batch.to_vec());
    }
    let classes = items(&campaign.read("/map")["class"]);

    let state = campaign.read("");
    let undecided = classes.iter().filter(|class| *class == "undecided").count();
    assert_eq!(state["fitted_revision"], 4);
    assert_eq!(
        state["summary"]["undecided_share"],
        undecided as f64 / 121.0
    );
    let history = &campaign.read("/progress")["items"];
    assert_eq!(column(history, "observation_count"), json!([0, 15, 30, 45]));
    assert_eq!(history[3]["summary"], state["summary"]);
}

fn events_open_with_the_present_and_end_with_the_campaign(database: Database) {
    let servers = [TestServer::on(&database), TestServer::on(&database)];
    let campaign = servers[0].create(square(11));
    campaign.tell_all(readings(3, hill));
    let mut events = servers[1].campaign(&campaign.id).events();
    assert_eq!(events.next().unwrap()["revision"], 2);

    campaign.tell_all(readings(1, hill));
    let fitted = events.find(|event| event["fitted_revision"] == 3).unwrap();
    assert_eq!(
        (&fitted["observation_count"], &fitted["summary"]),
        (&json!(4), &campaign.read("")["summary"])
    );
    campaign.delete("").expect(204);
    assert_eq!(events.next(), None);
}
on_both_databases!(events_open_with_the_present_and_end_with_the_campaign);
