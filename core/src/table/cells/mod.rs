//! What a file holds once its format is undone, and what the text of one cell can mean.

pub mod column;
pub mod filler;
pub mod grid;
pub mod names;
pub mod number;
pub mod sheet;
pub mod time;
pub mod trial;
pub mod well;

/// What a file holds.
pub enum Content {
    Sheets(Vec<sheet::Sheet>),
    Grid(grid::Grid),
}
