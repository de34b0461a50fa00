use serde_json::{Value, json};

use super::{column, domain, range, refusal, stepped};
use crate::domain::{Domain, DomainError};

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

fn measured(domain: &Domain, point: Value) -> Result<Vec<f64>, DomainError> {
    domain.parse_measured(&serde_json::from_value(point).unwrap())
}

#[test]
fn a_weighed_out_mixture_is_taken_and_one_that_does_not_add_up_is_refused() {
    let axes = [range("a", 0.49, 0.51), range("b", 0.0, 2.0)];
    let with = |bound: &str| {
        domain(json!({"axes": axes, "constraints": [{"terms": {"a": 1, "b": 1}, bound: 1}]}))
    };
    let (mixture, budget) = (with("equals"), with("max"));
    for b in [0.498, 0.504] {
        assert_eq!(
            measured(&mixture, json!({"a": 0.5, "b": b})),
            Ok(vec![0.5, b])
        );
    }
    let heavy = json!({"a": 0.5, "b": 1.3});
    let error = measured(&mixture, heavy.clone()).unwrap_err().to_string();
    assert!(
        error.contains("`a` + `b` equals 1: it gives 1.8"),
        "{error}"
    );
    assert_eq!(measured(&budget, heavy), Ok(vec![0.5, 1.3]));
}

#[test]
fn a_label_is_matched_in_any_case_unless_that_could_mean_two() {
    let domain = domain(json!({"axes": [{"name": "s", "values": ["éthanol", "Co", "CO", "07"]}]}));
    let told = [json!(" Éthanol"), json!("CO"), json!("co"), json!(7)];
    let levels = told.map(|label| measured(&domain, json!({"s": label})).ok().map(|at| at[0]));
    assert_eq!(levels, [Some(0.0), Some(2.0), None, Some(3.0)]);
}

#[test]
fn a_stored_label_never_moves_to_another_level() {
    let domain = domain(json!({"axes": [{"name": "s", "values": ["Co", "Ni"]}]}));
    let stored = ["Co", "CO"].map(|label| serde_json::from_value(json!({"s": label})).unwrap());
    assert_eq!(
        stored.map(|point| domain.locate(&point)),
        [Some(vec![0.0]), None]
    );
}

#[test]
fn a_lettered_axis_takes_letters_and_gives_numbers() {
    let candidates = json!([{"row": "A"}, {"row": 2}, {"row": "af"}]);
    let domain =
        domain(json!({"axes": [{"name": "row", "letters": true}], "candidates": candidates}));
    assert_eq!(column(&domain, 0), [1.0, 2.0, 32.0]);
    for row in [json!("B"), json!("b"), json!(2), json!("2")] {
        let point = measured(&domain, json!({"row": row})).unwrap();
        assert_eq!(json!(domain.name_point(&point)), json!({"row": 2}));
    }
    let written = [1.0, 26.0, 27.0, 52.0, 703.0, 1.5].map(|row| domain.axes()[0].letters(row));
    assert_eq!(json!(written), json!(["A", "Z", "AA", "AZ", "AAA", null]));
    let error = measured(&domain, json!({"row": "BB"})).unwrap_err();
    assert!(error.to_string().contains("from A to AF"), "{error}");
    let category = json!({"axes": [{"name": "row", "values": ["A"], "letters": true}]});
    assert_eq!(refusal(category).pointer(), "/axes/0/letters");
}
