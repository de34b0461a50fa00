//! The loop of `run`: ask, start measurements, wait for one, deliver it.

use std::num::NonZeroUsize;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{bail, ensure};
use clap::Args;
use serde_json::json;
use tokio_util::sync::CancellationToken;
use uuid::Uuid;

use super::courier::Courier;
use super::entry::{Entry, Exit};
use super::invocation::Program;
use crate::cli::exit::Ending;
use crate::client::{Asked, Suggestion};
use strandline_core::campaign::Failure;

/// Waiting adds about this share to a measurement's time, within the two bounds below.
const POLL_SHARE: f64 = 0.05;
const SHORTEST_POLL: Duration = Duration::from_millis(1);
const LONGEST_POLL: Duration = Duration::from_millis(200);

#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// How many measurements to make at a time
    #[arg(long, value_name = "COUNT", default_value = "1")]
    parallel: NonZeroUsize,
    /// Stop after this many measurements. With 0, only tell what is in the spool
    #[arg(short = 'n', long)]
    count: Option<usize>,
    /// Go on when the campaign advises stopping, until its points or its budget run out
    #[arg(long)]
    ignore_advice: bool,
}

impl Limits {
    /// The same limits, for a run that only tells what is in the spool.
    pub fn with_no_measurement(self) -> Self {
        Self {
            count: Some(0),
            ..self
        }
    }

    pub fn measures_nothing(self) -> bool {
        self.count == Some(0)
    }
}

pub struct Driver<'a> {
    courier: Courier<'a>,
    program: Program,
    limits: Limits,
    stop: CancellationToken,
    under_way: Vec<Measurement>,
    started: usize,
    /// The campaign's advice to stop, once it has been given.
    advice: Option<String>,
    /// Whether the user has been told that the map no longer improves.
    has_stalled: bool,
}

struct Measurement {
    entry: Entry,
    slot: usize,
    supervisor: Child,
}

impl<'a> Driver<'a> {
    pub fn new(
        courier: Courier<'a>,
        program: Program,
        limits: Limits,
        stop: CancellationToken,
    ) -> Self {
        Self {
            courier,
            program,
            limits,
            stop,
            under_way: Vec::new(),
            started: 0,
            advice: None,
            has_stalled: false,
        }
    }

    /// Measures until there is a reason to stop, and gives that reason.
    pub fn run(mut self) -> anyhow::Result<String> {
        let outcome = self.recover().and_then(|()| self.measure());
        let reason = match outcome {
            // Ctrl-C ends the retries, so the outage is not what ended the run.
            Err(error) if self.stop.is_cancelled() => Err(error.context(Ending::Interrupted)),
            outcome => outcome,
        }?;
        self.courier.release_held_failures()?;
        ensure!(!self.stop.is_cancelled(), Ending::Interrupted);
        match self.courier.failures.excess() {
            Some(cause) => bail!(Ending::ProgramFailed(cause)),
            None => Ok(reason),
        }
    }

    /// Tells all that an earlier run left. Its programs may still be using the instrument, so
    /// nothing new starts until they have ended.
    fn recover(&self) -> anyhow::Result<()> {
        let mut left = self.courier.spool.pending()?;
        if !left.is_empty() {
            let count = left.len();
            let notice = format!("first finishing what an earlier run left in the spool: {count}");
            self.courier.progress.note(&notice);
        }
        while !left.is_empty() {
            let (index, exit) = first_to_end(&left.iter().collect::<Vec<_>>())?;
            self.courier.deliver_leftover(&left.remove(index), exit)?;
        }
        Ok(())
    }

    fn measure(&mut self) -> anyhow::Result<String> {
        loop {
            let shortage = self.fill_slots()?;
            if !self.under_way.is_empty() {
                self.finish_one()?;
            } else if shortage.is_some() && self.courier.failures.held().next().is_some() {
                // The held suggestions are all that is left of the points or of the budget.
                self.courier.tell_held_failures()?;
            } else if let Some(reason) = shortage.or_else(|| self.reason_to_stop()) {
                return Ok(reason);
            }
        }
    }

