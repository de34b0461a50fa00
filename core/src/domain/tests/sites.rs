use serde_json::json;

use super::{column, domain, range, refusal, stepped};

#[test]
fn scattered_candidates_keep_their_order_and_lose_their_duplicates() {
    let candidates = [(5, 1), (0, 2), (5, 1), (3, 9)].map(|(x, y)| json!({"x": x, "y": y}));
    let domain = domain(json!({"candidates": candidates}));
    assert_eq!(column(&domain, 0), [5.0, 0.0, 3.0]);
    assert_eq!(domain.axes()[1].bounds(), (1.0, 9.0));
    assert!(domain.is_listed() && domain.candidates_are_cells() && !domain.contains(&[1.0, 2.0]));
}

#[test]
fn candidates_that_fill_a_grid_are_mapped_as_one() {
    let candidates = [(1, 1), (0, 1), (1, 0), (0, 0)].map(|(x, y)| json!({"x": x, "y": y}));
    let domain = domain(json!({"candidates": candidates}));
    assert_eq!(column(&domain, 1), [0.0, 1.0, 0.0, 1.0]);
    assert_eq!(domain.cells().shape(), Some(&[2, 2][..]));
}

#[test]
fn inferred_bounds_cover_candidates_and_cells() {
    let spec = json!({"candidates": [{"x": 1}, {"x": 2}], "cells": [{"x": 0}, {"x": 7}]});
    let domain = domain(spec);
    assert_eq!(
        (domain.axes()[0].bounds(), column(&domain, 0)),
        ((0.0, 7.0), vec![0.0, 7.0])
    );
    assert!(!domain.candidates_are_cells() && !domain.contains(&[7.0]));
}

#[test]
fn a_bad_candidate_is_pointed_at() {
    let outside = json!({"axes": [range("x", 0.0, 1.0)], "candidates": [{"x": 0}, {"x": 2}]});
    let mixed = json!({"candidates": [{"x": 0}, {"x": "a"}]});
    let short = json!({"candidates": [{"x": 0, "y": 0}, {"y": 1}]});
    let long = json!({"candidates": [{"y": 0}, {"x": 1, "y": 1}]});
    for spec in [outside, mixed, short, long] {
        assert_eq!(refusal(spec).pointer(), "/candidates/1/x");
    }
}

#[test]
fn a_measurement_counts_within_a_quarter_of_a_step() {
    let domain = domain(json!({"axes": [{"name": "x", "values": [0, 4, 20]}]}));
    let found = [-0.9, 1.1, 3.1, 7.9, 8.1].map(|x| domain.candidate_index(&[x]));
    assert_eq!(found, [Some(0), None, Some(1), Some(1), None]);
}

#[test]
fn a_measurement_counts_within_a_quarter_of_the_way_to_the_next_candidate() {
    let sites = [(0, 0, "a"), (8, 6, "a"), (100, 100, "a"), (0, 1, "b")];
    let candidates = sites.map(|(x, y, kind)| json!({"x": x, "y": y, "kind": kind}));
    let domain = domain(json!({"candidates": candidates}));
    let found = [2.4, 2.6].map(|y| domain.candidate_index(&[0.0, y, 0.0]));
    assert_eq!(found, [Some(0), None]);
    assert!(!domain.same_site(&[0.0, 1.0, 1.0], &[0.0, 1.0, 0.0]));
}

#[test]
fn a_measurement_counts_within_a_thousandth_of_a_continuous_axis() {
    let domain = domain(json!({"axes": [range("x", 0.0, 100.0)]}));
    assert!(domain.same_site(&[50.0], &[50.09]) && !domain.same_site(&[50.0], &[50.11]));
}

#[test]
fn a_measurement_far_outside_is_refused_with_the_bounds() {
    let domain = domain(json!({"axes": [stepped("x", 0.0, 20.0, 1.0)]}));
    let measured = |x| domain.parse_measured(&serde_json::from_value(json!({"x": x})).unwrap());
    assert_eq!(measured(22.0), Ok(vec![22.0]));
    let error = measured(22.1).unwrap_err();
    assert_eq!(error.pointer(), "/x");
    assert!(error.to_string().contains("from 0 to 20"), "{error}");
}

#[test]
fn a_completed_description_gives_the_same_domain() {
    let cells = json!({"cells": [{"x": 5, "y": 1}, {"x": 0, "y": 2}, {"x": 3, "y": 9}]});
    let spec: crate::domain::DomainSpec = serde_json::from_value(cells.clone()).unwrap();
    let completed = json!(spec.completed().unwrap());
    assert_eq!(
        completed["axes"],
        json!([range("x", 0.0, 5.0), range("y", 1.0, 9.0)])
    );
    assert_eq!(domain(completed).candidates(), domain(cells).candidates());
}
