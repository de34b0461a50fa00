//! What an instrument can say of one point: a number, a limit that it lies beyond, or pass or fail.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

/// A limit is kept as it was spelt up to this many bytes, which hold any number in full.
const LONGEST_SPELLING: usize = 40;
const PASSES: [&str; 6] = ["true", "p", "pass", "passed", "y", "yes"];
const FAILS: [&str; 6] = ["false", "f", "fail", "failed", "n", "no"];

/// What was read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Value {
    /// A number.
    Number(f64),
    /// Only that the number lies beyond a limit, as in `<5`.
    Limit(Beyond, f64),
    /// Whether a trial passed.
    Passed(bool),
}

/// The side of a limit on which a value lies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Beyond {
    /// Under it.
    Below,
    /// Over it.
    Above,
}

/// A value with the spelling in which it was told, so that `<0.50` comes back as that.
#[derive(Clone, Debug)]
pub struct Written {
    value: Value,
    spelling: Option<Arc<str>>,
}

/// Text that is none of the values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(r#"expected a finite number, a limit such as "<5" or ">100", or true or false"#)]
pub struct NotAValue;

impl Beyond {
    /// One for above, and minus one for below.
    pub fn sign(self) -> f64 {
        match self {
            Self::Below => -1.0,
            Self::Above => 1.0,
        }
    }

    /// The side that `text` begins by naming, and the rest of it.
    pub fn split_from(text: &str) -> Option<(Self, &str)> {
        let below = text.strip_prefix(['<', '≤', '＜']);
        let (side, rest) = match below {
            Some(rest) => (Self::Below, rest),
            None => (Self::Above, text.strip_prefix(['>', '≥', '＞'])?),
        };
        Some((side, rest.strip_prefix('=').unwrap_or(rest).trim_start()))
    }
}

impl Value {
    /// A number, which is only a limit if it has a side.
    pub fn new(number: f64, beyond: Option<Beyond>) -> Self {
        beyond.map_or(Self::Number(number), |side| Self::Limit(side, number))
    }

    /// Reads a word for a pass or a fail, in any case.
    pub fn of_word(word: &str) -> Option<Self> {
        let is_among = |words: [&str; 6]| words.iter().any(|one| one.eq_ignore_ascii_case(word));
        (is_among(PASSES) || is_among(FAILS)).then(|| Self::Passed(is_among(PASSES)))
    }

    /// The number in it: a limit's own, 1 for a pass and 0 for a fail.
    pub fn number(self) -> f64 {
        match self {
            Self::Number(number) | Self::Limit(_, number) => number,
            Self::Passed(passed) => passed.into(),
        }
    }

    /// The side of that number on which it lies, if it is a limit.
    pub fn beyond(self) -> Option<Beyond> {
        match self {
            Self::Limit(side, _) => Some(side),
            Self::Number(_) | Self::Passed(_) => None,
        }
    }
}

impl Written {
    /// What it says.
    pub fn value(&self) -> Value {
        self.value
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(passed: bool) -> Self {
        Self::Passed(passed)
    }
}

impl<V: Into<Value>> From<V> for Written {
    fn from(value: V) -> Self {
        Self {
            value: value.into(),
            spelling: None,
        }
    }
}

impl PartialEq for Written {
    fn eq(&self, other: &Self) -> bool {
        self.value == other.value
    }
}

impl FromStr for Written {
    type Err = NotAValue;

