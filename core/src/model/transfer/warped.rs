//! The prior, allowed to differ from the target in the ways that real sources do.
//!
//! With `z` the standardised prior, `g` its gradient, `s` its standard deviation, `e` what a source
//! measurement adds to it at that very point, and `M` a Matérn kernel:
//!
//! ```text
//! amp² M(x, x′)                          a local correction
//! + offset² + rho² z z′                  a level and a scale, which may turn negative
//! + M_long(x, x′) · ( gain² z z′         a scale that drifts over the domain
//!                   + shift² g·g′        features that moved a little
//!                   + link² M(z, z′) )   a curved relation between source and target
//! + source² s s′ M_short(x, x′)          what the source leaves unknown
//! + detail² e e′                         roughness that source and target share
//! ```

use super::terms::{correction, isotropic, learned_noise};
use super::{Design, Method, Seen, Units};
use crate::gp::{Hyperpriors, Kernel, Shape};
use crate::model::Setup;
use crate::model::prior::Prior;
use crate::numeric::{mean_and_sd, quantile};

#[derive(Debug)]
pub(super) struct Warped;

impl Method for Warped {
    fn name(&self) -> &'static str {
        "warped"
    }

    fn design(&self, setup: &Setup, prior: &Prior, seen: Seen) -> Design {
        // In other units the prior is no baseline, and its scale is learned from nothing.
        let is_foreign =
            setup.settings.knows_only_shape(&prior.data) || is_in_other_units(prior, seen);
        let (units, offset, rho) = if is_foreign {
            (
                Units::of_readings(seen.values, seen.sides, setup.focus),
                1.0,
                1.0,
            )
        } else {
            (Units::of_prior(prior), 0.2, 0.3)
        };
        let columns = &prior.columns;
        let value = || Kernel::feature(columns.value);
        let mut hyperpriors = Hyperpriors::default();
        let mut kernel = correction(setup, &mut hyperpriors);
        let noise = learned_noise(&mut hyperpriors);
        let short = hyperpriors.fixed(prior.error_length());
        let mut learned = |median: f64, log_sd: f64| hyperpriors.log_normal(median, log_sd);

        let affine =
            Kernel::Constant.scaled(learned(offset, 1.5)) + value().scaled(learned(rho, 1.0));
        let gain = value().scaled(learned(0.2, 1.0));
        let shift = Kernel::Linear(columns.slopes.clone()).scaled(learned(0.5, 1.0));
        let link = Kernel::stationary(Shape::Matern52, [(columns.value, learned(1.5, 0.7))])
            .scaled(learned(0.15, 1.0));
        let drift = isotropic(setup, learned(0.35 * setup.encoding.diagonal(), 1.0));
        kernel = kernel + affine + drift * (gain + shift + link);
        if prior.is_uncertain {
            kernel = kernel
                + (Kernel::feature(columns.sd) * isotropic(setup, short)).scaled(learned(1.0, 0.5));
        }
        if prior.has_detail {
            kernel = kernel + Kernel::feature(columns.detail).scaled(learned(0.5, 1.0));
        }
        Design {
            kernel,
            hyperpriors,
            noise,
            units,
        }
    }
}

/// Whether the readings lie so far from the prior, or vary so much less, that only its shape helps.
fn is_in_other_units(prior: &Prior, seen: Seen) -> bool {
    /// In standard deviations of the prior.
    const FAR: f64 = 3.0;
    const FLATTER: f64 = 10.0;
    // Readings at an instrument's ceiling are all alike in any units.
    let rows = Vec::from_iter((0..seen.anchor).filter(|&row| seen.sides[row].is_none()));
    if rows.len() < 3 {
        return false;
    }
    let (values, sites) = (
        Vec::from_iter(rows.iter().map(|&row| seen.values[row])),
        seen.sites.select_rows(&rows),
    );
    let residuals = Units::of_prior(prior).residuals(&values, &sites);
    // The median, since a few huge misses only mean that some peaks have grown.
    let usual_miss = quantile(
        &mut residuals.iter().map(|miss| miss.abs()).collect::<Vec<_>>(),
        0.5,
    );
    let expected_spread = prior.scale * mean_and_sd(prior.values(&sites)).1;
    usual_miss > FAR || FLATTER * mean_and_sd(&values).1 < expected_spread
}

#[test]
fn obeys_the_transfer_laws() {
    super::laws::check(&Warped);
}
