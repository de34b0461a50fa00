//! When to send a request again.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use tokio_util::sync::CancellationToken;

use super::Error;

const USUAL_PATIENCE: Duration = Duration::from_secs(3);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(5);
/// How soon a pause notices that it was cancelled.
const GLANCE: Duration = Duration::from_millis(25);

/// A rule for trying again after failures that may pass.
#[derive(Clone)]
pub struct Retry {
    /// No attempt starts later than this after the first.
    pub patience: Duration,
    /// Ends the attempts early.
    pub stop: CancellationToken,
    /// Hears of a request's first failure, if it is to be tried again.
    pub notify: Arc<dyn Fn(&Error) + Send + Sync>,
}

impl Default for Retry {
    fn default() -> Self {
        Self {
            patience: USUAL_PATIENCE,
            stop: CancellationToken::new(),
            notify: Arc::new(|_| {}),
        }
    }
}

impl Retry {
    /// Waits until the next attempt is due, or returns false if there is to be none.
    pub(super) fn wait_after(&self, error: &Error, earlier_failures: u32, start: Instant) -> bool {
        let pause = pause(error, earlier_failures);
        if !error.may_pass() || start.elapsed() + pause > self.patience {
            return false;
        }
        if earlier_failures == 0 && !self.stop.is_cancelled() {
            (self.notify)(error);
        }
        let due = Instant::now() + pause;
        while Instant::now() < due && !self.stop.is_cancelled() {
            thread::sleep(GLANCE);
        }
        !self.stop.is_cancelled()
    }
}

/// Doubles with each failure, and varies so that many instruments do not return in step.
fn pause(error: &Error, earlier_failures: u32) -> Duration {
    let doubled = FIRST_PAUSE.saturating_mul(2_u32.saturating_pow(earlier_failures));
    let varied = (doubled.min(LONGEST_PAUSE)).mul_f64(rand::random_range(0.5..1.0));
    let requested = match error {
        Error::ProblemDetails(problem) => problem.retry_after.unwrap_or_default(),
        _ => Duration::ZERO,
    };
    varied.max(requested.min(LONGEST_PAUSE))
}
