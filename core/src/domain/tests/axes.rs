use approx::assert_abs_diff_eq;
use serde_json::json;

use super::{column, domain, range, refusal, stepped};
use crate::domain::Coordinate;

fn levels(min: f64, max: f64, step: f64) -> Vec<f64> {
    column(&domain(json!({"axes": [stepped("x", min, max, step)]})), 0)
}

#[test]
fn steps_read_as_decimals_at_any_scale() {
    assert_eq!(levels(0.0, 0.3, 0.1), [0.0, 0.1, 0.2, 0.3]);
    assert_eq!(levels(-0.3, 0.45, 0.1)[3..], [0.0, 0.1, 0.2, 0.3, 0.4]);
    assert_eq!(levels(1e6, 1e6 + 1.0, 0.1)[3], 1_000_000.3);
    assert_eq!(levels(1e-9, 2e-9, 1e-10)[7], 1.7e-9);
    assert_eq!(levels(0.0, 1e-30, 1e-31)[3], 3e-31);
    assert_eq!(levels(0.0, 1e20, 1e19)[3], 3e19);
    assert_eq!(levels(0.0, 1.0, 1.0 / 3.0)[3], 1.0);
}

#[test]
fn whole_numbers_travel_without_a_fraction() {
    let written = |number| serde_json::to_string(&Coordinate::Number(number)).unwrap();
    assert_eq!(
        [12.0, 0.3, -0.0, 1e300].map(written),
        ["12", "0.3", "-0.0", "1e+300"]
    );
}

#[test]
fn an_integer_axis_keeps_the_whole_numbers_in_its_range() {
    let axis = json!({"name": "n", "min": 0.5, "max": 3.5, "type": "integer"});
    assert_eq!(column(&domain(json!({"axes": [axis]})), 0), [1.0, 2.0, 3.0]);
}

#[test]
fn a_log_axis_measures_by_ratios() {
    let domain = domain(json!({"axes": [{"name": "c", "min": 1e-9, "max": 1e-3, "scale": "log"}]}));
    assert_abs_diff_eq!(domain.axes()[0].to_unit(1e-6), 0.5, epsilon = 1e-12);
    let cells = column(&domain, 0);
    assert_eq!((cells[0], cells[9_999]), (1e-9, 1e-3));
    assert_eq!(cells.iter().filter(|&&cell| cell < 1e-6).count(), 5_000);
}

#[test]
fn numbers_are_sorted_and_labels_keep_their_order() {
    let axes = json!([{"name": "t", "values": [3, 1, 3]}, {"name": "gas", "values": ["N2", "Ar"]}]);
    let domain = domain(json!({"axes": axes}));
    let named: Vec<_> = domain
        .candidates()
        .iter()
        .map(|point| domain.name_point(point))
        .collect();
    let expected = json!([
        {"t": 1, "gas": "N2"}, {"t": 1, "gas": "Ar"}, {"t": 3, "gas": "N2"}, {"t": 3, "gas": "Ar"}
    ]);
    assert_eq!(json!(named), expected);
    assert_eq!(domain.cells().shape(), Some(&[2, 2][..]));
}

#[test]
fn continuous_axes_get_about_ten_thousand_cells() {
    let domain = domain(json!({"axes": [range("x", 1e6, 1e6 + 1.0), range("y", 0.0, 1e-9)]}));
    assert_eq!(domain.cells().shape(), Some(&[100, 100][..]));
    assert!(!domain.is_listed() && !domain.cells().is_sampled());
}

#[test]
fn a_huge_product_is_sampled() {
    let axes: Vec<_> = (0..8)
        .map(|i| stepped(&format!("p{i}"), 0.0, 19.0, 1.0))
        .collect();
    let domain = domain(json!({"axes": axes}));
    assert!(domain.cells().is_sampled() && !domain.is_listed());
    assert_eq!(domain.candidates().len(), 10_000);
    let top = column(&domain, 7)
        .into_iter()
        .filter(|&level| level == 19.0)
        .count();
    assert!(
        (480..=520).contains(&top),
        "{top} cells where a twentieth is 500"
    );
}

#[test]
fn a_bad_axis_is_refused_at_its_field() {
    for (axis, field) in [
        (json!({"name": "x", "min": 0}), "max"),
        (range("x", 2.0, 1.0), "max"),
        (range("x", -1e308, 1e308), "min"),
        (range(" ", 0.0, 1.0), "name"),
        (stepped("x", 0.0, 1.0, 0.0), "step"),
        (stepped("x", 0.0, 1.0, 1e-300), "step"),
        (stepped("x", 0.0, 1.0, 5.0), "step"),
        (
            json!({"name": "x", "min": 0, "max": 1, "scale": "log"}),
            "scale",
        ),
        (
            json!({"name": "x", "min": 0.2, "max": 0.8, "type": "integer"}),
            "type",
        ),
        (json!({"name": "x", "values": []}), "values"),
        (json!({"name": "x", "values": [1, "a"]}), "values/1"),
        (json!({"name": "x", "values": [1], "min": 0}), "values"),
        (
            json!({"name": "x", "min": 0, "max": 1, "normal": {"mean": 0, "sd": 0}}),
            "normal",
        ),
    ] {
        assert_eq!(
            refusal(json!({"axes": [axis]})).pointer(),
            format!("/axes/0/{field}")
        );
    }
    let twice = json!({"axes": [range("x", 0.0, 1.0), range("x", 0.0, 1.0)]});
    assert_eq!(refusal(twice).pointer(), "/axes/1/name");
}

#[test]
fn a_seventeenth_axis_is_past_the_limit() {
    let axes: Vec<_> = (0..17).map(|i| range(&format!("p{i}"), 0.0, 1.0)).collect();
    assert!(refusal(json!({"axes": axes})).is_limit());
}
