use approx::{assert_abs_diff_eq, assert_relative_eq};
use rand::RngExt;

use super::*;
use crate::level_set::{Class, FitError};
use crate::model::{Fixed, Transfer, ValueScale};
use crate::numeric::Fingerprint;

fn fixed(transfer: Transfer, length: f64, noise_sd: f64) -> Settings {
    let fixed = Some(Fixed {
        length_scales: vec![length; 2],
        signal_sd: 2.0,
    });
    Settings {
        transfer,
        fixed,
        noise_sd: Some(noise_sd),
        ..Settings::default()
    }
}

#[test]
fn ap_lse_corrects_twice_what_vanilla_corrects_once() {
    let reading = [Reading {
        point: vec![5.0, 5.0],
        value: 15.0,
        sd: None,
    }];
    // By hand: the prior is 5 there, and one correction leaves 1/(4 + 1) of the residual.
    for (transfer, expected) in [
        (Transfer::Vanilla, 15.0 - 2.0),
        (Transfer::ApLse, 15.0 - 0.4),
    ] {
        let problem = Problem {
            model: fixed(transfer, 3.0, 1.0),
            ..problem(vec![grid_prior(|point| point[0])])
        };
        let (mean, sd) = belief(&fit(&problem, &reading), &[5.0, 5.0]);
        assert_abs_diff_eq!(mean, expected, epsilon = 1e-9);
        assert_abs_diff_eq!(sd, 0.8_f64.sqrt(), epsilon = 1e-9);
    }
}

#[test]
fn ap_lse_misses_the_readings_by_less_than_vanilla_and_vanilla_by_less_than_the_prior() {
    for seed in 0..20 {
        let mut rng = Fingerprint::default().with(seed).rng();
        let points = spread(rng.random_range(1..40));
        let mut measured = readings(&points, hill);
        measured
            .iter_mut()
            .for_each(|reading| reading.value += rng.random_range(-3.0..3.0));
        let (length, noise_sd) = (rng.random_range(1.0..15.0), rng.random_range(0.1..3.0));
        let misfit = |transfer: Transfer, seen: &[Reading]| {
            let problem = Problem {
                model: fixed(transfer, length, noise_sd),
                ..problem(vec![grid_prior(hill)])
            };
            let means = fit(&problem, seen).predict(&points).mean;
            measured
                .iter()
                .zip(means)
                .map(|(reading, mean)| (reading.value - mean).powi(2))
                .sum::<f64>()
        };
        let misfits = [
            misfit(Transfer::ApLse, &measured),
            misfit(Transfer::Vanilla, &measured),
            misfit(Transfer::Vanilla, &[]),
        ];
        assert!(misfits.is_sorted(), "seed {seed}: {misfits:?}");
    }
}

#[test]
fn the_incremental_map_equals_the_one_computed_afresh() {
    let ragged = |point: &[f64]| hill(point) + 0.05 * (point[0] * point[1]).sin();
    let problem = problem(vec![prior(Layout::Scattered, &spread(50), |point| {
        hill(&[point[0] + 1.0, point[1]])
    })]);
    let measured = readings(&spread(97), ragged);
    let mut grown = fit(&problem, &measured[..86]);
    // Single readings, none, a burst, an anchor at 90 and a checkpoint at 94.
    for count in [87, 87, 89, 90, 93, 95, 96, 97] {
        grown = Fit::compute(
            Arc::clone(grown.problem()),
            measured[..count].to_vec(),
            &Memo::default(),
            Some(&grown),
        )
        .unwrap();
        let afresh = fit(&problem, &measured[..count]);
        assert_abs_diff_eq!(
            grown.map().mean.as_slice(),
            afresh.map().mean.as_slice(),
            epsilon = 1e-9
        );
        assert_abs_diff_eq!(
            grown.map().sd.as_slice(),
            afresh.map().sd.as_slice(),
            epsilon = 1e-9
        );
        let next = |fit: &Fit| {
            fit.suggest(&Request {
                count: 3,
                ..Request::default()
            })
            .into_iter()
            .map(|pick| pick.point)
            .collect::<Vec<_>>()
        };
        assert_eq!(next(&grown), next(&afresh));
    }
}

#[test]
fn a_memo_of_a_slip_leaves_no_trace_after_the_correction() {
    let clean = readings(&spread(30), hill);
    let mut slipped = clean.clone();
    slipped[2].value *= 100.0;
    let wrong = fit(&problem(vec![]), &slipped);
    let corrected = Fit::compute(
        Arc::clone(wrong.problem()),
        clean.clone(),
        wrong.memo(),
        Some(&wrong),
    )
    .unwrap();
    assert_eq!(corrected.map(), fit(&problem(vec![]), &clean).map());
}

#[test]
fn a_slip_is_the_only_suspect_reading() {
    // The last of 13 or 62 is newer than the anchor or the checkpoint that set the noise.
    for (count, slip) in [(10, 4), (13, 12), (30, 4), (62, 61), (80, 4)] {
        let mut measured = readings(&spread(count), |point| 80.0 + 10.0 * hill(point));
        let problem = Problem {
            target: Target::Above(85.0),
            ..problem(vec![])
        };
        let suspects = |measured: &[Reading]| -> Vec<usize> {
            fit(&problem, measured)
                .checks()
                .iter()
                .enumerate()
                .filter(|(_, check)| check.suspect)
                .map(|(index, _)| index)
                .collect()
        };
        assert_eq!(suspects(&measured), [0_usize; 0], "{count} clean readings");
        measured[slip].value *= 100.0;
        assert_eq!(suspects(&measured), [slip], "{count} readings");
    }
}

