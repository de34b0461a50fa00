//! Matrices and well plates.

use super::*;

#[test]
fn a_bare_matrix_is_indexed_from_its_top_left_corner() {
    let values = read("size=2 x 4\n2 4\n5 1 4 2\nNaN 8 3 7\n", "");
    assert_eq!(
        listing(&values),
        "0,0=5 0,1=1 0,2=4 0,3=2 1,1=8 1,2=3 1,3=7"
    );
    assert_eq!(
        (names(&values), values.skipped, values.is_grid),
        (vec!["row", "column"], 1, true)
    );
}

#[test]
fn empty_cells_and_rows_keep_their_places() {
    assert_eq!(
        listing(&read(",,5,\n1,9,3,4\n,,,\n,6,,\n", "")),
        "0,2=5 1,0=1 1,1=9 1,2=3 1,3=4 3,1=6"
    );
    assert_eq!(
        listing(&read("nan nan nan nan\n4 1 nan 2\n", "")),
        "1,0=4 1,1=1 1,3=2"
    );
}

#[test]
fn labels_along_the_top_and_side_are_coordinates() {
    for file in [
        ",10,20,30\n1,5,7,6\n2,9,8,4",
        "Scan\nRate;3\ny\\x;10;20;30\n1;5;7;6\n2;9;8;4",
        "   10 20 30\n1  5  7  6\n2  9  8  4\n3 nan nan nan",
    ] {
        assert_eq!(
            listing(&read(file, "")),
            "1,10=5 1,20=7 1,30=6 2,10=9 2,20=8 2,30=4",
            "{file}"
        );
    }
    assert_eq!(names(&read("y\\x,10,20\n1,5,7\n2,9,8", "")), ["y", "x"]);
    assert_eq!(
        listing(&read(",90,120\nwater,5,7\nDMSO,9,8", "")),
        "water,90=5 water,120=7 DMSO,90=9 DMSO,120=8"
    );
}

#[test]
fn a_block_that_could_be_several_things_is_refused() {
    let number_in_corner = "0,100,200,300\n10,5,7,6\n20,9,8,4\n30,1,2,1";
    let points: String = (0..12)
        .map(|row| format!("{} {} 3 {}\n", row * 7 % 5, row % 3, row * 5 % 7))
        .collect();
    for (file, choices) in [
        (
            number_in_corner,
            "layout=table layout=matrix layout=labelled",
        ),
        (&points, "layout=table layout=matrix"),
        (
            "x y v\n1 4 0 5\n2 1 0 6\n3 0 1 7",
            "layout=table layout=matrix layout=labelled",
        ),
        (
            "ligand,90,120\nPPh3,5,7\nXPhos,9,8",
            "layout=table layout=labelled",
        ),
    ] {
        assert_eq!(offered(&refusal(file, "")), choices, "{file}");
    }
    assert!(listing(&read(number_in_corner, "layout=labelled")).starts_with("10,100=5 10,200=7"));
    assert_eq!(read(number_in_corner, "layout=matrix").values.len(), 16);
}

#[test]
fn a_ragged_matrix_is_refused() {
    assert_eq!(refusal("5 1 4 2\n8 3 7\n2 9 1 1", "").row(), Some(2));
}

#[test]
fn stacked_matrices_are_blocks() {
    let file = "5 1 4 2\n8 3 7 1\n\n6 1 4 2\n9 3 7 1\n";
    assert!(offered(&refusal(file, "")).starts_with("block=1 block=2 "));
    assert_eq!(numbers(&read(file, "block=2").values)[..2], [6.0, 1.0]);
}

#[test]
fn a_campaign_must_say_which_of_its_axes_runs_down_a_matrix() {
    let read = |query| {
        read_values(
            b",10,20\n1,5,7\n2,9,8",
            &known(&["x", "y"]),
            &options(query),
        )
    };
    assert_eq!(offered(&read("").unwrap_err()), "axes=x,y axes=y,x");
    assert_eq!(
        listing(&read("axes=y,x").unwrap()),
        "10,1=5 20,1=7 10,2=9 20,2=8"
    );
}

#[test]
fn a_plate_counts_its_rows_from_a() {
    for file in [
        "Plate,7\n,1,2,3\nA,5,7,6\nB,9,,4\n\nLayout\n,1,2,3\nA,-,-,-\nB,-,-,-\n\nFlashes,,100\nHeight,,7.5",
        "Gain\t80\n<>\t01\t02\t03\nA\t5\t7\t6\nB\t9\t\t4\nEnd time\t12\n",
        "\t1\t2\t3\nA\t5\t7\t6\t450\nB\t9\t\t4\t450\n",
        "  1 2 3\nA 5 7 6\nB 9 - 4",
    ] {
        assert_eq!(
            listing(&read(file, "")),
            "1,1=5 1,2=7 1,3=6 2,1=9 2,3=4",
            "{file}"
        );
    }
    let part = read_values(b",4,5\nC,1,2\n", &known(&["row*", "column"]), &options("")).unwrap();
    assert_eq!(listing(&part), "C,4=1 C,5=2");
}

