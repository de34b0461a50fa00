//! Axes inferred from the points that lie on them.

use indexmap::IndexSet;

use super::error::{convert_each, require};
use super::levels::{Levels, tidy};
use super::point::extent;
use super::{
    AxisSpec, Coordinate, DomainError, DomainSpec, Lattice, MAX_AXES, MAX_CELLS, NamedPoint,
    Points, letters,
};

/// Points that fill at least this share of their lattice are a grid with holes.
pub(super) const GRID_FILL: f64 = 0.5;

/// The coordinates of many points on one axis.
#[derive(Debug, Clone, Copy)]
pub enum Column<'a> {
    /// On a numeric axis.
    Numbers(&'a [f64]),
    /// On a category.
    Labels(&'a [String]),
}

/// Points on axes that are not yet known.
pub(super) struct Sites<'a> {
    pub names: Vec<&'a str>,
    /// The labels met on each axis, in order. A numeric axis has none.
    labels: Vec<IndexSet<&'a str>>,
    pub points: Points,
}

impl<'a> Sites<'a> {
    fn empty(names: Vec<&'a str>) -> Result<Self, DomainError> {
        DomainError::check_count("axes", names.len(), MAX_AXES)?;
        if names.is_empty() {
            return Err(DomainError::invalid("a point needs at least one axis"));
        }
        let (labels, points) = (vec![IndexSet::new(); names.len()], Points::new(names.len()));
        Ok(Self {
            names,
            labels,
            points,
        })
    }

    pub fn from_columns(columns: &[(&'a str, Column<'a>)]) -> Result<Self, DomainError> {
        let mut sites = Self::empty(columns.iter().map(|column| column.0).collect())?;
        let lengths = columns.iter().map(|column| match column.1 {
            Column::Numbers(numbers) => numbers.len(),
            Column::Labels(labels) => labels.len(),
        });
        let mut point = vec![0.0; columns.len()];
        for row in 0..lengths.min().unwrap_or(0) {
            for (axis, (_, column)) in columns.iter().enumerate() {
                point[axis] = match column {
                    Column::Numbers(numbers) => numbers[row],
                    Column::Labels(labels) => sites.level(axis, &labels[row]),
                };
            }
            sites.points.push(&point);
        }
        Ok(sites)
    }

    /// Adds a point on the `open` axes, whose coordinates must be of the same kinds as the first
    /// one's.
    fn push(&mut self, named: &'a NamedPoint, open: &[&AxisSpec]) -> Result<(), DomainError> {
        let mut point = Vec::with_capacity(self.names.len());
        for (axis, spec) in open.iter().enumerate() {
            let (name, is_category) = (self.names[axis], self.is_category(axis));
            let refuse = |message: String| Err(DomainError::invalid(message).at(name));
            point.push(match named.get(name) {
                Some(Coordinate::Number(number)) if !is_category => *number,
                Some(Coordinate::Label(text)) if spec.letters => match letters::read(text) {
                    Some(number) => number,
                    None => return refuse(format!("`{name}` takes a letter or a number")),
                },
                Some(Coordinate::Label(label)) if is_category || self.points.is_empty() => {
                    self.level(axis, label)
                }
                Some(_) => return refuse(format!("`{name}` must be all numbers or all labels")),
                None => return refuse(format!("the point lacks axis `{name}`")),
            });
        }
        self.points.push(&point);
        Ok(())
    }

    fn level(&mut self, axis: usize, label: &'a str) -> f64 {
        self.labels[axis].insert_full(label).0 as f64
    }

    pub fn is_category(&self, axis: usize) -> bool {
        !self.labels[axis].is_empty()
    }

    /// An axis with just the values that the points take.
    pub fn discrete_axis(&self, axis: usize, lattice: &Lattice) -> AxisSpec {
        let (name, levels) = (self.names[axis], &lattice.levels()[axis]);
        self.category(axis)
            .or_else(|| evenly_stepped(name, levels))
            .unwrap_or_else(|| {
                AxisSpec::listed(name, levels.iter().copied().map(Coordinate::Number))
            })
    }

    /// An axis that spans the points.
    pub fn spanning_axis(&self, axis: usize) -> AxisSpec {
        let (min, max) = extent(self.points.column(axis));
        self.category(axis)
            .unwrap_or_else(|| AxisSpec::range(self.names[axis], min, max))
    }

