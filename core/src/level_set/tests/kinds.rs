//! Readings that are no plain number: passes and fails, limits, and several outcomes.

use approx::assert_abs_diff_eq;

use super::*;
use crate::level_set::{AcquisitionName, Class, Lying, Outcome, Outcomes, Values};
use crate::model::Trials;
use crate::value::{Beyond, Value};

fn trials(priors: Vec<PriorData>) -> Problem {
    Problem {
        model: Settings {
            trials: Some(Trials::default()),
            ..Settings::default()
        },
        acquisition: Acquisition::new(AcquisitionName::Auto, true),
        ..problem(priors)
    }
}

fn passes(point: &[f64]) -> bool {
    hill(point) > 0.5
}

/// The hill, on an instrument that reads nothing under 0.4.
fn detected(point: &[f64]) -> Value {
    Value::new(
        hill(point).max(0.4),
        (hill(point) < 0.4).then_some(Beyond::Below),
    )
}

/// Over ½ where x is over 7.5.
fn ramp(point: &[f64]) -> f64 {
    point[0] / 15.0
}

fn both(problem: Problem) -> Outcomes {
    let named = |name: &str| Outcome {
        name: name.to_owned(),
        problem: problem.clone().into(),
    };
    Outcomes::new(vec![named("first"), named("second")])
}

fn told<V: Into<Values>>(points: &Points, read: impl Fn(&[f64]) -> V) -> Vec<Reading<Values>> {
    let reading = |point: &[f64]| Reading {
        point: point.to_vec(),
        value: read(point).into(),
        sd: None,
    };
    points.iter().map(reading).collect()
}

fn fit_of(outcomes: impl Into<Outcomes>, readings: &[Reading<Values>]) -> Fit {
    Fit::of(&outcomes.into(), readings, &Memo::default(), None).unwrap()
}

fn measured<V: Into<Values>>(
    outcomes: impl Into<Outcomes>,
    count: usize,
    read: impl Fn(&[f64]) -> V,
) -> Study<Values> {
    let mut study = Study::new(outcomes).unwrap();
    while study.readings().len() < count && study.fit().advice().is_none() {
        let point = study.ask().unwrap().point;
        study
            .tell(Reading {
                value: read(&point).into(),
                point,
                sd: None,
            })
            .unwrap();
    }
    study
}

/// How many cells the best guess has wrong.
fn wrong(fit: &Fit, is_inside: impl Fn(&[f64]) -> bool) -> usize {
    let cells = fit.problem().domain.cells().points();
    let guesses = cells.iter().zip(fit.predict_jointly(cells).probability);
    guesses
        .filter(|(cell, probability)| (*probability > 0.5) != is_inside(cell))
        .count()
}

#[test]
fn passes_and_fails_find_the_hill_and_stop_rightly() {
    let study = measured(trials(Vec::new()), 150, passes);
    assert!(study.fit().advice().is_some());
    // The hill has 88 cells, so an F1 of 0.9 allows 17 wrong.
    assert!(wrong(study.fit(), passes) <= 17);
    let (top, _) = belief(study.fit(), &[8.0, 12.0]);
    let (corner, _) = belief(study.fit(), &[20.0, 0.0]);
    assert!(
        0.9 < top && top <= 1.0 && (0.0..0.1).contains(&corner),
        "{top} {corner}"
    );
}

#[test]
fn a_sample_that_always_passes_is_searched_all_over_and_then_ends() {
    let study = measured(trials(Vec::new()), 150, |_| true);
    assert!(
        study.fit().advice().is_some(),
        "{:?}",
        study.fit().obstacles()
    );
    assert_eq!(study.fit().summary().target_share, 1.0);
    assert!(study.fit().summary().hidden_spot.radius < 0.2);
}

#[test]
fn priors_of_numbers_or_of_passes_guide_trials() {
    let errors = |priors: Vec<PriorData>| wrong(measured(trials(priors), 16, passes).fit(), passes);
    let alone = errors(Vec::new());
    // Numbers in any units, and here of the other sign.
    let numbers = errors(vec![grid_prior(|point| 40.0 - 300.0 * hill(point))]);
    let last_time = errors(vec![grid_prior(|point| (hill(point) > 0.55).into())]);
    assert!(
        numbers < alone && last_time < alone,
        "{numbers} {last_time} {alone}"
    );
}

