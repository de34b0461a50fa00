use approx::assert_abs_diff_eq;

use super::*;
use crate::domain::squared_distance;
use crate::level_set::{Advice, Obstacle, Requirement, Terms, Verdict};

#[test]
fn the_advice_to_stop_comes_once_the_map_is_as_good_as_asked() {
    let study = campaign(
        Problem {
            target_f1: Some(0.9),
            ..problem(vec![])
        },
        100,
        hill,
    );
    let (stopped, measured) = (study.fit(), study.readings());
    assert_eq!(stopped.advice(), Some(Advice::TargetF1));
    assert!(
        measured.len() < 50 && true_f1(stopped, hill) >= 0.9,
        "{} readings",
        measured.len()
    );
}

#[test]
fn a_wholly_good_wafer_ends_as_decided() {
    let study = campaign(
        Problem {
            target_f1: Some(0.9),
            ..problem(vec![])
        },
        100,
        good,
    );
    let stopped = study.fit();
    assert_eq!(
        (stopped.advice(), stopped.summary().target_share),
        (Some(Advice::Decided), 1.0)
    );
}

#[test]
fn identical_or_clustered_readings_never_advise_stopping() {
    assert_eq!(campaign(problem(vec![]), 40, |_| 0.0).fit().advice(), None);
    let corner = Points::from_rows(
        2,
        (0..36).map(|cell| [f64::from(cell / 6), f64::from(cell % 6)]),
    );
    assert_eq!(
        fit(
            &problem(vec![]),
            &readings(&corner, |point| 5.0 + 0.01 * point[0] + 0.003 * point[1])
        )
        .advice(),
        None
    );
}

#[test]
fn the_hidden_spot_is_the_middle_of_four_measured_corners() {
    let corners = Points::from_rows(2, [[0.0, 0.0], [0.0, 20.0], [20.0, 0.0], [20.0, 20.0]]);
    let fitted = fit(&problem(vec![]), &readings(&corners, hill));
    let spot = &fitted.summary().hidden_spot;
    assert_eq!(json!(spot.center), json!({"x": 10, "y": 10}));
    assert_abs_diff_eq!(spot.radius_by_axis["x"], 200.0_f64.sqrt(), epsilon = 1e-9);
}

#[test]
fn a_gap_on_a_log_axis_runs_from_and_to_within_the_axis() {
    let axes = [json!({"name": "dose", "values": [1, 10, 100, 1000, 10000], "scale": "log"})];
    let problem = Problem {
        domain: domain(json!({ "axes": axes })),
        ..problem(vec![])
    };
    let fitted = fit(
        &problem,
        &readings(&Points::from_rows(1, [[100.0], [10000.0]]), |point| {
            point[0]
        }),
    );
    // By hand: the gap is centred on 1, and reaches two decades, of which the axis has the upper ones.
    let range = fitted.summary().hidden_spot.range_by_axis["dose"];
    assert_abs_diff_eq!(range.as_slice(), [1.0, 100.0].as_slice(), epsilon = 1e-9);
}

fn study(terms: Terms) -> Study {
    Study::new(problem(vec![])).unwrap().on_terms(terms)
}

fn on_terms(problem: &Problem, readings: &[Reading], terms: Terms) -> Vec<Obstacle> {
    fit(problem, readings).on_terms(terms).obstacles().to_vec()
}

fn no_wider_than(widths: &[f64]) -> Terms {
    Terms {
        smallest_feature: Some(widths.to_vec()),
        ..Terms::default()
    }
}

fn good(point: &[f64]) -> f64 {
    5.0 + 0.3 * hill(point)
}

#[test]
fn a_narrow_peak_far_from_a_broad_one_is_found_before_the_stop() {
    for (seed, top) in [[17.0, 3.0], [16.5, 17.5], [3.0, 2.5], [17.5, 8.0]]
        .into_iter()
        .enumerate()
    {
        let peaks =
            |point: &[f64]| hill(point) + 2.0 * (-squared_distance(point, &top) / 5.0).exp();
        let problem = Problem {
            seed: seed as u64,
            ..problem(vec![])
        };
        let study = campaign(problem, 150, peaks);
        assert_eq!(study.fit().advice(), Some(Advice::TargetF1));
        assert!(
            belief(study.fit(), &top).0 > 0.5 && true_f1(study.fit(), peaks) > 0.9,
            "{top:?}"
        );
    }
}

#[test]
fn by_default_a_good_wafer_ends_once_nothing_of_the_width_in_force_can_hide() {
    let study = campaign(problem(vec![]), 120, good);
    let summary = study.fit().summary();
    assert_eq!(summary.advice, Some(Advice::Decided));
    assert!(2.0 * summary.hidden_spot.radius_by_axis["x"] <= summary.smallest_feature["x"]);
    // By hand: a disc of 3% of the cells is 4.1 wide, and twice that where a corner cuts it.
    assert!(
        (3.5..9.0).contains(&summary.smallest_feature["x"]),
        "{summary:?}"
    );
}

