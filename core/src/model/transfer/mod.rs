//! The ways in which one member of the blend can use a prior. Each gives a [`Design`].

mod additive;
pub(super) mod diff_gp;
mod scratch;
mod warped;

use super::prior::Prior;
use super::{Basis, Estimation, Focus, Transfer};
use crate::gp::{Hyperpriors, Kernel, Parameter, Shape};
use crate::numeric::{Fingerprint, Matrix, linalg, mean_and_sd};

/// How a member uses its prior.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Method {
    Vanilla,
    ApLse,
    Warped,
    DiffGp,
}

/// One member of the blend.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The readings alone.
    Scratch,
    /// A method, and the place of its prior.
    Informed(Method, usize),
}

/// A member's model before its hyperparameters are known.
pub(super) struct Design {
    pub kernel: Kernel,
    pub hyperpriors: Hyperpriors,
    /// The standard deviation of readings whose noise is not stated.
    pub noise: Parameter,
    pub units: Units,
}

/// How a member's process relates to values: `value = centre + scale · (baseline + process)`.
#[derive(Clone, Copy, Debug)]
pub(super) struct Units {
    pub centre: f64,
    pub scale: f64,
    /// The feature that holds the baseline; without one it is zero.
    pub baseline: Option<usize>,
}

/// The readings that a design may look at.
#[derive(Clone, Copy)]
pub(super) struct Seen<'a> {
    /// Those that the hyperparameters are fitted to.
    pub values: &'a [f64],
    /// How many of them the last anchor saw. The choice of terms rests on those alone, since a
    /// checkpoint starts from that anchor's hyperparameters.
    pub anchor: usize,
    /// A row for at least each of the values.
    pub sites: &'a Matrix,
}

impl Role {
    /// How many members there are.
    pub fn count(transfer: Transfer, priors: usize) -> usize {
        if transfer == Transfer::Auto {
            1 + 2 * priors
        } else {
            priors.max(1)
        }
    }

    /// The members that a campaign's settings call for.
    pub fn all(basis: &Basis) -> Vec<Self> {
        let (scratch, methods): (bool, &[Method]) = match basis.settings.transfer {
            Transfer::Auto => (true, &[Method::Vanilla, Method::Warped]),
            Transfer::ApLse => (false, &[Method::ApLse]),
            Transfer::Vanilla => (false, &[Method::Vanilla]),
            Transfer::DiffGp => (false, &[Method::DiffGp]),
            Transfer::None => (true, &[]),
        };
        let informed = (0..basis.priors.len()).flat_map(|prior| {
            methods
                .iter()
                .map(move |&method| Self::Informed(method, prior))
        });
        (scratch || !basis.has_priors())
            .then_some(Self::Scratch)
            .into_iter()
            .chain(informed)
            .collect()
    }

    /// The place of the prior whose features its sites carry.
    pub fn prior(self) -> Option<usize> {
        match self {
            Self::Scratch => None,
            Self::Informed(_, prior) => Some(prior),
        }
    }

    pub fn design(self, basis: &Basis, seen: Seen) -> Design {
        let mut design = match self {
            Self::Scratch => scratch::design(basis, seen),
            Self::Informed(Method::Vanilla | Method::ApLse, prior) => {
                additive::design(basis, &basis.priors[prior])
            }
            Self::Informed(Method::Warped, prior) => {
                warped::design(basis, &basis.priors[prior], seen)
            }
            Self::Informed(Method::DiffGp, prior) => diff_gp::design(basis, &basis.priors[prior]),
        };
        if let Some(fixed) = &basis.settings.fixed {
            return additive::fixed_design(basis, fixed, design.units);
        }
        if basis.settings.noise_sd.is_some() {
            // The instrument's noise is known, so any further roughness belongs to the surface.
            design.kernel =
                design.kernel + pointwise(basis, &mut design.hyperpriors).scaled(design.noise);
        }
        if basis.settings.estimation == Estimation::Likelihood {
            design.hyperpriors = design.hyperpriors.loosened(1e3);
        }
        design
    }

