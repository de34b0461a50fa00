//! A blocking client of the HTTP API.
//!
//! Every POST carries an `Idempotency-Key` that stays the same across retries, so a request whose
//! answer was lost takes effect once.

mod address;
mod campaigns;
mod collection;
mod error;
mod request;
mod retry;
mod series;
mod wire;

use std::sync::Arc;
use std::time::{Duration, Instant};

use ureq::Agent;
use ureq::http::HeaderValue;
use ureq::tls::{RootCerts, TlsConfig};

pub use address::Address;
pub use collection::{Collection, Search};
pub use error::{Conflict, Error, ProblemDetails};
pub use request::{Attachment, Reply, Request};
pub use retry::Retry;
pub use series::{FixedPlan, Sample, Series};
pub use wire::{
    Asked, Campaign, Experiment, Outcome, OutcomeSummary, Parameter, Posterior, Prior, Rule,
    Sought, Stop, Suggestion, Summary, Waiting,
};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// Above the minute for which the server may wait on a fit.
const SILENCE_TIMEOUT: Duration = Duration::from_secs(120);

/// A connection to one server. It has no `Debug`, since it holds the token.
#[derive(Clone)]
pub struct Client {
    agent: Agent,
    address: Address,
    authorization: Option<HeaderValue>,
    retry: Retry,
}

impl Client {
    /// A client that sends no token, and tries each request for a few seconds.
    pub fn new(address: Address) -> Self {
        #[expect(
            deprecated,
            reason = "ring has no post-quantum key exchange, but sqlx links it already"
        )]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let tls = TlsConfig::builder()
            .root_certs(RootCerts::PlatformVerifier)
            .unversioned_rustls_crypto_provider(provider);
        let mut config = Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            // Following a redirect would turn a tell into a GET.
            .max_redirects(0)
            .timeout_connect(Some(CONNECT_TIMEOUT))
            .timeout_per_read(Some(SILENCE_TIMEOUT))
            .timeout_per_write(Some(SILENCE_TIMEOUT))
            .user_agent(concat!("strandline/", env!("CARGO_PKG_VERSION")));
        if address.is_loopback() {
            // A proxy's loopback is not ours.
            config = config.proxy(None);
        }
        Self {
            agent: config.build().new_agent(),
            address,
            authorization: None,
            retry: Retry::default(),
        }
    }

    /// The same client, with a bearer token.
    pub fn with_token(mut self, token: &str) -> Result<Self, Error> {
        let mut header = HeaderValue::try_from(format!("Bearer {}", token.trim()))
            .map_err(|_| Error::MalformedToken)?;
        header.set_sensitive(true);
        self.authorization = Some(header);
        Ok(self)
    }

    /// The same client, with another rule for trying again.
    pub fn with_retry(self, retry: Retry) -> Self {
        Self { retry, ..self }
    }

    /// Where the server is.
    pub fn address(&self) -> &Address {
        &self.address
    }

    /// Sends a request, again and again while the failure may pass and the retry rule allows.
    pub fn send(&self, request: &Request) -> Result<Reply, Error> {
        let start = Instant::now();
        let mut failures = 0;
        loop {
            match self.send_once(request) {
                Err(error) if self.retry.wait_after(&error, failures, start) => failures += 1,
                outcome => return outcome,
            }
        }
    }

    fn send_once(&self, request: &Request) -> Result<Reply, Error> {
        let unreachable = |cause| Error::Unreachable {
            address: self.address.clone(),
            cause: Box::new(cause),
        };
        let (head, body) = request
            .send(&self.agent, &self.address, self.authorization.as_ref())
            .map_err(unreachable)?
            .into_parts();
        let bytes = body.into_with_config().read_to_vec().map_err(unreachable)?;
        if head.status.is_success() {
            Ok(Reply(bytes))
        } else {
            Err(Error::ProblemDetails(
                ProblemDetails::of(&head, &bytes).into(),
            ))
        }
    }
}
