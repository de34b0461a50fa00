//! Made-up maps of film thickness, in nm, on the 300 mm wafers of one lot.
//!
//! All share a dome, a thin rim and the print of the chuck. Each has its own level, tilt, dome and
//! rim, and a few faint waves that no other has.

use std::f64::consts::TAU;

use rand::RngExt;
use rand_distr::StandardNormal;

use strandline_core::domain::{AxisSpec, Coordinate, DomainSpec, RegionSpec};
use strandline_core::numeric::Fingerprint;

const RADIUS: f64 = 150.0;
/// A defect that is this deep and wide takes about 5% of a wafer under the threshold.
const DEFECT_DEPTH: f64 = 8.0;
const DEFECT_WIDTH: f64 = 25.0;

/// A run of wafers from one tool.
#[derive(Clone, Copy, Debug)]
pub struct Lot {
    seed: u64,
}

/// One wafer of a lot.
#[derive(Clone, Debug)]
pub struct Wafer {
    /// The angle of the chuck's print, which is the lot's.
    chuck: f64,
    /// Standard normal: the level, two tilts, the dome and the rim.
    traits: [f64; 5],
    /// Standard normal: the two frequencies and the phase of each.
    waves: [[f64; 3]; 4],
    /// Where a defect would lie, and whether there is one.
    defect: ([f64; 2], bool),
}

impl Lot {
    /// A film that is thinner than this fails.
    pub const THRESHOLD: f64 = 97.5;
    /// The gauge's standard deviation.
    pub const NOISE_SD: f64 = 0.05;

    /// The lot of this `seed`.
    pub fn new(seed: u64) -> Self {
        Self { seed }
    }

    /// Sites 10 mm apart.
    pub fn spec() -> DomainSpec {
        Self::spec_at(10.0)
    }

    /// Sites that are `pitch` apart.
    pub fn spec_at(pitch: f64) -> DomainSpec {
        let reach = ((RADIUS - 3.0) / pitch).floor() * pitch;
        let axis = |name| AxisSpec {
            unit: Some("mm".to_owned()),
            ..AxisSpec::stepped(name, -reach, reach, pitch)
        };
        let center = ["x", "y"].map(|name| (name.to_owned(), Coordinate::Number(0.0)));
        DomainSpec {
            axes: vec![axis("x"), axis("y")],
            region: Some(RegionSpec::Disc {
                center: center.into(),
                radius: RADIUS - 3.0,
            }),
            ..DomainSpec::default()
        }
    }

    /// One of its wafers, with no defect.
    pub fn wafer(&self, index: usize) -> Wafer {
        let lot = Fingerprint::default().with(self.seed);
        let mut rng = lot.with(index as u64).rng();
        let (distance, angle) = (80.0 * rng.random::<f64>().sqrt(), TAU * rng.random::<f64>());
        let mut normal = || rng.sample(StandardNormal);
        Wafer {
            chuck: TAU * lot.rng().random::<f64>(),
            traits: std::array::from_fn(|_| normal()),
            waves: std::array::from_fn(|_| std::array::from_fn(|_| normal())),
            defect: ([distance * angle.cos(), distance * angle.sin()], false),
        }
    }
}

impl Wafer {
    /// The same wafer with a thin spot, of a kind that the lot has not seen.
    #[must_use]
    pub fn with_defect(self) -> Self {
        Self {
            defect: (self.defect.0, true),
            ..self
        }
    }

    /// The true thickness at a point, in mm from the centre.
    pub fn value(&self, [x, y]: [f64; 2]) -> f64 {
        let ([level, across, up, dome, rim], ([at_x, at_y], has_defect)) =
            (self.traits, self.defect);
        let out = x.hypot(y) / RADIUS;
        let shape =
            -(2.5 + 0.4 * dome) * out * out - (5.0 + 0.8 * rim) * ((out - 1.0) / 0.12).exp();
        let chuck = 0.9 * out * out * (5.0 * y.atan2(x) + self.chuck).sin();
        let tilt = 0.5 * (across * x + up * y) / RADIUS;
        let wave = |[a, b, phase]: &[f64; 3]| 0.05 * ((a * x + b * y) / 50.0 + 3.0 * phase).sin();
        let spot = (-((x - at_x).hypot(y - at_y) / DEFECT_WIDTH).powi(2) / 2.0).exp();
        101.0 + 0.35 * level + shape + chuck + tilt + self.waves.iter().map(wave).sum::<f64>()
            - f64::from(has_defect) * DEFECT_DEPTH * spot
    }
}
