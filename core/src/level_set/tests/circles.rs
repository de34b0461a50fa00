//! Axes with a period, and priors on them.

use approx::assert_abs_diff_eq;

use super::*;

fn on_a_circle(priors: Vec<PriorData>) -> Problem {
    let axis = json!({"name": "t", "min": 0, "max": 360, "step": 5, "period": 360});
    Problem {
        domain: domain(json!({"axes": [axis]})),
        ..problem(priors)
    }
}

fn angles(degrees: impl IntoIterator<Item = u32>) -> Points {
    Points::from_rows(1, degrees.into_iter().map(|angle| [f64::from(angle)]))
}

#[test]
fn turning_the_readings_turns_the_map() {
    let map_after = |turn: u32| {
        let points = angles([100, 150, 170, 260].map(|angle| (angle + turn) % 360));
        let lobe = |point: &[f64]| (point[0] - f64::from(turn)).to_radians().sin();
        let mut map = fit(&on_a_circle(Vec::new()), &readings(&points, lobe)).map();
        map.mean.rotate_left(turn as usize / 5);
        map.sd.rotate_left(turn as usize / 5);
        [map.mean, map.sd].concat()
    };
    assert_abs_diff_eq!(map_after(0)[..], map_after(200)[..], epsilon = 1e-6);
}

#[test]
fn the_widest_gap_and_the_exploring_pick_may_lie_on_the_seam() {
    let points = angles([60, 140, 220, 300]);
    let fit = fit(&on_a_circle(Vec::new()), &readings(&points, |at| at[0]));
    let spot = &fit.summary().hidden_spot;
    assert_eq!(json!(spot.center), json!({"t": 0}));
    assert_abs_diff_eq!(spot.radius_by_axis["t"], 60.0, epsilon = 1e-6);
    assert_abs_diff_eq!(
        spot.range_by_axis["t"][..],
        [300.0, 60.0][..],
        epsilon = 1e-6
    );
    let request = Request {
        count: 1,
        ..Request::default()
    };
    assert_eq!(fit.suggest(&request)[0].point, [0.0]);
}
