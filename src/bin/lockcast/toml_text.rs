//! Rules as TOML. The `toml` crate would take each number through a float, and so change its digits.

use std::collections::BTreeMap;

use lockcast::Value;

/// A longer list has a line for each item.
const MAX_WIDTH: usize = 100;

/// A header for `game` and for each definition, and under it a line for each key.
pub fn lines(tables: &BTreeMap<String, Value>) -> Vec<String> {
    let mut lines = Vec::new();
    let (game, sections): (Vec<_>, Vec<_>) = tables.iter().partition(|(name, _)| *name == "game");
    let mut blocks: Vec<_> = game.into_iter().map(|(name, keys)| (key(name), keys)).collect();
    for (section, definitions) in sections {
        let definitions = definitions.as_table().into_iter().flatten();
        blocks.extend(
            definitions.map(|(name, keys)| (format!("{}.{}", key(section), key(name)), keys)),
        );
    }
    for (header, keys) in blocks {
        lines.extend((!lines.is_empty()).then(String::new));
        lines.push(format!("[{header}]"));
        for (name, value) in keys.as_table().into_iter().flatten() {
            match (format!("{} = {}", key(name), inline(value)), value) {
                (line, Value::List(items)) if line.len() > MAX_WIDTH => {
                    lines.push(format!("{} = [", key(name)));
                    lines.extend(items.iter().map(|item| format!("  {},", inline(item))));
                    lines.push("]".into());
                }
                (line, _) => lines.push(line),
            }
        }
    }
    lines
}

pub fn inline(value: &Value) -> String {
    match value {
        Value::Bool(value) => value.to_string(),
        Value::Number(digits) => digits.clone(),
        Value::Text(text) => quoted(text),
        Value::List(items) => {
            format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", "))
        }
        Value::Table(table) if table.is_empty() => "{}".into(),
        Value::Table(table) => {
            let entries =
                table.iter().map(|(name, value)| format!("{} = {}", key(name), inline(value)));
            format!("{{ {} }}", entries.collect::<Vec<_>>().join(", "))
        }
    }
}

fn key(name: &str) -> String {
    let is_bare = |it: char| it.is_ascii_alphanumeric() || it == '_' || it == '-';
    if !name.is_empty() && name.chars().all(is_bare) { name.into() } else { quoted(name) }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", visible(&text.replace('\\', "\\\\").replace('"', "\\\"")))
}

/// With its control characters as TOML's escapes, so that a terminal obeys none of them.
pub fn visible(text: &str) -> String {
    let shown = text.chars().map(|character| match character {
        '\n' => "\\n".into(),
        '\t' => "\\t".into(),
        _ if character.is_control() => format!("\\u{:04X}", u32::from(character)),
        _ => String::from(character),
    });
    shown.collect()
}
