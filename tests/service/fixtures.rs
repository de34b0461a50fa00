//! What the first release stored opens whole. The files in `tests/fixtures` are never remade:
//! when a test here fails, add a migration or read the old format.

use std::fs;
use std::path::PathBuf;

use serde_json::{Value, json};

use crate::support::*;

type Check = fn(&Campaign);

/// Each export, in the order of its campaign in the database, with a check of what it holds.
const CAMPAIGNS: [(&str, Check); 2] = [
    ("level_set.json", check_level_set),
    ("calibration.json", check_calibration),
];

/// The stored token may only measure.
const MANAGER: &str = "a-token-that-may-manage-everything";

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "fixtures", name]
        .iter()
        .collect()
}

fn export(name: &str) -> Value {
    serde_json::from_slice(&fs::read(fixture(name)).unwrap()).unwrap()
}

/// Whether all of `old` is in `new`, which may have gained fields and later items.
fn is_kept(old: &Value, new: &Value) -> bool {
    match old {
        Value::Object(fields) => fields.iter().all(|(name, old)| is_kept(old, &new[name])),
        Value::Array(items) => {
            (items.iter().enumerate()).all(|(index, old)| is_kept(old, &new[index]))
        }
        _ => old == new,
    }
}

fn assert_whole(campaign: &Campaign, old: &Value) {
    let new = campaign.read("/export");
    let parts = old.as_object().unwrap().iter();
    for (name, part) in parts.filter(|(name, _)| *name != "version") {
        assert!(is_kept(part, &new[name]), "{part} became {}", new[name]);
    }
}

/// A plane, `x + y`, with two priors, a correction, a retraction, a failure and a work list.
fn check_level_set(campaign: &Campaign) {
    let state = campaign.read("");
    assert_eq!(state["name"], "wafer 温度");
    assert_eq!(state["threshold"], 4.5);
    assert_eq!(state["open_suggestions"], 2);
    assert_eq!(items(&campaign.read("/priors")["items"]).len(), 2);
    let values = |query| numbers(&column(&campaign.read(query)["items"], "value"));
    assert_eq!(values("/observations"), [0.1 + 0.2, 8.5, 4.25]);
    assert_eq!(
        values("/observations?all=true"),
        [0.1 + 0.2, 8.5, -99.0, 4.25]
    );

    let means = numbers(&campaign.read("/map")["mean"]);
    assert!(means[0] < 4.5 && means[24] > 4.5, "{means:?}");
    let open = &campaign.read("/suggestions?state=open")["items"][0];
    campaign.tell(json!({"suggestion": open["id"], "value": 4}));
    assert_eq!(campaign.suggest(1).len(), 1);
}

/// Sixteen runs of the line `x + y t`, against data that was made with 1 and 2.
fn check_calibration(campaign: &Campaign) {
    let state = campaign.read("");
    assert_eq!(state["observation_count"], 16);
    assert_eq!(state["open_suggestions"], 1);
    let posterior = campaign.read("/posterior");
    for (name, truth) in [("x", 1.0), ("y", 2.0)] {
        let mean = posterior["parameters"][name]["mean"].as_f64().unwrap();
        assert!((mean - truth).abs() < 0.05, "{name} is {mean}");
    }
}

/// How the first release recorded its migration on Postgres, with that file's checksum.
const MIGRATED: &str = r"
    CREATE TABLE _sqlx_migrations (
        version BIGINT PRIMARY KEY, description TEXT NOT NULL, installed_on TIMESTAMPTZ NOT NULL DEFAULT now(),
        success BOOLEAN NOT NULL, checksum BYTEA NOT NULL, execution_time BIGINT NOT NULL);
    INSERT INTO _sqlx_migrations VALUES (1, 'campaigns', now(), true,
        '\x92fba425070ef7033b1506a91fed0e33609ee029f1c2bc8f0c420a472309632af077f3dd2d2df34b679753c25a2dff20', 0)";

/// Gives an empty database the rows of the stored one, in the first release's tables.
fn restore(database: &Database) {
    if database.url.starts_with("sqlite:") {
        fs::copy(fixture("strandline.db"), database.file()).unwrap();
        return;
    }
    let stored = Database::sqlite();
    restore(&stored);
    let tables = include_str!("../../migrations/postgres/0001_campaigns.sql");
    database.execute(&format!("{tables}{MIGRATED}")).unwrap();
    for statement in tables.split("CREATE TABLE ").skip(1) {
        let (table, _) = statement.split_once(' ').unwrap();
        let row = stored.text(&format!(
            "SELECT group_concat('quote(' || name || ')', ' || '','' || ') FROM pragma_table_info('{table}')"
        ));
        let rows = stored.text(&format!(
            "SELECT group_concat('(' || {row} || ')') FROM {table}"
        ));
        database
            .execute(&format!("INSERT INTO {table} VALUES {rows}"))
            .unwrap();
    }
}

fn the_stored_database_opens_whole_with_its_tokens_and_keys(database: Database) {
    restore(&database);
    let server = TestServer::configured(&database, |config| config.token = Some(MANAGER.into()));
    server.get("/v1/campaigns").problem(401);
    let secret = fs::read_to_string(fixture("token.txt")).unwrap();
    let client = server.with_header("Authorization", &format!("Bearer {}", secret.trim()));
    let listed = client.get("/v1/campaigns").expect(200).json();
    let campaigns = [0, 1].map(|index| client.campaign(text(&listed["items"][index]["id"])));

    // Its summary was made under the first release's rules, and is made again unasked.
    wait_until(|| campaigns[0].read("")["summary"]["wrong_share"].is_number());

    let first_tell = r#"{"point": {"x": 0, "y": 0}, "value": 0.30000000000000004}"#;
    let keyed = campaigns[0].with_header("Idempotency-Key", "first");
    assert_eq!(
        keyed.send("POST", "/tell", first_tell).expect(201).json()["revision"],
        2
    );
    for (campaign, (name, check)) in campaigns.iter().zip(CAMPAIGNS) {
        assert_whole(campaign, &export(name));
        check(campaign);
        assert_eq!(campaign.read("")["series"], Value::Null);
    }

    // Its readings can begin a series.
    let history = json!({"history": [{"campaign": campaigns[0].id}]});
    let manager = server.with_header("Authorization", &format!("Bearer {MANAGER}"));
    let series = manager.post("/v1/series", with(square(5), history));
    assert_eq!(series.expect(201).json()["samples"][0]["readings"], 4);
}

fn the_stored_exports_import_whole(database: Database) {
    let server = TestServer::on(&database);
    for (name, check) in CAMPAIGNS {
        let campaign = server.created(server.post("/v1/campaigns/import", export(name)));
        assert_whole(&campaign, &export(name));
        check(&campaign);
    }
}

on_both_databases!(
    the_stored_database_opens_whole_with_its_tokens_and_keys,
    the_stored_exports_import_whole
);
