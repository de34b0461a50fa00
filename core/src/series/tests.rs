//! Series whose samples are made from a few known shapes.

use std::ops::Range;
use std::sync::Arc;

use approx::assert_abs_diff_eq;
use rand::RngExt;
use rand_distr::StandardNormal;

use super::*;
use crate::domain::{AxisSpec, DomainSpec, Point, Points};
use crate::level_set::{
    Acquisition, AcquisitionName, Problem, Requirement, Study, Target, Terms, Verdict,
};
use crate::model::{Reading, Settings};
use crate::numeric::{Fingerprint, mean_and_sd, sample};

fn spec() -> DomainSpec {
    DomainSpec {
        axes: ["x", "y"]
            .map(|name| AxisSpec::stepped(name, 0.0, 14.0, 1.0))
            .into(),
        ..DomainSpec::default()
    }
}

fn square() -> Arc<Domain> {
    Arc::new(Domain::new(&spec()).unwrap())
}

/// Ripples that all samples share, on a level and a tilt of its own, with a faint scatter.
fn surface(index: u64) -> impl Fn(&[f64]) -> f64 {
    let seed = Fingerprint::default().with(index);
    let mut rng = seed.rng();
    let [level, tilt]: [f64; 2] = std::array::from_fn(|_| rng.sample(StandardNormal));
    move |point| {
        let scatter: f64 = seed.with_numbers(point).rng().sample(StandardNormal);
        10.0 + (0.7 * point[0]).sin() * (0.5 * point[1]).cos()
            + 0.3 * level
            + 0.04 * tilt * (point[0] - 7.0)
            + 0.01 * scatter
    }
}

fn measured(points: Points, surface: impl Fn(&[f64]) -> f64) -> Arc<PriorData> {
    Arc::new(PriorData {
        limits: Vec::new(),
        layout: Layout::Scattered,
        values: points.iter().map(surface).collect(),
        points,
        sds: Vec::new(),
        variation: None,
    })
}

/// Samples that each measured `sites` cells of their own choosing.
fn history(samples: u64, sites: usize) -> Vec<Arc<PriorData>> {
    let (domain, mut rng) = (square(), Fingerprint::default().rng());
    let cells = domain.cells().points();
    let mut some = || cells.select(&sample::stratified(cells.len(), sites, &mut rng));
    (0..samples)
        .map(|index| measured(some(), surface(index)))
        .collect()
}

fn learned(history: &[Arc<PriorData>]) -> Learned {
    learn(&square(), ValueScale::Linear, history).unwrap()
}

/// The square's cells of these indices.
fn cells(indices: Range<usize>) -> Points {
    square().cells().points().select(&Vec::from_iter(indices))
}

fn problem(history: &[Arc<PriorData>]) -> Problem {
    let domain = square();
    let learned = learn(&domain, ValueScale::Linear, history);
    Problem {
        domain,
        acquisition: Acquisition::new(AcquisitionName::Auto, true),
        priors: learned.into_iter().map(|it| Arc::new(it.prior)).collect(),
        model: Settings::default(),
        target: Target::Above(10.0),
        beta: 1.96,
        target_f1: None,
        seed: 1,
    }
}

/// Measures `surface` wherever `next` says, and gives the share that is then wrong.
fn measure(
    problem: &Problem,
    surface: impl Fn(&[f64]) -> f64,
    mut next: impl FnMut(&Study) -> Option<Point>,
) -> (Study, f64) {
    let mut study = Study::new(problem.clone()).unwrap();
    while let Some(point) = next(&study) {
        let (value, sd) = (surface(&point), None);
        study.tell(Reading { point, value, sd }).unwrap();
    }
    let (cells, means) = (problem.domain.cells().points(), study.fit().map().mean);
    let is_wrong = |(cell, mean): &(&[f64], f64)| (surface(cell) > 10.0) != (*mean > 10.0);
    let wrong = cells.iter().zip(means).filter(is_wrong).count();
    (study, wrong as f64 / 225.0)
}

/// The same as it asks, until `budget` readings or the advice to stop.
fn campaign(problem: &Problem, budget: usize, surface: impl Fn(&[f64]) -> f64) -> (Study, f64) {
    measure(problem, surface, |study| {
        let goes_on = study.readings().len() < budget && study.fit().advice().is_none();
        goes_on.then(|| study.ask().unwrap().point)
    })
}

