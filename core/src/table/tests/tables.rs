//! Tables of points and values, as people and instruments write them.

use super::*;

const CLEAN: &str = "0,-1.5=10.25 2,3=1200.5 4,5=0.003";

#[test]
fn one_table_saved_in_many_ways_reads_the_same() {
    let files = [
        "x,y,v\n0,-1.5,10.25\n2,3,1200.5\n4,5,0.003",
        "\u{feff}x;y;v\r\n0;-1,5;10,25\r\n2;3;1.200,5\r\n4;5;0,003\r\n",
        "sep=;\nx;y;v;\n0;-1.5;10.25;\n2;3;1 200.5;\n4;5;3e-3;\n",
        "x\ty\tv\r0\t−1,5\t10,25\r2\t3\t1200,5\r4\t5\t0,003\r\t\t\r",
        "  x   y   v\n 0 -1.5D+00 10.25\n 2\t3 1.2005D3 # moved\n 4 5 3.0E-003\n",
        "# made by savetxt\n# x y v\n0 -1,5 10,25\n2 3 1200,5\n\n4 5 0,003\n",
        "\"x\", \"y\", \"v\"\n\"0\", \"-1.5\", \"10.25\"\n2,3,\"1,200.5\"\n4,5,.003\n",
        "Wafer 7\nSlot,3\nSize,200,mm\n\nx,y,v\nmm,mm,nm\n0,-1.5,10.25\n,,\n2,3,1200.5\n# 9,9,9\n4,5,0.003\n",
        "x,y,v\n0,-1.5,10.25\n2,3,1200.5\n4,5,0.003\nMean,2.2,403.6\n\nTotal,,1210.8\nSaved by Ada\nSeconds,12\n",
        "x,y,v\nmetres,metres,volts\n0,-1.5,10.25\n2,3,1200.5,,mean,403.6\n4,5,0.003\n",
        "x,y,v\n-,-,-\nMin,-1.5,0.003\nMax,5,1200.5\n0,-1.5,10.25\n2,3,1200.5,check this\n4,5,0.003\n",
        ",x,y,v\n0,0,-1.5,10.25\n1,2,3,1200.5\n2,4,5,0.003\n",
        "\"x\" \"y\" \"v\"\n\"1\" 0 -1.5 10.25\n\"2\" 2 3 1200.5\n\"3\" 4 5 0.003\n",
        "| x | y | v |\n|---|---|---|\n| 0 | -1.5 | 10.25 |\n| 2 | 3 | 1200.5 |\n| 4 | 5 | 0.003 |\n",
    ];
    for file in files {
        let values = read(file, "");
        assert_eq!(
            (listing(&values).as_str(), names(&values), values.skipped),
            (CLEAN, vec!["x", "y"], 0),
            "{file}"
        );
        assert_eq!(values.value_name, "v", "{file}");
    }
}

#[test]
fn a_table_needs_no_header() {
    assert_eq!(
        listing(&read("0\t-1.5\t10.25\n2\t3\t1200.5\n4\t5\t0.003", "")),
        CLEAN
    );
    assert_eq!(
        listing(&read(
            "Line scan\n3\n0 -1.5 10.25\n2 3 1200.5\n4 5 0.003",
            ""
        )),
        CLEAN
    );
    assert_eq!(
        names(&read("0,1,2\n3,4,5", "axes=east,north")),
        ["east", "north"]
    );
}

#[test]
fn a_row_that_may_only_number_the_columns_is_not_taken_for_data() {
    let file = "0,1,2\n5,6,0.5\n7,8,1.5";
    assert_eq!(offered(&refusal(file, "")), "header=1 header=none");
    assert_eq!(listing(&read(file, "header=1")), "5,6=0.5 7,8=1.5");
    assert_eq!(read(file, "header=none").values.len(), 3);
}

#[test]
fn a_setting_above_bare_points_is_not_taken_for_the_top_of_a_matrix() {
    assert_eq!(
        listing(&read("Wafer,7,200\n\n0,1,5\n2,3,6", "")),
        "0,1=5 2,3=6"
    );
    assert!(offered(&refusal("Wafer,7,200\n0,1,5\n2,3,6", "")).starts_with("layout=table"));
}