    fn from_str(text: &str) -> Result<Self, NotAValue> {
        let text = text.trim();
        if let Some(passed) = Value::of_word(text) {
            return Ok(passed.into());
        }
        let (side, digits) = Beyond::split_from(text).unzip();
        let number = digits.unwrap_or(text).parse().ok();
        let number = number.filter(|number: &f64| number.is_finite());
        Ok(Self {
            value: Value::new(number.ok_or(NotAValue)?, side),
            spelling: (side.is_some() && text.len() <= LONGEST_SPELLING).then(|| text.into()),
        })
    }
}

impl fmt::Display for Value {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Number(number) => write!(formatter, "{number}"),
            Self::Limit(Beyond::Below, limit) => write!(formatter, "<{limit}"),
            Self::Limit(Beyond::Above, limit) => write!(formatter, ">{limit}"),
            Self::Passed(true) => formatter.write_str("pass"),
            Self::Passed(false) => formatter.write_str("fail"),
        }
    }
}

impl fmt::Display for Written {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match &self.spelling {
            Some(spelling) => formatter.write_str(spelling),
            None => self.value.fmt(formatter),
        }
    }
}

impl Serialize for Written {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.value {
            Value::Number(number) => serializer.serialize_f64(number),
            Value::Limit(..) => serializer.collect_str(self),
            Value::Passed(passed) => serializer.serialize_bool(passed),
        }
    }
}

impl<'de> Deserialize<'de> for Written {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Visitor)
    }
}

struct Visitor;

impl de::Visitor<'_> for Visitor {
    type Value = Written;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(r#"a number, a limit such as "<5", or true or false"#)
    }

    fn visit_bool<E>(self, passed: bool) -> Result<Written, E> {
        Ok(passed.into())
    }

    fn visit_f64<E>(self, number: f64) -> Result<Written, E> {
        Ok(number.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Written, E> {
        Ok((number as f64).into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Written, E> {
        Ok((number as f64).into())
    }

    /// A number in quotes is refused, as it is everywhere else in a document.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<Written, E> {
        let written = text.parse::<Written>().ok();
        let written = written.filter(|written| !matches!(written.value, Value::Number(_)));
        written.ok_or_else(|| E::custom(NotAValue))
    }
}

#[cfg(feature = "schema")]
impl utoipa::PartialSchema for Written {
    fn schema() -> utoipa::openapi::RefOr<utoipa::openapi::Schema> {
        use utoipa::openapi::{ObjectBuilder, OneOfBuilder, Type};
        let of = |kind: Type| ObjectBuilder::new().schema_type(kind);
        let about = r#"A number, a limit such as `"<5"` or `">100"`, or `true` for a pass and `false` for a fail."#;
        let forms = OneOfBuilder::new()
            .item(of(Type::Number))
            .item(of(Type::String))
            .item(of(Type::Boolean));
        forms.description(Some(about)).into()
    }
}

#[cfg(feature = "schema")]
impl utoipa::ToSchema for Written {
    fn name() -> std::borrow::Cow<'static, str> {
        "Reading".into()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json, to_value};

    use super::*;

    #[test]
    fn each_kind_comes_back_as_it_was_told() {
        let below = Value::Limit(Beyond::Below, 0.5);
        for (told, value) in [
            (json!(2.5), Value::Number(2.5)),
            (json!(false), Value::Passed(false)),
            (json!("<0.50"), below),
            (json!("≤ 5e-1"), below),
            (json!(">=-3"), Value::Limit(Beyond::Above, -3.0)),
        ] {
            let written: Written = from_value(told.clone()).unwrap();
            assert_eq!((written.value(), to_value(written).unwrap()), (value, told));
        }
    }

    #[test]
    fn words_are_read_in_any_case() {
        let read = |text: &str| text.parse::<Written>().unwrap().value();
        assert_eq!(
            [" PASS ", "p", "Yes", "F", "no", "1"].map(read),
            [true, true, true, false, false]
                .map(Value::Passed)
                .into_iter()
                .chain([Value::Number(1.0)])
                .collect::<Vec<_>>()[..]
        );
    }

    #[test]
    fn text_that_names_no_limit_is_refused() {
        for told in ["<", "<LOD", "<inf", "<<5", "5<", "nan", "5", ""] {
            assert!(from_value::<Written>(json!(told)).is_err(), "{told}");
        }
    }
}
