//! What holds for every route: problems, unknown parameters, compression and limits.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::json;

use crate::support::*;

/// Sends a request's head as it is, and gives the whole answer.
fn raw(server: &Client, head: &str) -> String {
    let mut connection = TcpStream::connect(server.address).unwrap();
    write!(
        connection,
        "{head}\r\nHost: localhost\r\nConnection: close\r\n\r\n"
    )
    .unwrap();
    let mut answer = Vec::new();
    connection.read_to_end(&mut answer).unwrap();
    String::from_utf8_lossy(&answer).into_owned()
}

#[test]
fn every_route_refuses_a_query_parameter_that_it_does_not_know() {
    let server = TestServer::start();
    let campaign = server.create(square(3));
    let document = server.get("/openapi.json").json();
    let routes = document["paths"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(path, _)| path.starts_with("/v1/"));
    let mut tried = 0;
    for (template, methods) in routes {
        let segments = template.split('/').map(|segment| {
            if segment.starts_with('{') {
                &campaign.id
            } else {
                segment
            }
        });
        let path = segments.collect::<Vec<_>>().join("/") + "?colour=red";
        for method in methods.as_object().unwrap().keys() {
            let body = if method == "get" { "" } else { "{}" };
            let problem = server
                .send(&method.to_uppercase(), &path, body)
                .problem(422);
            assert_eq!(
                problem["parameter"], "colour",
                "{method} {template}: {problem}"
            );
            tried += 1;
        }
    }
    assert!(tried >= 25, "{tried}");
}

#[test]
fn a_refusal_that_may_leave_a_body_unread_says_that_the_connection_ends() {
    let server = TestServer::start();
    let refused = server.post("/v1/campaigns?colour=red", square(3));
    assert_eq!(refused.header("connection"), "close");
    for kept in [
        server.post("/v1/campaigns", square(3)),
        server.get("/v1/nothing"),
    ] {
        assert!(!kept.headers.contains_key("connection"));
    }
}

#[test]
fn a_wrong_path_method_or_body_is_a_problem() {
    let server = TestServer::start();
    server.get("/v1/nothing").problem(404);
    server.get("/v1/campaigns/seven").problem(404);
    server
        .campaign(&uuid::Uuid::nil().to_string())
        .post("/ask", json!({}))
        .problem(404);
    let wrong = server.create(square(3)).get("/ask");
    assert_eq!(wrong.header("allow"), "POST");
    wrong.problem(405);
    server
        .send("POST", "/v1/campaigns", r#"{"threshold": "#)
        .problem(400);
    server
        .send("POST", "/v1/campaigns", "[".repeat(100_000))
        .problem(400);
    server
        .with_header("Content-Type", "multipart/form-data")
        .send("POST", "/v1/campaigns", "x")
        .problem(400);
}

#[test]
fn json_is_read_whatever_it_is_labelled() {
    let server = TestServer::start();
    let campaign = server.create(square(3));
    for label in [
        "application/x-www-form-urlencoded",
        "text/csv",
        "multipart/form-data",
    ] {
        campaign
            .with_header("Content-Type", label)
            .post("/tell", readings(1, hill).remove(0))
            .expect(201);
    }
}

#[test]
fn a_body_past_the_limit_is_refused_whether_or_not_the_client_waits_to_send_it() {
    let server = TestServer::start();
    let size = (64 << 20) + 1;
    server
        .send("POST", "/v1/tables/inspect", vec![b' '; size])
        .problem(413);
    let head =
        format!("POST /v1/campaigns HTTP/1.1\r\nContent-Length: {size}\r\nExpect: 100-continue");
    assert!(raw(&server, &head).starts_with("HTTP/1.1 413"));
}

#[test]
fn a_map_is_compressed_on_request_and_every_answer_can_be_traced() {
    let server = TestServer::start();
    let request = format!(
        "GET /v1/campaigns/{}/map HTTP/1.1\r\nX-Request-Id: run-7",
        server.create(square(11)).id
    );
    assert!(
        raw(&server, &format!("{request}\r\nAccept-Encoding: gzip"))
            .contains("content-encoding: gzip")
    );
    let plain = raw(&server, &request);
    assert!(plain.contains("x-request-id: run-7") && plain.contains(r#""class":["undecided""#));
}

#[test]
fn the_docs_need_nothing_from_elsewhere() {
    let server = TestServer::start();
    assert!(!server.get("/docs").expect(200).text().contains("://"));
    let settings = server
        .get("/docs/swagger-initializer.js")
        .expect(200)
        .text()
        .to_owned();
    assert!(
        settings.contains(r#""url": "/openapi.json""#)
            && settings.contains(r#""validatorUrl": "none""#)
    );
}
