//! A campaign in memory: the loop of ask and tell, with no ids, leases or storage.

use super::{Fit, FitError, Outcomes, Pick, Request, Terms, Values};
use crate::model::{Memo, Reading};

/// A problem, its readings so far, and their fit. Values are numbers, or whatever else is told:
/// `bool` for trials, [`Value`](crate::value::Value) with limits, or [`Values`] of several outcomes.
#[derive(Debug)]
pub struct Study<V = f64> {
    fit: Fit,
    readings: Vec<Reading<V>>,
}

impl<V: Clone> Study<V>
where
    Values: From<V>,
{
    /// Starts with no readings.
    pub fn new(outcomes: impl Into<Outcomes>) -> Result<Self, FitError> {
        let fit = Fit::of(&outcomes.into(), &[], &Memo::default(), None)?;
        Ok(Self {
            fit,
            readings: Vec::new(),
        })
    }

    /// The same study, with a stop advised only on these `terms`.
    #[must_use]
    pub fn on_terms(self, terms: Terms) -> Self {
        Self {
            fit: self.fit.on_terms(terms),
            ..self
        }
    }

    /// The point to measure next, unless every one has been measured.
    pub fn ask(&self) -> Option<Pick> {
        let request = Request {
            count: 1,
            ordinal: self.readings.len() as u64,
            ..Request::default()
        };
        self.fit.suggest(&request).pop()
    }

    /// Adds a reading and refits. After an error, nothing has changed.
    pub fn tell(&mut self, reading: Reading<V>) -> Result<(), FitError> {
        let all = self.readings.iter().chain([&reading]).cloned();
        let all = Vec::from_iter(all.map(Reading::widened));
        let fit = Fit::of(self.fit.outcomes(), &all, &Memo::default(), Some(&self.fit))?;
        self.fit = fit.on_terms(self.fit.terms.clone());
        self.readings.push(reading);
        Ok(())
    }

    /// The map, the summary and the advice to stop.
    pub fn fit(&self) -> &Fit {
        &self.fit
    }

    /// What has been told, in order.
    pub fn readings(&self) -> &[Reading<V>] {
        &self.readings
    }
}