#[test]
fn names_keep_their_spaces_and_units_between_spaces() {
    assert_eq!(
        names(&read("X (mm) Y (mm) T (nm)\n0 1 2\n3 4 5", "")),
        ["X (mm)", "Y (mm)"]
    );
    assert_eq!(
        names(&read("Stage X   Stage Y   Film\n0 1 2\n3 4 5", "")),
        ["Stage X", "Stage Y"]
    );
}

#[test]
fn text_is_decoded_by_its_mark_or_by_option() {
    let wide: Vec<u8> = "\u{feff}温度,v\n1,2\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    assert_eq!(names(&read(wide, "")), ["温度"]);
    let western = b"site,v\nOrl\xe9ans,1\nLyon,2\n";
    assert!(refusal(western, "").to_string().contains("encoding="));
    assert_eq!(
        listing(&read(western, "encoding=windows-1252")),
        "Orléans=1 Lyon=2"
    );
}

#[test]
fn only_what_is_marked_as_missing_is_left_out() {
    let file = "x,v\n1,NA\n2,\n3,#N/A\n4,nan\n5,-999\n6,0\n-999,7\n";
    assert_eq!(
        (
            listing(&read(file, "missing=none")).as_str(),
            read(file, "missing=none").skipped
        ),
        ("5=-999 6=0 -999=7", 4)
    );
    assert_eq!(listing(&read(file, "missing=-999.0")), "6=0 -999=7");
    assert_eq!(listing(&read("x,v\n1,OVER\n2,3\n", "missing=over")), "2=3");
}

#[test]
fn a_damaged_cell_or_row_is_refused_where_it_is() {
    for (file, row, column) in [
        ("x,y,v\n0,0,1\n\n1,1,oops\n2,2,3", 4, Some(3)),
        ("x,y,v\r0,0,1\r1,1,2\r2O,2,3", 4, Some(1)),
        ("x,y,v\n0,0,1\n#REF!,1,2\n2,2,3", 3, Some(1)),
        ("x,y,v\n0,0,~0.1\n1,1,2", 2, Some(3)),
        ("x,y,v\n0,0,1\n,1,2", 3, Some(1)),
        ("x,y,v\n0,0,1\n1,1,inf", 3, Some(3)),
        ("x,y,v\n0 mm,0,1\n1 mm,1,2", 2, Some(1)),
        ("x,y,v\n0,0,1\n1,1,2,5", 3, None),
        ("x,v\n0,1,5\n1,2,5", 2, None),
        ("dose\n0,5\n1,5", 2, None),
        ("x y v\n0 0 1\n1 2\n2 2 3", 3, None),
        ("x,v,note\n0,1,\"6 inch\n1,2,a\n2,3,b\"\n3,4,c", 2, None),
    ] {
        let error = refusal(file, "");
        assert_eq!(
            (error.row(), error.column()),
            (Some(row), column),
            "{file}: {error}"
        );
    }
}

#[test]
fn a_mark_that_could_part_thousands_is_settled_by_the_file_or_the_user() {
    assert_eq!(listing(&read("x,v\n1,1.234\n", "")), "1=1.234");
    assert_eq!(listing(&read("x;v\n1;1,234\n", "")), "1=1.234");
    assert_eq!(
        listing(&read("x\tv\n1\t1,234\n2\t5,678.5", "")),
        "1=1234 2=5678.5"
    );
    for file in ["x\tv\n1\t1,234\n", "x;v\n1;1.234\n2;987"] {
        assert_eq!(offered(&refusal(file, "")), "decimal=point decimal=comma");
    }
    assert_eq!(
        offered(&refusal("x\tv\n1\t12.345\n2\t1,5", "")),
        "decimal=comma"
    );
    assert_eq!(listing(&read("x;v\n1;1.234\n", "decimal=comma")), "1=1234");
}

