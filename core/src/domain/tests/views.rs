use serde_json::json;

use super::{domain, range, stepped};
use crate::domain::{Coordinate, View};

fn slice(name: &str, value: f64) -> View {
    View {
        slice: vec![(name.to_owned(), Coordinate::Number(value))],
        ..View::default()
    }
}

#[test]
fn slicing_a_huge_product_gives_a_whole_grid() {
    let axes: Vec<_> = (0..8)
        .map(|i| stepped(&format!("p{i}"), 0.0, 19.0, 1.0))
        .collect();
    let slice = (2..8)
        .map(|i| (format!("p{i}"), Coordinate::Number(4.0)))
        .collect();
    let cells = domain(json!({"axes": axes}))
        .cells_for(&View {
            slice,
            ..View::default()
        })
        .unwrap();
    assert_eq!(cells.shape(), Some(&[20, 20, 1, 1, 1, 1, 1, 1][..]));
    assert!(!cells.is_sampled());
}

#[test]
fn a_slice_of_a_mixture_stays_on_the_simplex() {
    let axes = ["a", "b", "c"].map(|name| range(name, 0.0, 1.0));
    let constraints = json!([{"terms": {"a": 1, "b": 1, "c": 1}, "equals": 1}]);
    let view = View {
        resolution: Some(4),
        ..slice("c", 0.7)
    };
    let cells = domain(json!({"axes": axes, "constraints": constraints}))
        .cells_for(&view)
        .unwrap();
    let expected = [
        [0.0, 0.3, 0.7],
        [0.1, 0.2, 0.7],
        [0.2, 0.1, 0.7],
        [0.3, 0.0, 0.7],
    ];
    assert_eq!(cells.points().iter().collect::<Vec<_>>(), expected);
}

#[test]
fn a_slice_of_listed_candidates_keeps_those_on_it() {
    let candidates = [(1, 90), (2, 105), (3, 90)].map(|(x, t)| json!({"x": x, "t": t}));
    let cells = domain(json!({"candidates": candidates}))
        .cells_for(&slice("t", 90.0))
        .unwrap();
    assert_eq!(cells.points().column(0).collect::<Vec<_>>(), [1.0, 3.0]);
}

#[test]
fn a_box_is_mapped_at_the_resolution_asked_for() {
    let view = View {
        resolution: Some(3),
        bounds: Some(vec![(0.2, 0.4)]),
        ..View::default()
    };
    let cells = domain(json!({"axes": [range("x", 0.0, 1.0)]}))
        .cells_for(&view)
        .unwrap();
    assert_eq!(
        cells.points().column(0).collect::<Vec<_>>(),
        [0.2, 0.3, 0.4]
    );
}

#[test]
fn a_bad_view_is_refused() {
    let domain = domain(json!({"axes": [range("x", 0.0, 1.0), range("y", 0.0, 1.0)]}));
    let at = |resolution| View {
        resolution: Some(resolution),
        ..View::default()
    };
    assert!(domain.cells_for(&at(501)).unwrap_err().is_limit());
    assert!(domain.cells_for(&at(usize::MAX)).unwrap_err().is_limit());
    let pointers = [at(1), slice("z", 0.0), slice("x", 2.0)]
        .map(|view| domain.cells_for(&view).unwrap_err().pointer().to_owned());
    assert_eq!(pointers, ["/resolution", "/slice/z", "/slice/x"]);
}
