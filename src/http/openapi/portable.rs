//! Restates the derived schemas in the forms that client generators understand.

use serde_json::{Map, Value, json};

const PREFIX: &str = "#/components/schemas/";

/// Rewrites the schemas of a document, without changing what they mean.
pub fn rewrite(document: &mut Value) {
    for_each_object(&mut document["paths"], &mut make_body_optional);
    let schemas = &mut document["components"]["schemas"];
    for_each_object(schemas, &mut describe_default);
    let named = schemas.as_object().cloned().unwrap_or_default();
    for (name, _) in named.iter().filter(|(name, _)| name.starts_with("Page_")) {
        name_items(&mut schemas[name], &name["Page_".len()..], &named);
    }
    for (name, schema) in &named {
        let variants = variants(schema, name, &named);
        let is_nameless =
            |variant: &Variant| variant.parts.iter().any(|part| part["type"] == "object");
        // A number, or an object with no fixed field, has nothing to be named after.
        let has_labels = variants.iter().all(|variant| !variant.label.is_empty());
        if variants.len() > 1 && has_labels && variants.iter().any(is_nameless) {
            name_variants(schemas, name, variants);
        }
    }
}

fn for_each_object(value: &mut Value, visit: &mut impl FnMut(&mut Map<String, Value>)) {
    match value {
        Value::Object(fields) => {
            visit(fields);
            fields
                .values_mut()
                .for_each(|field| for_each_object(field, visit));
        }
        Value::Array(items) => items
            .iter_mut()
            .for_each(|item| for_each_object(item, visit)),
        _ => {}
    }
}

/// A body that may be left out is derived as one that may be null.
fn make_body_optional(operation: &mut Map<String, Value>) {
    if let Some(body) = operation.get_mut("requestBody")
        && let Some(schema) = body.pointer_mut("/content/application~1json/schema")
        && schema["oneOf"][1]["type"] == "null"
    {
        *schema = schema["oneOf"][0].take();
        body["required"] = false.into();
    }
}

/// A generated client sends each default as if its user had, so its PATCH would undo settings.
fn describe_default(schema: &mut Map<String, Value>) {
    if let Some(default) = schema
        .shift_remove("default")
        .filter(|default| !default.is_null())
    {
        let said = schema
            .get("description")
            .and_then(Value::as_str)
            .unwrap_or_default();
        let description = format!("{said} By default {default}.");
        schema.insert("description".to_owned(), description.trim().into());
    }
}

/// A page repeats the schema of its items, from which a generator would make a second class.
fn name_items(page: &mut Value, item: &str, named: &Map<String, Value>) {
    if named.contains_key(item) {
        page["properties"]["items"]["items"] = reference(item);
    }
}

/// One of the shapes that a schema allows: all of `parts`, none of which is a choice.
#[derive(Clone, Default)]
struct Variant {
    /// Such as `LevelSet`, for the choice `LevelSetGoal` of a `Goal`.
    label: String,
    parts: Vec<Value>,
}

/// Multiplies out the choices within a schema that is, or lies in, the one called `name`.
fn variants(schema: &Value, name: &str, named: &Map<String, Value>) -> Vec<Variant> {
    if let Some(parts) = schema["allOf"].as_array() {
        return parts.iter().fold(vec![Variant::default()], |starts, part| {
            let ends = variants(part, name, named);
            let join = |start: &Variant, end: &Variant| Variant {
                label: format!("{}{}", start.label, end.label),
                parts: [&start.parts[..], &end.parts].concat(),
            };
            let joined = starts
                .iter()
                .flat_map(|start| ends.iter().map(move |end| join(start, end)));
            joined.collect()
        });
    }
    if let Some(choices) = schema["oneOf"].as_array() {
        let mut all = Vec::from_iter(choices.iter().flat_map(|one| variants(one, name, named)));
        for variant in &mut all {
            variant.label = label(&variant.parts[0], name);
        }
        return all;
    }
    let within = target(schema).map(|target| variants(&named[target], target, named));
    within
        .filter(|variants| variants.len() > 1)
        .unwrap_or_else(|| {
            let (label, parts) = (String::new(), vec![schema.clone()]);
            vec![Variant { label, parts }]
        })
}

/// A choice goes by its own name less that of the `whole`, or else by its first field.
fn label(choice: &Value, whole: &str) -> String {
    let word = target(choice)
        .or(choice["required"][0].as_str())
        .unwrap_or_default();
    let mut label = word.replace(whole, "");
    if let Some(initial) = label.get_mut(..1) {
        initial.make_ascii_uppercase();
    }
    label
}

/// Generators cannot merge fields into a choice, and make poor classes of objects with no name. So
/// each variant becomes a schema of its own.
fn name_variants(schemas: &mut Value, name: &str, variants: Vec<Variant>) {
    let (mut choices, mut kinds) = (Vec::new(), Map::new());
    for Variant { label, parts } in variants {
        let variant = format!("{name}{label}");
        let kind = parts
            .iter()
            .find_map(|part| part["properties"]["kind"]["enum"][0].as_str());
        kinds.extend(kind.map(|kind| (kind.to_owned(), format!("{PREFIX}{variant}").into())));
        choices.push(reference(&variant));
        schemas[variant] = match &parts[..] {
            [only] => only.clone(),
            _ => json!({"allOf": parts}),
        };
    }
    let schema = &mut schemas[name];
    if let Some(fields) = schema.as_object_mut() {
        fields.shift_remove("allOf");
    }
    if kinds.len() == choices.len() {
        schema["discriminator"] = json!({"propertyName": "kind", "mapping": kinds});
    }
    schema["oneOf"] = choices.into();
}

fn reference(name: &str) -> Value {
    json!({"$ref": format!("{PREFIX}{name}")})
}

fn target(schema: &Value) -> Option<&str> {
    schema["$ref"].as_str()?.strip_prefix(PREFIX)
}
