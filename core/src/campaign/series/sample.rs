//! One sample of a history: what was measured of it, and nothing that was predicted.

use indexmap::IndexMap;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use uuid::Uuid;

use crate::campaign::prior::unless_empty;
use crate::campaign::settings::check_name;
use crate::campaign::{Campaign, Figures, PriorTable, Refusal, Settings, Sought, Summary, limits};
use crate::domain::{Coordinate, Points};
use crate::level_set::Verdict;
use crate::model::{Layout, PriorData};
use crate::series::group;
use crate::value::{Value, Written};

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
    /// How many readings it has. The values of several outcomes at one point are one.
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

/// A sample's readings, in columns of equal length.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
pub struct SampleColumns {
    /// Each axis's coordinates.
    points: IndexMap<String, Vec<Coordinate>>,
    values: SampleValues,
    /// Each reading's own noise; null if none has any.
    sds: Option<Vec<Option<f64>>>,
}

/// The value of each reading, or by name those of each outcome.
#[derive(Debug, Serialize)]
#[cfg_attr(feature = "schema", derive(utoipa::ToSchema))]
#[serde(untagged)]
pub enum SampleValues {
    /// Of the one outcome.
    One(Vec<Written>),
    /// Null where a reading lacks that outcome.
    Several(IndexMap<String, Vec<Option<Written>>>),
}

impl PriorTable {
    /// For each value, the number of the reading that it is a part of.
    fn reading_places(&self) -> Vec<usize> {
        let Some(outcomes) = &self.outcomes else {
            return (0..self.values.len()).collect();
        };
        let point = |row: usize| Vec::from_iter(self.axes.iter().map(|axis| axis.rows[row]));
        group(
            outcomes
                .rows
                .iter()
                .enumerate()
                .map(|(row, &outcome)| (outcome as usize, point(row))),
        )
    }

    pub(super) fn reading_count(&self) -> usize {
        self.reading_places()
            .into_iter()
            .max()
            .map_or(0, |last| last + 1)
    }

    fn columns(&self, by_name: bool) -> SampleColumns {
        let (places, mut firsts) = (self.reading_places(), Vec::new());
        for (row, &place) in places.iter().enumerate() {
            if place == firsts.len() {
                firsts.push(row);
            }
        }
        let value = |row: usize| {
            Written::from(Value::new(
                self.values[row],
                self.limits.get(row).copied().flatten(),
            ))
        };
        let values = match self
            .outcomes
            .as_ref()
            .filter(|names| by_name || names.levels.len() > 1)
        {
            None => SampleValues::One((0..places.len()).map(value).collect()),
            Some(names) => {
                let mut columns = vec![vec![None; firsts.len()]; names.levels.len()];
                for (row, (&outcome, &place)) in names.rows.iter().zip(&places).enumerate() {
                    columns[outcome as usize][place] = Some(value(row));
                }
                SampleValues::Several(self.outcome_names().into_iter().zip(columns).collect())
            }
        };
        let points = self.axes.iter().map(|axis| {
            let coordinates = firsts
                .iter()
                .map(|&row| axis.levels[axis.rows[row] as usize].clone());
            (axis.name.clone(), coordinates.collect())
        });
        SampleColumns {
            points: points.collect(),
            values,
            sds: (!self.sds.is_empty()).then(|| firsts.iter().map(|&row| self.sds[row]).collect()),
        }
    }
}

impl Sample {
    /// A sample that was measured elsewhere.
    pub fn uploaded(id: Uuid, name: Option<String>, table: PriorTable, now: Timestamp) -> Self {
        let outline = SampleOutline {
            id,
            name,
            created_at: now,
            readings: table.reading_count(),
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
        let table = campaign.measured_table().ok();
        let outline = SampleOutline {
            id: campaign.id(),
            name: campaign.definition().settings().name.clone(),
            created_at,
            readings: table.as_ref().map_or(0, PriorTable::reading_count),
            excluded: false,
            figures: Some(figures),
        };
        Self { outline, table }
    }

    /// Its readings. In a series whose `settings` have several outcomes, even one alone is named.
    pub fn columns(&self, settings: &Settings) -> SampleColumns {
        let by_name = settings
            .sought()
            .is_some_and(|sought| sought.only().is_none());
        let none = || SampleColumns {
            points: IndexMap::new(),
            values: SampleValues::One(Vec::new()),
            sds: None,
        };
        self.table
            .as_ref()
            .map_or_else(none, |table| table.columns(by_name))
    }

    /// Checks what holds of a sample in any series.
    fn check(&self) -> Result<(), Refusal> {
        check_name("/name", self.outline.name.as_deref())?;
        if self.outline.readings > limits::SITES {
            let detail = format!("a sample may have at most {} readings", limits::SITES);
            return Err(Refusal::too_large("", detail));
        }
        if let Some(table) = &self.table {
            if !matches!(table.layout, Layout::Grid | Layout::Scattered) {
                return Err(Refusal::invalid("", "a sample holds only measured values"));
            }
            table.check()?;
        }
        if self.outline.readings != self.table.as_ref().map_or(0, PriorTable::reading_count) {
            return Err(Refusal::invalid("", "it miscounts its readings"));
        }
        Ok(())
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
