//! One outcome, fitted: what is believed of it at the cells and the candidates.

use std::sync::Arc;

use super::belief::{Belief, Marginal};
use super::{FitError, Problem, Target, Values};
use crate::domain::{Domain, Points};
use crate::model::{Blend, Dataset, Focus, Forecast, Memo, Reading, Setup, Trials, ValueScale};

/// Points are predicted this many at a time, which bounds the memory that their features take.
const PREDICTED_TOGETHER: usize = 4096;

#[derive(Debug)]
pub(super) struct Surface {
    pub problem: Arc<Problem>,
    pub belief: Belief,
    /// For each of its readings, the place among those of all outcomes.
    pub places: Vec<usize>,
    /// What is believed of each cell.
    pub marginals: Vec<Marginal>,
    /// The cells, then the candidates if they are other points.
    forecasts: Vec<Forecast>,
}

impl Surface {
    /// Fits what `readings` say of the outcome at `index`, and keeps up to `spare` bytes for speed.
    pub fn fit(
        (index, problem): (usize, &Arc<Problem>),
        readings: &[Reading<Values>],
        spare: usize,
        memo: &Memo,
        previous: Option<&Self>,
    ) -> Result<Self, FitError> {
        let own = |(place, reading): (usize, &Reading<Values>)| {
            let value = reading.value.0.get(index).copied()??;
            Some((
                place,
                Reading {
                    point: reading.point.clone(),
                    value,
                    sd: reading.sd,
                },
            ))
        };
        let (places, readings): (Vec<_>, Vec<_>) =
            readings.iter().enumerate().filter_map(own).unzip();
        let target = problem.target.rescaled(|edge| problem.model.to_model(edge));
        let values = (readings.iter())
            .map(|reading| problem.model.value_scale.to_model(reading.value.number()));
        if !values
            .chain(target.edges())
            .all(|value| (value * value).is_finite())
        {
            return Err(FitError::NotFinite);
        }
        let setup = setup_of(problem, target, memo, previous)?;
        let dataset = Dataset::new(&readings, &setup);

        let earlier = previous.filter(|previous| previous.blend().is_start_of(&setup, &dataset));
        let start = earlier.map(Self::blend);
        let held = start.filter(|start| start.holds_for(&dataset));
        let blend = match held {
            Some(held) => held.extended(dataset)?,
            None => {
                let replaced = previous
                    .into_iter()
                    .flat_map(|previous| &previous.forecasts);
                replaced.for_each(Forecast::release);
                Blend::fit(setup, dataset, memo, start)?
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
            marginals: belief.marginals(&forecasts[0], problem.domain.cells().points()),
            problem: Arc::clone(problem),
            belief,
            places,
            forecasts,
        })
    }

    pub fn blend(&self) -> &Blend {
        &self.belief.blend
    }

    pub fn cells(&self) -> &Forecast {
        &self.forecasts[0]
    }

    pub fn candidates(&self) -> &Forecast {
        &self.forecasts[self.forecasts.len() - 1]
    }

    /// What is believed of any points.
    pub fn marginals_at(&self, points: &Points) -> Vec<Marginal> {
        if points == self.problem.domain.cells().points() {
            return self.marginals.clone();
        }
        let mut marginals = Vec::new();
        for start in (0..points.len()).step_by(PREDICTED_TOGETHER) {
            let some = Points::from_rows(
                points.dimension(),
                points.iter().skip(start).take(PREDICTED_TOGETHER),
            );
            marginals.extend(
                self.belief
                    .marginals(&Forecast::new(self.blend(), &some, 0), &some),
            );
        }
        marginals
    }

    /// Roughly the memory that it holds.
    pub fn bytes(&self) -> usize {
        let of_forecasts: usize = self.forecasts.iter().map(Forecast::bytes).sum();
        self.blend().bytes() + of_forecasts + size_of_val(self.marginals.as_slice())
    }
}

fn setup_of(
    problem: &Arc<Problem>,
    target: Target,
    memo: &Memo,
    previous: Option<&Surface>,
) -> Result<Arc<Setup>, FitError> {
    if let Some(previous) = previous.filter(|previous| Arc::ptr_eq(&previous.problem, problem)) {
        return Ok(Arc::clone(previous.blend().setup()));
    }
    let Problem {
        domain,
        model,
        priors,
        ..
    } = &**problem;
    model.check(domain, priors)?;
    let (low, high) = target.span();
    let (centre, size) = match (model.trials, model.value_scale) {
        (Some(_), _) => (0.0, Trials::USUAL_SPREAD),
        (None, ValueScale::Linear) => {
            (low.midpoint(high), low.midpoint(high).abs().max(high - low))
        }
        (None, ValueScale::Log) => (low.midpoint(high), (high - low).max(1.0)),
    };
    let focus = Focus {
        centre,
        scale: if size > 0.0 { size } else { 1.0 },
    };
    let earlier = previous.map(|previous| &**previous.blend().setup());
    let setup = Setup::new(
        Arc::clone(domain),
        model.clone(),
        focus,
        priors,
        memo,
        earlier,
    )?;
    Ok(Arc::new(setup))
}

/// The cells, then the candidates if they are other points.
fn forecast_points(domain: &Domain) -> Vec<&Points> {
    let mut sets = vec![domain.cells().points()];
    sets.extend((!domain.candidates_are_cells()).then(|| domain.candidates()));
    sets
}
