//! A prior as it is stored: by axis name and label, so that it outlives a change of domain.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use uuid::Uuid;

use super::finding::check_sd;
use super::prior_axis::PriorAxis;
use super::refusal::require;
use super::settings::check_name;
use super::upload::known_axes;
use super::{Fault, Refusal, limits};
use crate::domain::{self, Axis, Coordinate, DomainFrom, DomainSpec, MAX_AXES, Points, PriorHints};
use crate::model::{Layout, PriorData, Variation};
use crate::value::{Beyond, Value};

/// What a prior says of one outcome, in the model's form, with that outcome's name if it gives one.
pub(super) type Placed = (Option<String>, Arc<PriorData>);

/// What is known from a similar sample.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Prior {
    /// Its id.
    pub id: Uuid,
    /// A name for people.
    pub name: Option<String>,
    /// The campaign whose surface it is.
    pub campaign: Option<Uuid>,
    /// Its points and values.
    pub table: PriorTable,
}

/// A prior in brief.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct PriorOutline {
    /// Its id.
    pub id: Uuid,
    /// A name for people; for an upload, the file's.
    pub name: Option<String>,
    /// The campaign whose surface it is.
    pub campaign: Option<Uuid>,
    /// `grid`, `scattered`, `surface` for a campaign's, or `series`.
    #[cfg_attr(feature = "schema", schema(value_type = String))]
    pub layout: Layout,
    /// The outcomes that it is of, if it names any.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "schema", schema(required = false))]
    pub outcomes: Vec<String>,
    /// How many values it holds.
    pub count: usize,
    /// How many of them have no place in the domain, such as those with a label that it lacks.
    pub unused: usize,
}

/// Values at named points. An axis lists each of its coordinates once, so a grid stays small.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PriorTable {
    pub(super) layout: Layout,
    pub(super) axes: Vec<PriorAxis>,
    pub(super) values: Vec<f64>,
    /// Empty, or for each value that is only a limit, the side on which the truth lies.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) limits: Vec<Option<Beyond>>,
    /// The outcome that each value is of, if they are named.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) outcomes: Option<PriorAxis>,
    /// Empty, or one for each value.
    pub(super) sds: Vec<Option<f64>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) variation: Option<Variation>,
}

impl PriorTable {
    /// `values` as they were read, at the points of `axes`.
    pub(super) fn of_values(layout: Layout, axes: Vec<PriorAxis>, values: &[Value]) -> Self {
        Self {
            layout,
            axes,
            values: values.iter().map(|value| value.number()).collect(),
            limits: unless_empty(values.iter().map(|value| value.beyond()).collect()),
            outcomes: None,
            sds: Vec::new(),
            variation: None,
        }
    }

    /// A fitted surface over `axes`, frozen.
    pub fn of_surface(surface: PriorData, axes: &[Axis]) -> Self {
        let named = axes.iter().enumerate().map(|(index, axis)| {
            PriorAxis::of(
                axis.name(),
                surface.points.column(index).map(|at| axis.coordinate(at)),
            )
        });
        Self {
            layout: surface.layout,
            axes: named.collect(),
            values: surface.values,
            limits: surface.limits,
            outcomes: None,
            sds: surface.sds,
            variation: surface.variation,
        }
    }

    /// Whether it was given as a grid or as wells.
    pub(super) fn is_grid(&self) -> bool {
        self.layout == Layout::Grid || self.axes.iter().any(|axis| axis.letters)
    }

    /// The domain that these points cover, and the way in which it was made.
    pub(super) fn domain(&self, hints: &PriorHints) -> Result<(DomainSpec, DomainFrom), Refusal> {
        let unpack = |axis: &PriorAxis| -> (Vec<f64>, Vec<String>) {
            if axis.is_category() {
                return (
                    Vec::new(),
                    axis.coordinates().map(Coordinate::to_string).collect(),
                );
            }
            let numbers = axis
                .coordinates()
                .filter_map(|coordinate| match coordinate {
                    Coordinate::Number(number) => Some(*number),
                    Coordinate::Label(_) => None,
                });
            (numbers.collect(), Vec::new())
        };
        let unpacked: Vec<_> = self.axes.iter().map(unpack).collect();
        let columns = self
            .axes
            .iter()
            .zip(&unpacked)
            .map(|(axis, (numbers, labels))| {
                let column = match axis.is_category() {
                    true => domain::Column::Labels(labels),
                    false => domain::Column::Numbers(numbers),
                };
                (axis.name.as_str(), column)
            });
        let (mut spec, way) = DomainSpec::from_prior(&columns.collect::<Vec<_>>(), hints)?;
        if let Some(rows) = self.axes.iter().find(|axis| axis.letters) {
            spec = spec.completed()?;
            spec.axes
                .iter_mut()
                .for_each(|axis| axis.letters = axis.name == rows.name);
        }
        Ok((spec, way))
    }

