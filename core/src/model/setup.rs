//! What a campaign's model is built on, and keeps from one reading to the next.

use std::sync::Arc;

use rayon::prelude::*;

use super::encoding::Encoding;
use super::prior::Prior;
use super::slopes::Slopes;
use super::{Memo, Policy, PriorData, Settings};
use crate::domain::{Domain, Points};
use crate::numeric::linalg::{self, Singular};
use crate::numeric::{Fingerprint, Matrix};

/// The values that matter to a campaign, on the model's scale. With no data, they set its units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    /// The threshold, or the middle of a window.
    pub centre: f64,
    /// A positive size for differences, used where the data show none.
    pub scale: f64,
}

/// The domain's features, the settings and the prepared priors.
#[derive(Debug)]
pub struct Setup {
    pub(super) encoding: Encoding,
    pub(super) settings: Settings,
    policy: Policy,
    pub(super) focus: Focus,
    pub(super) priors: Vec<Arc<Prior>>,
    pub(super) slopes: Option<Slopes>,
}

/// Points as each member of the blend sees them: bare coordinates, and with each prior's features.
#[derive(Clone, Debug)]
pub(super) struct Sites(Vec<Arc<Matrix>>);

impl Setup {
    /// Prepares `priors`, apart from those that `previous` already has for this domain.
    pub fn new(
        domain: Arc<Domain>,
        settings: Settings,
        focus: Focus,
        priors: &[Arc<PriorData>],
        memo: &Memo,
        previous: Option<&Self>,
    ) -> Result<Self, Singular> {
        let alike = |old: &&Self| {
            Arc::ptr_eq(old.encoding.domain(), &domain)
                && old.settings.value_scale == settings.value_scale
                && old.settings.trials == settings.trials
                && old.focus == focus
        };
        let prepared = previous.filter(alike).map_or(&[][..], |old| &old.priors);
        let (encoding, policy) = (
            Encoding::new(domain),
            Policy::of(&settings, settings.used(priors)),
        );
        let priors = settings.used(priors).par_iter().map(|data| {
            match prepared.iter().find(|prior| Arc::ptr_eq(&prior.data, data)) {
                Some(prior) => Ok(Arc::clone(prior)),
                None => Prior::prepare(Arc::clone(data), &encoding, &settings, focus, memo)
                    .map(Arc::new),
            }
        });
        let priors: Vec<_> = priors.collect::<Result<_, _>>()?;
        let setup = Self {
            policy,
            priors,
            encoding,
            settings,
            focus,
            slopes: None,
        };
        Ok(Self {
            slopes: Slopes::of(&setup),
            ..setup
        })
    }

    /// How far the model departs from the published equations.
    pub fn policy(&self) -> &Policy {
        &self.policy
    }

    /// Whether the readings are passes and fails.
    pub fn has_trials(&self) -> bool {
        self.settings.trials.is_some()
    }

    /// Whether any prior informs the model.
    pub fn has_priors(&self) -> bool {
        !self.priors.is_empty()
    }

    /// Features of `points` in which distances are free of the user's units.
    pub fn coordinates(&self, points: &Points) -> Matrix {
        self.encoding.encode(points)
    }

    /// What the first prior says at `points`, in the user's units.
    pub fn prior_values(&self, points: &Points) -> Option<Vec<f64>> {
        let prior = self.priors.first()?;
        let sites = prior.sites(points, &self.coordinates(points));
        let trials = self.settings.trials.filter(|_| prior.data.holds_chances());
        let to_user = |value: f64| match trials {
            Some(trials) => trials.chance(value, 0.0),
            None => self.settings.value_scale.to_user(value),
        };
        let values = prior.values(&sites).iter();
        Some(
            values
                .map(|value| to_user(prior.centre + prior.scale * value))
                .collect(),
        )
    }

    /// Roughly the memory that the prepared priors hold.
    pub fn bytes(&self) -> usize {
        let of = |prior: &Arc<Prior>| {
            let fitted = prior
                .scattered()
                .map_or(0, |scattered| scattered.posterior.whitener().bytes());
            fitted + prior.data.values.len() * 6 * size_of::<f64>()
        };
        self.priors.iter().map(of).sum()
    }

    pub(super) fn sites(&self, points: &Points) -> Sites {
        let coordinates = Arc::new(self.coordinates(points));
        let described = self
            .priors
            .iter()
            .map(|prior| Arc::new(prior.sites(points, &coordinates)));
        Sites(
            std::iter::once(Arc::clone(&coordinates))
                .chain(described)
                .collect(),
        )
    }

    /// Changes whenever the same readings would give other hyperparameters.
    pub(super) fn fingerprint(&self) -> Fingerprint {
        let Settings {
            kernel,
            estimation,
            noise_sd,
            trials,
            ..
        } = self.settings;
        let choices = self
            .encoding
            .fingerprint()
            .with(kernel as u64)
            .with(estimation as u64)
            .with(noise_sd.is_some().into());
        let rates = trials.map(|trials| [trials.guess_rate, trials.lapse_rate]);
        choices
            .with_numbers(&[self.focus.centre, self.focus.scale])
            .with_numbers(rates.as_slice().as_flattened())
    }
}

impl Sites {
    /// The sites with the features of this prior, or of none.
    pub fn for_prior(&self, prior: Option<usize>) -> &Arc<Matrix> {
        &self.0[prior.map_or(0, |index| index + 1)]
    }

    pub fn followed_by(&self, more: &Self) -> Self {
        let join = |(first, second): (&Arc<Matrix>, &Arc<Matrix>)| {
            Arc::new(linalg::stack(&[first, second], first.ncols()))
        };
        Self(self.0.iter().zip(&more.0).map(join).collect())
    }

    pub fn bytes(&self) -> usize {
        self.0
            .iter()
            .map(|sites| sites.len() * size_of::<f64>())
            .sum()
    }
}
