//! Files as the samples of a series' history.

use std::collections::HashSet;
use std::path::Path;

use super::prior_axis::{self, PriorAxis};
use super::upload::Upload;
use super::{PriorTable, Refusal, limits};
use crate::model::ValueScale;
use crate::table::{self, KnownAxis, Sample, Samples, TableError};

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
    scale: ValueScale,
) -> Result<Vec<NamedTable>, Refusal> {
    let (mut known, mut read) = (known.to_vec(), Vec::new());
    let (mut names, mut is_clash) = (HashSet::new(), false);
    let mut first_unit = None;
    for file in files {
        let found = table::read_samples(file.bytes, &known, &file.options_for(scale))
            .map_err(|error| file.blame(error))?;
        if let Some(own) = found.unit().map(|unit| unit.replace(['µ', 'μ'], "u")) {
            let (unit, source) = first_unit.get_or_insert_with(|| (own.clone(), file.stem()));
            if *unit != own {
                let problem = format!(
                    "the values are in {own}, and those of {source} in {unit}: bring them to one unit"
                );
                return Err(file.blame(TableError::invalid(problem)));
            }
        }
        let samples = file.named(found);
        if known.is_empty() {
            known = axes_of(&samples);
        }
        is_clash |= samples.iter().any(|sample| names.contains(&sample.name));
        names.extend(samples.iter().map(|sample| sample.name.clone()));
        read.push(samples);
    }
    for (file, samples) in files.iter().zip(&mut read).filter(|_| is_clash) {
        let stem = file.stem();
        for sample in samples.iter_mut().filter(|sample| sample.name != stem) {
            sample.name = shortened(&format!("{stem} {}", sample.name));
        }
    }
    Ok(read.into_iter().flatten().collect())
}

impl Upload<'_> {
    /// A table for each of the samples that were `read` from the file.
    fn named(&self, mut read: Samples) -> Vec<NamedTable> {
        let (stem, samples) = (self.stem(), std::mem::take(&mut read.samples));
        let is_alone = samples.len() == 1;
        let named = |(sample, number): (Sample, usize)| {
            let axes = read.axes.iter().map(|(name, column)| PriorAxis {
                letters: read.lettered.as_ref() == Some(name),
                ..PriorAxis::of(name, sample.sites.iter().map(|&at| column.get(at as usize)))
            });
            let axes = axes.collect();
            let name = match sample.name {
                Some(name) => name,
                None if is_alone => stem.clone(),
                None => format!("{stem} {number}"),
            };
            NamedTable {
                name: shortened(&name),
                table: PriorTable::of_file(axes, sample.values, read.is_grid),
            }
        };
        samples.into_iter().zip(1..).map(named).collect()
    }

    /// The file's name without its folder and extension.
    fn stem(&self) -> String {
        let stem = (self.name.as_ref()).and_then(|name| Path::new(name).file_stem()?.to_str());
        shortened(stem.unwrap_or("sample"))
    }
}

fn shortened(name: &str) -> String {
    name.chars().take(limits::NAME_LENGTH).collect()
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
