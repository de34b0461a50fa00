//! Extractors for the path and the query. An unknown parameter is refused, never ignored.

use axum::extract::{FromRequestParts, Path};
use axum::http::request::Parts;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use utoipa::openapi::path::{Parameter, ParameterBuilder, ParameterIn};
use utoipa::{IntoParams, PartialSchema, ToSchema};
use uuid::Uuid;

use super::problem::{ProblemDetails, Reply};
use crate::service::Freshness;
use strandline_core::campaign::{Fault, Refusal};
use strandline_core::table;

/// The ids in a path.
pub struct Id<T = Uuid>(pub T);

impl<S: Send + Sync, T: DeserializeOwned + Send> FromRequestParts<S> for Id<T> {
    type Rejection = ProblemDetails;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        match Path::from_request_parts(parts, state).await {
            Ok(Path(ids)) => Ok(Self(ids)),
            Err(_) => {
                let detail = format!("there is nothing at {}: an id is a UUID", parts.uri.path());
                Err(Refusal::new(Fault::Missing, detail).into())
            }
        }
    }
}

/// Names and values from a query or a form, of which a handler takes what it knows.
#[derive(Clone, Debug, Default)]
pub struct Pairs(pub Vec<(String, String)>);

impl<S: Sync> FromRequestParts<S> for Pairs {
    type Rejection = ProblemDetails;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Reply<Self> {
        let pairs = serde_urlencoded::from_str(parts.uri.query().unwrap_or_default());
        Ok(Self(
            pairs.map_err(|error| Refusal::new(Fault::Unreadable, error))?,
        ))
    }
}

impl Pairs {
    /// Takes out the pairs whose name is `wanted`.
    pub fn take(&mut self, wanted: impl Fn(&str) -> bool) -> Self {
        Self(self.0.extract_if(.., |(name, _)| wanted(name)).collect())
    }

    /// Takes out the pairs whose name starts with `prefix`, and drops that from their names.
    pub fn take_under(&mut self, prefix: &str) -> Self {
        let mut taken = self.take(|name| name.starts_with(prefix));
        taken
            .0
            .iter_mut()
            .for_each(|(name, _)| name.replace_range(..prefix.len(), ""));
        taken
    }

    /// Takes out the pairs that say how to read a file.
    pub fn take_table_options(&mut self) -> Self {
        self.take(|name| table::Options::NAMES.contains(&name))
    }

    /// Sets every pair as one of `options`.
    pub fn set_on(&self, mut options: table::Options) -> Result<table::Options, Refusal> {
        for (name, text) in &self.0 {
            if !options
                .set(name, text)
                .map_err(|error| Refusal::from(error).in_parameter(name))?
            {
                let known = table::Options::NAMES.join(", ");
                return Err(refuse(
                    name,
                    format!("unknown option `{name}`, expected one of {known}"),
                ));
            }
        }
        Ok(options)
    }

    /// Reads all the pairs as a struct.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, Refusal> {
        let query = serde_urlencoded::to_string(&self.0).unwrap_or_default();
        let reader = serde_urlencoded::Deserializer::new(form_urlencoded::parse(query.as_bytes()));
        serde_path_to_error::deserialize(reader).map_err(|error| match error.path().iter().next() {
            Some(name) => refuse(&name.to_string(), &error),
            None => Refusal::new(Fault::Invalid, error.inner()),
        })
    }

    /// Refuses any pair that is left.
    pub fn finish(&self) -> Result<(), Refusal> {
        match self.0.first() {
            Some((name, _)) => Err(refuse(
                name,
                format!("this request takes no parameter `{name}`"),
            )),
            None => Ok(()),
        }
    }
}

/// A parameter breaks a rule.
pub fn refuse(parameter: &str, detail: impl std::fmt::Display) -> Refusal {
    Refusal::new(Fault::Invalid, detail).in_parameter(parameter)
}

/// The whole query, as a struct that denies unknown fields.
pub struct Parameters<T>(pub T);

impl<S: Sync, T: DeserializeOwned> FromRequestParts<S> for Parameters<T> {
    type Rejection = ProblemDetails;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        Ok(Self(
            Pairs::from_request_parts(parts, state).await?.parse()?,
        ))
    }
}

/// For a route that takes no query.
pub struct NoParameters;

impl<S: Sync> FromRequestParts<S> for NoParameters {
    type Rejection = ProblemDetails;

    async fn from_request_parts(parts: &mut Parts, state: &S) -> Reply<Self> {
        Pairs::from_request_parts(parts, state).await?.finish()?;
        Ok(Self)
    }
}

/// The one value of `stale`.
#[derive(Clone, Copy, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Stale {
    Ok,
}

impl Stale {
    pub fn freshness(stale: Option<Self>) -> Freshness {
        stale.map_or(Freshness::Current, |Self::Ok| Freshness::Last)
    }
}

/// Describes the options for reading a file in the OpenAPI document.
pub struct TableOptions;

impl IntoParams for TableOptions {
    fn into_params(_: impl Fn() -> Option<ParameterIn>) -> Vec<Parameter> {
        let describe = |name| match name {
            "axes" => "For a file: the columns of coordinates, by name or number, as `a,b`.",
            "value" => "For a file: the column of values. For a tell with no body: the reading.",
            "outcome" => "For a file whose headings name no outcome: the one that it is of.",
            "sheet" => "For a workbook: the sheet.",
            "block" => "For a file with several tables: a number from 1, `last` or `all`.",
            "where" => "For a file: keep the rows that match `column:value`.",
            "missing" => "For a file: a filler that stands for no value.",
            "sample" => "For a series' history: the column that names each row's sample.",
            _ => {
                "For a file that can be read in two ways: one of the choices that its refusal lists."
            }
        };
        let parameter = |name| {
            ParameterBuilder::new()
                .name(name)
                .parameter_in(ParameterIn::Query)
                .description(Some(describe(name)))
                .schema(Some(String::schema()))
                .build()
        };
        table::Options::NAMES.map(parameter).into()
    }
}
