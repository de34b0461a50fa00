//! Pictures, GIS files and reports of passes, limits and several outcomes.

use serde_json::{Value, json};

use crate::report::{assert_in_order, words};
use crate::support::*;

fn at_each_die(reading: impl Fn(i32, i32) -> Value) -> Vec<Value> {
    let die = |(x, y)| with(json!({"point": {"x": x, "y": y}}), reading(x, y));
    (0..25).map(|index| die((index / 5, index % 5))).collect()
}

/// On five by five dies, lead holds on the three columns to the left and zinc on the four lower rows.
fn soil(server: &Client) -> Campaign {
    let outcomes = json!([
        {"name": "lead", "threshold": 250, "side": "below", "unit": "mg/kg", "noise_sd": 1},
        {"name": "<zinc>", "threshold": 35, "side": "below", "noise_sd": 0.1},
    ]);
    let campaign = server.create(json!({"domain": grid(5), "outcomes": outcomes}));
    campaign.tell_all(at_each_die(|x, y| match (x, y) {
        (0, 0) => json!({"values": {"lead": "<5.0"}}),
        _ => json!({"values": {"lead": 100 * x + y, "<zinc>": 10 * y}}),
    }));
    campaign
}

fn drawing(campaign: &Campaign, query: &str) -> String {
    let reply = campaign.get(&format!("/map.svg?{query}")).expect(200);
    reply.text().to_owned()
}

#[test]
fn a_joint_map_is_drawn_whole_by_its_limits_and_outcome_by_outcome() {
    let server = TestServer::start();
    let campaign = soil(&server);
    let phrases = [
        "all hold (48%)",
        "not all hold (52%)",
        "measured: all hold (11)",
        "measured: not all hold (13)",
        "measured: not settled (1)",
        "Target: lead below 250 mg/kg and &lt;zinc&gt; below 35",
    ];
    assert_in_order(&drawing(&campaign, ""), &phrases);
    let limits = [
        "all hold (48%)",
        "limited by lead",
        "limited by &lt;zinc&gt;",
    ];
    assert_in_order(&drawing(&campaign, "layer=limiting"), &limits);
    let lead = [
        "estimated lead (mg/kg)",
        "under a limit, so below 250 mg/kg (1)",
    ];
    assert_in_order(&drawing(&campaign, "outcome=lead&layer=mean"), &lead);
    // The first die has no reading of zinc.
    assert!(drawing(&campaign, "outcome=%3Czinc%3E").contains("measured below 35 (19)"));

    for (query, parameter) in [
        ("layer=mean", "layer"),
        ("outcome=lead&layer=limiting", "layer"),
        ("outcome=tin", "outcome"),
    ] {
        let problem = campaign.get(&format!("/map.png?{query}")).problem(422);
        assert_eq!(problem["parameter"], parameter, "{problem}");
    }
}

#[test]
fn polygons_and_rasters_hold_the_joint_target_set_or_one_outcomes() {
    let server = TestServer::start();
    let campaign = soil(&server);
    let areas = ["", "?outcome=lead"]
        .map(|query| campaign.read(&format!("/regions{query}"))["area"].clone());
    assert_eq!(areas, [12.0, 15.0]);
    assert_eq!(campaign.read("")["summary"]["target_area"], 12.0);

    let raster = campaign.get("/map.tif").expect(200).body;
    let bands = [
        ">probability<",
        ">target<",
        ">area<",
        ">limiting<",
        ">lead.mean<",
        ">mg/kg<",
        "zinc&amp;#62;.probability<",
    ];
    assert_in_order(&String::from_utf8_lossy(&raster), &bands);
    let own = campaign.get("/map.tif?outcome=lead").expect(200).body;
    assert_in_order(
        &String::from_utf8_lossy(&own),
        &[">mean<", ">sd<", ">target<"],
    );
}

#[test]
fn a_report_has_each_outcomes_rule_share_and_readings_as_told() {
    let server = TestServer::start();
    let phrases = [
        "% meets both rules",
        "lead below 250 mg/kg 60%",
        "below 35 80%",
        "The part that has lead below 250 mg/kg and &#60;zinc&#62; below 35",
        "Noise of lead A standard deviation of 1 mg/kg",
        "x y lead (mg/kg) &#60;zinc&#62;",
        "1 0 0 &#60;5.0 20",
        "25 4 4 404 40",
    ];
    assert_in_order(&words(&soil(&server)), &phrases);
}

#[test]
fn passes_and_fails_are_reported_as_that() {
    let server = TestServer::start();
    let mut domain = grid(5);
    domain["axes"][0]["monotonic"] = json!("increasing");
    let draft =
        json!({"domain": domain, "type": "pass_fail", "threshold": 0.6, "lapse_rate": 0.02});
    let campaign = server.create(draft);
    campaign.tell_all(at_each_die(|x, _| json!({"value": x >= 3})));
    let phrases = [
        "% passes over 60% of the time",
        "measured a pass (10) measured a fail (15)",
        "Axis x 0 to 4, in steps of 1, along which the result is taken never to fall",
        "2% of trials fail by a lapse",
        "x y Result",
        "1 0 0 fail",
        "25 4 4 pass",
    ];
    assert_in_order(&words(&campaign), &phrases);
    let area = campaign.read("/regions")["area"].clone();
    assert_eq!(
        [area, campaign.read("")["summary"]["target_area"].clone()],
        [10.0; 2]
    );
}