    /// Checks the shape, which an imported file could get wrong, and the size.
    pub(super) fn check(&self) -> Result<(), Refusal> {
        let count = self.values.len();
        let is_whole = |axis: &PriorAxis| {
            axis.rows.len() == count
                && axis
                    .rows
                    .iter()
                    .all(|&at| (at as usize) < axis.levels.len())
        };
        if count == 0 || !(1..=MAX_AXES).contains(&self.axes.len()) {
            let detail = format!("a prior needs at least one value, and 1 to {MAX_AXES} axes");
            return Err(Refusal::invalid("", detail));
        }
        let can_vary = |variation: &Variation| variation.is_sound(count) && self.sds.len() == count;
        if !self.axes.iter().chain(&self.outcomes).all(is_whole)
            || self.outcome_names().len() > limits::OUTCOMES
            || ![0, count].contains(&self.limits.len())
            || ![0, count].contains(&self.sds.len())
            || !self.variation.as_ref().is_none_or(can_vary)
        {
            return Err(Refusal::invalid(
                "",
                "the prior's columns do not match its values",
            ));
        }
        let lattice: f64 = self
            .axes
            .iter()
            .map(|axis| axis.levels.len() as f64)
            .product();
        let count = count / self.outcome_names().len().max(1);
        let is_scattered = self.layout == Layout::Scattered && lattice > 2.0 * count as f64;
        if count
            > if is_scattered {
                limits::PRIOR_POINTS
            } else {
                limits::PRIOR_CELLS
            }
        {
            return Err(Refusal::new(Fault::TooLarge, size_limit()));
        }
        self.sds.iter().try_for_each(|&sd| check_sd(sd))
    }

    /// Refuses a new prior that lies wholly beside the domain, where it could tell nothing. One
    /// that is already stored stays welcome, as it does when the domain moves.
    pub(super) fn check_meets(&self, axes: &[Axis]) -> Result<(), Refusal> {
        for axis in known_axes(axes) {
            let own = self.axes.iter().find(|own| own.name == axis.name);
            if let Some(((first, last), (low, high))) =
                own.and_then(PriorAxis::range).zip(axis.bounds)
                && first < last
                && low < high
                && (last < low || high < first)
            {
                let detail = format!(
                    "the prior misses the domain: {} runs from {first} to {last} in the prior, and from {low} to {high} in the domain",
                    axis.name
                );
                return Err(Refusal::invalid("", detail));
            }
        }
        Ok(())
    }

    /// The values that have a place on `axes`, in at least one part.
    pub(super) fn place(&self, axes: &[Axis]) -> Result<Vec<Placed>, Refusal> {
        let find = |axis: &Axis| self.axes.iter().find(|own| own.name == axis.name());
        let columns: Vec<_> = axes.iter().filter_map(find).collect();
        if columns.len() != axes.len() || self.axes.len() != axes.len() {
            let own: Vec<_> = self.axes.iter().map(|axis| &axis.name).collect();
            let wanted: Vec<_> = axes.iter().map(Axis::name).collect();
            let detail = format!("the prior's axes are {own:?}, and the domain's are {wanted:?}");
            return Err(Refusal::invalid("", detail));
        }
        let places = columns
            .iter()
            .zip(axes)
            .map(|(column, axis)| column.place_on(axis));
        let places = places.collect::<Result<Vec<_>, _>>()?;
        let names = self.outcome_names();
        let (mut parts, mut point) = (
            vec![(Points::new(axes.len()), Vec::new()); names.len().max(1)],
            Vec::new(),
        );
        for row in 0..self.values.len() {
            let levels = columns.iter().zip(&places);
            point.clear();
            point.extend(levels.filter_map(|(column, places)| places[column.rows[row] as usize]));
            if point.len() == axes.len() {
                let outcome = self.outcomes.as_ref().map_or(0, |names| names.rows[row]);
                let (points, rows) = &mut parts[outcome as usize];
                points.push(&point);
                rows.push(row);
            }
        }
        let placed = |(outcome, (points, rows)): (usize, (Points, Vec<usize>))| {
            let data = PriorData {
                layout: self.layout,
                points,
                values: picked(&self.values, &rows),
                limits: picked(&self.limits, &rows),
                sds: picked(&self.sds, &rows),
                variation: self.variation.as_ref().map(|all| all.select(&rows)),
            };
            (!rows.is_empty()).then(|| (names.get(outcome).cloned(), Arc::new(data)))
        };
        let parts = Vec::from_iter(parts.into_iter().enumerate().filter_map(placed));
        require(
            !parts.is_empty(),
            "",
            "no point of the prior has a place on the domain's axes",
        )?;
        Ok(parts)
    }
}

/// Some `rows` of a column, or none if it is empty.
pub(super) fn picked<T: Copy>(column: &[T], rows: &[usize]) -> Vec<T> {
    rows.iter()
        .filter_map(|&row| column.get(row).copied())
        .collect()
}

/// A column that says nothing of any value is left out.
pub(super) fn unless_empty<T>(column: Vec<Option<T>>) -> Vec<Option<T>> {
    if column.iter().all(Option::is_none) {
        Vec::new()
    } else {
        column
    }
}

pub(super) fn size_limit() -> String {
    let (cells, points) = (limits::PRIOR_CELLS, limits::PRIOR_POINTS);
    format!("a prior may hold at most {cells} grid cells or {points} scattered points")
}

impl Prior {
    /// The prior in the model's form, and in brief.
    pub(super) fn place(&self, axes: &[Axis]) -> Result<(Vec<Placed>, PriorOutline), Refusal> {
        check_name("/name", self.name.as_deref())?;
        self.table.check()?;
        let data = self.table.place(axes)?;
        let used: usize = data.iter().map(|(_, part)| part.values.len()).sum();
        let outline = PriorOutline {
            id: self.id,
            name: self.name.clone(),
            campaign: self.campaign,
            layout: self.table.layout,
            outcomes: self.table.outcome_names(),
            count: self.table.values.len(),
            unused: self.table.values.len() - used,
        };
        Ok((data, outline))
    }
}
