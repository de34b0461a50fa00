//! A small HTTP client that panics on whatever a test did not expect.

use std::io::{BufRead, BufReader};
use std::net::SocketAddr;
use std::time::Duration;

use serde_json::{Value, json};
use ureq::http::{HeaderMap, Request, Response};
use ureq::{Agent, Body};

use super::{items, text};

#[derive(Clone)]
pub struct Client {
    pub address: SocketAddr,
    agent: Agent,
    /// What every path starts with.
    base: String,
    headers: Vec<(String, String)>,
}

pub struct Reply {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

/// A client whose paths start at one campaign.
#[derive(Clone)]
pub struct Campaign {
    pub id: String,
    client: Client,
}

impl Client {
    pub fn new(address: SocketAddr) -> Self {
        let config = Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .timeout_global(Some(Duration::from_secs(120)));
        Self {
            address,
            agent: config.build().into(),
            base: String::new(),
            headers: Vec::new(),
        }
    }

    /// The same client, sending one more header.
    pub fn with_header(&self, name: &str, value: &str) -> Self {
        let mut client = self.clone();
        client.headers.push((name.to_owned(), value.to_owned()));
        client
    }

    fn open(&self, method: &str, path: &str, body: &[u8]) -> Response<Body> {
        let url = format!("http://{}{}{path}", self.address, self.base);
        let start = Request::builder().method(method).uri(url);
        let request = self
            .headers
            .iter()
            .fold(start, |request, (name, value)| request.header(name, value));
        match body {
            [] => self.agent.run(request.body(()).unwrap()).unwrap(),
            _ => self.agent.run(request.body(body).unwrap()).unwrap(),
        }
    }

    /// Sends any bytes, with no content type.
    pub fn send(&self, method: &str, path: &str, body: impl AsRef<[u8]>) -> Reply {
        let (head, body) = self.open(method, path, body.as_ref()).into_parts();
        let body = body.into_with_config().read_to_vec().unwrap();
        Reply {
            status: head.status.as_u16(),
            headers: head.headers,
            body,
        }
    }

    pub fn get(&self, path: &str) -> Reply {
        self.send("GET", path, "")
    }

    pub fn post(&self, path: &str, body: Value) -> Reply {
        self.send("POST", path, body.to_string())
    }

    pub fn patch(&self, path: &str, body: Value) -> Reply {
        self.send("PATCH", path, body.to_string())
    }

    pub fn delete(&self, path: &str) -> Reply {
        self.send("DELETE", path, "")
    }

    /// Posts a multipart form. A name that starts with `@` is sent as a file.
    pub fn post_form(&self, path: &str, parts: &[(&str, &str)]) -> Reply {
        let boundary = uuid::Uuid::new_v4();
        let parts = parts.iter().map(|(name, content)| {
            let label = match name.strip_prefix('@') {
                Some(name) => format!(r#"name="{name}"; filename="{name}.csv""#),
                None => format!(r#"name="{name}""#),
            };
            format!("--{boundary}\r\nContent-Disposition: form-data; {label}\r\n\r\n{content}\r\n")
        });
        let body = format!("{}--{boundary}--\r\n", parts.collect::<String>());
        let kind = format!("multipart/form-data; boundary={boundary}");
        self.with_header("Content-Type", &kind)
            .send("POST", path, body)
    }

    pub fn create(&self, draft: Value) -> Campaign {
        self.created(self.post("/v1/campaigns", draft))
    }

    /// The campaign that `reply` announces.
    pub fn created(&self, reply: Reply) -> Campaign {
        self.campaign(text(&reply.expect(201).json()["id"]))
    }

    /// The same client, with every path starting at `base`.
    pub fn under(&self, base: &str) -> Self {
        Self {
            base: base.to_owned(),
            ..self.clone()
        }
    }

    pub fn campaign(&self, id: &str) -> Campaign {
        Campaign {
            id: id.to_owned(),
            client: self.under(&format!("/v1/campaigns/{id}")),
        }
    }
}

impl std::ops::Deref for Campaign {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Campaign {
    /// The JSON at a path.
    #[track_caller]
    pub fn read(&self, path: &str) -> Value {
        self.get(path).expect(200).json()
    }

    /// The whole answer to an ask.
    #[track_caller]
    pub fn ask(&self, options: Value) -> Value {
        self.post("/ask", options).expect(200).json()
    }

    #[track_caller]
    pub fn suggest(&self, count: usize) -> Vec<Value> {
        items(&self.ask(json!({"count": count}))["suggestions"])
    }

    #[track_caller]
    pub fn tell(&self, body: Value) -> Value {
        self.post("/tell", body).expect(201).json()
    }

    /// Tells several readings, and gives their ids.
    #[track_caller]
    pub fn tell_all(&self, observations: Vec<Value>) -> Vec<String> {
        let told = self.tell(json!({"observations": observations}));
        items(&told["observations"])
            .iter()
            .map(|receipt| text(&receipt["id"]).to_owned())
            .collect()
    }

    /// Asks and answers `count` times, and gives the points.
    pub fn measure(&self, count: usize, surface: impl Fn(&Value) -> f64) -> Vec<Value> {
        let step = |_| {
            let suggestion = self.suggest(1).remove(0);
            self.tell(
                json!({"suggestion": suggestion["id"], "value": surface(&suggestion["point"])}),
            );
            suggestion["point"].clone()
        };
        (0..count).map(step).collect()
    }

    /// The data of each server-sent event, as it comes.
    pub fn events(&self) -> impl Iterator<Item = Value> + use<> {
        let stream = BufReader::new(self.open("GET", "/events", &[]).into_body().into_reader());
        let lines = stream.lines().map(Result::unwrap);
        lines.filter_map(|line| Some(serde_json::from_str(line.strip_prefix("data:")?).unwrap()))
    }
}

impl Reply {
    #[track_caller]
    pub fn expect(self, status: u16) -> Self {
        assert_eq!(
            self.status,
            status,
            "{}",
            String::from_utf8_lossy(&self.body)
        );
        self
    }

    /// The problem that it must be.
    #[track_caller]
    pub fn problem(self, status: u16) -> Value {
        let reply = self.expect(status);
        assert_eq!(reply.header("content-type"), "application/problem+json");
        assert_eq!(reply.json()["status"], status);
        reply.json()
    }

    /// Checks that it is a 422 at `pointer`, and gives its detail.
    #[track_caller]
    pub fn invalid_at(self, pointer: &str) -> String {
        let problem = self.problem(422);
        assert_eq!(problem["pointer"], pointer, "{problem}");
        text(&problem["detail"]).to_owned()
    }

    pub fn json(&self) -> Value {
        serde_json::from_slice(&self.body).unwrap()
    }

    pub fn text(&self) -> &str {
        str::from_utf8(&self.body).unwrap()
    }

    pub fn header(&self, name: &str) -> &str {
        self.headers
            .get(name)
            .map_or("", |value| value.to_str().unwrap())
    }
}
