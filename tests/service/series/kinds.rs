//! Series of several outcomes, with limits.

use super::*;

/// A long table of surveys, in each of which zinc is a little higher.
fn surveys(count: usize) -> String {
    let mut file = "survey,x,y,lead,zinc\n".to_owned();
    for survey in 0..count {
        for reading in readings(121, hill) {
            let (point, read) = (&reading["point"], assay(&reading["point"]));
            let zinc = read["zinc"].as_f64().unwrap() + 0.3 * survey as f64;
            file += &format!(
                "s{survey},{},{},{},{zinc}\n",
                point["x"],
                point["y"],
                cell(&read["lead"])
            );
        }
    }
    file
}

fn site(server: &Client, count: usize) -> Series {
    let (file, outcomes) = (surveys(count), metals()["outcomes"].to_string());
    Series::created(
        server,
        server.post_form(
            "/v1/series",
            &[
                ("@history", &file),
                ("sample", "survey"),
                ("outcomes", &outcomes),
                ("seed", "1"),
            ],
        ),
    )
}

#[test]
fn a_series_learns_each_outcome_and_judges_them_together() {
    let server = TestServer::start();
    let series = site(&server, 5);
    let clean = readings(121, hill)
        .iter()
        .filter(|reading| is_clean(&reading["point"]))
        .count();
    assert_eq!(column(&series.samples(), "readings"), json!(vec![121; 5]));
    assert_eq!(
        numbers(&column(&series.samples(), "share")),
        [clean as f64 / 121.0; 5]
    );
    assert_eq!(items(&series.read("/plan?count=3")["points"]).len(), 3);

    let campaign = series.next("today");
    assert_eq!(
        column(&campaign.read("")["priors"], "outcomes"),
        json!([["lead"], ["zinc"]])
    );
    assert!(wrong_share(&campaign.read("/map"), is_clean) < 0.02);
    campaign.tell_all(vec![
        json!({"point": {"x": 0, "y": 0}, "values": {"lead": "<20", "zinc": 1}}),
        json!({"point": {"x": 4, "y": 6}, "values": {"zinc": 41}}),
    ]);
    campaign.patch("", json!({"budget": 2})).expect(200);
    assert_eq!(series.samples()[5]["readings"], 2);
    let copy = Series::created(
        &server,
        server.post("/v1/series/import", series.read("/export")),
    );
    let sample = copy.read(&format!("/samples/{}", campaign.id));
    assert_eq!(sample["points"], json!({"x": [0, 4], "y": [0, 6]}));
    assert_eq!(
        sample["values"],
        json!({"lead": ["<20", null], "zinc": [1.0, 41.0]})
    );
    let added = copy
        .send("POST", "/samples?outcome=zinc", "x,y,ppm\n0,0,2\n4,6,43\n")
        .expect(201)
        .json();
    let alone = copy.read(&format!("/samples/{}", text(&added["samples"][0])));
    assert_eq!(alone["values"], json!({"zinc": [2.0, 43.0]}));
}

#[test]
fn a_limit_counts_only_for_a_side_that_it_settles() {
    let server = TestServer::start();
    let grid = json!({"axes": [{"name": "x", "values": [0, 1, 2, 3, 4]}], "values": ["<5", "<20", 3, ">10", ">8"]});
    let series = Series::create(
        &server,
        json!({"threshold": 10, "side": "below", "history": [{"grid": grid}]}),
    );
    // By hand: two are below 10, one is not, and `<20` and `>8` could be either.
    let sample = &series.samples()[0];
    assert_eq!(numbers(&sample["share_interval"]), [0.4, 0.8]);
    assert_eq!(
        series.read(&format!("/samples/{}", text(&sample["id"])))["values"],
        json!(["<5", "<20", 3.0, ">10", ">8"])
    );
}

#[test]
fn the_replay_is_of_all_outcomes() {
    let server = TestServer::start();
    let sample = |shift: f64| {
        let read = |x: u32| json!({"point": {"x": x}, "values": {"lead": if x < 4 { json!("<20") } else { json!(5.0 * f64::from(x) + shift) }, "zinc": 87.0 - 5.0 * f64::from(x) + shift}});
        json!({"points": Vec::from_iter((0..20).map(read))})
    };
    let series = Series::create(
        &server,
        json!({"outcomes": metals()["outcomes"], "history": [sample(0.5), sample(1.0), sample(1.5)]}),
    );
    let first = &series.read("/savings")["steps"][0];
    // Both hold only from 5 to 11, which takes the history of each to know.
    assert_eq!(first["series"], 0.0);
    assert!(first["no_prior"].as_f64().unwrap() > 0.3, "{first}");
}

#[test]
fn what_a_series_cannot_take_is_refused_by_name() {
    let server = TestServer::start();
    let create = |draft: Value| server.post("/v1/series", draft);
    assert!(
        create(json!({"domain": grid(3), "type": "pass_fail"}))
            .invalid_at("/type")
            .contains("pass_fail")
    );
    let mut draft = metals();
    draft["outcomes"][0]["priors"] = json!([{"points": readings(3, hill)}]);
    assert!(create(draft).invalid_at("/outcomes").contains("history"));
    let misspelt =
        json!([{"points": [{"point": {"x": 0, "y": 0}, "values": {"lead": 1, "zink": 2}}]}]);
    assert!(
        create(with(metals(), json!({"history": misspelt})))
            .invalid_at("/history/0")
            .contains("zink")
    );

    let series = site(&server, 2);
    let wide = series
        .send(
            "POST",
            "/samples?sample=columns",
            "x,y,lead,zinc\n0,0,1,2\n5,5,3,4\n",
        )
        .problem(422);
    assert!(
        text(&wide["detail"]).contains("both outcomes and samples"),
        "{wide}"
    );
    series
        .patch(
            "",
            json!({"outcomes": [{"name": "lead", "type": "pass_fail"}]}),
        )
        .invalid_at("/type");
    let renamed = series.patch(
        "",
        json!({"outcomes": [{"name": "tin", "threshold": 1, "side": "below"}]}),
    );
    assert!(text(&renamed.problem(422)["detail"]).contains("excluded first"));
}
