//! F1 against measurements as an SVG, with a panel for each task.

use super::Outcome;
use crate::render::chart::{Chart, Fill, Legend, Pen, Picture, Rgb, Scale, Symbol, line};

/// Okabe and Ito's colours, which people with any common colour blindness can tell apart.
const COLOURS: [Rgb; 6] = [
    Rgb([0, 114, 178]),
    Rgb([213, 94, 0]),
    Rgb([0, 158, 115]),
    Rgb([204, 121, 167]),
    Rgb([230, 159, 0]),
    Rgb([86, 180, 233]),
];
const DASHES: [&str; 3] = ["none", "6 3", "2 2"];
const COLUMNS: usize = 3;
const PLOT: [f32; 2] = [400.0, 260.0];

/// The mean curves, each in a band of two standard errors. Outcomes of one task must be adjacent,
/// and every task must have the same strategies.
pub fn svg(outcomes: &[Outcome]) -> String {
    let tasks: Vec<&[Outcome]> = outcomes.chunk_by(|a, b| a.task == b.task).collect();
    let mut page = Picture::default();
    for row in tasks.chunks(COLUMNS) {
        let (mut left, top) = (0.0, page.size[1]);
        for panel in row.iter().map(|task| panel(task)) {
            let width = panel.size[0];
            page.place(panel, [left, top]);
            left += width;
        }
    }
    let mut legend = Legend::default();
    for (index, outcome) in tasks
        .first()
        .copied()
        .unwrap_or_default()
        .iter()
        .enumerate()
    {
        legend.add(Symbol::Line(pen(index)), &outcome.names().join(", "));
    }
    page.place(legend.picture(), [page.size[0], Chart::HEADING_HEIGHT]);
    page.svg()
}

fn panel(outcomes: &[Outcome]) -> Picture {
    let budget = outcomes[0].curve().len().saturating_sub(1).max(1);
    let scale = |name, end| Scale::over(name, false, [0.0, end], 0.0);
    let mut chart = Chart::new(
        [scale("measurements", budget as f64), scale("F1", 1.0)],
        PLOT,
    );
    for (index, outcome) in outcomes.iter().enumerate() {
        let steps = outcome.curve();
        let [lower, mean, upper] = [-2.0, 0.0, 2.0].map(|errors| {
            let scores = steps
                .iter()
                .map(|step| (step.f1 + errors * step.f1_error).clamp(0.0, 1.0));
            let spots = scores
                .enumerate()
                .map(|(count, f1)| chart.spot([count as f64, f1]));
            spots.collect::<Vec<_>>().into_iter()
        });
        let shade = Fill::Sheer(COLOURS[index % COLOURS.len()]);
        chart.picture.fill(&line(lower.chain(upper.rev())), shade);
        chart.picture.stroke(&line(mean), pen(index));
    }
    chart.finish(&outcomes[0].task, "Mean of the runs ± 2 standard errors")
}

fn pen(index: usize) -> Pen {
    let dashes = DASHES[index / COLOURS.len() % DASHES.len()];
    Pen::new(COLOURS[index % COLOURS.len()], 1.6).dashed(dashes)
}
