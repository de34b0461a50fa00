//! What must not pass for a prior's values, axes or place.

use super::*;

fn profile(values: &str) -> String {
    let rows = values
        .split(' ')
        .zip(1..)
        .map(|(value, x)| format!("{x},{value}\n"));
    format!("x,v\n{}", rows.collect::<String>())
}

#[test]
fn a_usual_filler_far_outside_the_data_is_asked_about() {
    for filler in [
        "-999",
        "-999.25",
        "-999.9999",
        "9999",
        "-99",
        "-32768",
        "65535",
        "1e30",
        "9.9e37",
        "-8888",
        "0",
        "-1",
    ] {
        let file = profile(&format!("50 51 {filler} 52 53 54 55 {filler}"));
        let error = refusal(&file, "");
        assert_eq!(offered(&error), format!("missing={filler} missing=none"));
        assert_eq!((error.row(), error.column()), (Some(4), Some(2)));
        assert_eq!(
            numbers(&read(&file, &format!("missing={filler}")).values),
            [50.0, 51.0, 52.0, 53.0, 54.0, 55.0]
        );
        assert_eq!(read(&file, "missing=none").values.len(), 8);
    }
    assert_eq!(
        offered(&refusal(profile("100 2000 -999"), "")),
        "missing=-999 missing=none"
    );
    assert_eq!(
        offered(&refusal(profile("1 -999 2 9999"), "missing=-999")),
        "missing=9999 missing=none"
    );
}

#[test]
fn the_same_numbers_among_their_like_are_data() {
    for values in [
        "-999 -950 -980",
        "95 96 99.9",
        "0 10 20 30 40 50 60",
        "0 1 1 1 1 1 1",
        "300 999 800",
        "1 2 4567",
    ] {
        assert_eq!(read(profile(values), "").skipped, 0);
    }
}

#[test]
fn a_comment_names_columns_only_if_it_reads_like_names_or_they_are_asked_for() {
    let under = |comment: &str, query| read(format!("# {comment}\n0 5 7\n1 6 8\n"), query);
    assert_eq!(names(&under("taken before etching", "")), ["x", "y"]);
    assert_eq!(names(&under("lot A7 W03", "")), ["x", "y"]);
    assert_eq!(names(&under("T p_bar yield", "")), ["T", "p_bar"]);
    assert_eq!(
        names(&under("depth load hardness", "value=hardness")),
        ["depth", "load"]
    );
    assert_eq!(
        names(&under("depth load hardness", "header=1")),
        ["depth", "load"]
    );
}

#[test]
fn ids_and_remarks_are_no_axes() {
    for file in [
        "index,depth,v\n0,0.5,7\n1,2,9\n2,3,8",
        "Sample ID,depth,v\nS-4,0.5,7\nS-9,2,9\nS-2,3,8",
        "row,depth,v\n1,0.5,7\n2,2,9\n3,3,8",
        ",depth,v\n8,0.5,7\n3,2,9\n5,3,8",
        "depth,v,Notes\n0.5,7,\n2,9,\n3,8,",
        "No.,depth,v,Bemerkung\n1,0.5,7,ok\n2,2,9,\n3,3,8,",
    ] {
        assert_eq!(listing(&read(file, "")), "0.5=7 2=9 3=8", "{file}");
    }
    assert_eq!(
        offered(&refusal("Messung,depth,v\n1,0.5,7\n2,2,9\n3,3,8", "")),
        "axes=1 axes=2"
    );
    assert_eq!(
        offered(&refusal("id,x,y\n1,5,7\n2,2,9\n3,3,8", "")),
        "value=2 value=3"
    );
}

#[test]
fn a_geo_eas_table_lists_its_names_a_line_each() {
    let values = read(
        "Survey\n3\nEast (m)\nNorth\nLead in soil\n0 5 7\n1 6 8\n",
        "",
    );
    assert_eq!(
        (listing(&values).as_str(), names(&values)),
        ("0,5=7 1,6=8", vec!["East (m)", "North"])
    );
}

#[test]
fn a_choice_of_column_is_not_taken_for_another_ones_name() {
    let file = "x,y,1,2,3\n0,0,5,6,7\n1,0,8,9,4";
    assert_eq!(
        offered(&refusal(file, "axes=x,y")),
        "value=#3 value=4 value=5"
    );
    assert_eq!(numbers(&read(file, "axes=x,y&value=#3").values), [5.0, 8.0]);
}

#[test]
fn a_block_that_cannot_be_read_is_explained_and_not_offered() {
    let error = refusal("x,v\n1,2\n2,3\n\nx,v\n1,2\n,3\n", "");
    assert_eq!(offered(&error), "block=1");
    assert!(
        error.to_string().contains("With block=2, row 7, column 1:"),
        "{error}"
    );
}

fn on_square(file: &str, (low, high): (f64, f64), query: &str) -> Result<Values, TableError> {
    let mut axes = known(&["x", "y"]);
    axes.iter_mut()
        .for_each(|axis| axis.bounds = Some((low, high)));
    read_values(file.as_bytes(), &axes, &options(query))
}

#[test]
fn indices_are_coordinates_only_where_they_match_the_domain() {
    let read = |bounds, query: &str| {
        on_square(
            "5,1\n8,3",
            bounds,
            &format!("layout=matrix&axes=y,x&{query}"),
        )
    };
    assert_eq!(
        listing(&read((0.0, 1.0), "").unwrap()),
        "0,0=5 1,0=1 0,1=8 1,1=3"
    );
    let error = read((10.0, 13.0), "").unwrap_err();
    assert!(
        error
            .to_string()
            .contains("x runs from 0 to 1 in the file, and from 10 to 13 in the domain"),
        "{error}"
    );
    assert_eq!(
        offered(&error),
        "extent=x:10:13,y:10:13 extent=x:10:13,y:13:10"
    );
    assert_eq!(
        listing(&read((10.0, 13.0), "extent=x:10:13,y:13:10").unwrap()),
        "10,13=5 13,13=1 10,10=8 13,10=3"
    );
    assert!(offered(&read((0.0, 5.0), "").unwrap_err()).ends_with(" extent=x:0:1,y:0:1"));
}

#[test]
fn coordinates_in_another_unit_are_asked_about() {
    let read = |query| on_square("x,y,v\n0,0,1\n0.05,0.1,2\n0.1,0,3", (0.0, 100.0), query);
    assert_eq!(
        offered(&read("").unwrap_err()),
        "extent=x:0:100,y:0:100 extent=x:0:0.1,y:0:0.1"
    );
    assert_eq!(
        listing(&read("extent=x:0:100,y:0:100").unwrap()),
        "0,0=1 50,100=2 100,0=3"
    );
}
