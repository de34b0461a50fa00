//! Readings that are not one plain number: passes and fails, limits, and several outcomes at once.

mod limits;
mod outcomes;
mod trials;

use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use crate::support::*;

/// Every point of `square(11)`.
fn points() -> Vec<Value> {
    items(&column(&readings(121, hill).into(), "point"))
}

/// A file with a row for each of those points.
fn table(headings: &str, cells: impl Fn(&Value) -> String) -> String {
    let rows = points()
        .into_iter()
        .map(|point| format!("{},{},{}\n", point["x"], point["y"], cells(&point)));
    format!("x,y,{headings}\n{}", String::from_iter(rows))
}

/// Measures in batches until a stop is advised, and gives the summary. `read` fills a tell's `field`.
fn measure_to_stop(campaign: &Campaign, field: &str, read: impl Fn(&Value) -> Value) -> Value {
    loop {
        let asked = campaign.ask(json!({"count": 4}));
        if asked["stop"]["recommended"] == true {
            return campaign.read("")["summary"].take();
        }
        let answer = |one: &Value| json!({"suggestion": one["id"], field: read(&one["point"])});
        campaign.tell_all(items(&asked["suggestions"]).iter().map(answer).collect());
    }
}

fn stored(campaign: &Campaign, field: &str) -> Value {
    column(&campaign.read("/observations?limit=1000")["items"], field)
}

#[track_caller]
fn tell_file(campaign: &Campaign, query: &str, file: &str) -> Value {
    campaign
        .send("POST", &format!("/tell{query}"), file)
        .expect(201)
        .json()
}

/// Checks that an export, and the table of readings, each make the same campaign again.
#[track_caller]
fn check_it_travels(server: &Client, campaign: &Campaign, draft: Value, field: &str) {
    let copy = server.created(server.post("/v1/campaigns/import", campaign.read("/export")));
    assert_eq!(stored(&copy, field), stored(campaign, field));
    let [own, copied] = [campaign, &copy].map(|one| numbers(&one.read("/map")["probability"]));
    assert_abs_diff_eq!(own[..], copied[..], epsilon = 1e-6);
    let fresh = server.create(draft);
    tell_file(
        &fresh,
        "",
        campaign.get("/observations.csv").expect(200).text(),
    );
    assert_eq!(stored(&fresh, field), stored(campaign, field));
    assert!(
        items(&stored(&fresh, "metadata"))
            .iter()
            .all(Value::is_null)
    );
}
