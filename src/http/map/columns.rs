//! A map as columns of equal length.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::http::csv::Csv;
use crate::http::query::refuse;
use strandline_core::campaign::{Fitted, Map, Refusal};
use strandline_core::domain::{Cells, Coordinate, Points};
use strandline_core::level_set::Class;

const USUAL_FIELDS: [&str; 10] = [
    "shape",
    "points",
    "mean",
    "sd",
    "probability",
    "class",
    "lower",
    "upper",
    "certain",
    "ruled_out",
];
const ON_REQUEST: [&str; 2] = ["prior", "revision"];

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ColumnOptions {
    /// The columns to return, as `class,mean`. `prior` comes only when it is named here.
    fields: Option<String>,
    /// Adds `certain` to a level set's map: a set that lies wholly in the target set with this probability.
    confidence: Option<f64>,
}

/// Which columns to give.
pub struct Choice {
    fields: Vec<&'static str>,
    confidence: Option<f64>,
}

/// What the fit says of some points. A column that does not apply, or was not asked for, is absent.
#[derive(Default, Serialize, ToSchema)]
#[schema(as = Map)]
pub struct Columns {
    /// The revision that was fitted.
    revision: i64,
    /// The number of values on each axis, when the cells fill a grid.
    #[serde(skip_serializing_if = "Option::is_none")]
    shape: Option<Vec<usize>>,
    /// True when the cells are a fixed sample of a domain too large to list.
    #[serde(skip_serializing_if = "Option::is_none")]
    sampled: Option<bool>,
    /// The coordinates, by axis.
    #[serde(skip_serializing_if = "Option::is_none")]
    points: Option<IndexMap<String, Vec<Coordinate>>>,
    /// The expected value; on a log scale, the median. In a calibration, the implausibility.
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<Vec<f64>>,
    /// In a level set, the standard deviation of the surface, without measurement noise.
    #[serde(skip_serializing_if = "Option::is_none")]
    sd: Option<Vec<f64>>,
    /// On a log scale, the lower end of the band that decides a cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    lower: Option<Vec<f64>>,
    /// On a log scale, its upper end.
    #[serde(skip_serializing_if = "Option::is_none")]
    upper: Option<Vec<f64>>,
    /// In a level set, the probability of lying in the target set.
    #[serde(skip_serializing_if = "Option::is_none")]
    probability: Option<Vec<f64>>,
    /// The first prior's value.
    #[serde(skip_serializing_if = "Option::is_none")]
    prior: Option<Vec<f64>>,
    /// Where the value lies against the threshold, or the cutoff.
    #[serde(skip_serializing_if = "Option::is_none")]
    class: Option<Vec<Class>>,
    /// Whether the cell is in the set that `confidence` asked for.
    #[serde(skip_serializing_if = "Option::is_none")]
    certain: Option<Vec<bool>>,
    /// In a calibration, whether the data rule these parameters out.
    #[serde(skip_serializing_if = "Option::is_none")]
    ruled_out: Option<Vec<bool>>,
    /// In a calibration, the implausibility above which they do.
    #[serde(skip_serializing_if = "Option::is_none")]
    cutoff: Option<f64>,
}

impl ColumnOptions {
    pub fn choice(self) -> Result<Choice, Refusal> {
        let Self { fields, confidence } = self;
        if confidence.is_some_and(|confidence| !(confidence > 0.0 && confidence < 1.0)) {
            return Err(refuse(
                "confidence",
                "confidence must be between 0 and 1, such as 0.95",
            ));
        }
        let Some(fields) = fields else {
            return Ok(Choice {
                fields: USUAL_FIELDS.into(),
                confidence,
            });
        };
        let all = [USUAL_FIELDS.as_slice(), &ON_REQUEST].concat();
        let known = |name: &str| {
            let unknown = || {
                refuse(
                    "fields",
                    format!("unknown field `{name}`, expected any of {}", all.join(", ")),
                )
            };
            all.iter()
                .copied()
                .find(|field| *field == name.trim())
                .ok_or_else(unknown)
        };
        let fields: Vec<_> = fields.split(',').map(known).collect::<Result<_, _>>()?;
        if fields.contains(&"certain") && confidence.is_none() {
            return Err(refuse(
                "fields",
                "the column certain needs confidence, such as 0.95",
            ));
        }
        Ok(Choice { fields, confidence })
    }
}

