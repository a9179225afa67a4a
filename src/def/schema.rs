//! The JSON Schema of a file, from the same descriptions that read one.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Field, Shape};

/// What a sheet's table may have in place of a word.
const CELL: &str = "row\\.";

/// A draft 7 schema, which is the one that editors know best, for a table with these keys.
pub(crate) fn json_schema(fields: Vec<Field>) -> String {
    let mut records = Records::default();
    let mut root = records.table(fields, false);
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "lockcast rules and scenarios".into();
    root["properties"]["$schema"] =
        json!({ "type": "string", "description": "Where an editor finds this schema." });
    root["definitions"] = records.schemas.into_iter().collect();
    format!("{root:#}")
}

/// The records met so far.
#[derive(Default)]
struct Records {
    schemas: BTreeMap<String, Value>,
    /// By a record's identity, and whether it must be whole.
    labels: BTreeMap<((&'static str, bool), bool), String>,
}

impl Records {
    /// A table `in_list` must be whole. Any other may get its keys from a template or from the base
    /// that it patches.
    fn schema(&mut self, shape: Shape, in_list: bool) -> Value {
        let like = |pattern: &str| json!({ "type": "string", "pattern": pattern });
        match shape {
            Shape::Any => json!({}),
            Shape::Bool => {
                let quoted = json!({ "enum": ["true", "false"] });
                json!({ "anyOf": [{ "type": "boolean" }, quoted, like(CELL), like("const\\.")] })
            }
            Shape::Whole { min, max } => {
                // A number in quotes reads the same.
                let (min, max) = (min as i64, u64::try_from(max).unwrap_or(u64::MAX));
                json!({ "type": ["integer", "string"], "minimum": min, "maximum": max })
            }
            Shape::Text => json!({ "type": "string" }),
            Shape::Formula => json!({ "type": ["number", "string", "boolean"] }),
            Shape::Choice(words) => json!({ "anyOf": [{ "enum": words }, like(CELL)] }),
            Shape::List(item) => {
                let item = self.schema(*item, true);
                json!({ "anyOf": [item, { "type": "array", "items": item }] })
            }
            Shape::Tuple(item, length) => {
                json!({ "type": "array", "items": self.schema(*item, true), "minItems": length, "maxItems": length })
            }
            Shape::Map(value) => {
                json!({ "type": "object", "additionalProperties": self.schema(*value, in_list) })
            }
            Shape::AnyOf(shapes) => {
                json!({ "anyOf": shapes.into_iter().map(|shape| self.schema(shape, in_list)).collect::<Value>() })
            }
            Shape::Record { doc, .. } => self.reference(&shape, doc, in_list),
            Shape::Definition { ref record, .. } => {
                let Shape::Record { doc, .. } = **record else { return json!({}) };
                self.reference(&shape, doc, in_list)
            }
        }
    }

    fn reference(&mut self, record: &Shape, doc: &str, in_list: bool) -> Value {
        let key = (record.identity().unwrap_or_default(), in_list);
        if !self.labels.contains_key(&key) {
            let mut label = String::from(key.0.0);
            while self.schemas.contains_key(&label) {
                label.insert_str(0, if in_list { "Whole" } else { "Partial" });
            }
            // The label is taken first, because a record may hold itself.
            self.labels.insert(key, label.clone());
            self.schemas.insert(label.clone(), Value::Null);
            let mut table = self.table(record.fields(), in_list);
            // With no key at all, it has neither what it needs nor a parent to get that from.
            if key.0.1 && record.fields().iter().any(|field| field.required) {
                table["minProperties"] = 1.into();
            }
            self.schemas.insert(label, described(table, doc));
        }
        json!({ "$ref": format!("#/definitions/{}", self.labels[&key]) })
    }

    fn table(&mut self, fields: Vec<Field>, in_list: bool) -> Value {
        let required: Vec<_> =
            fields.iter().filter(|field| field.required).map(|field| field.key).collect();
        let mut properties = Map::new();
        for Field { key, doc, shape, .. } in fields {
            properties.insert(key.into(), described(self.schema(shape, in_list), doc));
        }
        let mut table =
            json!({ "type": "object", "properties": properties, "additionalProperties": false });
        if in_list && !required.is_empty() {
            table["required"] = required.into();
        }
        table
    }
}

fn described(schema: Value, doc: &str) -> Value {
    // Draft 7 ignores whatever stands beside a reference.
    let mut schema =
        if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
    schema["description"] = doc.trim().into();
    schema
}
