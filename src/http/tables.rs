//! Shows how a file would be read, before anything is made from it.

use axum::Json;
use axum::extract::State;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;
use utoipa_axum::routes;

use super::Routes;
use super::form::{TableFile, single_file};
use super::payload::Payload;
use super::problem::Reply;
use super::query::{Pairs, TableOptions};
use crate::service::Service;
use strandline_core::campaign::{ReadingType, Refusal};
use strandline_core::domain::NamedPoint;
use strandline_core::table::{self, KnownOutcome, Takes, Values};
use strandline_core::value::{Value, Written};

const PREVIEW_ROWS: usize = 10;

pub fn routes() -> Routes {
    Routes::new().routes(routes!(inspect_table))
}

/// How a file reads as a prior.
#[derive(Serialize, Deserialize, ToSchema)]
struct Inspection {
    /// The names of the axes.
    axes: Vec<String>,
    /// The name of the column of values.
    value: String,
    /// `pass_fail` if the values are words for passes and fails.
    #[serde(default, rename = "type")]
    reading_type: ReadingType,
    /// Every column that `axes` and `value` could name; empty for a matrix.
    columns: Vec<String>,
    /// Whether the file is a matrix, plate, list of wells, raster or array.
    is_grid: bool,
    /// How many values were read.
    count: usize,
    /// How many were left out as missing.
    skipped: usize,
    /// How many are limits, such as `<5`.
    #[serde(default)]
    limits: usize,
    /// The least value. Here and below, a limit counts as its number, a pass as 1 and a fail as 0.
    min: f64,
    max: f64,
    mean: f64,
    /// The first few points.
    preview: Vec<PreviewRow>,
}

#[derive(Serialize, Deserialize, ToSchema)]
struct PreviewRow {
    #[schema(value_type = Object)]
    point: NamedPoint,
    value: Written,
}

impl From<Values> for Inspection {
    fn from(read: Values) -> Self {
        let (values, count) = (
            read.values.iter().map(|value| value.number()),
            read.values.len(),
        );
        let has_trials = read
            .values
            .iter()
            .any(|value| matches!(value, Value::Passed(_)));
        let preview = read
            .values
            .iter()
            .take(PREVIEW_ROWS)
            .enumerate()
            .map(|(row, &value)| {
                let point = read
                    .axes
                    .iter()
                    .map(|(name, column)| (name.clone(), column.get(row)));
                PreviewRow {
                    point: point.collect(),
                    value: value.into(),
                }
            });
        Self {
            preview: preview.collect(),
            reading_type: if has_trials {
                ReadingType::PassFail
            } else {
                ReadingType::Number
            },
            limits: read
                .values
                .iter()
                .filter_map(|value| value.beyond())
                .count(),
            min: values.clone().fold(f64::INFINITY, f64::min),
            max: values.clone().fold(f64::NEG_INFINITY, f64::max),
            mean: values.map(|value| value / count as f64).sum(),
            axes: read.axes.into_iter().map(|(name, _)| name).collect(),
            value: read.value_name,
            columns: read.columns,
            is_grid: read.is_grid,
            count,
            skipped: read.skipped,
        }
    }
}

/// See how a file would be read
///
/// A file that can be read in two ways is a 422 whose `choices` list the options that settle it.
#[utoipa::path(post, path = "/v1/tables/inspect", tag = "files", params(TableOptions),
    request_body(content = TableFile, content_type = "application/octet-stream"),
    responses((status = 200, description = "What was read", body = Inspection)))]
async fn inspect_table(
    State(service): State<Service>,
    mut pairs: Pairs,
    payload: Payload,
) -> Reply<Json<Inspection>> {
    let key = payload.key.clone();
    let inspect = service.offload(move || {
        let mut file = single_file(&payload, &mut pairs)?;
        file.options.outcomes = vec![KnownOutcome {
            name: String::new(),
            takes: Takes::Anything,
        }];
        pairs.finish()?;
        Ok::<_, Refusal>(table::read_values(file.bytes, &[], &file.options)?.into())
    });
    Ok(Json(
        service
            .once_without_effect(key.as_ref(), None, inspect)
            .await?,
    ))
}
