//! What is marked on a map: readings, open suggestions and the widest gap between readings.

use std::collections::BTreeMap;

use super::aim::Aim;
use super::chart::{Chart, Rgb, Spot, Symbol, WHITE};
use super::gap::Gap;
use super::{Scene, classes};
use strandline_core::campaign::Fitted;
use strandline_core::domain::{NamedPoint, Point};
use strandline_core::level_set::Values;
use strandline_core::value::{Beyond, Value};

pub(super) const OPEN: Rgb = Rgb([255, 244, 90]);

/// A point, and what was read there unless it is only suggested.
pub(super) type Mark = (Point, Option<Values>);

/// What sets some marks apart from the others. The legend lists them in this order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// A reading, and how many sides lie above its own. One that is on no side comes last.
    Reading(Form, usize),
    /// A run's value is a discrepancy, which the cutoff does not judge.
    Run,
    Suggested,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    Number,
    Over,
    Under,
    Pass,
    Fail,
    Several,
}

/// The marks of a whole campaign. Those off a picture's section are only counted.
#[derive(Default)]
pub struct Marks {
    pub(super) points: Vec<Mark>,
    pub(super) gap: Option<Gap>,
}

impl Marks {
    /// The marks of a fit, with the suggestions that wait for an answer.
    pub fn of(fitted: &Fitted, open: &[NamedPoint]) -> Self {
        let locate = |point: &NamedPoint| fitted.campaign().domain().locate(point);
        let readings = fitted.campaign().model_readings();
        let level_set = fitted.fit().level_set().filter(|_| !readings.is_empty());
        let gap = level_set.and_then(|fit| {
            let spot = &fit.summary().hidden_spot;
            let (centre, radius) = (locate(&spot.center)?, spot.radius);
            Some(Gap { centre, radius })
        });
        let read = readings.into_iter().map(|it| (it.point, Some(it.value)));
        let suggested = open.iter().filter_map(locate).map(|point| (point, None));
        let points = read.chain(suggested).collect();
        Self { points, gap }
    }

    /// Whether anything was read of what a scene shows.
    pub(super) fn has_readings_of(&self, scene: &Scene) -> bool {
        let mut kinds = self.points.iter().filter_map(|mark| Kind::of(scene, mark));
        kinds.any(|kind| kind != Kind::Suggested)
    }

    /// Draws the marks over the `drawn` axes, each at its `spot`.
    pub(super) fn draw(
        &self,
        scene: &Scene,
        chart: &mut Chart,
        drawn: &[usize],
        spot: impl Fn(&Chart, &Mark) -> Spot,
    ) {
        if let Some(gap) = &self.gap {
            gap.draw(scene, chart, drawn);
        }
        let mut kinds = BTreeMap::<Kind, (usize, Vec<Spot>)>::new();
        for mark in &self.points {
            if let Some(kind) = Kind::of(scene, mark) {
                let (all, spots) = kinds.entry(kind).or_default();
                *all += 1;
                spots.extend(scene.shows(&mark.0).then(|| spot(chart, mark)));
            }
        }
        let crowd = kinds.values().map(|(_, spots)| spots.len()).sum();
        for (kind, (all, mut spots)) in kinds {
            let (symbol, name) = kind.key(scene);
            let meaning = match spots.len() {
                shown if shown == all => format!("{name} ({all})"),
                shown => format!("{name} ({shown} of {all} on this slice)"),
            };
            spots.retain(|&[x, y]| chart.scales[0].holds(x) && chart.scales[1].holds(y));
            symbol.draw(&mut chart.picture, &spots, crowd);
            chart.legend.add(symbol, &meaning);
        }
    }
}

/// What a mark says of one outcome.
pub(super) fn value_of((_, values): &Mark, aim: &Aim) -> Option<Value> {
    *values.as_ref()?.0.get(aim.place)?
}

impl Kind {
    /// `None` for a reading of other outcomes than the scene's.
    fn of(scene: &Scene, mark: &Mark) -> Option<Self> {
        let (form, side) = match &scene.aims[..] {
            _ if mark.1.is_none() => return Some(Self::Suggested),
            [] => return Some(Self::Run),
            [aim] => {
                let value = value_of(mark, aim)?;
                (Form::of(value), aim.side_of(value))
            }
            aims => {
                let each = || aims.iter().map(|aim| aim.is_met_by(value_of(mark, aim)?));
                // One that fails settles it, whatever is missing.
                let is_settled =
                    each().any(|met| met == Some(false)) || each().all(|met| met.is_some());
                let all_hold = each().all(|met| met == Some(true));
                (Form::Several, is_settled.then_some(usize::from(all_hold)))
            }
        };
        let top = scene.map.edges().len();
        Some(Self::Reading(
            form,
            side.map_or(usize::MAX, |side| top - side),
        ))
    }

    /// Its symbol, and what that means.
    fn key(self, scene: &Scene) -> (Symbol, String) {
        let (form, side) = match self {
            Self::Suggested => return (Symbol::Diamond(OPEN), "suggested".to_owned()),
            Self::Run => return (Symbol::Dot(WHITE), "runs".to_owned()),
            Self::Reading(form, above) => (form, classes::sides(scene).into_iter().nth_back(above)),
        };
        let (side, colour) = side.unzip();
        let colour = colour.unwrap_or(WHITE);
        let limit = |beyond: &str| match &side {
            Some(side) => format!("{beyond} a limit, so {side}"),
            None => format!("{beyond} a limit, on either side"),
        };
        let side_or = |other| side.as_deref().unwrap_or(other);
        match form {
            Form::Number => (
                Symbol::Dot(colour),
                format!("measured {}", side_or("on the threshold")),
            ),
            Form::Over => (Symbol::Peak(colour), limit("over")),
            Form::Under => (Symbol::Trough(colour), limit("under")),
            Form::Pass => (Symbol::Dot(colour), "measured a pass".to_owned()),
            Form::Fail => (Symbol::Square(colour), "measured a fail".to_owned()),
            Form::Several => (
                Symbol::Dot(colour),
                format!("measured: {}", side_or("not settled")),
            ),
        }
    }
}

impl Form {
    fn of(value: Value) -> Self {
        match value {
            Value::Number(_) => Self::Number,
            Value::Limit(Beyond::Above, _) => Self::Over,
            Value::Limit(Beyond::Below, _) => Self::Under,
            Value::Passed(true) => Self::Pass,
            Value::Passed(false) => Self::Fail,
        }
    }
}
