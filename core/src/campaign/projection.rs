//! Maps of a calibration that leave some parameters out, and let them take any value.

use super::{Fit, Map};
use crate::domain::{Points, View};

/// Each cell of a projection takes a search, so it has fewer than other maps.
const RESOLUTION: usize = 60;

/// A view, and the axes that it projects over. It holds those at the most probable point.
pub struct Projected {
    /// The cells.
    pub view: View,
    /// By index.
    pub hidden: Vec<usize>,
}

impl Fit {
    /// `view` over the `named` axes, and over all that it leaves free beyond the first `shown`.
    ///
    /// Only a calibration is projected, and not if its candidates are listed: those are all shown.
    pub fn projected(&self, mut view: View, named: &[usize], shown: usize) -> Projected {
        let Some(fit) = self
            .calibration()
            .filter(|it| !it.problem().domain().is_listed())
        else {
            return Projected {
                view,
                hidden: Vec::new(),
            };
        };
        let axes = fit.problem().domain().axes();
        let is_free = |&index: &usize| {
            let is_held = view
                .slice
                .iter()
                .any(|(held, _)| held == axes[index].name());
            axes[index].level_count() != Some(1) && !is_held
        };
        let (mut hidden, others): (Vec<_>, Vec<_>) = (0..axes.len())
            .filter(is_free)
            .partition(|index| named.contains(index));
        hidden.extend(others.iter().skip(shown));
        if !hidden.is_empty() {
            let (peak, is_plane) = (fit.most_probable(), others.len().min(shown) == 2);
            view.resolution = view.resolution.or(is_plane.then_some(RESOLUTION));
            view.slice.extend(hidden.iter().map(|&index| {
                let axis = &axes[index];
                (
                    axis.name().to_owned(),
                    axis.coordinate(axis.snap(peak[index])),
                )
            }));
        }
        Projected { view, hidden }
    }

    /// What the fit says of some points, whose `hidden` axes may take any value.
    pub fn predict_over(&self, points: &Points, hidden: &[usize]) -> Map {
        match self {
            Self::LevelSet(_) => self.predict(points),
            Self::Calibration(fit) => Map::Calibration {
                implausibility: fit
                    .ruled_out_over(points, hidden)
                    .map(|it| it.implausibility),
                cutoff: fit.cutoff(),
            },
        }
    }
}
