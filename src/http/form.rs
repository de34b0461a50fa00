//! Files and their options, from a multipart form or as the whole body.

use utoipa::ToSchema;

use super::payload::{Part, Payload};
use super::query::{Pairs, refuse};
use crate::service::NewCampaign;
use strandline_core::campaign::series::SeriesDraft;
use strandline_core::campaign::upload::{Upload, Uploads, known_outcomes};
use strandline_core::campaign::{Fields, PriorSource, Refusal, json, limits};
use strandline_core::table;

/// The fields for the files of values of a campaign, and of a series.
const PRIOR: &str = "prior";
const HISTORY: &str = "history";

/// A table: delimited text, a matrix, a well plate, xlsx, npy, or an ESRI, Surfer or ZMAP grid.
#[derive(ToSchema)]
#[schema(value_type = String, format = Binary)]
#[expect(dead_code, reason = "it only describes a body in the OpenAPI document")]
pub struct TableFile(Vec<u8>);

/// A campaign as a form. Any field of a `Draft` may also stand alone, as may any option for
/// reading the files. An option can name its file, as in `prior.1.block` or `cells.sheet`.
#[derive(ToSchema)]
#[expect(
    dead_code,
    reason = "it only describes the form in the OpenAPI document"
)]
pub struct CampaignForm {
    /// A `Draft`, as JSON.
    spec: Option<String>,
    /// A number, or `[low, high]`.
    threshold: Option<String>,
    /// `above`, `below`, `between` or `outside`.
    side: Option<String>,
    /// In place of those two, several outcomes as JSON.
    outcomes: Option<String>,
    /// Maps or readings of similar samples.
    prior: Option<Vec<TableFile>>,
    /// The only points that can be suggested.
    candidates: Option<TableFile>,
    /// The points to map.
    cells: Option<TableFile>,
    /// The site's outline, as GeoJSON.
    #[schema(value_type = Option<String>, format = Binary)]
    region: Option<Vec<u8>>,
}

/// A series as a form. Any field of a `SeriesDraft` may also stand alone, as may any option for
/// reading the files. An option can name its file, as in `history.1.block`.
#[derive(ToSchema)]
#[expect(
    dead_code,
    reason = "it only describes the form in the OpenAPI document"
)]
pub struct SeriesForm {
    /// A `SeriesDraft`, as JSON.
    spec: Option<String>,
    /// A number, or `[low, high]`.
    threshold: Option<String>,
    /// `above`, `below`, `between` or `outside`.
    side: Option<String>,
    /// In place of those two, several outcomes as JSON.
    outcomes: Option<String>,
    /// Earlier samples: a file each, a column each, a block each, or a long table.
    history: Option<Vec<TableFile>>,
    /// For a long table: the column that names each row's sample.
    sample: Option<String>,
    /// The only points that can be suggested.
    candidates: Option<TableFile>,
    /// The points to map.
    cells: Option<TableFile>,
    /// The site's outline, as GeoJSON.
    #[schema(value_type = Option<String>, format = Binary)]
    region: Option<Vec<u8>>,
}

/// Reads a new campaign from a form's parts and the request's query.
pub fn new_campaign(parts: &[Part], pairs: Pairs) -> Result<NewCampaign, Refusal> {
    let (fields, uploads) = description(parts, pairs, PRIOR)?;
    if uploads.priors.len() > limits::PRIORS {
        let detail = format!("a campaign may have at most {} priors", limits::PRIORS);
        return Err(Refusal::too_large("", detail).in_parameter(PRIOR));
    }
    let mut draft = fields.into_draft()?;
    draft.settings.name = draft.settings.name.or_else(|| uploads.title());
    let mut domain = draft.domain.take().unwrap_or_default();
    let (tables, labels) = uploads.read_into(&mut domain, &known_outcomes(&draft.settings))?;
    draft.domain = Some(domain).filter(|domain| *domain != Default::default());
    let names = uploads.priors.iter().map(Upload::short_name);
    NewCampaign::new(
        draft,
        names
            .zip(
                tables
                    .into_iter()
                    .map(|table| PriorSource::Table(table.into())),
            )
            .collect(),
        labels,
    )
}

/// Reads a new series from a form's parts and the request's query.
pub fn new_series(parts: &[Part], pairs: Pairs) -> Result<SeriesDraft, Refusal> {
    let (fields, uploads) = description(parts, pairs, HISTORY)?;
    SeriesDraft::from_form(&fields, uploads)
}

/// The files of samples in a request: its body, or its form's. The form's other fields join `pairs`,
/// from which the options for reading the files are then taken.
pub fn history_files<'a>(
    payload: &'a Payload,
    pairs: &mut Pairs,
) -> Result<Vec<Upload<'a>>, Refusal> {
    match &payload.form {
        Some(parts) if parts.iter().any(|part| part.name == HISTORY) => {
            let files = files_among(parts, &[HISTORY], pairs)?;
            Ok(uploads(&files, pairs, HISTORY)?.priors)
        }
        _ => Ok(vec![single_file(payload, pairs)?]),
    }
}

