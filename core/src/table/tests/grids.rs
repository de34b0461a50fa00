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
    for file in [
        number_in_corner,
        &points,
        "ligand,90,120\nPPh3,5,7\nXPhos,9,8",
    ] {
        assert_eq!(
            offered(&refusal(file, "")),
            "layout=table layout=matrix layout=labelled",
            "{file}"
        );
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
    assert_eq!(read(file, "block=2").values[..2], [6.0, 1.0]);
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
