//! What the lines above each of several blocks call it.

use std::collections::HashSet;

use super::block::{Block, is_summary};
use crate::table::cells::number::Kind;
use crate::table::cells::sheet::Row;
use crate::table::error::excerpt;

/// How far above a block its title is looked for.
const REACH: usize = 40;
/// A setting with one of these words in its label says which sample follows.
const NAMING_WORDS: [&str; 8] = [
    "id", "name", "sample", "wafer", "slot", "plate", "specimen", "barcode",
];

/// For each block, the highest line above it that tells it from the others, such as `WAFER ID Slot02`.
pub(super) fn titles(blocks: &[Block]) -> Vec<Option<String>> {
    let levels = lines_above(blocks);
    let differ = |lines: &&Vec<Row>| lines.iter().any(|&row| line(row, 0) != line(lines[0], 0));
    match levels.iter().rfind(differ).or(levels.first()) {
        Some(lines) => lines.iter().map(|&row| Some(line(row, 0))).collect(),
        None => vec![None; blocks.len()],
    }
}

/// A name for each block where that is evident: its sheet's, or a setting that no other shares.
pub fn names(blocks: &[Block]) -> Vec<Option<String>> {
    let by_sheet = blocks.chunk_by(|left, right| std::ptr::eq(left.sheet, right.sheet));
    let has_sheets = by_sheet.clone().count() > 1;
    let of_sheet = |blocks: &[Block]| {
        let sheet = excerpt(&blocks[0].sheet.name);
        let own = names_in_sheet(blocks);
        let name = |index: usize| match (own.as_ref().map(|own| &own[index]), has_sheets) {
            (own, false) => own.cloned(),
            (_, true) if blocks.len() == 1 => Some(sheet.clone()),
            (Some(own), true) => Some(format!("{sheet} {own}")),
            (None, true) => Some(format!("{sheet} {}", index + 1)),
        };
        (0..blocks.len()).map(name).collect::<Vec<_>>()
    };
    by_sheet.flat_map(of_sheet).collect()
}

fn names_in_sheet(blocks: &[Block]) -> Option<Vec<String>> {
    let tells_apart = |lines: &Vec<Row>| {
        let distinct: HashSet<String> = lines.iter().map(|&row| line(row, 0)).collect();
        distinct.len() == lines.len()
            && lines
                .iter()
                .all(|&row| row.is_labelled() && !is_summary(row))
    };
    let is_naming = |lines: &Vec<Row>| {
        let label = lines[0].text(lines[0].lead()).to_lowercase();
        (label.split(|character: char| !character.is_alphabetic()))
            .any(|word| NAMING_WORDS.contains(&word))
    };
    // Of lines that are as good, the last is the highest.
    let levels = lines_above(blocks).into_iter().filter(tells_apart);
    let lines = levels.max_by_key(is_naming)?;
    // `WAFER ID, Slot02` is Slot02, while `Slot, 2` needs its label.
    let label = lines[0].lead();
    let stands_alone =
        |row: &Row| row.text(label) == lines[0].text(label) && row.kind(label + 1) == Kind::Text;
    let start = if lines.iter().all(stands_alone) {
        label + 1
    } else {
        0
    };
    Some(lines.iter().map(|&row| line(row, start)).collect())
}

/// For each height that all blocks have room for, from the nearest up: the line there above each.
fn lines_above<'a>(blocks: &[Block<'a>]) -> Vec<Vec<Row<'a>>> {
    let top = |block: &Block| (block.header).map_or(block.extent.start, |header| header.position);
    let floors = std::iter::once(0).chain(blocks.iter().map(|block| block.extent.end));
    let room = (blocks.iter().zip(floors)).map(|(block, floor)| top(block).saturating_sub(floor));
    let at = |height: usize| {
        let rows = blocks
            .iter()
            .map(|block| block.sheet.row(top(block) - height));
        rows.collect()
    };
    (1..=room.min().unwrap_or(0).min(REACH)).map(at).collect()
}

fn line(row: Row, start: usize) -> String {
    let cells: Vec<_> = row.texts().skip(start).take(8).collect();
    excerpt(cells.join(" ").trim())
}
