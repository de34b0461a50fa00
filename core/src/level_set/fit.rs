//! A campaign's state of knowledge, as a pure function of its settings and readings.

use std::sync::{Arc, OnceLock};

use rayon::prelude::*;

use super::chances::Chances;
use super::hidden_spot::Remoteness;
use super::joint::{Guess, Joint};
use super::stopping::Standing;
use super::surface::Surface;
use super::{Acquisition, Class, Outcomes, Problem, Summary, Terms, Values};
use crate::domain::Points;
use crate::model::{Memo, Reading, Setup, TooLarge, Unsupported};
use crate::numeric::linalg::Singular;

/// Why readings could not be fitted.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum FitError {
    /// The settings contradict each other or the priors.
    #[error(transparent)]
    Unsupported(#[from] Unsupported),
    /// It would take the memory that other campaigns need.
    #[error(transparent)]
    TooLarge(#[from] TooLarge),
    /// Rounding left the readings' covariance without a factor.
    #[error("{0}; check for a value or a standard deviation in the wrong units")]
    Singular(#[from] Singular),
    /// A square overflowed, or a logarithm had no value.
    #[error("the values or the threshold are too large to model, or not positive on a log scale")]
    NotFinite,
}

/// The fitted surfaces of a campaign, one for each outcome.
#[derive(Debug)]
pub struct Fit {
    outcomes: Outcomes,
    pub(super) surfaces: Vec<Surface>,
    pub(super) joint: Joint,
    /// One for each cell.
    pub(super) guesses: Vec<Guess>,
    /// Where anything was read, in order.
    pub(super) visited: Points,
    pub(super) remoteness: Remoteness,
    memo: Memo,
    pub(super) terms: Terms,
    assessment: OnceLock<(Summary, Standing)>,
}

impl Fit {
    /// Fits the numbers that were read of one outcome, as [`Self::of`] does.
    pub fn compute(
        problem: Arc<Problem>,
        readings: Vec<Reading>,
        memo: &Memo,
        previous: Option<&Self>,
    ) -> Result<Self, FitError> {
        let readings: Vec<_> = readings.into_iter().map(Reading::widened).collect();
        Self::of(&problem.into(), &readings, memo, previous)
    }

    /// Fits `readings` of any kind, given in the order in which they arrived.
    ///
    /// `memo` and `previous` only save time. The saving is greatest when `previous` has these very
    /// problems, and its readings are the first of these.
    pub fn of(
        outcomes: &Outcomes,
        readings: &[Reading<Values>],
        memo: &Memo,
        previous: Option<&Self>,
    ) -> Result<Self, FitError> {
        let spare = outcomes.footprint(readings.len()).spare()? / outcomes.len();
        let mut known = memo.clone();
        previous.inspect(|previous| known.absorb(&previous.memo));
        let fit = |index: usize| {
            let previous = previous.and_then(|previous| previous.surfaces.get(index));
            Surface::fit(
                (index, &outcomes[index].problem),
                readings,
                spare,
                &known,
                previous,
            )
        };
        let surfaces: Vec<Surface> = (0..outcomes.len())
            .into_par_iter()
            .map(fit)
            .collect::<Result<_, _>>()?;

        let mut memo = Memo::default();
        surfaces
            .iter()
            .for_each(|surface| memo.absorb(&surface.blend().memo()));
        let dimension = outcomes.lead().domain.axes().len();
        let visited = Points::from_rows(dimension, readings.iter().map(|reading| &reading.point));
        let joint = Joint::of(&surfaces, readings.len());
        let marginals = Vec::from_iter(surfaces.iter().map(|surface| &surface.marginals));
        Ok(Self {
            outcomes: outcomes.clone(),
            guesses: joint.guesses(&surfaces, &marginals),
            remoteness: Remoteness::new(&surfaces[0], &visited, previous),
            surfaces,
            joint,
            visited,
            memo,
            terms: Terms::default(),
            assessment: OnceLock::new(),
        })
    }

    /// The same fit, with a stop advised only on these `terms`.
    #[must_use]
    pub fn on_terms(self, terms: Terms) -> Self {
        Self {
            terms,
            assessment: OnceLock::new(),
            ..self
        }
    }

    /// What was fitted.
    pub fn outcomes(&self) -> &Outcomes {
        &self.outcomes
    }

    /// The problem of the first outcome, with all that they share.
    pub fn problem(&self) -> &Arc<Problem> {
        self.outcomes.lead()
    }

    /// The hyperparameters, from which any process can rebuild this fit quickly.
    pub fn memo(&self) -> &Memo {
        &self.memo
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let of_cells = self.guesses.len() * (size_of::<Guess>() + size_of::<f64>());
        of_cells + self.surfaces.iter().map(Surface::bytes).sum::<usize>()
    }

    /// The state of the map in a few figures, worked out on first use.
    pub fn summary(&self) -> &Summary {
        &self.assessment().0
    }

    pub(super) fn standing(&self) -> &Standing {
        &self.assessment().1
    }

    fn assessment(&self) -> &(Summary, Standing) {
        // Not `get_or_init`: a thread that waits for parallel work runs other jobs, which may land here.
        self.assessment.get().unwrap_or_else(|| {
            let chances = Chances::of(self);
            let standing = Standing::of(self, &chances);
            let summary = Summary::of(self, &chances, &standing);
            self.assessment.get_or_init(|| (summary, standing))
        })
    }

    /// The first outcome's. Coordinates and the rules of picking are the same in all.
    pub(super) fn setup(&self) -> &Setup {
        self.surfaces[0].blend().setup()
    }

    pub(super) fn acquisition(&self) -> Acquisition {
        let has_trials = self
            .outcomes
            .iter()
            .any(|one| one.problem.model.trials.is_some());
        (self.problem().acquisition).resolved(has_trials || self.trusts_history())
    }

    /// From 0 to 1: how far a series' history stands in for readings of every outcome.
    pub(super) fn trust(&self) -> f64 {
        self.surfaces
            .iter()
            .map(|surface| surface.belief.trust())
            .fold(1.0, f64::min)
    }

    /// Whether that is more than half.
    pub(super) fn trusts_history(&self) -> bool {
        self.trust() > 0.5
    }

    /// How many readings the outcome with the fewest has.
    pub(super) fn reading_count(&self) -> usize {
        self.surfaces
            .iter()
            .map(|surface| surface.places.len())
            .min()
            .unwrap_or(0)
    }

    pub(super) fn undecided_share(&self) -> f64 {
        let undecided = self
            .guesses
            .iter()
            .filter(|guess| guess.class == Class::Undecided);
        undecided.count() as f64 / self.guesses.len() as f64
    }
}
