use std::f64::consts::TAU;

use approx::assert_abs_diff_eq;
use rand::SeedableRng;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

use super::{column, domain, range, refusal, stepped};
use crate::domain::{Angle, Column, Domain, DomainSpec, PriorHints};

fn periodic(mut axis: Value, period: f64) -> Value {
    axis["period"] = json!(period);
    axis
}

fn circle(axis: Value) -> Domain {
    domain(json!({"axes": [periodic(axis, 360.0)]}))
}

fn told(domain: &Domain, angle: f64) -> Option<f64> {
    let point = serde_json::from_value(json!({"t": angle})).unwrap();
    Some(domain.parse_measured(&point).ok()?[0])
}

#[test]
fn the_two_ends_are_never_both_candidates() {
    let quarters = [0.0, 90.0, 180.0, 270.0];
    let listed = json!({"name": "t", "values": [0, 90, 180, 270, 360]});
    assert_eq!(column(&circle(listed), 0), quarters);
    assert_eq!(column(&circle(stepped("t", 0.0, 360.0, 90.0)), 0), quarters);
    assert_eq!(
        column(&circle(stepped("t", 0.0, 360.0, 0.1)), 0).len(),
        3600
    );

    let cells = column(&circle(range("t", 0.0, 360.0)), 0);
    assert_eq!(
        (cells.len(), cells[0], cells[9_999]),
        (10_000, 0.0, 359.964)
    );

    let candidates = [-180, 7, 180].map(|t| json!({"t": t}));
    let own = json!({"axes": [{"name": "t", "period": 360}], "candidates": candidates});
    assert_eq!(column(&domain(own), 0), [-180.0, 7.0]);

    let radians = json!({"name": "t", "values": [0, 2.094, 4.189, TAU - 0.0002], "period": TAU});
    assert_eq!(column(&domain(json!({"axes": [radians]})), 0).len(), 3);
}

#[test]
fn a_told_angle_loses_its_whole_turns() {
    for axis in [range("t", 0.0, 360.0), stepped("t", 0.0, 270.0, 90.0)] {
        let domain = circle(axis);
        let read = [370.1, -10.0, 360.0, -720.0].map(|angle| told(&domain, angle).unwrap());
        assert_eq!(read, [10.1, 350.0, 0.0, 0.0]);
    }
}

#[test]
fn an_arc_keeps_its_ends() {
    let arc = circle(range("t", -30.0, 30.0));
    let read = [350.0, -31.0, 180.0].map(|angle| told(&arc, angle));
    assert_eq!(read, [Some(-10.0), Some(-31.0), None]);
}

#[test]
fn a_measurement_counts_for_a_site_across_the_seam() {
    let steps = circle(stepped("t", 0.0, 360.0, 20.0));
    let found = [356.0, 354.0].map(|angle| steps.candidate_index(&[angle]));
    assert_eq!(found, [Some(0), None]);
    assert_eq!(steps.closest(&[351.0]), Some(vec![0.0]));

    let smooth = circle(range("t", 0.0, 360.0));
    assert!(smooth.same_site(&[0.1], &[359.9]) && !smooth.same_site(&[0.3], &[359.7]));

    let candidates = [0, 40, 170, 320].map(|t| json!({"t": t}));
    let own = domain(json!({"axes": [{"name": "t", "period": 360}], "candidates": candidates}));
    assert_eq!(own.candidate_index(&[355.0]), Some(0));
}

#[test]
fn neighbours_lie_on_both_sides_of_the_seam() {
    let (domain, mut rng) = (circle(range("t", 0.0, 360.0)), ChaCha8Rng::seed_from_u64(0));
    let near = (0..400).map(|_| domain.nearby(&[0.0], 0.05, &mut rng).unwrap()[0]);
    let (after, before): (Vec<_>, Vec<_>) = near.partition(|&angle| angle <= 18.0);
    assert!(before.iter().all(|angle| (342.0..360.0).contains(angle)));
    assert!((160..240).contains(&after.len()), "{} of 400", after.len());
}

#[test]
fn a_gap_is_reported_along_the_arc() {
    let domain = circle(range("t", 0.0, 360.0));
    // A circle of length 1 has the radius 1/2π, and the chord of a right angle is √2 radii.
    let reach = domain.axes()[0].reach(0.0, 2f64.sqrt() / TAU);
    assert_abs_diff_eq!(reach, 90.0, epsilon = 1e-9);
}

#[test]
fn what_cannot_wrap_is_refused_by_name() {
    let log = json!({"name": "t", "min": 1, "max": 360, "scale": "log"});
    let category = json!({"name": "t", "values": ["north", "south"]});
    for (axis, period, cause) in [
        (log, 360.0, "log scale"),
        (category, 2.0, "category"),
        (range("t", 0.0, 400.0), 360.0, "more than its period"),
        (range("t", 0.0, 0.0), 0.0, "above zero"),
    ] {
        let error = refusal(json!({"axes": [periodic(axis, period)]}));
        assert_eq!(error.pointer(), "/axes/0/period");
        assert!(error.to_string().contains(cause), "{error}");
    }
    let axes = [
        periodic(range("t", 0.0, 360.0), 360.0),
        range("y", -9.0, 9.0),
    ];
    let region = json!({"disc": {"center": {"t": 358, "y": 0}, "radius": 5}});
    assert_eq!(
        refusal(json!({"axes": axes, "region": region})).pointer(),
        "/region"
    );
}

#[test]
fn a_mask_cannot_count_both_ends() {
    let axis = periodic(stepped("t", 0.0, 360.0, 90.0), 360.0);
    assert_eq!(
        refusal(json!({"axes": [axis], "mask": [1, 2]})).pointer(),
        "/mask"
    );
}

#[test]
fn a_prior_with_both_ends_rounded_keeps_its_gaps_in_place() {
    let end = TAU - 0.0002;
    let columns = [
        ("r", Column::Numbers(&[1.0, 1.0, 1.0, 1.0, 2.0, 2.0])),
        ("t", Column::Numbers(&[0.0, 2.1, 4.2, end, 4.2, end])),
    ];
    let hints = PriorHints {
        periods: [("t".to_owned(), TAU)].into(),
        ..PriorHints::default()
    };
    let (mut spec, _) = DomainSpec::from_prior(&columns, &hints).unwrap();
    spec.axes[1].period = Some(TAU);
    assert_eq!(
        column(&Domain::new(&spec).unwrap(), 1),
        [0.0, 2.1, 4.2, 0.0, 4.2]
    );
}

#[test]
fn an_angle_is_known_by_its_name_and_by_going_round() {
    let look = |name: &str, first: f64, step: f64, count: u32| {
        let levels = (0..count).map(|index| first + step * f64::from(index));
        Angle::recognise(name, levels.collect()).map(|angle| (angle.period, angle.is_certain))
    };
    assert_eq!(look("Longitude", -180.0, 2.5, 144), Some((360.0, true)));
    assert_eq!(look("windDir", 10.0, 10.0, 36), Some((360.0, false)));
    assert_eq!(look("A (°)", 0.0, 10.0, 37), Some((360.0, false)));
    assert_eq!(look("φ", 0.0, TAU / 12.0, 12), Some((TAU, false)));
    assert_eq!(look("b", 0.0, 45.0, 8), Some((360.0, false)));
    assert_eq!(look("2theta", 10.0, 1.0, 80), None);
    assert_eq!(look("T (°C)", 0.0, 30.0, 12), None);
    assert_eq!(look("column", 0.0, 1.0, 360), None);
    assert_eq!(look("x", 0.0, 30.0, 13), None);
}
