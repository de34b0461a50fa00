//! Histories: a column, a block or some rows a sample.

use super::{known, offered, options};
use crate::table::{Samples, TableError, read_samples, read_values};

fn attempt(file: &str, axes: &[&str], query: &str) -> Result<Samples, TableError> {
    Ok(
        read_samples(file.as_bytes(), &known(axes), &options(query))?
            .remove(0)
            .1,
    )
}

/// Each sample as `name: coordinates=value …`, with bars between samples.
#[track_caller]
fn listing(file: &str, axes: &[&str], query: &str) -> String {
    let read = attempt(file, axes, query).unwrap_or_else(|error| panic!("{error}"));
    let samples = read.samples.iter().map(|sample| {
        let points = sample
            .sites
            .iter()
            .zip(&sample.values)
            .map(|(&site, value)| {
                let at = read
                    .axes
                    .iter()
                    .map(|(_, axis)| axis.get(site as usize).to_string());
                format!("{}={value}", at.collect::<Vec<_>>().join(","))
            });
        let name = sample.name.as_deref().unwrap_or("?");
        format!("{name}: {}", points.collect::<Vec<_>>().join(" "))
    });
    samples.collect::<Vec<_>>().join(" | ")
}

#[track_caller]
fn choices(file: &str, axes: &[&str], query: &str) -> String {
    offered(&attempt(file, axes, query).unwrap_err())
}

#[test]
fn columns_with_numbered_or_dated_names_are_samples_and_empty_cells_are_gaps() {
    for [a, b, c] in [
        ["slot1", "slot2", "slot10"],
        ["1", "2", "3"],
        ["2024", "2026", "2025"],
        ["1986-01", "1986-02", "1986-03"],
        ["30.12.2026", "31.12.2026", "1.1.2027"],
        ["Nov-86", "Dec-86", "Jan-87"],
    ] {
        let file = format!("x,y,{a},{b},{c}\n0,0,1.5,2.5,\n0,1,,3.5,4.5\n1,0,5.5,NA,6.5\n");
        let expected =
            format!("{a}: 0,0=1.5 1,0=5.5 | {b}: 0,0=2.5 0,1=3.5 | {c}: 0,1=4.5 1,0=6.5");
        assert_eq!(listing(&file, &[], ""), expected);
        assert_eq!(listing(&file, &["x", "y"], ""), expected);
    }
}

#[test]
fn a_goodness_of_fit_or_a_mean_is_never_taken_for_a_sample() {
    let two = "x,y,thickness,gof\n0,0,11.5,0.99\n0,1,11.7,0.98\n";
    assert_eq!(
        choices(two, &["x", "y"], ""),
        "sample=columns value=3 value=4"
    );
    assert_eq!(listing(two, &[], "value=thickness"), "?: 0,0=11.5 0,1=11.7");

    let summed = "x,y,w1,w2,w3,mean\n0,0,1.5,2.5,3.5,2.5\n0,1,2.5,3.5,4.5,3.5\n";
    assert!(choices(summed, &["x", "y"], "").starts_with("sample=3..5 sample=columns value=3"));
    assert_eq!(
        listing(summed, &[], "sample=w2..w3"),
        "w2: 0,0=2.5 0,1=3.5 | w3: 0,0=3.5 0,1=4.5"
    );
}

#[test]
fn axes_that_are_not_named_as_positions_are_asked_for() {
    let file = "heat,ph,b1,b2,b3\n20,7,1.5,2.5,3.5\n30,8,4.5,5.5,6.5\n";
    assert!(choices(file, &[], "").starts_with("axes=1,2 "));
    assert_eq!(
        listing(file, &[], "axes=1,2"),
        "b1: 20,7=1.5 30,8=4.5 | b2: 20,7=2.5 30,8=5.5 | b3: 20,7=3.5 30,8=6.5"
    );
    let deep = "x,y,depth,value\n0,0,1.5,7\n0,1,2.5,8\n";
    assert_eq!(choices(deep, &[], ""), "axes=1,2 axes=1,2,3");
}

#[test]
fn years_along_the_top_are_profiles_or_a_matrix_as_the_axes_say() {
    let file = "depth,2024,2025,2026\n1,1.5,2.5,3.5\n2,4.5,5.5,6.5\n";
    assert_eq!(choices(file, &[], ""), "sample=columns layout=labelled");
    assert_eq!(
        listing(file, &["depth"], ""),
        "2024: 1=1.5 2=4.5 | 2025: 1=2.5 2=5.5 | 2026: 1=3.5 2=6.5"
    );
}

#[test]
fn a_long_table_is_parted_by_its_column_and_never_merged_unasked() {
    let file = "wafer,x,y,value\n7,0,0,1.5\n8,0,0,2.5\n7,0,1,3.5\n8,0,1,4.5\n";
    for axes in [&[][..], &["x", "y"]] {
        assert_eq!(choices(file, axes, ""), "sample=1 sample=none");
        assert_eq!(
            listing(file, axes, "sample=wafer"),
            "7: 0,0=1.5 0,1=3.5 | 8: 0,0=2.5 0,1=4.5"
        );
    }
    assert_eq!(
        listing(file, &["x", "y"], "sample=none"),
        "?: 0,0=1.5 0,0=2.5 0,1=3.5 0,1=4.5"
    );
    let shifted = "x,y,date,lead\n0,0,May,1.5\n0,1,May,2.5\n0.1,0,June,3.5\n0.1,1,June,4.5\n";
    assert_eq!(choices(shifted, &[], ""), "sample=3 sample=none");
    let unnamed = "x,y,value\n0,0,1.5\n0,1,2.5\n0,0,3.5\n0,1,4.5\n";
    assert_eq!(choices(unnamed, &[], ""), "sample=none");
}

