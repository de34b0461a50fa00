//! A campaign's state of knowledge, as a pure function of its settings and readings.

use std::sync::{Arc, OnceLock};

use super::belief::{Belief, Marginal};
use super::chances::Chances;
use super::hidden_spot::Remoteness;
use super::stopping::Standing;
use super::{Acquisition, Class, Map, Summary, Target, Terms};
use crate::domain::{Domain, Points};
use crate::model::{
    Blend, Dataset, Focus, Footprint, Forecast, Layout, Memo, PriorData, Reading, Settings, Setup,
    TooLarge, Unsupported, ValueScale,
};
use crate::numeric::linalg::Singular;

/// Points are predicted this many at a time, which bounds the memory that their features take.
const PREDICTED_TOGETHER: usize = 4096;

/// What a campaign is asked to find, and how.
#[derive(Clone, Debug)]
pub struct Problem {
    /// What can be measured, and what is mapped.
    pub domain: Arc<Domain>,
    /// What is already known.
    pub priors: Vec<Arc<PriorData>>,
    /// How the surface is modelled.
    pub model: Settings,
    /// The values that are looked for, in the user's units.
    pub target: Target,
    /// How many standard deviations from an edge decide a cell.
    pub beta: f64,
    /// How the next point is chosen.
    pub acquisition: Acquisition,
    /// The F1 at which stopping is advised, in place of the usual goal.
    pub target_f1: Option<f64>,
    /// Decides every random choice.
    pub seed: u64,
}

impl Problem {
    /// The memory that a fit of this many `readings` takes.
    pub fn footprint(&self, readings: usize) -> Footprint {
        Footprint::of(&self.domain, &self.model, &self.priors, readings)
    }
}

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

/// The fitted surface of a campaign.
#[derive(Debug)]
pub struct Fit {
    pub(super) problem: Arc<Problem>,
    pub(super) belief: Belief,
    /// The cells, then the candidates if they are other points.
    forecasts: Vec<Forecast>,
    pub(super) remoteness: Remoteness,
    memo: Memo,
    pub(super) terms: Terms,
    marginals: Vec<Marginal>,
    assessment: OnceLock<(Summary, Standing)>,
}

