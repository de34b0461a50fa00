//! The projection of what is ruled out, and the report.

use serde_json::json;

use super::*;

/// The level of the line is `x + z`, so that any `x` from 0 to 2 suits some `z`.
fn with_a_third_parameter(server: &Client) -> Campaign {
    let mut draft = of_a_line();
    let axes = draft["domain"]["axes"].as_array_mut().unwrap();
    axes.push(json!({"name": "z", "min": -1, "max": 1}));
    let campaign = server.create(draft);
    let run = |suggestion: &Value| {
        let ([x, y], z) = (
            xy(&suggestion["point"]),
            suggestion["point"]["z"].as_f64().unwrap(),
        );
        with(
            json!({"suggestion": suggestion["id"]}),
            line_outputs([x + z, y]),
        )
    };
    campaign
        .tell(json!({"observations": campaign.suggest(12).iter().map(run).collect::<Vec<_>>()}));
    campaign
}

#[test]
fn a_projection_rules_out_only_what_no_hidden_value_makes_up_for() {
    let server = TestServer::start();
    let campaign = with_a_third_parameter(&server);
    let map = campaign.read("/map?project=z&whole=true&resolution=21");

    let [xs, ys] = ["x", "y"].map(|axis| numbers(&map["points"][axis]));
    assert_eq!(xs.len(), 21 * 21);
    for (cell, found) in numbers(&map["mean"]).into_iter().enumerate() {
        // What z cannot take off the level, and the error in the slope at an input of 2.
        let least = (((xs[cell] - 1.0).abs() - 1.0).max(0.0) + 2.0 * (ys[cell] - 2.0).abs()) / 0.1;
        assert!(
            (found - least).abs() < 0.05 + 0.01 * least,
            "{found} for {least} at {}, {}",
            xs[cell],
            ys[cell]
        );
    }
    let refused = campaign.get("/map?project=w").problem(422);
    assert!(text(&refused["detail"]).contains("x, y, z"));
    server.create(square(3)).get("/map?project=x").problem(422);
}

#[test]
fn a_picture_projects_over_what_it_neither_draws_nor_holds() {
    let server = TestServer::start();
    let campaign = with_a_third_parameter(&server);
    for (query, caption) in [
        ("", "for all values of z"),
        ("&project=x", "for all values of x"),
        ("&slice=z:0.5", "slice at z = 0.5"),
    ] {
        let picture = campaign
            .get(&format!("/map.svg?resolution=8{query}"))
            .expect(200);
        assert!(picture.text().contains(caption), "{query}");
    }
}

#[test]
fn a_report_gives_each_mode_with_its_share_and_keeps_names_as_text() {
    let server = TestServer::start();
    let name = "<b>e";
    let later = json!({"name": "later", "length": 1});
    let campaign = server.create(calibration(json!([
        experiment(name, line([4.0, 2.0])),
        later
    ])));
    let report = || campaign.get("/report.html").expect(200).text().to_owned();
    assert!(report().contains("This campaign is unfinished"));

    run(
        &campaign,
        8,
        |[x, y]| json!({"outputs": {name: line([x * x, y]), "later": [x + y]}}),
    );
    let (page, posterior) = (report(), campaign.read("/posterior"));
    let shares = numbers(&column(&posterior["modes"], "share"));
    let regions = [0, 1].map(|it| format!("Region {} ({:.0}%)", it + 1, 100.0 * shares[it]));
    let others = [
        "The calibration has converged",
        "1 output, only predicted",
        "32 runs used",
    ];
    for words in regions.iter().map(String::as_str).chain(others) {
        assert!(page.contains(words), "{words}");
    }
    assert!(!page.contains(name) && !page.contains("unfinished.</strong>"));
}
