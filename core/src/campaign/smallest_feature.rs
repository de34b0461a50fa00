//! The size of the smallest feature that a campaign must not miss.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::json::pointer_to;
use super::{Refusal, limits};
use crate::domain::Axis;

/// A width, in the units of the axes.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(
    untagged,
    expecting = "expected a width, or one an axis such as {\"x\": 5, \"y\": 20}"
)]
pub enum SmallestFeature {
    /// The same along every numeric axis.
    Round(f64),
    /// By axis name. A feature is taken to span the whole of an axis that is left out.
    ByAxis(IndexMap<String, f64>),
}

impl SmallestFeature {
    /// A width for each of `axes`.
    pub(super) fn by_axis(&self, axes: &[Axis]) -> Result<Vec<f64>, Refusal> {
        let numeric = || {
            axes.iter()
                .filter(|axis| !axis.is_category())
                .map(Axis::name)
        };
        let given = match self {
            Self::Round(width) => return Ok(vec![checked("", *width)?; axes.len()]),
            Self::ByAxis(given) => given,
        };
        let stray = given.keys().find(|name| numeric().all(|own| own != *name));
        if given.is_empty() || stray.is_some() {
            let names = numeric().collect::<Vec<_>>().join(", ");
            let detail = format!("smallest_feature takes widths along the numeric axes: {names}");
            let pointer = stray.map(|name| pointer_to(name)).unwrap_or_default();
            return Err(Refusal::invalid(&pointer, detail));
        }
        let width = |axis: &Axis| match given.get(axis.name()) {
            Some(&width) => checked(&pointer_to(axis.name()), width),
            None => Ok(f64::INFINITY),
        };
        axes.iter().map(width).collect()
    }
}

fn checked(pointer: &str, width: f64) -> Result<f64, Refusal> {
    if (limits::VALUE.recip()..=limits::VALUE).contains(&width) {
        return Ok(width);
    }
    let detail = format!("smallest_feature must be a width above 0, not {width:?}");
    Err(Refusal::invalid(pointer, detail))
}
