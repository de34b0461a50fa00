//! Lists of sites, and readings.

use super::*;
use crate::domain::Coordinate;
use crate::table::{ReadingRow, escape_text, own_column, read_readings, read_sites};

fn readings(file: &str, axes: &[&str]) -> Result<Vec<ReadingRow>, TableError> {
    read_readings(file.as_bytes(), &known(axes), &[], &[], &options(""))
}

fn labels(texts: &[&str]) -> Vec<String> {
    texts.iter().map(|&text| text.to_owned()).collect()
}

#[test]
fn the_other_columns_of_a_list_of_sites_are_labels() {
    let sites = read_sites(
        b"hole,Y,X\nB1,5,1\nB2,6,2\n",
        &known(&["x", "y"]),
        &options(""),
    )
    .unwrap();
    assert_eq!(
        sites.axes[0],
        ("x".to_owned(), Column::Numbers(vec![1.0, 2.0]))
    );
    assert_eq!(sites.labels, [("hole".to_owned(), labels(&["B1", "B2"]))]);
}

#[test]
fn sites_may_be_categories_alone() {
    let sites = read_sites(
        b"Screen\nbase;solvent\nKOAc;ethyl acetate\nCsF;water\n",
        &[],
        &options(""),
    )
    .unwrap();
    assert_eq!(
        sites.axes[1],
        (
            "solvent".to_owned(),
            Column::Labels(labels(&["ethyl acetate", "water"]))
        )
    );
}

#[test]
fn a_work_list_returns_filled_failed_and_blank_rows() {
    let file = "suggestion;x;predicted_mean;predicted_sd;value;sd;failed\nid-a;1;5;1;4,5;0,1;\nid-b;2;5;1;;;Retry\n\nid-c;3;5;1;;;\n";
    let row = |row, id: &str, x| ReadingRow {
        row,
        suggestion: Some(id.to_owned()),
        point: Some(vec![Coordinate::Number(x)]),
        ..ReadingRow::default()
    };
    let expected = [
        ReadingRow {
            value: Some(4.5.into()),
            sd: Some(0.1),
            ..row(2, "id-a", 1.0)
        },
        ReadingRow {
            failed: Some("retry".to_owned()),
            ..row(3, "id-b", 2.0)
        },
        ReadingRow {
            row: 5,
            ..ReadingRow::default()
        },
    ];
    assert_eq!(readings(file, &["x"]).unwrap(), expected);
}

#[test]
fn a_reading_needs_only_a_suggestion_or_only_coordinates() {
    let by_id = &readings("Suggestion,Thickness\nid-a,7\n", &["x", "y"]).unwrap()[0];
    assert_eq!(
        (
            by_id.suggestion.as_deref(),
            &by_id.point,
            by_id.value.clone()
        ),
        (Some("id-a"), &None, Some(7.0.into()))
    );
    let by_place = &readings("1 2 7\n", &["x", "y"]).unwrap()[0];
    assert_eq!(
        (&by_place.point, by_place.value.clone()),
        (
            &Some(vec![Coordinate::Number(1.0), Coordinate::Number(2.0)]),
            Some(7.0.into())
        )
    );
}

#[test]
fn a_reading_that_is_no_number_points_to_failed() {
    for value in ["NaN", "broke", "inf", "1O.5"] {
        let error = readings(
            &format!("suggestion,solvent,value\nid-a,water,1\nid-b,DMSO,{value}\n"),
            &["solvent*"],
        )
        .unwrap_err();
        assert_eq!((error.row(), error.column()), (Some(3), Some(3)));
        assert!(error.to_string().contains("failed"), "{error}");
    }
}

#[test]
fn what_we_escape_and_rename_is_read_back() {
    let axes = ["=cmd()", "Value"];
    assert_eq!(
        (
            escape_text(axes[0]).as_ref(),
            own_column("value", &axes).as_str()
        ),
        ("'=cmd()", "strandline_value")
    );
    for level in ["@home", "'+1", "'plain", "#3", "None"] {
        let file = format!(
            "'=cmd(),Value,strandline_value\n{},2,3\n",
            escape_text(level)
        );
        let row = &readings(&file, &["=cmd()*", "Value"]).unwrap()[0];
        assert_eq!(
            (&row.point, row.value.clone()),
            (
                &Some(vec![
                    Coordinate::Label(level.to_owned()),
                    Coordinate::Number(2.0)
                ]),
                Some(3.0.into())
            )
        );
    }
}
