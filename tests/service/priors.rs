//! Priors: their three forms, and adding and removing them.

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use crate::support::*;

fn two_by_three(values: Value) -> Value {
    json!({"grid": {"axes": [{"name": "x", "values": [0, 1]}, {"name": "y", "values": [0, 1, 2]}], "values": values}})
}

fn from_priors(priors: Value) -> Value {
    json!({"priors": priors, "threshold": 3.5, "side": "above", "model": {"transfer": "ap_lse"}})
}

fn assert_means(campaign: &Campaign, expected: &[f64]) {
    assert_abs_diff_eq!(
        numbers(&campaign.read("/map")["mean"])[..],
        expected,
        epsilon = 1e-3
    );
}

#[test]
fn a_grid_is_read_first_axis_outermost_and_its_holes_are_left_out_of_the_domain() {
    let server = TestServer::start();
    let campaign = server.create(from_priors(json!([two_by_three(json!([
        [1, 2, 3],
        [4, null, 6]
    ]))])));

    assert_eq!(campaign.read("")["domain_from"], "lattice");
    assert_eq!(
        campaign.read("/map")["points"],
        json!({"x": [0, 0, 0, 1, 1], "y": [0, 1, 2, 0, 2]})
    );
    assert_means(&campaign, &[1.0, 2.0, 3.0, 4.0, 6.0]);
}

#[test]
fn each_fault_in_a_prior_is_named_by_its_pointer() {
    let server = TestServer::start();
    let faults = [
        (json!({}), "/priors/0"),
        (json!({"points": []}), "/priors/0"),
        (
            json!({"points": [{"point": {"x": 1, "z": 1}, "value": 1}]}),
            "/priors/0",
        ),
        (
            json!({"points": [{"point": {"x": 1, "y": 1}, "valeu": 1}]}),
            "/priors/0/points/0/valeu",
        ),
        (json!({"campaign": uuid::Uuid::nil()}), "/priors/0/campaign"),
        (
            two_by_three(json!([[1, 2], [3, 4], [5, 6]])),
            "/priors/0/grid/values",
        ),
        (
            two_by_three(json!([[1, 2, 3], [4, 5]])),
            "/priors/0/grid/values/1",
        ),
        (
            two_by_three(json!([[1, 2, 3], 4])),
            "/priors/0/grid/values/1",
        ),
    ];
    for (prior, pointer) in faults {
        server
            .post("/v1/campaigns", with(square(3), json!({"priors": [prior]})))
            .invalid_at(pointer);
    }
}

#[test]
fn a_prior_past_its_limit_is_refused() {
    let server = TestServer::start();
    let rows: String = (0..100_001)
        .map(|index| format!("{index},{},1\n", index * 7 % 100_003))
        .collect();
    server
        .create(square(3))
        .send(
            "POST",
            "/priors?extent=x:0:2,y:0:2",
            format!("x,y,value\n{rows}"),
        )
        .problem(413);
    let cells = format!(
        r#"{{"grid": {{"axes": [], "values": [{}0]}}}}"#,
        "0,".repeat(1_000_000)
    );
    server
        .create(square(3))
        .send("POST", "/priors", cells)
        .problem(413);
}

#[test]
fn a_prior_can_be_added_and_removed_in_the_course_of_a_campaign() {
    let server = TestServer::start();
    let campaign = server.create(with(from_priors(json!([])), json!({"domain": grid(2)})));
    let blank = campaign.read("/map")["mean"].clone();

    let added = campaign
        .send(
            "POST",
            "/priors?name=old",
            "Y,X,z\n0,0,1\n1,0,2\n0,1,3\n1,1,4\n",
        )
        .expect(201)
        .json();
    assert_eq!(json!([added["name"], added["count"]]), json!(["old", 4]));
    assert_eq!(campaign.read("/priors")["items"], json!([added]));
    let prior = numbers(&campaign.read("/map?fields=prior")["prior"]);
    assert_abs_diff_eq!(prior[..], [1.0, 2.0, 3.0, 4.0], epsilon = 0.3);

    let path = format!("/priors/{}", text(&added["id"]));
    campaign.delete(&path).expect(204);
    assert_eq!(campaign.read("/map")["mean"], blank);
    campaign.delete(&path).problem(404);
}

#[test]
fn a_campaign_as_a_prior_is_frozen_and_outlives_its_source() {
    let database = Database::sqlite();
    let server = TestServer::on(&database);
    let source = server.create(square(11));
    source.tell_all(readings(50, hill));
    let surface = numbers(&source.read("/map")["mean"]);
    let next = server.create(from_priors(json!([{"campaign": source.id}])));
    assert_eq!(next.read("")["domain"], source.read("")["domain"]);
    source.delete("").expect(204);
    drop(server);

    assert_means(&TestServer::on(&database).campaign(&next.id), &surface);
}

#[test]
fn a_prior_follows_its_axes_and_labels_through_a_change_of_domain() {
    let server = TestServer::start();
    let (gas, flow) = (
        json!({"name": "gas", "values": ["N2", "Ar", "He"]}),
        json!({"name": "flow", "values": [1, 2]}),
    );
    let prior = json!({"grid": {"axes": [gas, flow], "values": [[1, 2], [3, 4], [5, 6]]}});
    let campaign = server.create(from_priors(json!([prior])));

    let swapped = json!({"axes": [flow, {"name": "gas", "values": ["He", "N2"]}]});
    assert_eq!(
        campaign
            .patch("", json!({"domain": swapped}))
            .expect(200)
            .json()["priors"][0]["unused"],
        2
    );
    assert_means(&campaign, &[5.0, 1.0, 6.0, 2.0]);
    campaign
        .patch("", json!({"domain": {"axes": [gas, flow]}}))
        .expect(200);
    assert_means(&campaign, &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}

#[test]
fn a_prior_that_misses_the_domain_is_refused_until_it_is_given_an_extent() {
    let server = TestServer::start();
    let axes = ["x", "y"].map(|name| json!({"name": name, "values": [10, 20]}));
    let campaign = server.create(with(
        from_priors(json!([])),
        json!({"domain": {"axes": axes}}),
    ));
    let detail = campaign
        .post("/priors", two_by_three(json!([[1, 2, 3], [4, 5, 6]])))
        .invalid_at("/priors/0");
    assert!(
        detail.contains("from 0 to 1 in the prior, and from 10 to 20"),
        "{detail}"
    );

    let send = |query: &str| {
        campaign.send(
            "POST",
            &format!("/priors?layout=matrix&axes=y,x{query}"),
            "1,2\n3,4\n",
        )
    };
    let upright = &send("").problem(422)["choices"][1];
    send(&format!("&extent={}", text(&upright["value"]))).expect(201);
    assert_means(&campaign, &[3.0, 1.0, 4.0, 2.0]);
}

#[test]
fn a_priors_labels_match_the_domains_in_any_letter_case() {
    let server = TestServer::start();
    let domain = json!({"axes": [{"name": "solvent", "values": ["ethanol", "water"]}]});
    let campaign = server.create(with(from_priors(json!([])), json!({"domain": domain})));
    campaign
        .send("POST", "/priors", "Solvent,yield\nWATER,5\nEthanol,2\n")
        .expect(201);
    let means = numbers(&campaign.read("/map")["mean"]);
    assert_abs_diff_eq!(means[..], [2.0, 5.0], epsilon = 0.1);
}
