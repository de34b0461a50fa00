//! Lists, a page at a time.

use std::str::FromStr;

use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::query::{Pairs, refuse};
use strandline_core::campaign::{Refusal, Search};

const DEFAULT_LIMIT: usize = 100;
const LARGEST_LIMIT: usize = 10_000;

/// Part of a list.
#[derive(Serialize, ToSchema)]
pub struct Page<Item> {
    items: Vec<Item>,
    /// What to send as `after` for the next page; null on the last.
    next: Option<String>,
}

/// Which part of a list is wanted.
#[derive(Default, Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Paging {
    /// The most items to return.
    #[param(default = 100, minimum = 1, maximum = 10000)]
    limit: Option<usize>,
    /// The `next` of the page before.
    after: Option<String>,
}

/// Which campaigns or series are wanted.
#[derive(Deserialize, IntoParams)]
#[serde(deny_unknown_fields)]
#[into_params(parameter_in = Query)]
pub struct Narrowing {
    /// A part of the name, in any letter case.
    name: Option<String>,
    /// A tag that it must have, in any letter case, or several with commas between them.
    tag: Option<String>,
}

impl Narrowing {
    /// Takes `name` and `tag` out of a query.
    pub fn take_from(pairs: &mut Pairs) -> Result<Search, Refusal> {
        let Self { name, tag } = pairs.take(|name| name == "name" || name == "tag").parse()?;
        Ok(Search::new(
            &name.unwrap_or_default(),
            &tag.unwrap_or_default(),
        ))
    }
}

impl Paging {
    /// Takes `limit` and `after` out of a query.
    pub fn take_from(pairs: &mut Pairs) -> Result<Self, Refusal> {
        pairs
            .take(|name| name == "limit" || name == "after")
            .parse()
    }

    /// How many items to fetch: one more than fit, to learn whether a page follows.
    pub fn fetch_count(&self) -> Result<usize, Refusal> {
        match self.limit.unwrap_or(DEFAULT_LIMIT) {
            limit @ 1..=LARGEST_LIMIT => Ok(limit + 1),
            _ => Err(refuse(
                "limit",
                format!("limit must be from 1 to {LARGEST_LIMIT}"),
            )),
        }
    }

    /// The most rows of a table, which is whole unless a limit is given.
    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(usize::MAX)
    }

    pub fn after<Cursor: FromStr>(&self) -> Result<Option<Cursor>, Refusal> {
        self.after
            .as_deref()
            .map(str::parse)
            .transpose()
            .map_err(|_| unknown_cursor())
    }

    /// The page that starts with the first of `fetched`.
    pub fn page<Item, Cursor: ToString>(
        &self,
        fetched: impl IntoIterator<Item = Item>,
        cursor: impl Fn(&Item) -> Cursor,
    ) -> Result<Page<Item>, Refusal> {
        let count = self.fetch_count()?;
        let mut items: Vec<_> = fetched.into_iter().take(count).collect();
        let has_more = items.len() == count;
        items.truncate(count - 1);
        let next = items
            .last()
            .filter(|_| has_more)
            .map(|last| cursor(last).to_string());
        Ok(Page { items, next })
    }

    /// What follows the cursor in a whole list.
    pub fn skip<Item, Cursor: FromStr + PartialEq>(
        &self,
        mut all: impl Iterator<Item = Item>,
        cursor: impl Fn(&Item) -> Cursor,
    ) -> Result<impl Iterator<Item = Item>, Refusal> {
        if let Some(after) = self.after::<Cursor>()? {
            all.find(|item| cursor(item) == after)
                .ok_or_else(unknown_cursor)?;
        }
        Ok(all)
    }
}

fn unknown_cursor() -> Refusal {
    refuse(
        "after",
        "after must be the `next` of an earlier page of this list",
    )
}
