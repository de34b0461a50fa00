//! The end of a campaign, and the answer that it gives.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use crate::support::*;

/// Measures until a stop is advised, and gives the summary then.
fn finish(campaign: &Campaign, surface: impl Fn(&Value) -> f64) -> Value {
    loop {
        let asked = campaign.ask(json!({}));
        let (stop, suggestion) = (&asked["stop"], &asked["suggestions"][0]);
        assert_eq!(stop["recommended"], items(&stop["waiting_for"]).is_empty());
        if stop["recommended"] == true {
            let summary = settled(campaign);
            assert_eq!(&summary["stop"], stop);
            return summary;
        }
        campaign
            .tell(json!({"suggestion": suggestion["id"], "value": surface(&suggestion["point"])}));
    }
}

fn settled(campaign: &Campaign) -> Value {
    campaign.read("/map?fields=class");
    campaign.read("")["summary"].clone()
}

fn codes(summary: &Value) -> Value {
    column(&summary["stop"]["waiting_for"], "code")
}

fn holds(interval: &Value, truth: f64) -> bool {
    (numbers(interval)[0] - 1e-9..=numbers(interval)[1] + 1e-9).contains(&truth)
}

#[test]
fn a_campaign_with_default_settings_ends_with_its_share_and_area() {
    let server = TestServer::start();
    let axes = ["x", "y"]
        .map(|name| json!({"name": name, "min": 0, "max": 10, "step": 0.5, "unit": "mm"}));
    let campaign = server.create(with(square(2), json!({"domain": {"axes": axes}})));
    assert_eq!(
        codes(&settled(&campaign)),
        json!(["readings", "accuracy", "search"])
    );

    let summary = finish(&campaign, hill);
    assert_eq!(summary["stop"]["reason"], "target_f1");
    let cells = (0..441)
        .map(|cell| json!({"x": f64::from(cell / 21) / 2.0, "y": f64::from(cell % 21) / 2.0}));
    let inside = cells.filter(|cell| hill(cell) > 0.5).count() as f64;
    assert!(
        holds(&summary["target_share_interval"], inside / 441.0),
        "{summary}"
    );
    assert!(
        holds(&summary["target_area_interval"], inside / 4.0),
        "{summary}"
    );
    // By hand: a disc whose squared radius is 15 ln 2.
    assert_abs_diff_eq!(
        summary["target_area"].as_f64().unwrap(),
        32.7,
        epsilon = 2.0
    );
    assert_eq!(
        json!([summary["area_unit"], summary["verdict"]]),
        json!(["mm²", null])
    );
}

#[test]
fn a_verdict_follows_the_requirement_and_survives_an_export() {
    let server = TestServer::start();
    let terms = json!({"require": {"share_at_most": 0.7}, "smallest_feature": {"x": 8, "y": 9}, "unit": "nm"});
    let campaign = server.create(with(square(11), terms.clone()));
    assert_eq!(settled(&campaign)["verdict"], Value::Null);
    // The hill covers a quarter of the square.
    let summary = finish(&campaign, hill);
    assert_eq!(
        json!([summary["verdict"], summary["stop"]["reason"]]),
        json!(["pass", "verdict"])
    );
    assert_eq!(summary["smallest_feature"], json!({"x": 8.0, "y": 9.0}));

    let copy = server.created(server.post("/v1/campaigns/import", campaign.read("/export")));
    assert_eq!(settled(&copy), summary);
    assert_eq!(copy.read("")["unit"], "nm");

    campaign
        .patch("", json!({"require": {"share_at_least": 0.7}}))
        .expect(200);
    assert_eq!(settled(&campaign)["verdict"], "fail");
    campaign
        .patch("", json!({"smallest_feature": 2}))
        .expect(200);
    let summary = settled(&campaign);
    assert_eq!(
        json!([summary["verdict"], codes(&summary)]),
        json!([null, ["search"]])
    );
}

#[test]
fn terms_that_make_no_sense_are_refused_with_the_cause() {
    let server = TestServer::start();
    let cases = [
        (
            json!({"require": {"share_at_least": 85}}),
            "/require",
            "85% as 0.85",
        ),
        (
            json!({"require": {"yield": 0.8}}),
            "/require",
            "share_at_least",
        ),
        (
            json!({"smallest_feature": 0}),
            "/smallest_feature",
            "above 0",
        ),
        (
            json!({"smallest_feature": {"x": -1}}),
            "/smallest_feature/x",
            "above 0",
        ),
        (
            json!({"smallest_feature": {"z": 1}}),
            "/smallest_feature/z",
            "x, y",
        ),
        (
            json!({"smallest_feature": "5 mm"}),
            "/smallest_feature",
            "a width",
        ),
    ];
    for (terms, pointer, cause) in cases {
        let detail = server
            .post("/v1/campaigns", with(square(3), terms))
            .invalid_at(pointer);
        assert!(detail.contains(cause), "{detail}");
    }
}

#[test]
fn a_used_budget_waits_for_nothing_and_gives_no_verdict() {
    let server = TestServer::start();
    let campaign = server.create(with(
        square(11),
        json!({"budget": 4, "require": {"share_at_most": 0.9}}),
    ));
    campaign.measure(4, hill);
    let summary = settled(&campaign);
    assert_eq!(
        summary["stop"],
        json!({"recommended": true, "reason": "budget", "waiting_for": []})
    );
    assert_eq!(summary["verdict"], Value::Null);
}
