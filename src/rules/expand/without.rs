//! `without`: dropping what some paths lead to.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::Expander;
use crate::def::{Node, Shape, Value, mismatch, parse_path};
use crate::diagnostic::{Code, Path, PathSegment, Problem, Span};

/// One item of a `without`.
pub(super) struct Dropped {
    pub steps: Vec<PathSegment>,
    /// `None` for one that has dropped something already, and so need find nothing more.
    pub span: Option<Span>,
}

impl Dropped {
    /// As [`parse_path`] reads it, which is with no escapes.
    pub(super) fn to_node(&self) -> Node {
        let mut text = String::new();
        for step in &self.steps {
            let dot = if text.is_empty() { "" } else { "." };
            text += &match step {
                PathSegment::Index(index) => format!("[{index}]"),
                PathSegment::Key(key) => format!("{dot}{}", quoted(key)),
                PathSegment::Member(key) => format!("{dot}{}", quoted(key)),
            };
        }
        Node { value: Value::Text(text), span: self.span }
    }

    /// Its indexes count what is left after the `earlier` paths. This makes them count the whole.
    pub(super) fn count_past(&mut self, earlier: &[Node]) {
        let earlier: BTreeSet<_> =
            earlier.iter().filter_map(|it| parse_path(it.as_text()?)).collect();
        for at in 0..self.steps.len() {
            let (list, [PathSegment::Index(index), ..]) = self.steps.split_at_mut(at) else {
                continue;
            };
            for path in &earlier {
                if let Some([PathSegment::Index(gone)]) = path.strip_prefix(list) {
                    *index = index.saturating_add((gone <= index).into());
                }
            }
        }
    }
}

fn quoted(key: &str) -> String {
    let quote = match key {
        _ if !key.contains(['.', '[']) && !key.starts_with(['"', '\'']) => "",
        _ if key.contains('"') => "'",
        _ => "\"",
    };
    [quote, key, quote].concat()
}

impl Expander<'_> {
    /// The last comes first, so that dropping one item of a list does not move the next.
    pub(super) fn dropped(&mut self, without: &Node) -> Vec<Dropped> {
        let mut all = Vec::new();
        for item in without.items() {
            let Value::Text(text) = &item.value else {
                self.fault(item.span, mismatch("a key in quotes", item));
                continue;
            };
            match parse_path(text).filter(|steps| steps.len() < Node::MAX_DEPTH) {
                Some(steps) => all.push(Dropped { steps, span: item.span }),
                None => {
                    let problem = Problem::new(Code::Syntax, format!("`{text}` is not a path"));
                    self.fault(item.span, problem.help("write one like `target.range`"));
                }
            }
        }
        all.sort_by(|a, b| b.steps.cmp(&a.steps));
        all.dedup_by(|a, b| a.steps == b.steps);
        all
    }

    /// Drops it from `node`, or says why it cannot.
    pub(super) fn drop_from(&mut self, shape: &Shape, node: &mut Node, dropped: &Dropped) {
        if !remove(node, &dropped.steps) && dropped.span.is_some() {
            self.fault(dropped.span, self.nothing_there(shape, node, &dropped.steps));
        }
    }

    /// A key that could be there is only a warning, or a patch that drops a key from a template
    /// would break each definition that dropped it too.
    fn nothing_there(&self, root: &Shape, node: &Node, steps: &[PathSegment]) -> Problem {
        let (mut shape, mut node, mut meant) = (root, Some(node), None);
        for (position, step) in steps.iter().enumerate() {
            let next = node.and_then(|node| node.follow(step)).map(|(next, _)| next);
            if let PathSegment::Key(key) = step {
                let any_table = Node::table::<&str>([]);
                let table = self.layout.fit(shape, node.unwrap_or(&any_table));
                let table = if let Shape::List(item) = table { item } else { table };
                let Some(member) = self.layout.member(table, key) else {
                    let keys = self.layout.fields(table).iter().map(|field| field.key);
                    return Problem::unknown(Code::UnknownKey, "key", key, keys);
                };
                if next.is_none() && matches!(table, Shape::Map(_)) && self.report.suggests() {
                    let names = node.and_then(Node::as_table).into_iter().flatten();
                    let names = names.map(|(name, _)| String::as_str(name));
                    let unknown = Problem::unknown(Code::UnknownName, "definition", key, names);
                    if position == 1 && core::ptr::eq(root, self.file) {
                        return unknown;
                    }
                    meant = meant.or(unknown.help);
                }
                shape = member;
            } else {
                shape = if let Shape::List(item) | Shape::Tuple(item, _) = shape {
                    item
                } else {
                    shape
                };
            }
            node = next;
        }
        let message = format!("there is no `{}` to drop", Path(steps.into()));
        Problem { help: meant, ..Problem::new(Code::NoEffect, message) }
    }
}

/// Whether there was anything to remove. A list of one and its item stand for each other.
pub(super) fn remove(node: &mut Node, steps: &[PathSegment]) -> bool {
    let [step, rest @ ..] = steps else { return false };
    match (&mut node.value, step) {
        (Value::Table(table), PathSegment::Key(key)) => match table.get_mut(&**key) {
            Some(entry) if rest.is_empty() || is_only_item(&entry.node, rest) => {
                table.remove(&**key).is_some()
            }
            Some(entry) => remove(&mut entry.node, rest),
            None => false,
        },
        (Value::List(items), &PathSegment::Index(index)) if index < items.len() => {
            if !rest.is_empty() {
                return remove(&mut items[index], rest);
            }
            items.remove(index);
            true
        }
        (Value::List(items), PathSegment::Key(_)) if items.len() == 1 => {
            remove(&mut items[0], steps)
        }
        (Value::Table(_), PathSegment::Index(0)) => remove(node, rest),
        _ => false,
    }
}

fn is_only_item(node: &Node, steps: &[PathSegment]) -> bool {
    steps == [PathSegment::Index(0)] && !matches!(node.value, Value::List(_))
}
