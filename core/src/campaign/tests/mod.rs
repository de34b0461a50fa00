//! The rules of asks and tells, with the clock in the test's hands.

mod asking;
mod histories;
mod telling;
mod travelling;

use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use uuid::Uuid;

use super::*;

/// One campaign, changed as the service changes it.
struct Lab {
    campaign: Campaign,
    now: Timestamp,
}

impl Lab {
    fn new(domain: Value) -> Self {
        Self::of(json!({"domain": domain, "threshold": 0.5, "side": "above", "lease_seconds": 60}))
    }

    fn of(draft: Value) -> Self {
        let draft = Draft::from_json(draft.to_string().as_bytes()).unwrap();
        let (definition, _) = Definition::create(draft, &[], None).unwrap();
        Self {
            campaign: Campaign::new(Uuid::nil(), Arc::new(definition), 1, Records::default()),
            now: Timestamp::UNIX_EPOCH,
        }
    }

    /// On the whole numbers below `side`, along x and y.
    fn square(side: u32) -> Self {
        let axes =
            ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": side - 1, "step": 1}));
        Self::new(json!({ "axes": axes }))
    }

    fn let_leases_lapse(&mut self) {
        self.now += SignedDuration::from_secs(61);
    }

    fn change<T>(
        &mut self,
        step: impl FnOnce(&mut Campaign, Timestamp) -> Result<T, Refusal>,
    ) -> Result<T, Refusal> {
        let mut next = self.campaign.successor();
        let reply = step(&mut next, self.now)?;
        self.campaign = next;
        Ok(reply)
    }

    fn fitted(&self) -> Fitted {
        Fitted::compute(Arc::new(self.campaign.clone()), None, None).unwrap()
    }

    fn propose(&self, ask: Ask) -> Proposal {
        self.campaign
            .propose(ask, &self.fitted(), self.now, &AtomicBool::new(false))
    }

    fn accept(&mut self, proposal: Proposal) -> Attempt {
        self.change(|next, now| next.accept(proposal, now)).unwrap()
    }

    fn ask(&mut self, count: usize) -> Asked {
        done(self.accept(self.propose(ask_for(count))))
    }

    fn tell(&mut self, body: Value) -> Result<Told, Refusal> {
        let statements = Statements::from_json(body.to_string().as_bytes())?;
        self.change(|next, now| next.tell(statements, Intent::default(), now))
    }

    fn values(&self) -> Vec<f64> {
        self.campaign
            .model_readings()
            .iter()
            .map(|reading| reading.value.0[0].unwrap().number())
            .collect()
    }
}

fn ask_for(count: usize) -> Ask {
    Ask::new(count, None, true).unwrap()
}

#[track_caller]
fn done(attempt: Attempt) -> Asked {
    match attempt {
        Attempt::Done(asked) => asked,
        Attempt::Again(_) => panic!("the points had to be chosen again"),
    }
}

fn xy(offer: &Offer) -> [f64; 2] {
    ["x", "y"].map(|axis| json!(offer.point[axis]).as_f64().unwrap())
}
