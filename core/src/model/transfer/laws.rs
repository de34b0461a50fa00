//! What every transfer method must do, on a wave along one axis.

use std::sync::Arc;

use approx::assert_abs_diff_eq;

use super::{Method, Role};
use crate::domain::{AxisSpec, Domain, DomainSpec, Points};
use crate::model::member::Member;
use crate::model::{Dataset, Focus, Layout, Memo, PriorData, Reading, Settings, Setup};
use crate::numeric::linalg;

pub(super) fn check(method: &'static dyn Method) {
    let places = [0.3, 1.7, 3.1, 4.4, 5.9];
    let wave = places.map(f64::sin);
    let close = |found: Vec<f64>, expected: [f64; 5], epsilon: f64| {
        assert_abs_diff_eq!(found.as_slice(), expected.as_slice(), epsilon = epsilon);
    };

    // With no reading it has the shape of the prior, and with enough it leaves a prior that is off.
    close(means(method, 1.0, 0, 0.0, &places), wave, 0.25);
    close(
        means(method, 1.0, 14, 0.5, &places),
        wave.map(|value| value + 0.5),
        0.05,
    );
    // No answer depends on the user's units.
    let [plain, scaled] = [1.0, 1e3].map(|unit| means(method, unit, 6, 0.5, &places));
    close(
        plain,
        std::array::from_fn(|index| scaled[index] / 1e3),
        1e-6,
    );
}

/// The method's mean at `places`, from a prior of the wave and `count` readings that lie `offset` above it.
fn means(
    method: &'static dyn Method,
    unit: f64,
    count: u32,
    offset: f64,
    places: &[f64],
) -> Vec<f64> {
    let axes = vec![AxisSpec::stepped("x", 0.0, 6.0, 0.1)];
    let domain = Arc::new(
        Domain::new(&DomainSpec {
            axes,
            ..Default::default()
        })
        .unwrap(),
    );
    let points = Points::from_rows(1, (0..=24).map(|step| [f64::from(step) / 4.0]));
    let values = points.iter().map(|at| unit * at[0].sin()).collect();
    let prior = PriorData {
        limits: Vec::new(),
        layout: Layout::Scattered,
        points,
        values,
        sds: Vec::new(),
        variation: None,
    };
    assert_eq!(method.check(&prior), Ok(()));
    let (focus, memo) = (
        Focus {
            centre: 0.0,
            scale: unit,
        },
        Memo::default(),
    );
    let setup = Setup::new(
        domain,
        Settings::default(),
        focus,
        &[Arc::new(prior)],
        &memo,
        None,
    )
    .unwrap();

    let reading = |step: u32| {
        let at = 6.0 * (f64::from(step) + 0.5) / f64::from(count);
        Reading {
            point: vec![at],
            value: (unit * (at.sin() + offset)).into(),
            sd: None,
        }
    };
    let dataset = Dataset::new(&(0..count).map(reading).collect::<Vec<_>>(), &setup);
    let sites = |points: &Points| Arc::clone(setup.sites(points).for_prior(Some(0)));
    let role = Role::Informed(method, 0);
    let solution = Member::fit(role, &setup, &sites(dataset.points()), &dataset, &memo)
        .unwrap()
        .solution;
    let asked = sites(&Points::from_rows(1, places.chunks(1)));
    let process = solution
        .posterior
        .means(&asked, linalg::as_column(&solution.whitened));
    solution.units.values(process.as_slice(), &asked)
}