    fn reason_to_stop(&self) -> Option<String> {
        let is_counted_out = self.limits.count == Some(self.started);
        (self.advice.clone())
            .or_else(|| self.courier.failures.excess())
            .or_else(|| is_counted_out.then(|| "the count is reached".to_owned()))
            .or_else(|| {
                self.stop
                    .is_cancelled()
                    .then(|| "Ctrl-C was pressed".to_owned())
            })
    }

    /// Starts as many measurements as are wanted. If no point came, it says why.
    fn fill_slots(&mut self) -> anyhow::Result<Option<String>> {
        if self.reason_to_stop().is_some() {
            return Ok(None);
        }
        let Courier {
            client,
            campaign,
            spool,
            ..
        } = self.courier;
        let allowed = self.limits.count.unwrap_or(usize::MAX) - self.started;
        let wanted = allowed.min(self.limits.parallel.get() - self.under_way.len());
        // Our open suggestions come back first, which renews their leases.
        let ours: Vec<Uuid> = (self.under_way.iter().map(|busy| busy.entry.suggestion))
            .chain(self.courier.failures.held())
            .collect();
        let Asked {
            stop,
            mut suggestions,
        } = client.ask(campaign.id, ours.len() + wanted, spool.client_name())?;
        suggestions.retain(|suggestion| !ours.contains(&suggestion.id));
        if suggestions.is_empty() {
            return Ok(Some(stop.explanation().to_owned()));
        }
        if stop.recommended && !stop.is_shortage() && !self.limits.ignore_advice {
            self.advice = Some(stop.explanation().to_owned());
        }
        if let Some(detail) = stop.stalled().filter(|_| !self.has_stalled) {
            self.courier.progress.note(detail);
            self.has_stalled = true;
        }
        for (index, suggestion) in suggestions.iter().enumerate() {
            if index < wanted && self.reason_to_stop().is_none() {
                self.start(suggestion)?;
            } else if campaign.kind != "calibration" {
                // Left open, it would use the budget and keep others from its point. A calibration
                // would take this for a crash and shun the place, so there it waits for the next run.
                client.tell(
                    campaign.id,
                    suggestion.id,
                    json!({"failed": Failure::Retry}),
                )?;
            }
        }
        Ok(None)
    }

    fn start(&mut self, suggestion: &Suggestion) -> anyhow::Result<()> {
        let entry = self.courier.spool.entry(suggestion.id);
        if self.courier.spool.reopen(&entry)? {
            let (_, exit) = first_to_end(&[&entry])?;
            return self.courier.deliver_leftover(&entry, exit);
        }
        let mut slot = 1;
        while self.under_way.iter().any(|busy| busy.slot == slot) {
            slot += 1;
        }
        let campaign = self.courier.campaign.id;
        let supervisor = self
            .program
            .start(campaign, &suggestion.point, slot, &entry)?;
        self.under_way.push(Measurement {
            entry,
            slot,
            supervisor,
        });
        self.started += 1;
        Ok(())
    }

    fn finish_one(&mut self) -> anyhow::Result<()> {
        let Courier {
            client,
            campaign,
            progress,
            ..
        } = self.courier;
        if progress.is_shown() {
            // The line is a courtesy, and must not stand between a reading and its tell.
            if let Ok(latest) = client.campaign(campaign.id) {
                progress.update(&latest, self.under_way.len());
            }
        }
        let entries: Vec<_> = self.under_way.iter().map(|busy| &busy.entry).collect();
        let (index, exit) = first_to_end(&entries)?;
        let mut ended = self.under_way.remove(index);
        ended.supervisor.wait()?;
        // Only now is the record sure to be complete, even where a file system has no locks.
        let exit = ended.entry.exit()?.unwrap_or(exit);
        self.courier.deliver(ended.entry, exit)
    }
}

/// Waits until one of the measurements has ended, and says which and how.
fn first_to_end(entries: &[&Entry]) -> anyhow::Result<(usize, Exit)> {
    let start = Instant::now();
    loop {
        for (index, entry) in entries.iter().enumerate() {
            if let Some(exit) = entry.exit()? {
                return Ok((index, exit));
            }
        }
        let pause = start.elapsed().mul_f64(POLL_SHARE);
        thread::sleep(pause.clamp(SHORTEST_POLL, LONGEST_POLL));
    }
}
