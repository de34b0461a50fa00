//! What the tests share: databases, servers, a client and some small campaigns.

mod client;
mod database;
mod server;

use std::time::{Duration, Instant};

use serde_json::{Value, json};

pub use client::{Campaign, Client, Reply};
pub use database::Database;
pub use server::{Process, TestServer};

/// Runs `fn name(Database)` as two tests, of which the one on Postgres is ignored unless asked for.
macro_rules! on_both_databases {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            use $crate::support::Database;

            #[test]
            fn sqlite() {
                super::$name(Database::sqlite());
            }

            #[test]
            #[ignore = "needs STRANDLINE_TEST_DATABASE_URL"]
            fn postgres() {
                super::$name(Database::postgres());
            }
        }
    )+};
}

/// Looks again and again, and gives up after two minutes.
#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(120);
    while !is_so() {
        assert!(Instant::now() < deadline, "it never came about");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// `base` with the fields of `more` set.
pub fn with(mut base: Value, more: Value) -> Value {
    base.as_object_mut()
        .unwrap()
        .extend(more.as_object().unwrap().clone());
    base
}

/// A grid of `side` by `side` whole numbers from 0.
pub fn grid(side: u32) -> Value {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": side - 1, "step": 1}));
    json!({"axes": axes})
}

/// A campaign on such a grid that looks for values above 0.5.
pub fn square(side: u32) -> Value {
    json!({"domain": grid(side), "threshold": 0.5, "side": "above", "seed": 1})
}

/// A smooth hill of height 1 on `square(11)`, which passes 0.5 at 3.2 from its top.
pub fn hill(point: &Value) -> f64 {
    let [x, y] = xy(point);
    (-((x - 4.3).powi(2) + (y - 5.6).powi(2)) / 15.0).exp()
}

/// The same grid, for where the hill's `lead` is below 60 and `zinc` below 65.
pub fn metals() -> Value {
    let outcomes = [("lead", 60), ("zinc", 65)]
        .map(|(name, limit)| json!({"name": name, "threshold": limit, "side": "below"}));
    json!({"domain": grid(11), "outcomes": outcomes, "seed": 1})
}

/// Those two at a point. Lead cannot be detected under 20.
pub fn assay(point: &Value) -> Value {
    let lead = (100.0 * hill(point)).round();
    json!({"lead": if lead < 20.0 { json!("<20") } else { json!(lead) }, "zinc": 10.0 * xy(point)[0]})
}

/// Whether both are low enough there.
pub fn is_clean(point: &Value) -> bool {
    (100.0 * hill(point)).round() < 60.0 && xy(point)[0] < 6.5
}

/// A value as a file's cell.
pub fn cell(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), str::to_owned)
}

/// The share of a map's cells on the wrong side.
pub fn wrong_share(map: &Value, is_inside: impl Fn(&Value) -> bool) -> f64 {
    let chances = numbers(&map["probability"]);
    let is_wrong = |&at: &usize| {
        (chances[at] > 0.5)
            != is_inside(&json!({"x": map["points"]["x"][at], "y": map["points"]["y"][at]}))
    };
    (0..chances.len()).filter(is_wrong).count() as f64 / chances.len() as f64
}

/// `count` distinct points spread over `square(11)`, each with its reading.
pub fn readings(count: usize, surface: impl Fn(&Value) -> f64) -> Vec<Value> {
    let points = (0..count).map(|index| json!({"x": index * 37 % 121 / 11, "y": index * 37 % 11}));
    points
        .map(|point| json!({"value": surface(&point), "point": point}))
        .collect()
}

pub fn xy(point: &Value) -> [f64; 2] {
    ["x", "y"].map(|axis| point[axis].as_f64().unwrap())
}

pub fn items(list: &Value) -> Vec<Value> {
    list.as_array()
        .unwrap_or_else(|| panic!("not a list: {list}"))
        .clone()
}

pub fn numbers(list: &Value) -> Vec<f64> {
    items(list)
        .iter()
        .map(|number| number.as_f64().unwrap())
        .collect()
}

/// One field of each object in a list.
pub fn column(list: &Value, field: &str) -> Value {
    items(list).iter().map(|item| item[field].clone()).collect()
}

pub fn text(value: &Value) -> &str {
    value
        .as_str()
        .unwrap_or_else(|| panic!("not text: {value}"))
}

/// How many different values there are.
pub fn distinct(values: &[Value]) -> usize {
    values
        .iter()
        .collect::<std::collections::HashSet<_>>()
        .len()
}