    /// Changes whenever the same readings would give this member other hyperparameters.
    pub fn fingerprint(self, basis: &Basis) -> Fingerprint {
        match self {
            Self::Scratch => basis.fingerprint(),
            Self::Informed(method, prior) => basis
                .fingerprint()
                .with(method as u64)
                .with(basis.priors[prior].fingerprint.value()),
        }
    }
}

impl Units {
    /// The prior's own, with its value as the baseline.
    fn of_prior(prior: &Prior) -> Self {
        Self {
            centre: prior.centre,
            scale: prior.scale,
            baseline: Some(prior.columns.value),
        }
    }

    /// Centred on the readings. Their distance from the threshold keeps a few similar readings
    /// from making the whole map look certain.
    pub fn of_readings(values: &[f64], focus: Focus) -> Self {
        if values.is_empty() {
            return Self {
                centre: focus.centre,
                scale: focus.scale,
                baseline: None,
            };
        }
        let (centre, sd) = mean_and_sd(values);
        let spread = sd.hypot((centre - focus.centre) / (values.len() as f64).sqrt());
        Self {
            centre,
            scale: if spread > 0.0 { spread } else { focus.scale },
            baseline: None,
        }
    }

    /// A stated noise variance, standardised. One that dwarfs the surface is capped where its
    /// reading already counts for nothing, so that no square of it overflows.
    pub fn noise(self, variance: f64) -> f64 {
        const DEAFENING: f64 = 1e30;
        (variance / self.scale.powi(2)).min(DEAFENING)
    }

    /// What the process must explain of `values`, which lie at the first of `sites`.
    pub fn residuals(self, values: &[f64], sites: &Matrix) -> Vec<f64> {
        let standardised = values
            .iter()
            .map(|value| (value - self.centre) / self.scale);
        match self.baseline {
            Some(feature) => standardised
                .zip(linalg::column(sites, feature))
                .map(|(value, base)| value - base)
                .collect(),
            None => standardised.collect(),
        }
    }

    /// The values for which the process is `residuals` at `sites`.
    pub fn values(self, residuals: &[f64], sites: &Matrix) -> Vec<f64> {
        let restore = |standardised: f64| self.centre + self.scale * standardised;
        match self.baseline {
            Some(feature) => residuals
                .iter()
                .zip(linalg::column(sites, feature))
                .map(|(rest, base)| restore(rest + base))
                .collect(),
            None => residuals.iter().copied().map(restore).collect(),
        }
    }
}

/// The campaign's kernel with a length scale for each feature. The medians are a `length`, as a
/// share of a square's diagonal, and an `amplitude`.
fn local(basis: &Basis, hyperpriors: &mut Hyperpriors, length: f64, amplitude: f64) -> Kernel {
    let encoding = &basis.encoding;
    // A few readings lie ever further apart as features are added, and fewer of those matter.
    let median = length * encoding.diagonal() * (encoding.width() as f64 / 2.0).powf(0.25);
    let lengths = encoding.lengths(|_| hyperpriors.log_normal(median, 1.25));
    Kernel::stationary(basis.settings.kernel, lengths)
        .scaled(hyperpriors.log_normal(amplitude, 1.0))
}

/// What is added to a prior: smaller and more local than a whole surface.
fn correction(basis: &Basis, hyperpriors: &mut Hyperpriors) -> Kernel {
    local(basis, hyperpriors, 0.12, 0.4)
}

/// A Matérn 5/2 kernel with one length scale in every direction.
fn isotropic(basis: &Basis, length: Parameter) -> Kernel {
    Kernel::stationary(Shape::Matern52, basis.encoding.shared_length(length))
}

/// One between a point and itself, and nothing between distinct points.
fn pointwise(basis: &Basis, hyperpriors: &mut Hyperpriors) -> Kernel {
    Kernel::stationary(
        Shape::Rbf,
        basis.encoding.shared_length(hyperpriors.fixed(1e-6)),
    )
}

fn learned_noise(hyperpriors: &mut Hyperpriors) -> Parameter {
    hyperpriors.log_normal(0.1, 1.5)
}
