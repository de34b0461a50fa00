//! Settings, observations, suggestions and their rules.
//!
//! This layer is pure: the time and every id that cannot be derived are passed in. A [`Campaign`]
//! is a value, and a tell, an ask or a correction turns one value into the next. What differs
//! between kinds of campaign lies behind [`Goal`] and [`Fit`].

mod archive;
mod ask;
mod axis_fields;
mod calibration_goal;
mod correct;
mod definition;
mod draft;
mod earlier;
mod fields;
mod finding;
mod fitted;
pub mod json;
mod kind;
mod labels;
mod level_set_goal;
pub mod limits;
mod mapping;
mod measurement;
mod observation;
mod outcome;
mod periods;
mod prior;
mod prior_axis;
mod prior_outcomes;
mod prior_spec;
mod projection;
mod redefine;
mod refusal;
mod resting;
mod rounding;
mod samples_upload;
pub mod series;
mod settings;
mod smallest_feature;
mod sought;
mod state;
mod statement;
mod stop;
mod suggestion;
mod tags;
mod tell;
#[cfg(test)]
mod tests;
mod told;
mod travel;
pub mod upload;
mod waiting;

pub use archive::{Archive, Imported};
pub use ask::{Ask, Asked, Attempt, Offer, Proposal};
pub use calibration_goal::CalibrationGoal;
pub use correct::Correction;
pub use definition::{Definition, Outline, Parts};
pub use draft::Draft;
#[cfg(feature = "schema")]
pub use draft::DraftSchema;
pub use fields::{Fields, Patch};
pub use finding::{Finding, NamedValues, Shown};
pub use fitted::{Fitted, Progress, Summary};
pub use kind::{Figures, Fit, FitError, Goal, Problem};
pub use labels::Labels;
#[cfg(feature = "schema")]
pub use level_set_goal::LevelSetDraft;
pub use level_set_goal::{LevelSetGoal, ModelSpec};
pub use mapping::Map;
pub use measurement::{Measurement, MeasurementFields, Notes};
pub use observation::{Edit, Observation, Superseded};
pub use outcome::{Outcome, ReadingType, Rule, Side, Threshold};
pub use prior::{Prior, PriorOutline, PriorTable};
pub use prior_spec::{PriorSource, PriorSpec};
pub use projection::Projected;
pub use refusal::{Conflict, Context, Fault, Refusal};
pub use samples_upload::{NamedTable, read_history};
pub use settings::Settings;
pub use smallest_feature::SmallestFeature;
pub use sought::Sought;
pub use state::{Campaign, Entry, Records, Version};
pub use statement::{Batch, Failure, Statements, TellEntry};
pub use stop::{Stop, StopReason};
pub use suggestion::{Expectation, Suggestion, SuggestionState};
pub use tags::{Search, Tags};
pub use told::{Changed, Duplicates, Intent, Receipt, RowCounts, Told};
pub use travel::TravelSpec;
pub use waiting::{Waiting, WaitingCode};
