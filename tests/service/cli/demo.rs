use std::fs;

use super::Desk;

/// The demo brings its own server, and must not use the one in the environment.
fn desk() -> Desk {
    Desk::at(([127, 0, 0, 1], 0).into())
}

#[test]
fn the_demo_ends_by_itself_and_keeps_a_file_that_is_in_the_way() {
    let desk = desk();
    desk.write("strandline-demo.png", "mine");
    desk.expect(1, "demo -o strandline-demo.png")
        .says("--force");

    let printed = desk.expect(0, "demo --f1 0.5");
    let count = |title: &str| -> usize {
        let (_, rest) = printed.out.split_once(title).unwrap();
        rest.split_whitespace().next().unwrap().parse().unwrap()
    };
    assert!(count("with the prior") < count("without a prior"));
    printed.says("strandline-demo-2.png");
    let picture = fs::read(desk.path("strandline-demo-2.png")).unwrap();
    assert!(picture.starts_with(b"\x89PNG"));
    assert_eq!(desk.lines("strandline-demo.png"), ["mine"]);
}

#[test]
fn the_series_demo_needs_fewer_readings_as_it_learns_and_flags_the_new_defect() {
    let out = desk().expect(0, "demo series").out;
    let wafers: Vec<&str> = out.lines().filter(|line| line.contains('#')).collect();
    let readings = |slot: usize| -> usize {
        let count = wafers[slot - 1].split_whitespace().nth(3);
        count.unwrap().parse().unwrap()
    };
    let [early, late] = [1..=3, 8..=10].map(|slots| slots.map(readings).sum::<usize>());
    assert!(3 * late < 2 * early, "{out}");
    assert!(wafers[10].ends_with("unusual"), "{out}");
    assert!(3 * readings(11) > late, "{out}");
}

#[test]
fn the_calibration_demo_finds_the_least_squares_answer() {
    let out = desk().expect(0, "demo calibration").out;
    for (name, truth) in [("alpha", 7.9), ("beta", 1.4)] {
        let line = out.lines().find(|line| line.contains(name)).unwrap();
        let numbers: Vec<f64> = line.split(' ').flat_map(str::parse).collect();
        let [_, mean, sd, exact_mean, exact_sd] = numbers[..] else {
            panic!("{out}");
        };
        assert!((mean - truth).abs() < 3.0 * sd, "{out}");
        assert!((mean - exact_mean).abs() < 0.3 * exact_sd, "{out}");
    }
}
