//! A file as a series' history: several samples, each with values at its sites.

mod doubts;
mod names;
mod parting;
mod table;

use std::collections::{HashMap, HashSet};

use self::parting::Parting;
use super::points::{Values, append_axes, for_later_blocks};
use super::{extent, grid, outcomes};
use crate::table::ByOutcome;
use crate::table::cells::column::{Column, KnownAxis};
use crate::table::cells::grid::Grid;
use crate::table::cells::names::same_name;
use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::Sheet;
use crate::table::cells::{Content, filler};
use crate::table::error::{Choice, TableError, excerpt};
use crate::table::layout::{self, Block};
use crate::table::limits;
use crate::table::options::Options;
use crate::value::Value;

/// The samples of a file. There is at least one, and each has a value.
#[derive(Debug, Clone, PartialEq)]
pub struct Samples {
    /// The sites that the samples refer to: each axis by name.
    pub axes: Vec<(String, Column)>,
    /// The axis that the file wrote as a plate's letters, with A as 1.
    pub lettered: Option<String>,
    /// Whether each sample is a matrix, plate, list of wells, raster or array.
    pub is_grid: bool,
    /// In the file's order.
    pub samples: Vec<Sample>,
    /// The name of the column of values, if there is just one and it has a name.
    value_name: Option<String>,
}

/// One of a file's [`Samples`].
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Sample {
    /// What the file calls it, if anything.
    pub name: Option<String>,
    /// For each value, its row of [`Samples::axes`].
    pub sites: Vec<u32>,
    /// Every one is finite.
    pub values: Vec<Value>,
}

pub fn samples(
    mut content: Content,
    known: &[KnownAxis],
    options: &Options,
) -> Result<ByOutcome<Samples>, TableError> {
    outcomes::prepare(&mut content, options)?;
    let (parts, parting) = (outcomes::split(&content, options)?, Parting::of(options));
    let mut read = Vec::new();
    match content {
        Content::Grid(grid) => read.push(of_grid(grid, known, &parts[0].1, &parting)?),
        Content::Sheets(sheets) => {
            let mut axes = known.to_vec();
            for (_, options) in &parts {
                let samples = of_sheets(&sheets, &axes, options, &parting)?;
                if samples.site_count() > 0 {
                    axes = for_later_blocks(&axes, &samples.axes, samples.lettered.as_deref());
                }
                read.push(samples);
            }
        }
    }
    let mut filled = Vec::new();
    for ((name, options), mut part) in parts.into_iter().zip(read) {
        part.samples.retain(|sample| !sample.values.is_empty());
        if !part.samples.is_empty() {
            part.check_size()?;
            part.check_values(&options)?;
            extent::check_coordinates(&part.axes, known, &options)?;
            filled.push((name, part));
        }
    }
    if filled.is_empty() {
        Err(no_values())
    } else {
        Ok(filled)
    }
}

/// A block a sample, and so also a sheet a sample.
fn of_sheets(
    sheets: &[Sheet],
    known: &[KnownAxis],
    options: &Options,
    parting: &Parting,
) -> Result<Samples, TableError> {
    let blocks = layout::choose_every_block(sheets, options)?;
    let titles = layout::names(&blocks);
    let mut all = of_block(&blocks[0], known, options, parting)?;
    let (first_sites, mut ends) = (all.site_count(), vec![all.samples.len()]);
    let axes = for_later_blocks(known, &all.axes, all.lettered.as_deref());
    for block in &blocks[1..] {
        all.append(of_block(block, &axes, options, parting)?)?;
        ends.push(all.samples.len());
    }
    if blocks.len() == 1 {
        return Ok(all);
    }
    if parting.is_complete && !parting.by_blocks {
        all.join_namesakes();
        return Ok(all);
    }
    if !parting.by_blocks
        && let Some(problem) = all.sign_of_pages(first_sites)
    {
        return Err(TableError::invalid(problem).offering([
            parting.and("blocks", "Each block is a sample"),
            parting.completed("The blocks belong together"),
        ]));
    }
    let mut start = 0;
    for (title, end) in titles.iter().zip(ends) {
        if let Some(title) = title {
            entitle(&mut all.samples[start..end], title);
        }
        start = end;
    }
    Ok(all)
}