#[test]
fn a_whole_plate_needs_no_letters() {
    let cells = |row: usize| {
        (1..=12)
            .map(|column| format!("\t{}", 100 * row + column))
            .collect::<String>()
    };
    let rows: String = (1..=8)
        .map(|row| format!("\t{}{}\n", if row == 1 { "24.1" } else { "" }, cells(row)))
        .collect();
    let values = read(
        format!(
            "Plate:\tOD600\t1.3\t96\n\tTemperature{}\n{rows}~End\n",
            cells(0)
        ),
        "",
    );
    assert_eq!(values.values.len(), 96);
    assert!(listing(&values).starts_with("1,1=101 ") && listing(&values).ends_with(" 8,12=812"));
}

#[test]
fn a_plate_with_a_damaged_header_loses_no_column() {
    for header in [",NaN,2,3", ",,2,3", ",1,2,"] {
        let result = read_values(
            format!("{header}\nA,5,7,6\nB,9,8,4").as_bytes(),
            &[],
            &options(""),
        );
        assert!(
            result
                .as_ref()
                .map_or(true, |values| values.values.len() == 6),
            "{header}: {result:?}"
        );
    }
}

#[test]
fn a_plate_of_labels_above_the_readings_is_passed_over() {
    for between in ["", ",,,\n"] {
        let file = format!(
            "Dose,1,2,3\nA,ctl,low,top\nB,ctl,low,top\n{between}OD,1,2,3\nA,5,7,6\nB,9,,4\n"
        );
        let values = read(file, "");
        assert_eq!(listing(&values), "1,1=5 1,2=7 1,3=6 2,1=9 2,3=4");
        assert_eq!(values.lettered.as_deref(), Some("row"));
    }
}

#[test]
fn a_list_of_wells_is_a_plate() {
    for file in [
        "Well,OD\nA01,5\nb7,6\nAF48,7",
        "Well,450\nA1,5\nB7,6\nAF48,7",
        "A1\t5\nB7\t6\nAF48\t7",
        "row,column,OD\nA,1,5\nB,7,6\nAF,48,7",
    ] {
        let values = read(file, "");
        assert_eq!(listing(&values), "1,1=5 2,7=6 32,48=7", "{file}");
        assert_eq!(
            (names(&values), values.lettered.as_deref(), values.is_grid),
            (vec!["row", "column"], Some("row"), true)
        );
    }
    assert_eq!(listing(&read("alloy,v\nA1,5\nB7,6", "")), "A1=5 B7=6");
    assert_eq!(refusal("well,v\nA1,5\nB7,6\nBI,7", "").row(), Some(4));
}

#[test]
fn matrices_are_read_as_r_pandas_and_imagej_write_them() {
    let from_0 = "0,0=5 0,1=1 0,2=4 0,3=2 1,0=8 1,1=3 1,2=7 1,3=6";
    let from_1 = "1,1=5 1,2=1 1,3=4 1,4=2 2,1=8 2,2=3 2,3=7 2,4=6";
    for (file, query, expected) in [
        (
            "\"\",\"V1\",\"V2\",\"V3\",\"V4\"\n\"1\",5,1,4,2\n\"2\",8,3,7,6",
            "",
            from_1,
        ),
        (
            "\"V1\" \"V2\" \"V3\" \"V4\"\n\"1\" 5 1 4 2\n\"2\" 8 3 7 6",
            "",
            from_1,
        ),
        ("V1\tV2\tV3\tV4\n1\t5\t1\t4\t2\n2\t8\t3\t7\t6", "", from_1),
        (
            "     [,1] [,2] [,3] [,4]\n[1,]    5    1    4    2\n[2,]    8    3    7    6",
            "",
            from_1,
        ),
        (
            ",1 µm,2 µm,3 µm,4 µm\n1 µm,5,1,4,2\n2 µm,8,3,7,6",
            "",
            from_1,
        ),
        ("V1,V2,V3,V4\n5,1,4,2\n8,3,7,6", "", from_0),
        (",0,1,2,3\n0,5,1,4,2\n1,8,3,7,6", "", from_0),
        ("0,1,2,3\n5,1,4,2\n8,3,7,6", "header=1", from_0),
        (
            " \tX0\tX1\tX2\tX3\nY0\t5\t1\t4\t2\nY1\t8\t3\t7\t6",
            "",
            from_0,
        ),
        (
            "# Channel: Height\n# Width: 4 µm\n5\t1\t4\t2\t\n8\t3\t7\t6\t\n",
            "",
            from_0,
        ),
        ("5 1 4 2\n8 3 7 6\nEND\nZMAX 8", "", from_0),
    ] {
        assert_eq!(listing(&read(file, query)), expected, "{file}");
    }
}

#[test]
fn rows_that_wrap_alike_are_joined() {
    for between in ["\n", "\n\n"] {
        let file = ["5 1 4\n2 9", "8 3 7\n6 1", "2 2 5\n4 3"].join(between);
        let listed = listing(&read(file, ""));
        assert!(
            listed.starts_with("0,0=5 0,1=1 0,2=4 0,3=2 0,4=9 1,0=8 ")
                && listed.ends_with(" 2,4=3"),
            "{listed}"
        );
    }
}

#[test]
fn a_grid_in_another_format_is_refused_by_name() {
    let error = refusal(
        "-996 2 25.0 25.0\n0 75 0 25\n4 0 0 0\n0 0 0 0 0 0 0\n1 2 3 4\n5 6 7 8",
        "",
    );
    assert!(
        error.is_unreadable() && error.to_string().contains("IRAP"),
        "{error}"
    );
}
