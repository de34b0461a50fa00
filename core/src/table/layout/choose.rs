//! Chooses among a file's sheets and blocks, or lists them for the user to choose.

use super::block::Block;
use super::titles::titles;
use super::{finder, matrix};
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::error::{Choice, MAX_CHOICES, TableError};
use crate::table::options::{BlockChoice, Delimiter, Header, Options};

/// The blocks of numbers to read: one, unless `block=all`.
pub fn choose_blocks<'a>(
    sheets: &'a [Sheet],
    options: &Options,
) -> Result<Vec<Block<'a>>, TableError> {
    choose(find(sheets, options)?, options)
}

/// Every block of every sheet, unless `block=` picks one. There is at least one.
pub fn choose_every_block<'a>(
    sheets: &'a [Sheet],
    options: &Options,
) -> Result<Vec<Block<'a>>, TableError> {
    let blocks = find(sheets, options)?;
    match options.block {
        None | Some(BlockChoice::All) if !blocks.is_empty() => Ok(blocks),
        _ => choose(blocks, options),
    }
}

fn find<'a>(sheets: &'a [Sheet], options: &Options) -> Result<Vec<Block<'a>>, TableError> {
    let mut runs = Vec::new();
    for sheet in sheets {
        runs.extend(match options.header {
            Some(Header::Row(number)) => finder::under(sheet, |row| row.number() == number)?,
            header => finder::runs(sheet, header.is_none())?,
        });
    }
    Ok(finder::worth_offering(runs)
        .into_iter()
        .flat_map(|block| matrix::frames(block, options))
        .collect())
}

/// As [`choose_blocks`], for a table whose header can be told by its names. `None` if no row is such a header.
pub fn choose_blocks_under<'a>(
    sheets: &'a [Sheet],
    options: &Options,
    is_header: impl Fn(Row) -> bool,
) -> Result<Option<Vec<Block<'a>>>, TableError> {
    let mut blocks = Vec::new();
    for sheet in sheets.iter().filter(|_| options.header.is_none()) {
        blocks.extend(finder::under(sheet, &is_header)?);
    }
    if blocks.iter().any(|block| block.rows().next().is_some()) {
        blocks.retain(|block| block.rows().next().is_some());
    }
    (!blocks.is_empty())
        .then(|| choose(blocks, options))
        .transpose()
}

fn choose<'a>(blocks: Vec<Block<'a>>, options: &Options) -> Result<Vec<Block<'a>>, TableError> {
    let by_sheet: Vec<&[Block]> = blocks
        .chunk_by(|left, right| std::ptr::eq(left.sheet, right.sheet))
        .collect();
    if by_sheet.len() > 1 {
        let choices = by_sheet.iter().map(|blocks| {
            Choice::new(
                "sheet",
                &blocks[0].sheet.name,
                format!(
                    "Sheet \"{}\", {}",
                    blocks[0].sheet.name,
                    blocks[0].describe()
                ),
            )
        });
        return Err(
            TableError::invalid(format!("{} sheets hold numbers", by_sheet.len()))
                .offering(choices),
        );
    }
    let count = blocks.len();
    let problem = match options.block {
        _ if count == 0 => {
            return Err(TableError::invalid("the file holds no rows of numbers")
                .offering(Delimiter::choices()));
        }
        Some(BlockChoice::All) => return Ok(blocks),
        Some(BlockChoice::Number(number)) if number <= count => {
            return Ok(vec![blocks[number - 1].clone()]);
        }
        Some(BlockChoice::Number(number)) => format!("there is no block {number}"),
        None if count > 1 => format!("the file holds {count} blocks of numbers"),
        Some(BlockChoice::Last) | None => return Ok(vec![blocks[count - 1].clone()]),
    };
    let listed = &blocks[..count.min(MAX_CHOICES - 2)];
    let each = listed
        .iter()
        .zip(titles(listed))
        .zip(1..)
        .map(|((block, title), number)| {
            let title = title
                .map(|line| format!("\"{line}\", "))
                .unwrap_or_default();
            Choice::new("block", number, title + &block.describe())
        });
    let others = [
        Choice::new("block", "last", "The last block"),
        Choice::new("block", "all", "Every block together"),
    ];
    Err(TableError::invalid(problem).offering(each.chain(others)))
}
