//! A file as a prior: points, and a value at each.

use super::formats::{self, Content};
use super::frame::Frame;
use super::layout::{self, Block};
use super::number::Kind;
use super::{Column, KnownAxis, Options, TableError, axis_columns, limits, roles};

/// The points and values of a file. There is at least one, and every number is finite.
#[derive(Debug, Clone, PartialEq)]
pub struct Values {
    /// Each axis by name, as long as `values`.
    pub axes: Vec<(String, Column)>,
    /// The name of the column of values, or `value` if it has none.
    pub value_name: String,
    /// One for each point.
    pub values: Vec<f64>,
    /// Whether the file is one matrix, plate, raster or array. A table's rows may still fill a grid.
    pub is_grid: bool,
    /// Rows or cells left out because they are marked as missing.
    pub skipped: usize,
    /// A table's headings in order, or a column's number where it has none. A grid has no columns.
    pub columns: Vec<String>,
}

/// Reads points and their values. If there are `known` axes, the result has those, in their order.
pub fn read_values(
    bytes: &[u8],
    known: &[KnownAxis],
    options: &Options,
) -> Result<Values, TableError> {
    let values = match formats::read(bytes, options)? {
        Content::Grid(grid) => grid.into_values(known, options)?,
        Content::Sheets(sheets) => {
            let blocks = layout::choose_blocks(&sheets, options)?;
            let mut all = read_block(&blocks[0], known, options)?;
            let first_axes = as_known(&all.axes);
            for block in &blocks[1..] {
                all.append(read_block(block, &first_axes, options)?)?;
            }
            all
        }
    };
    if values.values.is_empty() {
        return Err(TableError::invalid(format!(
            "every cell of \"{}\" is empty or marked as missing",
            values.value_name
        )));
    }
    Ok(values)
}

/// The axes of a first block, as later blocks must have them.
pub(super) fn as_known(axes: &[(String, Column)]) -> Vec<KnownAxis> {
    axes.iter()
        .map(|(name, column)| KnownAxis {
            name: name.clone(),
            is_category: matches!(column, Column::Labels(_)),
        })
        .collect()
}

/// Adds a later block's coordinates, which were read with the axes of the first.
pub(super) fn append_axes(axes: &mut [(String, Column)], more: Vec<(String, Column)>) {
    for ((_, column), (_, more)) in axes.iter_mut().zip(more) {
        match (column, more) {
            (Column::Numbers(numbers), Column::Numbers(more)) => numbers.extend(more),
            (Column::Labels(labels), Column::Labels(more)) => labels.extend(more),
            _ => unreachable!("a known axis is read as its own kind"),
        }
    }
}

impl Values {
    fn append(&mut self, more: Self) -> Result<(), TableError> {
        if more.value_name != "value" && !super::same_name(&more.value_name, &self.value_name) {
            let names = format!("\"{}\" and \"{}\"", self.value_name, more.value_name);
            return Err(TableError::invalid(format!(
                "block=all would mix the values {names}; pick one block"
            )));
        }
        append_axes(&mut self.axes, more.axes);
        self.values.extend(more.values);
        self.skipped += more.skipped;
        self.is_grid = false;
        limits::VALUES.check(self.values.len())
    }
}

fn read_block(block: &Block, known: &[KnownAxis], options: &Options) -> Result<Values, TableError> {
    if let Some(grid) = layout::as_grid(block, known, options)? {
        return grid.into_values(known, options);
    }
    let mut frame = Frame::new(block, options)?;
    limits::VALUES.check(frame.rows.len())?;
    let given = options
        .value
        .as_ref()
        .map(|wanted| frame.find("value", wanted))
        .transpose()?;
    let axes = axis_columns::named_axes(&frame, known, options, given)?;
    let taken: Vec<usize> = axes.iter().flatten().map(|axis| axis.index).collect();
    let value = given.map_or_else(|| roles::evident_value(&frame, &taken), Ok)?;
    let axes = axes.map_or_else(|| roles::evident_axes(&frame, value), Ok)?;

    let rows = std::mem::take(&mut frame.rows);
    let mut values = Vec::with_capacity(rows.len());
    for &row in &rows {
        let has_place = axes
            .iter()
            .all(|axis| axis.is_category || row.kind(axis.index) != Kind::Missing);
        if has_place && let Some(number) = frame.numbers.value(row, value)? {
            values.push(number);
            frame.rows.push(row);
        }
    }
    Ok(Values {
        axes: axes
            .into_iter()
            .map(|axis| axis.read(&frame))
            .collect::<Result<_, _>>()?,
        value_name: Some(frame.name(value))
            .filter(|name| !name.is_empty())
            .unwrap_or("value")
            .to_owned(),
        skipped: rows.len() - values.len(),
        values,
        is_grid: false,
        columns: frame.headings(),
    })
}
