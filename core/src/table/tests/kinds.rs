//! Limits, passes and fails, and several outcomes.

use super::*;
use crate::table::{KnownOutcome, ReadingRow, Takes, read_outcomes, read_readings, read_sites};

const TRIAL: &[(&str, Takes)] = &[("", Takes::Trials)];
const METALS: &[(&str, Takes)] = &[("lead", Takes::Numbers), ("zinc", Takes::PositiveNumbers)];

fn of(outcomes: &[(&str, Takes)], query: &str) -> Options {
    let known = |&(name, takes): &(&str, Takes)| KnownOutcome {
        name: name.to_owned(),
        takes,
    };
    Options {
        outcomes: outcomes.iter().map(known).collect(),
        ..options(query)
    }
}

fn prior(file: &str, outcomes: &[(&str, Takes)], query: &str) -> Result<String, TableError> {
    let parts = read_outcomes(file.as_bytes(), &[], &of(outcomes, query))?;
    let parts = parts
        .iter()
        .map(|(name, part)| format!("{name} {}", listing(part)));
    Ok(Vec::from_iter(parts).join("; ").trim().to_owned())
}

/// What each row of a tell on the axis `x` says.
fn told(file: &str, outcomes: &[(&str, Takes)], query: &str) -> Result<Vec<String>, TableError> {
    let said = |row: ReadingRow| {
        let named = row
            .values
            .iter()
            .map(|(name, value)| format!("{name}={value}"));
        Vec::from_iter(row.value.iter().map(ToString::to_string).chain(named)).join(" ")
    };
    let rows = read_readings(
        file.as_bytes(),
        &known(&["x"]),
        &[],
        &[],
        &of(outcomes, query),
    )?;
    Ok(rows.into_iter().map(said).collect())
}

#[test]
fn a_limit_is_read_however_the_file_is_written() {
    for file in [
        "x,v\n1,<0.5\n2,>100\n3,7\n",
        "x;v\n1;< 0,5\n2;>= 100\n3;7\n",
        "x\tv\n1\t≤0.5\n2\t≥1e2\n3\t7\n",
        "x v\n1 < 0.5\n2 >100\n3 7\n",
        "1,\"<0,5\"\n2,＞100\n3,7\n",
    ] {
        assert_eq!(listing(&read(file, "")), "1=<0.5 2=>100 3=7", "{file}");
    }
    assert_eq!(
        listing(&read(",1,2,3\nA,<5,6,<5\nB,<5,<5,<5\n", "")),
        "1,1=<5 1,2=6 1,3=<5 2,1=<5 2,2=<5 2,3=<5"
    );
    assert_eq!(
        listing(&read("x,v\n1,>9999\n2,3\n3,4\n", "missing=9999")),
        "1=>9999 2=3 3=4"
    );
    assert_eq!(
        offered(&refusal("x\tv\n1\t<1,250\n2\t3\n", "")),
        "decimal=point decimal=comma"
    );
    assert_eq!(
        told("x,value\n1,<0.50\n2,\"< 0,50\"\n", &[], "").unwrap(),
        ["<0.50", "<0.5"]
    );
}

#[test]
fn a_non_detect_with_no_number_asks_for_its_limit() {
    for mark in ["ND", "n.d.", "<LOD", "< DL", "not detected", "<5 ppm"] {
        for file in [
            format!("x,v\n1,4\n2,{mark}\n"),
            format!(",1,2,3\nA,4,5,6\nB,{mark},{mark},{mark}\n"),
        ] {
            let error = refusal(&file, "");
            assert!(
                error.to_string().contains("Write the limit"),
                "{file}: {error}"
            );
            assert_eq!(
                (error.row(), offered(&error).as_str()),
                (Some(3), ""),
                "{file}"
            );
        }
    }
    assert_eq!(
        refusal("9,2,7,4\n5,6,7,8\nND,ND,ND,ND\n", "layout=matrix").row(),
        Some(3)
    );
    assert_eq!(names(&read("Nd,y,v\n1,2,3\n2,2,4\n", "")), ["Nd", "y"]);
}

#[test]
fn trials_are_read_from_lists_matrices_and_plates() {
    for [pass, fail] in [
        ["P", "F"],
        ["pass", "FAIL"],
        ["Yes", "no"],
        ["TRUE", "FALSE"],
        ["WAHR", "FALSCH"],
        ["y", "n"],
    ] {
        let check = |file: &str, expected: &str| {
            let file = file.replace('+', pass).replace('-', fail);
            assert_eq!(prior(&file, TRIAL, "").as_deref(), Ok(expected), "{file}");
        };
        check("x,y,pass\n1,2,+\n3,4,-\n", "1,2=pass 3,4=fail");
        check("x,y\n1,+\n3,-\n", "1=pass 3=fail");
        check("a,b,c,result\n1,2,5,+\n3,4,6,-\n", "1,2,5=pass 3,4,6=fail");
        check(
            "Chip,7\n\nV\\MHz,10,20,30\n\n0.7,+,-,\n0.8,+,+,-\n",
            "0.7,10=pass 0.7,20=fail 0.8,10=pass 0.8,20=pass 0.8,30=fail",
        );
        check(
            ",1,2,3\nE,+,+,-\nF,,,+\n",
            "5,1=pass 5,2=pass 5,3=fail 6,3=pass",
        );
        check(
            "+ - - -\n- + + +\n",
            "0,0=pass 0,1=fail 0,2=fail 0,3=fail 1,0=fail 1,1=pass 1,2=pass 1,3=pass",
        );
    }
}

