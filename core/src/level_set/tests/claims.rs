//! What a fit claims of itself, against the truth.

use rand::RngExt;
use rand_distr::StandardNormal;

use super::*;
use crate::level_set::Class;
use crate::numeric::Fingerprint;

/// A few waves of random lengths, directions and phases.
fn waves(seed: u64) -> impl Fn(&[f64]) -> f64 {
    let mut rng = Fingerprint::default().with(seed).rng();
    let waves: [[f64; 3]; 6] =
        std::array::from_fn(|_| std::array::from_fn(|_| rng.sample(StandardNormal)));
    move |point| {
        let height =
            |[x, y, phase]: &[f64; 3]| (0.3 * (x * point[0] + y * point[1]) + 3.0 * phase).sin();
        waves.iter().map(height).sum()
    }
}

#[test]
fn the_intervals_and_the_certain_set_hold_on_most_random_surfaces() {
    let mut held = [0; 3];
    for seed in 0..40 {
        let (surface, count) = (waves(seed), [12, 25, 50, 80][seed as usize % 4]);
        let fitted = fit(&problem(vec![]), &readings(&spread(count), &surface));
        let inside: Vec<bool> = (square().cells().points().iter())
            .map(|point| surface(point) > 0.5)
            .collect();
        let share = inside.iter().filter(|&&is_in| is_in).count() as f64 / 441.0;
        let (summary, certain) = (fitted.summary(), fitted.map().certain(0.95));
        let holds = |[low, high]: [f64; 2], truth: f64| (low - 1e-9..=high + 1e-9).contains(&truth);
        held[0] += u32::from(holds(
            summary.expected_f1_interval,
            true_f1(&fitted, &surface),
        ));
        held[1] += u32::from(holds(summary.target_share_interval.unwrap(), share));
        held[2] += u32::from(
            certain
                .iter()
                .zip(&inside)
                .all(|(&is_certain, &is_in)| is_in || !is_certain),
        );
    }
    // By the binomial table, true rates of 90% and 95% fall below these counts once in fifty times.
    assert!(held[0] >= 32 && held[1] >= 32 && held[2] >= 35, "{held:?}");
}

#[test]
fn the_expected_f1_rises_with_readings_and_its_interval_holds_the_truth() {
    let [few, many] = [14, 60].map(|count| fit(&problem(vec![]), &readings(&spread(count), hill)));
    for fitted in [&few, &many] {
        let [low, high] = fitted.summary().expected_f1_interval;
        assert!(
            (low..=high).contains(&true_f1(fitted, hill)),
            "{:?}",
            fitted.summary()
        );
    }
    assert!(
        few.summary().expected_f1 < 0.93 && many.summary().expected_f1 > 0.97,
        "{:?}",
        many.summary()
    );
}

/// Level ground at 0.2 with a scatter of 0.05, but for one reading over the threshold.
fn one_hot_sample() -> Vec<Reading> {
    let mut rng = Fingerprint::default().rng();
    let mut measured = readings(&spread(150), |_| 0.2);
    for reading in &mut measured {
        reading.value += 0.05 * rng.sample::<f64, _>(StandardNormal);
    }
    measured[0].value = 0.55;
    measured
}

fn class_of_first(problem: &Problem, measured: &[Reading]) -> (Class, f64) {
    let map = fit(problem, measured).map();
    let cell = problem.domain.candidate_index(&measured[0].point).unwrap();
    (map.class[cell], map.mean[cell])
}

#[test]
fn a_measured_cell_is_never_decided_against_its_reading() {
    let mut measured = one_hot_sample();
    for offset in [0.0, 0.1] {
        measured[0].point[0] += offset;
        let (class, mean) = class_of_first(&problem(vec![]), &measured);
        assert!(class != Class::Below && mean == 0.55, "{class:?} at {mean}");
    }
}

#[test]
fn a_stated_noise_or_repeats_that_scatter_do_outweigh_a_reading() {
    let mut noisy = problem(vec![]);
    noisy.model.noise_sd = Some(0.1);
    assert_eq!(class_of_first(&noisy, &one_hot_sample()).0, Class::Below);

    let mut repeated = one_hot_sample();
    for place in 1..10 {
        repeated[150 - place].point = repeated[place].point.clone();
    }
    assert_eq!(class_of_first(&problem(vec![]), &repeated).0, Class::Below);
}

#[test]
fn ground_that_was_never_seen_is_not_sworn_to() {
    // A narrow peak could stand anywhere between these readings of a gentle slope.
    let fitted = fit(
        &problem(vec![]),
        &readings(&spread(20), |point| 0.01 * point[0] + 0.3 * hill(point)),
    );
    let map = fitted.predict(&Points::from_rows(2, [[19.5, 19.5]]));
    assert!(map.probability[0] > 1e-5, "{map:?}");
}
