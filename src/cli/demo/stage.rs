//! The server that a demo runs against, and the person who may be watching.

use std::io::{self, IsTerminal};
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, Normal};
use serde_json::Value;
use tempfile::TempDir;
use tokio::runtime::Runtime;
use tokio::task::JoinHandle;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use crate::cli::exit::Ending;
use crate::cli::output::{Destination, print, write_file};
use crate::cli::process::stop_on_signal;
use crate::client::{Asked, Client, Request, Stop};
use crate::server::{Config, Server};
use strandline_core::domain::Coordinate;

/// A server on a temporary database, which goes when this is dropped.
pub struct Stage {
    pub client: Client,
    picture: Destination,
    is_watched: bool,
    interrupt: CancellationToken,
    shutdown: CancellationToken,
    serving: JoinHandle<()>,
    runtime: Runtime,
    _database: TempDir,
}

impl Stage {
    pub fn open(picture: Destination) -> anyhow::Result<Self> {
        let runtime = Runtime::new()?;
        let interrupt = runtime.block_on(async { stop_on_signal() })?;
        let database = TempDir::with_prefix("strandline-demo-")?;
        let url = format!("sqlite://{}", database.path().join("demo.db").display());
        let server = runtime.block_on(Server::bind(&Config::local(url)))?;
        let (address, shutdown) = (server.address(), CancellationToken::new());
        Ok(Self {
            client: Client::new(address.into()),
            picture,
            is_watched: io::stdout().is_terminal(),
            interrupt,
            serving: runtime.spawn(server.run(shutdown.clone())),
            shutdown,
            runtime,
            _database: database,
        })
    }

    /// Says where to watch one of the `campaigns` or `series`, if anyone is there.
    pub fn invite(&self, kind: &str, id: Uuid) -> io::Result<()> {
        if self.is_watched {
            let address = self.client.address();
            print(&format!("Watch it live at {address}/#/{kind}/{id}"))?;
            print("")?;
        }
        Ok(())
    }

    /// Asks for a point on two axes, tells the `answer` for it, and gives the advice that came with
    /// the point. If someone is watching, that takes at least `pause`.
    pub fn measure(
        &self,
        campaign: Uuid,
        axes: [&str; 2],
        pause: Duration,
        answer: impl FnOnce([f64; 2]) -> Value,
    ) -> anyhow::Result<Stop> {
        let Asked { stop, suggestions } = self.client.ask(campaign, 1, "demo")?;
        let suggestion = suggestions
            .first()
            .context("the campaign has no point left")?;
        let [Coordinate::Number(first), Coordinate::Number(second)] =
            axes.map(|axis| &suggestion.point[axis])
        else {
            bail!("the suggested point is not two numbers");
        };
        if self.is_watched {
            thread::sleep(pause);
        }
        ensure!(!self.interrupt.is_cancelled(), Ending::Interrupted);
        self.client
            .tell(campaign, suggestion.id, answer([*first, *second]))?;
        Ok(stop)
    }

    /// Saves the campaign's map where the user asked, or else under a name that is free.
    pub fn save_picture(&self, campaign: Uuid) -> anyhow::Result<()> {
        let request = Request::get(format!("/{campaign}/map.png"));
        let png = self.client.send(&request)?.0;
        let path = match self.picture.path() {
            Some(path) => self.picture.write(&png).map(|()| path.to_owned())?,
            None => write_under_free_name(&png).context("could not write the picture here")?,
        };
        Ok(print(&format!("The map is in {}", path.display()))?)
    }

    /// Keeps serving until Ctrl-C, if someone is watching.
    pub fn linger(self) -> anyhow::Result<()> {
        if self.is_watched {
            let address = self.client.address();
            print(&format!("The dashboard stays at {address}/ until Ctrl-C."))?;
            self.runtime.block_on(self.interrupt.cancelled());
        }
        Ok(())
    }
}

impl Drop for Stage {
    fn drop(&mut self) {
        self.shutdown.cancel();
        // The database must be closed before its folder can go, whatever became of the server.
        let _ = self.runtime.block_on(&mut self.serving);
    }
}

/// A bar of `length` steps, drawn only on a terminal.
pub fn progress_bar(title: &'static str, length: u64) -> anyhow::Result<ProgressBar> {
    let style = ProgressStyle::with_template("{prefix:18} {bar:24} {wide_msg}")?;
    Ok(ProgressBar::new(length)
        .with_style(style)
        .with_prefix(title))
}

/// An instrument's errors, one for each reading.
pub fn noise(sd: f64, seed: u64) -> anyhow::Result<impl Iterator<Item = f64>> {
    Ok(Normal::new(0.0, sd)?.sample_iter(ChaCha8Rng::seed_from_u64(seed)))
}

fn write_under_free_name(png: &[u8]) -> io::Result<PathBuf> {
    let (mut path, mut number) = (PathBuf::from("strandline-demo.png"), 1);
    loop {
        match write_file(&path, png, false) {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => number += 1,
            outcome => return outcome.map(|()| path),
        }
        path = format!("strandline-demo-{number}.png").into();
    }
}
