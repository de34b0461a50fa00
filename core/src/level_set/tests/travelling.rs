use super::*;
use crate::domain::{Travel, Trip};

/// Measures until a stop is advised, and gives the seconds on a stage that takes as long for a step
/// as for a reading.
fn seconds_to_stop(problem: Problem, knows_travel: bool) -> (f64, Study) {
    let speeds = [("x".to_owned(), 1.0), ("y".to_owned(), 1.0)].into();
    let travel = Travel::new(problem.domain.axes(), &speeds, 1.0).unwrap();
    let (mut study, mut seconds) = (Study::new(problem).unwrap(), 0.0);
    while study.fit().advice().is_none() {
        assert!(study.readings().len() < 150, "no stop came");
        let start = study.readings().last().map(|last| last.point.as_slice());
        let request = Request {
            count: 1,
            ordinal: study.readings().len() as u64,
            trip: knows_travel.then_some(Trip {
                travel: &travel,
                start,
            }),
            ..Request::default()
        };
        let point = study.fit().suggest(&request).remove(0).point;
        seconds += 1.0 + start.map_or(0.0, |start| travel.seconds(start, &point));
        let value = hill(&point);
        study
            .tell(Reading {
                point,
                value,
                sd: None,
            })
            .unwrap();
    }
    (seconds, study)
}

#[test]
fn knowing_the_travel_brings_a_sound_stop_sooner() {
    let axes = ["x", "y"].map(|name| json!({"name": name, "min": 0, "max": 20}));
    for domain in [square(), domain(json!({ "axes": axes }))] {
        let problem = Problem {
            domain,
            ..problem(Vec::new())
        };
        let (blind, _) = seconds_to_stop(problem.clone(), false);
        let (aware, study) = seconds_to_stop(problem, true);
        assert!(aware < 0.8 * blind, "{aware} against {blind}");
        assert!(true_f1(study.fit(), hill) > 0.9);
    }
}
