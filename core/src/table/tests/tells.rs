//! What a told file's columns mean: the value, the time and the rest.

use super::*;
use crate::table::{ReadingRow, read_readings};

fn told(file: &str, query: &str) -> Result<Vec<ReadingRow>, TableError> {
    read_readings(
        file.as_bytes(),
        &known(&["x"]),
        &["hole".to_owned()],
        &[],
        &options(query),
    )
}

fn times(cells: &[&str], query: &str) -> Result<Vec<String>, TableError> {
    let rows: String = cells
        .iter()
        .map(|cell| format!("1,2,\"{cell}\"\n"))
        .collect();
    let rows = told(&format!("x,value,Measured At\n{rows}"), query)?;
    Ok(rows.into_iter().filter_map(|row| row.measured_at).collect())
}

#[test]
fn a_spare_column_is_never_taken_for_the_reading() {
    for rows in [
        "1,5.2,21\n2,6.1,22\n3,7.3,21",
        "1,1,21\n2,2,22\n3,3,21",
        "1,,21\n2,,22",
    ] {
        let error = told(&format!("x,hardness,temperature\n{rows}"), "").unwrap_err();
        assert_eq!(offered(&error), "value=2 value=3", "{rows}");
    }
    assert_eq!(
        told("x,hole,hardness,who\n1,17,5.2,Ada", "").unwrap()[0].value,
        Some(5.2.into())
    );
}

#[test]
fn a_filler_is_no_reading() {
    assert_eq!(
        offered(&told("x,value\n1,-9999\n2,", "").unwrap_err()),
        "missing=-9999 missing=none"
    );
    assert_eq!(
        told("x,value\n1,-9999", "missing=-9999").unwrap()[0].value,
        None
    );
}

#[test]
fn the_usual_spellings_of_a_time_become_iso_8601() {
    for cell in [
        "2026-12-30 14:05",
        "30.12.2026 14:05",
        "12/30/26 2:05 PM",
        "2026/12/30 14:05:00",
        "30-Dec-26 14:05",
        "December 30th, 2026 at 2:05pm",
        "Wed Dec 30 14:05:00 2026",
        "2026年12月30日 14:05",
    ] {
        assert_eq!(
            times(&[cell], "").unwrap(),
            ["2026-12-30T14:05:00"],
            "{cell}"
        );
    }
    for (cell, iso) in [
        ("30/12/2026", "2026-12-30"),
        ("30.12.2026 12:05 am", "2026-12-30T00:05:00"),
        ("2026-12-30 14:05:00 +0100", "2026-12-30T14:05:00+01:00"),
        ("1000000000", "2001-09-09T01:46:40Z"),
    ] {
        assert_eq!(times(&[cell], "").unwrap(), [iso]);
    }
}

#[test]
fn the_order_of_day_and_month_is_settled_by_the_column_or_the_user() {
    assert_eq!(
        times(&["1/2/2026", "13/2/2026"], "").unwrap(),
        ["2026-02-01", "2026-02-13"]
    );
    let error = times(&["2/2/2026", "1/2/2026"], "").unwrap_err();
    assert_eq!(
        (offered(&error).as_str(), error.row()),
        ("dates=dmy dates=mdy dates=text", Some(3))
    );
    assert_eq!(error.choices()[1].description, "It is 2 January 2026");
    assert_eq!(times(&["1/2/2026"], "dates=mdy").unwrap(), ["2026-01-02"]);
}

#[test]
fn what_is_no_time_is_refused_or_kept_as_a_note() {
    for cell in ["14:05", "31.02.2026", "yesterday", "30.12.2026 25:00"] {
        assert_eq!(
            offered(&times(&[cell], "").unwrap_err()),
            "dates=text",
            "{cell}"
        );
    }
    // Excel's day 36526 is the first of 2000.
    assert_eq!(
        offered(&times(&["36526.5"], "").unwrap_err()),
        "dates=serial dates=text"
    );
    assert_eq!(
        times(&["36526.5"], "dates=serial").unwrap(),
        ["2000-01-01T12:00:00"]
    );
    let kept = &told("x,value,measured_at\n1,2,noon", "dates=text").unwrap()[0];
    assert_eq!(
        (&kept.measured_at, kept.metadata.as_deref()),
        (&None, Some(r#"{"measured_at":"noon"}"#))
    );
}

#[test]
fn further_columns_are_metadata_and_ours_are_not() {
    let file = "x;hole;predicted_mean;value;vial;T;metadata\n1;B1;3;4;007;21,5;\n2;B2;3;5;12;;\"{\"\"a\"\": [1]}\"\n3;B3;3;6;;;\n";
    let metadata: Vec<_> = told(file, "")
        .unwrap()
        .into_iter()
        .map(|row| row.metadata.unwrap_or_default())
        .collect();
    assert_eq!(
        metadata,
        [r#"{"vial":"007","T":21.5}"#, r#"{"a":[1],"vial":"12"}"#, ""]
    );
}

#[test]
fn a_retracted_row_is_no_reading_and_no_part_of_a_prior() {
    let file = "x,value,retracted\n1,4,FALSCH\n2,5,WAHR\n3,6,true\n";
    let values: Vec<_> = told(file, "")
        .unwrap()
        .into_iter()
        .map(|row| row.value)
        .collect();
    assert_eq!(values, [Some(4.0.into()), None, None]);
    assert_eq!(listing(&read(file, "")), "1=4");
    assert_eq!(
        told("x,value,retracted\n1,4,maybe", "").unwrap_err().row(),
        Some(2)
    );
}

#[test]
fn an_axis_under_another_name_is_offered_each_column_that_could_be_it() {
    let error = read_readings(
        b"east,north,who,value\n1,2,Ada,3",
        &known(&["x", "y"]),
        &[],
        &[],
        &options(""),
    )
    .unwrap_err();
    assert_eq!(offered(&error), "axes=1,2 axes=2,1");
}
