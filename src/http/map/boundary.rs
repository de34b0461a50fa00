//! Where the threshold is crossed along one axis, for each setting of the others.

use axum::Json;
use axum::response::{IntoResponse, Response};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};
use utoipa_axum::routes;

use super::conditional::{FitRequest, StaleOption};
use super::view::ViewOptions;
use crate::http::Routes;
use crate::http::csv::Csv;
use crate::http::problem::Reply;
use crate::http::query::refuse;
use strandline_core::campaign::{Fitted, Refusal};
use strandline_core::domain::{Axis, Coordinate};
use strandline_core::level_set::{Crossing, Lying};

pub fn routes() -> Routes {
    Routes::new()
        .routes(routes!(get_boundary))
        .routes(routes!(download_boundary))
}

#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
struct BoundaryOptions {
    /// The numeric axis along which to look. Needed unless the domain has only one.
    along: Option<String>,
}

/// Columns of equal length: a row for each crossing, and one for each setting that has none.
#[derive(Serialize, ToSchema)]
struct Boundary {
    /// The revision that was fitted.
    revision: i64,
    /// The axis on which the crossings lie.
    along: String,
    /// The setting of each other axis.
    points: IndexMap<String, Vec<Coordinate>>,
    /// Where the best guess changes; null if it never does.
    crossing: Vec<Option<f64>>,
    /// The lower end of a 90% interval for it, or of the stretch that could still hold one. Null if
    /// that may lie beyond the axis.
    lower: Vec<Option<f64>>,
    /// The upper end, likewise.
    upper: Vec<Option<f64>>,
    /// Where the target set lies: `above` the crossing or `below` it, or `everywhere` or `nowhere`.
    target: Vec<Lying>,
    /// Whether that is 95% sure.
    sure: Vec<bool>,
}

/// Read the boundary along an axis
///
/// Such as the least voltage at each frequency, or a hearing threshold at each pitch.
#[utoipa::path(get, path = "/v1/campaigns/{id}/boundary", tag = "maps",
    params(("id" = Uuid, Path), BoundaryOptions, ViewOptions, StaleOption),
    responses((status = 200, description = "The crossings, in the order of the map's cells", body = Boundary),
              (status = 304, description = "Nothing has changed")))]
async fn get_boundary(request: FitRequest) -> Reply<Response> {
    answer(request, |boundary| Json(boundary).into_response()).await
}

/// Get the boundary along an axis as a table
#[utoipa::path(get, path = "/v1/campaigns/{id}/boundary.csv", tag = "maps",
    params(("id" = Uuid, Path), BoundaryOptions, ViewOptions, StaleOption),
    responses((status = 200, description = "One row a crossing", body = String, content_type = "text/csv"),
              (status = 304, description = "Nothing has changed")))]
async fn download_boundary(request: FitRequest) -> Reply<Response> {
    answer(request, |boundary| boundary.into_csv().into_response()).await
}

async fn answer(mut request: FitRequest, write: fn(Boundary) -> Response) -> Reply<Response> {
    let view = ViewOptions::take_from(&mut request.pairs)?;
    let BoundaryOptions { along } = request.pairs.parse()?;
    let respond = move |fitted: &Fitted| {
        let (fit, axes) = (fitted.level_set()?, fitted.campaign().domain().axes());
        let along = find_axis(axes, along.as_deref())?;
        let crossings = fit.boundary(view.cells(fitted)?.points(), along);
        let crossings = crossings.map_err(|cause| refuse("along", cause))?;
        Ok(write(Boundary::new(
            fitted.revision(),
            axes,
            along,
            &crossings,
        )))
    };
    request.answer(respond).await
}

fn find_axis(axes: &[Axis], name: Option<&str>) -> Result<usize, Refusal> {
    let is_meant = |axis: &Axis| name.map_or(axes.len() == 1, |name| axis.name() == name);
    axes.iter().position(is_meant).ok_or_else(|| {
        let names = Vec::from_iter(axes.iter().map(Axis::name)).join(", ");
        refuse("along", format!("along must name one of the axes: {names}"))
    })
}

impl Boundary {
    fn new(revision: i64, axes: &[Axis], along: usize, crossings: &[Crossing]) -> Self {
        let others = axes.iter().enumerate().filter(|&(index, _)| index != along);
        let settings = others.map(|(index, axis)| {
            let column = crossings.iter().map(|one| axis.coordinate(one.line[index]));
            (axis.name().to_owned(), column.collect())
        });
        let [lower, upper] =
            [0, 1].map(|end| crossings.iter().map(|one| one.interval[end]).collect());
        Self {
            revision,
            along: axes[along].name().to_owned(),
            points: settings.collect(),
            crossing: crossings.iter().map(|one| one.at).collect(),
            lower,
            upper,
            target: crossings.iter().map(|one| one.target).collect(),
            sure: crossings.iter().map(|one| one.is_sure).collect(),
        }
    }

    /// The crossing's column is headed by its axis.
    fn into_csv(self) -> Csv {
        let mut csv = Csv::new(&Vec::from_iter(
            self.points.keys().cloned().chain([self.along]),
        ));
        csv.header(&[], ["lower", "upper", "target", "sure"]);
        for row in 0..self.crossing.len() {
            self.points
                .values()
                .for_each(|column| csv.coordinate(column.get(row)));
            for column in [&self.crossing, &self.lower, &self.upper] {
                csv.number(column[row]);
            }
            csv.text(self.target[row].name());
            csv.optional(Some(self.sure[row]));
            csv.end_row();
        }
        csv
    }
}
