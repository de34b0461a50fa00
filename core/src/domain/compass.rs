//! Which axis runs east and which north, by their names. GIS formats put east first.

use super::angle::words;
use super::{Axis, Crs, Domain};

const EAST_WORDS: &str = "x e east easting eastings lng lon long longitude rechtswert xcoord";
const NORTH_WORDS: &str = "y n north northing northings lat latitude hochwert ycoord";

impl Domain {
    /// The system that a plane is in. A section down through the ground is in none.
    pub fn crs_on(&self, plane: [usize; 2]) -> Option<Crs> {
        let is_ground = ground(self.axes()).is_none_or(|axes| axes == self.east_first(plane));
        self.crs().filter(|_| is_ground)
    }

    /// Two axes in the order given, unless the first runs north and the second east.
    pub fn east_first(&self, [first, second]: [usize; 2]) -> [usize; 2] {
        let axes = self.axes();
        if runs(&axes[first], NORTH_WORDS) && runs(&axes[second], EAST_WORDS) {
            [second, first]
        } else {
            [first, second]
        }
    }
}

/// The axis that runs east and the one that runs north: by name, or else the only two that are
/// numeric, in order.
pub(super) fn ground(axes: &[Axis]) -> Option<[usize; 2]> {
    let numeric = || (0..axes.len()).filter(|&axis| !axes[axis].is_category());
    let named = |list| {
        let mut found = numeric().filter(|&axis| runs(&axes[axis], list));
        found.next().filter(|_| found.next().is_none())
    };
    match (named(EAST_WORDS), named(NORTH_WORDS)) {
        (Some(east), Some(north)) if east != north => Some([east, north]),
        _ => numeric().collect::<Vec<_>>().try_into().ok(),
    }
}

fn runs(axis: &Axis, list: &str) -> bool {
    let words = words(axis.name());
    list.split(' ')
        .any(|word| words.iter().any(|own| own == word))
}
