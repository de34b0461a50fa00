//! What there is to show of a campaign.

use super::chart::{level_text, spell, with_unit};
use super::section::Section;
use strandline_core::campaign::{Fitted, Map};
use strandline_core::domain::{Axis, Crs, Domain, DomainError, View};
use strandline_core::level_set::Target;

/// The cells that fit on a page, and what the fit says of each.
pub struct Scene<'a> {
    pub(super) title: &'a str,
    pub(super) revision: i64,
    /// Of the value.
    pub(super) unit: Option<&'a str>,
    pub(super) domain: &'a Domain,
    pub(super) section: Section,
    pub(super) map: Map,
}

impl<'a> Scene<'a> {
    /// The scene of a view, with further axes held until two are left.
    pub fn of(fitted: &'a Fitted, view: View) -> Result<Self, DomainError> {
        let (fit, campaign) = (fitted.fit(), fitted.campaign());
        let section = Section::of(campaign.domain(), &fit.flattened(view))?;
        let settings = campaign.definition().settings();
        let name = settings.name.as_deref();
        Ok(Self {
            title: name.filter(|name| !name.trim().is_empty()).unwrap_or("Map"),
            revision: fitted.revision(),
            unit: settings.unit(),
            domain: campaign.domain(),
            map: fit.predict(section.points()),
            section,
        })
    }

    pub(super) fn axis(&self, index: usize) -> &Axis {
        &self.domain.axes()[index]
    }

    /// The domain's reference system, unless the section is not of the ground, as a profile is not.
    pub(super) fn crs(&self) -> Option<Crs> {
        let (first, second) = self.section.drawn_axes();
        self.domain.crs_on([first, second?])
    }

    /// Whether a point lies on the section, or near enough to be drawn on it.
    pub(super) fn shows(&self, point: &[f64]) -> bool {
        self.section.shows(self.domain.axes(), point)
    }

    /// Whether values are modelled, and so best shown, by their ratios.
    pub(super) fn has_log_values(&self) -> bool {
        matches!(&self.map, Map::LevelSet { estimates, .. } if estimates.interval.is_some())
    }

    /// The values that are sought, as in `below 80 µs`.
    pub(super) fn sought(&self) -> String {
        let edges: Vec<_> = self
            .map
            .edges()
            .iter()
            .map(|&edge| spell(edge, 8))
            .collect();
        let (lead, link) = match self.map {
            Map::LevelSet { target, .. } => match target {
                Target::Above(_) => ("above", ""),
                Target::Below(_) => ("below", ""),
                Target::Between(..) => ("between", " and "),
                Target::Outside(..) => ("outside", " to "),
            },
            Map::Joint { .. } => ("all hold", ""),
            Map::Calibration { .. } => ("implausibility above", ""),
        };
        with_unit(&format!("{lead} {}", edges.join(link)), self.unit)
    }

    /// What is sought, and where the picture lies in the domain.
    pub(super) fn caption(&self) -> String {
        let lead = match self.map {
            Map::LevelSet { .. } | Map::Joint { .. } => "Target:",
            Map::Calibration { .. } => "Ruled out:",
        };
        let held = self.section.held().iter().map(|&(index, value)| {
            let axis = self.axis(index);
            let level = with_unit(&level_text(axis, value), axis.unit());
            format!("{} = {level}", axis.name())
        });
        let hidden = self.section.hidden_axes().iter();
        let hidden = hidden.map(|&axis| self.axis(axis).name().to_owned());
        let parts: [(_, Vec<_>); 3] = [
            (lead, vec![self.sought()]),
            ("slice at", held.collect()),
            ("showing all values of", hidden.collect()),
        ];
        let parts = parts.iter().filter(|(_, items)| !items.is_empty());
        let parts = parts.map(|(lead, items)| format!("{lead} {}", items.join(", ")));
        parts.collect::<Vec<_>>().join("  ·  ")
    }
}

/// How many of the edges lie under a value: 0 is below them all, and 1 the next side up.
pub(super) fn side(edges: &[f64], value: f64) -> usize {
    edges.iter().filter(|&&edge| value > edge).count()
}
