use approx::assert_abs_diff_eq;
use serde_json::{Value, json};

use super::{column, domain, range, refusal, stepped};

/// Axes made by `axis`, whose sum has the given `bound`.
fn summing(count: usize, axis: impl Fn(&str) -> Value, bound: &str, total: f64) -> Value {
    let names: Vec<_> = (0..count).map(|i| format!("p{i}")).collect();
    let terms: Value = names.iter().map(|name| (name.clone(), 1)).collect();
    let axes: Vec<_> = names.iter().map(|name| axis(name)).collect();
    json!({"axes": axes, "constraints": [{"terms": terms, bound: total}]})
}

#[test]
fn a_stepped_mixture_is_the_lattice_on_the_simplex() {
    let domain = domain(summing(
        3,
        |name| stepped(name, 0.0, 1.0, 0.1),
        "equals",
        1.0,
    ));
    // Ten tenths among three parts: C(12, 2).
    assert_eq!(domain.candidates().len(), 66);
    assert!(domain.is_listed() && domain.cells().shape().is_none());
    assert!(domain.contains(&[0.1, 0.2, 0.7]) && !domain.contains(&[0.1, 0.2, 0.6]));
}

#[test]
fn a_continuous_mixture_covers_the_simplex_evenly() {
    for parts in [2, 3, 5, 12] {
        let domain = domain(summing(parts, |name| range(name, 0.0, 1.0), "equals", 1.0));
        assert!(
            (5_000..=15_000).contains(&domain.candidates().len()),
            "{parts} parts"
        );
        for point in domain.candidates().iter() {
            assert_abs_diff_eq!(point.iter().sum::<f64>(), 1.0, epsilon = 1e-11);
        }
        for axis in [0, parts - 1] {
            let shares = column(&domain, axis);
            let mean = shares.iter().sum::<f64>() / shares.len() as f64;
            assert_abs_diff_eq!(mean * parts as f64, 1.0, epsilon = 0.1);
        }
    }
}

#[test]
fn two_equalities_leave_a_line() {
    let mut spec = summing(3, |name| range(name, 0.0, 1.0), "equals", 1.0);
    let ratio = json!({"terms": {"p1": 1, "p2": -2}, "equals": 0});
    spec["constraints"].as_array_mut().unwrap().push(ratio);
    let domain = domain(spec);
    assert_eq!(domain.candidates().len(), 10_000);
    for point in domain.candidates().iter() {
        assert_abs_diff_eq!(point[2], (1.0 - point[0]) / 3.0, epsilon = 1e-12);
    }
}

#[test]
fn a_tight_budget_on_a_huge_product_is_listed() {
    let domain = domain(summing(8, |name| stepped(name, 0.0, 19.0, 1.0), "max", 3.0));
    // At most three units among eight axes: C(11, 3).
    assert_eq!((domain.candidates().len(), domain.is_listed()), (165, true));
}

#[test]
fn a_thin_part_of_a_huge_product_is_sampled() {
    for (bound, total) in [("max", 16.0), ("equals", 20.0), ("min", 136.0)] {
        let domain = domain(summing(
            8,
            |name| stepped(name, 0.0, 19.0, 1.0),
            bound,
            total,
        ));
        assert!(domain.cells().is_sampled());
        assert_eq!(domain.candidates().len(), 10_000);
        assert!(
            domain
                .candidates()
                .iter()
                .all(|point| domain.contains(point))
        );
    }
}

#[test]
fn constraints_that_no_point_meets_are_refused() {
    let crossed = json!({
        "axes": [range("a", 0.0, 1.0), range("b", 0.0, 1.0)],
        "constraints": [{"terms": {"a": 1, "b": -1}, "min": 0.1}, {"terms": {"a": 1, "b": -1}, "max": 0}]
    });
    for spec in [
        summing(3, |name| range(name, 0.0, 1.0), "min", 3.1),
        summing(3, |name| stepped(name, 0.0, 1.0, 0.3), "equals", 1.0),
        crossed,
    ] {
        assert_eq!(refusal(spec).pointer(), "/constraints");
    }
}

#[test]
fn a_constraint_on_an_unknown_axis_lists_the_known_ones() {
    let constraints = json!([{"terms": {"a/b": 1}, "max": 1}]);
    let error = refusal(json!({"axes": [range("x", 0.0, 1.0)], "constraints": constraints}));
    assert_eq!(error.pointer(), "/constraints/0/terms/a~1b");
    assert!(error.to_string().contains("`x`"));
}

#[test]
fn a_disc_keeps_the_grid_points_on_its_rim() {
    let axes = json!([stepped("x", -9.0, 9.0, 1.0), stepped("y", -9.0, 9.0, 1.0)]);
    let region = json!({"disc": {"center": {"y": 0, "x": 0}, "radius": 5}});
    // Gauss's circle problem gives 81 for a radius of 5.
    assert_eq!(
        domain(json!({"axes": axes, "region": region}))
            .candidates()
            .len(),
        81
    );
}

#[test]
fn a_disc_forgives_rounded_candidates_and_counts_those_it_drops() {
    let candidates = json!([{"x": 0, "y": 0}, {"x": 70.72, "y": 70.72}, {"x": 71, "y": 71}]);
    let region = json!({"disc": {"center": {"x": 0, "y": 0}, "radius": 100}});
    let domain = domain(json!({"candidates": candidates, "region": region}));
    assert_eq!(
        (column(&domain, 0), domain.dropped_candidates()),
        (vec![0.0, 70.72], 1)
    );
}

#[test]
fn a_polygon_may_be_concave() {
    let corners = [(0, 0), (4, 0), (4, 1), (1, 1), (1, 4), (0, 4)];
    let polygon = corners.map(|(x, y)| json!({"x": x, "y": y}));
    let axes = json!([stepped("x", 0.0, 4.0, 1.0), stepped("y", 0.0, 4.0, 1.0)]);
    let domain = domain(json!({"axes": axes, "region": {"polygon": polygon}}));
    // The 5 by 5 grid less its upper right 3 by 3.
    assert_eq!(domain.candidates().len(), 16);
    assert!(!domain.contains(&[2.0, 2.0]));
}

#[test]
fn a_region_beside_the_axes_is_refused() {
    let axes = json!([range("x", 0.0, 1.0), range("y", 0.0, 1.0)]);
    let region = json!({"disc": {"center": {"x": 5, "y": 5}, "radius": 1}});
    assert_eq!(
        refusal(json!({"axes": axes, "region": region})).pointer(),
        "/region"
    );
}
