//! Imports point only down the layers.

use std::fs;
use std::path::{Path, PathBuf};

/// From the top down. Modules in one layer may not use each other.
const LAYERS: [&[&str]; 12] = [
    &["cli"],
    &["client", "bench"],
    &["server"],
    &["http", "worker"],
    &["service", "render"],
    &["store"],
    &["campaign"],
    &["series"],
    &["level_set", "calibration"],
    &["model"],
    &["gp", "table"],
    &["domain", "numeric", "value"],
];

/// What would make the core impure: async, I/O, the clock and ambient randomness.
const IMPURE: [&str; 11] = [
    "async fn",
    "tokio::",
    "sqlx::",
    "axum::",
    "std::fs",
    "std::net",
    "std::env",
    "::now(",
    "rand::rng(",
    "rand::random",
    "Uuid::new_v4",
];

fn depth(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// Each source file with the top-level module that it belongs to, and its code without comments.
fn sources() -> Vec<(String, PathBuf, String)> {
    let top = Path::new(env!("CARGO_MANIFEST_DIR"));
    [top.join("src"), top.join("core/src")]
        .into_iter()
        .flat_map(sources_under)
        .collect()
}

fn sources_under(root: PathBuf) -> Vec<(String, PathBuf, String)> {
    let (mut pending, mut sources) = (vec![root.clone()], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(
                fs::read_dir(path)
                    .unwrap()
                    .map(|entry| entry.unwrap().path()),
            );
        } else if path.extension().is_some_and(|extension| extension == "rs") {
            let top = path.strip_prefix(&root).unwrap().iter().next().unwrap();
            let module = top.to_str().unwrap().trim_end_matches(".rs").to_owned();
            let text = fs::read_to_string(&path).unwrap();
            let code: Vec<_> = text
                .lines()
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect();
            sources.push((module, path, code.join("\n")));
        }
    }
    sources.retain(|(module, ..)| module != "lib" && module != "main");
    sources
}

/// The top-level modules named by `crate::a` and by `crate::{a, b::c}`.
fn imports(code: &str) -> Vec<&str> {
    let is_separator = |c: char| !c.is_alphanumeric() && c != '_';
    let named = code
        .split("crate::")
        .skip(1)
        .flat_map(|rest| match rest.strip_prefix('{') {
            Some(group) => group
                .split(';')
                .next()
                .unwrap()
                .split(is_separator)
                .collect(),
            None => rest.split(is_separator).take(1).collect::<Vec<_>>(),
        });
    named.filter(|name| depth(name).is_some()).collect()
}

#[test]
fn grouped_and_single_imports_are_both_seen() {
    let code = "use crate::{gp::Shape, model}; use crate::store::Store; crate::table::read()";
    assert_eq!(imports(code), ["gp", "model", "store", "table"]);
}

#[test]
fn imports_point_only_down() {
    let mut faults = Vec::new();
    for (module, path, code) in sources() {
        let own = depth(&module).unwrap_or_else(|| panic!("give `{module}` a layer"));
        let upward = imports(&code)
            .into_iter()
            .filter(|&used| used != module && depth(used) <= Some(own));
        faults.extend(upward.map(|used| format!("{} uses {used}", path.display())));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn a_file_is_read_one_way() {
    let steps = [
        "error", "limits", "options", "cells", "formats", "layout", "roles",
    ];
    let mut faults = Vec::new();
    for (_, path, code) in sources().iter().filter(|(module, ..)| module == "table") {
        let is_in = |step: &&str| {
            path.with_extension("")
                .iter()
                .rev()
                .take(2)
                .any(|part| part == *step)
        };
        let later = steps.iter().skip_while(|step| !is_in(step)).skip(1);
        let used = later.filter(|step| {
            code.contains(&format!("table::{step}")) || code.contains(&format!("super::{step}::"))
        });
        faults.extend(used.map(|step| format!("{} uses {step}", path.display())));
    }
    assert_eq!(faults, [""; 0]);
}

#[test]
fn the_core_is_pure() {
    let mut faults = Vec::new();
    for (_, path, code) in sources()
        .iter()
        .filter(|(module, ..)| depth(module) >= depth("campaign"))
    {
        let found = IMPURE.iter().filter(|&&sign| code.contains(sign));
        faults.extend(found.map(|sign| format!("{} has {sign}", path.display())));
    }
    assert_eq!(faults, [""; 0]);
}
