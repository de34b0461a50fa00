//! What every acquisition must satisfy, on independent cells that are also the candidates.

use approx::assert_abs_diff_eq;

use super::{Cell, Criterion, Effects, Situation};
use crate::level_set::Target;
use crate::numeric::{Fingerprint, Matrix};

/// Measuring a cell moves its mean by 0.8 of its standard deviation, and no other cell's.
fn scores(criterion: &dyn Criterion, target: Target, mean: &[f64], sd: &[f64]) -> Vec<f64> {
    let effects = |_: &mut _| Effects {
        candidates: (0..mean.len()).collect(),
        cells: mean
            .iter()
            .zip(sd)
            .map(|(&mean, &sd)| Cell {
                mean,
                sd,
                weight: 1.0,
            })
            .collect(),
        moves: Matrix::from_fn(sd.len(), sd.len(), |cell, measured| {
            if cell == measured {
                0.8 * sd[cell]
            } else {
                0.0
            }
        }),
    };
    criterion.scores(
        &Situation {
            target,
            mean,
            sd,
            effects: &effects,
        },
        &mut Fingerprint::default().rng(),
    )
}

/// The score of a lone cell, for values above zero.
pub(super) fn score_of(criterion: &dyn Criterion, mean: f64, sd: f64) -> f64 {
    scores(criterion, Target::Above(0.0), &[mean], &[sd])[0]
}

/// Scores are finite, repeat under one seed, and ignore which way up and where the values lie.
pub(super) fn check(criterion: &dyn Criterion) {
    let (mean, sd) = (
        [0.0, 0.3, -2.0, 40.0, 0.0, 1.0],
        [1.0, 0.5, 2.0, 1e-9, 0.0, 0.0],
    );
    let above = scores(criterion, Target::Above(0.0), &mean, &sd);
    assert!(
        above.len() == mean.len() && above.iter().all(|score| score.is_finite()),
        "{above:?}"
    );
    assert_eq!(above, scores(criterion, Target::Above(0.0), &mean, &sd));
    let mirrored = scores(
        criterion,
        Target::Below(8.0),
        &mean.map(|mean| 8.0 - mean),
        &sd,
    );
    assert_abs_diff_eq!(above.as_slice(), mirrored.as_slice(), epsilon = 1e-9);
    let half_open = scores(criterion, Target::Between(0.0, 1e3), &mean, &sd);
    assert_abs_diff_eq!(above.as_slice(), half_open.as_slice(), epsilon = 1e-9);
}

/// As [`check`], and an uncertain cell at any edge beats a far one and a well known one.
pub(super) fn check_informed(criterion: &dyn Criterion) {
    check(criterion);
    for target in [
        Target::Above(0.0),
        Target::Below(0.0),
        Target::Between(0.0, 20.0),
        Target::Outside(-20.0, 0.0),
    ] {
        for edge in target.edges() {
            let found = scores(
                criterion,
                target,
                &[edge + 0.1, edge + 10.0, edge + 0.1],
                &[1.0, 1.0, 0.01],
            );
            assert!(
                found[0] > found[1] && found[0] > found[2],
                "{target:?} at {edge}: {found:?}"
            );
        }
    }
}
