//! Every output of one experiment, whether it was measured or not.

use super::training::train;
use super::view::Table;
use crate::calibration::parameters::Parameters;
use crate::domain::Points;
use crate::numeric::linalg::Singular;
use crate::numeric::{Matrix, quantile, range};

/// Runs of the simulator, for one experiment.
pub(super) struct Forecaster<'a> {
    pub parameters: &'a Parameters,
    pub states: &'a Points,
    pub outputs: Vec<&'a [f64]>,
    /// The runs from best to worst.
    pub ranked: &'a [usize],
}

impl Forecaster<'_> {
    /// The outputs with a column for each of the `draws`, where the emulator errs by so many sds.
    ///
    /// It has a kernel of its own, since an output that was not measured may depend on parameters
    /// that the data ignore. `noise` has the sd of those outputs that were.
    pub fn outputs_at(
        &self,
        draws: &Points,
        errors: &[f64],
        noise: &[Option<f64>],
    ) -> Result<Matrix, Singular> {
        let (best, units) = (self.outputs[self.ranked[0]], self.units(noise));
        let output = |row: usize, run: usize| self.outputs[run][row] / units[row];
        let table = Table {
            outputs: Matrix::from_fn(best.len(), self.outputs.len(), output),
            targets: best
                .iter()
                .zip(&units)
                .map(|(best, unit)| best / unit)
                .collect(),
        };
        let emulation = train(self.parameters, self.states, &[table], self.ranked)?;
        let (part, emulated) = (&emulation.parts[0], emulation.at(draws));
        let mut residuals = part.residuals(&part.scores(&emulated));
        for (draw, own) in residuals.as_mut_slice().chunks_mut(best.len()).enumerate() {
            for (residual, variance) in own.iter_mut().zip(&part.residual_variances) {
                *residual += errors[draw] * (variance * emulated.variances[draw]).sqrt();
            }
            part.view.undo(own);
        }
        // What no run has made negative, such as a count, is not predicted to be.
        let limits = |row: usize| {
            let (least, most) = range(self.outputs.iter().map(|run| run[row])).unwrap_or_default();
            (
                if least < 0.0 { f64::MIN } else { 0.0 },
                if most > 0.0 { f64::MAX } else { 0.0 },
            )
        };
        let limits: Vec<_> = (0..best.len()).map(limits).collect();
        Ok(residuals.map_with_location(|row, _, residual| {
            (best[row] + residual * units[row]).clamp(limits[row].0, limits[row].1)
        }))
    }

    /// The precision that matters in each output: its noise, or a tenth of its spread over the better runs.
    fn units(&self, noise: &[Option<f64>]) -> Vec<f64> {
        let (best, better) = (
            self.outputs[self.ranked[0]],
            &self.ranked[1..=self.ranked.len() / 2],
        );
        let spread = |row: usize| {
            let gaps = better
                .iter()
                .map(|&run| (self.outputs[run][row] - best[row]).abs());
            0.1 * quantile(&mut gaps.collect::<Vec<_>>(), 0.5)
        };
        let spreads: Vec<_> = (0..best.len()).map(spread).collect();
        // An output that hardly moves near the data must not drown the others where it does.
        let least = spreads.iter().fold(1e-57, |most: f64, &it| most.max(it)) * 1e-3;
        let units = noise.iter().zip(spreads);
        units
            .map(|(noise, spread)| noise.unwrap_or(spread.max(least)))
            .collect()
    }
}
