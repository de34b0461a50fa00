//! What holds in every domain, checked against the description and not against the domain.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::json;

use crate::domain::{AxisScale, AxisSpec, ConstraintSpec, Domain, DomainSpec};

fn any_axis() -> impl Strategy<Value = AxisSpec> {
    (0..3, 1..20, 2..12, -9..7).prop_map(|(kind, first, steps, exponent)| {
        let unit = 10f64.powi(exponent);
        let (min, max) = (f64::from(first) * unit, f64::from(first + steps) * unit);
        match kind {
            0 => AxisSpec::stepped("", min, max, unit),
            1 => AxisSpec::range("", min, max),
            _ => AxisSpec {
                scale: Some(AxisScale::Log),
                ..AxisSpec::range("", min, max)
            },
        }
    })
}

/// Domains whose rules all allow the point one step up from the lowest corner.
fn any_domain() -> impl Strategy<Value = DomainSpec> {
    let constraint = (prop::array::uniform5(-2..3), 0..3);
    let parts = (
        prop::collection::vec(any_axis(), 2..6),
        prop::collection::vec(constraint, 0..3),
    );
    (parts, any::<bool>()).prop_map(|((mut axes, constraints), has_disc)| {
        for (index, axis) in axes.iter_mut().enumerate() {
            axis.name = format!("p{index}");
        }
        let width = |axis: &AxisSpec| axis.max.unwrap() - axis.min.unwrap();
        let inner = |axis: &AxisSpec| axis.min.unwrap() + axis.step.unwrap_or(width(axis) / 3.0);
        let constraints = constraints.into_iter().filter_map(|(weights, kind)| {
            let weighted = axes.iter().zip(weights).map(|(a, w)| (a, f64::from(w) / width(a)));
            let total = Some(weighted.clone().map(|(axis, weight)| weight * inner(axis)).sum());
            let [min, max, equals] = [0, 1, 2].map(|field| total.filter(|_| field == kind));
            let terms = weighted.map(|(axis, weight)| (axis.name.clone(), weight)).collect();
            let is_real = weights[..axes.len()].iter().any(|&weight| weight != 0);
            is_real.then_some(ConstraintSpec { terms, min, max, equals })
        });
        let constraints = constraints.collect();
        let center = json!({"p0": inner(&axes[0]), "p1": inner(&axes[1])});
        let disc = json!({"disc": {"center": center, "radius": width(&axes[0]).max(width(&axes[1])) / 2.0}});
        let region = has_disc.then(|| serde_json::from_value(disc).unwrap());
        DomainSpec { axes, constraints, region, ..DomainSpec::default() }
    })
}

fn meets(spec: &DomainSpec, point: &[f64]) -> bool {
    let on_axis = |(axis, &value): (&AxisSpec, &f64)| {
        let (min, max) = (axis.min.unwrap(), axis.max.unwrap());
        let steps = axis.step.map_or(0.0, |step| (value - min) / step);
        (min..=max).contains(&value) && (steps - steps.round()).abs() < 1e-9
    };
    let within = |constraint: &ConstraintSpec| {
        let sum: f64 = constraint
            .terms
            .values()
            .zip(point)
            .map(|(w, x)| w * x)
            .sum();
        constraint
            .min
            .or(constraint.equals)
            .is_none_or(|min| sum >= min - 1e-9)
            && constraint
                .max
                .or(constraint.equals)
                .is_none_or(|max| sum <= max + 1e-9)
    };
    let in_disc = spec.region.as_ref().is_none_or(|region| {
        let disc = &json!(region)["disc"];
        let [x, y] = ["p0", "p1"].map(|name| disc["center"][name].as_f64().unwrap());
        (point[0] - x).hypot(point[1] - y) <= 1.001 * disc["radius"].as_f64().unwrap()
    });
    spec.axes.iter().zip(point).all(on_axis) && spec.constraints.iter().all(within) && in_disc
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_candidate_and_neighbour_is_inside_the_domain(spec in any_domain()) {
        let domain = Domain::new(&spec).unwrap();
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let stride = domain.candidates().len().div_ceil(200);
        for (index, point) in domain.candidates().iter().enumerate() {
            prop_assert!(domain.contains(point), "{point:?}");
            if index % stride == 0 {
                prop_assert!(meets(&spec, point), "{point:?}");
                prop_assert_eq!(domain.candidate_index(point), Some(index));
                if let Some(near) = domain.nearby(point, 0.05, &mut rng) {
                    prop_assert!(meets(&spec, &near) && domain.contains(&near), "{near:?}");
                }
            }
        }
    }
}

#[test]
fn neighbours_on_a_simplex_are_found_and_are_near() {
    let axes = ["a", "b", "c", "d"].map(|name| super::range(name, 0.0, 1.0));
    let constraints = json!([{"terms": {"a": 1, "b": 1, "c": 1, "d": 1}, "equals": 1}]);
    let domain = super::domain(json!({"axes": axes, "constraints": constraints}));
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    for point in domain.candidates().iter().step_by(50) {
        let near = domain.nearby(point, 0.01, &mut rng).unwrap();
        assert!((near.iter().sum::<f64>() - 1.0).abs() < 1e-11);
        assert!(
            near.iter()
                .zip(point)
                .all(|(to, from)| (to - from).abs() < 0.0101)
        );
    }
}

#[test]
fn the_same_description_gives_the_same_sample() {
    let axes: Vec<_> = (0..9)
        .map(|i| super::range(&format!("p{i}"), 0.0, 1.0))
        .collect();
    let terms: serde_json::Value = (0..9).map(|i| (format!("p{i}"), 1)).collect();
    let spec = json!({"axes": axes, "constraints": [{"terms": terms, "max": 0.5}]});
    assert_eq!(
        super::domain(spec.clone()).cells(),
        super::domain(spec).cells()
    );
}
