//! Which cells of the domain a request wants mapped.

use std::borrow::Cow;

use serde::Deserialize;
use utoipa::IntoParams;

use crate::http::query::{Pairs, refuse};
use crate::render::Scene;
use strandline_core::campaign::{Fitted, Map, Projected, Refusal};
use strandline_core::domain::{Axis, Cells, Coordinate, DomainError, View};

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct ViewOptions {
    /// How many values to map on each continuous axis.
    resolution: Option<usize>,
    /// Holds an axis at one value, as `temperature:90`. Repeat it, or use commas, for more axes.
    #[serde(default)]
    #[param(required = false)]
    slice: Vec<String>,
    /// Leaves a calibration's parameter out: a cell is then ruled out only if it is so for all its
    /// values. Repeat it, or use commas, for more. Pictures do this for any beyond the first two.
    #[serde(default)]
    #[param(required = false)]
    project: Vec<String>,
    /// Maps a calibration's whole domain, and not a box around its posterior.
    whole: Option<bool>,
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct OutcomeOption {
    /// Of several outcomes, the one to show by itself.
    outcome: Option<String>,
}

impl OutcomeOption {
    pub fn take_from(pairs: &mut Pairs) -> Result<Self, Refusal> {
        pairs.take(|name| name == "outcome").parse()
    }

    pub fn narrow<'a>(&self, scene: Scene<'a>) -> Result<Scene<'a>, Refusal> {
        match &self.outcome {
            Some(name) => {
                (scene.of_outcome(name)).map_err(|refusal| refusal.in_parameter("outcome"))
            }
            None => Ok(scene),
        }
    }
}

/// Some cells, and what the fit says of each.
pub struct Mapped<'a> {
    pub cells: Cow<'a, Cells>,
    pub map: Map,
}

impl ViewOptions {
    pub fn take_from(pairs: &mut Pairs) -> Result<Self, Refusal> {
        let [slice, project] = ["slice", "project"].map(|wanted| {
            let given = pairs.take(|name| name == wanted).0.into_iter();
            given.map(|(_, text)| text).collect()
        });
        Ok(Self {
            slice,
            project,
            ..pairs
                .take(|name| name == "resolution" || name == "whole")
                .parse()?
        })
    }

    fn view(&self, fitted: &Fitted) -> Result<View, Refusal> {
        let axes = fitted.campaign().domain().axes();
        let mut slice = Vec::new();
        for text in &self.slice {
            // Names and labels may hold commas and colons, so the whole text is tried first.
            let whole = held(text, axes).filter(|(axis, at)| axis.parse(at).is_ok());
            let pieces = || {
                text.split(',')
                    .map(|piece| held(piece, axes))
                    .collect::<Option<Vec<_>>>()
            };
            let held = whole
                .map(|whole| vec![whole])
                .or_else(pieces)
                .ok_or_else(|| {
                    let names = axes.iter().map(Axis::name).collect::<Vec<_>>().join(", ");
                    refuse(
                        "slice",
                        format!("slice takes AXIS:VALUE with one of {names}, not `{text}`"),
                    )
                })?;
            slice.extend(
                held.into_iter()
                    .map(|(axis, at)| (axis.name().to_owned(), at)),
            );
        }
        Ok(View {
            resolution: self.resolution,
            slice,
            bounds: fitted.fit().focus().filter(|_| self.whole != Some(true)),
        })
    }

    /// The axes that `project` names, by index.
    fn projected(&self, fitted: &Fitted) -> Result<Vec<usize>, Refusal> {
        if !self.project.is_empty() {
            (fitted.calibration()).map_err(|refusal| refusal.in_parameter("project"))?;
        }
        let axes = fitted.campaign().domain().axes();
        let find = |name: &str| axes.iter().position(|axis| axis.name() == name);
        let named = |text: &String| {
            let pieces = || text.split(',').map(find).collect();
            find(text)
                .map(|it| vec![it])
                .or_else(pieces)
                .ok_or_else(|| {
                    let names = axes.iter().map(Axis::name).collect::<Vec<_>>().join(", ");
                    refuse(
                        "project",
                        format!("project takes some of {names}, not `{text}`"),
                    )
                })
        };
        Ok(self
            .project
            .iter()
            .map(named)
            .collect::<Result<Vec<_>, _>>()?
            .concat())
    }

    pub fn scene<'a>(&self, fitted: &'a Fitted) -> Result<Scene<'a>, Refusal> {
        Scene::of(fitted, self.view(fitted)?, &self.projected(fitted)?).map_err(blame_parameter)
    }

    pub fn cells<'a>(&self, fitted: &'a Fitted) -> Result<Cow<'a, Cells>, Refusal> {
        self.projected(fitted)?;
        cells_of(fitted, &self.view(fitted)?)
    }

    pub fn map<'a>(&self, fitted: &'a Fitted) -> Result<Mapped<'a>, Refusal> {
        let (fit, named) = (fitted.fit(), self.projected(fitted)?);
        let Projected { view, hidden } = fit.projected(self.view(fitted)?, &named, usize::MAX);
        let cells = cells_of(fitted, &view)?;
        Ok(Mapped {
            map: fit.predict_over(cells.points(), &hidden),
            cells,
        })
    }
}

fn cells_of<'a>(fitted: &'a Fitted, view: &View) -> Result<Cow<'a, Cells>, Refusal> {
    let domain = fitted.campaign().domain();
    if *view == View::default() {
        return Ok(Cow::Borrowed(domain.cells()));
    }
    Ok(Cow::Owned(domain.cells_for(view).map_err(blame_parameter)?))
}

fn held<'a>(text: &str, axes: &'a [Axis]) -> Option<(&'a Axis, Coordinate)> {
    let named = axes
        .iter()
        .filter_map(|axis| Some((axis, text.strip_prefix(axis.name())?.strip_prefix(':')?)));
    let (axis, value) = named.max_by_key(|(axis, _)| axis.name().len())?;
    let number = value.trim().parse().ok().filter(|_| !axis.is_category());
    Some((
        axis,
        number.map_or_else(|| Coordinate::Label(value.to_owned()), Coordinate::Number),
    ))
}

fn blame_parameter(error: DomainError) -> Refusal {
    let parameter = if error.pointer().starts_with("/slice") {
        "slice"
    } else {
        "resolution"
    };
    Refusal::from(error).in_parameter(parameter)
}