impl Fit {
    /// Fits `readings`, given in the order in which they arrived.
    ///
    /// `memo` and `previous` only save time. The saving is greatest when `previous` has this very
    /// `problem`, and its readings are the first of these.
    pub fn compute(
        problem: Arc<Problem>,
        readings: Vec<Reading>,
        memo: &Memo,
        previous: Option<&Self>,
    ) -> Result<Self, FitError> {
        let target = problem
            .target
            .rescaled(|edge| problem.model.value_scale.to_model(edge));
        let values = readings
            .iter()
            .map(|reading| problem.model.value_scale.to_model(reading.value));
        if !values
            .chain(target.edges())
            .all(|value| (value * value).is_finite())
        {
            return Err(FitError::NotFinite);
        }
        let spare = problem.footprint(readings.len()).spare()?;
        let mut known = memo.clone();
        previous.inspect(|previous| known.absorb(&previous.memo));
        let setup = setup_of(&problem, target, &known, previous)?;
        let dataset = Dataset::new(&readings, &setup);

        let earlier =
            previous.filter(|previous| previous.belief.blend.is_start_of(&setup, &dataset));
        let start = earlier.map(|earlier| &earlier.belief.blend);
        let held = start.filter(|start| start.holds_until(readings.len()));
        let blend = match held {
            Some(held) => held.extended(dataset)?,
            None => {
                let replaced = previous
                    .into_iter()
                    .flat_map(|previous| &previous.forecasts);
                replaced.for_each(Forecast::release);
                Blend::fit(setup, dataset, &known, start)?
            }
        };
        let belief = Belief::new(blend, &problem.domain, target, problem.beta);

        let (blend, sets) = (&belief.blend, forecast_points(&problem.domain));
        let spare_a_point = spare / sets.iter().map(|points| points.len()).sum::<usize>();
        let forecast = |(index, points): (usize, &Points)| {
            let budget = spare_a_point * points.len();
            match earlier.map(|earlier| &earlier.forecasts[index]) {
                Some(old) if held.is_some() => old.extended(blend, budget),
                Some(old) => old.refitted(blend, budget),
                None => Forecast::new(blend, points, budget),
            }
        };
        let forecasts: Vec<Forecast> = sets.into_iter().enumerate().map(forecast).collect();
        let mut numbers = (forecasts.iter())
            .flat_map(|forecast| forecast.mean().iter().chain(forecast.variance()));
        if !numbers.all(|number| number.is_finite()) {
            return Err(FitError::NotFinite);
        }
        Ok(Self {
            memo: blend.memo(),
            remoteness: Remoteness::new(blend, &forecasts[0], earlier),
            terms: Terms::default(),
            marginals: belief.marginals(&forecasts[0], problem.domain.cells().points()),
            problem,
            belief,
            forecasts,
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
    pub fn problem(&self) -> &Arc<Problem> {
        &self.problem
    }

    /// The hyperparameters, from which any process can rebuild this fit quickly.
    pub fn memo(&self) -> &Memo {
        &self.memo
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let of_cells = self.marginals.len() * (size_of::<Marginal>() + size_of::<f64>());
        let of_forecasts: usize = self.forecasts.iter().map(Forecast::bytes).sum();
        self.belief.blend.bytes() + of_forecasts + of_cells
    }

    /// The map at the domain's cells.
    pub fn map(&self) -> Map {
        Map::new(self, &self.marginals)
    }

    /// The map at any points.
    pub fn predict(&self, points: &Points) -> Map {
        let mut marginals = Vec::new();
        for start in (0..points.len()).step_by(PREDICTED_TOGETHER) {
            let some = Points::from_rows(
                points.dimension(),
                points.iter().skip(start).take(PREDICTED_TOGETHER),
            );
            marginals.extend(
                self.belief
                    .marginals(&Forecast::new(&self.belief.blend, &some, 0), &some),
            );
        }
        Map::new(self, &marginals)
    }

    /// What the first prior says at `points`, unless the model uses none.
    pub fn prior_values(&self, points: &Points) -> Option<Vec<f64>> {
        let values = self.belief.blend.setup().prior_values(points)?;
        Some(
            values
                .into_iter()
                .map(|value| self.problem.model.value_scale.to_user(value))
                .collect(),
        )
    }

    /// The map, as a prior for another campaign.
    pub fn surface(&self) -> PriorData {
        let Map { mean, sd, .. } = self.map();
        let points = self.problem.domain.cells().points().clone();
        PriorData {
            layout: Layout::Surface,
            points,
            values: mean,
            sds: sd.into_iter().map(Some).collect(),
            variation: None,
        }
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

    /// What is believed of each cell.
    pub(super) fn marginals(&self) -> &[Marginal] {
        &self.marginals
    }

    pub(super) fn cells(&self) -> &Forecast {
        &self.forecasts[0]
    }

    pub(super) fn candidates(&self) -> &Forecast {
        &self.forecasts[self.forecasts.len() - 1]
    }

    pub(super) fn acquisition(&self) -> Acquisition {
        (self.problem.acquisition).resolved(self.belief.trusts_history())
    }

    pub(super) fn reading_count(&self) -> usize {
        self.belief.blend.dataset().values().len()
    }

    pub(super) fn undecided_share(&self) -> f64 {
        let is_undecided = |&&at: &&Marginal| self.belief.class(at) == Class::Undecided;
        self.marginals.iter().filter(is_undecided).count() as f64 / self.marginals.len() as f64
    }
}

fn setup_of(
    problem: &Arc<Problem>,
    target: Target,
    memo: &Memo,
    previous: Option<&Fit>,
) -> Result<Arc<Setup>, FitError> {
    if let Some(previous) = previous.filter(|previous| Arc::ptr_eq(&previous.problem, problem)) {
        return Ok(Arc::clone(previous.belief.blend.setup()));
    }
    problem.model.check(&problem.priors)?;
    let (low, high) = target.span();
    let centre = low.midpoint(high);
    let size = match problem.model.value_scale {
        ValueScale::Linear => centre.abs().max(high - low),
        ValueScale::Log => (high - low).max(1.0),
    };
    let focus = Focus {
        centre,
        scale: if size > 0.0 { size } else { 1.0 },
    };
    let earlier = previous.map(|previous| &**previous.belief.blend.setup());
    Ok(Arc::new(Setup::new(
        Arc::clone(&problem.domain),
        problem.model.clone(),
        focus,
        &problem.priors,
        memo,
        earlier,
    )?))
}

/// The cells, then the candidates if they are other points.
fn forecast_points(domain: &Domain) -> Vec<&Points> {
    let mut sets = vec![domain.cells().points()];
    sets.extend((!domain.candidates_are_cells()).then(|| domain.candidates()));
    sets
}
