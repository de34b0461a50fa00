//! Clients that hang up, stall or crowd in.

use std::io::{Read, Write};
use std::net::TcpStream;
use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use super::assert_recovered;
use crate::support::*;

/// Sends `bytes` on a new connection.
fn send(campaign: &Campaign, bytes: &str) -> TcpStream {
    let mut stream = TcpStream::connect(campaign.address).unwrap();
    let patience = Some(Duration::from_secs(60));
    stream.set_read_timeout(patience).unwrap();
    stream.write_all(bytes.as_bytes()).unwrap();
    stream
}

fn raw_tell(campaign: &Campaign, key: usize, body: &str) -> String {
    let (id, length) = (&campaign.id, body.len());
    format!(
        "POST /v1/campaigns/{id}/tell HTTP/1.1\r\nHost: localhost\r\nIdempotency-Key: {key}\r\n\
         Content-Length: {length}\r\n\r\n{body}"
    )
}

/// All that the server says before it closes the connection.
fn last_words(mut stream: TcpStream) -> String {
    let mut answer = String::new();
    stream.read_to_string(&mut answer).unwrap();
    answer
}

fn a_tell_sent_again_after_a_hang_up_is_stored_once(database: Database) {
    let (_server, client) = Process::serve(&database, &[]);
    let campaign = client.create(square(11));
    for number in 0..40 {
        // Without its last digits, this table would still be a reading.
        let body = format!("x,y,value\n{},{},{number:03}\n", number % 11, number / 11);
        let request = raw_tell(&campaign, number, &body);
        let cut = if number % 4 == 0 { 2 } else { 0 };
        let stream = send(&campaign, &request[..request.len() - cut]);
        sleep(Duration::from_micros(100 * number as u64));
        drop(stream);
        let keyed = campaign.with_header("Idempotency-Key", &number.to_string());
        keyed.send("POST", "/tell", body).expect(201);
    }
    assert_recovered(&campaign, 40);
}

on_both_databases!(a_tell_sent_again_after_a_hang_up_is_stored_once);

#[test]
fn a_stalled_client_is_dropped_and_one_that_waits_for_us_is_not() {
    let database = Database::sqlite();
    let (_server, client) = Process::serve(&database, &["--client-timeout", "2", "--workers", "0"]);
    let campaign = client.create(square(11));
    let mut events = campaign.events();
    let asker = Client::new(client.address).campaign(&campaign.id);
    let asking = std::thread::spawn(move || asker.suggest(1));

    let reading = json!({"point": {"x": 1, "y": 1}, "value": 1}).to_string();
    let request = raw_tell(&campaign, 0, &reading);
    let stalled = [0, 30, request.len() - 1].map(|sent| send(&campaign, &request[..sent]));
    let [silent, in_headers, in_body] = stalled.map(last_words);
    assert_eq!([silent, in_headers], ["", ""]);
    assert!(in_body.starts_with("HTTP/1.1 408"), "{in_body}");

    let _worker = Process::worker(&database);
    assert_eq!(asking.join().unwrap().len(), 1);
    let fitted = events.find(|event| event["fitted_revision"] == 1).unwrap();
    assert_eq!(fitted["observation_count"], 0);
}

#[cfg(unix)]
#[test]
fn event_streams_leave_descriptors_for_other_requests() {
    let database = Database::sqlite();
    let mut limited = std::process::Command::new("sh");
    limited.args([
        "-c",
        r#"ulimit -n 96 && exec "$0" serve --database-url "$@""#,
    ]);
    limited.args([env!("CARGO_BIN_EXE_strandline"), &database.url]);
    let (_server, client) = Process::listening(limited.env_clear());
    let campaign = client.create(square(3));
    let request = format!(
        "GET /v1/campaigns/{}/events HTTP/1.1\r\nHost: localhost\r\n\r\n",
        campaign.id
    );
    let follow = || {
        let (mut stream, mut start) = (send(&campaign, &request), [0; 12]);
        stream.read_exact(&mut start).unwrap();
        (stream, &start == b"HTTP/1.1 200")
    };

    let streams = Vec::from_iter((0..120).map(|_| follow()));
    assert_eq!(streams.iter().filter(|(_, is_open)| *is_open).count(), 32);
    campaign.get("/events").problem(429);
    Client::new(client.address).get("/health").expect(200);
    drop(streams);
    wait_until(|| follow().1);
}
