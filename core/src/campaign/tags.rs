//! Tags, and the search for campaigns and series by tag and name.

use serde::Serialize;

use super::json::Capped;
use super::refusal::require;
use super::{Refusal, Settings, limits};

/// Words by which campaigns are grouped. None is blank, and no two differ only in letter case.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct Tags(Vec<String>);

impl Tags {
    /// Trims each, and leaves out blanks and repeats.
    pub(super) fn new(given: Capped<String, { limits::TAGS }>) -> Result<Self, Refusal> {
        let given = given.items().map_err(|refusal| refusal.within("/tags"))?;
        let mut tags = Self::default();
        for (index, tag) in given.iter().map(|tag| tag.trim()).enumerate() {
            let pointer = format!("/tags/{index}");
            require(
                tag.chars().count() <= limits::TAG_LENGTH,
                &pointer,
                &format!("a tag may have at most {} characters", limits::TAG_LENGTH),
            )?;
            require(
                !tag.contains(SEPARATOR),
                &pointer,
                "a tag cannot hold a comma, which parts one tag from the next",
            )?;
            if !tag.is_empty() && !tags.has(tag) {
                tags.0.push(tag.to_owned());
            }
        }
        Ok(tags)
    }

    /// Whether there is none.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    fn has(&self, tag: &str) -> bool {
        let tag = tag.to_lowercase();
        self.0.iter().any(|own| own.to_lowercase() == tag)
    }
}

const SEPARATOR: char = ',';

/// The tags in a line such as `lot 7, oxide`.
pub(super) fn listed_in(text: &str) -> impl Iterator<Item = &str> {
    (text.split(SEPARATOR).map(str::trim)).filter(|tag| !tag.is_empty())
}

/// Which campaigns or series are wanted. Letter case counts for nothing.
#[derive(Debug, Default)]
pub struct Search {
    part_of_name: String,
    tags: Vec<String>,
}

impl Search {
    /// Those that have `part_of_name`, and all the `tags` that commas part. Blanks ask for nothing.
    pub fn new(part_of_name: &str, tags: &str) -> Self {
        Self {
            part_of_name: part_of_name.trim().to_lowercase(),
            tags: listed_in(tags).map(str::to_owned).collect(),
        }
    }

    /// Whether the one with these settings is wanted.
    pub fn finds(&self, settings: &Settings) -> bool {
        let name = settings.name.as_deref().unwrap_or_default().to_lowercase();
        name.contains(&self.part_of_name) && self.tags.iter().all(|tag| settings.tags.has(tag))
    }
}
