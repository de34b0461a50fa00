//! A campaign in memory: the loop of ask and tell, with no ids, leases or storage.

use std::sync::Arc;

use super::{Fit, FitError, Pick, Problem, Request, Terms};
use crate::model::{Memo, Reading};

/// A problem, its readings so far, and their fit.
#[derive(Debug)]
pub struct Study {
    fit: Fit,
    readings: Vec<Reading>,
}

impl Study {
    /// Starts with no readings.
    pub fn new(problem: Problem) -> Result<Self, FitError> {
        let fit = Fit::compute(Arc::new(problem), Vec::new(), &Memo::default(), None)?;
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
    pub fn tell(&mut self, reading: Reading) -> Result<(), FitError> {
        let readings = [self.readings.as_slice(), &[reading]].concat();
        let problem = Arc::clone(self.fit.problem());
        let fit = Fit::compute(problem, readings.clone(), &Memo::default(), Some(&self.fit))?;
        self.fit = fit.on_terms(self.fit.terms.clone());
        self.readings = readings;
        Ok(())
    }

    /// The map, the summary and the advice to stop.
    pub fn fit(&self) -> &Fit {
        &self.fit
    }

    /// What has been told, in order.
    pub fn readings(&self) -> &[Reading] {
        &self.readings
    }
}