#[test]
fn an_exact_instrument_puts_the_map_through_every_reading() {
    let mut measured = readings(&spread(40), |point| {
        hill(point) + 0.2 * (7.0 * point[0] * point[1]).sin()
    });
    measured.push(Reading {
        value: measured[0].value + 0.2,
        ..measured[0].clone()
    });
    let problem = Problem {
        model: Settings {
            noise_sd: Some(0.0),
            ..Settings::default()
        },
        ..problem(vec![grid_prior(hill)])
    };
    let fitted = fit(&problem, &measured);
    for reading in &measured[1..40] {
        assert_abs_diff_eq!(
            belief(&fitted, &reading.point).0,
            reading.value,
            epsilon = 1e-5
        );
    }
    // Two exact readings of one point disagree, and the map goes between them.
    assert_abs_diff_eq!(
        belief(&fitted, &measured[0].point).0,
        measured[0].value + 0.1,
        epsilon = 0.1
    );
}

#[test]
fn a_log_scale_is_the_linear_model_of_the_logarithms() {
    let (points, logarithm) = (spread(25), |point: &[f64]| 9.0 * hill(point));
    let linear = fit(
        &Problem {
            target: Target::Above(1.0),
            ..problem(vec![])
        },
        &readings(&points, logarithm),
    )
    .map();
    let model = Settings {
        value_scale: ValueScale::Log,
        ..Settings::default()
    };
    let problem = Problem {
        target: Target::Above(1.0_f64.exp()),
        model,
        ..problem(vec![])
    };
    let log = fit(&problem, &readings(&points, |point| logarithm(point).exp())).map();
    let (lower, _) = log.interval.unwrap();
    for (cell, &lower) in lower.iter().enumerate() {
        assert_relative_eq!(log.mean[cell], linear.mean[cell].exp(), max_relative = 1e-6);
        assert_relative_eq!(
            lower,
            (linear.mean[cell] - 1.96 * linear.sd[cell]).exp(),
            max_relative = 1e-6
        );
    }
}

#[test]
fn auto_decides_nothing_on_an_untested_prior() {
    let problem = problem(vec![grid_prior(hill)]);
    let decided = |count: usize| {
        fit(&problem, &readings(&spread(count), hill))
            .map()
            .class
            .iter()
            .any(|&class| class != Class::Undecided)
    };
    assert_eq!([0, 4, 5].map(decided), [false, false, true]);
}

#[test]
fn a_value_too_large_to_square_is_an_error() {
    let found = Fit::compute(
        Arc::new(problem(vec![])),
        readings(&spread(3), |_| 1e300),
        &Memo::default(),
        None,
    );
    assert_eq!(found.err(), Some(FitError::NotFinite));
}

#[test]
fn several_slips_do_not_hide_each_other() {
    let problem = Problem {
        target: Target::Above(85.0),
        ..problem(vec![])
    };
    let cases: [(usize, &[f64]); 5] = [
        (16, &[10.0, 10.0]),
        (16, &[10.0, 0.1]),
        (12, &[10.0, 100.0]),
        (20, &[10.0, 10.0, 10.0]),
        (45, &[0.1, 0.1, 10.0, 10.0]),
    ];
    for (count, factors) in cases {
        let mut measured = readings(&spread(count), |point| 80.0 + 10.0 * hill(point));
        for (reading, factor) in measured.iter_mut().zip(factors) {
            reading.value *= factor;
        }
        let suspects: Vec<bool> = fit(&problem, &measured)
            .checks()
            .iter()
            .map(|check| check.suspect)
            .collect();
        let slips: Vec<bool> = (0..count).map(|index| index < factors.len()).collect();
        assert_eq!(suspects, slips, "{factors:?} among {count}");
    }
}

#[test]
fn a_stored_reading_with_an_absurd_sd_counts_for_nothing() {
    let mut measured = readings(&spread(40), hill);
    measured[7].sd = Some(1e200);
    measured[7].value = 1.0 - measured[7].value;
    assert!(true_f1(&fit(&problem(vec![]), &measured), hill) > 0.9);
}

#[test]
fn a_model_that_would_take_gigabytes_is_refused_with_the_cause() {
    let levels = |count: usize| {
        (0..count)
            .map(|level| format!("level {level}"))
            .collect::<Vec<_>>()
    };
    let axes = [("a", 32), ("b", 32), ("c", 32), ("d", 7)]
        .map(|(name, count)| json!({"name": name, "values": levels(count)}));
    let small = prior(
        Layout::Scattered,
        &Points::from_rows(4, [[0.0; 4], [1.0; 4]]),
        |point| point[0],
    );
    let problem = Problem {
        domain: domain(json!({ "axes": axes })),
        ..problem(vec![small; 8])
    };
    let error = Fit::compute(Arc::new(problem), Vec::new(), &Memo::default(), None).unwrap_err();
    assert!(
        error.to_string().ends_with("fewer cells or categories"),
        "{error}"
    );
}

#[test]
fn a_memo_from_before_a_change_of_region_changes_no_map() {
    let steep =
        |point: &[f64]| hill(point) + ((point[0] - 10.0).hypot(point[1] - 10.0) / 10.0).powi(8);
    let whole = problem(vec![grid_prior(steep)]);
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 20, "step": 1}));
    let region = json!({"disc": {"center": {"x": 10, "y": 10}, "radius": 7}});
    let disc = Problem {
        domain: domain(json!({"axes": axes, "region": region})),
        ..whole.clone()
    };
    let measured = readings(&spread(14), |point| steep(&[point[0] + 0.7, point[1]]));
    let earlier = fit(&whole, &measured);
    let after = Fit::compute(
        Arc::new(disc.clone()),
        measured.clone(),
        earlier.memo(),
        Some(&earlier),
    );
    assert_eq!(after.unwrap().map(), fit(&disc, &measured).map());
}
