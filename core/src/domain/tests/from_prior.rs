use std::f64::consts::{PI, TAU};

use approx::assert_abs_diff_eq;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::domain::{AxisSpec, Column, Domain, DomainFrom, DomainSpec, PriorHints};

fn spec_of<const N: usize>(
    rows: &[[f64; N]],
    wanted: Option<DomainFrom>,
) -> (DomainSpec, DomainFrom) {
    let numbers: Vec<Vec<f64>> = (0..N)
        .map(|i| rows.iter().map(|row| row[i]).collect())
        .collect();
    let columns = ["x", "y", "z", "w", "v", "u"]
        .into_iter()
        .zip(numbers.iter().map(|n| Column::Numbers(n)));
    let hints = PriorHints {
        way: wanted,
        ..PriorHints::default()
    };
    DomainSpec::from_prior(&columns.collect::<Vec<_>>(), &hints).unwrap()
}

fn domain_of<const N: usize>(rows: &[[f64; N]], expected: DomainFrom) -> Domain {
    let (spec, used) = spec_of(rows, None);
    assert_eq!(used, expected);
    Domain::new(&spec).unwrap()
}

fn scattered<const N: usize>(count: usize) -> Vec<[f64; N]> {
    let mut rng = ChaCha8Rng::seed_from_u64(1);
    (0..count)
        .map(|_| [(); N].map(|()| rng.random_range(-1.0..1.0)))
        .collect()
}

fn grid(side: u32) -> impl Iterator<Item = [f64; 2]> {
    (0..side * side).map(move |cell| [cell / side, cell % side].map(|i| f64::from(i) * 0.1))
}

fn length(point: &[f64]) -> f64 {
    point.iter().map(|value| value * value).sum::<f64>().sqrt()
}

#[test]
fn a_million_cell_grid_becomes_two_stepped_axes() {
    let (spec, _) = spec_of(&grid(1000).collect::<Vec<_>>(), None);
    let axes = ["x", "y"]
        .map(|name| AxisSpec::stepped(name, 0.0, 99.9, 0.1))
        .to_vec();
    assert_eq!(
        spec,
        DomainSpec {
            axes,
            ..DomainSpec::default()
        }
    );
    let domain = Domain::new(&spec).unwrap();
    assert_eq!(domain.cells().shape(), Some(&[200, 200][..]));
    assert!(domain.cells().is_sampled() && domain.contains(&[0.3, 99.9]));
}

#[test]
fn a_grid_with_holes_keeps_only_its_own_cells() {
    let rows: Vec<_> = grid(3).filter(|&[x, y]| x != y).collect();
    let (spec, _) = spec_of(&rows, None);
    assert_eq!(spec.mask, Some(vec![1, 3, 1, 3]));
    assert_eq!(
        Domain::new(&spec)
            .unwrap()
            .candidates()
            .iter()
            .collect::<Vec<_>>(),
        rows
    );
}

#[test]
fn the_sites_of_a_round_wafer_give_no_cell_off_it() {
    let ring = |(radius, sites): (f64, u32)| {
        let angles = (0..sites).map(move |site| TAU * f64::from(site) / f64::from(sites) + 0.1);
        angles.map(move |angle| [radius * angle.cos(), radius * angle.sin()])
    };
    for rim in [24, 20_000] {
        let rows: Vec<_> = [(49.0, 8), (98.0, 16), (147.0, rim)]
            .into_iter()
            .flat_map(ring)
            .collect();
        let domain = domain_of(&rows, DomainFrom::Hull);
        assert!(
            domain
                .candidates()
                .iter()
                .all(|point| length(point) <= 147.0)
        );
        let inradius = 147.0 * (PI / 24.0).cos();
        assert!(ring((inradius - 0.01, 100)).all(|point| domain.contains(&point)));
    }
}

#[test]
fn points_in_a_ball_give_most_of_that_ball() {
    let rows: Vec<_> = scattered::<3>(50_000)
        .into_iter()
        .filter(|row| length(row) < 1.0)
        .collect();
    let domain = domain_of(&rows, DomainFrom::Hull);
    assert!(domain.candidates().iter().all(|point| length(point) < 1.0));
    assert!(
        rows.iter()
            .filter(|row| length(*row) < 0.93)
            .all(|row| domain.contains(row))
    );
}

#[test]
fn points_of_a_mixture_give_cells_on_its_simplex() {
    let mixed = scattered::<3>(60).into_iter().map(|row| row.map(f64::abs));
    let rows: Vec<_> = mixed
        .map(|row| row.map(|part| part / row.iter().sum::<f64>()))
        .collect();
    let domain = domain_of(&rows, DomainFrom::Hull);
    assert!(domain.candidates().len() > 5_000);
    for point in domain.candidates().iter() {
        assert_abs_diff_eq!(point.iter().sum::<f64>(), 1.0, epsilon = 1e-9);
    }
}

#[test]
fn a_diagonal_scan_gives_its_line() {
    let rows: Vec<_> = (0..9)
        .map(|i| [f64::from(i), f64::from(2 * i + 1), 7.0])
        .collect();
    for point in domain_of(&rows, DomainFrom::Hull).candidates().iter() {
        assert_abs_diff_eq!(point[1], 2.0 * point[0] + 1.0, epsilon = 1e-9);
        assert_eq!(point[2], 7.0);
    }
}