impl Choice {
    /// The chosen columns of `map`, which is the fit at `points`.
    pub fn columns(&self, fitted: &Fitted, points: &Points, map: Map) -> Columns {
        let axes = fitted.campaign().domain().axes().iter().enumerate();
        let coordinates = axes.map(|(index, axis)| {
            (
                axis.name().to_owned(),
                points.column(index).map(|at| axis.coordinate(at)).collect(),
            )
        });
        let classes = || (0..points.len()).map(|point| map.class(point));
        let shared = Columns {
            revision: fitted.revision(),
            points: self.has("points").then(|| coordinates.collect()),
            class: self.has("class").then(|| classes().collect()),
            ..Columns::default()
        };
        let is_above = || classes().map(|class| class == Class::Above).collect();
        match map {
            Map::Calibration {
                ref implausibility,
                cutoff,
            } => Columns {
                // Until there are enough runs, nothing is implausible.
                mean: self.has("mean").then(|| {
                    implausibility
                        .clone()
                        .unwrap_or_else(|| vec![0.0; points.len()])
                }),
                ruled_out: self.has("ruled_out").then(is_above),
                cutoff: Some(cutoff),
                ..shared
            },
            Map::LevelSet { estimates, .. } => {
                let certain = self.confidence.map(|level| estimates.certain(level));
                let (lower, upper) = estimates.interval.unzip();
                let prior = || fitted.fit().level_set()?.prior_values(points);
                Columns {
                    mean: self.has("mean").then_some(estimates.mean),
                    sd: self.has("sd").then_some(estimates.sd),
                    lower: lower.filter(|_| self.has("lower")),
                    upper: upper.filter(|_| self.has("upper")),
                    probability: self.has("probability").then_some(estimates.probability),
                    prior: self.has("prior").then(prior).flatten(),
                    certain,
                    ..shared
                }
            }
        }
    }

    /// The chosen columns of `map`, which is the fit at `cells`.
    pub fn columns_of_cells(&self, fitted: &Fitted, cells: &Cells, map: Map) -> Columns {
        Columns {
            shape: cells
                .shape()
                .filter(|_| self.has("shape") || self.has("points"))
                .map(Vec::from),
            sampled: cells.is_sampled().then_some(true),
            ..self.columns(fitted, cells.points(), map)
        }
    }

    /// The same choice with the coordinates, without which a table's rows would mean nothing.
    pub fn with_points(mut self) -> Self {
        self.fields.push("points");
        self
    }

    fn has(&self, field: &str) -> bool {
        self.fields.contains(&field)
    }
}

impl Columns {
    pub fn into_csv(self) -> Csv {
        let points = self.points.unwrap_or_default();
        let numbers = [
            ("mean", self.mean),
            ("sd", self.sd),
            ("lower", self.lower),
            ("upper", self.upper),
            ("probability", self.probability),
            ("prior", self.prior),
        ];
        let numbers: Vec<_> = numbers
            .into_iter()
            .filter_map(|(name, column)| Some((name, column?)))
            .collect();
        let words = [
            self.class.as_ref().map(|_| "class"),
            self.certain.as_ref().map(|_| "certain"),
            self.ruled_out.as_ref().map(|_| "ruled_out"),
        ];
        let mut csv = Csv::new(&points.keys().cloned().collect::<Vec<_>>());
        csv.header(
            &[],
            numbers
                .iter()
                .map(|(name, _)| *name)
                .chain(words.into_iter().flatten()),
        );
        for row in 0..points.first().map_or(0, |(_, column)| column.len()) {
            points
                .values()
                .for_each(|column| csv.coordinate(column.get(row)));
            numbers
                .iter()
                .for_each(|(_, column)| csv.number(Some(column[row])));
            self.class
                .iter()
                .for_each(|column| csv.text(column[row].name()));
            self.certain
                .iter()
                .chain(&self.ruled_out)
                .for_each(|column| csv.optional(Some(column[row])));
            csv.end_row();
        }
        csv
    }
}
