//! Creating a series from JSON and from files, adding to it and changing it.

use serde_json::{Value, json};

use super::*;

const TARGET: [(&str, &str); 2] = [("threshold", "4"), ("side", "above")];

fn points(rows: &[[f64; 3]]) -> Value {
    let points = rows
        .iter()
        .map(|[x, y, value]| json!({"point": {"x": x, "y": y}, "value": value}));
    json!({"points": Vec::from_iter(points)})
}

fn from_history(history: Value) -> Value {
    json!({"threshold": 4, "side": "above", "history": history})
}

#[test]
fn a_series_chooses_its_acquisition_unless_one_is_named() {
    let server = TestServer::start();
    for (given, name) in [
        (json!({}), "auto"),
        (json!({"acquisition": {"explore": false}}), "auto"),
        (json!({"acquisition": {"name": "straddle"}}), "straddle"),
    ] {
        let series = Series::create(&server, with(square(3), given));
        assert_eq!(series.next("a").read("")["acquisition"]["name"], name);
        let kept = series.patch("", json!({"beta": 2})).expect(200).json();
        assert_eq!(kept["acquisition"]["name"], name);
        let reset = series.patch("", json!({"acquisition": null})).json();
        assert_eq!(reset["acquisition"]["name"], "auto");
    }
}

#[test]
fn the_domain_comes_from_all_the_samples_sites_with_near_ones_made_one() {
    let server = TestServer::start();
    let history = json!([
        points(&[[34.648, 1.0, 3.0], [30.0, 7.0, 5.0], [31.5, 2.2, 4.5]]),
        points(&[
            [34.6483, 1.0, 2.0],
            [30.0, 7.0, 6.0],
            [39.0, 3.0, 1.0],
            [36.0, 9.0, 7.0]
        ]),
        points(&[[39.0, 3.0, 2.0], [36.0, 9.0, 8.0]]),
    ]);
    let state = Series::create(&server, from_history(history)).read("");
    assert_eq!(state["domain_from"], "points");
    let xs = column(&state["domain"]["candidates"], "x");
    assert_eq!(numbers(&xs), [34.6483, 30.0, 39.0, 36.0, 31.5]);

    let grids = Series::create(&server, from_history(json!(super::history(2)))).read("");
    assert_eq!(grids["domain_from"], "lattice");
    assert_eq!(grids["cell_count"], 121);
}

#[test]
fn a_form_takes_a_file_a_column_a_group_of_rows_or_a_block_for_each_sample() {
    let server = TestServer::start();
    let files = ["1,2,3,4", "2,3,4,5", "3,4,5,9"].map(|values| {
        let rows = ["0,0", "0,1", "1,0", "1,1"]
            .into_iter()
            .zip(values.split(','));
        Vec::from_iter(rows.map(|(site, value)| format!("{site},{value}\n")))
    });
    let tables = files
        .clone()
        .map(|rows| format!("x,y,thickness\n{}", rows.concat()));
    let long = (files.iter().zip(["a", "b", "c"]))
        .flat_map(|(rows, wafer)| rows.iter().map(move |row| format!("{wafer},{row}")));
    let long = format!("wafer,x,y,thickness\n{}", long.collect::<String>());
    let wide = "x,y,slot1,slot2,slot3\n0,0,1,2,3\n0,1,2,3,4\n1,0,3,4,5\n1,1,4,5,9\n";
    let blocks = tables.join("\n");
    for parts in [
        Vec::from_iter(tables.iter().map(|table| ("@history", table.as_str()))),
        vec![("@history", wide)],
        vec![("@history", &long), ("sample", "wafer")],
        vec![("@history", &blocks)],
    ] {
        let form = [&parts[..], &TARGET].concat();
        let series = Series::created(&server, server.post_form("/v1/series", &form));
        let samples = series.samples();
        // Only the last value of the second, and the last two of the third, pass 4.
        assert_eq!(numbers(&column(&samples, "share")), [0.0, 0.25, 0.5]);
        assert_eq!(series.values(text(&samples[2]["id"])), [3.0, 4.0, 5.0, 9.0]);

        series.post_form("/samples", &parts).expect(201);
        assert_eq!(series.read("")["sample_count"], 6);
    }
}

#[test]
fn a_form_may_have_a_file_for_each_of_hundreds_of_samples() {
    let server = TestServer::start();
    let files = vec![("@history", "x,value\n0,1\n1,2\n2,5\n"); 300];
    let reply = server.post_form("/v1/series", &[&files[..], &TARGET].concat());
    assert_eq!(reply.expect(201).json()["sample_count"], 300);
}

#[test]
fn a_table_sent_as_the_body_is_a_sample_with_the_name_that_is_given() {
    let server = TestServer::start();
    let series = Series::create(&server, square(3));
    let table = "y,x,value\n0,1,0.25\n2,2,0.75\n";
    let added = series.send("POST", "/samples?name=slot%207.5", table);
    let id = added.expect(201).json()["samples"][0].take();
    let sample = series.read(&format!("/samples/{}", text(&id)));
    assert_eq!(sample["name"], "slot 7.5");
    assert_eq!(sample["points"], json!({"x": [1, 2], "y": [0, 2]}));
    assert_eq!(sample["values"], json!([0.25, 0.75]));

    let wide = "x,y,a1,a2,a3\n0,0,1,2,3\n1,1,2,3,4\n";
    let refused = series.send("POST", "/samples?name=one", wide).problem(422);
    assert_eq!(refused["parameter"], "name");
}