#[test]
fn a_yes_or_no_is_the_value_only_where_nothing_else_can_be() {
    let file = "x,current,works\n1,0.3,Y\n2,0.4,N\n";
    assert_eq!(told(file, &[], "").unwrap(), ["0.3", "0.4"]);
    assert_eq!(told(file, TRIAL, "").unwrap(), ["pass", "fail"]);
    let doped = "doped,t,yield\nY,1,0.5\nN,2,0.7\n";
    assert_eq!(
        offered(&prior(doped, TRIAL, "").unwrap_err()),
        "value=1 value=2 value=3"
    );
    assert_eq!(
        prior("result,v,f\nP,3,5\nF,4,7\n", TRIAL, "").unwrap(),
        "3,5=pass 4,7=fail"
    );
    let two = "x,works,retested\n1,1,N\n2,0,Y\n";
    assert_eq!(
        offered(&told(two, TRIAL, "").unwrap_err()),
        "value=2 value=3"
    );
    assert_eq!(
        prior(doped, TRIAL, "value=yield").unwrap(),
        "Y,1=0.5 N,2=0.7"
    );
    assert_eq!(
        prior("t,doped,works\n1,Y,P\n2,N,F\n", TRIAL, "").unwrap(),
        "1,Y=pass 2,N=fail"
    );
    assert!(
        refusal("x,v\n1,P\n2,F\n", "")
            .to_string()
            .contains("pass_fail")
    );
    assert_eq!(
        prior("x,v\n1,P\n2,7\n", TRIAL, "").unwrap_err().row(),
        Some(3)
    );
    assert!(read_sites(b"y\\x,1,2,3\n1,Y,N,N\n2,Y,Y,N\n", &[], &options("")).is_err());
}

#[test]
fn a_column_of_failures_is_not_silently_turned_round() {
    assert_eq!(
        told("x,failed\n1,P\n2,F\n", TRIAL, "").unwrap(),
        ["pass", "fail"]
    );
    for file in ["x,failed\n1,yes\n2,no\n", "x,Fail count\n1,1\n2,0\n"] {
        assert_eq!(
            offered(&told(file, TRIAL, "").unwrap_err()),
            "value=2",
            "{file}"
        );
        assert_eq!(
            offered(&prior(file, TRIAL, "").unwrap_err()),
            "value=2",
            "{file}"
        );
    }
    assert_eq!(told("x,failed\n1,3\n", &[], "value=failed").unwrap(), ["3"]);
}

#[test]
fn each_outcome_has_its_column() {
    let file = "x,Zinc (mg/kg),lead\n1,80,<5\n2,,7\n3,90,\n";
    assert_eq!(
        prior(file, METALS, "").unwrap(),
        "lead 1=<5 2=7; zinc 1=80 3=90"
    );
    assert_eq!(
        prior(file, METALS, "outcome=zinc").unwrap(),
        "zinc 1=80 3=90"
    );
    assert_eq!(
        told(file, METALS, "").unwrap(),
        ["lead=<5 zinc=80", "lead=7", "zinc=90"]
    );
    assert_eq!(
        prior("x,lead,zinc\n1,0,\n2,4,\n", METALS, "").unwrap(),
        "lead 1=0 2=4"
    );
    assert_eq!(
        prior("x,lead,zinc\n1,3,0\n2,4,1\n", METALS, "")
            .unwrap_err()
            .column(),
        Some(3)
    );
}

#[test]
fn a_column_that_names_no_outcome_is_asked_about() {
    let (bare, misspelt) = ("x,ppm\n1,4\n2,5\n", "x,lead,zink\n1,4,80\n");
    assert_eq!(
        offered(&prior(bare, METALS, "").unwrap_err()),
        "outcome=lead outcome=zinc"
    );
    assert_eq!(
        offered(&told(bare, METALS, "outcome=tin").unwrap_err()),
        "outcome=lead outcome=zinc"
    );
    assert_eq!(
        told(bare, METALS, "outcome=zinc").unwrap(),
        ["zinc=4", "zinc=5"]
    );
    assert_eq!(
        offered(&told(misspelt, METALS, "").unwrap_err()),
        "outcome=lead"
    );
    assert_eq!(told(misspelt, METALS, "outcome=lead").unwrap(), ["lead=4"]);
}
