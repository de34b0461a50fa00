//! Files as priors, candidates, cells and a region.

use std::path::Path;

use super::prior_axis::{self, PriorAxis};
use super::settings::shortened;
use super::{Definition, Labels, PriorTable, ReadingType, Refusal, Rule, Settings, Sought, json};
use crate::domain::{
    Axis, AxisScale, AxisSpec, Coordinate, DomainSpec, MAX_AXES, MAX_CELLS, RegionSpec,
};
use crate::model::{Layout, ValueScale};
use crate::table::{self, KnownAxis, KnownOutcome, Takes};
use crate::value::Value;

/// A file, and how to read it.
#[derive(Debug)]
pub struct Upload<'a> {
    /// The form's field, for messages.
    pub field: String,
    /// The file's own name.
    pub name: Option<String>,
    /// Its content.
    pub bytes: &'a [u8],
    /// Which table and columns to take.
    pub options: table::Options,
}

/// The files that come with a new campaign.
#[derive(Debug, Default)]
pub struct Uploads<'a> {
    /// Maps or readings of similar samples.
    pub priors: Vec<Upload<'a>>,
    /// The points that can be suggested.
    pub candidates: Option<Upload<'a>>,
    /// The points to map.
    pub cells: Option<Upload<'a>>,
    /// The site's outline, as GeoJSON.
    pub region: Option<Upload<'a>>,
}

impl Uploads<'_> {
    /// What to call a campaign that is given no name: its first file's.
    pub fn title(&self) -> Option<String> {
        let mut files = self
            .priors
            .iter()
            .chain(&self.candidates)
            .chain(&self.cells);
        files.next()?.stem()
    }
}

/// What [`Uploads`] held.
struct Tables {
    priors: Vec<PriorTable>,
    candidates: Option<Labels>,
    cells: Option<Labels>,
    /// The axes that the files gave, or were read with.
    axes: Vec<KnownAxis>,
}

/// A campaign's axes, for the table reader to match columns with.
pub fn known_axes(axes: &[Axis]) -> Vec<KnownAxis> {
    let known = |axis: &Axis| KnownAxis {
        name: axis.name().to_owned(),
        is_category: axis.is_category(),
        is_lettered: axis.has_letters(),
        is_log: axis.is_log(),
        bounds: (!axis.is_category() && axis.period().is_none()).then(|| axis.bounds()),
    };
    axes.iter().map(known).collect()
}

/// A campaign's outcomes, likewise. A calibration has none.
pub fn known_outcomes(settings: &Settings) -> Vec<KnownOutcome> {
    let known = |(name, rule): (&str, &Rule)| KnownOutcome {
        name: name.to_owned(),
        takes: match (rule.reading_type(), rule.value_scale()) {
            (ReadingType::PassFail, _) => Takes::Trials,
            (ReadingType::Number, ValueScale::Log) => Takes::PositiveNumbers,
            (ReadingType::Number, ValueScale::Linear) => Takes::Numbers,
        },
    };
    settings
        .sought()
        .into_iter()
        .flat_map(Sought::iter)
        .map(known)
        .collect()
}

impl PriorTable {
    pub(super) fn of_file(axes: Vec<PriorAxis>, values: &[Value], is_grid: bool) -> Self {
        let layout = if is_grid {
            Layout::Grid
        } else {
            Layout::Scattered
        };
        Self::of_values(layout, axes, values)
    }
}

