//! Series: their histories, their campaigns, and what they learn.

mod defining;
mod kinds;
mod learning;
mod members;
mod storing;

use serde_json::{Value, json};

use crate::support::*;

/// A client whose paths start at one series.
struct Series {
    id: String,
    client: Client,
    server: Client,
}

impl std::ops::Deref for Series {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl Series {
    fn at(server: &Client, id: &str) -> Self {
        Self {
            id: id.to_owned(),
            client: server.under(&format!("/v1/series/{id}")),
            server: server.clone(),
        }
    }

    #[track_caller]
    fn create(server: &Client, draft: Value) -> Self {
        Self::created(server, server.post("/v1/series", draft))
    }

    #[track_caller]
    fn created(server: &Client, reply: Reply) -> Self {
        Self::at(server, text(&reply.expect(201).json()["id"]))
    }

    #[track_caller]
    fn read(&self, path: &str) -> Value {
        self.get(path).expect(200).json()
    }

    #[track_caller]
    fn samples(&self) -> Value {
        self.read("/samples?limit=10000")["items"].take()
    }

    #[track_caller]
    fn values(&self, sample: &str) -> Vec<f64> {
        numbers(&self.read(&format!("/samples/{sample}"))["values"])
    }

    #[track_caller]
    fn next(&self, name: &str) -> Campaign {
        let reply = self.post("/campaigns", json!({"name": name}));
        self.server.created(reply)
    }
}

/// The hill, `height` times as high, and tilted a little in a way of its own.
fn wafer(height: f64) -> impl Fn(&Value) -> f64 {
    move |point| height * hill(point) + 0.004 * (37.0 * height).sin() * (xy(point)[0] - 5.0)
}

/// The full scans of `count` wafers, whose heights rise from 0.8 to 1.4.
fn history(count: usize) -> Vec<Value> {
    let sample = |index: usize| {
        let height = 0.8 + 0.6 * index as f64 / count as f64;
        json!({"name": format!("slot {index}"), "points": readings(121, wafer(height))})
    };
    (0..count).map(sample).collect()
}

/// A series on `square(11)` with such a history.
fn lot(count: usize) -> Value {
    with(square(11), json!({"history": history(count)}))
}

/// The name of a campaign's prior, which says how many samples it was learned from.
fn learned(campaign: &Campaign) -> Value {
    campaign.read("")["priors"][0]["name"].clone()
}
