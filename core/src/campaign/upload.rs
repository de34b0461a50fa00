//! Table files as priors, candidates and cells.

use super::prior_axis::PriorAxis;
use super::{Labels, PriorTable, Refusal, limits};
use crate::domain::{Axis, Coordinate, DomainSpec, MAX_CELLS};
use crate::model::Layout;
use crate::table::{self, Column, KnownAxis};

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
}

/// What [`Uploads`] held.
struct Tables {
    priors: Vec<PriorTable>,
    candidates: Option<Labels>,
    cells: Option<Labels>,
}

/// A campaign's axes, for the table reader to match columns with.
pub fn known_axes(axes: &[Axis]) -> Vec<KnownAxis> {
    let known = |axis: &Axis| KnownAxis {
        name: axis.name().to_owned(),
        is_category: axis.is_category(),
    };
    axes.iter().map(known).collect()
}

impl Upload<'_> {
    /// Reads the file as a prior.
    pub fn prior(&self, known: &[KnownAxis]) -> Result<PriorTable, Refusal> {
        let read = table::read_values(self.bytes, known, &self.options)
            .map_err(|error| self.blame(error))?;
        let axes = read
            .axes
            .into_iter()
            .map(|(name, column)| PriorAxis::of(&name, coordinates(column)));
        let layout = if read.is_grid {
            Layout::Grid
        } else {
            Layout::Scattered
        };
        Ok(PriorTable {
            layout,
            axes: axes.collect(),
            values: read.values,
            sds: Vec::new(),
        })
    }

    /// The file's name, cut to the length that a prior's may have.
    pub fn short_name(&self) -> Option<String> {
        Some(
            self.name
                .as_ref()?
                .chars()
                .take(limits::NAME_LENGTH)
                .collect(),
        )
    }

    fn sites(&self, known: &[KnownAxis]) -> Result<Labels, Refusal> {
        let read = table::read_sites(self.bytes, known, &self.options)
            .map_err(|error| self.blame(error))?;
        let axes = read
            .axes
            .into_iter()
            .map(|(name, column)| (name, coordinates(column).collect()));
        let sites = Labels {
            axes: axes.collect(),
            columns: read.labels.into_iter().collect(),
        };
        if sites.axes.values().any(|column| column.len() > MAX_CELLS) {
            let detail = format!("a domain may list at most {MAX_CELLS} points");
            return Err(self.blame(Refusal::too_large("", detail)));
        }
        Ok(sites)
    }

    fn blame(&self, error: impl Into<Refusal>) -> Refusal {
        let mut refusal = error.into().in_parameter(&self.field);
        refusal.detail = format!("{}: {}", self.field, refusal.detail);
        refusal
    }
}

impl Uploads<'_> {
    /// Reads the files. Candidates and cells go into `domain`; the priors and the candidates'
    /// labels are returned.
    pub fn read_into(
        &self,
        domain: &mut DomainSpec,
    ) -> Result<(Vec<PriorTable>, Option<Labels>), Refusal> {
        let known = axes_of(domain);
        // With no axes given, the first prior names them. If it cannot, the other files may.
        let tables = match (
            self.read(known.clone()),
            self.candidates.as_ref().or(self.cells.as_ref()),
        ) {
            (Err(refusal), Some(sites)) if known.is_empty() => {
                let named = sites.sites(&[]).map(|sites| axes_of_sites(&sites));
                named
                    .and_then(|known| self.read(known))
                    .map_err(|_| refusal)?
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
        Ok((
            tables.priors,
            tables.candidates.filter(|sites| !sites.columns.is_empty()),
        ))
    }

    fn read(&self, mut known: Vec<KnownAxis>) -> Result<Tables, Refusal> {
        let mut priors = Vec::new();
        for upload in &self.priors {
            let prior = upload.prior(&known)?;
            let axes = prior.axes.iter();
            known = axes
                .map(|axis| KnownAxis {
                    name: axis.name.clone(),
                    is_category: axis.is_category(),
                })
                .collect();
            priors.push(prior);
        }
        let candidates = self
            .candidates
            .as_ref()
            .map(|upload| upload.sites(&known))
            .transpose()?;
        let known = candidates.as_ref().map_or(known, axes_of_sites);
        let cells = self
            .cells
            .as_ref()
            .map(|upload| upload.sites(&known))
            .transpose()?;
        Ok(Tables {
            priors,
            candidates,
            cells,
        })
    }
}

fn axes_of(domain: &DomainSpec) -> Vec<KnownAxis> {
    if !domain.axes.is_empty() {
        let axes = domain.axes.iter();
        return axes
            .map(|axis| known(&axis.name, axis.values.iter().flatten().next()))
            .collect();
    }
    let first = domain
        .candidates
        .iter()
        .chain(&domain.cells)
        .flatten()
        .next();
    first
        .into_iter()
        .flatten()
        .map(|(name, coordinate)| known(name, Some(coordinate)))
        .collect()
}

fn axes_of_sites(sites: &Labels) -> Vec<KnownAxis> {
    sites
        .axes
        .iter()
        .map(|(name, column)| known(name, column.first()))
        .collect()
}

fn known(name: &str, example: Option<&Coordinate>) -> KnownAxis {
    KnownAxis {
        name: name.to_owned(),
        is_category: matches!(example, Some(Coordinate::Label(_))),
    }
}

fn coordinates(column: Column) -> Box<dyn Iterator<Item = Coordinate>> {
    match column {
        Column::Numbers(numbers) => Box::new(numbers.into_iter().map(Coordinate::Number)),
        Column::Labels(labels) => Box::new(labels.into_iter().map(Coordinate::Label)),
    }
}