impl Upload<'_> {
    /// Reads the file as a further prior of a campaign.
    pub fn prior_of(&self, campaign: &Definition) -> Result<PriorTable, Refusal> {
        self.prior(
            &known_axes(campaign.domain().axes()),
            &known_outcomes(campaign.settings()),
        )
    }

    fn prior(&self, known: &[KnownAxis], outcomes: &[KnownOutcome]) -> Result<PriorTable, Refusal> {
        let parts = table::read_outcomes(self.bytes, known, &self.options_for(outcomes))
            .map_err(|error| self.blame(error))?;
        let table = |(outcome, read): (String, table::Values)| {
            let axes = read.axes.iter().map(|(name, column)| PriorAxis {
                letters: read.lettered.as_ref() == Some(name),
                ..PriorAxis::of(name, column.coordinates())
            });
            (
                outcome,
                PriorTable::of_file(axes.collect(), &read.values, read.is_grid),
            )
        };
        Ok(PriorTable::joined(parts.into_iter().map(table).collect()))
    }

    pub(super) fn options_for(&self, outcomes: &[KnownOutcome]) -> table::Options {
        let mut options = self.options.clone();
        options.outcomes = outcomes.to_vec();
        options
    }

    /// The file's name, cut to the length that a prior's may have.
    pub fn short_name(&self) -> Option<String> {
        self.name.as_deref().map(shortened)
    }

    /// The same without its extension.
    pub(super) fn stem(&self) -> Option<String> {
        let stem = Path::new(self.name.as_ref()?).file_stem()?.to_str()?;
        Some(shortened(stem))
    }

    /// The file's points, and the `known` axes or else its own.
    fn sites(&self, known: &[KnownAxis]) -> Result<(Labels, Vec<KnownAxis>), Refusal> {
        let read = table::read_sites(self.bytes, known, &self.options)
            .map_err(|error| self.blame(error))?;
        let axes = read
            .axes
            .into_iter()
            .map(|(name, column)| (name, column.coordinates().collect()));
        let sites = Labels {
            axes: axes.collect(),
            columns: read.labels.into_iter().collect(),
        };
        if sites.axes.values().any(|column| column.len() > MAX_CELLS) {
            let detail = format!("a domain may list at most {MAX_CELLS} points");
            return Err(self.blame(Refusal::too_large("", detail)));
        }
        let own = sites.axes.iter().map(|(name, column)| KnownAxis {
            is_lettered: read.lettered.as_ref() == Some(name),
            ..named(name, column.first())
        });
        let axes = if known.is_empty() {
            own.collect()
        } else {
            known.to_vec()
        };
        Ok((sites, axes))
    }

    fn outline(&self) -> Result<RegionSpec, Refusal> {
        let outline = serde_json::from_slice(json::content(self.bytes)).map_err(|error| {
            let detail =
                format!("an outline must be GeoJSON in UTF-8, and this is not JSON: {error}");
            self.blame(Refusal::invalid("", detail))
        })?;
        Ok(RegionSpec::Geojson(outline))
    }

    pub(super) fn blame(&self, error: impl Into<Refusal>) -> Refusal {
        let mut refusal = error.into().in_parameter(&self.field);
        let name = self
            .short_name()
            .filter(|name| !name.is_empty())
            .map(|name| format!("in {name}, "));
        refusal.detail = format!(
            "{}: {}{}",
            self.field,
            name.unwrap_or_default(),
            refusal.detail
        );
        refusal
    }
}

