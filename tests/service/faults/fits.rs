//! Fits that are cut short.

use serde_json::json;
use strandline::campaign::Fitted;
use strandline::service::{Capacity, Fitter, Service};
use strandline::store::Store;
use tokio::runtime::Runtime;
use tokio_util::sync::CancellationToken;

use super::{assert_recovered, tell_stubbornly};
use crate::support::*;

/// Enough that the first fit takes far longer than it takes to notice it.
const READINGS: usize = 400;

/// A server that fits nothing, and on it a campaign that waits for its first fit.
fn unfitted(database: &Database) -> (Process, Campaign) {
    let (server, client) = Process::serve(database, &["--workers", "0"]);
    let campaign = client.create(square(100));
    let reading =
        |number| json!({"point": {"x": number % 100, "y": number * 7 % 97}, "value": number});
    campaign.tell_all((0..READINGS).map(reading).collect());
    (server, campaign)
}

fn wait_for_claim(database: &Database) {
    wait_until(|| database.number("SELECT MAX(lease_epoch) FROM campaigns") > 0);
}

fn a_server_killed_mid_fit_is_replaced_by_the_next(database: Database) {
    let id = unfitted(&database).1.id;
    let (doomed, _) = Process::serve(&database, &[]);
    wait_for_claim(&database);
    drop(doomed);
    assert_eq!(database.number("SELECT fitted_revision FROM campaigns"), 0);

    let (_server, client) = Process::serve(&database, &[]);
    assert_recovered(&client.campaign(&id), READINGS);
}

fn a_worker_killed_mid_fit_is_replaced_by_another(database: Database) {
    let (_server, campaign) = unfitted(&database);
    let doomed = Process::worker(&database);
    wait_for_claim(&database);
    drop(doomed);
    assert_eq!(campaign.read("")["fitted_revision"], 0);

    let _worker = Process::worker(&database);
    assert_recovered(&campaign, READINGS);
}

fn a_campaign_deleted_during_its_fit_stays_deleted(database: Database) {
    let (_idle, campaign) = unfitted(&database);
    let (_server, client) = Process::serve(&database, &["--workers", "1"]);
    wait_for_claim(&database);
    std::thread::scope(|scope| {
        let waiting = scope.spawn(|| client.campaign(&campaign.id).get("/map"));
        campaign.delete("").expect(204);
        waiting.join().unwrap().problem(404);
    });

    // The one worker can fit this only after it has done with the deleted campaign.
    let other = client.create(square(11));
    tell_stubbornly(&other, 4);
    assert_recovered(&other, 4);
    for table in ["memos", "progress", "observations"] {
        let id = &campaign.id;
        let left = format!("SELECT COUNT(*) FROM {table} WHERE campaign_id = '{id}'");
        assert_eq!(database.number(&left), 0, "{table}");
    }
}

fn a_fit_that_fails_on_a_damaged_memo_is_made_afresh(database: Database) {
    let (_server, client) = Process::serve(&database, &["--workers", "0"]);
    let campaign = client.create(square(11));
    tell_stubbornly(&campaign, 9);
    let first = Process::worker(&database);
    campaign.read("/map");
    drop(first);
    let mut memo: serde_json::Value =
        serde_json::from_str(&database.text("SELECT record FROM memos")).unwrap();
    for hyperparameters in memo.as_object_mut().unwrap().values_mut() {
        *hyperparameters = json!(vec![1e300; items(hyperparameters).len()]);
    }
    let damage = format!("UPDATE memos SET record = '{memo}'");
    database.execute(&damage).unwrap();
    tell_stubbornly(&campaign, 10);

    let mut events = campaign.events();
    let _worker = Process::worker(&database);
    let refusal = campaign.post("/ask", json!({})).problem(503);
    assert!(text(&refusal["detail"]).contains("fit failed"), "{refusal}");
    let healed = events.find(|event| event["fitted_revision"] == event["revision"]);
    assert!(healed.unwrap()["fit_error"].is_null());
    assert_recovered(&campaign, 10);
}

fn a_fit_that_keeps_killing_its_process_fails_until_its_settings_change(database: Database) {
    let id = unfitted(&database).1.id;
    for claims in 1..=2 {
        let _doomed = Process::worker(&database);
        wait_until(|| database.number("SELECT lease_epoch FROM campaigns") == claims);
    }

    let (_server, client) = Process::serve(&database, &[]);
    let campaign = client.campaign(&id);
    wait_until(|| !campaign.read("")["fit_error"].is_null());
    campaign.tell(json!({"point": {"x": 0, "y": 1}, "value": 1}));
    for refusal in [campaign.post("/ask", json!({})), campaign.get("/map")] {
        assert!(text(&refusal.problem(503)["detail"]).contains("process died"));
    }
    campaign.patch("", json!({"domain": grid(11)})).expect(200);
    assert_eq!(campaign.suggest(1).len(), 1);
}

/// A worker in this process, which runs until it is dropped.
fn worker_that_fits_with(database: &Database, fitter: Fitter) -> Runtime {
    let runtime = Runtime::new().unwrap();
    let store = runtime.block_on(Store::connect(&database.url)).unwrap();
    let capacity = Capacity {
        has_workers: true,
        cache_bytes: 1 << 20,
    };
    let service = Service::new(store, capacity).fitting_with(fitter);
    runtime.spawn(
        async move { strandline::worker::run(&service, 1, &CancellationToken::new()).await },
    );
    runtime
}

fn a_fit_that_panics_is_reported_and_harms_no_other(database: Database) {
    let (_server, client) = Process::serve(&database, &["--workers", "0"]);
    let [struck, spared] = [(); 2].map(|()| client.create(square(11)));
    tell_stubbornly(&struck, 4);
    tell_stubbornly(&spared, 3);
    let _worker = worker_that_fits_with(&database, |campaign, memo, previous| {
        assert_ne!(campaign.observation_count(), 4, "a fit of four readings");
        Fitted::compute(campaign, memo, previous)
    });

    let refusal = struck.post("/ask", json!({})).problem(503);
    assert!(text(&refusal["detail"]).contains("panicked"), "{refusal}");
    assert!(text(&struck.read("")["fit_error"]).contains("panicked"));
    assert_recovered(&spared, 3);

    tell_stubbornly(&struck, 5);
    assert_recovered(&struck, 5);
    assert!(struck.read("")["fit_error"].is_null());
}

on_both_databases!(
    a_server_killed_mid_fit_is_replaced_by_the_next,
    a_worker_killed_mid_fit_is_replaced_by_another,
    a_campaign_deleted_during_its_fit_stays_deleted,
    a_fit_that_fails_on_a_damaged_memo_is_made_afresh,
    a_fit_that_keeps_killing_its_process_fails_until_its_settings_change,
    a_fit_that_panics_is_reported_and_harms_no_other,
);
