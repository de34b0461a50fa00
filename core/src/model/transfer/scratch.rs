//! No transfer: a process with a learned constant level.

use super::terms::{learned_noise, local};
use super::{Design, Seen, Units};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::Basis;

pub(super) fn design(basis: &Basis, seen: Seen) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let kernel = local(basis, &mut hyperpriors, 0.15, 1.0) + Kernel::Constant;
    let noise = learned_noise(&mut hyperpriors);
    Design {
        kernel,
        hyperpriors,
        noise,
        units: Units::of_readings(seen.values, basis.focus),
    }
}
