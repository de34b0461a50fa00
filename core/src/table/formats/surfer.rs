//! Surfer text grids: `DSAA`, the counts, the ranges of x, y and the value, then rows from the south.

use super::raster::{self, Raster};
use crate::table::cells::Content;
use crate::table::error::TableError;
use crate::table::options::Options;

const BLANK: f64 = 1.70141e38;

pub fn read(text: &str, options: &Options) -> Option<Result<Content, TableError>> {
    let mut words = raster::words(text);
    words.next().filter(|(word, _)| *word == "DSAA")?;
    let [columns, rows, west, east, south, north, _, _] = std::array::from_fn(|_| {
        words
            .next()
            .and_then(|(word, _)| raster::parse(word))
            .unwrap_or(f64::NAN)
    });
    let raster = Raster {
        format: "Surfer",
        axes: [[columns, west, east], [rows, south, north]],
        filler: Some(BLANK),
        node: |cell, [columns, _]| [cell % columns, cell / columns],
    };
    Some(raster.read(words, options))
}

#[cfg(test)]
mod tests {
    use crate::table::tests::{listing, read};

    #[test]
    fn rows_run_from_the_south_and_may_wrap() {
        let file = "DSAA\n3 2\n10 30\n5 6\n1 6\n1 2\n3\n\n4 1.70141e+038\n6\n";
        assert_eq!(
            listing(&read(file, "")),
            "10,5=1 10,6=4 20,5=2 30,5=3 30,6=6"
        );
    }
}