fn of_block(
    block: &Block,
    known: &[KnownAxis],
    options: &Options,
    parting: &Parting,
) -> Result<Samples, TableError> {
    let names_axes = |header| layout::names_axes(header, known);
    let is_table = parting.picks_columns() || block.header.is_some_and(names_axes);
    if (options.layout.is_some() || !is_table)
        && let Some(grid) = layout::as_grid(block, known, options)?
    {
        let axis_count = options.axes.as_ref().map_or(known.len(), Vec::len);
        if options.layout.is_some() || axis_count > 1 || parting.is_complete {
            return of_grid(grid, known, options, parting);
        }
        // `depth, 2024, 2025, 2026` heads a labelled matrix just as it heads three profiles.
        let has_named_side = block.header.is_some_and(|header| {
            let corner = block.columns().start;
            header.kind(corner) == Kind::Text && !header.text(corner).contains(['\\', '/'])
        });
        if !has_named_side || grid.has_letters() {
            return of_grid(grid, known, options, parting);
        }
        if axis_count == 0 {
            let problem = "the numbers along the top could be coordinates or the names of samples";
            return Err(TableError::invalid(problem).offering([
                parting.and("columns", "Each column is a sample"),
                Choice::new("layout", "labelled", "It is one sample, on two axes"),
            ]));
        }
    }
    table::read(block, known, options, parting)
}

/// One sample, or one for each level of the axis that `sample=` names.
fn of_grid(
    grid: Grid,
    known: &[KnownAxis],
    options: &Options,
    parting: &Parting,
) -> Result<Samples, TableError> {
    let axis_count = options.axes.as_ref().map_or(known.len(), Vec::len);
    let has_spare_axis = grid.axes.len() > if axis_count == 0 { 2 } else { axis_count };
    let key = match parting.keys[..] {
        [key] => Some(key),
        [] if !parting.by_columns
            && (parting.is_complete || !has_spare_axis || !options.filters.is_empty()) =>
        {
            return Ok(Samples::one(grid::values(grid, known, options)?));
        }
        _ => None,
    };
    let Some(axis) = key
        .and_then(|key| grid.position(key))
        .filter(|_| grid.axes.len() > 1)
    else {
        let each = grid.axes.iter().map(|axis| {
            let words = format!("{} counts {} samples", axis.name, axis.levels.count());
            Choice::new("sample", &axis.name, words)
        });
        let whole = Choice::new("sample", "none", "It is one sample");
        let problem = "the file is a grid, and does not say which axis counts the samples";
        return Err(TableError::invalid(problem).offering(each.chain([whole])));
    };
    limits::SAMPLES.check(grid.axes[axis].levels.count())?;
    let mut all: Option<Samples> = None;
    for level in 0..grid.axes[axis].levels.count() {
        let mut more = Samples::one(grid::values(grid.slice(axis, level), known, options)?);
        entitle(
            &mut more.samples,
            &grid.axes[axis].levels.get(level).to_string(),
        );
        match &mut all {
            Some(all) => all.append(more)?,
            None => all = Some(more),
        }
    }
    all.ok_or_else(no_values)
}

fn entitle(samples: &mut [Sample], title: &str) {
    for Sample { name, .. } in samples {
        *name = Some(match name.take() {
            Some(own) => format!("{title} {own}"),
            None => title.to_owned(),
        });
    }
}

fn no_values() -> TableError {
    TableError::invalid("every value is empty or marked as missing")
}

impl Samples {
    fn one(read: Values) -> Self {
        let sample = Sample {
            name: None,
            sites: (0..read.values.len() as u32).collect(),
            values: read.values,
        };
        Self {
            axes: read.axes,
            lettered: read.lettered,
            is_grid: read.is_grid,
            samples: vec![sample],
            value_name: Some(read.value_name).filter(|name| name != "value"),
        }
    }

    fn site_count(&self) -> usize {
        self.axes.first().map_or(0, |(_, column)| column.count())
    }

