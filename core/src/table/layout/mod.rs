//! Where a sheet's numbers lie, and whether they form a table, a matrix or a well plate.

mod block;
mod choose;
mod decimal;
mod finder;
mod header;
mod matrix;
mod numbering;
mod plate;
mod shape;
mod titles;

pub use block::Block;
pub use choose::{choose_blocks, choose_blocks_under, choose_every_block};
pub use decimal::NumberReader;
pub use shape::{as_grid, names_axes};
pub use titles::names;
