//! Claims the campaigns whose fit is out of date, refits them and publishes the result.
//!
//! It also keeps series up to date, ahead of the requests that would otherwise have to.
//!
//! Signals only shorten the wait. Polling is what guarantees that every campaign gets its turn.
//!
//! Where tells come faster than fits, fitting could take every core and slow the tells, to make
//! summaries that are out of date at once. So after such a fit, if nobody waited for it, a worker
//! rests. It still takes any fit that a request is waiting for.

use std::convert::Infallible;
use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;
use metrics::{counter, histogram};
use tokio::time::{Instant, sleep, sleep_until};
use tokio_util::sync::CancellationToken;

use crate::service::{Error, Service};
use crate::store::{Lease, StoreError};

/// A worker that dies holds up its campaign for this long.
const LEASE: Duration = Duration::from_secs(5);
const RENEWAL: Duration = Duration::from_secs(1);
const POLL: Duration = Duration::from_millis(200);
/// The pause after the database has failed.
const OUTAGE: Duration = Duration::from_secs(1);
/// The first and the longest wait before a failed fit is tried again.
const RETRY: (Duration, Duration) = (Duration::from_secs(1), Duration::from_secs(600));
/// One fit that never ended may have met a `kill -9`. This many in a row are blamed on the campaign.
const FATAL: i64 = 2;
const FATAL_CAUSE: &str = "its process died each time that it was tried, perhaps for lack of memory; \
                           make the campaign smaller, or give the server more";
/// Trying such a fit again may kill a process, so these waits grow eightfold.
const FATAL_RETRY: (Duration, Duration) = (Duration::from_secs(30), Duration::from_secs(86_400));
/// How often to look for what a crash left of a campaign that was being made or deleted.
const SWEEP: Duration = Duration::from_secs(3600);
/// How often to look for samples to collect, and for series to learn.
const SERIES_POLL: Duration = Duration::from_secs(1);
/// A series that changed more lately than this is likely to change again.
const SERIES_QUIET: Duration = Duration::from_secs(2);
/// A campaign that is this many revisions behind is being told faster than it is fitted.
const OUTRUN: i64 = 3;
/// Such campaigns keep all the workers together busy for about one part in this many.
const SPARE_TIME: u32 = 8;
const LONGEST_REST: Duration = Duration::from_secs(10);

/// Fits up to `count` campaigns at a time, until `stop` is cancelled.
pub async fn run(service: &Service, count: usize, stop: &CancellationToken) {
    if count == 0 {
        return;
    }
    let workers = join_all((0..count).map(|_| work(service, count, stop)));
    tokio::select! {
        _ = workers => {}
        never = poll(service) => match never {},
        never = listen(service) => match never {},
        never = sweep(service) => match never {},
        never = Box::pin(collect_samples(service)) => match never {},
        never = Box::pin(learn_series(service)) => match never {},
    }
}

async fn work(service: &Service, count: usize, stop: &CancellationToken) {
    let mut rested_at = Instant::now();
    while !stop.is_cancelled() {
        let is_resting = Instant::now() < rested_at;
        let claimed = if is_resting {
            service.store().claim_awaited(LEASE).await
        } else {
            service.store().claim(LEASE).await
        };
        match claimed {
            Ok(Some(lease)) => {
                // More may be waiting, and signals that came together wake only one worker.
                if lease.is_awaited {
                    service.urgent_work().notify_one();
                } else {
                    service.work().notify_one();
                }
                let start = Instant::now();
                take_turn(service, &lease, stop).await;
                histogram!("strandline_fit_seconds").record(start.elapsed());
                if !lease.is_awaited && lease.backlog >= OUTRUN {
                    rested_at = Instant::now() + rest(start.elapsed(), count);
                }
            }
            Ok(None) => tokio::select! {
                () = service.urgent_work().notified() => {}
                () = service.work().notified(), if !is_resting => {}
                () = sleep_until(rested_at), if is_resting => {}
                () = stop.cancelled() => {}
            },
            Err(error) => {
                tracing::warn!(%error, "could not look for campaigns to fit");
                stop.run_until_cancelled(sleep(OUTAGE)).await;
            }
        }
    }
}

#[tracing::instrument(skip_all, fields(campaign = %lease.campaign, revision = lease.revision))]
async fn take_turn(service: &Service, lease: &Lease, stop: &CancellationToken) {
    let ended = if lease.unfinished >= FATAL {
        tracing::error!("the fit keeps killing its process");
        counter!("strandline_fit_failures_total").increment(1);
        let wait = back_off(FATAL_RETRY, 8, lease.failures);
        service.store().report_fatal(lease, FATAL_CAUSE, wait).await
    } else {
        attempt(service, lease, stop).await
    };
    if let Err(error) = ended {
        tracing::warn!(%error, "the campaign will be claimed again when its lease ends");
    }
    service.announce(lease.campaign);
}

