//! One sample of a history: what was measured of it, and nothing that was predicted.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::campaign::prior::unless_empty;
use crate::campaign::settings::check_name;
use crate::campaign::{Campaign, Figures, PriorTable, Refusal, Sought, Summary, limits};
use crate::domain::{Coordinate, Points};
use crate::level_set::Verdict;
use crate::model::{Layout, PriorData};

/// A sample with its readings.
#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Sample {
    /// All but its readings.
    pub outline: SampleOutline,
    /// Its readings. Only a campaign's sample can be without any.
    pub table: Option<PriorTable>,
}

/// A sample in brief.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SampleOutline {
    /// Its id, which for a campaign's sample is the campaign's.
    pub id: Uuid,
    /// A name for people.
    pub name: Option<String>,
    /// When it was uploaded, or its campaign was created.
    pub created_at: Timestamp,
    /// How many readings it has.
    pub readings: usize,
    /// Whether the user keeps it from being learned from.
    pub excluded: bool,
    /// What its campaign found; none if it was uploaded.
    pub figures: Option<SampleFigures>,
}

/// The answer for one sample.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct SampleFigures {
    /// The share of the map that is in the target set.
    pub share: Option<f64>,
    /// A 90% interval for that share.
    pub share_interval: Option<[f64; 2]>,
    /// Whether the share meets `require`, once that is sure.
    pub verdict: Option<Verdict>,
    /// Whether it is unlike the series' other samples, once there are enough to tell.
    pub unusual: Option<bool>,
}

impl Sample {
    /// A sample that was measured elsewhere.
    pub fn uploaded(id: Uuid, name: Option<String>, table: PriorTable, now: Timestamp) -> Self {
        let outline = SampleOutline {
            id,
            name,
            created_at: now,
            readings: table.values.len(),
            excluded: false,
            figures: None,
        };
        let table = Some(table);
        Self { outline, table }
    }

    /// The sample that a campaign has measured, with the figures of its last `summary`.
    pub fn measured(campaign: &Campaign, created_at: Timestamp, summary: Option<&Summary>) -> Self {
        let figures = match summary.map(|summary| &summary.figures) {
            Some(Figures::LevelSet(found)) => SampleFigures {
                share: Some(found.target_share),
                share_interval: found.target_share_interval,
                verdict: found.verdict,
                unusual: found.unusual,
            },
            Some(Figures::Calibration(_)) | None => SampleFigures::default(),
        };
        let outline = SampleOutline {
            id: campaign.id(),
            name: campaign.definition().settings().name.clone(),
            created_at,
            readings: campaign.readings().count(),
            excluded: false,
            figures: Some(figures),
        };
        let table = campaign.measured_table().ok();
        Self { outline, table }
    }

    /// The coordinates of its readings, by axis.
    pub fn points(&self) -> IndexMap<String, Vec<Coordinate>> {
        let axes = self.table.iter().flat_map(|table| &table.axes);
        axes.map(|axis| (axis.name.clone(), axis.coordinates().cloned().collect()))
            .collect()
    }

    /// The value of each reading.
    pub fn values(&self) -> &[f64] {
        self.table.as_ref().map_or(&[], |table| &table.values)
    }

    /// The noise of each reading where it was given, or nothing if it never was.
    pub fn sds(&self) -> &[Option<f64>] {
        self.table.as_ref().map_or(&[], |table| &table.sds)
    }

    /// Checks what holds of a sample in any series.
    fn check(&self) -> Result<(), Refusal> {
        check_name("/name", self.outline.name.as_deref())?;
        if self.outline.readings != self.values().len() {
            return Err(Refusal::invalid("", "it miscounts its readings"));
        }
        let Some(table) = &self.table else {
            return Ok(());
        };
        if table.values.len() > limits::SITES {
            let detail = format!("a sample may have at most {} readings", limits::SITES);
            return Err(Refusal::too_large("", detail));
        }
        if !matches!(table.layout, Layout::Grid | Layout::Scattered) {
            return Err(Refusal::invalid("", "a sample holds only measured values"));
        }
        table.check()
    }
}

/// Checks the samples of the list at `pointer`, and the readings of each by a further `rule`.
pub(super) fn check_each(
    samples: &[Sample],
    pointer: &str,
    mut rule: impl FnMut(&PriorTable) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    samples.iter().enumerate().try_for_each(|(index, sample)| {
        let checked = (sample.check()).and_then(|()| sample.table.iter().try_for_each(&mut rule));
        checked.map_err(|mut refusal| {
            let name = sample.outline.name.as_ref();
            let named =
                name.map_or_else(|| (index + 1).to_string(), |name| format!("`{name:.60}`"));
            refusal.detail = format!("sample {named}: {}", refusal.detail);
            refusal.within(&format!("{pointer}/{index}"))
        })
    })
}

impl Campaign {
    /// Its readings as a sample's, unless it has none that a series could learn from.
    pub fn measured_table(&self) -> Result<PriorTable, Refusal> {
        super::level_set_of(self.definition()).map_err(|refusal| Refusal::invalid("", refusal))?;
        let (readings, axes) = (self.model_readings(), self.domain().axes());
        if readings.is_empty() {
            let detail = format!("campaign {} has no readings", self.id());
            return Err(Refusal::invalid("", detail));
        }
        let sought = self.definition().settings().sought();
        let of_outcome = |(outcome, (name, _)): (usize, (&str, _))| {
            let own = readings
                .iter()
                .filter_map(|reading| Some((reading, reading.value.0[outcome]?)));
            let (readings, values): (Vec<_>, Vec<_>) = own.unzip();
            let points =
                Points::from_rows(axes.len(), readings.iter().map(|reading| &reading.point));
            let data = PriorData {
                limits: unless_empty(values.iter().map(|value| value.beyond()).collect()),
                sds: unless_empty(readings.iter().map(|reading| reading.sd).collect()),
                ..PriorData::new(
                    Layout::Scattered,
                    points,
                    values.iter().map(|value| value.number()).collect(),
                )
            };
            (name.to_owned(), data)
        };
        let parts = sought
            .into_iter()
            .flat_map(Sought::iter)
            .enumerate()
            .map(of_outcome);
        Ok(PriorTable::of_outcomes(parts.collect(), axes))
    }
}
