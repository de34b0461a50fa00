//! ZMAP+ grids: a header between two lines that begin with `@`, then columns from the north-west.

use super::raster::{self, Raster};
use crate::table::cells::Content;
use crate::table::error::TableError;
use crate::table::options::Options;

pub fn read(text: &str, options: &Options) -> Option<Result<Content, TableError>> {
    let mut lines = (text.lines().map(str::trim).zip(1..))
        .filter(|(line, _)| !line.is_empty() && !line.starts_with('!'));
    let (title, _) = lines.next().filter(|(line, _)| line.starts_with('@'))?;
    title
        .split(',')
        .nth(1)
        .filter(|kind| kind.trim().eq_ignore_ascii_case("grid"))?;
    let [format, size] = std::array::from_fn(|_| lines.next().map_or("", |(line, _)| line));
    let field = |line: &str, index: usize| raster::parse(line.split(',').nth(index)?.trim());
    let [rows, columns, west, east, south, north] =
        std::array::from_fn(|index| field(size, index).unwrap_or(f64::NAN));
    let end = lines
        .find(|(line, _)| line.starts_with('@'))
        .map_or(u32::MAX, |(_, row)| row);
    let raster = Raster {
        format: "ZMAP",
        axes: [[columns, west, east], [rows, south, north]],
        filler: field(format, 1).or(field(format, 2)),
        node: |cell, [_, rows]| [cell / rows, rows - 1 - cell % rows],
    };
    Some(raster.read(
        raster::words(text).skip_while(|(_, place)| place.row <= end),
        options,
    ))
}

#[cfg(test)]
mod tests {
    use crate::table::tests::{listing, read};

    #[test]
    fn columns_run_from_the_north_west() {
        let file = "! top\n@top, GRID, 2\n15, -99.0, , 4, 1\n3, 2, 10, 20, 5, 7\n0, 0, 0\n@\n1 2\n3\n4 -99.0\n6\n";
        assert_eq!(
            listing(&read(file, "")),
            "10,5=3 10,6=2 10,7=1 20,5=6 20,7=4"
        );
    }
}
