//! The rules as they are once templates, sheets, patches and constants are applied.

use alloc::collections::BTreeSet;
use alloc::string::String;

use super::expand::Expanded;
use super::{Additions, Value};
use crate::def::{self, Node, Table, file_shape};
use crate::diagnostic::{LoadError, Report};

/// Rules with every definition written out in full. They have not been compiled, so they may have
/// errors.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Expansion {
    /// A table in the form of a file. Loading it gives the same fingerprint, `meta` and `was`.
    pub rules: Value,
    /// The abstract definitions, in the same form.
    pub templates: Value,
}

impl Expansion {
    pub(crate) fn new(expanded: Expanded, additions: &Additions) -> Result<Self, LoadError> {
        let Expanded { mut document, notes, templates, constants, .. } = expanded;
        let report = core::mem::take(&mut document.report);
        document.finish(report, Some(()))?;
        let mut root = document.root;
        if let Some(table) = root.as_table_mut() {
            table.remove("scenario");
            merge(table, notes);
            add_to_game(table, "tags", additions.tags.iter().map(String::as_str));
            add_to_game(table, "tracks", additions.tracks.iter().map(|it| it.code()));
        }
        let mut templates = Node::from(templates);
        constants.put_into(&file_shape(), &mut templates, &mut Report::default());
        Ok(Self { rules: Value::of(&root), templates: Value::of(&templates) })
    }
}

fn add_to_game<'a>(root: &mut Table, key: &str, names: impl Iterator<Item = &'a str>) {
    let mut all: BTreeSet<String> = names.map(String::from).collect();
    if !all.is_empty() {
        let old = root.get("game").and_then(|game| game.node.get(key));
        all.extend(
            old.into_iter().flat_map(Node::items).filter_map(Node::as_text).map(String::from),
        );
        let list = def::Value::List(all.iter().map(|name| name.as_str().into()).collect());
        merge(root, [("game".into(), Node::table([(key, list.into())]).into())].into());
    }
}

fn merge(into: &mut Table, from: Table) {
    for (key, mut entry) in from {
        match (
            into.get_mut(&key).and_then(|old| old.node.as_table_mut()),
            entry.node.as_table_mut(),
        ) {
            (Some(into), Some(from)) => merge(into, core::mem::take(from)),
            _ => _ = into.insert(key, entry),
        }
    }
}
