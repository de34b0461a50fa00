//! A conditioned process over states, with any number of outputs.

use crate::gp::{Covariance, Hyperposterior, Posterior};
use crate::numeric::Matrix;
use crate::numeric::linalg::{self, Singular, view};

/// Outputs that share sites and a kernel.
#[derive(Debug)]
pub(super) struct Process {
    posterior: Posterior,
    /// A column for each output.
    pub whitened: Matrix,
}

/// Means with a column for each output, and the variance that they share.
pub(super) struct Predicted {
    pub means: Matrix,
    pub variances: Vec<f64>,
}

impl Process {
    /// Conditions `model`, at the hyperparameters `logs`, on `values` at its sites.
    pub fn new(model: &Hyperposterior, logs: &[f64], values: &Matrix) -> Result<Self, Singular> {
        let noise: Vec<_> = model
            .noise
            .iter()
            .map(|noise| noise.variance(logs))
            .collect();
        let prior = Posterior::prior(
            Covariance::new(model.kernel.clone(), logs),
            model.sites.ncols(),
        );
        let posterior = prior.observe(model.sites, &noise)?;
        Ok(Self {
            whitened: posterior.whitener().whiten(view(values)),
            posterior,
        })
    }

    pub fn predict(&self, sites: &Matrix) -> Predicted {
        let projected = self.posterior.project(sites);
        let means = linalg::product(view(&projected), view(&self.whitened));
        Predicted {
            means,
            variances: self.posterior.variances_given(sites, &projected),
        }
    }

    /// For each run, its errors when predicted from the others, and their variance.
    /// Rasmussen and Williams (2006), equation 5.12.
    pub fn leave_one_out(&self) -> Predicted {
        let whitener = self.posterior.whitener();
        let variances: Vec<_> = whitener
            .precisions()
            .iter()
            .map(|precision| precision.recip())
            .collect();
        let weights = whitener.weights(view(&self.whitened));
        Predicted {
            means: weights.map_with_location(|run, _, weight| weight * variances[run]),
            variances,
        }
    }

    pub fn bytes(&self) -> usize {
        self.posterior.whitener().bytes() + size_of::<f64>() * self.whitened.len()
    }
}
