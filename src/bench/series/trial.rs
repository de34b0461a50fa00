//! One wafer, measured as the server would have it measured.

use std::sync::Arc;

use anyhow::Result;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::{Lot, Wafer};
use crate::bench::level_set::score;
use strandline_core::domain::{Domain, DomainSpec, Points};
use strandline_core::level_set::{Acquisition, AcquisitionName, Problem, Study, Target};
use strandline_core::model::{Layout, PriorData, Reading, ValueScale};
use strandline_core::numeric::Fingerprint;
use strandline_core::series;

/// A campaign that is never told to stop ends here.
const MOST_READINGS: usize = 150;

/// The sites of a lot's wafers, and their gauge.
pub(super) struct Line {
    domain: Arc<Domain>,
}

/// A campaign at its end, against the truth.
pub(super) struct Mapped {
    pub study: Study,
    pub wrong_share: f64,
    /// Whether the map is good enough for a stop to be right.
    pub is_right: bool,
}

impl Line {
    pub fn new(spec: &DomainSpec) -> Result<Self> {
        Ok(Self {
            domain: Arc::new(Domain::new(spec)?),
        })
    }

    pub fn learn(&self, history: &[Arc<PriorData>]) -> Option<Arc<PriorData>> {
        series::learn(&self.domain, ValueScale::Linear, history)
            .map(|learned| Arc::new(learned.prior))
    }

    /// Measures every site.
    pub fn scan(&self, wafer: &Wafer, seed: u64) -> Arc<PriorData> {
        let cells = self.domain.cells().points();
        sample(
            cells.clone(),
            cells.iter().map(gauge(wafer, seed)).collect(),
        )
    }

    /// Measures a fixed `count` of sites, or else until a stop is advised.
    pub fn map(
        &self,
        prior: Option<Arc<PriorData>>,
        wafer: &Wafer,
        seed: u64,
        count: Option<usize>,
    ) -> Result<Mapped> {
        let mut study = Study::new(Problem {
            domain: Arc::clone(&self.domain),
            priors: prior.into_iter().collect(),
            model: Default::default(),
            target: Target::Below(Lot::THRESHOLD),
            beta: 1.96,
            acquisition: Acquisition::new(AcquisitionName::Auto, true),
            target_f1: None,
            seed,
        })?;
        let mut read = gauge(wafer, seed);
        while study.readings().len() < count.unwrap_or(MOST_READINGS)
            && (count.is_some() || study.fit().advice().is_none())
            && let Some(pick) = study.ask()
        {
            study.tell(Reading {
                value: read(&pick.point),
                point: pick.point,
                sd: None,
            })?;
        }
        let cells = self.domain.cells().points().iter();
        let score = score(
            &Vec::from_iter(cells.map(|cell| wafer.value([cell[0], cell[1]]))),
            study.fit(),
        );
        Ok(Mapped {
            study,
            wrong_share: score.error,
            is_right: score.claims.may_stop,
        })
    }
}

impl Mapped {
    pub fn is_flagged(&self) -> bool {
        self.study.fit().summary().unusual == Some(true)
    }

    /// Its readings, as they join a history.
    pub fn sample(&self) -> Arc<PriorData> {
        let readings = self.study.readings().iter();
        let points = Points::from_rows(2, readings.clone().map(|reading| &reading.point));
        sample(points, readings.map(|reading| reading.value).collect())
    }
}

fn gauge(wafer: &Wafer, seed: u64) -> impl FnMut(&[f64]) -> f64 {
    let mut rng = Fingerprint::default().with(seed).rng();
    move |point| {
        wafer.value([point[0], point[1]]) + Lot::NOISE_SD * rng.sample::<f64, _>(StandardNormal)
    }
}

fn sample(points: Points, values: Vec<f64>) -> Arc<PriorData> {
    Arc::new(PriorData {
        limits: Vec::new(),
        layout: Layout::Scattered,
        points,
        values,
        sds: Vec::new(),
        variation: None,
    })
}
