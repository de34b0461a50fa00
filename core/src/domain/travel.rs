//! How long an instrument takes to get from one point to another, and short routes through many.

use indexmap::IndexMap;

use super::axis::find_numeric_axis;
use super::axis_rules::is_moderate;
use super::error::require;
use super::{Axis, DomainError};

/// A route is changed only for a saving of more than this share, which rounding cannot feign.
const LEAST_SAVING: f64 = 1e-9;

/// The speeds of an instrument's axes, which move at once, and the time of a reading.
#[derive(Clone, Debug)]
pub struct Travel {
    /// An axis that has none is free.
    drives: Vec<Drive>,
    reading_seconds: f64,
}

#[derive(Clone, Debug)]
struct Drive {
    axis: usize,
    speed: f64,
    period: Option<f64>,
}

/// An instrument that has to travel, and where it is.
#[derive(Clone, Copy, Debug)]
pub struct Trip<'a> {
    /// How it moves.
    pub travel: &'a Travel,
    /// Where it last was, if it has been anywhere.
    pub start: Option<&'a [f64]>,
}

impl Travel {
    /// Takes speeds by the names of numeric `axes`, in their units a second.
    pub fn new(
        axes: &[Axis],
        speeds: &IndexMap<String, f64>,
        reading_seconds: f64,
    ) -> Result<Self, DomainError> {
        let is_sound =
            |number: f64| number > 0.0 && is_moderate(number) && is_moderate(1.0 / number);
        let drive = |(name, &speed): (&String, &f64)| {
            let axis = find_numeric_axis(axes, name)?;
            let rule = format!("the speed of `{name}` must be above 0, not {speed:?}");
            require(is_sound(speed), name, &rule)?;
            Ok(Drive {
                axis,
                speed,
                period: axes[axis].period(),
            })
        };
        let drives: Result<Vec<_>, DomainError> = speeds.iter().map(drive).collect();
        let rule = "travel needs the speed of at least one axis";
        require(!speeds.is_empty(), "speed", rule)?;
        let rule = format!("reading_seconds must be above 0, not {reading_seconds:?}");
        require(is_sound(reading_seconds), "reading_seconds", &rule)?;
        Ok(Self {
            drives: drives.map_err(|error| error.at("speed"))?,
            reading_seconds,
        })
    }

    /// The seconds of one reading.
    pub fn reading_seconds(&self) -> f64 {
        self.reading_seconds
    }

    /// The seconds of a move: those of its slowest axis, a periodic one going the short way.
    pub fn seconds(&self, from: &[f64], to: &[f64]) -> f64 {
        let seconds = |drive: &Drive| {
            let way = (to[drive.axis] - from[drive.axis]).abs();
            let round = |period: f64| (way % period).min(period - way % period);
            drive.period.map_or(way, round) / drive.speed
        };
        self.drives.iter().map(seconds).fold(0.0, f64::max)
    }
}

impl Trip<'_> {
    /// The order of a short route from the start through all of `stops`: always on to the nearest,
    /// and then with any stretch reversed while that saves time.
    ///
    /// Croes (1958), "A Method for Solving Traveling-Salesman Problems".
    pub fn route(&self, stops: &[&[f64]]) -> Vec<usize> {
        // An end that is left open costs nothing.
        let leg = |from: Option<&[f64]>, to: Option<&[f64]>| {
            (from.zip(to)).map_or(0.0, |(from, to)| self.travel.seconds(from, to))
        };
        let at = |order: &[usize], place: usize| order.get(place).map(|&stop| stops[stop]);
        let before = |order: &[usize], place: usize| match place {
            0 => self.start,
            _ => at(order, place - 1),
        };
        let mut order: Vec<usize> = (0..stops.len()).collect();
        for next in 0..order.len() {
            let way = |&place: &usize| leg(before(&order, next), at(&order, place));
            let nearest = (next..order.len()).min_by(|a, b| way(a).total_cmp(&way(b)));
            order.swap(next, nearest.unwrap_or(next));
        }
        let mut may_shorten = true;
        while std::mem::take(&mut may_shorten) {
            for first in 0..order.len() {
                for last in first + 1..order.len() {
                    let (origin, onward) = (before(&order, first), at(&order, last + 1));
                    let (head, tail) = (at(&order, first), at(&order, last));
                    let kept = leg(origin, head) + leg(tail, onward);
                    if leg(origin, tail) + leg(head, onward) < kept * (1.0 - LEAST_SAVING) {
                        order[first..=last].reverse();
                        may_shorten = true;
                    }
                }
            }
        }
        order
    }
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, from_value, json};

    use super::*;

    fn travel(speeds: Value, reading_seconds: f64) -> Result<Travel, DomainError> {
        let axes = [
            json!({"name": "r", "min": 0, "max": 100}),
            json!({"name": "theta", "min": 0, "max": 360, "period": 360}),
            json!({"name": "lamp", "values": ["off", "on"]}),
        ];
        let axes = axes.map(|spec| Axis::new(&from_value(spec).unwrap()).unwrap());
        Travel::new(&axes, &from_value(speeds).unwrap(), reading_seconds)
    }

    #[test]
    fn a_move_takes_as_long_as_its_slowest_axis_and_turns_the_short_way() {
        let both = travel(json!({"r": 5, "theta": 10}), 2.0).unwrap();
        // By hand: 30 / 5 against 20 / 10, and then 5 / 5 against 20 / 10.
        assert_eq!(both.seconds(&[0.0, 350.0, 0.0], &[30.0, 10.0, 1.0]), 6.0);
        assert_eq!(both.seconds(&[0.0, 350.0, 0.0], &[5.0, 10.0, 1.0]), 2.0);
        let turning = travel(json!({"theta": 10}), 2.0).unwrap();
        assert_eq!(turning.seconds(&[0.0, 0.0, 0.0], &[100.0, 0.0, 1.0]), 0.0);
    }

    #[test]
    fn a_faulty_speed_or_time_is_pointed_at() {
        for (speeds, reading_seconds, pointer) in [
            (json!({"r": 0}), 2.0, "/speed/r"),
            (json!({"x": 1}), 2.0, "/speed/x"),
            (json!({"lamp": 1}), 2.0, "/speed/lamp"),
            (json!({}), 2.0, "/speed"),
            (json!({"r": 1}), 0.0, "/reading_seconds"),
        ] {
            assert_eq!(
                travel(speeds, reading_seconds).unwrap_err().pointer(),
                pointer
            );
        }
    }

    #[test]
    fn a_route_takes_the_short_end_first_where_the_nearest_stop_would_mislead() {
        let travel = travel(json!({"r": 1}), 1.0).unwrap();
        let stops = [[51.0], [90.0], [46.0], [54.0]];
        let stops: Vec<&[f64]> = stops.iter().map(|stop| stop.as_slice()).collect();
        let trip = Trip {
            travel: &travel,
            start: Some(&[50.0]),
        };
        // By hand: 4 + 44 seconds, where always going to the nearest takes 1 + 3 + 8 + 44.
        assert_eq!(trip.route(&stops), [2, 0, 3, 1]);
    }
}
