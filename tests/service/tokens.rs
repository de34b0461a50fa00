//! Tokens: their roles, and their life from the command line.

use serde_json::Value;

use crate::support::*;

const ROLES: [&str; 3] = ["read", "measure", "manage"];
/// The routes that a token which only reads may not call. Every other route is open to it.
const GUARDED: [(&str, &str); 18] = [
    ("POST /v1/campaigns/{id}/ask", "measure"),
    ("POST /v1/campaigns/{id}/tell", "measure"),
    (
        "PATCH /v1/campaigns/{id}/observations/{observation}",
        "measure",
    ),
    (
        "DELETE /v1/campaigns/{id}/observations/{observation}",
        "measure",
    ),
    ("POST /v1/campaigns", "manage"),
    ("POST /v1/campaigns/import", "manage"),
    ("PATCH /v1/campaigns/{id}", "manage"),
    ("DELETE /v1/campaigns/{id}", "manage"),
    ("POST /v1/campaigns/{id}/priors", "manage"),
    ("DELETE /v1/campaigns/{id}/priors/{prior}", "manage"),
    ("POST /v1/series/{id}/campaigns", "measure"),
    ("POST /v1/series", "manage"),
    ("POST /v1/series/import", "manage"),
    ("PATCH /v1/series/{id}", "manage"),
    ("DELETE /v1/series/{id}", "manage"),
    ("POST /v1/series/{id}/samples", "manage"),
    ("PATCH /v1/series/{id}/samples/{sample}", "manage"),
    ("DELETE /v1/series/{id}/samples/{sample}", "manage"),
];

/// Runs `strandline token`, and gives what it printed, or its complaint.
fn token(database: &Database, words: &str) -> Result<String, String> {
    let mut command = Process::command("token", database);
    let output = command.args(words.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).trim().to_owned();
    if output.status.success() {
        Ok(text(&output.stdout))
    } else {
        Err(text(&output.stderr))
    }
}

fn holding(client: &Client, secret: &str) -> Client {
    client.with_header("Authorization", &format!("Bearer {secret}"))
}

#[test]
fn each_route_refuses_a_missing_or_too_weak_token() {
    let database = Database::sqlite();
    let server = TestServer::on(&database);
    let holders = ROLES.map(|role| {
        let secret = token(&database, &format!("create {role} --role {role}"));
        holding(&server, &secret.unwrap())
    });
    let document: Value = server.get("/openapi.json").expect(200).json();
    let mut guarded = 0;
    let paths = document["paths"].as_object().unwrap();
    for (route, operations) in paths.iter().filter(|(route, _)| *route != "/health") {
        let segments = route.split('/').map(|segment| match segment {
            _ if segment.starts_with('{') => uuid::Uuid::nil().to_string(),
            _ => segment.to_owned(),
        });
        let path = segments.collect::<Vec<_>>().join("/");
        for (method, operation) in operations.as_object().unwrap() {
            let method = method.to_uppercase();
            let call = format!("{method} {route}");
            let listed = GUARDED.iter().find(|(listed, _)| *listed == call);
            guarded += usize::from(listed.is_some());
            let needed = listed.map_or("read", |(_, role)| role);
            assert_eq!(operation["security"][0]["token"][0], needed, "{call}");

            let status = |client: &Client| client.send(&method, &path, "").status;
            assert_eq!(status(&server), 401, "{call}");
            assert_eq!(status(&holding(&server, "guess")), 401, "{call}");
            let (weak, enough) =
                holders.split_at(ROLES.iter().position(|role| *role == needed).unwrap());
            assert!(weak.iter().all(|holder| status(holder) == 403), "{call}");
            let is_let_in = |holder| ![401, 403].contains(&status(holder));
            assert!(enough.iter().all(is_let_in), "{call}");
        }
    }
    assert_eq!(guarded, GUARDED.len());
}

