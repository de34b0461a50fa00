//! What there is to show of a campaign.

use super::chart::{level_text, spell};
use super::section::Section;
use strandline_core::campaign::{Fitted, Map};
use strandline_core::domain::{Axis, Domain, DomainError, View};
use strandline_core::level_set::Target;

/// The cells that fit on a page, and what the fit says of each.
pub struct Scene<'a> {
    pub(super) title: &'a str,
    pub(super) domain: &'a Domain,
    pub(super) section: Section,
    pub(super) map: Map,
}

impl<'a> Scene<'a> {
    /// The scene of a view, with further axes held until two are left.
    pub fn of(fitted: &'a Fitted, view: View) -> Result<Self, DomainError> {
        let (fit, campaign) = (fitted.fit(), fitted.campaign());
        let section = Section::of(campaign.domain(), &fit.flattened(view))?;
        let name = campaign.definition().settings().name.as_deref();
        Ok(Self {
            title: name.filter(|name| !name.trim().is_empty()).unwrap_or("Map"),
            domain: campaign.domain(),
            map: fit.predict(section.points()),
            section,
        })
    }

    pub(super) fn axis(&self, index: usize) -> &Axis {
        &self.domain.axes()[index]
    }

    /// Whether a point lies on the section, or near enough to be drawn on it.
    pub(super) fn shows(&self, point: &[f64]) -> bool {
        self.section.shows(self.domain.axes(), point)
    }

    /// Whether values are modelled, and so best shown, by their ratios.
    pub(super) fn has_log_values(&self) -> bool {
        matches!(&self.map, Map::LevelSet { estimates, .. } if estimates.interval.is_some())
    }

    /// What is sought, and where the picture lies in the domain.
    pub(super) fn caption(&self) -> String {
        let edges = self.map.edges().into_iter().map(|edge| spell(edge, 8));
        let (lead, link) = match self.map {
            Map::LevelSet { target, .. } => match target {
                Target::Above(_) => ("Target: above", ""),
                Target::Below(_) => ("Target: below", ""),
                Target::Between(..) => ("Target: between", " and "),
                Target::Outside(..) => ("Target: outside", " to "),
            },
            Map::Calibration { .. } => ("Ruled out: implausibility above", ""),
        };
        let held = self.section.held().iter().map(|&(index, value)| {
            let axis = self.axis(index);
            format!("{} = {}", axis.name(), level_text(axis, value))
        });
        let hidden = self.section.hidden_axes().iter();
        let hidden = hidden.map(|&axis| self.axis(axis).name().to_owned());
        let parts: [(_, Vec<_>, _); 3] = [
            (lead, edges.collect(), link),
            ("slice at", held.collect(), ", "),
            ("showing all values of", hidden.collect(), ", "),
        ];
        let parts = parts.iter().filter(|(_, items, _)| !items.is_empty());
        let parts = parts.map(|(lead, items, link)| format!("{lead} {}", items.join(link)));
        parts.collect::<Vec<_>>().join("  ·  ")
    }
}

/// How many of the edges lie under a value: 0 is below them all, and 1 the next side up.
pub(super) fn side(edges: &[f64], value: f64) -> usize {
    edges.iter().filter(|&&edge| value > edge).count()
}
