use approx::assert_abs_diff_eq;

use super::*;
use crate::level_set::Advice;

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
    let good = |point: &[f64]| 5.0 + 0.3 * hill(point);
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
fn the_expected_f1_rises_with_readings_and_its_lower_end_stays_under_the_truth() {
    let [few, many] = [14, 60].map(|count| fit(&problem(vec![]), &readings(&spread(count), hill)));
    for fitted in [&few, &many] {
        let [low, _] = fitted.summary().expected_f1_interval;
        assert!(low <= true_f1(fitted, hill), "{:?}", fitted.summary());
    }
    assert!(
        few.summary().expected_f1 < 0.93 && many.summary().expected_f1 > 0.97,
        "{:?}",
        many.summary()
    );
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
