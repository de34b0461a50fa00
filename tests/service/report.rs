//! The report: what it says, and that users' text stays text.

use serde_json::{Value, json};

use crate::support::*;

/// The words of a campaign's report, without its markup.
pub fn words(campaign: &Campaign) -> String {
    let reply = campaign.get("/report.html").expect(200);
    let (_, body) = reply.text().split_once("<body>").unwrap();
    let texts = body
        .split('<')
        .map(|piece| piece.split_once('>').map_or(piece, |(_, text)| text));
    texts
        .flat_map(str::split_whitespace)
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
pub fn assert_in_order(words: &str, phrases: &[&str]) {
    phrases.iter().fold(words, |rest, phrase| {
        let found = rest.split_once(phrase);
        found
            .unwrap_or_else(|| panic!("no `{phrase}` in its place in: {words}"))
            .1
    });
}

/// Five by five dies of 1 mm, of which the two columns on the left are below 80 µs.
fn tile(more: Value) -> Value {
    let draft = json!({"threshold": 80, "side": "below", "unit": "µs", "axis_units": "x:mm,y:mm", "noise_sd": 0.01});
    with(with(square(5), draft), more)
}

fn dies() -> Vec<Value> {
    let die = |die: i32| json!({"point": {"x": die / 5, "y": die % 5}, "value": 65 + 10 * (die / 5) + die % 5});
    (0..25).map(die).collect()
}

#[test]
fn a_finished_report_leads_with_the_answer() {
    let server = TestServer::start();
    let campaign = server.create(tile(
        json!({"name": "Tile 7", "require": {"share_at_most": 0.2}}),
    ));
    campaign.tell_all(dies());
    let words = words(&campaign);
    let version = format!(
        "Strandline {} from revision 2 of campaign {}",
        env!("CARGO_PKG_VERSION"),
        campaign.id
    );
    let phrases = [
        "Tile 7",
        "25 readings used",
        "40.0% is below 80 µs",
        "Fail The requirement that at most 20% is below 80 µs is not met",
        "10 mm² is below 80 µs",
        "covers 25 mm²",
        "What could still hide Every point of the map was measured",
        "Axis x 0 to 4 mm, in steps of 1 mm",
        "x (mm) y (mm) Value (µs)",
        "25 4 4 109",
        &version,
    ];
    assert_in_order(&words, &phrases);
    assert!(!words.contains("unfinished"));
}

#[test]
fn an_unfinished_campaign_says_so_even_when_its_budget_ends_it() {
    let server = TestServer::start();
    let campaign = server.create(tile(json!({})));
    assert_in_order(&words(&campaign), &["no answer yet", "is unfinished"]);

    campaign.tell_all(dies()[..3].to_vec());
    let report = words(&campaign);
    let waiting = &campaign.read("")["summary"]["stop"]["waiting_for"][0]["detail"];
    assert_in_order(
        &report,
        &[
            "is unfinished",
            "More readings",
            text(waiting),
            "widest gap",
        ],
    );

    campaign.patch("", json!({"budget": 3})).expect(200);
    assert_in_order(
        &words(&campaign),
        &[
            "is unfinished",
            "budget of readings was used up",
            text(waiting),
        ],
    );
}

#[test]
fn corrected_retracted_and_failed_measurements_are_all_listed() {
    let server = TestServer::start();
    let campaign = server.create(tile(json!({})));
    let ids = campaign.tell_all(dies()[..3].to_vec());
    let first = format!("/observations/{}", ids[0]);
    campaign.patch(&first, json!({"value": 64.5})).expect(200);
    campaign
        .patch(&first, json!({"point": {"x": 1, "y": 0}}))
        .expect(200);
    campaign.delete(&format!("/observations/{}", ids[1]));
    let failed = &campaign.suggest(1)[0];
    campaign.post(
        "/tell",
        json!({"suggestion": failed["id"], "failed": "unreachable"}),
    );
    let [x, y] = xy(&failed["point"]);
    let phrases = [
        "2 readings used, 1 corrected, 1 retracted, 1 failed",
        "1 1 0 64.5",
        "the value from 65 to 64.5.",
        "the place from (x = 0, y = 0) to (x = 1, y = 0).",
        "2 0 1 66",
        "Retracted on",
        "gave no reading",
        &format!("1 {x} {y} Cannot be measured"),
    ];
    assert_in_order(&words(&campaign), &phrases);
}

#[test]
fn users_text_stays_text_and_nothing_is_loaded() {
    const MARKUP: &str = "</title></style><b a='\">&";
    let server = TestServer::start();
    let axes = [
        json!({"name": MARKUP, "min": 0, "max": 1, "unit": MARKUP}),
        json!({"name": "kind", "values": [MARKUP, "plain"]}),
    ];
    let draft = json!({"name": MARKUP, "unit": MARKUP, "domain": {"axes": axes}});
    let campaign = server.create(with(square(2), draft));
    let point = json!({MARKUP: 0.5, "kind": MARKUP});
    campaign.tell(json!({"point": point, "value": 1, "metadata": {MARKUP: MARKUP}}));

    let reply = campaign.get("/report.html").expect(200);
    assert_eq!(reply.header("content-type"), "text/html; charset=utf-8");
    assert!(
        reply
            .header("content-security-policy")
            .starts_with("default-src 'none';")
    );
    let count = |markup: &str| reply.text().matches(markup).count();
    assert_eq!(
        ["</title>", "</style>", "<b ", "<script", "src=", "<link"].map(count),
        [1, 1, 0, 0, 0, 0]
    );
    assert!(reply.text().contains("<h1>&#60;/title&#62;"));
    let poller = campaign.with_header("If-None-Match", reply.header("etag"));
    poller.get("/report.html").expect(304);
}

#[test]
fn a_calibration_has_no_polygons_or_raster() {
    let server = TestServer::start();
    let campaign = server.create(json!({"kind": "calibration", "domain": grid(3)}));
    for path in ["/regions", "/map.tif"] {
        let problem = campaign.get(path).problem(422);
        assert!(text(&problem["detail"]).contains("level set campaign"));
    }
}
