//! Reads users' JSON, so that every fault is named by its pointer.

use std::fmt;
use std::io::{self, Write};
use std::marker::PhantomData;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};
use serde_path_to_error::Segment;

use super::{Fault, Refusal};

/// Parses a JSON object.
pub fn parse<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Refusal> {
    let bytes = content(bytes);
    // serde would take an array's items for a struct's fields, in order.
    if bytes.starts_with(b"[") && serde_json::from_slice::<IgnoredAny>(bytes).is_ok() {
        return Err(Refusal::invalid(
            "",
            "expected a JSON object, and found an array",
        ));
    }
    serde_json::from_slice(bytes).map_err(|error| explain::<T>(bytes, &error))
}

/// A body without the white space around it, or the byte order mark that Windows puts first.
pub fn content(bytes: &[u8]) -> &[u8] {
    bytes
        .strip_prefix("\u{feff}".as_bytes())
        .unwrap_or(bytes)
        .trim_ascii()
}

/// Reads a faulty document again to find the place: tracking it would slow every good one.
fn explain<'a, T: Deserialize<'a>>(bytes: &'a [u8], error: &serde_json::Error) -> Refusal {
    let message = error.to_string();
    let cause = message
        .rsplit_once(" at line ")
        .map_or(message.as_str(), |(cause, _)| cause);
    let mut reader = serde_json::Deserializer::from_slice(bytes);
    let pointer = match serde_path_to_error::deserialize::<_, T>(&mut reader) {
        Ok(_) => String::new(),
        Err(error) => error.path().iter().filter_map(step).collect(),
    };
    match serde_json::from_slice::<IgnoredAny>(bytes) {
        Ok(_) if pointer.is_empty() => Refusal::invalid("", cause),
        Ok(_) => Refusal::invalid(&pointer, format!("{pointer}: {cause}")),
        Err(syntax) => {
            let detail = format!("the body is not valid JSON: {syntax}");
            Refusal::new(Fault::Unreadable, detail).within(&pointer)
        }
    }
}

fn step(segment: &Segment) -> Option<String> {
    match segment {
        Segment::Seq { index } => Some(format!("/{index}")),
        Segment::Map { key } | Segment::Enum { variant: key } => Some(pointer_to(key)),
        Segment::Unknown => None,
    }
}

/// How many bytes `record` takes as JSON.
pub(super) fn size(record: &impl Serialize) -> usize {
    struct Counter(usize);
    impl Write for Counter {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0 += bytes.len();
            Ok(bytes.len())
        }
        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut counter = Counter(0);
    serde_json::to_writer(&mut counter, record).expect("every key in a record is text");
    counter.0
}

/// The pointer to an object's field (RFC 6901).
pub fn pointer_to(field: &str) -> String {
    format!("/{}", field.replace('~', "~0").replace('/', "~1"))
}

/// For `#[serde(default, deserialize_with)]`: tells a field that is null from one that is absent.
pub(super) fn present<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// A list that keeps at most `LIMIT` items, so that it cannot fill memory before it is refused.
#[derive(Clone, Debug)]
pub struct Capped<T, const LIMIT: usize>(Result<Vec<T>, Refusal>);

impl<T, const LIMIT: usize> Capped<T, LIMIT> {
    /// Its items, unless there were too many.
    pub fn items(self) -> Result<Vec<T>, Refusal> {
        self.0
    }
}

impl<T, const LIMIT: usize> From<Vec<T>> for Capped<T, LIMIT> {
    /// Items that have passed limits of their own.
    fn from(items: Vec<T>) -> Self {
        Self(Ok(items))
    }
}

impl<T, const LIMIT: usize> Default for Capped<T, LIMIT> {
    fn default() -> Self {
        Self(Ok(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const LIMIT: usize> Deserialize<'de> for Capped<T, LIMIT> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut items = Vec::new();
        let within_limit = for_each_item(deserializer, LIMIT, |item| {
            items.push(item);
            Ok(())
        })?;
        Ok(Self(within_limit.map(|()| items)))
    }
}

/// Hands each item of a list to `take`, without holding the list. A serde error has no kind, so a
/// list that passes `limit` is read to its end, and refused by the inner result.
pub(super) fn for_each_item<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
    limit: usize,
    take: impl FnMut(T) -> Result<(), String>,
) -> Result<Result<(), Refusal>, D::Error> {
    deserializer.deserialize_seq(Items {
        limit,
        take,
        item: PhantomData,
    })
}

struct Items<T, Take> {
    limit: usize,
    take: Take,
    item: PhantomData<T>,
}

impl<'de, T: Deserialize<'de>, Take: FnMut(T) -> Result<(), String>> Visitor<'de>
    for Items<T, Take>
{
    type Value = Result<(), Refusal>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a list")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self::Value, A::Error> {
        for index in 0..self.limit {
            let Some(item) = list.next_element()? else {
                return Ok(Ok(()));
            };
            (self.take)(item)
                .map_err(|cause| de::Error::custom(format!("item {index}: {cause}")))?;
        }
        let mut within_limit = true;
        while list.next_element::<IgnoredAny>()?.is_some() {
            within_limit = false;
        }
        let detail = || format!("this list may hold at most {} items", self.limit);
        Ok(within_limit
            .then_some(())
            .ok_or_else(|| Refusal::new(Fault::TooLarge, detail())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Debug, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Example {
        #[serde(rename = "a/b")]
        numbers: Capped<f64, 2>,
    }

    fn refusal(text: &str) -> (Fault, Option<String>) {
        let refusal = parse(text.as_bytes())
            .and_then(|example: Example| example.numbers.items())
            .unwrap_err();
        (refusal.fault, refusal.context.pointer)
    }

    #[test]
    fn a_byte_order_mark_is_ignored() {
        let example: Example = parse("\u{feff}{\"a/b\": [1, 2]}".as_bytes()).unwrap();
        assert_eq!(example.numbers.items().unwrap(), [1.0, 2.0]);
    }

    #[test]
    fn a_wrong_type_or_name_is_invalid_at_its_escaped_pointer() {
        assert_eq!(
            refusal(r#"{"a/b": [1, "x"]}"#),
            (Fault::Invalid, Some("/a~1b/1".into()))
        );
        assert_eq!(refusal(r#"{"c": 1}"#), (Fault::Invalid, Some("/c".into())));
    }

    #[test]
    fn a_number_too_large_for_a_float_is_invalid_and_a_bare_nan_is_unreadable() {
        assert_eq!(refusal(r#"{"a/b": [1e999]}"#).0, Fault::Invalid);
        assert_eq!(refusal(r#"{"a/b": [NaN]}"#).0, Fault::Unreadable);
    }

    #[test]
    fn a_list_past_its_cap_is_too_large() {
        assert_eq!(refusal(r#"{"a/b": [1, 2, 3]}"#).0, Fault::TooLarge);
    }
}
