//! What a table's columns and a grid's axes stand for, in a prior, a history, a list of sites or a tell.

mod alignment;
mod axis_columns;
mod contents;
mod evident;
mod extent;
mod frame;
mod grid;
mod metadata;
mod outcomes;
mod outputs;
mod points;
mod reading_columns;
mod readings;
mod samples;
mod sites;
mod values;
mod vocabulary;

pub use outputs::OutputList;
pub use points::Values;
pub use readings::{ANSWER_COLUMNS, ReadingRow, readings};
pub use samples::{Sample, Samples, samples};
pub use sites::{Sites, sites};
pub use values::values;