#[test]
fn four_scattered_axes_give_their_box() {
    let domain = domain_of(&scattered::<4>(500), DomainFrom::Box);
    assert!(domain.contains(&[0.95; 4]));
}

#[test]
fn a_prior_can_give_its_own_points() {
    let rows = scattered::<2>(5);
    let domain = Domain::new(&spec_of(&rows, Some(DomainFrom::Points)).0).unwrap();
    assert_eq!(domain.candidates().iter().collect::<Vec<_>>(), rows);
}

#[test]
fn a_column_of_labels_is_a_category() {
    let gases = ["N2", "Ar", "N2"].map(String::from);
    let columns = [
        ("gas", Column::Labels(&gases)),
        ("t", Column::Numbers(&[90.0, 90.0, 105.0])),
    ];
    let domain = Domain::new(
        &DomainSpec::from_prior(&columns, &PriorHints::default())
            .unwrap()
            .0,
    )
    .unwrap();
    assert_eq!(domain.axes()[0].labels(), Some(&gases[..2]));
    let expected = [[0.0, 90.0], [0.0, 105.0], [1.0, 90.0]];
    assert_eq!(domain.candidates().iter().collect::<Vec<_>>(), expected);
}

/// Checks that the domain is roomy, and that the first `parts` axes of every cell add up.
fn assert_mixture(domain: &Domain, parts: usize, total: f64) {
    assert!(domain.candidates().len() > 1000);
    for point in domain.candidates().iter() {
        assert_abs_diff_eq!(point[..parts].iter().sum::<f64>(), total, epsilon = 1e-9);
    }
}

/// Random recipes of the first `parts` axes, rounded to `unit`. The other axes lie in 0 to 1.
fn recipes<const N: usize>(parts: usize, total: f64, unit: f64) -> Vec<[f64; N]> {
    let mut rows = scattered::<N>(40);
    for row in &mut rows {
        *row = row.map(f64::abs);
        let sum: f64 = row[..parts].iter().sum();
        for part in &mut row[..parts] {
            *part = (*part / sum * total / unit).round() * unit;
        }
    }
    rows
}

#[test]
fn rounded_mixtures_of_any_size_keep_their_sum() {
    for (total, unit) in [(100.0, 1.0), (100.0, 0.1), (1.0, 0.01), (250.0, 1.0)] {
        let of = |spec: (DomainSpec, DomainFrom)| Domain::new(&spec.0).unwrap();
        assert_mixture(&of(spec_of(&recipes::<3>(3, total, unit), None)), 3, total);
        assert_mixture(&of(spec_of(&recipes::<4>(4, total, unit), None)), 4, total);
        assert_mixture(&of(spec_of(&recipes::<6>(6, total, unit), None)), 6, total);
    }
}

#[test]
fn an_axis_that_is_no_part_stays_out_of_the_sum_however_small() {
    let (spec, _) = spec_of(&recipes::<6>(4, 100.0, 1.0), None);
    let sums: Vec<Vec<_>> = (spec.constraints.iter())
        .map(|sum| sum.terms.keys().collect())
        .collect();
    assert_eq!(sums, [["x", "y", "z", "w"]]);
}

#[test]
fn a_mistyped_recipe_does_not_hide_the_mixture() {
    let mut rows = recipes::<5>(5, 100.0, 0.1);
    rows[7][2] += 30.0;
    assert_mixture(&domain_of(&rows, DomainFrom::Box), 5, 100.0);
}

#[test]
fn two_mixtures_are_kept_apart() {
    let pairs = recipes::<3>(3, 1.0, 1e-12).into_iter().rev();
    let rows = recipes::<3>(3, 100.0, 1.0).into_iter().zip(pairs);
    let rows: Vec<_> = rows
        .map(|([a, b, c], [d, e, f])| [a, b, c, d, e, f])
        .collect();
    let totals: Vec<_> = (spec_of(&rows, None).0.constraints.iter())
        .map(|sum| (sum.terms.len(), sum.equals))
        .collect();
    assert_eq!(totals, [(3, Some(1.0)), (3, Some(100.0))]);
}

#[test]
fn coordinates_far_from_zero_are_no_mixture() {
    let rows: Vec<_> = (scattered::<4>(40).into_iter())
        .map(|row| row.map(|at| 25.0 + 0.1 * at))
        .collect();
    assert_eq!(spec_of(&rows, None).0.constraints, []);
}

#[test]
fn a_sparse_raster_written_as_a_list_keeps_only_its_own_cells() {
    let rows: Vec<_> = grid(12).filter(|&[x, y]| x < 0.15 || y < 0.15).collect();
    // Two rows and two columns of twelve, which share four cells.
    assert_eq!(domain_of(&rows, DomainFrom::Lattice).candidates().len(), 44);
}

#[test]
fn two_crossed_line_scans_give_their_hull() {
    let rows: Vec<_> = grid(11).filter(|&[x, y]| x == 0.5 || y == 0.5).collect();
    assert!(domain_of(&rows, DomainFrom::Hull).contains(&[0.4, 0.4]));
}
