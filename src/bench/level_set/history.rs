//! A lab's own history: a folder with `source.csv`, `target.csv` and `task.json`.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::Task;
use strandline_core::domain::{Domain, DomainSpec, NamedPoint, Points};
use strandline_core::level_set::Target;
use strandline_core::model::{Layout, PriorData};
use strandline_core::table::{self, Column, KnownAxis, Options, Values};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Description {
    threshold: Threshold,
    side: String,
    budget: usize,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a threshold, or a window [low, high]")]
enum Threshold {
    Edge(f64),
    Window(f64, f64),
}

pub(super) fn read(folder: &Path) -> Result<Task> {
    let description: Description = parse(folder, "task.json", |bytes| {
        Ok(serde_json::from_slice(bytes)?)
    })?;
    let target = match (description.side.as_str(), description.threshold) {
        ("above", Threshold::Edge(edge)) => Target::Above(edge),
        ("below", Threshold::Edge(edge)) => Target::Below(edge),
        ("between", Threshold::Window(low, high)) if low < high => Target::Between(low, high),
        ("outside", Threshold::Window(low, high)) if low < high => Target::Outside(low, high),
        _ => bail!(
            "task.json needs the side above or below with a number, or between or outside with [low, high]"
        ),
    };
    let measured = parse(folder, "target.csv", |bytes| read_table(bytes, &[]))?;
    let known = |(name, column): &(String, Column)| KnownAxis {
        name: name.clone(),
        is_category: matches!(column, Column::Labels(_)),
        ..KnownAxis::default()
    };
    let known: Vec<KnownAxis> = measured.axes.iter().map(known).collect();
    let source = parse(folder, "source.csv", |bytes| read_table(bytes, &known))?;

    let domain = Domain::new(&DomainSpec {
        candidates: Some(named_points(&measured)),
        ..DomainSpec::default()
    })?;
    let prior = PriorData {
        limits: Vec::new(),
        layout: Layout::Scattered,
        points: points(&domain, &source)?,
        values: source.values.iter().map(|value| value.number()).collect(),
        sds: Vec::new(),
        variation: None,
    };
    let name = folder
        .file_name()
        .unwrap_or(folder.as_os_str())
        .to_string_lossy()
        .into_owned();
    Ok(Task {
        name,
        truth: truth(&domain, &measured)?,
        budget: description.budget.min(domain.candidates().len()),
        domain: Arc::new(domain),
        target,
        noise_sd: 0.0,
        source: Box::new(move |_| prior.clone()),
    })
}

fn parse<T>(folder: &Path, file: &str, read: impl Fn(&[u8]) -> Result<T>) -> Result<T> {
    let path = folder.join(file);
    let parsed = fs::read(&path)
        .map_err(Into::into)
        .and_then(|bytes| read(&bytes));
    parsed.with_context(|| format!("cannot read {}", path.display()))
}

/// A table whose last column is the value, however wide it is.
fn read_table(bytes: &[u8], known: &[KnownAxis]) -> Result<Values> {
    let mut names: Vec<String> = table::read_sites(bytes, &[], &Options::default())?
        .axes
        .into_iter()
        .map(|(name, _)| name)
        .collect();
    let mut options = Options::default();
    options.value = names.pop();
    options.axes = known.is_empty().then_some(names);
    let read = table::read_values(bytes, known, &options)?;
    if let Some(limit) = read.values.iter().find(|value| value.beyond().is_some()) {
        bail!("a replay needs every value as a number, and one is {limit}");
    }
    Ok(read)
}

fn named_points(table: &Values) -> Vec<NamedPoint> {
    let point = |row: usize| {
        table
            .axes
            .iter()
            .map(|(name, column)| (name.clone(), column.get(row)))
            .collect()
    };
    (0..table.values.len()).map(point).collect()
}

fn points(domain: &Domain, table: &Values) -> Result<Points> {
    let rows: Vec<_> = named_points(table)
        .iter()
        .map(|named| domain.parse_point(named))
        .collect::<Result<_, _>>()?;
    Ok(Points::from_rows(domain.axes().len(), rows))
}

/// The value of each cell: the mean, where it was measured more than once.
fn truth(domain: &Domain, measured: &Values) -> Result<Vec<f64>> {
    let mut sums = vec![(0.0, 0.0); domain.candidates().len()];
    for (point, value) in points(domain, measured)?.iter().zip(&measured.values) {
        let (total, count) = &mut sums[domain
            .candidate_index(point)
            .context("a measured point is not a candidate")?];
        (*total, *count) = (*total + value.number(), *count + 1.0);
    }
    Ok(sums
        .into_iter()
        .map(|(total, count)| total / count)
        .collect())
}
