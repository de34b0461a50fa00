//! The calls that every user of a campaign makes.

use serde::Deserialize;
use serde::de::{self, DeserializeOwned};
use serde_json::{Value, json};
use uuid::Uuid;

use super::{Asked, Campaign, Client, Collection, Error, Posterior, Request, Search};
use strandline_core::domain::{Axis, AxisSpec};

impl Client {
    /// The campaigns that a search finds, oldest first.
    pub fn campaigns<Item: DeserializeOwned>(&self, search: &Search) -> Result<Vec<Item>, Error> {
        self.all(|| search.narrow(Request::get("")))
    }

    /// The id that a person means by an id, or by a name that only one campaign has.
    pub fn find(&self, id_or_name: &str) -> Result<Uuid, Error> {
        Collection::Campaigns.find(id_or_name, || self.campaigns(&Search::named(id_or_name)))
    }

    /// Creates a campaign from its JSON description.
    pub fn create(&self, spec: &Value) -> Result<Campaign, Error> {
        self.send(&Request::post_json("", spec))?.json()
    }

    /// A campaign's settings and state, without waiting for a fit.
    pub fn campaign(&self, id: Uuid) -> Result<Campaign, Error> {
        self.send(&Request::get(format!("/{id}")))?.json()
    }

    /// A campaign whose summary reflects every tell so far.
    pub fn settled_campaign(&self, id: Uuid) -> Result<Campaign, Error> {
        // A prediction waits for the fit, and one at no points costs nothing more.
        self.send(&Request::post_json(
            format!("/{id}/predict"),
            &json!({"points": []}),
        ))?;
        self.campaign(id)
    }

    /// A campaign's axes.
    pub fn axes(&self, id: Uuid) -> Result<Vec<Axis>, Error> {
        #[derive(Deserialize)]
        struct Detail {
            domain: Domain,
        }
        #[derive(Deserialize)]
        struct Domain {
            axes: Vec<AxisSpec>,
        }
        let Detail { domain } = self.send(&Request::get(format!("/{id}")))?.json()?;
        let axes: Result<_, _> = domain.axes.iter().map(Axis::new).collect();
        axes.map_err(|error| Error::Unexpected(de::Error::custom(error)))
    }

    /// A calibration's posterior, once it reflects every tell.
    pub fn posterior(&self, id: Uuid) -> Result<Posterior, Error> {
        self.send(&Request::get(format!("/{id}/posterior")))?.json()
    }

    /// Asks for `count` points. Those that `asker` already holds come first.
    pub fn ask(&self, id: Uuid, count: usize, asker: &str) -> Result<Asked, Error> {
        let body = json!({"count": count, "client": asker});
        self.send(&Request::post_json(format!("/{id}/ask"), &body))?
            .json()
    }

    /// Answers a suggestion. `answer` is a JSON object with the reading, or with `failed`.
    pub fn tell(&self, id: Uuid, suggestion: Uuid, mut answer: Value) -> Result<(), Error> {
        answer["suggestion"] = json!(suggestion);
        let reply = self.send(&Request::post_json(format!("/{id}/tell"), &answer))?;
        // A proxy's sign-in page is a success too, and must not pass for a receipt.
        reply.json::<Receipt>().map(drop)
    }
}

#[derive(Deserialize)]
struct Receipt {
    #[serde(rename = "revision")]
    _revision: i64,
}
