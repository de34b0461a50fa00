//! Decides whether a block is a table of points or a grid of values.

use super::block::Block;
use super::header::is_strictly_sorted;
use super::{matrix, numbering, plate};
use crate::table::cells::column::KnownAxis;
use crate::table::cells::grid::{Grid, could_be_points, matrix_or_table};
use crate::table::cells::number::{self, Kind};
use crate::table::cells::sheet::Row;
use crate::table::error::{Choice, TableError};
use crate::table::options::{Layout, Options};

/// A first row or column is unlike the values if it stands this many times further from the second
/// than the second does from the third.
const JUMP: f64 = 4.0;

/// The block as a grid, or `None` if it is a table.
pub fn as_grid(
    block: &Block,
    known: &[KnownAxis],
    options: &Options,
) -> Result<Option<Grid>, TableError> {
    if options.header.is_none() && numbers_its_columns(block) {
        let row = block.rows().next().map_or(0, Row::number);
        let choices = [
            Choice::new("header", row, format!("Row {row} only numbers the columns")),
            Choice::new("header", "none", format!("Row {row} holds values")),
        ];
        return Err(
            TableError::invalid("it could be data, or only number the columns")
                .in_row(row)
                .offering(choices),
        );
    }
    if options.layout.is_none()
        && !options.picks_columns()
        && let Some(grid) = plate::read(block, known, options)?
    {
        return Ok(Some(grid));
    }
    match options
        .layout
        .map_or_else(|| evident_layout(block, known, options), Ok)?
    {
        Layout::Table => Ok(None),
        Layout::Matrix => matrix::plain(block, options).map(Some),
        Layout::Labelled => matrix::labelled(block, options).map(Some),
    }
}

/// Whether a row is 0, 1, 2 and so on, or the same from 1.
fn counts(row: Row) -> bool {
    (0..2).any(|start| {
        numbering::counts_from(
            start,
            row.texts()
                .map(|text| text.parse::<u32>().ok().map(f64::from)),
        )
    })
}

/// Whether a first row that counts may be what pandas writes for a header: over fractions, or too long for chance.
fn numbers_its_columns(block: &Block) -> bool {
    let mut rows = block.rows();
    let first = rows
        .next()
        .filter(|&first| block.header.is_none() && first.width() > 2 && counts(first));
    first.is_some_and(|first| first.width() > 3 || rows.any(|row| row.text(2).contains(['.', ','])))
}

/// Whether a row names every one of the axes, of which there is at least one.
pub fn names_axes(row: Row, known: &[KnownAxis]) -> bool {
    let is_named = |axis: &KnownAxis| (0..row.width()).any(|index| row.calls(index, &axis.name));
    row.kinds().contains(&Kind::Text) && !known.is_empty() && known.iter().all(is_named)
}

