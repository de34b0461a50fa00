//! `strandline run`: drives a measuring program, and loses none of its readings.
//!
//! Three processes take part. This one asks and tells ([`driver`]). For each point it starts a
//! [`supervisor`], which starts the program and records how it ended. They share nothing but files
//! in the [`spool`], so a measurement finishes and is kept whether or not this process lives.

mod alive;
mod courier;
mod driver;
mod entry;
mod failures;
mod invocation;
mod next_sample;
mod progress;
mod reading;
mod record;
mod spool;
pub mod supervisor;

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;
use clap::Args;
use tokio::runtime::{self, Runtime};
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use self::courier::Courier;
use self::driver::{Driver, Limits};
use self::failures::Failures;
use self::invocation::Program;
use self::next_sample::NextSample;
use self::progress::Progress;
use self::spool::Spool;
use super::exit::Code;
use super::process::stop_on_signal;
use super::remote::Remote;
use crate::client::{Campaign, Client, Retry};

#[derive(Args)]
pub struct Arguments {
    /// The campaign's id or name
    #[arg(required_unless_present = "series")]
    campaign: Option<String>,
    /// In place of a campaign: measure this series' next sample, or go on with an unfinished one
    #[arg(long, conflicts_with = "campaign")]
    series: Option<String>,
    #[command(flatten)]
    sample: NextSample,
    #[command(flatten)]
    remote: Remote,
    #[command(flatten)]
    rig: Rig,
}

/// How to measure, whichever the campaign.
#[derive(Args)]
struct Rig {
    #[command(flatten)]
    limits: Limits,
    /// Give up after this many failures in a row
    #[arg(long, value_name = "COUNT", default_value = "5")]
    max_failures: NonZeroUsize,
    /// Where the program's output is kept. Use the same folder after a crash
    #[arg(
        long,
        value_name = "FOLDER",
        env = "STRANDLINE_SPOOL",
        default_value = "strandline-spool"
    )]
    spool: PathBuf,
    #[command(flatten)]
    program: Program,
}

impl Arguments {
    pub fn run(self) -> anyhow::Result<()> {
        let client = self.remote.connect()?;
        match self.series {
            Some(series) => (self.sample).measure(&self.rig, &client, client.find_series(&series)?),
            None => (self.rig).measure(&client, client.find(&self.campaign.unwrap_or_default())?),
        }
    }
}

impl Rig {
    fn measure(&self, client: &Client, id: Uuid) -> anyhow::Result<()> {
        self.drive(client, id, self.limits)
    }

    /// Tells what a crash has left in a campaign's spool, if anything.
    fn empty_spool(&self, client: &Client, id: Uuid) -> anyhow::Result<()> {
        if self.open_spool(id)?.pending()?.is_empty() {
            return Ok(());
        }
        self.drive(client, id, self.limits.with_no_measurement())
    }

    fn open_spool(&self, id: Uuid) -> anyhow::Result<Spool> {
        let folder = self.spool.join(id.to_string());
        Spool::open(&folder)
            .with_context(|| format!("could not use the spool {}", folder.display()))
    }

    fn drive(&self, client: &Client, id: Uuid, limits: Limits) -> anyhow::Result<()> {
        let campaign: Campaign = client.campaign(id)?;
        let failures = Failures::new(client.axes(id)?, self.max_failures);
        let (spool, progress) = (Arc::new(self.open_spool(id)?), Progress::new()?);
        let (_signals, stop) = watch_signals(spool.clone(), progress.clone())?;

        // The server has answered once, so from here on its silence is an outage to sit out.
        let notices = progress.clone();
        let patient = client.clone().with_retry(Retry {
            patience: Duration::MAX,
            stop: stop.clone(),
            notify: Arc::new(move |error| notices.note(&format!("{error}; trying again"))),
        });
        let courier = Courier {
            client: &patient,
            campaign: &campaign,
            spool: &spool,
            progress: &progress,
            failures,
        };
        let outcome = Driver::new(courier, self.program.clone(), limits, stop).run();
        progress.finish(outcome.as_deref().ok(), spool.pending()?.len());
        // Every reading is safe by now, so an answer that cannot be had fails nothing.
        if outcome.is_ok()
            && campaign.kind != "calibration"
            && let Ok(settled) = client.settled_campaign(id)
        {
            progress.conclude(&settled);
        }
        outcome.map(drop)
    }
}

/// The first Ctrl-C or SIGTERM cancels the token. The second ends the measurements and the process.
fn watch_signals(
    spool: Arc<Spool>,
    progress: Progress,
) -> anyhow::Result<(Runtime, CancellationToken)> {
    let runtime = runtime::Builder::new_multi_thread()
        .worker_threads(1)
        .enable_all()
        .build()?;
    let first = runtime.block_on(async { stop_on_signal() })?;
    let stop = first.clone();
    runtime.spawn(async move {
        first.cancelled().await;
        let second = stop_on_signal()?;
        progress.note("stopping after the measurements under way; Ctrl-C again abandons them");
        second.cancelled().await;
        for entry in spool.pending()? {
            // One that has just been told is gone, and needs no cancelling.
            let _ = entry.cancel();
        }
        progress.finish(None, 0);
        std::process::exit(Code::Interrupted as i32) as std::io::Result<()>
    });
    Ok((runtime, stop))
}
