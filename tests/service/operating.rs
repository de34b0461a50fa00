//! What an operator uses: metrics, logs, the health check, backups and the load test.

use std::io::{BufRead, BufReader};
use std::process::Output;

use serde_json::Value;

use crate::support::*;

fn complaint(output: Output) -> String {
    assert!(!output.status.success());
    String::from_utf8(output.stderr).unwrap()
}

fn metrics_count_by_route_and_never_by_what_a_client_chose(database: Database) {
    let (_server, client) = Process::serve(&database, &["--workers", "0"]);
    let campaign = client.create(square(11));
    for reading in readings(2, hill) {
        campaign.tell(reading);
    }
    client.get("/chosen-by-a-client").problem(404);

    let metrics = client.get("/metrics").expect(200);
    let metrics = metrics.text();
    for line in [
        "# TYPE strandline_request_seconds histogram",
        r#"strandline_requests_total{method="POST",route="/v1/campaigns/{id}/tell",status="201"} 2"#,
        "strandline_campaigns_awaiting_fit 1",
        "strandline_database_up 1",
    ] {
        assert!(
            metrics.lines().any(|found| found == line),
            "{line} in {metrics}"
        );
    }
    assert!(!metrics.contains(&campaign.id) && !metrics.contains("chosen"));
}

on_both_databases!(metrics_count_by_route_and_never_by_what_a_client_chose);

#[test]
fn a_json_log_has_a_line_for_a_request_but_not_its_token_or_query() {
    let database = Database::sqlite();
    let mut command = Process::command("serve", &database);
    command.args("--listen 127.0.0.1:0 --log-format json --log info,tower_http=debug".split(' '));
    let mut server = Process(command.env("STRANDLINE_TOKEN", "sesame").spawn().unwrap());
    let lines = BufReader::new(server.0.stderr.take().unwrap()).lines();
    let mut log = lines.map(|line| serde_json::from_str::<Value>(&line.unwrap()).unwrap());
    let address = log.find_map(|entry| {
        text(&entry["message"])
            .split_once("http://")?
            .1
            .parse()
            .ok()
    });
    let client = Client::new(address.unwrap()).with_header("Authorization", "Bearer sesame");

    let reply = client.get("/v1/campaigns?limit=1").expect(200);
    let entry = log.find(|entry| entry["status"] == 200).unwrap();
    assert_eq!(entry["span"]["id"], reply.header("x-request-id"));
    assert_eq!(entry["span"]["path"], "/v1/campaigns");
    assert!(!entry.to_string().contains("sesame"));
}

#[test]
fn the_health_check_succeeds_only_while_the_server_is_up() {
    let server = TestServer::start();
    let url = format!("http://{}", server.address);
    let mut check = Process::program();
    check.args(["health", "--patience", "0", "--url", &url]);
    assert_eq!(check.output().unwrap().status.code(), Some(0));
    drop(server);
    assert_eq!(check.output().unwrap().status.code(), Some(7));
}

#[test]
fn a_backup_of_a_live_database_serves_the_same_map_and_is_never_replaced() {
    let (database, copy) = (Database::sqlite(), Database::sqlite());
    let server = TestServer::on(&database);
    let campaign = server.create(square(11));
    campaign.tell_all(readings(8, hill));
    let map = campaign.read("/map");
    let mut backup = Process::command("backup", &database);
    backup.arg(copy.file());
    let output = backup.output().unwrap();
    assert!(output.status.success(), "{output:?}");

    campaign.delete("").expect(204);
    assert!(complaint(backup.output().unwrap()).contains("exists"));
    assert_eq!(
        TestServer::on(&copy).campaign(&campaign.id).read("/map"),
        map
    );
}

#[cfg(unix)]
#[test]
fn only_its_owner_may_read_a_database_or_its_backup() {
    use std::os::unix::fs::PermissionsExt;

    let database = Database::sqlite();
    let server = TestServer::on(&database);
    server.create(square(3));
    let folder = database.file().parent().unwrap();
    let backup = Process::command("backup", &database)
        .arg(folder.join("copy.db"))
        .output();
    assert!(backup.unwrap().status.success());
    let modes = ["test.db", "test.db-wal", "test.db-shm", "copy.db"]
        .map(|name| folder.join(name).metadata().unwrap().permissions().mode() & 0o777);
    assert_eq!(modes, [0o600; 4]);
}

#[test]
fn a_map_from_before_a_restore_is_not_taken_for_one_of_the_same_revision() {
    let (database, copy) = (Database::sqlite(), Database::sqlite());
    let server = TestServer::on(&database);
    let campaign = server.create(square(11));
    let backup = Process::command("backup", &database)
        .arg(copy.file())
        .output();
    assert!(backup.unwrap().status.success());
    campaign.tell_all(readings(3, hill));
    let old = campaign.get("/map");

    let restored = TestServer::on(&copy);
    let campaign = restored.campaign(&campaign.id);
    campaign.tell_all(readings(3, |_| 7.0));
    let poller = campaign.with_header("If-None-Match", old.header("etag"));
    let new = poller.get("/map").expect(200);
    assert_eq!(new.json()["revision"], old.json()["revision"]);
    let both = format!("{}, {}", old.header("etag"), new.header("etag"));
    campaign
        .with_header("If-None-Match", &both)
        .get("/map")
        .expect(304);
}

#[test]
fn a_backup_of_a_database_that_is_not_there_makes_no_file() {
    let (missing, copy) = (Database::sqlite(), Database::sqlite());
    let output = Process::command("backup", &missing)
        .arg(copy.file())
        .output();
    assert!(complaint(output.unwrap()).contains("there is no database"));
    for database in [missing, copy] {
        assert_eq!(
            database
                .file()
                .parent()
                .unwrap()
                .read_dir()
                .unwrap()
                .count(),
            0
        );
    }
}

#[test]
fn the_load_test_checks_its_tells_and_leaves_no_campaign() {
    let server = TestServer::start();
    let mut load = Process::program();
    load.args(
        "bench load --seconds 2 --rate 10 --campaigns 2 --readings 4 --dashboards 1".split(' '),
    );
    load.env("STRANDLINE_URL", format!("http://{}", server.address));
    let output = load.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stdout).contains("was stored, once"));
    assert!(items(&server.get("/v1/campaigns").json()["items"]).is_empty());
}