#[test]
fn slots_of_different_lots_are_not_one_sample() {
    let file = "lot,slot,x,value\nA,1,0,1.5\nA,2,0,2.5\nB,1,0,3.5\nB,2,0,4.5\n";
    assert_eq!(
        choices(file, &["x"], "sample=slot"),
        "sample=slot,1 sample=slot,none"
    );
    assert_eq!(
        listing(file, &["x"], "sample=lot,slot"),
        "A 1: 0=1.5 | A 2: 0=2.5 | B 1: 0=3.5 | B 2: 0=4.5"
    );
}

#[test]
fn a_value_with_no_sample_is_refused_at_its_row() {
    let error = attempt(
        "x,wafer,value\n0,A,1\n1,,2\n2,A,3\n3,A,4\n",
        &["x"],
        "sample=wafer",
    );
    assert_eq!(
        error.map_err(|error| (error.row(), error.column())),
        Err((Some(3), Some(2)))
    );
}

#[test]
fn stacked_blocks_are_named_by_the_setting_that_tells_them_apart() {
    let block = |time: &str, wafer: &str, [first, second]: [f64; 2]| {
        format!(
            "TIME,{time}\nWAFER ID,{wafer}\nRECIPE,Oxide\nSite #,Value,Value,X,Y\n\
             1,{first},0.99,0,0\n2,{second},0.98,0,49\n\n"
        )
    };
    let file = block("noon", "Slot01", [11.5, 11.6]) + &block("one", "Slot02", [12.5, 12.6]);
    assert_eq!(choices(&file, &[], ""), "value=2 value=3");
    for query in ["value=2", "value=2&block=all"] {
        assert_eq!(
            listing(&file, &[], query),
            "Slot01: 0,0=11.5 0,49=11.6 | Slot02: 0,0=12.5 0,49=12.6"
        );
    }
    assert_eq!(
        listing(&file, &[], "value=2&block=2"),
        "?: 0,0=12.5 0,49=12.6"
    );
}

#[test]
fn blocks_with_no_site_in_common_may_be_pages_of_one_map() {
    let file = "x,y,value\n0,0,1\n0,1,2\n\nx,y,value\n1,0,3\n1,1,4\n";
    assert_eq!(choices(file, &[], ""), "sample=blocks sample=none");
    assert_eq!(
        listing(file, &[], "sample=none"),
        "?: 0,0=1 0,1=2 1,0=3 1,1=4"
    );
    assert_eq!(
        listing(file, &[], "sample=blocks"),
        "?: 0,0=1 0,1=2 | ?: 1,0=3 1,1=4"
    );
}

#[test]
fn a_sample_that_runs_over_a_page_is_not_split_unasked() {
    let file =
        "wafer,x,value\nA,0,1.5\nA,1,2.5\nB,0,3.5\nwafer,x,value\nB,1,4.5\nC,0,5.5\nC,1,6.5\n";
    assert_eq!(
        choices(file, &["x"], "sample=wafer"),
        "sample=wafer,blocks sample=wafer,none"
    );
    assert_eq!(
        listing(file, &["x"], "sample=wafer,none"),
        "A: 0=1.5 1=2.5 | B: 0=3.5 1=4.5 | C: 0=5.5 1=6.5"
    );
    let lot = |name| format!("Lot ID,{name}\nwafer,x,value\nA,0,1.5\nA,1,2.5\n\n");
    assert_eq!(
        listing(&(lot("P") + &lot("Q")), &["x"], "sample=wafer"),
        "P A: 0=1.5 1=2.5 | Q A: 0=1.5 1=2.5"
    );
}

#[test]
fn an_array_is_parted_along_the_axis_that_counts_its_samples() {
    let header = "{'descr': '|u1', 'fortran_order': False, 'shape': (2, 1, 2), }\n";
    let length = (header.len() as u16).to_le_bytes();
    let file = [
        b"\x93NUMPY\x01\x00",
        &length[..],
        header.as_bytes(),
        &[1, 2, 3, 4],
    ]
    .concat();
    let read = |query| read_samples(&file, &[], &options(query));
    assert!(offered(&read("").unwrap_err()).starts_with("sample=axis_0 sample=axis_1"));
    let samples = read("sample=axis_0").unwrap().remove(0).1.samples;
    let values: Vec<_> = samples
        .into_iter()
        .map(|sample| super::numbers(&sample.values))
        .collect();
    assert_eq!(values, [[1.0, 2.0], [3.0, 4.0]]);
}

#[test]
fn a_filler_in_any_sample_is_asked_about() {
    let file = "x,w1,w2,w3\n0,1.5,2.5,3.5\n1,4.5,-999,6.5\n";
    assert_eq!(choices(file, &[], ""), "missing=-999 missing=none");
    assert!(listing(file, &[], "missing=-999").contains("| w2: 0=2.5 |"));
}

#[test]
fn a_prior_takes_no_sample_option() {
    let error = read_values(b"x,value\n0,1\n", &[], &options("sample=x")).unwrap_err();
    assert!(error.to_string().contains("where="), "{error}");
}
