//! Describes a series in the OpenAPI document, by how it differs from a campaign.

use std::borrow::Cow;

use utoipa::openapi::{RefOr, Schema};
use utoipa::{PartialSchema, ToSchema};

use strandline_core::campaign::{Goal, LevelSetDraft, Settings};

/// A new series. A campaign's description allows no further field, so `allOf` could not add one to it.
pub struct DraftSchema;

impl PartialSchema for DraftSchema {
    fn schema() -> RefOr<Schema> {
        let mut schema = LevelSetDraft::schema();
        if let RefOr::T(Schema::Object(draft)) = &mut schema {
            let description = "A level set campaign's description, with `history` in place of `priors`. \
                It needs a `domain` or a sample. The acquisition is `auto` unless another is named.";
            draft.description = Some(description.to_owned());
            let samples = draft.properties.shift_remove("priors");
            draft
                .properties
                .extend(samples.map(|list| ("history".to_owned(), list)));
        }
        schema
    }
}

impl ToSchema for DraftSchema {
    fn name() -> Cow<'static, str> {
        "SeriesDraft".into()
    }
}

/// A campaign's settings, whose goal can only be the first kind: a level set.
pub struct SettingsSchema;

impl PartialSchema for SettingsSchema {
    fn schema() -> RefOr<Schema> {
        let mut schema = Settings::schema();
        if let RefOr::T(Schema::AllOf(settings)) = &mut schema
            && let RefOr::T(Schema::OneOf(mut kinds)) = Goal::schema()
            && let RefOr::T(Schema::AllOf(level_set)) = kinds.items.swap_remove(0)
        {
            settings.description = Some("What a series' campaigns share.".to_owned());
            settings.items.splice(..1, level_set.items);
        }
        schema
    }
}

impl ToSchema for SettingsSchema {
    fn name() -> Cow<'static, str> {
        "SeriesSettings".into()
    }
}
