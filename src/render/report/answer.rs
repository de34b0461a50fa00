//! A level set campaign's figures, in sentences that need no statistics.

use super::words::{percent, rough_percent, size};
use crate::render::aim::Aim;
use crate::render::chart::{spell, with_unit};
use strandline_core::domain::Domain;
use strandline_core::level_set::{Requirement, Summary};

/// An interval narrower than this is written to a tenth of a percent.
const NARROW: f64 = 0.03;

/// What a report leads with.
pub struct Answer {
    /// As in `31% is below 80 µs`.
    pub share: String,
    /// As in `likely 29 to 33%; about 2% of the map may be wrong`.
    pub doubt: String,
    pub area: Option<String>,
}

impl Answer {
    /// `sought` is said of the target set, as `is below 80 µs` or `passes` is.
    pub fn of(summary: &Summary, domain: &Domain, sought: &str, is_judged: bool) -> Self {
        let share = summary.target_share;
        let [low, high] = summary.target_share_interval.unwrap_or([share; 2]);
        // Beside a requirement, 84.6% must not read as 85%.
        let decimals = usize::from(is_judged || high - low < NARROW);
        let [share, low, high] = [share, low, high].map(|share| percent(share, decimals));
        let range = (low != high).then(|| format!("likely {low} to {high}%"));
        let wrong = summary.wrong_share.map(rough_percent);
        let wrong = wrong.map(|share| format!("{share} of the map may be wrong"));
        Self {
            share: format!("{share}% {sought}"),
            doubt: Vec::from_iter(range.into_iter().chain(wrong)).join("; "),
            area: area(summary, domain, sought),
        }
    }
}

/// How one of several outcomes fares.
pub struct Part {
    pub name: String,
    pub rule: String,
    /// The share of the map on which it holds.
    pub holding: String,
    /// The share that is outside the target set, chiefly for its sake.
    pub limiting: String,
}

impl Part {
    pub fn all_of(summary: &Summary, aims: &[Aim]) -> Vec<Self> {
        let part = |aim: &Aim| {
            let (name, figures) = summary.outcomes.get_key_value(aim.name?)?;
            let [holding, limiting] = [figures.target_share, figures.limiting_share]
                .map(|share| format!("{}%", percent(share, 0)));
            Some(Self {
                name: name.clone(),
                rule: aim.rule(),
                holding,
                limiting,
            })
        };
        aims.iter().filter_map(part).collect()
    }
}

fn area(summary: &Summary, domain: &Domain, sought: &str) -> Option<String> {
    let (area, [low, high]) = summary.target_area.zip(summary.target_area_interval)?;
    let whole: f64 = domain.cell_areas()?.iter().sum();
    let unit = domain.area_unit();
    let note = if unit.is_none() {
        " (in the units of the axes)"
    } else {
        ""
    };
    let [low, high] = [low, high].map(|area| size(area, 3));
    let range =
        (low != high).then(|| format!(", likely {low} to {}", with_unit(&high, unit.as_deref())));
    let [area, whole] = [area, whole].map(|area| with_unit(&size(area, 3), unit.as_deref()));
    Some(format!(
        "{area} {sought}{}. The whole map covers {whole}{note}.",
        range.unwrap_or_default()
    ))
}

/// As in `at least 85% is above 80 µs`.
pub fn requirement(requirement: Requirement, sought: &str) -> String {
    let limit = spell(100.0 * requirement.limit(), 10);
    match requirement {
        Requirement::ShareAtLeast(_) => format!("at least {limit}% {sought}"),
        Requirement::ShareAtMost(_) => format!("at most {limit}% {sought}"),
    }
}
