//! A fit of either kind as a map. What a calibration rules out is a level set of implausibility.

use super::Fit;
use crate::calibration::{self, RuledOut};
use crate::domain::{Domain, Points, View};
use crate::level_set::{Class, Map, Target};

impl Fit {
    /// What the fit says of some points.
    pub fn predict(&self, points: &Points) -> Map {
        match self {
            Self::LevelSet(fit) if points == fit.problem().domain.cells().points() => fit.map(),
            Self::LevelSet(fit) => fit.predict(points),
            Self::Calibration(fit) => implausibility_map(fit.ruled_out(points), points.len()),
        }
    }

    /// The values that the map looks for, and how many sds from their edge decide a cell.
    pub fn target(&self) -> (Target, f64) {
        match self {
            Self::LevelSet(fit) => (fit.problem().target, fit.problem().beta),
            Self::Calibration(fit) => (Target::Below(fit.cutoff()), 0.0),
        }
    }

    /// The box that a map shows unless the whole domain is asked for.
    pub fn focus(&self) -> Option<Vec<(f64, f64)>> {
        let fit = self.calibration()?;
        let domain = fit.problem().domain();
        let intervals = domain.axes().iter().zip(fit.posterior_box());
        // Snapped, so that a box between two levels does not come out empty.
        let intervals = intervals.map(|(axis, (low, high))| (axis.snap(low), axis.snap(high)));
        (!domain.is_listed() && domain.candidates_are_cells()).then(|| intervals.collect())
    }

    /// `view` with all but two axes held, if this kind knows where best to hold them.
    pub fn flattened(&self, view: View) -> View {
        match self.calibration() {
            Some(fit) if !fit.problem().domain().is_listed() => {
                through_the_peak(fit, fit.problem().domain(), view)
            }
            _ => view,
        }
    }
}

fn through_the_peak(fit: &calibration::Fit, domain: &Domain, mut view: View) -> View {
    let axes = domain.axes().iter().zip(fit.most_probable());
    let free = axes.filter(|(axis, _)| {
        axis.level_count() != Some(1) && view.slice.iter().all(|(held, _)| held != axis.name())
    });
    let held: Vec<_> = free
        .skip(2)
        .map(|(axis, at)| (axis.name().to_owned(), axis.coordinate(axis.snap(at))))
        .collect();
    view.slice.extend(held);
    view
}

fn implausibility_map(ruled_out: Option<RuledOut>, count: usize) -> Map {
    let blank = Map {
        mean: vec![0.0; count],
        sd: vec![0.0; count],
        probability: vec![0.5; count],
        class: vec![Class::Undecided; count],
        interval: None,
    };
    let Some(RuledOut {
        implausibility,
        cutoff,
    }) = ruled_out
    else {
        return blank;
    };
    let verdict = |&score: &f64| {
        if score > cutoff {
            (0.0, Class::Above)
        } else {
            (1.0, Class::Below)
        }
    };
    let (probability, class) = implausibility.iter().map(verdict).unzip();
    Map {
        mean: implausibility,
        probability,
        class,
        ..blank
    }
}