#[test]
fn full_scans_give_their_average_and_their_scatter() {
    let history = history(30, 225);
    let prior = learned(&history).prior;
    let variation = prior.variation.unwrap();
    for site in [0, 100, 224] {
        let (mean, sd) = mean_and_sd(&Vec::from_iter(
            history.iter().map(|sample| sample.values[site]),
        ));
        assert_abs_diff_eq!(prior.values[site], mean, epsilon = 1e-9);
        let together: f32 = variation
            .directions
            .iter()
            .map(|direction| direction[site].powi(2))
            .sum();
        let learned_sd = prior.sds[site].unwrap() * f64::from(1.0 + together).sqrt();
        assert!(
            (0.7..1.5).contains(&(learned_sd / sd)),
            "{learned_sd} against {sd}"
        );
    }
}

#[test]
fn a_site_that_only_high_samples_measured_is_not_taken_for_high() {
    let sample = |index: usize| {
        let is_high = !index.is_multiple_of(3);
        measured(cells(usize::from(!is_high)..225), |point| {
            point[1] + if is_high { 3.0 } else { -6.0 }
        })
    };
    let prior = learned(&Vec::from_iter((0..12).map(sample))).prior;
    // By hand: the levels average to nothing, and y is 0 there. Its readings all were 3.
    let corner = prior
        .points
        .iter()
        .position(|point| point == [0.0, 0.0])
        .unwrap();
    assert_abs_diff_eq!(prior.values[corner], 0.0, epsilon = 0.1);
}

#[test]
fn a_long_history_maps_a_sample_and_stops_on_few_readings() {
    let problem = problem(&history(30, 225));
    for index in 100..105 {
        let (study, wrong) = campaign(&problem, 40, surface(index));
        let count = study.readings().len();
        assert!(count < 20 && wrong < 0.03, "{wrong} after {count}");
        assert_eq!(study.fit().summary().unusual, Some(false));
    }
}

#[test]
fn partial_maps_that_share_few_sites_teach_it_too() {
    let error = |history: &[Arc<PriorData>]| {
        let problem = problem(history);
        (100..104)
            .map(|index| campaign(&problem, 8, surface(index)).1)
            .sum::<f64>()
            / 4.0
    };
    let errors = [0, 2, 16].map(|samples| error(&history(samples, 20)));
    assert!(
        errors.is_sorted_by(|a, b| a > b) && errors[2] < errors[0] / 3.0,
        "{errors:?}"
    );
}

#[test]
fn a_new_defect_is_flagged_and_measured_further() {
    let mut history = history(30, 225);
    let dented = |point: &[f64]| {
        surface(100)(point) - 2.0 * (-(point[0] - 9.0).hypot(point[1] - 11.0).powi(2) / 6.0).exp()
    };
    let (study, wrong) = campaign(&problem(&history), 120, dented);
    assert_eq!(study.fit().summary().unusual, Some(true));
    assert!(study.readings().len() >= 20 && wrong < 0.05, "{wrong}");

    history.push(measured(cells(0..225), dented));
    let unusual = learned(&history).unusual;
    let flagged: Vec<usize> = (0..31)
        .filter(|&index| unusual[index] == Some(true))
        .collect();
    assert_eq!(flagged, [30]);
}

#[test]
fn sites_that_differ_a_little_are_one_and_points_between_sites_are_interpolated() {
    let domain = DomainSpec {
        axes: vec![AxisSpec::range("x", 0.0, 10.0)],
        ..DomainSpec::default()
    };
    let domain = Arc::new(Domain::new(&domain).unwrap());
    let sample = |index: u32| {
        let sites = (0..=10).map(|step| [f64::from(step) + 1e-4 * f64::from(index)]);
        measured(Points::from_rows(1, sites), |point| {
            (point[0] / 3.0 + f64::from(index % 2)).exp()
        })
    };
    let prior = learn(
        &domain,
        ValueScale::Log,
        &Vec::from_iter((0..6).map(sample)),
    )
    .unwrap()
    .prior;
    assert_eq!(
        prior
            .points
            .iter()
            .filter(|point| (point[0] - 5.0).abs() < 0.01)
            .count(),
        1
    );
    let problem = Problem {
        domain,
        priors: vec![Arc::new(prior)],
        model: Settings {
            value_scale: ValueScale::Log,
            ..Settings::default()
        },
        ..problem(&[])
    };
    let map = <Study>::new(problem)
        .unwrap()
        .fit()
        .predict(&Points::from_rows(1, [[4.5123]]));
    // By hand: half the samples have a level of 0, and half of 1.
    assert_abs_diff_eq!(map.mean[0].ln(), 4.5123 / 3.0 + 0.5, epsilon = 0.02);
}

