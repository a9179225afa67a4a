//! The JSON Schema of a file, from the same descriptions that read one.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use super::{Field, Shape};

/// A draft 7 schema, which is the one that editors know best, for a table with these keys.
pub(crate) fn json_schema(fields: Vec<Field>) -> String {
    let mut records = Records::default();
    let mut root = records.table(fields);
    root["$schema"] = "http://json-schema.org/draft-07/schema#".into();
    root["title"] = "lockcast rules and scenarios".into();
    root["properties"]["$schema"] =
        json!({ "type": "string", "description": "Where an editor finds this schema." });
    root["definitions"] = records.0.into_iter().collect();
    format!("{root:#}")
}

/// The schemas of the records met so far, by name.
#[derive(Default)]
struct Records(BTreeMap<String, Value>);

impl Records {
    fn schema(&mut self, shape: Shape) -> Value {
        match shape {
            Shape::Bool => json!({ "type": "boolean" }),
            Shape::Whole { min, max } => {
                // A number in quotes reads the same.
                let (min, max) = (min as i64, u64::try_from(max).unwrap_or(u64::MAX));
                json!({ "type": ["integer", "string"], "minimum": min, "maximum": max })
            }
            Shape::Text => json!({ "type": "string" }),
            Shape::Formula => json!({ "type": ["number", "string", "boolean"] }),
            Shape::Choice(words) => json!({ "enum": words }),
            Shape::List(item) => {
                let item = self.schema(*item);
                json!({ "anyOf": [item, { "type": "array", "items": item }] })
            }
            Shape::Tuple(item, length) => {
                json!({ "type": "array", "items": self.schema(*item), "minItems": length, "maxItems": length })
            }
            Shape::Map(value) => {
                json!({ "type": "object", "additionalProperties": self.schema(*value) })
            }
            Shape::AnyOf(shapes) => {
                json!({ "anyOf": shapes.into_iter().map(|shape| self.schema(shape)).collect::<Value>() })
            }
            Shape::Record { name, doc, fields } => {
                if !self.0.contains_key(name) {
                    // The name is taken first, because a record may hold itself.
                    self.0.insert(name.into(), Value::Null);
                    let table = self.table(fields());
                    self.0.insert(name.into(), described(table, doc));
                }
                json!({ "$ref": format!("#/definitions/{name}") })
            }
        }
    }

    fn table(&mut self, fields: Vec<Field>) -> Value {
        let required: Vec<_> =
            fields.iter().filter(|field| field.required).map(|field| field.key).collect();
        let mut properties = Map::new();
        for field in fields {
            properties.insert(field.key.into(), described(self.schema(field.shape), field.doc));
        }
        let mut table =
            json!({ "type": "object", "properties": properties, "additionalProperties": false });
        if !required.is_empty() {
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
