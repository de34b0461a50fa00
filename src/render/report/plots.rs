//! A calibration's draws and predictions as pictures.

use crate::render::Picture;
use crate::render::chart::{
    Chart, Fill, INK, Pen, Rgb, Scale, Spot, Symbol, WHITE, axis_title, line, rectangle,
};
use crate::render::palette::BLUE;
use strandline_core::calibration::Prediction;
use strandline_core::domain::Axis;

const BINS: usize = 40;
const BAND: Fill = Fill::Solid(Rgb([168, 204, 229]));
/// Up to this many outputs are drawn one by one. They need not lie on a curve.
const FEW_OUTPUTS: usize = 6;

/// How one parameter's draws are spread.
pub fn histogram(axis: &Axis, draws: &[f64]) -> Picture {
    let across = Scale::over("", axis.is_log(), draws.iter().copied(), 0.03);
    let mut shares = [0.0; BINS];
    for &draw in draws {
        let bin = (across.place(draw) * BINS as f32) as usize;
        shares[bin.min(BINS - 1)] += 100.0 / draws.len() as f64;
    }
    let up = Scale::over(
        "% of draws",
        false,
        shares.map(|it| 1.05 * it).into_iter().chain([0.0]),
        0.0,
    );
    let mut chart = Chart::new([across, up], [260.0, 130.0]);
    let [[left, right], [bottom, _]] = chart.plot();
    let edge = |bin: usize| left + (right - left) * bin as f32 / BINS as f32;
    let bar = |bin| {
        rectangle([
            [edge(bin), edge(bin + 1)],
            [bottom, chart.scales[1].place(shares[bin])],
        ])
    };
    let bars: String = (0..BINS).map(bar).collect();
    chart.picture.fill(&bars, Fill::Solid(BLUE));
    chart.finish(&axis_title(axis), "")
}

/// An experiment's predicted outputs, over what was measured.
pub fn prediction(name: &str, prediction: &Prediction) -> Picture {
    let Prediction {
        observed,
        mean,
        lower,
        upper,
        noise_sd,
    } = prediction;
    let measured = observed
        .iter()
        .zip(noise_sd)
        .zip(1..)
        .filter_map(|((value, sd), number)| {
            let (value, reach) = ((*value)?, 2.0 * sd.unwrap_or(0.0));
            Some([value - reach, value, value + reach].map(|at| [f64::from(number), at]))
        });
    let measured: Vec<_> = measured.collect();
    let heights = measured
        .iter()
        .flatten()
        .map(|[_, at]| at)
        .chain(lower)
        .chain(upper);
    let scales = [
        Scale::of_count("output number", mean.len()),
        Scale::over("value", false, heights.copied(), 0.05),
    ];
    let mut chart = Chart::new(scales, [560.0, 240.0]);
    let spots = |values: &[f64]| -> Vec<Spot> {
        values
            .iter()
            .zip(1..)
            .map(|(&at, number)| chart.spot([f64::from(number), at]))
            .collect()
    };
    let [middle, lower, upper] = [mean, lower, upper].map(|values| spots(values).into_iter());
    let bar = |([x, low], [_, high]): (Spot, Spot)| rectangle([[x - 14.0, x + 14.0], [low, high]]);
    let (band, curve) = match mean.len() <= FEW_OUTPUTS {
        true => (
            lower.zip(upper).map(bar).collect(),
            middle.map(|at| bar((at, at))).collect(),
        ),
        false => (line(lower.chain(upper.rev())), line(middle)),
    };
    chart.picture.fill(&band, BAND);
    chart.trace(&curve, Pen::new(BLUE, 1.6), "predicted");
    chart.legend.add(Symbol::Patch(BAND), "95% band");
    if measured.is_empty() {
        return chart.finish(
            name,
            "Nothing was measured: these outputs are only predicted",
        );
    }
    let whiskers = measured
        .iter()
        .map(|[low, _, high]| line([chart.spot(*low), chart.spot(*high)]));
    let dots: Vec<_> = measured.iter().map(|[_, at, _]| chart.spot(*at)).collect();
    let whiskers: String = whiskers.collect();
    chart.picture.stroke(&whiskers, Pen::new(INK, 0.7));
    Symbol::Dot(WHITE).draw(&mut chart.picture, &dots, 3 * dots.len());
    chart.legend.add(Symbol::Dot(WHITE), "measured, ± 2 sd");
    chart.finish(name, "The simulator under the posterior, and the data")
}