    /// The unit in brackets that ends the heading of the values, as in `thickness (nm)`.
    pub fn unit(&self) -> Option<&str> {
        let heading = self.value_name.as_ref()?.strip_suffix([')', ']'])?;
        Some(heading.rsplit_once(['(', '['])?.1.trim()).filter(|unit| number::is_unit(unit))
    }

    /// Adds samples that were read with the same axes.
    fn append(&mut self, mut more: Self) -> Result<(), TableError> {
        if let Some((own, other)) = self.value_name.as_ref().zip(more.value_name.as_ref())
            && !same_name(own, other)
        {
            let [own, other] = [own, other].map(|name| excerpt(name));
            return Err(TableError::invalid(format!(
                "one block holds \"{own}\" and another \"{other}\"; pick one with block= or sheet="
            )));
        }
        let offset = self.site_count() as u32;
        let sites = more.samples.iter_mut().flat_map(|sample| &mut sample.sites);
        sites.for_each(|site| *site += offset);
        append_axes(&mut self.axes, more.axes);
        self.samples.extend(more.samples);
        self.is_grid &= more.is_grid;
        limits::SAMPLES.check(self.samples.len())
    }

    fn join_namesakes(&mut self) {
        let mut places = HashMap::new();
        for sample in std::mem::take(&mut self.samples) {
            let next = self.samples.len();
            let place = *places.entry(sample.name.clone()).or_insert(next);
            match self.samples.get_mut(place) {
                Some(first) => {
                    first.sites.extend(sample.sites);
                    first.values.extend(sample.values);
                }
                None => self.samples.push(sample),
            }
        }
        self.is_grid = false;
    }

    /// Why the blocks may be pages of one table, the first of which has `first_sites`.
    fn sign_of_pages(&self, first_sites: usize) -> Option<String> {
        let site = |row: usize| -> Vec<String> {
            let coordinates = self.axes.iter().map(|(_, column)| column.get(row));
            coordinates.map(|at| at.to_string()).collect()
        };
        let first: HashSet<_> = (0..first_sites).map(site).collect();
        let mut later = (first_sites..self.site_count()).map(site);
        if !first.is_empty() && !later.any(|site| first.contains(&site)) {
            let sign =
                "no later block has a site of the first, so the blocks may be parts of one map";
            return Some(sign.to_owned());
        }
        let mut latest = HashMap::new();
        let mut measured = self.samples.iter().filter(|one| !one.sites.is_empty());
        measured.find_map(|sample| {
            let name = sample.name.as_ref()?;
            let earlier = latest.insert(name, &sample.sites)?;
            let seen: HashSet<_> = earlier.iter().map(|&row| site(row as usize)).collect();
            let is_new = |&row: &u32| !seen.contains(&site(row as usize));
            sample.sites.iter().all(is_new).then(|| {
                format!(
                    "\"{name}\" comes again at other sites, so the blocks may be pages of one table"
                )
            })
        })
    }

    /// Each sample will hold its own copy of the axes' names and of its labels.
    fn check_size(&self) -> Result<(), TableError> {
        let text = |(name, column): &(String, Column)| {
            let sites = self.samples.iter().flat_map(|sample| &sample.sites);
            let labels: usize = match column {
                Column::Labels(labels) => sites.map(|&site| labels[site as usize].len()).sum(),
                Column::Numbers(_) => 0,
            };
            labels + name.len() * self.samples.len()
        };
        limits::TEXT.check(self.axes.iter().map(text).sum())
    }

    /// Fillers are judged among all samples: one in some hundreds has an odd value by chance.
    fn check_values(&self, options: &Options) -> Result<(), TableError> {
        let values = self.samples.iter().flat_map(|sample| &sample.values);
        filler::check(&Vec::from_iter(values.copied()), &[], options)?;
        for sample in &self.samples {
            if let Some((first, rule)) = outcomes::misfit(&sample.values, options.takes()) {
                let (name, value) = (
                    excerpt(sample.name.as_deref().unwrap_or("the sample")),
                    sample.values[first],
                );
                return Err(outcomes::refuse(
                    format!("{rule}, and {name} has {value}"),
                    value,
                ));
            }
        }
        Ok(())
    }
}
