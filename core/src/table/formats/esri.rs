//! ESRI ASCII grids: a few `key value` lines, then the cells from the north-west corner.

use std::collections::BTreeMap;

use super::{Content, Format, decode};
use crate::table::decimal::Mark;
use crate::table::error::excerpt;
use crate::table::grid::Grid;
use crate::table::number::{self, Kind};
use crate::table::{Column, Options, TableError, limits};

const KEYS: [&str; 10] = [
    "ncols",
    "nrows",
    "xllcorner",
    "yllcorner",
    "xllcenter",
    "yllcenter",
    "cellsize",
    "dx",
    "dy",
    "nodata_value",
];

pub(super) struct Esri;

impl Format for Esri {
    fn recognises(&self, bytes: &[u8]) -> bool {
        let opening = decode(&bytes[..bytes.len().min(1024)], &Options::default()).to_lowercase();
        let mut words = opening.split_whitespace();
        words.next().is_some_and(|word| KEYS.contains(&word))
            && words.any(|word| word == "ncols" || word == "nrows")
    }

    fn read(&self, bytes: &[u8], options: &Options) -> Result<Content, TableError> {
        let text = decode(bytes, options);
        let mut words = text.split_whitespace().peekable();
        let mut header = Header::default();
        while let Some(key) = words
            .peek()
            .and_then(|word| KEYS.into_iter().find(|key| key.eq_ignore_ascii_case(word)))
        {
            header
                .0
                .extend(words.nth(1).and_then(parse).map(|number| (key, number)));
        }
        let (columns, rows) = (header.count("ncols")?, header.count("nrows")?);
        limits::VALUES.check(columns.saturating_mul(rows))?;

        let fillers: Vec<f64> = options
            .missing
            .iter()
            .filter_map(|filler| parse(filler))
            .chain(header.0.get("nodata_value").copied())
            .collect();
        let mut values = vec![f64::NAN; columns * rows];
        let mut count = 0;
        for word in words.by_ref().take(values.len()) {
            let (row, column) = (count / columns, count % columns);
            match parse(word) {
                Some(value) if !is_filler(value, &fillers) => {
                    values[column * rows + (rows - 1 - row)] = value
                }
                None if Kind::of(word) != Kind::Missing
                    && !options.missing.iter().any(|filler| filler == word) =>
                {
                    let place = format!("grid row {}, column {}", row + 1, column + 1);
                    return Err(TableError::invalid(format!(
                        "{place}: \"{}\" is not a finite number",
                        excerpt(word)
                    )));
                }
                _ => {}
            }
            count += 1;
        }
        count += words.count();
        if count != values.len() {
            return Err(TableError::invalid(format!(
                "the header promises {rows} rows of {columns} cells, but {count} cells follow"
            )));
        }
        Ok(Content::Grid(Grid {
            axes: vec![header.axis("x", columns)?, header.axis("y", rows)?],
            values,
        }))
    }
}

/// The format has no thousands, so a comma can only be decimal.
fn parse(word: &str) -> Option<f64> {
    number::parse(
        word,
        if word.contains(',') {
            Mark::Comma
        } else {
            Mark::Point
        },
    )
}

/// The lowest 32-bit number is a common filler, and its header and cells often differ in their digits.
fn is_filler(value: f64, fillers: &[f64]) -> bool {
    fillers.iter().any(|&filler| {
        value == filler || filler.abs() > 1e30 && (value / filler - 1.0).abs() < 1e-4
    })
}

#[derive(Default)]
struct Header(BTreeMap<&'static str, f64>);

impl Header {
    fn count(&self, key: &str) -> Result<usize, TableError> {
        let count = self
            .0
            .get(key)
            .filter(|count| **count >= 1.0 && count.fract() == 0.0);
        count
            .map(|&count| count as usize)
            .ok_or_else(|| lacks(&format!("a whole number above 0 for {key}")))
    }

    /// The centres of the cells along `x` or `y`, ascending.
    fn axis(&self, name: &str, count: usize) -> Result<(String, Column), TableError> {
        let get = |key: String| self.0.get(key.as_str()).copied();
        let size = get(format!("d{name}")).or(get("cellsize".to_owned()));
        let size = size
            .filter(|&size| size > 0.0)
            .ok_or_else(|| lacks("a cellsize above 0"))?;
        let first = get(format!("{name}llcenter"))
            .or(get(format!("{name}llcorner")).map(|corner| corner + size / 2.0));
        let first = first.ok_or_else(|| lacks(&format!("{name}llcorner or {name}llcenter")))?;
        let extent = first.abs() + size * count as f64;
        if !extent.is_finite() {
            return Err(lacks("a cellsize that keeps its coordinates finite"));
        }
        // Fourteen digits of the extent: 0.3, never 0.30000000000000004.
        let decimals = (13.0 - extent.log10().floor()).max(0.0) as usize;
        let centre = |index: usize| {
            let exact = first + size * index as f64;
            format!("{exact:.decimals$}").parse().unwrap_or(exact) + 0.0
        };
        Ok((
            name.to_owned(),
            Column::Numbers((0..count).map(centre).collect()),
        ))
    }
}

fn lacks(what: &str) -> TableError {
    TableError::invalid(format!("the ESRI grid's header needs {what}"))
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
    fn a_header_that_disagrees_with_the_cells_is_refused() {
        let file = |rows: usize| {
            format!("ncols 2\nnrows {rows}\nxllcorner 0\nyllcorner 0\ncellsize 1\n1 2 3 4")
        };
        assert!(refusal(file(1), "").to_string().contains("4 cells follow"));
        assert!(refusal(file(3), "").to_string().contains("4 cells follow"));
        assert!(refusal(file(500_001), "").is_limit());
    }
}
