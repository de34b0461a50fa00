//! What there is to show of a campaign.

use super::aim::{self, Aim};
use super::chart::{level_text, spell, with_unit};
use super::section::Section;
use strandline_core::campaign::{Fault, Fitted, Map, Projected, Refusal};
use strandline_core::domain::{Axis, Crs, Domain, DomainError, View};

/// The rules of more outcomes than this do not fit in a caption.
const MOST_CAPTIONED: usize = 3;

/// The cells that fit on a page, and what the fit says of each.
pub struct Scene<'a> {
    pub(super) title: &'a str,
    pub(super) revision: i64,
    /// The outcomes that `map` is of.
    pub(super) aims: Vec<Aim<'a>>,
    pub(super) domain: &'a Domain,
    pub(super) section: Section,
    pub(super) map: Map,
}

impl<'a> Scene<'a> {
    /// The scene of a view, with further axes held until two are left. A calibration's are
    /// projected over instead, as are those `named`.
    pub fn of(fitted: &'a Fitted, view: View, named: &[usize]) -> Result<Self, DomainError> {
        let (fit, campaign) = (fitted.fit(), fitted.campaign());
        let Projected { view, hidden } = fit.projected(view, named, 2);
        let section = Section::of(campaign.domain(), &view)?.over(hidden);
        let name = campaign.definition().settings().name.as_deref();
        Ok(Self {
            title: name.filter(|name| !name.trim().is_empty()).unwrap_or("Map"),
            revision: fitted.revision(),
            aims: Aim::all_of(fitted),
            domain: campaign.domain(),
            map: fit.predict_over(section.points(), section.projected()),
            section,
        })
    }

    /// The scene of one outcome by itself.
    pub fn of_outcome(mut self, name: &str) -> Result<Self, Refusal> {
        let Some(&aim) = self.aims.iter().find(|aim| aim.name == Some(name)) else {
            let known = match self.outcome_names() {
                names if names.is_empty() => "this campaign names none".to_owned(),
                names => format!("this campaign has {names}"),
            };
            let detail = format!("there is no outcome `{name:.60}`: {known}");
            return Err(Refusal::new(Fault::Invalid, detail));
        };
        if let Map::Joint {
            estimates,
            outcomes,
        } = &mut self.map
        {
            let own = estimates.outcomes.swap_remove(aim.place);
            self.map = Map::of_outcome(own, &outcomes[aim.place].problem);
        }
        self.aims = vec![aim];
        Ok(self)
    }

    pub(super) fn outcome_names(&self) -> String {
        let names = self.aims.iter().filter_map(|aim| aim.name);
        aim::listing(&Vec::from_iter(names.map(|name| format!("`{name}`"))))
    }

    /// What is sought, unless that is several things or a calibration's cutoff.
    pub(super) fn aim(&self) -> Option<&Aim<'a>> {
        self.aims.first().filter(|_| self.aims.len() == 1)
    }

    /// Of the value. A chance has none.
    pub(super) fn unit(&self) -> Option<&'a str> {
        self.aim().filter(|aim| !aim.is_chance)?.unit
    }

    /// For each of the map's edges, the threshold that it stands for.
    pub(super) fn thresholds(&self) -> Vec<f64> {
        (self.aim()).map_or_else(|| self.map.edges(), |aim| aim.target.edges())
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
        matches!(&self.map, Map::LevelSet { estimates, is_chance: false, .. } if estimates.interval.is_some())
    }

    /// Whether the surface that meets the edges is the probability of lying in the target set.
    pub(super) fn is_judged_by_probability(&self) -> bool {
        self.aims.len() > 1 || self.aims.iter().any(|aim| aim.is_chance)
    }

    /// What is sought, and where the picture lies in the domain.
    pub(super) fn caption(&self) -> String {
        let (lead, sought) = match self.aims.len() {
            0 => (
                "Ruled out:",
                format!("implausibility above {}", spell(self.map.edges()[0], 8)),
            ),
            1..=MOST_CAPTIONED => ("Target:", aim::sought(&self.aims)),
            count => ("Target:", format!("all {count} outcomes hold")),
        };
        let held = self.section.held().iter().map(|&(index, value)| {
            let axis = self.axis(index);
            let level = with_unit(&level_text(axis, value), axis.unit());
            format!("{} = {level}", axis.name())
        });
        let names = |axes: &[usize]| {
            axes.iter()
                .map(|&it| self.axis(it).name().to_owned())
                .collect()
        };
        let parts: [(_, Vec<_>); 4] = [
            (lead, vec![sought]),
            ("slice at", held.collect()),
            ("for all values of", names(self.section.projected())),
            ("showing all values of", names(self.section.hidden_axes())),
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
