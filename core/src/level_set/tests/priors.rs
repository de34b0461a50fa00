use approx::assert_abs_diff_eq;
use rand::RngExt;

use super::*;
use crate::model::Transfer;
use crate::numeric::Fingerprint;

fn plane(point: &[f64]) -> f64 {
    3.0 * point[0] - point[1]
}

/// Detail that twenty readings cannot find by themselves.
fn ripples(point: &[f64]) -> f64 {
    0.5 + (0.7 * point[0]).sin() * (0.6 * point[1]).cos()
}

fn cells_where(keep: impl Fn(&[f64]) -> bool) -> Points {
    Points::from_rows(
        2,
        square().cells().points().iter().filter(|point| keep(point)),
    )
}

#[test]
fn a_grid_is_interpolated_and_a_hole_takes_the_mean_of_its_neighbours() {
    let holed = prior(
        Layout::Grid,
        &cells_where(|point| point != [7.0, 7.0]),
        plane,
    );
    let unmeasured = fit(&problem(vec![holed]), &[]);
    assert_abs_diff_eq!(belief(&unmeasured, &[2.5, 10.25]).0, -2.75, epsilon = 1e-9);
    assert_abs_diff_eq!(belief(&unmeasured, &[7.0, 7.0]).0, 14.0, epsilon = 1e-9);
}

#[test]
fn the_model_is_uncertain_where_the_prior_does_not_reach() {
    let left = cells_where(|point| point[0] <= 8.0);
    for (layout, transfer) in [
        (Layout::Grid, Transfer::ApLse),
        (Layout::Grid, Transfer::Auto),
        (Layout::Scattered, Transfer::ApLse),
    ] {
        let problem = Problem {
            model: Settings {
                transfer,
                ..Settings::default()
            },
            ..problem(vec![prior(layout, &left, ripples)])
        };
        // Readings that agree with the prior make it look perfect.
        let fitted = fit(
            &problem,
            &readings(&Points::from_rows(2, left.iter().step_by(7)), ripples),
        );
        let (covered, beyond) = (
            belief(&fitted, &[4.0, 10.0]).1,
            belief(&fitted, &[19.0, 10.0]).1,
        );
        assert!(
            covered < 0.05 && beyond > 0.2,
            "{layout:?}, {transfer:?}: {covered} and {beyond}"
        );
    }
}

#[test]
fn many_noisy_scattered_points_are_averaged_to_their_surface() {
    let mut rng = Fingerprint::default().rng();
    let points = Points::from_rows(
        2,
        (0..4000).map(|_| [rng.random_range(0.0..20.0), rng.random_range(0.0..20.0)]),
    );
    let mut source = prior(Layout::Scattered, &points, hill);
    source
        .values
        .iter_mut()
        .for_each(|value| *value += rng.random_range(-0.1..0.1));
    let unmeasured = fit(&problem(vec![source]), &[]);
    for point in spread(30).iter() {
        assert_abs_diff_eq!(belief(&unmeasured, point).0, hill(point), epsilon = 0.025);
    }
}

#[test]
fn an_inverted_or_rescaled_prior_still_gives_its_shape() {
    let changes: [fn(f64) -> f64; 4] = [
        |value| 1.0 - value,
        |value| 3.0 * value + 20.0,
        |value| 1e3 * value,
        |value| 1e-3 * value,
    ];
    let measured = readings(&spread(20), ripples);
    assert!(true_f1(&fit(&problem(vec![]), &measured), ripples) < 0.8);
    for (index, change) in changes.into_iter().enumerate() {
        let fitted = fit(
            &problem(vec![grid_prior(|point| change(ripples(point)))]),
            &measured,
        );
        let (f1, benefit) = (true_f1(&fitted, ripples), fitted.summary().prior_benefit);
        assert!(
            f1 > 0.95 && benefit > Some(0.9),
            "change {index}: F1 {f1}, benefit {benefit:?}"
        );
    }
}

#[test]
fn an_unrelated_prior_shows_no_benefit_and_a_good_one_beside_it_is_found() {
    let measured = readings(&spread(40), hill);
    let misled = fit(&problem(vec![grid_prior(ripples)]), &measured);
    assert!(
        misled.summary().prior_benefit < Some(0.2) && true_f1(&misled, hill) > 0.95,
        "{:?}",
        misled.summary()
    );
    let both = fit(
        &problem(vec![grid_prior(hill), grid_prior(ripples)]),
        &readings(&spread(20), ripples),
    );
    assert!(true_f1(&both, ripples) > 0.95);
}

#[test]
fn diff_gp_moves_the_source_by_a_constant_difference() {
    let model = Settings {
        transfer: Transfer::DiffGp,
        ..Settings::default()
    };
    let problem = Problem {
        model,
        ..problem(vec![prior(Layout::Scattered, &spread(220), |point| {
            ripples(point) - 0.3
        })])
    };
    let fitted = fit(&problem, &readings(&spread(20), ripples));
    for point in spread(40).iter() {
        assert_abs_diff_eq!(belief(&fitted, point).0, ripples(point), epsilon = 0.05);
    }
}

#[test]
fn a_finished_campaign_starts_the_next_at_its_own_map() {
    let finished = fit(&problem(vec![]), &readings(&spread(40), hill));
    let next = fit(&problem(vec![finished.surface(0)]), &[]);
    assert_abs_diff_eq!(
        next.map().mean.as_slice(),
        finished.map().mean.as_slice(),
        epsilon = 1e-9
    );
}

#[test]
fn a_category_of_many_levels_keeps_them_apart() {
    let labels: Vec<String> = (0..50).map(|level| format!("lot {level}")).collect();
    let domain = domain(
        json!({"axes": [{"name": "lot", "values": labels}, {"name": "t", "min": 0, "max": 3, "step": 1}]}),
    );
    let by_lot = |point: &[f64]| (point[0] * 12.9).sin() + 0.01 * point[1];
    let measured = readings(
        &Points::from_rows(
            2,
            domain
                .cells()
                .points()
                .iter()
                .filter(|point| point[1] != 2.0),
        ),
        by_lot,
    );
    let fitted = fit(
        &Problem {
            domain,
            ..problem(vec![])
        },
        &measured,
    );
    for lot in [0.0, 17.0, 49.0] {
        assert_abs_diff_eq!(
            belief(&fitted, &[lot, 2.0]).0,
            by_lot(&[lot, 2.0]),
            epsilon = 0.02
        );
    }
}
