//! A series' prior: the sample varies as the earlier ones did.
//!
//! With `d` the directions, `s` the prior's standard deviation, `u` that of its value and `M` a Matérn 3/2 kernel:
//!
//! ```text
//! overall² · ( d·d′ + own² s s′ ((1 − nugget) M(x, x′) + nugget [x = x′]) )
//! + unsure² u u′ M_short(x, x′)
//! ```
//!
//! The amplitudes start at one, so that a sample's own readings set its scale.

use super::{Design, Method, Seen, Units};
use crate::gp::{Hyperpriors, Kernel, Shape};
use crate::model::prior::Prior;
use crate::model::{Setup, Variation};

#[derive(Debug)]
pub(super) struct Recalled;

impl Method for Recalled {
    fn name(&self) -> &'static str {
        "recalled"
    }

    fn design(&self, setup: &Setup, prior: &Prior, _: Seen) -> Design {
        let variation =
            (prior.data.variation.as_ref()).expect("only a series' prior is put to this method");
        let (mut hyperpriors, doubt) = (Hyperpriors::default(), 1.0 - variation.trust());
        let lengths = setup
            .encoding
            .shared_length(hyperpriors.log_normal(variation.length, 0.1 + doubt));
        let smooth = Kernel::stationary(Shape::Matern32, lengths)
            .scaled(hyperpriors.fixed((1.0 - variation.nugget).sqrt()));
        let rough = (setup.encoding.pointwise(&mut hyperpriors))
            .scaled(hyperpriors.log_normal(variation.nugget.sqrt(), 0.1 + doubt));
        let own = (Kernel::feature(prior.columns.sd) * (smooth + rough))
            .scaled(hyperpriors.log_normal(1.0, 0.3 + doubt));
        let kernel = (Kernel::Linear(prior.columns.directions.clone()) + own)
            .scaled(hyperpriors.log_normal(1.0, 0.5));
        let short = setup
            .encoding
            .shared_length(hyperpriors.log_normal(Variation::UNSURE_LENGTH, 0.7));
        let unsure =
            Kernel::feature(prior.columns.beyond) * Kernel::stationary(Shape::Matern32, short);
        Design {
            kernel: kernel + unsure.scaled(hyperpriors.log_normal(1.0, 0.7)),
            // The history's scatter is in the nugget, whether the instrument's or the samples'.
            noise: hyperpriors.fixed(1e-5),
            hyperpriors,
            units: Units::of_prior(prior),
        }
    }
}
