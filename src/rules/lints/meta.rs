//! Misspelt names in the texts of `meta`.

use alloc::format;
use alloc::string::String;

use super::Linter;
use crate::def::{Node, Table, Value};
use crate::diagnostic::{Code, Path, Problem, nearest};
use crate::rules::notes::placeholders;

/// What a description fills in besides params.
const STANDARD_PLACEHOLDERS: [&str; 12] = [
    "cooldown",
    "duration",
    "range",
    "windup",
    "recovery",
    "charges",
    "level",
    "period",
    "remaining",
    "stacks",
    "shield",
    "uses",
];

impl Linter<'_> {
    /// Only a near miss, since a game may fill other placeholders itself.
    pub(super) fn misspelt_placeholders(&mut self, notes: &Table) {
        let definitions = self.definitions;
        for (section, entry) in notes {
            for (name, entry) in entry.node.as_table().into_iter().flatten() {
                let lets = match section.as_str() {
                    "abilities" => definitions.abilities.get(name).map(|it| &it.lets),
                    "effects" => definitions.effects.get(name).map(|it| &it.lets),
                    _ => None,
                };
                let Some((lets, meta)) = lets.zip(entry.node.get("meta")) else { continue };
                let known = || lets.keys().map(String::as_str).chain(STANDARD_PLACEHOLDERS);
                each_text(meta, &mut |node, text| {
                    for (placeholder, _) in placeholders(text).filter(|(placeholder, _)| {
                        !placeholder.contains('.') && !known().any(|it| it == *placeholder)
                    }) {
                        let is_word = self
                            .tables
                            .words
                            .contains_key(&crate::vocabulary::Name::from(placeholder));
                        let Some(meant) = nearest(placeholder, known()).filter(|_| !is_word) else {
                            continue;
                        };
                        let problem = Problem::new(
                            Code::NoEffect,
                            format!("nothing fills in `{{{placeholder}}}`"),
                        )
                        .help(format!("did you mean `{{{meant}}}`?"))
                        .at_span(node.span);
                        self.warn(
                            Path([section.into(), name.into(), "meta".into()].into()),
                            problem,
                        );
                    }
                });
            }
        }
    }
}

fn each_text(node: &Node, visit: &mut impl FnMut(&Node, &str)) {
    match &node.value {
        Value::Text(text) => visit(node, text),
        Value::List(items) => items.iter().for_each(|item| each_text(item, visit)),
        Value::Table(table) => table.values().for_each(|entry| each_text(&entry.node, visit)),
        Value::Number(_) | Value::Bool(_) => {}
    }
}