#[test]
fn a_wide_table_needs_its_value_named() {
    let file = "base,a,b,yield\nKOAc,1,5,10\nKOAc,2,5,\nmax,1,6,30\nmax,2,6,40\n";
    let error = refusal(file, "");
    assert_eq!(offered(&error), "value=2 value=3 value=4");
    assert!(
        error.to_string().contains("value=4 (yield: 10 to 40)"),
        "{error}"
    );
    assert_eq!(read(file, "value=4").columns, ["base", "a", "b", "yield"]);
    assert_eq!(
        listing(&read(file, "value=YIELD")),
        "KOAc,1,5=10 max,1,6=30 max,2,6=40"
    );
    assert_eq!(
        listing(&read(file, "value=4&axes=b,2&where=base:MAX")),
        "6,1=30 6,2=40"
    );
    assert_eq!(
        offered(&refusal(file, "value=4&where=base:CsF")),
        "where=base:KOAc where=base:max"
    );
}

#[test]
fn another_result_or_a_row_count_is_never_taken_for_an_axis() {
    assert_eq!(
        offered(&refusal(
            "x,y,lead,zinc\n1,5,7,9\n2,3,8,4\n4,1,6,2",
            "value=zinc"
        )),
        "axes=1 axes=2 axes=3"
    );
    let file = "Site,Value,Value,X (mm),Y (mm)\n1,7,0.9,0,0\n2,8,0.8,0,5\n3,9,0.7,5,0";
    assert_eq!(offered(&refusal(file, "value=Value")), "value=2 value=3");
    assert_eq!(listing(&read(file, "value=2")), "0,0=7 0,5=8 5,0=9");
}

#[test]
fn a_last_column_that_is_plainly_no_value_is_not_taken_for_one() {
    for header in ["thickness,y,x", "x,value,note", "x,thickness,sd"] {
        assert_eq!(
            offered(&refusal(format!("{header}\n1,2,3\n4,5,6"), "")),
            "value=1 value=2 value=3"
        );
    }
}

#[test]
fn known_axes_are_matched_by_name_and_set_the_order() {
    let read =
        |file: &str, query| read_values(file.as_bytes(), &known(&["x", "batch*"]), &options(query));
    assert_eq!(
        listing(&read("v, BATCH ,note,X\n7,01,ok,2\n8,02,ok,3", "").unwrap()),
        "2,01=7 3,02=8"
    );
    assert_eq!(
        listing(&read("a,batch,v\n2,1,7\n3,1,8", "axes=batch,a").unwrap()),
        "2,1=7 3,1=8"
    );
    assert!(
        read("a,batch,v\n2,1,7", "")
            .unwrap_err()
            .to_string()
            .contains("no column is called \"x\"")
    );
}

#[test]
fn several_blocks_are_listed_with_their_titles_and_ranges() {
    let wafer = |slot, value| {
        format!(
            "Lot,A\nWafer,W{slot}\nResult,t,fit\nMEAN,5,1\nMAX,9,1\nx,y,t\n0,0,{value}\n1,0,9\n\n"
        )
    };
    let file = wafer(1, 3) + &wafer(2, 4);
    let error = refusal(&file, "");
    assert_eq!(offered(&error), "block=1 block=2 block=last block=all");
    assert_eq!(
        error.choices()[1].description,
        "\"Wafer W2\", rows 16 to 17: x 0 to 1, y 0 to 0, t 4 to 9"
    );
    assert_eq!(listing(&read(&file, "block=last")), "0,0=4 1,0=9");
    assert_eq!(
        listing(&read(&file, "block=all")),
        "0,0=3 1,0=9 0,0=4 1,0=9"
    );
}

#[test]
fn rows_after_a_break_are_never_dropped() {
    for file in [
        "x,y,v\n0,0,1\n1,0,2\nPage two\n2,0,3\n",
        "0 0 1\n1 0 2\n\n0 0 3\n1 0 4\n",
    ] {
        assert!(
            offered(&refusal(file, "")).starts_with("block=1 block=2"),
            "{file}"
        );
    }
}

#[test]
fn an_option_is_checked_when_it_is_set() {
    assert_eq!(Options::default().set("threshold", "3"), Ok(false));
    let error = Options::default().set("block", "0").unwrap_err();
    assert_eq!(
        error.to_string(),
        "block= takes a number from 1, last or all, not \"0\""
    );
}
