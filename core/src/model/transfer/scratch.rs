//! No transfer: a process with a learned constant level.

use super::terms::{learned_noise, local};
use super::{Design, Seen, Units};
use crate::gp::{Hyperpriors, Kernel};
use crate::model::Setup;

pub(super) fn design(setup: &Setup, seen: Seen) -> Design {
    let mut hyperpriors = Hyperpriors::default();
    let kernel = match setup.settings.trials {
        // A pass says nothing of how far the edge is, so the broad trend has to carry the rest.
        Some(_) => {
            let plane = Kernel::Plane(setup.encoding.straight().collect());
            let lengths = setup.encoding.lengths(|_| {
                hyperpriors.log_normal(
                    crate::tune("LEN", 0.25) * setup.encoding.diagonal(),
                    crate::tune("LENSD", 0.75),
                )
            });
            let mut k = Kernel::stationary(setup.settings.kernel, lengths)
                .scaled(hyperpriors.log_normal(crate::tune("AMP", 1.0), crate::tune("AMPSD", 1.0)))
                + plane.clone().scaled(
                    hyperpriors.log_normal(crate::tune("PLANE", 1.0), crate::tune("PLANESD", 1.0)),
                );
            if crate::tune("QUAD", 0.0) > 0.0 {
                k = k
                    + (plane.clone() * plane)
                        .scaled(hyperpriors.log_normal(crate::tune("QUAD", 0.0), 1.0));
            }
            k
        }
        None => local(setup, &mut hyperpriors, 0.15, 1.0),
    } + Kernel::Constant;
    let noise = learned_noise(&mut hyperpriors);
    Design {
        kernel,
        hyperpriors,
        noise,
        units: Units::of_readings(seen.values, setup.focus),
    }
}
