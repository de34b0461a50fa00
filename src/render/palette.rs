//! Colours that stay apart for colour-blind readers: orange is the target set and blue the rest
//! (Okabe and Ito's hues), and numbers run along viridis or cividis.

use serde::Deserialize;
use utoipa::ToSchema;

use super::chart::{Fill, Legend, RULE, Ramp, Rgb, Scale, title};
use super::{Marks, Scene, classes};
use strandline_core::campaign::{Fault, Map, Refusal};

pub(super) const BLUE: Rgb = Rgb([38, 128, 190]);
pub(super) const ORANGE: Rgb = Rgb([236, 148, 20]);
/// Steps in a ramp: enough to look smooth, and few enough that neighbours merge into runs.
const SHADES: u8 = 100;

/// What the colours of a picture show.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Layer {
    /// The side of the threshold that each cell most likely lies on, paler where it is undecided.
    #[default]
    Class,
    /// The chance of being in the target set.
    Probability,
    /// The estimated value, or the chance of a pass.
    Mean,
    /// The standard deviation of that estimate.
    Sd,
    /// Of several outcomes, the one that is likeliest to fail at each cell outside the target set.
    Limiting,
}

/// What a layer shows, if it is not classes.
pub(super) struct Numbers<'a> {
    pub name: String,
    pub unit: Option<&'a str>,
    pub values: &'a [f64],
    /// Whether they run from 0 to 1.
    pub are_chances: bool,
    colour: fn(f32) -> Rgb,
}

impl Layer {
    /// Refuses a layer that a scene does not have.
    pub fn check(self, scene: &Scene) -> Result<(), Refusal> {
        let detail = match (self, scene.aims.len()) {
            (Self::Limiting, ..=1) => {
                "the layer `limiting` needs a map of several outcomes".to_owned()
            }
            (Self::Mean | Self::Sd, 2..) => format!(
                "this layer is of one outcome: choose among {} with outcome=NAME",
                scene.outcome_names()
            ),
            _ => return Ok(()),
        };
        Err(Refusal::new(Fault::Invalid, detail))
    }

    /// `None` for classes. A calibration has only its classes and its implausibility to show.
    pub(super) fn numbers<'a>(self, scene: &'a Scene) -> Option<Numbers<'a>> {
        let plain = |name: &str, values: &'a [f64], colour: fn(f32) -> Rgb| Numbers {
            name: name.to_owned(),
            unit: scene.unit(),
            values,
            are_chances: false,
            colour,
        };
        let chances = |name: &str, values: &'a [f64], colour: fn(f32) -> Rgb| Numbers {
            unit: None,
            are_chances: true,
            ..plain(name, values, colour)
        };
        Some(match (&scene.map, self) {
            (_, Self::Class | Self::Limiting)
            | (Map::Joint { .. }, Self::Mean | Self::Sd)
            | (Map::Calibration { .. }, Self::Probability) => return None,
            (Map::Calibration { .. }, _) => plain("implausibility", scene.map.values()?, viridis),
            (Map::Joint { estimates, .. }, Self::Probability) => {
                chances("probability that all hold", &estimates.probability, chance)
            }
            (Map::LevelSet { estimates, .. }, Self::Probability) => {
                chances("probability of target", &estimates.probability, chance)
            }
            (
                Map::LevelSet {
                    estimates,
                    is_chance: true,
                    ..
                },
                Self::Mean,
            ) => chances("chance of a pass", &estimates.mean, viridis),
            (Map::LevelSet { estimates, .. }, Self::Mean) => {
                let name = scene.aim()?.name.unwrap_or("value");
                plain(&format!("estimated {name}"), &estimates.mean, viridis)
            }
            (Map::LevelSet { estimates, .. }, Self::Sd) => {
                plain("standard deviation", &estimates.sd, cividis)
            }
        })
    }
}

fn viridis(share: f32) -> Rgb {
    Rgb(colorous::VIRIDIS.eval_continuous(share.into()).into_array())
}

fn cividis(share: f32) -> Rgb {
    Rgb(colorous::CIVIDIS.eval_continuous(share.into()).into_array())
}

fn chance(share: f32) -> Rgb {
    let likelier = if share < 0.5 { BLUE } else { ORANGE };
    RULE.mixed(likelier, (2.0 * share - 1.0).abs())
}

/// Each cell's fill in a layer, which is explained in the legend.
pub(super) fn fills(scene: &Scene, layer: Layer, marks: &Marks, legend: &mut Legend) -> Vec<Fill> {
    let Some(Numbers {
        name,
        unit,
        values,
        are_chances,
        colour,
    }) = layer.numbers(scene)
    else {
        return classes::fills(scene, layer, marks, legend);
    };
    let span = if are_chances { &[0.0, 1.0] } else { values };
    let is_log = layer == Layer::Mean && scene.has_log_values();
    let scale = Scale::over(&title(&name, unit), is_log, span.iter().copied(), 0.0);
    let shade = |step: u8| Fill::Solid(colour(f32::from(step) / f32::from(SHADES)));
    let shades: Vec<Fill> = (0..=SHADES).map(shade).collect();
    let step = |value: f64| (scale.place(value).clamp(0.0, 1.0) * f32::from(SHADES)).round();
    let fill = |&value: &f64| shades[step(value) as usize];
    let fills = values.iter().map(fill).collect();
    legend.ramp = Some(Ramp { scale, colour });
    fills
}
