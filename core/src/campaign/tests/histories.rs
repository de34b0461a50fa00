use super::*;
use crate::campaign::upload::Upload;

fn history(files: &[(&str, &'static str)]) -> Result<Vec<NamedTable>, Refusal> {
    let upload = |&(name, text): &(&str, &'static str)| Upload {
        field: "history".to_owned(),
        name: Some(name.to_owned()),
        bytes: text.as_bytes(),
        options: Default::default(),
    };
    let files: Vec<_> = files.iter().map(upload).collect();
    read_history(&files, &[], &[])
}

fn names(samples: &[NamedTable]) -> Vec<&str> {
    samples.iter().map(|sample| sample.name.as_str()).collect()
}

#[test]
fn a_file_a_sample_is_named_after_it_and_read_on_the_first_ones_axes() {
    let samples = history(&[
        ("may.csv", "x,y,lead\n0,0,1\n2,1,2\n"),
        ("june.txt", "lead\tY\tX\n3\t0\t0\n4\t1\t2\n"),
    ])
    .unwrap();
    assert_eq!(names(&samples), ["may", "june"]);
    let june = &samples[1].table;
    assert_eq!(
        (june.axes[0].name.as_str(), june.axes[0].range()),
        ("x", Some((0.0, 2.0)))
    );
    assert_eq!(june.values, [3.0, 4.0]);
}

#[test]
fn names_that_two_files_share_begin_with_the_files() {
    let lot = "x,s1,s2,s3\n0,1,2,3\n1,4,5,6\n";
    let samples = history(&[("a.csv", lot), ("b.csv", lot)]).unwrap();
    assert_eq!(
        names(&samples),
        ["a s1", "a s2", "a s3", "b s1", "b s2", "b s3"]
    );
}

#[test]
fn a_refusal_names_the_file() {
    let files = [("a.csv", "x,v\n0,1\n1,2\n"), ("b.csv", "t,v\n0,1\n1,2\n")];
    let refusal = history(&files).unwrap_err();
    assert!(
        refusal
            .detail
            .contains("in b.csv, no column is called \"x\""),
        "{refusal}"
    );
}

#[test]
fn files_whose_values_are_in_different_units_are_refused() {
    let first = ("may.csv", "x,depth (µm)\n0,1.5\n1,2.5\n");
    let alike = ("june.csv", "x,Depth [um]\n0,1.5\n1,2.5\n");
    let silent = ("july.csv", "x,depth (second run)\n0,1.5\n1,2.5\n");
    assert_eq!(history(&[first, alike, silent]).unwrap().len(), 3);
    let other = ("june.csv", "x,depth (nm)\n0,1500\n1,2500\n");
    let refusal = history(&[first, other]).unwrap_err().to_string();
    assert!(
        refusal.contains("in nm, and those of may in um"),
        "{refusal}"
    );
}
