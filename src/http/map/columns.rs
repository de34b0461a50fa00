//! A map as columns of equal length.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::http::csv::Csv;
use crate::http::query::refuse;
use strandline_core::campaign::{Fitted, Map, Refusal};
use strandline_core::domain::{Cells, Coordinate, Points};
use strandline_core::level_set::{self, Class};

const USUAL_FIELDS: [&str; 12] = [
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
    "outcomes",
    "limiting",
];
/// Among several outcomes, these are found only under `outcomes`.
const OF_ONE_VALUE: [&str; 5] = ["mean", "sd", "lower", "upper", "prior"];
const ON_REQUEST: [&str; 2] = ["prior", "revision"];

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct ColumnOptions {
    /// The columns to return, as `class,mean`. `prior` comes only when it is named here. Under
    /// `outcomes`, each has the same choice of columns.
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
    #[serde(flatten)]
    estimates: Estimates,
    /// Of several outcomes, each one's own columns. `probability` and `class` above are joint.
    #[serde(skip_serializing_if = "Option::is_none")]
    outcomes: Option<IndexMap<String, Estimates>>,
    /// Of several outcomes, the name of the one that is likeliest to fail.
    #[serde(skip_serializing_if = "Option::is_none")]
    limiting: Option<Vec<String>>,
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

/// The columns of one value.
#[derive(Default, Serialize, ToSchema)]
struct Estimates {
    /// The expected value: on a log scale the median, and for pass/fail the chance of a pass. In a
    /// calibration, the implausibility.
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<Vec<f64>>,
    /// In a level set, the standard deviation of the surface, without measurement noise.
    #[serde(skip_serializing_if = "Option::is_none")]
    sd: Option<Vec<f64>>,
    /// On a log scale and for pass/fail, the lower end of the band that decides a cell.
    #[serde(skip_serializing_if = "Option::is_none")]
    lower: Option<Vec<f64>>,
    /// The upper end of that band.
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
        let shared = Columns {
            revision: fitted.revision(),
            points: self.has("points").then(|| coordinates.collect()),
            ..Columns::default()
        };
        let own = |outcome: usize, map: level_set::Map| {
            let (lower, upper) = map.interval.unzip();
            let prior = || fitted.fit().level_set()?.prior_values(outcome, points);
            Estimates {
                mean: self.has("mean").then_some(map.mean),
                sd: self.has("sd").then_some(map.sd),
                lower: lower.filter(|_| self.has("lower")),
                upper: upper.filter(|_| self.has("upper")),
                probability: self.has("probability").then_some(map.probability),
                prior: self.has("prior").then(prior).flatten(),
                class: self.has("class").then_some(map.class),
            }
        };
        match map {
            Map::Calibration {
                ref implausibility,
                cutoff,
            } => {
                let classes = || (0..points.len()).map(|point| map.class(point));
                let is_above = || classes().map(|class| class == Class::Above).collect();
                // Until there are enough runs, nothing is implausible.
                let mean = || {
                    implausibility
                        .clone()
                        .unwrap_or_else(|| vec![0.0; points.len()])
                };
                Columns {
                    estimates: Estimates {
                        mean: self.has("mean").then(mean),
                        class: self.has("class").then(|| classes().collect()),
                        ..Estimates::default()
                    },
                    ruled_out: self.has("ruled_out").then(is_above),
                    cutoff: Some(cutoff),
                    ..shared
                }
            }
            Map::LevelSet { estimates, .. } => Columns {
                certain: self.confidence.map(|level| estimates.certain(level)),
                estimates: own(0, estimates),
                ..shared
            },
            Map::Joint {
                estimates: joint,
                outcomes,
            } => {
                let certain = self.confidence.map(|level| joint.certain(level));
                let name = |outcome: usize| outcomes[outcome].name.clone();
                let each = joint.outcomes.into_iter().enumerate();
                let each = each.map(|(outcome, map)| (name(outcome), own(outcome, map)));
                let wants_each =
                    self.has("outcomes") || OF_ONE_VALUE.iter().any(|field| self.has(field));
                Columns {
                    certain,
                    estimates: Estimates {
                        probability: self.has("probability").then_some(joint.probability),
                        class: self.has("class").then_some(joint.class),
                        ..Estimates::default()
                    },
                    outcomes: wants_each.then(|| each.collect()),
                    limiting: self
                        .has("limiting")
                        .then(|| joint.limiting.into_iter().map(name).collect()),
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

impl Estimates {
    fn numbers(&self) -> impl Iterator<Item = (&'static str, &Vec<f64>)> {
        let all = [
            ("mean", &self.mean),
            ("sd", &self.sd),
            ("lower", &self.lower),
            ("upper", &self.upper),
            ("probability", &self.probability),
            ("prior", &self.prior),
        ];
        all.into_iter()
            .filter_map(|(name, column)| Some((name, column.as_ref()?)))
    }

    fn headings(&self) -> impl Iterator<Item = &'static str> {
        self.numbers()
            .map(|(name, _)| name)
            .chain(self.class.as_ref().map(|_| "class"))
    }

    fn write(&self, row: usize, csv: &mut Csv) {
        self.numbers()
            .for_each(|(_, column)| csv.number(Some(column[row])));
        self.class
            .iter()
            .for_each(|column| csv.text(column[row].name()));
    }
}

impl Columns {
    /// An outcome's columns are headed `thickness.mean` and so on.
    pub fn into_csv(self) -> Csv {
        let (points, outcomes) = (
            self.points.unwrap_or_default(),
            self.outcomes.unwrap_or_default(),
        );
        let words = [
            self.certain.as_ref().map(|_| "certain"),
            self.ruled_out.as_ref().map(|_| "ruled_out"),
            self.limiting.as_ref().map(|_| "limiting"),
        ];
        let of_outcomes = outcomes.iter().flat_map(|(name, own)| {
            own.headings()
                .map(move |heading| format!("{name}.{heading}"))
        });
        let shared = self.estimates.headings().chain(words.into_iter().flatten());
        let headings = Vec::from_iter(shared.map(str::to_owned).chain(of_outcomes));
        let mut csv = Csv::new(&points.keys().cloned().collect::<Vec<_>>());
        csv.header(&[], headings.iter().map(String::as_str));
        for row in 0..points.first().map_or(0, |(_, column)| column.len()) {
            points
                .values()
                .for_each(|column| csv.coordinate(column.get(row)));
            self.estimates.write(row, &mut csv);
            (self.certain.iter().chain(&self.ruled_out))
                .for_each(|column| csv.optional(Some(column[row])));
            self.limiting
                .iter()
                .for_each(|column| csv.text(&column[row]));
            outcomes.values().for_each(|own| own.write(row, &mut csv));
            csv.end_row();
        }
        csv
    }
}