#[test]
fn a_prior_of_passes_shows_its_map_before_any_trial() {
    let fit = fit_of(trials(vec![grid_prior(|point| passes(point).into())]), &[]);
    assert!(wrong(&fit, passes) <= 4);
}

#[test]
fn repeated_trials_give_their_share_of_passes() {
    let site = Points::from_rows(2, [[10.0, 10.0]; 100]);
    let mut readings = told(&site, |_| true);
    readings
        .iter_mut()
        .step_by(4)
        .for_each(|reading| reading.value = false.into());
    let fit = fit_of(trials(Vec::new()), &readings);
    assert_abs_diff_eq!(belief(&fit, &[10.0, 10.0]).0, 0.75, epsilon = 0.02);
}

#[test]
fn a_limit_is_not_taken_for_the_value() {
    let points = spread(80);
    let fit = fit_of(problem(Vec::new()), &told(&points, detected));
    let (far, _) = belief(&fit, &[16.0, 5.0]);
    assert!(far < 0.35, "{far}");
    assert!(wrong(&fit, passes) <= 6);
    assert!(fit.checks().iter().all(|check| !check.suspect));
}

#[test]
fn a_limit_that_settles_nothing_decides_nothing() {
    let readings = told(&spread(60), |_| Value::Limit(Beyond::Below, 0.6));
    let unsure = Problem {
        target: Target::Above(0.3),
        ..problem(Vec::new())
    };
    let fit = fit_of(unsure, &readings);
    assert_eq!(
        (fit.advice(), fit.summary().undecided_share > 0.5),
        (None, true)
    );
}

#[test]
fn a_site_with_nothing_detected_ends_as_clean() {
    let study = measured(problem(Vec::new()), 100, |_| {
        Value::Limit(Beyond::Below, 0.1)
    });
    assert!(
        study.fit().advice().is_some(),
        "{:?}",
        study.fit().obstacles()
    );
    assert_eq!(study.fit().summary().target_share, 0.0);
}

#[test]
fn a_limit_against_all_its_neighbours_is_suspect() {
    let mut readings = told(&spread(80), |point| ramp(point) + 0.01 * hill(point));
    readings.push(Reading {
        point: vec![19.5, 10.5],
        value: Value::Limit(Beyond::Below, 0.1).into(),
        sd: None,
    });
    let checks = fit_of(problem(Vec::new()), &readings).checks();
    let suspects = Vec::from_iter((0..checks.len()).filter(|&place| checks[place].suspect));
    assert_eq!((suspects, checks[80].score < -4.0), (vec![80], true));
}

#[test]
fn a_priors_limits_lie_beyond_their_number() {
    let values = Vec::from_iter(square().cells().points().iter().map(detected));
    let prior = PriorData {
        limits: values.iter().map(|value| value.beyond()).collect(),
        ..grid_prior(|point| detected(point).number())
    };
    let fit = fit_of(problem(vec![prior]), &[]);
    let said = fit
        .prior_values(0, &Points::from_rows(2, [[16.0, 5.0], [8.0, 12.0]]))
        .unwrap();
    assert!(said[0] < 0.3, "{said:?}");
    assert_abs_diff_eq!(said[1], hill(&[8.0, 12.0]), epsilon = 1e-9);
}

#[test]
fn a_fit_of_signs_is_the_same_however_it_was_reached() {
    let kinds: [(Outcomes, Vec<_>); 2] = [
        (trials(Vec::new()).into(), told(&spread(65), passes)),
        (
            problem(vec![grid_prior(ramp)]).into(),
            told(&spread(65), detected),
        ),
    ];
    for (outcomes, readings) in kinds {
        let step = |fit: Option<Fit>, count: usize| {
            Fit::of(
                &outcomes,
                &readings[..count],
                &Memo::default(),
                fit.as_ref(),
            )
            .ok()
        };
        let grown = [62, 63, 64, 65].into_iter().fold(None, step).unwrap().map();
        let whole = fit_of(outcomes, &readings).map();
        assert_abs_diff_eq!(grown.probability[..], whole.probability[..], epsilon = 1e-6);
    }
}

