use std::fs;
use std::path::Path;

use lockcast::def::source_files;
use serde_json::{Value, json};

use super::Sandbox;

fn schema() -> Value {
    let ran = Sandbox::with(&[]).run(&["schema"]);
    assert_eq!(ran.status, 0);
    serde_json::from_str(&ran.stdout).unwrap()
}

/// Draft 7, for the keywords that the schema uses. Any other is a failure, so none goes untested.
fn accepts(root: &Value, schema: &Value, value: &Value) -> bool {
    let list = |wanted: &Value| wanted.as_array().cloned().unwrap_or_else(|| vec![wanted.clone()]);
    let mut items = value.as_array().into_iter().flatten();
    let members = || value.as_object().into_iter().flatten();
    let length = value.as_array().map(|items| items.len() as u64);
    schema.as_object().unwrap().iter().all(|(keyword, wanted)| match keyword.as_str() {
        "$schema" | "title" | "description" | "definitions" => true,
        "$ref" => accepts(root, root.pointer(&wanted.as_str().unwrap()[1..]).unwrap(), value),
        "allOf" => wanted.as_array().unwrap().iter().all(|it| accepts(root, it, value)),
        "anyOf" => wanted.as_array().unwrap().iter().any(|it| accepts(root, it, value)),
        "enum" => list(wanted).contains(value),
        "type" => list(wanted).iter().any(|name| has_type(value, name.as_str().unwrap())),
        "minimum" => !value.is_number() || value.as_f64() >= wanted.as_f64(),
        "maximum" => !value.is_number() || value.as_f64() <= wanted.as_f64(),
        "items" => items.all(|item| accepts(root, wanted, item)),
        "minItems" => length.is_none() || length >= wanted.as_u64(),
        "maxItems" => length <= wanted.as_u64(),
        "minProperties" => !value.is_object() || Some(members().count() as u64) >= wanted.as_u64(),
        // The schema's patterns are plain text, with their dots escaped.
        "pattern" => {
            value.as_str().is_none_or(|it| it.contains(&wanted.as_str().unwrap().replace('\\', "")))
        }
        "required" => {
            !value.is_object()
                || list(wanted).iter().all(|key| value.get(key.as_str().unwrap()).is_some())
        }
        "properties" => {
            members().all(|(key, it)| wanted.get(key).is_none_or(|own| accepts(root, own, it)))
        }
        "additionalProperties" => members()
            .filter(|(key, _)| schema["properties"].get(key).is_none())
            .all(|(_, it)| *wanted != false && accepts(root, wanted, it)),
        _ => panic!("unknown keyword {keyword}"),
    })
}

fn has_type(value: &Value, name: &str) -> bool {
    match value {
        Value::Null => name == "null",
        Value::Bool(_) => name == "boolean",
        Value::Number(number) => name == "number" || (name == "integer" && !number.is_f64()),
        Value::String(_) => name == "string",
        Value::Array(_) => name == "array",
        Value::Object(_) => name == "object",
    }
}

#[test]
fn every_shipped_file_validates() {
    let (schema, root) = (schema(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let paths = ["definitions", "tests/cases", "tests/suite/rules/broad.toml"];
    for file in paths.iter().flat_map(|path| source_files(root.join(path)).unwrap()) {
        let text = fs::read_to_string(&file).unwrap();
        let value: Value = toml::from_str(&text).or_else(|_| serde_json::from_str(&text)).unwrap();
        let is_meant_to_load = value["scenario"].get("expect_error").is_none();
        assert!(!is_meant_to_load || accepts(&schema, &schema, &value), "{}", file.display());
    }
}

#[test]
fn all_that_loads_validates() {
    let schema = schema();
    let row =
        json!({ "commit": "{row.When}", "stationary": "row.Still", "channel": { "period": "1s" } });
    for value in [
        json!({ "units": { "A": { "solid": "true", "abstract": "false", "was": "B", "meta": { "a": [{}] } } } }),
        json!({ "projectiles": { "A": { "radius": 1 } }, "without": "game.life" }),
        json!({ "effects": { "A": { "extends": ["B"], "append": { "stacking": { "on_full": [] } } } } }),
        json!({ "sheets": { "s": { "file": "s.csv", "key": "K", "rows": [2, 9], "abilities": row } } }),
    ] {
        assert!(accepts(&schema, &schema, &value), "{value}");
    }
}

#[test]
fn slips_do_not_validate() {
    let schema = schema();
    for value in [
        json!({ "efects": {} }),
        json!({ "effects": { "A": { "duratoin": "1s" } } }),
        json!({ "abilities": { "A": { "commit": "end" } } }),
        json!({ "abilities": { "A": { "on_start": [{ "do": { "teleport": [1, 2, 3] } }] } } }),
        json!({ "projectiles": { "A": {} } }),
        json!({ "units": { "A": { "solid": "yes" } } }),
        json!({ "effects": { "A": { "modifiers": { "add": 1 } } } }),
        json!({ "scenario": { "script": { "at": -1, "expect": "true" } } }),
    ] {
        assert!(!accepts(&schema, &schema, &value), "{value}");
    }
}

#[test]
fn every_key_has_a_description() {
    let schema = schema();
    for table in schema["definitions"].as_object().unwrap().values().chain([&schema]) {
        for (key, property) in table["properties"].as_object().unwrap() {
            assert!(property["description"].as_str().is_some_and(|text| !text.is_empty()), "{key}");
        }
    }
}

#[test]
fn the_reference_mentions_every_key_of_the_rules() {
    let pages = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/rules")).unwrap();
    let text: String =
        pages.map(|page| fs::read_to_string(page.unwrap().path()).unwrap()).collect();
    let code = text.split('`').skip(1).step_by(2);
    let words: Vec<_> =
        code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let schema = schema();
    let tables = schema["definitions"].as_object().unwrap().iter();
    for (name, table) in
        tables.filter(|(name, _)| !name.ends_with("Line") && !name.ends_with("Table"))
    {
        for key in table["properties"].as_object().unwrap().keys() {
            assert!(words.contains(&key.as_str()), "{name}.{key}");
        }
    }
}
