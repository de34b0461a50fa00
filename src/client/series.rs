//! The calls that concern a series, and the parts of their answers that the client reads.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use uuid::Uuid;

use super::collection::Collection;
use super::{Campaign, Client, Error, Request, Search, Sought};
use strandline_core::domain::NamedPoint;

/// A series' settings and state.
#[derive(Debug, Deserialize)]
pub struct Series {
    /// Its id.
    pub id: Uuid,
    /// A name for people.
    pub name: Option<String>,
    /// The names of its axes.
    pub axes: Vec<String>,
    /// How many cells its maps have.
    pub cell_count: usize,
    /// What it looks for.
    #[serde(flatten)]
    pub sought: Sought,
    /// How many samples its history holds.
    pub sample_count: u64,
}

/// A sample of a series' history.
#[derive(Debug, Deserialize)]
pub struct Sample {
    /// Its id.
    pub id: Uuid,
    /// A name for people.
    pub name: Option<String>,
    /// The campaign that measured it, unless it was uploaded.
    pub campaign: Option<Uuid>,
    /// How many readings it has.
    pub readings: usize,
    /// The share of its map that is in the target set.
    pub share: Option<f64>,
    /// Where the true share probably lies.
    pub share_interval: Option<[f64; 2]>,
    /// `pass` or `fail`.
    pub verdict: Option<String>,
    /// Whether it is unlike the others.
    pub unusual: Option<bool>,
    /// Whether the user keeps the series from learning from it.
    pub excluded: bool,
    /// Whether the series learns from it.
    pub used: Option<bool>,
}

/// The sites to measure on every sample.
#[derive(Debug, Deserialize)]
pub struct FixedPlan {
    /// Each by axis name.
    pub points: Vec<NamedPoint>,
    /// The share of the map that is expected to be wrong once they are measured.
    pub wrong_share: Option<f64>,
}

impl Client {
    /// Every series, oldest first.
    pub fn all_series<Item: DeserializeOwned>(&self, search: &Search) -> Result<Vec<Item>, Error> {
        self.all(|| search.narrow(Request::get("").of_series()))
    }

    /// The id that a person means by an id, or by a name that only one series has.
    pub fn find_series(&self, id_or_name: &str) -> Result<Uuid, Error> {
        Collection::Series.find(id_or_name, || self.all_series(&Search::named(id_or_name)))
    }

    /// Creates a series from its JSON description.
    pub fn create_series(&self, spec: &Value) -> Result<Series, Error> {
        self.send(&Request::post_json("", spec).of_series())?.json()
    }

    /// A series' samples, oldest first, once it has learned from them.
    pub fn samples<Item: DeserializeOwned>(&self, series: Uuid) -> Result<Vec<Item>, Error> {
        self.all(|| Request::get(format!("/{series}/samples")).of_series())
    }

    /// The id that a person means by an id, or by a name that only one of a series' samples has.
    pub fn find_sample(&self, series: Uuid, id_or_name: &str) -> Result<Uuid, Error> {
        let request = || Request::get(format!("/{series}/samples")).of_series();
        let all = || self.all(|| request().query("stale", ["ok"]));
        Collection::Samples.find(id_or_name, all)
    }

    /// A series' campaigns, oldest first: all, or only those that have not joined its history.
    pub fn campaigns_of(&self, series: Uuid, only_under_way: bool) -> Result<Vec<Campaign>, Error> {
        let request = || Request::get(format!("/{series}/campaigns")).of_series();
        self.all(|| request().query("under_way", [only_under_way]))
    }
}

impl Request {
    /// Creates the campaign on a series' next sample.
    pub fn next_sample(series: Uuid, name: Option<&str>) -> Self {
        Self::post_json(format!("/{series}/campaigns"), &json!({"name": name})).of_series()
    }
}
