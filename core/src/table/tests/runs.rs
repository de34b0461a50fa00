//! Tables of a simulator's runs, whose experiments have a column for each output.

use super::*;
use crate::table::{OutputList, ReadingRow, read_readings};

/// For the parameter `e9`, with two outputs of `e` and one of `peak`.
fn told(file: &str, query: &str) -> Result<Vec<ReadingRow>, TableError> {
    let lists = [("e", 2), ("peak", 1)].map(|(name, length)| OutputList {
        name: name.to_owned(),
        length,
    });
    read_readings(
        file.as_bytes(),
        &known(&["e9"]),
        &[],
        &lists,
        &options(query),
    )
}

fn outputs(row: &ReadingRow) -> Vec<f64> {
    let lists = row.outputs.iter().flat_map(|lists| lists.values());
    lists.flatten().copied().collect()
}

#[test]
fn outputs_are_found_however_their_headings_are_numbered() {
    for file in [
        "e9,e[1],e[2],peak[1]\n1,4,5,6",
        "peak,E_2,e9,E_1\n6,5,1,4",
        "e9,e.1.,e.2.,peak.1.\n1,4,5,6",
        "e9,e 0,e 1,Peak\n1,4,5,6",
        "e9;e1;e2;peak\n1;4,0;5,0;6,0",
        "e9,e,e,peak\n1,4,5,6",
        "e9,value,e[1],e[2],peak\n1,77,4,5,6",
    ] {
        let row = &told(file, "").unwrap()[0];
        assert_eq!(outputs(row), [4.0, 5.0, 6.0], "{file}");
        assert_eq!((row.value.clone(), &row.metadata), (None, &None), "{file}");
    }
}

#[test]
fn a_row_holds_outputs_a_discrepancy_a_failure_or_nothing() {
    let file = "e9,value,failed,e[1],e[2],peak\n1,,,4,5,6\n2,7,,,,\n3,,retry,4,NaN,\n4,,,,,";
    let rows = told(file, "").unwrap();
    let read = |row: &ReadingRow| (outputs(row).len(), row.value.clone(), row.is_blank());
    assert_eq!(
        rows.iter().map(read).collect::<Vec<_>>(),
        [
            (3, None, false),
            (0, Some(7.0.into()), false),
            (0, None, false),
            (0, None, true)
        ]
    );
}

#[test]
fn outputs_are_never_taken_for_discrepancies() {
    for (file, query, cause) in [
        ("e9,e\n1,4\n1,5", "", "the columns e[1] to e[2]"),
        ("e9,e[1],e[2]\n1,4,5", "", "the column peak[1]"),
        ("e9,e_10,e_20,peak\n1,4,5,6", "", "numbered otherwise"),
        ("e9,peak (mm)\n1,4", "", "a column called value"),
        ("1,4\n2,5", "", "a column called value"),
        ("e9,e[1],e[2],peak\n1,4,5,6", "value=peak", "outputs"),
        ("e9,e[1],e[2],peak\n1,4,,6", "", "e[2] has no value"),
        ("e9,e[1],e[2],peak\n1,4,NaN,6", "", "under failed"),
        ("e9,e[1],e[2],peak\n1,4,-999,6", "", "-999 is often"),
    ] {
        let message = told(file, query).unwrap_err().to_string();
        assert!(message.contains(cause), "{file}: {message}");
    }
    let chosen = told("e9,loss\n1,4", "value=loss").unwrap();
    assert_eq!(chosen[0].value, Some(4.0.into()));
}
