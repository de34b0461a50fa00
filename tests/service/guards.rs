//! Who is let in.

use crate::support::*;

#[test]
fn without_a_token_other_sites_and_other_names_are_refused() {
    let server = TestServer::start();
    let status = |name, value: &str| server.with_header(name, value).get("/v1/campaigns").status;

    for origin in ["https://elsewhere.example", "null", "http://localhost:1"] {
        assert_eq!(status("Origin", origin), 403, "{origin}");
    }
    assert_eq!(status("Origin", &format!("http://{}", server.address)), 200);
    for host in [
        "elsewhere.example",
        "localhost.elsewhere.example",
        "127.0.0.1.elsewhere.example:80",
    ] {
        assert_eq!(status("Host", host), 403, "{host}");
    }
    for host in ["localhost:8080", "LOCALHOST", "[::1]:8080"] {
        assert_eq!(status("Host", host), 200, "{host}");
    }
}

#[test]
fn with_a_token_the_api_needs_it_and_health_does_not() {
    let database = Database::sqlite();
    let server = TestServer::configured(&database, |config| config.token = Some("sesame".into()));

    let refused = server.get("/v1/campaigns");
    assert_eq!(refused.header("www-authenticate"), "Bearer");
    refused.problem(401);
    server
        .with_header("Authorization", "Bearer sesam")
        .get("/v1/campaigns")
        .problem(401);
    let holder = server.with_header("Authorization", "Bearer sesame");
    holder
        .with_header("Host", "lab.example")
        .get("/v1/campaigns")
        .expect(200);
    server.get("/health").expect(200);
}

#[test]
fn only_the_pages_of_listed_sites_may_read_the_answers() {
    let database = Database::sqlite();
    let (_server, client) = Process::serve(&database, &["--allow-origin", "https://lab.example"]);
    let [listed, other] = ["https://lab.example", "https://lab.example.net"]
        .map(|site| client.with_header("Origin", site));
    let preflight = |page: &Client| {
        page.with_header("Access-Control-Request-Method", "PATCH")
            .with_header("Access-Control-Request-Headers", "authorization")
            .send("OPTIONS", "/v1/campaigns/1", "")
    };
    let allowed = "access-control-allow-origin";

    let leave = preflight(&listed).expect(200);
    assert_eq!(leave.header(allowed), "https://lab.example");
    assert_eq!(
        leave.header("access-control-allow-headers"),
        "authorization"
    );
    assert_eq!(
        listed.get("/v1/campaigns").expect(200).header(allowed),
        "https://lab.example"
    );
    assert_eq!(preflight(&other).header(allowed), "");
    assert_eq!(other.get("/v1/campaigns").expect(403).header(allowed), "");
}

#[test]
fn a_proxys_visitors_are_refused_until_the_server_has_a_token() {
    let (database, open) = (Database::sqlite(), TestServer::start());
    let closed = TestServer::configured(&database, |config| config.token = Some("sesame".into()));
    let holder = closed.with_header("Authorization", "Bearer sesame");
    for (name, value) in [
        ("Forwarded", "for=203.0.113.9"),
        ("Via", "1.1 proxy"),
        ("X-Forwarded-For", "127.0.0.1"),
        ("X-Forwarded-Host", "lab.example"),
        ("X-Forwarded-Proto", "https"),
        ("X-Real-IP", "203.0.113.9"),
        ("CF-Connecting-IP", "203.0.113.9"),
    ] {
        let refusal = open
            .with_header(name, value)
            .get("/v1/campaigns")
            .problem(403);
        assert!(text(&refusal["detail"]).contains("token create"), "{name}");
        holder
            .with_header(name, value)
            .get("/v1/campaigns")
            .expect(200);
    }
}
