//! Colours that stay apart for colour-blind readers: orange is the target set and blue the rest
//! (Okabe and Ito's hues), and numbers run along viridis or cividis.

use super::scale::{Scale, spell};
use super::{Layer, Scene};
use strandline_core::level_set::{Class, Target};

pub(super) type Rgb = [u8; 3];

pub(super) const WHITE: Rgb = [255, 255, 255];
pub(super) const INK: Rgb = [28, 32, 40];
pub(super) const FAINT_INK: Rgb = [96, 104, 116];
pub(super) const RULE: Rgb = [228, 231, 235];
pub(super) const OPEN: Rgb = [255, 244, 90];
pub(super) const BLUE: Rgb = [38, 128, 190];
const SLATE: Rgb = [62, 74, 122];
pub(super) const ORANGE: Rgb = [236, 148, 20];
const RUST: Rgb = [178, 72, 10];
const GREY: Rgb = [150, 154, 160];

/// How a cell is filled.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Fill {
    Solid(Rgb),
    /// Pale and striped: a guess.
    Hatched(Rgb),
}

impl Fill {
    /// The colour of the pixel at a column and row.
    pub fn at(self, column: usize, row: usize) -> Rgb {
        match self {
            Self::Solid(colour) => colour,
            Self::Hatched(colour) => mix(
                WHITE,
                colour,
                if (column + row) % 12 < 3 { 0.48 } else { 0.28 },
            ),
        }
    }
}

pub(super) fn mix(from: Rgb, to: Rgb, share: f32) -> Rgb {
    [0, 1, 2].map(|channel| {
        (f32::from(from[channel]) * (1.0 - share) + f32::from(to[channel]) * share).round() as u8
    })
}

/// The name and colour of each side of the target's edges, from the lowest.
fn sides(scene: &Scene) -> Vec<(String, Rgb)> {
    let target = scene.target;
    let edges: Vec<String> = target
        .edges()
        .into_iter()
        .map(|edge| spell(edge, 8))
        .collect();
    let mut names = match scene.side_names {
        Some(names) => names.map(str::to_owned).to_vec(),
        None => vec![
            format!("below {}", edges[0]),
            format!("above {}", edges[edges.len() - 1]),
        ],
    };
    if let [low, high] = &edges[..] {
        names.insert(1, format!("{low} to {high}"));
    }
    let colours: &[Rgb] = match target {
        Target::Above(_) => &[BLUE, ORANGE],
        Target::Below(_) => &[ORANGE, BLUE],
        Target::Between(..) => &[BLUE, ORANGE, SLATE],
        Target::Outside(..) => &[ORANGE, BLUE, RUST],
    };
    names.into_iter().zip(colours.iter().copied()).collect()
}

/// Each cell's class as a fill, and what those fills mean.
pub(super) fn classes(scene: &Scene) -> (Vec<Fill>, Vec<(Fill, String)>) {
    let (map, sides) = (scene.map, sides(scene));
    // Before any data, the flat mean is no guess at all.
    let knows_nothing =
        map.mean.iter().all(|&mean| mean == map.mean[0]) && scene.measured.is_empty();
    let fill = |cell: usize| match (map.class[cell], sides[scene.side(cell)].1) {
        (Class::Undecided, _) if knows_nothing => Fill::Hatched(GREY),
        (Class::Undecided, colour) => Fill::Hatched(colour),
        (_, colour) => Fill::Solid(colour),
    };
    let fills: Vec<Fill> = (0..map.mean.len()).map(fill).collect();
    let decided = sides
        .iter()
        .rev()
        .map(|(name, colour)| (Fill::Solid(*colour), name.clone()));
    let guessed = sides
        .iter()
        .rev()
        .map(|(name, colour)| (Fill::Hatched(*colour), format!("undecided, likely {name}")));
    let guessed = guessed
        .chain([(Fill::Hatched(GREY), "undecided".to_owned())])
        .filter(|(fill, _)| fills.contains(fill));
    let meanings = decided.chain(guessed).collect();
    (fills, meanings)
}

/// The colours of a layer of numbers.
pub(super) struct Ramp<'a> {
    pub values: &'a [f64],
    pub scale: Scale,
    layer: Layer,
}

impl<'a> Ramp<'a> {
    /// `None` for the layer of classes.
    pub fn of(scene: &Scene<'a>) -> Option<Self> {
        let over = |name, is_log, values: &'a [f64]| {
            (
                values,
                Scale::over(name, is_log, values.iter().copied(), 0.0),
            )
        };
        let (values, scale) = match scene.layer {
            Layer::Class => return None,
            Layer::Probability => (
                &scene.map.probability[..],
                Scale::over("probability of target", false, [0.0, 1.0], 0.0),
            ),
            Layer::Mean => over("estimated value", scene.has_log_values(), &scene.map.mean),
            Layer::Sd => over("standard deviation", false, &scene.map.sd),
        };
        Some(Self {
            values,
            scale,
            layer: scene.layer,
        })
    }

    /// The colour at a share of the scale.
    pub fn colour(&self, share: f32) -> Rgb {
        let share = share.clamp(0.0, 1.0);
        match self.layer {
            Layer::Mean => colorous::VIRIDIS.eval_continuous(share.into()).into_array(),
            Layer::Sd => colorous::CIVIDIS.eval_continuous(share.into()).into_array(),
            Layer::Probability | Layer::Class => mix(
                RULE,
                if share < 0.5 { BLUE } else { ORANGE },
                (2.0 * share - 1.0).abs(),
            ),
        }
    }

    pub fn fills(&self) -> Vec<Fill> {
        self.values
            .iter()
            .map(|&value| Fill::Solid(self.colour(self.scale.share(value))))
            .collect()
    }
}
