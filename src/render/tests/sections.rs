//! Which cells of a domain a page shows.

use super::*;
use strandline_core::domain::Coordinate;

#[test]
fn axes_past_the_first_two_free_ones_are_held_at_their_middle() {
    let domain = domain(
        json!({"axes": [stepped("a"), stepped("b"), stepped("c"), {"name": "d", "min": 20, "max": 80}]}),
    );
    let view = View {
        slice: vec![("a".to_owned(), Coordinate::Number(3.0))],
        ..View::default()
    };
    let section = Section::of(&domain, &view).unwrap();
    assert_eq!(
        (section.drawn_axes(), section.held()),
        ((1, Some(2)), &[(0, 3.0), (3, 50.0)][..])
    );
    assert!(
        section.shows(domain.axes(), &[3.0, 0.0, 0.0, 51.0])
            && !section.shows(domain.axes(), &[4.0, 0.0, 0.0, 50.0])
    );
}

#[test]
fn a_mixture_of_three_is_shown_whole() {
    let part = |name| json!({"name": name, "min": 0, "max": 1, "step": 0.1});
    let spec = json!({"axes": [part("a"), part("b"), part("c")], "constraints": [{"terms": {"a": 1, "b": 1, "c": 1}, "equals": 1}]});
    // The triangular number 11 · 12 / 2.
    assert_eq!(
        Section::of(&domain(spec), &View::default())
            .unwrap()
            .points()
            .len(),
        66
    );
}
