//! The numbers behind a prior's limits, or behind its passes and fails.
//!
//! They come from a campaign's own model, fitted to a sample of the prior's values.

use std::sync::Arc;

use super::PriorData;
use crate::domain::Domain;
use crate::model::{Blend, Dataset, Focus, Forecast, Memo, Reading, Settings, Setup};
use crate::numeric::linalg::Singular;
use crate::numeric::{Fingerprint, sample};
use crate::value::Value;

/// The fit sees an even sample of this size, and then as many again of those that it doubts.
const SAMPLE: usize = 250;
/// Points are predicted this many at a time, which bounds the memory that their features take.
const PREDICTED_TOGETHER: usize = 4096;

/// For each value that is only a side, its mean and standard deviation on the model's scale.
pub(super) fn estimate(
    data: &PriorData,
    domain: &Arc<Domain>,
    settings: Settings,
    focus: Focus,
) -> Result<Vec<Option<(f64, f64)>>, Singular> {
    let setup = Setup::new(
        Arc::clone(domain),
        settings,
        focus,
        &[],
        &Memo::default(),
        None,
    )?;
    let (setup, count) = (Arc::new(setup), data.values.len());
    let mut rng = Fingerprint::default().rng();
    let mut rows = sample::stratified(count, SAMPLE, &mut rng);
    let mut found = given(&rows, data, &setup)?;
    if count > SAMPLE {
        let doubts: Vec<f64> = found
            .iter()
            .map(|one| one.map_or(0.0, |one| one.doubt))
            .collect();
        let doubted = sample::by_importance(&doubts, SAMPLE, &mut rng);
        rows.extend(doubted.iter().map(|drawn| drawn.index));
        rows.sort_unstable();
        rows.dedup();
        found = given(&rows, data, &setup)?;
    }
    Ok(found
        .iter()
        .map(|one| one.map(|one| (one.mean, one.variance.sqrt())))
        .collect())
}

#[derive(Clone, Copy)]
struct Hidden {
    mean: f64,
    variance: f64,
    /// The chance that the fit gave to the other side.
    doubt: f64,
}

fn given(
    rows: &[usize],
    data: &PriorData,
    setup: &Arc<Setup>,
) -> Result<Vec<Option<Hidden>>, Singular> {
    let dataset = |rows: &[usize]| {
        let readings: Vec<Reading<Value>> = rows.iter().map(|&row| data.reading(row)).collect();
        Dataset::new(&readings, setup)
    };
    let blend = Blend::fit(Arc::clone(setup), dataset(rows), &Memo::default(), None)?;
    let (all, mut found) = (Vec::from_iter(0..data.values.len()), Vec::new());
    for rows in all.chunks(PREDICTED_TOGETHER) {
        let some = dataset(rows);
        let forecast = Forecast::new(&blend, some.points(), 0);
        found.extend((0..rows.len()).map(|place| {
            let noise = some.variances[place].unwrap_or(blend.learned_noise());
            let sign = some.sign(place, some.values[place], noise)?;
            let (before, spread) = (forecast.mean()[place], forecast.variance()[place]);
            let (mean, variance) = sign.update(before, spread);
            let doubt = -sign.log_chance(before, spread).exp_m1();
            Some(Hidden {
                mean,
                variance,
                doubt,
            })
        }));
    }
    Ok(found)
}