fn evident_layout(
    block: &Block,
    known: &[KnownAxis],
    options: &Options,
) -> Result<Layout, TableError> {
    if options.picks_columns() {
        return Ok(Layout::Table);
    }
    let columns = block.columns();
    let unless_points = |layout, [rows, columns]: [usize; 2]| match could_be_points(rows, columns) {
        true => Err(matrix_or_table(rows, columns)),
        false => Ok(layout),
    };
    if let Some(shape) = matrix::unwrapped_shape(block) {
        return unless_points(Layout::Matrix, shape);
    }
    if let Some(header) = block.header {
        let numbered = numbering::along(header).map(|numbers| numbers.len());
        let numbered =
            numbered.or((header.width() > 3 && counts(header)).then_some(header.width()));
        if let Some(count) = numbered.filter(|_| !names_axes(header, known)) {
            let layout = if count < columns.len() {
                Layout::Labelled
            } else {
                Layout::Matrix
            };
            return unless_points(layout, [block.rows().count(), count]);
        }
        let corner = header.text(columns.start);
        let is_top_of_matrix = columns.len() > 2
            && header.kind(columns.start) != Kind::Number
            && (columns.start + 1..header.width()).all(|index| header.kind(index) == Kind::Number);
        // "Wafer, 7, 200" above a table of three columns looks just the same.
        if is_top_of_matrix
            && columns.len() == 3
            && !corner.is_empty()
            && !corner.contains(['\\', '/'])
        {
            return Err(matrix_or_table(block.rows().count() + 1, 3));
        }
        return Ok(if is_top_of_matrix {
            Layout::Labelled
        } else {
            Layout::Table
        });
    }
    let rows: Vec<Row> = block.rows().collect();
    let Some(&first) = rows.first() else {
        return Ok(Layout::Table);
    };
    let edges = Edges {
        rows: &rows,
        columns: columns.clone(),
    };
    let axis_count = options.axes.as_ref().map_or(known.len(), Vec::len);
    let has_text = block.is_labelled || first.count(Kind::Text) > 0;
    if axis_count + 1 == columns.len() || columns.len() <= 2 {
        Ok(Layout::Table)
    } else if block.is_labelled && edges.top().is_some() {
        Err(matrix_or_table(rows.len(), columns.len()))
    } else if columns.len() == 3 || has_text {
        Ok(Layout::Table)
    } else if first.width() + 1 == columns.end
        && first.is_shorter_than(columns.end)
        && edges.left().is_some()
    {
        // Spaces cannot spell the empty corner of a labelled matrix.
        Ok(Layout::Labelled)
    } else if could_be_points(rows.len(), columns.len()) || edges.look_like_coordinates() {
        Err(matrix_or_table(rows.len(), columns.len()))
    } else {
        Ok(Layout::Matrix)
    }
}

/// The first rows and columns of a block without a header.
struct Edges<'a> {
    rows: &'a [Row<'a>],
    columns: std::ops::Range<usize>,
}

impl Edges<'_> {
    fn row(&self, depth: usize) -> Option<Vec<f64>> {
        let row = self.rows.get(depth)?;
        self.columns
            .clone()
            .skip(1)
            .map(|index| number::either(row.text(index)))
            .collect()
    }

    fn column(&self, depth: usize) -> Option<Vec<f64>> {
        self.rows
            .iter()
            .skip(1)
            .map(|row| number::either(row.text(self.columns.start + depth)))
            .collect()
    }

    /// The first row past the corner, if it is in order.
    fn top(&self) -> Option<Vec<f64>> {
        self.row(0)
            .filter(|labels| is_strictly_sorted(labels.iter().copied()))
    }

    /// The first column past the corner, if it is in order. A table's coordinates may repeat.
    fn left(&self) -> Option<Vec<f64>> {
        self.column(0).filter(|labels| {
            labels.first() != labels.last()
                && (labels.is_sorted() || labels.iter().rev().is_sorted())
        })
    }

    fn look_like_coordinates(&self) -> bool {
        let stands_apart =
            |edge: Option<Vec<f64>>, second: Option<Vec<f64>>, third: Option<Vec<f64>>| {
                let Some(edge) = edge.filter(|edge| edge.len() >= 3) else {
                    return false;
                };
                let distance = |from: &[f64], to: &[f64]| {
                    from.iter()
                        .zip(to)
                        .map(|(from, to)| (from - to).abs())
                        .sum::<f64>()
                };
                let has_runs = edge.chunk_by(f64::eq).count() * 3 <= edge.len() * 2;
                has_runs
                    || second.zip(third).is_none_or(|(second, third)| {
                        distance(&edge, &second) > JUMP * distance(&second, &third)
                    })
            };
        let is_whole = |depth: usize| {
            self.column(depth)
                .is_some_and(|column| column.iter().all(|number| number.fract() == 0.0))
        };
        let last = self.columns.len() - 1;
        let side = self
            .rows
            .iter()
            .map(|row| number::either(row.text(self.columns.start)));
        self.rows.len() > 2 && (0..2).any(|start| numbering::counts_from(start, side.clone()))
            || stands_apart(self.top(), self.row(1), self.row(2))
            || stands_apart(self.left(), self.column(1), self.column(2))
            || self.left().is_some()
                && is_whole(0)
                && !is_whole(last)
                && self.rows.len() > self.columns.len()
    }
}