impl Uploads<'_> {
    /// Reads the files. Candidates, cells and the region go into `domain`; the priors and the candidates'
    /// labels are returned.
    pub fn read_into(
        &self,
        domain: &mut DomainSpec,
        outcomes: &[KnownOutcome],
    ) -> Result<(Vec<PriorTable>, Option<Labels>), Refusal> {
        if let Some(upload) = &self.region
            && domain.region.replace(upload.outline()?).is_some()
        {
            let detail = "a region is given both as a file and in the domain";
            return Err(Refusal::invalid("", detail).in_parameter("region"));
        }
        let known = axes_of(domain);
        // With no axes given, the first prior names them. If it cannot, the other files may.
        let tables = match (
            self.read(known.clone(), outcomes),
            self.candidates.as_ref().or(self.cells.as_ref()),
        ) {
            (Err(refusal), Some(sites)) if known.is_empty() => {
                let (_, named) = sites.sites(&[]).map_err(|_| refusal.clone())?;
                let is_about_prior = |second: &Refusal| {
                    !second.context.choices.is_empty()
                        && second.context.parameter != refusal.context.parameter
                };
                self.read(named, outcomes).map_err(|second| {
                    if is_about_prior(&second) {
                        second
                    } else {
                        refusal.clone()
                    }
                })?
            }
            (tables, _) => tables?,
        };
        let lists = [
            ("candidates", &tables.candidates, &mut domain.candidates),
            ("cells", &tables.cells, &mut domain.cells),
        ];
        for (field, sites, list) in lists {
            if sites
                .as_ref()
                .is_some_and(|sites| list.replace(sites.points()).is_some())
            {
                let detail = format!("{field} are given both as a file and in the domain");
                return Err(Refusal::invalid("", detail).in_parameter(field));
            }
        }
        let has_sites = tables.candidates.is_some() || tables.cells.is_some();
        if has_sites && domain.axes.is_empty() && tables.axes.iter().any(|axis| axis.is_lettered) {
            *domain = std::mem::take(domain)
                .completed()
                .map_err(|error| Refusal::from(error).within("/domain"))?;
            for axis in &mut domain.axes {
                axis.letters = tables
                    .axes
                    .iter()
                    .any(|own| own.is_lettered && own.name == axis.name);
            }
        }
        Ok((
            tables.priors,
            tables.candidates.filter(|sites| !sites.columns.is_empty()),
        ))
    }

    fn read(&self, mut axes: Vec<KnownAxis>, outcomes: &[KnownOutcome]) -> Result<Tables, Refusal> {
        let mut first = None;
        if let Some(upload) = self.priors.first().filter(|_| axes.is_empty()) {
            let prior = first.insert(upload.prior(&[], outcomes)?);
            let own = prior.axes.iter().map(|axis| KnownAxis {
                is_lettered: axis.letters,
                ..named(&axis.name, axis.levels.first())
            });
            axes = own.collect();
        }
        let mut lists = [None, None];
        for (upload, list) in [&self.candidates, &self.cells].into_iter().zip(&mut lists) {
            if let Some(upload) = upload {
                let (sites, own) = upload.sites(&axes)?;
                (*list, axes) = (Some(sites), own);
            }
        }
        // The domain is what the sites cover, which the first prior has to meet too, or else what that prior does.
        let has_sites = lists.iter().any(Option::is_some);
        for (index, axis) in axes.iter_mut().enumerate() {
            if has_sites {
                let columns = lists
                    .iter()
                    .flatten()
                    .filter_map(|sites| sites.axes.get(&axis.name));
                axis.bounds = axis.bounds.or_else(|| prior_axis::range(columns.flatten()));
            } else if let Some(prior) = &first {
                axis.bounds = prior.axes[index].range();
            }
        }
        let mut priors = Vec::from_iter(first.filter(|_| !has_sites));
        for upload in &self.priors[priors.len()..] {
            priors.push(upload.prior(&axes, outcomes)?);
        }
        let [candidates, cells] = lists;
        Ok(Tables {
            priors,
            candidates,
            cells,
            axes,
        })
    }
}

pub(super) fn axes_of(domain: &DomainSpec) -> Vec<KnownAxis> {
    let described = |axis: &AxisSpec| KnownAxis {
        is_lettered: axis.letters,
        is_log: axis.scale == Some(AxisScale::Log),
        bounds: (axis.min.zip(axis.max))
            .or_else(|| prior_axis::range(axis.values.iter().flatten()))
            .filter(|_| axis.period.is_none()),
        ..named(
            &axis.name,
            axis.values
                .iter()
                .flatten()
                .next()
                .filter(|_| !axis.letters),
        )
    };
    if !domain.axes.is_empty() {
        return domain.axes.iter().map(described).collect();
    }
    let points = domain.candidates.iter().chain(&domain.cells).flatten();
    let listed = |(name, example): (&String, _)| KnownAxis {
        bounds: prior_axis::range(points.clone().filter_map(|point| point.get(name))),
        ..named(name, Some(example))
    };
    points
        .clone()
        .take(1)
        .flatten()
        .take(MAX_AXES + 1)
        .map(listed)
        .collect()
}

fn named(name: &str, example: Option<&Coordinate>) -> KnownAxis {
    KnownAxis {
        name: name.to_owned(),
        is_category: matches!(example, Some(Coordinate::Label(_))),
        ..KnownAxis::default()
    }
}