#[test]
fn histories_that_show_nothing_still_give_a_sound_prior() {
    let one = Points::from_rows(2, [[3.0, 4.0]]);
    let flat = measured(cells(0..225), |_| 0.0);
    let histories = [
        vec![measured(one.clone(), |_| 9.0)],
        vec![measured(one, |_| 1e140); 7],
        vec![flat; 7],
    ];
    assert!(learn(&square(), ValueScale::Linear, &[]).is_none());
    for history in histories {
        let problem = problem(&history);
        let prior = &problem.priors[0];
        assert!(
            prior
                .variation
                .as_ref()
                .unwrap()
                .is_sound(prior.values.len())
        );
        assert_eq!(campaign(&problem, 4, surface(0)).0.readings().len(), 4);
    }
}

#[test]
fn a_fixed_plan_errs_about_as_much_as_it_says() {
    let problem = Arc::new(problem(&history(30, 225)));
    let [few, more] = [1, 6].map(|count| plan(&Arc::clone(&problem).into(), count).unwrap());
    assert_eq!((more.points.len(), &more.points[0]), (6, &few.points[0]));
    assert!(more.wrong_share < few.wrong_share / 2.0);

    let error = |index: u64| {
        let mut points = few.points.iter().cloned();
        measure(&problem, surface(index), |_| points.next()).1
    };
    let found = (100..140).map(error).sum::<f64>() / 40.0;
    assert!(
        (0.6..1.6).contains(&(found / few.wrong_share)),
        "{found} against {few:?}"
    );
}

#[test]
fn the_replay_needs_full_samples_and_shows_the_series_ahead_of_no_prior() {
    let replay = |history: Vec<Arc<PriorData>>| {
        savings(
            &problem(&[]).into(),
            &spec(),
            &Vec::from_iter(history.into_iter().map(Scan::from)),
        )
    };
    assert_eq!(replay(history(8, 10)), None);
    let savings = replay(history(4, 40)).unwrap();
    assert_eq!((savings.samples, savings.steps.len()), (4, 21));
    assert!(
        savings.steps[5].series < savings.steps[5].no_prior,
        "{savings:?}"
    );
}

/// Above the threshold from column 4 on.
fn ramp(point: &[f64]) -> f64 {
    8.5 + point[0] / 2.0
}

#[test]
fn a_scan_with_gaps_is_counted_and_its_gaps_may_lie_on_either_side() {
    let scan = measured(cells(0..180), ramp).into();
    let judged = |require| {
        let terms = Terms {
            require: Some(require),
            ..Terms::default()
        };
        Reviewer::new(&problem(&[]).into(), &terms).review(&scan)
    };
    // By hand: columns 4 to 11 of the twelve that were scanned are above, and three were not scanned.
    let expected = Review {
        share: Some(120.0 / 180.0),
        share_interval: Some([120.0 / 225.0, 165.0 / 225.0]),
        verdict: Some(Verdict::Pass),
    };
    assert_eq!(judged(Requirement::ShareAtLeast(0.5)), expected);
    assert_eq!(judged(Requirement::ShareAtLeast(0.6)).verdict, None);
}

#[test]
fn a_scan_counts_each_site_once_and_nothing_beyond_the_map() {
    let [listed, continuous] = [
        AxisSpec::stepped("x", 0.0, 4.5, 0.5),
        AxisSpec::range("x", 0.0, 4.9995),
    ];
    // By hand: 3.5, 4 and 4.5 of ten sites are above, and 3.0005 to 4.9995 of ten thousand.
    for (axis, a_unit, share) in [(listed, 2, 0.3), (continuous, 2000, 0.3999)] {
        let spec = DomainSpec {
            axes: vec![axis],
            ..DomainSpec::default()
        };
        let problem = Arc::new(Problem {
            domain: Arc::new(Domain::new(&spec).unwrap()),
            ..problem(&[])
        });
        // It runs twice as far as the map, and measures its start again.
        let steps = (0..10 * a_unit).chain(0..2 * a_unit);
        let sites = steps.map(|step| [f64::from(step) / f64::from(a_unit)]);
        let scan = measured(Points::from_rows(1, sites), ramp);
        let review = Reviewer::new(&problem.into(), &Terms::default()).review(&scan.into());
        assert_eq!(review.share_interval, Some([share; 2]));
    }
}
