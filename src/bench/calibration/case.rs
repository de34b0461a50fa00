//! A simulator, and an experiment on it.

use rand::RngExt;
use rand_distr::StandardNormal;

use strandline_core::numeric::Fingerprint;

/// A parameter's name, its bounds, and the value that makes the data.
type Parameter = (&'static str, (f64, f64), f64);
/// Outputs or other parameters, from parameters.
type Function = fn(&[f64]) -> Vec<f64>;

/// A simulator, and an experiment on it.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    /// What it is called on the command line.
    pub name: &'static str,
    /// How many runs a trial may make.
    pub budget: usize,
    pub(super) parameters: &'static [Parameter],
    /// Whether the axes are logarithmic. The posterior is then judged by its logarithms.
    pub(super) is_log: bool,
    pub(super) noise: Noise,
    pub(super) simulator: Simulator,
    /// Other parameters that give the same outputs. It keeps volumes, on the axes' scale.
    pub(super) twin: Option<Function>,
}

/// A share of the true value and a floor, in quadrature.
#[derive(Clone, Copy, Debug)]
pub(super) struct Noise {
    pub share: f64,
    pub floor: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Simulator {
    /// The first and last of some evenly spaced inputs and their number, and the formula.
    Curve((f64, f64, usize), fn(&[f64], f64) -> f64),
    Whole(Function),
}

impl Noise {
    pub const fn constant(floor: f64) -> Self {
        Self { share: 0.0, floor }
    }
}

impl Case {
    /// What most cases share.
    pub(super) const LINEAR: Self = Self {
        name: "",
        budget: 0,
        parameters: &[],
        is_log: false,
        noise: Noise::constant(1.0),
        simulator: Simulator::Whole(<[f64]>::to_vec),
        twin: None,
    };

    /// The simulator's outputs.
    pub fn simulate(&self, parameters: &[f64]) -> Vec<f64> {
        match self.simulator {
            Simulator::Whole(simulate) => simulate(parameters),
            Simulator::Curve((first, last, count), formula) => {
                let input = |index| first + (last - first) * index as f64 / (count - 1) as f64;
                (0..count)
                    .map(|index| formula(parameters, input(index)))
                    .collect()
            }
        }
    }

    pub(super) fn truth(&self) -> Vec<f64> {
        self.parameters.iter().map(|&(_, _, value)| value).collect()
    }

    /// A parameter on its axis's scale.
    pub(super) fn scaled(&self, value: f64) -> f64 {
        if self.is_log { value.ln() } else { value }
    }

    pub(super) fn unscaled(&self, value: f64) -> f64 {
        if self.is_log { value.exp() } else { value }
    }

    pub(super) fn noise_sds(&self) -> Vec<f64> {
        let outputs = self.simulate(&self.truth()).into_iter();
        outputs
            .map(|output| (self.noise.share * output).hypot(self.noise.floor))
            .collect()
    }

    /// The outputs at the true parameters with noise, the same on every call.
    pub fn observed(&self) -> Vec<f64> {
        let mut rng = Fingerprint::default().rng();
        let noisy = |(output, sd): (f64, f64)| output + sd * rng.sample::<f64, _>(StandardNormal);
        let outputs = self.simulate(&self.truth()).into_iter();
        outputs.zip(self.noise_sds()).map(noisy).collect()
    }
}
