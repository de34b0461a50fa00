//! Files as the samples of a series' history.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::prior_axis::{self, PriorAxis};
use super::settings::shortened;
use super::upload::Upload;
use super::{PriorTable, Refusal};

use crate::table::{self, ByOutcome, KnownAxis, KnownOutcome, Samples, TableError};

/// An earlier sample, as a file gave it.
#[derive(Clone, Debug)]
pub struct NamedTable {
    /// What the file calls it, or else the file's own name.
    pub name: String,
    /// Its sites and values.
    pub table: PriorTable,
}

/// Reads the files of one form. With no `known` axes, the first names them for the rest. Where two
/// files use one name, as two lots do for their slots, every name begins with its file's.
pub fn read_history(
    files: &[Upload],
    known: &[KnownAxis],
    outcomes: &[KnownOutcome],
) -> Result<Vec<NamedTable>, Refusal> {
    let (mut known, mut read) = (known.to_vec(), Vec::new());
    let (mut names, mut is_clash) = (HashSet::new(), false);
    let mut first_units = HashMap::new();
    for file in files {
        let found = table::read_samples(file.bytes, &known, &file.options_for(outcomes))
            .map_err(|error| file.blame(error))?;
        for (outcome, part) in &found {
            let Some(own) = part.unit().map(|unit| unit.replace(['µ', 'μ'], "u")) else {
                continue;
            };
            let (unit, source) = first_units
                .entry(outcome.clone())
                .or_insert_with(|| (own.clone(), file.sample_name()));
            if *unit != own {
                let problem = format!(
                    "the values are in {own}, and those of {source} in {unit}: bring them to one unit"
                );
                return Err(file.blame(TableError::invalid(problem)));
            }
        }
        let samples = file.named(found).map_err(|error| file.blame(error))?;
        if known.is_empty() {
            known = axes_of(&samples);
        }
        is_clash |= samples.iter().any(|sample| names.contains(&sample.name));
        names.extend(samples.iter().map(|sample| sample.name.clone()));
        read.push(samples);
    }
    for (file, samples) in files.iter().zip(&mut read).filter(|_| is_clash) {
        let stem = file.sample_name();
        for sample in samples.iter_mut().filter(|sample| sample.name != stem) {
            sample.name = shortened(&format!("{stem} {}", sample.name));
        }
    }
    Ok(read.into_iter().flatten().collect())
}

impl Upload<'_> {
    /// A table for each of the samples that were `read` from the file, with all of its outcomes.
    fn named(&self, read: ByOutcome<Samples>) -> Result<Vec<NamedTable>, TableError> {
        // Samples that have no name, or share one, are told apart by their order.
        let mut samples: IndexMap<(Option<String>, usize), ByOutcome<PriorTable>> = IndexMap::new();
        for (outcome, part) in &read {
            let mut namesakes = HashMap::new();
            for sample in &part.samples {
                let axes = part.axes.iter().map(|(name, column)| PriorAxis {
                    letters: part.lettered.as_ref() == Some(name),
                    ..PriorAxis::of(name, sample.sites.iter().map(|&at| column.get(at as usize)))
                });
                let table = PriorTable::of_file(axes.collect(), &sample.values, part.is_grid);
                let place = namesakes
                    .entry(&sample.name)
                    .and_modify(|place| *place += 1)
                    .or_insert(0);
                samples
                    .entry((sample.name.clone(), *place))
                    .or_default()
                    .push((outcome.clone(), table));
            }
        }
        if samples
            .iter()
            .any(|((_, place), parts)| *place > 0 && parts.len() < read.len())
        {
            return Err(TableError::invalid(
                "some blocks lack an outcome, and have no names to tell which: give each sample a name",
            ));
        }
        let (stem, is_alone) = (self.sample_name(), samples.len() == 1);
        let named = |(((name, _), parts), number): (((Option<String>, usize), _), usize)| {
            let name = match name {
                Some(name) => name,
                None if is_alone => stem.clone(),
                None => format!("{stem} {number}"),
            };
            NamedTable {
                name: shortened(&name),
                table: PriorTable::joined(parts),
            }
        };
        Ok(samples.into_iter().zip(1..).map(named).collect())
    }

    /// The file's name without its folder and extension.
    fn sample_name(&self) -> String {
        self.stem().unwrap_or_else(|| "sample".to_owned())
    }
}

/// The axes of one file's samples, as far as they reach together.
fn axes_of(samples: &[NamedTable]) -> Vec<KnownAxis> {
    let known = |(index, axis): (usize, &PriorAxis)| KnownAxis {
        name: axis.name.clone(),
        is_category: axis.is_category(),
        is_lettered: axis.letters,
        is_log: false,
        bounds: prior_axis::range(samples.iter().flat_map(|one| &one.table.axes[index].levels)),
    };
    let first = samples.iter().take(1).flat_map(|sample| &sample.table.axes);
    first.enumerate().map(known).collect()
}