#[test]
fn a_monotonic_axis_carries_a_reading_all_along_it() {
    let axis = json!({"name": "x", "min": 0, "max": 20, "step": 1, "monotonic": "increasing"});
    let rising = Problem {
        domain: domain(json!({"axes": [axis]})),
        ..problem(Vec::new())
    };
    // Left alone, the surface would fall back to the readings' mean beyond the last.
    let readings = told(
        &Points::from_rows(1, [[0.0], [2.0], [4.0], [6.0], [8.0]]),
        |point| (point[0] - 4.0).tanh(),
    );
    let means = fit_of(rising, &readings).map().mean;
    assert!(
        means.windows(3).all(|run| run[2] > run[0] - 0.02),
        "{means:?}"
    );
}

#[test]
fn several_outcomes_hold_together_and_name_the_one_that_limits() {
    let read = |point: &[f64]| Values(vec![Some(hill(point).into()), Some(ramp(point).into())]);
    let study = measured(both(problem(Vec::new())), 100, read);
    assert!(study.fit().advice().is_some());
    assert!(wrong(study.fit(), |point| passes(point) && ramp(point) > 0.5) <= 8);
    let map = study.fit().predict_jointly(&Points::from_rows(
        2,
        [[10.0, 12.0], [5.0, 12.0], [18.0, 12.0]],
    ));
    assert_eq!(map.class, [Class::Inside, Class::Outside, Class::Outside]);
    assert_eq!(map.limiting[1..], [1, 0]);
    // By hand: 13 of the 21 columns lie beyond 7.5.
    assert_abs_diff_eq!(
        study.fit().summary().outcomes["second"].target_share,
        13.0 / 21.0
    );
}

#[test]
fn outcomes_that_move_together_are_not_doubted_twice() {
    let rough = |point: &[f64]| 0.5 + (point[0] * 12.9 + point[1] * 78.2).sin();
    let chance = |second: &dyn Fn(f64) -> f64| {
        let read = |point: &[f64]| {
            Values(
                [rough(point), second(rough(point))]
                    .map(|value| Some(value.into()))
                    .into(),
            )
        };
        let fit = fit_of(both(problem(Vec::new())), &told(&spread(40), read));
        fit.predict_jointly(&Points::from_rows(2, [[500.0, 500.0]]))
            .probability[0]
    };
    // Each has about even odds. Apart they would give ¼; as one ½, and as opposites none.
    let (alike, opposed) = (chance(&|value| value), chance(&|value| 1.0 - value));
    assert!(alike > 0.38 && opposed < 0.12, "{alike} {opposed}");
}

#[test]
fn an_outcome_that_is_never_read_leaves_its_side_open() {
    let readings = told(&spread(60), |point| {
        Values(vec![Some(hill(point).into()), None])
    });
    let fit = fit_of(both(problem(Vec::new())), &readings);
    let map = fit.predict_jointly(&Points::from_rows(2, [[8.0, 12.0], [20.0, 0.0]]));
    assert_eq!(
        (fit.advice(), map.class),
        (None, vec![Class::Undecided, Class::Outside])
    );
    assert_eq!(fit.checks().len(), 60);
}

#[test]
fn the_boundary_is_where_a_circle_cuts_each_line() {
    let fit = fit_of(problem(Vec::new()), &told(&spread(120), hill));
    let crossings = fit.boundary(square().cells().points(), 0).unwrap();
    let on = |y: f64| Vec::from_iter(crossings.iter().filter(|one| one.line[1] == y));
    // The hill is ½ at a squared distance of 40 ln 2.
    let half_chord = (40.0 * 2.0_f64.ln() - 0.4_f64.powi(2)).sqrt();
    assert_eq!(on(12.0).len(), 2);
    for (one, (at, target)) in on(12.0).into_iter().zip([
        (8.3 - half_chord, Lying::Above),
        (8.3 + half_chord, Lying::Below),
    ]) {
        assert_abs_diff_eq!(one.at.unwrap(), at, epsilon = 0.05);
        assert!(
            one.interval[0].unwrap() < at && at < one.interval[1].unwrap() && one.target == target
        );
    }
    assert_eq!(
        Vec::from_iter(on(1.0).iter().map(|one| (one.at, one.target))),
        [(None, Lying::Nowhere)]
    );
}