#[test]
fn no_ellipse_of_the_smallest_feature_is_empty_at_the_stop() {
    let widths = [5.0, 14.0];
    let study = carried_on(study(no_wider_than(&widths)), 120, good);
    let is_searched = |readings: &[Reading]| {
        square().cells().points().iter().all(|cell| {
            readings.iter().any(|reading| {
                let [x, y] =
                    [0, 1].map(|axis| 2.0 * (reading.point[axis] - cell[axis]) / widths[axis]);
                x.hypot(y) <= 1.0
            })
        })
    };
    assert_eq!(study.fit().advice(), Some(Advice::Decided));
    assert!(
        is_searched(study.readings()) && study.readings().len() < 35,
        "{}",
        study.readings().len()
    );
}

#[test]
fn a_search_covers_each_category_and_goes_round_a_circle() {
    let axes = json!([{"name": "tool", "values": ["a", "b"]}, {"name": "angle", "min": 0, "max": 355, "step": 5, "period": 360}]);
    let problem = Problem {
        domain: domain(json!({ "axes": axes })),
        ..problem(vec![])
    };
    // Every 30° from 25° on, so that 0° is near a reading only across the seam.
    let points = Points::from_rows(
        2,
        (0..24).map(|step| [f64::from(step / 12), f64::from(25 + step % 12 * 30)]),
    );
    let measured = readings(&points, |point| {
        5.0 + 0.1 * point[0] + 0.1 * point[1].to_radians().sin()
    });
    let waits = |count: usize, width: f64| {
        let obstacles = on_terms(&problem, &measured[..count], no_wider_than(&[width; 2]));
        obstacles
            .iter()
            .any(|one| matches!(one, Obstacle::Search(_)))
    };
    assert_eq!(
        [waits(24, 31.0), waits(24, 29.0), waits(12, 300.0)],
        [false, true, true]
    );
}

#[test]
fn a_gap_that_cannot_be_measured_holds_no_stop_up() {
    let west = Points::from_rows(
        2,
        (0..35).map(|cell| [f64::from(cell / 7 * 3), f64::from(cell % 7 * 3 + 1)]),
    );
    let (measured, terms) = (readings(&west, good), no_wider_than(&[10.0; 2]));
    assert!(
        matches!(&on_terms(&problem(vec![]), &measured, terms.clone())[..], [Obstacle::Search(at)] if at[0] == 20.0)
    );

    let failed = Terms {
        unreachable: [3.0, 10.0, 17.0].map(|y| vec![18.0, y]).into(),
        ..terms.clone()
    };
    assert_eq!(on_terms(&problem(vec![]), &measured, failed), []);

    let named = |points: &Points| {
        json!(
            points
                .iter()
                .map(|at| json!({"x": at[0], "y": at[1]}))
                .collect::<Vec<_>>()
        )
    };
    let sites = Problem {
        domain: domain(
            json!({"candidates": named(&west), "cells": named(square().cells().points())}),
        ),
        ..problem(vec![])
    };
    assert_eq!(on_terms(&sites, &measured, terms), []);
}

#[test]
fn a_sample_far_from_its_requirement_is_judged_before_its_map_is_done() {
    let mapped = campaign(problem(vec![]), 100, hill).readings().len();
    // By hand: the hill covers π · 40 ln 2 of 441 cells, which is a fifth.
    for (require, verdict) in [
        (Requirement::ShareAtMost(0.6), Verdict::Pass),
        (Requirement::ShareAtLeast(0.6), Verdict::Fail),
    ] {
        let terms = Terms {
            require: Some(require),
            ..Terms::default()
        };
        let study = carried_on(study(terms), 100, hill);
        let summary = study.fit().summary();
        assert_eq!(
            (summary.advice, summary.verdict),
            (Some(Advice::Verdict), Some(verdict))
        );
        assert!(study.readings().len() < mapped.min(25));
    }
}

#[test]
fn scatter_that_hides_the_boundary_stalls_a_map_and_smooth_ground_does_not() {
    let ragged = |point: &[f64]| {
        0.5 + 0.3 * (977.0 * point[0] + 131.0 * point[0] * point[1] * point[1]).sin()
    };
    let has_stalled = |surface: &dyn Fn(&[f64]) -> f64, count: usize| {
        let fine = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 20, "step": 0.25}));
        let problem = Problem {
            domain: domain(json!({ "axes": fine })),
            target_f1: Some(0.999),
            ..problem(vec![])
        };
        fit(&problem, &readings(&spread(count), surface))
            .obstacles()
            .contains(&Obstacle::Stalled)
    };
    assert_eq!(
        [has_stalled(&ragged, 200), has_stalled(&hill, 60)],
        [true, false]
    );
}
