//! What a run of similar samples teaches about the next one.
//!
//! A sample is the history's mean, plus the ways in which earlier samples varied together, plus a
//! smooth field and some roughness of its own. [`learn`] finds all that, as a prior for a campaign.

mod censoring;
mod field;
mod history;
mod mean;
mod moments;
mod plan;
mod review;
mod savings;
mod scan;
#[cfg(test)]
mod tests;
mod validation;

use std::sync::Arc;

pub use plan::{Plan, plan};
pub use review::{Review, Reviewer};
pub use savings::{Saving, Savings, savings};
pub use scan::{Scan, group, of_outcome};

use self::history::History;
use self::moments::Moments;
use self::validation::Validation;
use crate::domain::Domain;
use crate::model::{Layout, PriorData, ValueScale, Variation};

/// A sample with this many readings, or half of the cells, counts as a whole one.
const TELLING_READINGS: usize = 80;

/// What a history has taught.
#[derive(Clone, Debug)]
pub struct Learned {
    /// The prior of the next sample.
    pub prior: PriorData,
    /// Whether each sample is unlike the others, once there are enough others to tell.
    pub unusual: Vec<Option<bool>>,
}

/// Learns from the measured values of `samples`, in their order. They may have gaps, limits,
/// and sites that differ. There is nothing to learn from none.
pub fn learn(
    domain: &Arc<Domain>,
    scale: ValueScale,
    samples: &[Arc<PriorData>],
) -> Option<Learned> {
    let history = History::new(domain, scale, samples)?;
    let Validation { mix, unusual } = Validation::of(&history);
    let moments = Moments::of(&history, &Vec::from_iter(&history.samples));

    let values: Vec<f64> = (moments.mean.iter())
        .map(|mean| scale.to_user(history.centre + history.spread * mean))
        .collect();
    let own: Vec<f64> = (0..values.len())
        .map(|site| moments.own_sd(mix, site))
        .collect();
    let relative = |direction: Vec<f64>| {
        let entries = direction.into_iter().zip(&own);
        entries.map(|(entry, sd)| (entry / sd) as f32).collect()
    };
    let sds = (own.iter().zip(&values))
        .map(|(sd, &value)| Some(history.spread * sd * scale.stretch(value)));
    let telling = TELLING_READINGS.min(domain.cells().points().len().div_ceil(2));
    let readings = history
        .samples
        .iter()
        .map(|sample| sample.sites.len().min(telling));
    let prior = PriorData {
        limits: Vec::new(),
        layout: Layout::Series,
        variation: Some(Variation {
            directions: moments.directions(mix).map(relative).collect(),
            unsure: relative(moments.unsure_sds(mix).collect()),
            length: mix.length,
            nugget: mix.nugget,
            freedom: mix.freedom,
            samples: readings.sum::<usize>() as f64 / telling as f64,
        }),
        sds: sds.collect(),
        points: history.points,
        values,
    };
    Some(Learned { prior, unusual })
}
