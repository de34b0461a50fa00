//! What every format must do. Each runs these on its own way of writing a matrix.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;
use proptest::test_runner::{Config, RngSeed, TestRunner};

use crate::table::tests::{listing, numbers, options, read};
use crate::table::{Choice, KnownAxis, Options, read_readings, read_sites, read_values};

/// Writes a matrix so that it is read with the coordinates `row, column` from 0. NaN is a missing cell.
pub(super) type Writer = fn(&[Vec<f64>]) -> Vec<u8>;

pub(super) fn runner(cases: u32) -> TestRunner {
    TestRunner::new(Config {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..Config::default()
    })
}

/// `query` holds the options that the format needs to take any matrix as one.
pub(super) fn check_format(write: Writer, query: &str) {
    cells_keep_their_places_and_missing_ones_are_counted(write, query);
    numbers_come_back_bit_for_bit(write, query);
    damage_never_causes_a_panic(write);
}

fn sample() -> Vec<Vec<f64>> {
    vec![vec![5.0, -1.5, 4.0, 2.0], vec![8.0, f64::NAN, -7.0, 0.0]]
}

fn cells_keep_their_places_and_missing_ones_are_counted(write: Writer, query: &str) {
    let values = read(write(&sample()), &format!("{query}&missing=-7"));
    assert_eq!(listing(&values), "0,0=5 0,1=-1.5 0,2=4 0,3=2 1,0=8 1,3=0");
    assert_eq!((values.skipped, values.is_grid), (2, true));
}

fn numbers_come_back_bit_for_bit(write: Writer, query: &str) {
    let number = prop_oneof![
        prop::num::f64::NORMAL | prop::num::f64::ZERO,
        (0..99_999).prop_map(|count| f64::from(count) / 1000.0)
    ];
    let bits = |numbers: &[f64]| {
        numbers
            .iter()
            .map(|number| number.to_bits())
            .collect::<Vec<_>>()
    };
    let law = |matrix: Vec<Vec<f64>>| {
        prop_assert_eq!(
            bits(&numbers(
                &read(write(&matrix), &format!("{query}&missing=none")).values
            )),
            bits(&matrix.concat())
        );
        Ok(())
    };
    runner(32).run(&vec(vec(number, 4), 2..5), law).unwrap();
}

fn damage_never_causes_a_panic(write: Writer) {
    let law = |(changes, length): (Vec<(Index, u8)>, Option<Index>)| {
        let mut file = write(&sample());
        for (place, byte) in changes {
            *place.get_mut(&mut file) = byte;
        }
        file.truncate(length.map_or(file.len(), |length| length.index(file.len())));
        check_any_bytes(&file, "");
        Ok(())
    };
    runner(200)
        .run(
            &(
                vec(any::<(Index, u8)>(), 0..4),
                prop::option::weighted(0.2, any::<Index>()),
            ),
            law,
        )
        .unwrap();
}

/// Taking any offered choice, and then the first of each further question, ends in a result.
pub(super) fn check_choices(file: &[u8], known: &[KnownAxis], options: &Options) {
    let Err(error) = read_values(file, known, options) else {
        return;
    };
    for first in error.choices() {
        let (mut options, mut next) = (options.clone(), Some(first.clone()));
        for _ in 0..50 {
            let Some(choice) = next else { break };
            options.set(choice.parameter, &choice.value).unwrap();
            next = read_values(file, known, &options).err().map(|error| {
                let is_new = |next: &&Choice| next.parameter != first.parameter;
                let next = error
                    .choices()
                    .iter()
                    .find(is_new)
                    .or(error.choices().first());
                next.unwrap_or_else(|| panic!("{first:?} ends in: {error}"))
                    .clone()
            });
        }
        assert_eq!(next, None, "{first:?} goes round in a circle");
    }
}

/// Any bytes give an error or a result that holds together.
pub(super) fn check_any_bytes(file: &[u8], query: &str) {
    let axes = [("x", false), ("y", true)].map(|(name, is_category)| KnownAxis {
        name: name.to_owned(),
        is_category,
        ..KnownAxis::default()
    });
    let options = options(query);
    for known in [&axes[..0], &axes] {
        if let Ok(values) = read_values(file, known, &options) {
            assert!(
                !values.axes.is_empty()
                    && values.values.iter().all(|value| value.number().is_finite())
            );
            assert!(
                values
                    .axes
                    .iter()
                    .all(|(_, column)| column.count() == values.values.len())
            );
        }
        if let Ok(sites) = read_sites(file, known, &options) {
            assert!(
                sites
                    .axes
                    .iter()
                    .all(|(_, column)| column.count() == sites.axes[0].1.count())
            );
        }
    }
    for reading in read_readings(file, &axes, &[], &[], &options).unwrap_or_default() {
        assert!(reading.value.is_none() || reading.suggestion.is_some() || reading.point.is_some());
    }
}

/// A matrix as lines of text.
pub(super) fn lines(matrix: &[Vec<f64>], between: &str) -> String {
    matrix
        .iter()
        .map(|row| {
            row.iter()
                .map(|value| format!("{value:?}"))
                .collect::<Vec<_>>()
                .join(between)
                + "\n"
        })
        .collect()
}