/// The fields and the files of a form, whose files of values are in the field `maps`.
fn description<'a>(
    parts: &'a [Part],
    mut pairs: Pairs,
    maps: &str,
) -> Result<(Fields, Uploads<'a>), Refusal> {
    let files = files_among(parts, &[maps, "candidates", "cells", "region"], &mut pairs)?;
    let outcome = pairs.take(|name| name == "outcome");
    let mut uploads = uploads(&files, &mut pairs, maps)?;
    let mut fields = Fields::default();
    for (name, text) in &pairs.0 {
        match name.as_str() {
            "spec" => fields
                .merge(json::parse(text.as_bytes()).map_err(|refusal| refusal.in_parameter(name))?),
            _ => fields.set_from_text(name, text),
        }?;
    }
    // Beside `outcomes` it says which of them the files are of. Alone, it names the one value.
    if fields.has("outcomes") && !uploads.priors.is_empty() {
        for file in uploads
            .priors
            .iter_mut()
            .filter(|file| file.options.outcome.is_empty())
        {
            file.options = outcome.set_on(file.options.clone())?;
        }
    } else {
        outcome
            .0
            .iter()
            .try_for_each(|(name, text)| fields.set_from_text(name, text))?;
    }
    Ok((fields, uploads))
}

/// The parts in the fields that take files. The others join `pairs`.
fn files_among<'a>(
    parts: &'a [Part],
    file_fields: &[&str],
    pairs: &mut Pairs,
) -> Result<Vec<&'a Part>, Refusal> {
    // A browser sends a field that was left empty, too.
    let is_given = |part: &&Part| {
        !part.bytes.is_empty() || part.file_name.as_ref().is_some_and(|name| !name.is_empty())
    };
    let (files, fields): (Vec<_>, Vec<_>) = parts
        .iter()
        .filter(is_given)
        .partition(|part| file_fields.contains(&part.name.as_str()));
    add_fields(pairs, fields, file_fields)?;
    Ok(files)
}

/// Gives each file its options: those for all files, then those for its field, then its own.
fn uploads<'a>(files: &[&'a Part], pairs: &mut Pairs, maps: &str) -> Result<Uploads<'a>, Refusal> {
    let mut uploads = Uploads::default();
    if files.is_empty() {
        return Ok(uploads);
    }
    let mut shared = pairs.take_table_options();
    let for_maps = shared.set_on(table::Options::default())?;
    // Only maps have values, samples and a domain to be placed on.
    shared.take(|name| ["value", "sample", "extent"].contains(&name));
    let for_sites = shared.set_on(table::Options::default())?;

    let named =
        |field: &str| Vec::from_iter(files.iter().copied().filter(|part| part.name == field));
    let own = (1..).zip(named(maps)).map(|(number, part)| {
        (
            format!("{maps}.{number}"),
            part,
            pairs.take_under(&format!("{maps}.{number}.")),
        )
    });
    let own: Vec<_> = own.collect();
    if !own.is_empty() {
        let for_maps = pairs.take_under(&format!("{maps}.")).set_on(for_maps)?;
        for (field, part, options) in own {
            uploads
                .priors
                .push(upload(field, part, options.set_on(for_maps.clone())?));
        }
    }
    for (field, place) in [
        ("candidates", &mut uploads.candidates),
        ("cells", &mut uploads.cells),
        ("region", &mut uploads.region),
    ] {
        for part in named(field) {
            let options = pairs
                .take_under(&format!("{field}."))
                .set_on(for_sites.clone())?;
            if place
                .replace(upload(field.to_owned(), part, options))
                .is_some()
            {
                return Err(refuse(field, format!("send only one file of {field}")));
            }
        }
    }
    Ok(uploads)
}

/// The one file of a request: its body, or its form's only file. The form's other fields join
/// `pairs`, from which the options for reading the file are then taken.
pub fn single_file<'a>(payload: &'a Payload, pairs: &mut Pairs) -> Result<Upload<'a>, Refusal> {
    let (mut name, mut bytes) = (None, &payload.bytes);
    if let Some(parts) = &payload.form {
        let is_file = |part: &&Part| {
            part.file_name.is_some() || ["file", PRIOR].contains(&part.name.as_str())
        };
        let (files, fields): (Vec<_>, Vec<_>) = parts.iter().partition(is_file);
        let [file] = files[..] else {
            return Err(refuse(
                "file",
                format!("this form takes one file, and has {}", files.len()),
            ));
        };
        (name, bytes) = (file.file_name.clone(), &file.bytes);
        add_fields(pairs, fields, &["file"])?;
    }
    let options = pairs
        .take_table_options()
        .set_on(table::Options::default())?;
    Ok(Upload {
        field: "file".to_owned(),
        name,
        bytes,
        options,
    })
}

fn upload(field: String, part: &Part, options: table::Options) -> Upload<'_> {
    Upload {
        field,
        name: part.file_name.clone(),
        bytes: &part.bytes,
        options,
    }
}

fn add_fields(pairs: &mut Pairs, fields: Vec<&Part>, file_fields: &[&str]) -> Result<(), Refusal> {
    for Part { name, bytes, .. } in fields {
        let text = str::from_utf8(bytes).map_err(|_| {
            refuse(
                name,
                format!(
                    "`{name}` is not text; files go in {}",
                    file_fields.join(", ")
                ),
            )
        })?;
        pairs.0.push((name.clone(), text.to_owned()));
    }
    Ok(())
}
