//! Pictures and outlines of passes, limits and several outcomes.

use approx::assert_abs_diff_eq;

use super::pictures::{SQUARE_PLOT, centre, pixels, words};
use super::*;
use crate::render::palette::{BLUE, ORANGE};
use strandline_core::level_set::Values;
use strandline_core::value::Written;

/// Readings along the diagonal, each with its values apart by commas.
fn marks(readings: &[&str]) -> Marks {
    let value = |text: &str| text.parse().ok().as_ref().map(Written::value);
    let mark = |(step, told): (usize, &&str)| {
        let values = Values(told.split(',').map(value).collect());
        (vec![step as f64; 2], Some(values))
    };
    Marks {
        points: readings.iter().enumerate().map(mark).collect(),
        gap: None,
    }
}

fn legend(scene: &Scene, readings: &[&str]) -> String {
    words(&picture(scene, Layer::Class, &marks(readings))).join("|")
}

/// The log odds of the target set are `x − 2.25`, while the chance of a pass is 0.6 all over.
fn trials(domain: &Domain, target: Target) -> Scene<'_> {
    let mut scene = scene(domain, target, |_| 0.6);
    scene.aims[0].is_chance = true;
    if let Map::LevelSet {
        estimates,
        is_chance,
        ..
    } = &mut scene.map
    {
        let points = scene.section.points().iter();
        estimates.probability = points
            .map(|at| 1.0 / (1.0 + (2.25 - at[0]).exp()))
            .collect();
        *is_chance = true;
    }
    scene
}

#[test]
fn the_best_guess_of_a_chance_follows_its_probability_and_not_its_mean() {
    let domain = domain(square());
    let scene = trials(&domain, Target::Above(0.75));
    // The 8 columns from x = 3, of 21 cells each.
    assert_eq!(json!(regions(&scene, None).unwrap())["area"], 168.0);
    let line = &contour(&scene).unwrap()["features"][0];
    assert_eq!(line["properties"]["threshold"], 0.75);
    let x = line["geometry"]["coordinates"][0][0][0].as_f64().unwrap();
    assert_abs_diff_eq!(x, 2.25, epsilon = 1e-9);
    let classes = "passes over 75% of the time (38%)|passes under 75% of the time (62%)";
    assert!(legend(&scene, &[]).contains(classes));
}

#[test]
fn where_fails_are_sought_a_fail_is_orange() {
    let domain = domain(square());
    let scene = trials(&domain, Target::Below(0.5));
    let legend = legend(&scene, &["pass", "fail", "fail"]);
    assert!(legend.contains("fails (38%)|passes (62%)"), "{legend}");
    assert!(legend.contains("measured a pass (1)|measured a fail (2)"));
    assert!(legend.ends_with("Target: fails"));
    // The standard deviation's colours hold neither, so these are the readings' own.
    let picture = picture(&scene, Layer::Sd, &marks(&["pass", "fail"]));
    let [pass, fail] = [BLUE, ORANGE].map(|colour| centre(&pixels(&picture, colour, SQUARE_PLOT)));
    assert_abs_diff_eq!(fail[0] - pass[0], 1000.0 / 21.0, epsilon = 1.0);
}

#[test]
fn a_limit_has_a_side_only_if_all_that_it_allows_lies_there() {
    let domain = domain(square());
    let scene = scene(&domain, Target::Between(2.0, 4.0), |_| 3.0);
    let legend = legend(&scene, &["<2", "<1", "<3", ">4", ">3"]);
    let limits = "over a limit, so above 4 (1)|over a limit, on either side (1)|under a limit, so below 2 (2)|under a limit, on either side (1)";
    assert!(legend.contains(limits), "{legend}");
}

#[test]
fn a_limit_is_a_triangle_that_points_to_where_the_value_lies() {
    let domain = domain(square());
    let scene = scene(&domain, Target::Outside(2.0, 4.0), |_| 3.0);
    let picture = picture(&scene, Layer::Class, &marks(&["<1"]));
    let rows = Vec::from_iter(pixels(&picture, ORANGE, SQUARE_PLOT).iter().map(|at| at[1]));
    let width = |row: usize| rows.iter().filter(|&&other| other == row).count();
    assert!(width(rows[0]) > 3 * width(rows[rows.len() - 1]));
}

#[test]
fn rules_are_put_in_plain_words() {
    let lead = Aim {
        name: Some("lead"),
        unit: Some("mg/kg"),
        ..aim(Target::Below(200.0))
    };
    let trial = Aim {
        is_chance: true,
        ..aim(Target::Above(0.5))
    };
    let boot = Aim {
        name: Some("boot"),
        ..trial
    };
    let said = [
        &[aim(Target::Outside(1.0, 2.0))][..],
        &[trial],
        &[lead, boot],
    ]
    .map(super::aim::predicate);
    assert_eq!(
        said,
        [
            "is outside 1 to 2",
            "passes",
            "has lead below 200 mg/kg and boot passing"
        ]
    );
}
