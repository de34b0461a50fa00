//! A simulated instrument, which measures a hill in no time.

use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};
use uuid::Uuid;

use super::tally::lock;
use super::{Run, sleep_until};
use crate::client::{Client, Request};

/// The grid has this many cells a side.
const SIDE: u32 = 64;
/// It shares no factor with the number of cells, so steps of this size visit each cell once.
const STRIDE: u32 = 1583;

pub struct Instrument<'a> {
    run: &'a Run<'a>,
    index: u32,
    client: Client,
}

pub fn create_campaign(client: &Client) -> Result<Uuid> {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": SIDE - 1, "step": 1}));
    let spec = json!({"name": "load test", "domain": {"axes": axes},
                      "threshold": 0.5, "side": "above", "seed": 1});
    Ok(client.create(&spec)?.id)
}

impl<'a> Instrument<'a> {
    pub fn new(run: &'a Run<'a>, index: u32) -> Result<Self> {
        let client = run.settings.remote.connect()?;
        Ok(Self { run, index, client })
    }

    /// Fills one campaign after another until the run ends, and checks and deletes each.
    pub fn work(self) -> Result<()> {
        let (run, settings) = (self.run, self.run.settings);
        let current = &run.current[self.index as usize];
        // Lives of different lengths keep the campaigns from all growing old together.
        let life = settings.readings - settings.readings * self.index / (2 * settings.campaigns);
        let (mut id, mut told) = (*lock(current), 0);
        for turn in 0.. {
            let due = self.due(turn);
            if due.max(Instant::now()) >= run.end {
                break;
            }
            sleep_until(due);
            self.measure(id, told, due)?;
            told += 1;
            if told == life {
                self.retire(id, told)?;
                (id, told) = (create_campaign(&self.client)?, 0);
                *lock(current) = id;
            }
        }
        self.retire(id, told)
    }

    /// At a fixed rate, a slow answer counts against the tells that it held up too.
    fn due(&self, turn: u64) -> Instant {
        let settings = self.run.settings;
        let place = turn * u64::from(settings.campaigns) + u64::from(self.index);
        let scheduled = |rate| self.run.start + Duration::from_secs(place) / rate;
        settings.rate.map_or_else(Instant::now, scheduled)
    }

    fn measure(&self, id: Uuid, told: u32, due: Instant) -> Result<()> {
        let (point, began) = if self.run.settings.ask {
            let asked = self.client.ask(id, 1, "load test")?;
            let suggestion = asked.suggestions.first().context("no point is left")?;
            (json!(suggestion.point), Instant::now())
        } else {
            let cell = told * STRIDE % (SIDE * SIDE);
            (json!({"x": cell / SIDE, "y": cell % SIDE}), due)
        };
        let reading = json!({"value": hill(&point), "point": point});
        self.client
            .send(&Request::post_json(format!("/{id}/tell"), &reading))?;
        self.run.tells.record(began.elapsed());
        Ok(())
    }

    fn retire(&self, id: Uuid, told: u32) -> Result<()> {
        // Deleting takes the database's time, which the last tells of the others should not pay for.
        if Instant::now() + super::POLL >= self.run.end {
            sleep_until(self.run.end + super::POLL);
        }
        let stored = self.client.campaign(id)?.observation_count;
        ensure!(
            u32::try_from(stored) == Ok(told),
            "campaign {id} acknowledged {told} tells and holds {stored}"
        );
        Ok(self
            .client
            .send(&Request::delete(format!("/{id}")))
            .map(drop)?)
    }
}

fn hill(point: &Value) -> f64 {
    let [x, y] = ["x", "y"].map(|axis| point[axis].as_f64().unwrap_or_default());
    (-((x - 25.0).powi(2) + (y - 36.0).powi(2)) / 400.0).exp() + 0.05 * (0.7 * x).sin() * y.cos()
}
