//! ESRI ASCII grids: a few `key value` lines, then the cells from the north-west corner.

use std::collections::BTreeMap;

use super::raster::{self, Raster};
use crate::table::cells::Content;
use crate::table::cells::number::Kind;
use crate::table::error::TableError;
use crate::table::options::Options;

/// What the format takes for no value where the header names nothing.
const DEFAULT_FILLER: f64 = -9999.0;
const MAX_KEYS: usize = 32;

pub fn read(text: &str, options: &Options) -> Option<Result<Content, TableError>> {
    let (mut words, mut header) = (raster::words(text).peekable(), BTreeMap::new());
    for _ in 0..MAX_KEYS {
        let is_key = |word: &str| {
            Kind::of(word) == Kind::Text && !options.missing.iter().any(|filler| filler == word)
        };
        let Some((key, place)) = words.next_if(|(word, _)| is_key(word)) else {
            break;
        };
        let value = words.next_if(|(_, next)| next.row == place.row);
        header.insert(
            key.to_lowercase(),
            value.and_then(|(word, _)| raster::parse(word)),
        );
    }
    let get = |key: &str| header.get(key).copied().flatten();
    let axis = |name: &str, count: f64| {
        let size = get(&format!("d{name}"))
            .or(get("cellsize"))
            .unwrap_or(f64::NAN);
        let corner = get(&format!("{name}llcorner")).unwrap_or(f64::NAN);
        let first = get(&format!("{name}llcenter")).unwrap_or(corner + size / 2.0);
        [count, first, first + size * (count - 1.0)]
    };
    let raster = Raster {
        format: "ESRI",
        axes: [axis("x", get("ncols")?), axis("y", get("nrows")?)],
        filler: get("nodata_value")
            .or(get("nodata"))
            .or((!options.denies_fillers()).then_some(DEFAULT_FILLER)),
        node: |cell, [columns, rows]| [cell % columns, rows - 1 - cell / columns],
    };
    Some(raster.read(words, options))
}

#[cfg(test)]
mod tests {
    use crate::table::formats::laws;
    use crate::table::tests::{listing, read, refusal};

    #[test]
    fn esri_grids_obey_the_format_laws() {
        let write = |matrix: &[Vec<f64>]| {
            let from_north: Vec<Vec<f64>> = (0..matrix[0].len())
                .rev()
                .map(|y| matrix.iter().map(|column| column[y]).collect())
                .collect();
            let header = format!(
                "ncols {}\nnrows {}\nxllcenter 0\nyllcenter 0\ncellsize 1\n",
                matrix.len(),
                from_north.len()
            );
            (header + &laws::lines(&from_north, " ")).into_bytes()
        };
        laws::check_format(write, "");
    }

    #[test]
    fn points_are_cell_centres_and_the_first_row_is_the_northernmost() {
        let file = "NCOLS 2\r\nNROWS 2\r\nXLLCORNER 0,1\r\nYLLCORNER 10\r\nCELLSIZE 0,2\r\nNODATA_value -9999\r\n1 2 3\r\n-9999.0";
        assert_eq!(listing(&read(file, "")), "0.2,10.1=3 0.2,10.3=1 0.4,10.3=2");
    }

    #[test]
    fn gaps_need_no_header_line_and_may_have_passed_through_32_bits() {
        let head = "ncols 3\nnrows 1\nxllcenter 0\nyllcenter 0\ncellsize 1\n";
        for rest in [
            "1 -9999 3",
            "NODATA_value -99.900000000000005684\n1 -99.90000152587890625 3",
            "NODATA_value -99.90000152587890625\n1 -99.9 3",
            "NODATA_value -3.4028235e+38\nbyteorder LSBFIRST\n1 -3.40282e+38\n3\nEND 1",
        ] {
            assert_eq!(
                listing(&read(format!("{head}{rest}"), "")),
                "0,0=1 2,0=3",
                "{rest}"
            );
        }
    }

    #[test]
    fn a_grid_that_a_spreadsheet_saved_keeps_its_geometry() {
        let file = "ncols;3;\nnrows;1;\nxllcenter;5;\nyllcenter;7;\ncellsize;2;\n1;2,5;3\n";
        assert_eq!(listing(&read(file, "")), "5,7=1 7,7=2.5 9,7=3");
    }

    #[test]
    fn a_header_that_disagrees_with_the_cells_is_refused() {
        let file = |rows: usize| {
            format!("ncols 2\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3 4")
        };
        assert!(refusal(file(1), "").to_string().contains("4 cells follow"));
        assert!(refusal(file(3), "").to_string().contains("4 cells follow"));
        assert!(refusal(file(500_001), "").is_limit());
    }
}
