//! A problem whose answer is known.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, bail};
use rand_chacha::ChaCha8Rng;

use super::{functions, history};
use strandline_core::domain::Domain;
use strandline_core::level_set::Target;
use strandline_core::model::PriorData;

/// Makes the prior of one run.
pub(super) type Source = Box<dyn Fn(&mut ChaCha8Rng) -> PriorData + Send + Sync>;

/// A domain, the true value of each of its cells, and a source to transfer from.
pub struct Task {
    pub(super) name: String,
    /// Its candidates are its cells.
    pub(super) domain: Arc<Domain>,
    pub(super) truth: Vec<f64>,
    pub(super) target: Target,
    pub(super) noise_sd: f64,
    pub(super) source: Source,
    /// How many measurements a campaign makes.
    pub budget: usize,
}

impl Task {
    /// A test function such as `mishra:0.4`, or a folder with a lab's own history.
    pub fn load(name: &str) -> Result<Self> {
        if let Some(task) = functions::named(name) {
            return task;
        }
        if !Path::new(name).is_dir() {
            bail!(
                "`{name}` is neither a folder nor one of bird, mc3d and mishra, which take an optional `:kappa`"
            );
        }
        history::read(Path::new(name))
    }
}
