//! The ways in which one member of the blend can use a prior: each is a [`Method`].

mod ap_lse;
mod diff_gp;
mod fixed;
#[cfg(test)]
mod laws;
mod recalled;
mod scratch;
mod terms;
mod trend;
mod vanilla;
mod warped;

use std::fmt::Debug;
use std::sync::Arc;

use super::prior::Prior;
use super::solution::Solution;
use super::units::Units;
use super::{PriorData, Settings, Setup, Transfer, Unsupported, Variation};
use crate::gp::{Conditioned, Hyperpriors, Kernel, Parameter};
use crate::numeric::linalg::Singular;
use crate::numeric::{Fingerprint, Matrix};
use crate::value::Beyond;

/// How a member uses its prior.
pub(super) trait Method: Debug + Sync {
    /// Tells its hyperparameters from another method's in a memo.
    fn name(&self) -> &'static str;

    /// The model whose hyperparameters are fitted to the readings.
    fn design(&self, setup: &Setup, prior: &Prior, seen: Seen) -> Design;

    /// Draws its conclusions, once the design's process has observed the readings' sites.
    fn solve(&self, _: &Prior, observed: Observed) -> Result<Solution, Singular> {
        Ok(observed.solved())
    }

    /// Whether the solution's process is the design's, so that a reading only adds a row to it.
    fn is_incremental(&self) -> bool {
        true
    }

    /// Refuses a prior that it cannot use.
    fn check(&self, _: &PriorData) -> Result<(), Unsupported> {
        Ok(())
    }
}

impl Settings {
    /// The methods that a prior is put to. A series' prior brings its own.
    pub(super) fn methods(&self, prior: &PriorData) -> &'static [&'static dyn Method] {
        match (
            self.transfer,
            prior.variation.as_ref().map(Variation::is_trusted),
        ) {
            (Transfer::None, _) => &[],
            _ if self.knows_only_shape(prior) => &[&warped::Warped],
            // A short history knows the usual map far better than how samples differ from it.
            (Transfer::Auto, Some(false)) => &[&recalled::Recalled, &warped::Warped],
            (_, Some(_)) => &[&recalled::Recalled],
            (Transfer::Auto, None) => &[&vanilla::Vanilla, &warped::Warped],
            (Transfer::ApLse, None) => &[&ap_lse::ApLse],
            (Transfer::Vanilla, None) => &[&vanilla::Vanilla],
            (Transfer::DiffGp, None) => &[&diff_gp::DiffGp],
        }
    }

    /// Whether a prior is of numbers, which say nothing of where trials begin to pass.
    fn knows_only_shape(&self, prior: &PriorData) -> bool {
        self.trials.is_some() && !prior.holds_chances()
    }
}

/// One member of the blend.
#[derive(Clone, Copy, Debug)]
pub(super) enum Role {
    /// The readings alone.
    Scratch,
    /// A method, and the place of its prior.
    Informed(&'static dyn Method, usize),
}

/// A member's model before its hyperparameters are known.
pub(super) struct Design {
    pub kernel: Kernel,
    pub hyperpriors: Hyperpriors,
    /// The standard deviation of readings whose noise is not stated.
    pub noise: Parameter,
    pub units: Units,
}

/// The readings that a design may look at.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    /// Those that the hyperparameters are fitted to.
    pub values: &'a [f64],
    /// For at least each of them, the side on which it lies if it is only an edge.
    pub sides: &'a [Option<Beyond>],
    /// How many of them the last anchor saw. The choice of terms rests on those alone, since a
    /// checkpoint starts from that anchor's hyperparameters.
    pub anchor: usize,
    /// A row for at least each of the values.
    pub sites: &'a Matrix,
}

/// A design's process, once it has taken in the readings.
#[derive(Clone, Copy)]
pub(super) struct Observed<'a> {
    pub process: &'a Conditioned,
    pub units: Units,
    /// How many of its observations are readings. They come last.
    pub readings: usize,
}

impl Observed<'_> {
    /// The standardised noise variance of each observation.
    fn noise(self) -> Vec<f64> {
        self.process.readings.iter().map(|one| one.noise).collect()
    }

    fn solved(self) -> Solution {
        let posterior = self.process.posterior.clone();
        Solution::new(self.units, posterior, &self.process.values(), self.readings)
    }
}

impl Role {
    /// The members that the settings call for, given these priors.
    pub fn all<'a>(
        settings: &Settings,
        priors: impl ExactSizeIterator<Item = &'a Arc<PriorData>>,
    ) -> Vec<Self> {
        let scratch =
            (settings.transfer == Transfer::Auto || priors.len() == 0).then_some(Self::Scratch);
        let informed = priors.enumerate().flat_map(|(place, prior)| {
            let methods = settings.methods(prior).iter();
            methods.map(move |&method| Self::Informed(method, place))
        });
        scratch.into_iter().chain(informed).collect()
    }

    /// The place of the prior whose features its sites carry.
    pub fn prior(self) -> Option<usize> {
        match self {
            Self::Scratch => None,
            Self::Informed(_, prior) => Some(prior),
        }
    }

    pub fn design(self, setup: &Setup, seen: Seen) -> Design {
        let mut design = match self {
            Self::Scratch => scratch::design(setup, seen),
            Self::Informed(method, prior) => method.design(setup, &setup.priors[prior], seen),
        };
        if let Some(fixed) = &setup.settings.fixed {
            return fixed::design(setup, fixed, design.units);
        }
        if setup.has_trials() {
            design = trend::added(design, setup, self.prior().is_some());
        }
        if setup.settings.noise_sd.is_some() {
            // The instrument's noise is known, so any further roughness belongs to the surface.
            let roughness = setup
                .encoding
                .pointwise(&mut design.hyperpriors)
                .scaled(design.noise);
            design.kernel = design.kernel + roughness;
        }
        if let Some(looseness) = setup.policy().looseness {
            design.hyperpriors = design.hyperpriors.loosened(looseness);
        }
        design
    }

    pub fn solve(self, setup: &Setup, observed: Observed) -> Result<Solution, Singular> {
        match self {
            Self::Scratch => Ok(observed.solved()),
            Self::Informed(method, prior) => method.solve(&setup.priors[prior], observed),
        }
    }

    pub fn is_incremental(self) -> bool {
        match self {
            Self::Scratch => true,
            Self::Informed(method, _) => method.is_incremental(),
        }
    }

    /// Changes whenever the same readings would give this member other hyperparameters.
    pub fn fingerprint(self, setup: &Setup) -> Fingerprint {
        match self {
            Self::Scratch => setup.fingerprint(),
            Self::Informed(method, prior) => (method.name().bytes().map(u64::from))
                .chain([setup.priors[prior].fingerprint.value()])
                .fold(setup.fingerprint(), Fingerprint::with),
        }
    }
}
