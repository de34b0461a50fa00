//! The OpenAPI document in the repository is the one that the code generates.

use std::fs;

use serde_json::Value;

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/openapi/openapi.json");

#[test]
fn the_stored_document_is_current() {
    let generated = format!("{:#}\n", strandline::http::document());
    if std::env::var_os("UPDATE_OPENAPI").is_some() {
        fs::write(FILE, &generated).unwrap();
    }
    let is_current = fs::read_to_string(FILE)
        .unwrap()
        .lines()
        .eq(generated.lines());
    assert!(
        is_current,
        "run `UPDATE_OPENAPI=1 cargo test --test service openapi`"
    );
}

#[test]
fn no_schema_is_a_choice_of_itself() {
    let document = strandline::http::document();
    for (name, schema) in document["components"]["schemas"].as_object().unwrap() {
        let own = format!("#/components/schemas/{name}");
        let mut choices = schema["oneOf"].as_array().into_iter().flatten();
        assert!(choices.all(|choice| choice["$ref"] != own), "{name}");
    }
}

#[test]
fn every_reference_resolves() {
    let document = strandline::http::document();
    let (mut pending, mut references) = (vec![&document], Vec::new());
    while let Some(value) = pending.pop() {
        references.extend(value.get("$ref").and_then(Value::as_str));
        pending.extend(
            value
                .as_object()
                .into_iter()
                .flat_map(|object| object.values()),
        );
        pending.extend(value.as_array().into_iter().flatten());
    }
    assert!(references.contains(&"#/components/schemas/Problem"));
    references.retain(|reference| document.pointer(&reference[1..]).is_none());
    assert_eq!(references, [""; 0]);
}
