//! What the usual names of columns say about their roles.

use crate::table::cells::names::{is_among, same_name};

pub fn is_position(name: &str) -> bool {
    is_among(
        name,
        &[
            "x",
            "y",
            "z",
            "lon",
            "lat",
            "longitude",
            "latitude",
            "easting",
            "northing",
            "row",
            "column",
            "col",
        ],
    )
}

pub fn is_spread(name: &str) -> bool {
    is_among(
        name,
        &[
            "sd",
            "std",
            "stdev",
            "stddev",
            "sigma",
            "sem",
            "err",
            "error",
            "uncertainty",
        ],
    )
}

/// Whether a yes or a 1 under this heading is bad news.
pub fn is_failure(name: &str) -> bool {
    let mut words = name.split(|character: char| !character.is_alphabetic());
    let is_among = |word: &str, known: &[&str]| known.iter().any(|known| same_name(known, word));
    words.clone().any(|word| {
        is_among(
            word,
            &[
                "fail",
                "fails",
                "failed",
                "failure",
                "failures",
                "error",
                "errors",
                "reject",
                "rejected",
                "defect",
                "defective",
            ],
        )
    }) && !words.any(|word| is_among(word, &["pass", "passed"]))
}

pub fn is_note(name: &str) -> bool {
    is_among(
        name.trim_end_matches(['s', 'S']),
        &[
            "remark",
            "note",
            "comment",
            "operator",
            "date",
            "timestamp",
            "unit",
        ],
    )
}

pub fn is_well(name: &str) -> bool {
    let name = name.replace([' ', '_', '.'], "");
    [
        "well",
        "wells",
        "wellid",
        "wellname",
        "wellposition",
        "position",
        "pos",
        "strandlinewell",
    ]
    .iter()
    .any(|word| same_name(word, &name))
}

/// Whether it could head a column that only tells the rows apart, as `Site #` and `sample_id` do.
pub fn is_identifier(name: &str) -> bool {
    const WORDS: [&str; 17] = [
        "index", "idx", "id", "no", "nr", "num", "number", "site", "point", "pt", "run", "sample",
        "obs", "trial", "unnamed", "fid", "objectid",
    ];
    let mut words = name.split(|character: char| !character.is_alphabetic());
    !name.starts_with(|character: char| character.is_ascii_digit())
        && words.all(|word| word.is_empty() || WORDS.iter().any(|known| same_name(known, word)))
}

/// Whether a word is likelier a column's name than a part of a sentence: `x`, `RH`, `t_ox` or `(mm)`.
pub fn is_symbol(word: &str) -> bool {
    word.chars().count() == 1 && word != "a" && word.chars().all(char::is_alphabetic)
        || word.contains(['_', '(', '['])
        || word.chars().all(char::is_uppercase)
        || word.starts_with(['x', 'X']) && word[1..].parse::<u8>().is_ok()
        || is_position(word)
}
