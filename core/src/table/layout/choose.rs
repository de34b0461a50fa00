//! Chooses among a file's sheets and blocks, or lists them for the user to choose.

use super::block::Block;
use super::{finder, matrix};
use crate::table::cells::sheet::{Row, Sheet};
use crate::table::error::{Choice, MAX_CHOICES, TableError, excerpt};
use crate::table::options::{BlockChoice, Delimiter, Header, Options};

/// How far above a block its title is looked for.
const TITLE_REACH: usize = 40;

/// The blocks of numbers to read: one, unless `block=all`.
pub fn choose_blocks<'a>(
    sheets: &'a [Sheet],
    options: &Options,
) -> Result<Vec<Block<'a>>, TableError> {
    let mut runs = Vec::new();
    for sheet in sheets {
        runs.extend(match options.header {
            Some(Header::Row(number)) => finder::under(sheet, |row| row.number() == number)?,
            header => finder::runs(sheet, header.is_none())?,
        });
    }
    let blocks = finder::worth_offering(runs)
        .into_iter()
        .flat_map(|block| matrix::frames(block, options))
        .collect();
    choose(blocks, options)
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
        .map(|((block, title), number)| Choice::new("block", number, title + &block.describe()));
    let others = [
        Choice::new("block", "last", "The last block"),
        Choice::new("block", "all", "Every block together"),
    ];
    Err(TableError::invalid(problem).offering(each.chain(others)))
}

/// For each block, the highest line above it that tells it from the others, such as `WAFER ID Slot02`.
fn titles(blocks: &[Block]) -> Vec<String> {
    let floors = [0]
        .into_iter()
        .chain(blocks.iter().map(|block| block.extent.end));
    let lines_above = |(block, floor): (&Block, usize)| {
        let top = block
            .header
            .map_or(block.extent.start, |header| header.position);
        let line = |row: Row| excerpt(row.texts().take(8).collect::<Vec<_>>().join(" ").trim());
        block
            .sheet
            .rows(floor..top)
            .rev()
            .take(TITLE_REACH)
            .map(line)
            .collect::<Vec<_>>()
    };
    let above: Vec<Vec<String>> = blocks.iter().zip(floors).map(lines_above).collect();
    let shared = above.iter().map(Vec::len).min().unwrap_or(0);
    let telling = (0..shared)
        .rev()
        .find(|&height| above.iter().any(|lines| lines[height] != above[0][height]))
        .unwrap_or(0);
    above
        .iter()
        .map(|lines| {
            lines
                .get(telling)
                .map(|line| format!("\"{line}\", "))
                .unwrap_or_default()
        })
        .collect()
}
