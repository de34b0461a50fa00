//! How much a file may hold or expand to.

use super::error::TableError;
use crate::domain::{MAX_AXES, MAX_CELLS};

/// A greatest count of something.
#[derive(Debug, Clone, Copy)]
pub struct Limit {
    pub most: usize,
    of: &'static str,
}

pub(super) const VALUES: Limit = Limit {
    most: 1_000_000,
    of: "values",
};
pub(super) const SITES: Limit = Limit {
    most: MAX_CELLS,
    of: "points",
};
pub(super) const AXES: Limit = Limit {
    most: MAX_AXES,
    of: "axes",
};
/// Above [`VALUES`], since `block=` and `where=` may choose a part of the file.
pub(super) const ROWS: Limit = Limit {
    most: 2_000_000,
    of: "rows",
};
pub(super) const COLUMNS: Limit = Limit {
    most: 100_000,
    of: "columns",
};
/// Room for 2,000 samples of 10,000 sites, with their coordinates.
pub(super) const CELLS: Limit = Limit {
    most: 21_000_000,
    of: "cells",
};
pub(super) const LABELS: Limit = Limit {
    most: 4_000_000,
    of: "cells of labels",
};
pub(super) const BLOCKS: Limit = Limit {
    most: 50_000,
    of: "blocks of numbers",
};
pub(super) const SAMPLES: Limit = Limit {
    most: 50_000,
    of: "samples",
};
pub(super) const SHEETS: Limit = Limit {
    most: 256,
    of: "sheets",
};
pub(super) const TEXT: Limit = Limit {
    most: 128 << 20,
    of: "bytes of text",
};
pub(super) const UNPACKED: Limit = Limit {
    most: 256 << 20,
    of: "bytes when unpacked",
};
/// These parts of a workbook are held in memory whole, at several times their size.
pub(super) const UNPACKED_STRINGS: Limit = Limit {
    most: 32 << 20,
    of: "bytes of strings and styles when unpacked",
};

impl Limit {
    pub fn check(self, count: usize) -> Result<(), TableError> {
        if count <= self.most {
            return Ok(());
        }
        Err(TableError::limit(format!(
            "the file holds more than the limit of {} {}",
            self.most, self.of
        )))
    }
}