fn the_first_token_closes_a_server_and_revoking_the_last_does_not_open_it(database: Database) {
    let server = TestServer::on(&database);
    let id = server.create(square(3)).id;
    let secret = token(&database, "create prober --role measure").unwrap();
    server.get("/v1/campaigns").problem(401);
    let holder = holding(&server, &secret);
    let events = holder.campaign(&id).events();

    token(&database, "revoke prober").unwrap();
    holder.get("/v1/campaigns").problem(401);
    assert_eq!(events.last().unwrap()["revision"], 1);
    server.get("/v1/campaigns").problem(401);
    TestServer::on(&database).get("/v1/campaigns").problem(401);
}

fn a_name_is_held_by_one_live_token_and_no_secret_is_kept(database: Database) {
    let secret = token(&database, "create prober --role read").unwrap();
    let taken = token(&database, "create prober --role manage").unwrap_err();
    assert!(taken.contains("already"), "{taken}");
    let row = database.text("SELECT hash || name || role FROM tokens");
    assert!(!row.contains(&secret[secret.len() - 16..]));

    token(&database, "revoke prober").unwrap();
    let gone = token(&database, "revoke prober").unwrap_err();
    assert!(gone.contains("no live token"), "{gone}");
    token(&database, "create prober --role measure").unwrap();
    let list = token(&database, "list").unwrap();
    let rows = list.lines().skip(1).map(|line| {
        let cells: Vec<_> = line.split_whitespace().collect();
        (cells[0], cells[1], cells[3] == "-")
    });
    assert!(
        rows.eq([("prober", "read", false), ("prober", "measure", true)]),
        "{list}"
    );
}

on_both_databases!(
    the_first_token_closes_a_server_and_revoking_the_last_does_not_open_it,
    a_name_is_held_by_one_live_token_and_no_secret_is_kept,
);

#[test]
fn an_open_address_needs_a_token_that_is_still_live() {
    use strandline::server::{Config, Server, StartError};

    let database = Database::sqlite();
    let config = Config {
        listen: ([0, 0, 0, 0], 0).into(),
        ..Config::local(&database.url)
    };
    let runtime = tokio::runtime::Runtime::new().unwrap();
    let bind = || runtime.block_on(async { Server::bind(&config).await.map(drop) });
    token(&database, "create wall --role read").unwrap();
    bind().unwrap();
    token(&database, "revoke wall").unwrap();
    assert!(matches!(bind(), Err(StartError::NoToken(_))));
}

#[test]
fn in_the_wrong_folder_no_database_is_made() {
    let folder = tempfile::tempdir().unwrap();
    let expected = folder.path().canonicalize().unwrap().join("strandline.db");
    for line in [
        "token create a --role read",
        "token list",
        "token revoke a",
        "backup copy.db",
    ] {
        let mut command = Process::program();
        let output = command
            .args(line.split(' '))
            .current_dir(&folder)
            .output()
            .unwrap();
        let complaint = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success(), "{line}");
        assert!(
            complaint.contains(expected.to_str().unwrap()),
            "{complaint}"
        );
        assert_eq!(folder.path().read_dir().unwrap().count(), 0, "{line}");
    }
}

fn each_token_has_idempotency_keys_of_its_own(database: Database) {
    let server = TestServer::on(&database);
    let campaign = server
        .create(square(11))
        .with_header("Idempotency-Key", "1");
    let holders = ["a", "b", "c"].map(|name| {
        let secret = token(&database, &format!("create {name} --role measure"));
        holding(&campaign, &secret.unwrap())
    });
    let tell = |holder: usize, reading: usize| {
        let told = holders[holder].post("/tell", readings(2, hill).remove(reading));
        told.expect(201).json()["revision"].clone()
    };
    assert_eq!(
        [tell(0, 0), tell(1, 0), tell(2, 1), tell(0, 0)],
        [2, 3, 4, 2]
    );
}
on_both_databases!(each_token_has_idempotency_keys_of_its_own);

#[test]
fn a_token_can_learn_its_own_role() {
    let database = Database::sqlite();
    let server = TestServer::on(&database);
    assert_eq!(server.get("/v1/access").json()["role"], "manage");
    for role in ROLES {
        let secret = token(&database, &format!("create {role} --role {role}")).unwrap();
        let access = holding(&server, &secret).get("/v1/access");
        assert_eq!(access.json()["role"], role);
    }
}
