//! No transfer: a process with a learned constant level.

use super::terms::{learned_noise, local};
use super::{Design, Seen, Units};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::Setup;

pub(super) fn design(setup: &Setup, seen: Seen) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let kernel = local(setup, &mut hyperpriors, 0.15, 1.0) + Kernel::Constant;
    let noise = learned_noise(&mut hyperpriors);
    Design {
        kernel,
        hyperpriors,
        noise,
        units: Units::of_readings(seen.values, seen.sides, setup.focus),
    }
}