#[test]
fn a_campaign_as_a_sample_gives_its_readings_and_not_its_surface() {
    let server = TestServer::start();
    let earlier = server.create(with(square(11), json!({"name": "pilot"})));
    let named = json!({"history": [{"campaign": earlier.id}]});
    let draft = with(square(11), named.clone());
    let refusal = server.post("/v1/series", draft.clone());
    assert!(
        refusal
            .invalid_at("/history/0/campaign")
            .contains("no readings")
    );

    earlier.tell_all(readings(7, hill));
    let series = Series::create(&server, draft);
    let sample = &series.samples()[0];
    assert_eq!(
        (&sample["name"], &sample["readings"]),
        (&json!("pilot"), &json!(7))
    );

    let own = series.next("own");
    own.tell_all(readings(3, hill));
    let twice = series.post("/samples", json!({"history": [{"campaign": own.id}]}));
    assert!(
        twice
            .invalid_at("/history/0/campaign")
            .contains("one of the series")
    );
}

#[test]
fn what_a_series_cannot_take_is_refused_by_name_and_nothing_is_stored() {
    let server = TestServer::start();
    let good = points(&[[0.0, 0.0, 1.0], [1.0, 1.0, 2.0]]);
    let other_axes = json!({"name": "odd", "points": [{"point": {"u": 1}, "value": 1}]});
    let negative = points(&[[0.0, 0.0, -1.0]]);
    for (more, pointer, cause) in [
        (json!({"kind": "calibration"}), "/kind", "level set"),
        (json!({"priors": [good]}), "/priors", "history"),
        (json!({"colour": 1}), "/colour", "unknown field"),
        (
            json!({"model": {"transfer": "diff_gp"}}),
            "/model/transfer",
            "diff_gp",
        ),
        (json!({"domain": null}), "/domain", "history"),
        (
            json!({"history": [good, other_axes]}),
            "/history/1",
            "`odd`",
        ),
        (
            json!({"domain": null, "history": [good, other_axes]}),
            "/history/1",
            "`u`",
        ),
        (
            json!({"history": [{"name": "empty"}]}),
            "/history/0",
            "points",
        ),
        (
            json!({"value_scale": "log", "history": [good, negative]}),
            "/history/1",
            "positive",
        ),
    ] {
        let refusal = server.post("/v1/series", with(square(3), more));
        let detail = refusal.invalid_at(pointer);
        assert!(detail.contains(cause), "{detail}");
    }
    assert_eq!(server.get("/v1/series").json()["items"], json!([]));

    let series = Series::create(&server, square(3));
    let mixed = json!({"history": [good, other_axes]});
    series.post("/samples", mixed).invalid_at("/history/1");
    series
        .post("/samples", json!({"history": []}))
        .invalid_at("/history");
    assert_eq!(series.read("")["sample_count"], 0);
}

#[test]
fn a_series_holds_five_thousand_samples_with_those_under_way_and_no_more() {
    let server = TestServer::start();
    let copies = |count| json!({"history": vec![points(&[[0.0, 0.0, 1.0]]); count]});
    let refused = server.post("/v1/series", with(square(3), copies(5001)));
    assert_eq!(refused.problem(413)["pointer"], "/history");

    let series = Series::create(&server, square(3));
    let last = series.next("last");
    series.post("/samples", copies(5000)).problem(413);
    last.delete("").expect(204);
    series.post("/samples", copies(5000)).expect(201);
    series.post("/samples", copies(1)).problem(413);
    series.post("/campaigns", json!({})).problem(413);
    assert_eq!(server.get("/v1/campaigns").json()["items"], json!([]));
}

#[test]
fn a_sample_or_a_history_of_too_many_sites_is_refused() {
    let server = TestServer::start();
    let line = |from: usize, count: usize| {
        let axis = json!({"name": "x", "values": Vec::from_iter(from..from + count)});
        json!({"grid": {"axes": [axis], "values": vec![1; count]}})
    };
    for (history, pointer) in [
        (json!([line(0, 25_001)]), "/history/0"),
        (json!([line(0, 15_000), line(20_000, 15_000)]), "/history"),
    ] {
        let refused = server.post("/v1/series", from_history(history));
        assert_eq!(refused.problem(413)["pointer"], pointer);
    }
}

fn a_change_reaches_later_campaigns_and_never_strands_a_sample(database: Database) {
    let server = TestServer::on(&database);
    let history = json!([with(
        points(&[[0.0, 0.0, -1.0], [2.0, 1.0, 3.0]]),
        json!({"name": "dip"})
    )]);
    let series = Series::create(&server, with(square(3), json!({"history": history})));
    let before = series.next("before");
    let changes = json!({"threshold": 2, "domain": grid(4)});
    assert_eq!(
        series.patch("", changes).expect(200).json()["cell_count"],
        16
    );
    let after = series.next("after").read("");
    assert_eq!(
        (&after["threshold"], &after["cell_count"]),
        (&json!(2.0), &json!(16))
    );
    assert_eq!(before.read("")["threshold"], 0.5);

    let log = json!({"value_scale": "log"});
    assert!(
        series
            .patch("", log.clone())
            .invalid_at("")
            .contains("`dip`")
    );
    series
        .patch("", json!({"history": []}))
        .invalid_at("/history");
    series.patch("", json!({"seed": 2})).invalid_at("/seed");
    let dip = format!("/samples/{}", text(&series.samples()[0]["id"]));
    series.patch(&dip, json!({"excluded": true})).expect(200);
    series.patch("", log).expect(200);

    series.patch(&dip, json!({"excluded": false})).expect(200);
    assert_eq!(series.samples()[0]["used"], false);
    assert_eq!(series.next("log").read("")["priors"], json!([]));
}

on_both_databases!(a_change_reaches_later_campaigns_and_never_strands_a_sample);