    fn category(&self, axis: usize) -> Option<AxisSpec> {
        let labels = self.labels[axis]
            .iter()
            .map(|&label| Coordinate::Label(label.to_owned()));
        self.is_category(axis)
            .then(|| AxisSpec::listed(self.names[axis], labels))
    }

    pub fn name_point(&self, point: &[f64]) -> NamedPoint {
        let coordinate = |axis: usize| match self.labels[axis].get_index(point[axis] as usize) {
            Some(&label) => Coordinate::Label(label.to_owned()),
            None => Coordinate::Number(point[axis]),
        };
        (0..point.len())
            .map(|axis| (self.names[axis].to_owned(), coordinate(axis)))
            .collect()
    }
}

/// A stepped axis with these levels, if one has them, rounding aside.
fn evenly_stepped(name: &str, levels: &[f64]) -> Option<AxisSpec> {
    let [first, _, .., last] = *levels else {
        return None;
    };
    let magnitude = first.abs().max(last.abs());
    let (min, max) = (tidy(first, magnitude), tidy(last, magnitude));
    let steps = (levels.len() - 1) as f64;
    let step = tidy((max - min) / steps, magnitude / steps);
    if step < 1e-9 * magnitude {
        return None;
    }
    let stepped = Levels::stepped(min, max, step);
    let agrees = |(index, &level)| stepped.get(index) == tidy(level, magnitude);
    let is_same = stepped.count() == levels.len() && levels.iter().enumerate().all(agrees);
    is_same.then(|| AxisSpec::stepped(name, min, max, step))
}

impl DomainSpec {
    /// The same domain with its axes and its `crs` written out in full.
    pub fn completed(mut self) -> Result<Self, DomainError> {
        let axes = complete_axes(&self)?;
        if self.axes.is_empty() && self.candidates.is_none() {
            self.candidates = self.cells.take();
        }
        let crs = self.checked_crs()?.map(|crs| crs.to_string());
        Ok(Self { axes, crs, ..self })
    }
}

/// The axes of a domain, with what was left out inferred from its candidates and cells.
///
/// An axis may give only its name, or its name and scale.
pub(super) fn complete_axes(spec: &DomainSpec) -> Result<Vec<AxisSpec>, DomainError> {
    let is_open = |axis: &AxisSpec| axis.values.is_none() && axis.min.or(axis.max).is_none();
    let lists = [("candidates", &spec.candidates), ("cells", &spec.cells)];
    for (field, list) in lists {
        let Some(list) = list else { continue };
        DomainError::check_count(field, list.len(), MAX_CELLS).map_err(|error| error.at(field))?;
        require(
            !list.is_empty(),
            field,
            "list at least one point, or leave this out",
        )?;
    }
    let lists = lists.map(|(field, list)| (field, list.as_deref().unwrap_or_default()));
    let mut axes = spec.axes.clone();
    let Some(first) = lists.iter().find_map(|(_, list)| list.first()) else {
        return Ok(axes);
    };
    if axes.is_empty() {
        axes.extend(first.keys().map(|name| AxisSpec {
            name: name.clone(),
            ..AxisSpec::default()
        }));
    } else if !axes.iter().any(is_open) {
        return Ok(axes);
    }

    let given = axes.clone();
    let open: Vec<_> = given.iter().filter(|axis| is_open(axis)).collect();
    let sites = Sites::empty(open.iter().map(|axis| axis.name.as_str()).collect());
    let mut sites = sites.map_err(|error| error.at("axes"))?;
    for (field, list) in lists {
        convert_each(field, list, |named| sites.push(named, &open))?;
    }
    let lattice = Lattice::of(&sites.points);
    let is_grid = lattice.fill(sites.points.distinct().len()) >= GRID_FILL;
    for (index, axis) in axes.iter_mut().filter(|axis| is_open(axis)).enumerate() {
        let is_discrete = is_grid && axis.step.is_none();
        let found = if is_discrete {
            sites.discrete_axis(index, &lattice)
        } else {
            sites.spanning_axis(index)
        };
        (axis.min, axis.max, axis.values) = (found.min, found.max, found.values);
        axis.step = axis.step.or(found.step);
    }
    Ok(axes)
}