/// Fits a campaign, and ends its lease with the outcome.
async fn attempt(
    service: &Service,
    lease: &Lease,
    stop: &CancellationToken,
) -> Result<(), StoreError> {
    let store = service.store();
    let outcome = tokio::select! {
        outcome = fit_and_publish(service, lease) => outcome,
        lost = keep_renewing(service, lease) => Err(lost.into()),
        () = stop.cancelled() => Err(Error::FitLate),
    };
    match outcome {
        Ok(()) | Err(Error::NoCampaign(_) | Error::Store(StoreError::LeaseLost)) => Ok(()),
        // Not the campaign's fault: the next worker may have it almost at once.
        Err(Error::QueueFull | Error::NoRoom | Error::FitLate) => {
            store.give_back(lease, POLL).await
        }
        Err(Error::Store(error)) if error.is_outage() => {
            tracing::warn!(%error, "the database failed during a fit");
            store.give_back(lease, OUTAGE).await
        }
        Err(error) => {
            tracing::error!(%error, "the fit failed");
            counter!("strandline_fit_failures_total").increment(1);
            let wait = back_off(RETRY, 2, lease.failures);
            store.report_failure(lease, &cause(error), wait).await
        }
    }
}

async fn fit_and_publish(service: &Service, lease: &Lease) -> Result<(), Error> {
    let fitted = service.refit(lease.campaign).await?;
    let (progress, memo) = service
        .view(fitted, |fitted| {
            Ok::<_, Error>((fitted.progress(), fitted.fit().memo()))
        })
        .await?;
    service.store().publish(lease, &progress, &memo).await?;
    tracing::debug!(revision = progress.revision, "published a fit");
    Ok(())
}

/// Returns only if the lease is lost.
async fn keep_renewing(service: &Service, lease: &Lease) -> StoreError {
    loop {
        sleep(RENEWAL).await;
        match service.store().renew(lease, LEASE).await {
            Ok(()) => {}
            Err(lost @ StoreError::LeaseLost) => return lost,
            Err(error) => tracing::warn!(%error, "could not renew a lease"),
        }
    }
}

/// What clients are told of a failure. The database's own words may quote SQL.
fn cause(error: Error) -> String {
    match error {
        Error::FitFailed(cause) => cause,
        Error::Store(_) => {
            "the campaign could not be read; the server's log has the cause".to_owned()
        }
        other => other.to_string(),
    }
}

/// How long one of `workers` rests after a turn of this length.
fn rest(turn: Duration, workers: usize) -> Duration {
    let cycle = turn.mul_f64(f64::from(SPARE_TIME) * workers as f64);
    (cycle - turn).min(LONGEST_REST)
}

fn back_off((first, longest): (Duration, Duration), growth: u32, failures: i64) -> Duration {
    let factor = growth.saturating_pow(u32::try_from(failures).unwrap_or(u32::MAX));
    first.saturating_mul(factor).min(longest)
}

async fn sweep(service: &Service) -> Infallible {
    loop {
        if let Err(error) = service.store().sweep(Timestamp::now()).await {
            tracing::warn!(%error, "could not sweep the database");
        }
        sleep(SWEEP).await;
    }
}

/// Takes the readings of campaigns that have ended into their series.
async fn collect_samples(service: &Service) -> Infallible {
    loop {
        sleep(SERIES_POLL).await;
        let debtors = async { service.store().read().await?.debtors(None).await };
        let debtors = debtors.await.unwrap_or_else(|error| {
            tracing::warn!(%error, "could not look for samples to collect");
            Vec::new()
        });
        for campaign in debtors {
            if let Err(error) = service.collect_sample(campaign).await {
                tracing::warn!(%error, %campaign, "could not collect a sample");
            }
        }
    }
}

/// Learns the series that have changed. Where that fails, the next request that needs it tries again.
async fn learn_series(service: &Service) -> Infallible {
    loop {
        match service.store().claim_series(SERIES_QUIET).await {
            Ok(Some(series)) => match service.learn_ahead(series).await {
                Ok(()) | Err(Error::NoSeries(_) | Error::FitLate) => continue,
                Err(error) => tracing::warn!(%error, %series, "could not learn a series"),
            },
            Ok(None) => {}
            Err(error) => tracing::warn!(%error, "could not look for series to learn"),
        }
        sleep(SERIES_POLL).await;
    }
}

async fn poll(service: &Service) -> Infallible {
    loop {
        sleep(POLL).await;
        service.urgent_work().notify_one();
    }
}

/// Passes on the nudges of servers that have no workers of their own.
async fn listen(service: &Service) -> Infallible {
    loop {
        match service.store().nudges().await {
            Ok(Some(mut nudges)) => {
                while nudges.next().await.is_ok() {
                    service.urgent_work().notify_one();
                }
            }
            Ok(None) => return std::future::pending().await,
            Err(error) => tracing::debug!(%error, "could not listen for nudges"),
        }
        sleep(OUTAGE).await;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn two_workers_each_work_a_sixteenth_of_the_time_but_never_rest_long() {
        let rests = [10, 5_000].map(|turn| rest(Duration::from_millis(turn), 2).as_millis());
        assert_eq!(rests, [150, 10_000]);
    }

    #[test]
    fn retries_double_from_a_second_up_to_ten_minutes() {
        let seconds =
            [0, 1, 2, 9, 10, 1_000].map(|failures| back_off(RETRY, 2, failures).as_secs());
        assert_eq!(seconds, [1, 2, 4, 512, 600, 600]);
    }
}
