//! The program itself: crashes, shutdown, and roles split between processes.

use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::*;

fn an_acknowledged_tell_and_its_key_survive_a_kill(database: Database) {
    let (process, client) = Process::serve(&database, &[]);
    let id = client.create(square(11)).id;
    let tell = |client: &Client| {
        let keyed = client.campaign(&id).with_header("Idempotency-Key", "k");
        keyed
            .post("/tell", json!({"observations": readings(3, hill)}))
            .expect(201)
            .body
    };
    let first = tell(&client);
    drop(process);

    let (_process, client) = Process::serve(&database, &[]);
    assert_eq!(client.campaign(&id).read("")["observation_count"], 3);
    assert_eq!(tell(&client), first);
    assert_eq!(client.campaign(&id).read("")["observation_count"], 3);
}

fn a_server_without_workers_answers_as_one_with_them(database: Database) {
    let (_server, client) = Process::serve(&database, &["--workers", "0"]);
    let worker = Process::worker(&database);
    let (split, whole) = (client.create(square(11)), TestServer::start());
    let together = whole.create(square(11));
    assert_eq!(split.measure(6, hill), together.measure(6, hill));
    let map = split.read("/map");
    assert_eq!(map, together.read("/map"));

    drop(worker);
    split.tell_all(readings(1, hill));
    assert_eq!(split.read("/map?stale=ok"), map);
    assert_eq!(split.read("")["fitted_revision"], map["revision"]);
}

fn a_fit_that_fails_is_reported_on_its_campaign_and_harms_no_other(database: Database) {
    let idle = TestServer::configured(&database, |config| config.resources.workers = 0);
    let [broken, sound] = [(); 2].map(|()| idle.create(square(3)).id);
    let set_domain = |spec: &str| {
        database
            .execute(&format!(
                "UPDATE domains SET spec = '{spec}' WHERE campaign_id = '{broken}'"
            ))
            .unwrap();
    };
    set_domain("{}");
    let server = TestServer::on(&database);
    let campaign = idle.campaign(&broken);

    let refused = campaign.post("/ask", json!({}));
    assert_eq!(refused.header("retry-after"), "2");
    let (problem, state) = (refused.problem(503), campaign.read(""));
    assert!(
        text(&problem["detail"]).ends_with(text(&state["fit_error"])),
        "{problem}"
    );
    assert_eq!(state["open_suggestions"], 0);
    assert_eq!(server.campaign(&sound).suggest(1).len(), 1);

    set_domain(&grid(3).to_string());
    let recovered = campaign
        .events()
        .find(|event| event["fitted_revision"] == 1)
        .unwrap();
    assert!(recovered["fit_error"].is_null());
}

on_both_databases!(
    an_acknowledged_tell_and_its_key_survive_a_kill,
    a_server_without_workers_answers_as_one_with_them,
    a_fit_that_fails_is_reported_on_its_campaign_and_harms_no_other,
);

#[test]
fn a_campaign_that_is_evicted_all_the_time_gives_the_same_points() {
    let database = Database::sqlite();
    let cramped = TestServer::configured(&database, |config| config.resources.cache_mib = 0);
    let campaigns = [(); 2].map(|()| cramped.create(square(11)));
    let turns = (0..6).map(|_| {
        campaigns
            .each_ref()
            .map(|campaign| campaign.measure(1, hill).remove(0))
    });
    let visited: Vec<_> = turns.map(|[first, _]| first).collect();
    assert_eq!(
        visited,
        TestServer::start().create(square(11)).measure(6, hill)
    );
}

#[cfg(unix)]
#[test]
fn sigterm_ends_the_streams_and_the_process_cleanly() {
    let database = Database::sqlite();
    let (mut process, client) = Process::serve(&database, &[]);
    let campaign = client.create(square(3));
    campaign.read("/map");
    let events = campaign.events();

    Command::new("sh")
        .args(["-c", &format!("kill -TERM {}", process.0.id())])
        .status()
        .unwrap();
    assert_eq!(events.count(), 1);
    assert!(process.0.wait().unwrap().success());
}

#[test]
fn an_open_address_without_a_token_is_refused_before_anything_listens() {
    let database = Database::sqlite();
    let ended = Process::command("serve", &database)
        .args(["--listen", "0.0.0.0:0"])
        .output()
        .unwrap();
    assert!(!ended.status.success());
    assert!(String::from_utf8_lossy(&ended.stderr).contains("token"));
}

#[test]
fn a_server_that_is_tied_to_its_input_ends_cleanly_with_it() {
    let database = Database::sqlite();
    let mut command = Process::command("serve", &database);
    command.arg("--until-stdin-closes").stdin(Stdio::piped());
    let (mut process, client) = Process::listening(&mut command);
    client.create(square(3)).read("/map");

    drop(process.0.stdin.take());
    assert!(process.0.wait().unwrap().success());
}
