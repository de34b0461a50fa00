//! A model's positive hyperparameters, and what is believed of them before any data.

/// The place of one hyperparameter in a list of their logarithms.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Parameter(pub(super) usize);

impl Parameter {
    /// Its value, given the logarithms of all.
    pub fn of(self, logs: &[f64]) -> f64 {
        logs[self.0].exp()
    }
}

/// A log-normal belief for each hyperparameter.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Hyperpriors {
    pub(super) centres: Vec<f64>,
    /// The standard deviation of each logarithm; zero holds it fixed.
    pub(super) spreads: Vec<f64>,
}

impl Hyperpriors {
    /// Adds a hyperparameter to be learned.
    pub fn log_normal(&mut self, median: f64, log_sd: f64) -> Parameter {
        self.centres.push(median.ln());
        self.spreads.push(log_sd);
        Parameter(self.centres.len() - 1)
    }

    /// Adds one that fitting leaves alone.
    pub fn fixed(&mut self, value: f64) -> Parameter {
        self.log_normal(value, 0.0)
    }

    /// The logarithms of the medians, where a fit starts.
    pub fn medians(&self) -> Vec<f64> {
        self.centres.clone()
    }

    /// The same medians, with every spread multiplied by `factor`.
    #[must_use]
    pub fn loosened(mut self, factor: f64) -> Self {
        self.spreads.iter_mut().for_each(|spread| *spread *= factor);
        self
    }

    /// The places of those that are learned.
    pub(super) fn free(&self) -> Vec<usize> {
        (0..self.spreads.len())
            .filter(|&index| self.spreads[index] > 0.0)
            .collect()
    }

    /// The negative log density, up to a constant.
    pub(super) fn penalty(&self, logs: &[f64]) -> f64 {
        let score = |index: usize| (logs[index] - self.centres[index]) / self.spreads[index];
        self.free()
            .into_iter()
            .map(|index| 0.5 * score(index).powi(2))
            .sum()
    }
}
