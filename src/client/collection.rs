//! Lists that come in pages, and finding one item of them by name.

use serde::Deserialize;
use serde::de::DeserializeOwned;
use uuid::Uuid;

use super::{Client, Error, Request};

const PAGE_SIZE: usize = 1000;

/// The things that a person may name.
#[derive(Clone, Copy, Debug)]
pub enum Collection {
    /// A server's campaigns.
    Campaigns,
    /// A server's series.
    Series,
    /// The samples of one series.
    Samples,
}

impl Collection {
    pub(super) fn one(self) -> &'static str {
        match self {
            Self::Campaigns => "campaign",
            Self::Series => "series",
            Self::Samples => "sample",
        }
    }

    pub(super) fn many(self) -> &'static str {
        match self {
            Self::Campaigns => "campaigns",
            Self::Series => "series",
            Self::Samples => "samples",
        }
    }

    /// The id that a person means by an id, or by a name that only one of `all` has.
    pub(super) fn find(
        self,
        id_or_name: &str,
        all: impl FnOnce() -> Result<Vec<Named>, Error>,
    ) -> Result<Uuid, Error> {
        if let Ok(id) = id_or_name.trim().parse() {
            return Ok(id);
        }
        let ids: Vec<_> = (all()?.into_iter())
            .filter(|item| item.name.as_deref() == Some(id_or_name))
            .map(|item| item.id)
            .collect();
        match ids[..] {
            [id] => Ok(id),
            [] => Err(Error::UnknownName(self, id_or_name.to_owned())),
            _ => Err(Error::SharedName(self, id_or_name.to_owned(), ids)),
        }
    }
}

/// What narrows a list of campaigns or series. The default leaves it whole.
#[derive(Debug, Default, PartialEq)]
pub struct Search {
    /// A part of the name.
    pub name: Option<String>,
    /// Tags that must all be there.
    pub tags: Vec<String>,
    /// The series that a campaign must be of.
    pub series: Option<Uuid>,
}

impl Search {
    pub(super) fn named(name: &str) -> Self {
        Self {
            name: Some(name.to_owned()),
            ..Self::default()
        }
    }

    pub(super) fn narrow(&self, list: Request) -> Request {
        let tags = (!self.tags.is_empty()).then(|| self.tags.join(","));
        list.query("name", &self.name)
            .query("tag", tags)
            .query("series", self.series)
    }
}

#[derive(Deserialize)]
pub(super) struct Named {
    id: Uuid,
    name: Option<String>,
}

#[derive(Deserialize)]
struct Page<Item> {
    items: Vec<Item>,
    next: Option<String>,
}

impl Client {
    /// The items on every page of a `list`.
    pub(super) fn all<Item: DeserializeOwned>(
        &self,
        list: impl Fn() -> Request,
    ) -> Result<Vec<Item>, Error> {
        let (mut items, mut after) = (Vec::new(), None);
        loop {
            let request = list().query("limit", [PAGE_SIZE]).query("after", after);
            let page: Page<Item> = self.send(&request)?.json()?;
            items.extend(page.items);
            after = page.next;
            if after.is_none() {
                return Ok(items);
            }
        }
    }
}
