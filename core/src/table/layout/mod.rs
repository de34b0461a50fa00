//! Where a sheet's numbers lie, and whether they form a table, a matrix or a well plate.

mod block;
mod choose;
mod finder;
mod header;
mod matrix;
mod plate;
mod shape;

pub(super) use block::Block;
pub(super) use choose::{choose_blocks, choose_blocks_under};
pub(super) use shape::{as_grid, could_be_points, matrix_or_table};
