use super::*;
use crate::level_set::AcquisitionName::{
    self, C2lse, Lookahead, RandomizedStraddle, Rmile, Straddle,
};
use crate::level_set::Terms;

const INFORMED: [AcquisitionName; 5] = [Straddle, RandomizedStraddle, C2lse, Rmile, Lookahead];

fn points(fit: &Fit, request: Request) -> Vec<Vec<f64>> {
    fit.suggest(&request)
        .into_iter()
        .map(|pick| pick.point)
        .collect()
}

#[test]
fn every_informed_rule_maps_both_edges_of_a_window() {
    for name in INFORMED {
        let problem = Problem {
            target: Target::Between(0.3, 0.7),
            acquisition: Acquisition::new(name, true),
            ..problem(vec![])
        };
        let f1 = true_f1(campaign(problem, 45, hill).fit(), hill);
        assert!(f1 > 0.95, "{name:?}: {f1}");
    }
}

#[test]
fn a_batch_is_what_single_asks_would_give_while_the_earlier_ones_stay_open() {
    for name in INFORMED {
        let problem = Problem {
            acquisition: Acquisition::new(name, true),
            ..problem(vec![grid_prior(hill)])
        };
        let fitted = fit(
            &problem,
            &readings(&spread(12), |point| hill(&[point[0], point[1] + 2.0])),
        );
        let mut open = Vec::new();
        for ordinal in 0..5 {
            let next = points(
                &fitted,
                Request {
                    count: 1,
                    ordinal,
                    open: &open,
                    ..Request::default()
                },
            );
            open.extend(next);
        }
        assert_eq!(
            points(
                &fitted,
                Request {
                    count: 5,
                    ..Request::default()
                }
            ),
            open,
            "{name:?}"
        );
    }
}

#[test]
fn exploring_finds_an_island_that_plain_straddle_misses() {
    let with_island = |point: &[f64]| {
        hill(point) + 0.9 * (-((point[0] - 17.0).powi(2) + (point[1] - 4.0).powi(2)) / 8.0).exp()
    };
    let found = |explore: bool| {
        let problem = Problem {
            acquisition: Acquisition::new(Straddle, explore),
            ..problem(vec![grid_prior(hill)])
        };
        // Or the search before a stop would find it either way.
        let terms = Terms {
            smallest_feature: Some(vec![100.0; 2]),
            ..Terms::default()
        };
        carried_on(
            Study::new(problem).unwrap().on_terms(terms),
            60,
            with_island,
        )
        .readings()
        .iter()
        .any(|reading| reading.value - hill(&reading.point) > 0.3)
    };
    assert_eq!([false, true].map(found), [false, true]);
}

#[test]
fn a_continuous_axis_is_refined_off_the_grid_and_never_repeats() {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 20}));
    let problem = Problem {
        domain: domain(json!({ "axes": axes })),
        ..problem(vec![])
    };
    let fitted = fit(&problem, &readings(&spread(30), hill));
    let batch = points(
        &fitted,
        Request {
            count: 8,
            ..Request::default()
        },
    );
    assert!(
        batch
            .iter()
            .any(|point| problem.domain.candidate_index(point).is_none()),
        "{batch:?}"
    );
    for (index, point) in batch.iter().enumerate() {
        assert!(
            problem.domain.contains(point)
                && !batch[..index]
                    .iter()
                    .any(|other| problem.domain.same_site(point, other))
        );
    }
}

#[test]
fn a_large_batch_on_a_large_map_is_whole_and_distinct() {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 20, "step": 0.1}));
    let fitted = fit(
        &Problem {
            domain: domain(json!({ "axes": axes })),
            ..problem(vec![])
        },
        &readings(&spread(10), hill),
    );
    let mut batch = points(
        &fitted,
        Request {
            count: 250,
            ..Request::default()
        },
    );
    batch.sort_by(|a, b| a.partial_cmp(b).unwrap());
    batch.dedup();
    assert_eq!(batch.len(), 250);
}

#[test]
fn open_points_too_many_to_space_around_are_still_not_offered() {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 29, "step": 1}));
    let problem = Problem {
        domain: domain(json!({ "axes": axes })),
        ..problem(vec![])
    };
    let mut open: Vec<_> = problem
        .domain
        .candidates()
        .iter()
        .map(<[f64]>::to_vec)
        .collect();
    let last = open.remove(450);
    let request = Request {
        count: 3,
        open: &open,
        ..Request::default()
    };
    assert_eq!(
        points(&fit(&problem, &readings(&spread(1), hill)), request),
        [last]
    );
}
