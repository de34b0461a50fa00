//! Domains that come from a prior, and points told on them.

use serde_json::{Value, json};

use crate::support::*;

fn upload(server: &Client, prior: &str, more: &[(&str, &str)]) -> Reply {
    let form = [("@prior", prior), ("threshold", "0.5"), ("side", "above")];
    server.post_form("/v1/campaigns", &[&form, more].concat())
}

/// A centre, and rings of 5, 7 and 12 sites.
fn polar_wafer() -> String {
    let mut rows = vec!["r,theta,value\n0,0,0".to_owned()];
    for (radius, sites) in [(30, 5), (60, 7), (90, 12)] {
        let angles = (0..sites).map(|site| f64::from(site) * 360.0 / f64::from(sites));
        rows.extend(angles.map(|angle| format!("{radius},{angle},{}", angle.to_radians().cos())));
    }
    rows.join("\n")
}

fn stored_points(campaign: &Campaign) -> Value {
    column(&campaign.read("/observations")["items"], "point")
}

#[test]
fn a_prior_with_an_angle_offers_choices_that_work() {
    let server = TestServer::start();
    let choices = upload(&server, &polar_wafer(), &[]).problem(422)["choices"].clone();
    assert_eq!(column(&choices, "value"), json!(["theta:360", "none"]));

    let last_angles = items(&choices).into_iter().map(|choice| {
        let field = [(text(&choice["parameter"]), text(&choice["value"]))];
        let campaign = server.created(upload(&server, &polar_wafer(), &field));
        let map = campaign.read("/map?resolution=36&slice=r:90");
        numbers(&map["points"]["theta"])
            .into_iter()
            .fold(0.0, f64::max)
    });
    assert_eq!(last_angles.collect::<Vec<_>>(), [350.0, 330.0]);
    upload(&server, &polar_wafer(), &[("period", "phi:360")]).invalid_at("/period");
    upload(&server, &polar_wafer(), &[("period", "360")]).invalid_at("/period");
}

#[test]
fn a_longitude_that_goes_round_wraps_unasked() {
    let server = TestServer::start();
    let prior = "lon,value\n-180,1\n-90,0\n0,0\n90,0\n180,1";
    let campaign = server.created(upload(&server, prior, &[]));
    assert_eq!(
        campaign.read("/map")["points"]["lon"],
        json!([-180, -90, 0, 90])
    );
}

#[test]
fn a_period_survives_export_and_import() {
    let server = TestServer::start();
    let axes = json!([{"name": "t", "min": 0, "max": 360, "step": 10, "period": 360}]);
    let first = server.create(with(square(2), json!({"domain": {"axes": axes}})));
    first.tell(json!({"point": {"t": 370}, "value": 1}));
    let second = server.created(server.post("/v1/campaigns/import", first.read("/export")));
    second.tell(json!({"point": {"t": -10}, "value": 1}));

    assert_eq!(stored_points(&second), json!([{"t": 10}, {"t": 350}]));
    assert_eq!(second.read("")["candidate_count"], 36);
}

#[test]
fn a_calibration_refuses_a_period() {
    let axes = json!([{"name": "phase", "min": 0, "max": 360, "period": 360}]);
    let draft = json!({"kind": "calibration", "domain": {"axes": axes}});
    let server = TestServer::start();
    server
        .post("/v1/campaigns", draft)
        .invalid_at("/domain/axes/0/period");
}

#[test]
fn a_grid_with_few_values_gives_only_their_cells() {
    let server = TestServer::start();
    let axes = ["x", "y"].map(|name| json!({"name": name, "values": [1, 2, 3]}));
    let values = json!([[1, null, null], [null, null, 2], [null, 3, null]]);
    let priors = json!([{"grid": {"axes": axes, "values": values}}]);
    let campaign = server.create(json!({"priors": priors, "threshold": 2, "side": "above"}));
    assert_eq!(
        campaign.read("/map")["points"],
        json!({"x": [1, 2, 3], "y": [1, 3, 2]})
    );
}

#[test]
fn a_list_of_scattered_wells_gives_only_those_wells() {
    let server = TestServer::start();
    let campaign = server.created(upload(&server, "well,value\nA1,0\nC7,1\nH2,0\nE12,1", &[]));
    let wells = json!({"row": [1, 3, 5, 8], "column": [1, 7, 12, 2]});
    assert_eq!(campaign.read("/map")["points"], wells);
}

#[test]
fn a_told_recipe_must_add_up_and_is_stored_with_the_domains_label() {
    let server = TestServer::start();
    let mut axes = ["a", "b"]
        .map(|name| json!({"name": name, "min": 0, "max": 1}))
        .to_vec();
    axes.push(json!({"name": "in", "values": ["water", "ethanol"]}));
    let domain = json!({"axes": axes, "constraints": [{"terms": {"a": 1, "b": 1}, "equals": 1}]});
    let campaign = server.create(with(square(2), json!({"domain": domain})));
    let recipe = |b: f64| json!({"point": {"a": 0.9, "b": b, "in": "Ethanol"}, "value": 1});

    let detail = campaign.post("/tell", recipe(0.9)).invalid_at("/point");
    assert!(detail.contains("`a` + `b` equals 1"), "{detail}");
    campaign.tell(recipe(0.104));
    assert_eq!(
        stored_points(&campaign),
        json!([{"a": 0.9, "b": 0.104, "in": "ethanol"}])
    );
}
