//! The No-U-Turn Sampler (Hoffman and Gelman, 2014), through `nuts-rs`.

use std::collections::HashMap;

use nuts_rs::{
    Chain, CpuLogpFunc, CpuMath, CpuMathError, DiagNutsSettings, HasDims, LogpError, Settings,
};

use rand::Rng;

/// How long a chain runs.
#[derive(Clone, Copy)]
pub struct Length {
    pub tuning: u64,
    pub draws: usize,
    /// A trajectory has at most two to this power steps.
    pub depth: u64,
}

/// Draws from a log density with its gradient, which is `None` where a position is impossible.
/// A chain that cannot move repeats its position, which the diagnostics then show.
pub fn chain(
    density: impl Fn(&[f64]) -> Option<(f64, Vec<f64>)>,
    start: &[f64],
    length: Length,
    rng: &mut impl Rng,
) -> Vec<Vec<f64>> {
    let settings = DiagNutsSettings {
        num_tune: length.tuning,
        maxdepth: length.depth,
        ..DiagNutsSettings::default()
    };
    let mut sampler = settings
        .new_chain(
            0,
            CpuMath::new(LogDensity {
                density,
                dimension: start.len(),
            }),
            rng,
        )
        .ok();
    sampler.take_if(|sampler| sampler.set_position(start).is_err());
    let mut position = start.to_vec();
    let positions = std::iter::repeat_with(|| {
        if let Some(Ok((drawn, _))) = sampler.as_mut().map(Chain::draw) {
            position = drawn.into();
        }
        position.clone()
    });
    positions
        .skip(length.tuning as usize)
        .take(length.draws)
        .collect()
}

struct LogDensity<F> {
    density: F,
    dimension: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("the position is impossible")]
struct Impossible;

impl LogpError for Impossible {
    fn is_recoverable(&self) -> bool {
        true
    }
}

impl<F> HasDims for LogDensity<F> {
    fn dim_sizes(&self) -> HashMap<String, u64> {
        HashMap::from([("unconstrained_parameter".to_owned(), self.dimension as u64)])
    }
}

impl<F: Fn(&[f64]) -> Option<(f64, Vec<f64>)>> CpuLogpFunc for LogDensity<F> {
    type LogpError = Impossible;
    type FlowParameters = ();
    type ExpandedVector = Vec<f64>;

    fn dim(&self) -> usize {
        self.dimension
    }

    fn logp(&mut self, position: &[f64], gradient: &mut [f64]) -> Result<f64, Impossible> {
        let (log_density, slopes) = (self.density)(position).ok_or(Impossible)?;
        gradient.copy_from_slice(&slopes);
        Ok(log_density)
    }

    fn expand_vector<R: Rng + ?Sized>(
        &mut self,
        _: &mut R,
        position: &[f64],
    ) -> Result<Vec<f64>, CpuMathError> {
        Ok(position.to_vec())
    }
}
