//! Laying one table over another, as `extends` and patches both do.

use alloc::format;
use alloc::vec::Vec;

use super::{Expander, table_at};
use crate::def::{Entry, Node, Shape, Table, Value, mismatch};
use crate::diagnostic::{Code, Problem, Reporting};

impl<'a> Expander<'a> {
    /// Tables merge key by key. All else is replaced, and so is a table that stands for a list.
    pub(super) fn overlay(&self, shape: &Shape, base: &mut Node, over: Node) {
        let shape = self.layout.choose(shape, &over);
        match (&mut base.value, over.value) {
            (Value::Table(base), Value::Table(over)) if !matches!(shape, Shape::List(_)) => {
                self.overlay_entries(shape, base, over);
            }
            (_, value) => *base = Node { value, span: over.span },
        }
    }

    pub(super) fn overlay_entries(&self, shape: &Shape, base: &mut Table, over: Table) {
        for (key, entry) in over {
            let member = self.layout.member(shape, &key).unwrap_or(&Shape::Any);
            match base.get_mut(&key) {
                Some(old) => {
                    old.key_span = entry.key_span;
                    self.overlay(member, &mut old.node, entry.node);
                }
                None => _ = base.insert(key, entry),
            }
        }
    }

    /// Adds the items in `extra`, an `append` table, to the lists in `base`.
    pub(super) fn append(&mut self, shape: &'a Shape, base: &mut Table, extra: Node) {
        let Value::Table(extra) = extra.value else {
            let help = "name the list, as in `append = { on_release = [...] }`";
            return self.fault(extra.span, mismatch("a table of lists", &extra).help(help));
        };
        for (key, entry) in extra {
            self.at(&key, |this| this.append_to_key(shape, base, &key, entry));
        }
    }

    fn append_to_key(&mut self, shape: &'a Shape, base: &mut Table, key: &str, mut extra: Entry) {
        let Some(member) = self.layout.member(shape, key) else {
            let keys = self.layout.fields(shape).iter().map(|field| field.key);
            return self
                .fault(extra.key_span, Problem::unknown(Code::UnknownKey, "key", key, keys));
        };
        if let Some(bare) = self.bare_key(member) {
            let nodes = base.get_mut(key).map(|old| &mut old.node).into_iter();
            for node in nodes.chain([&mut extra.node]).filter(|node| node.as_table().is_none()) {
                *node = Node::table([(bare, node.clone())]);
            }
        }
        let member = self.layout.choose(member, &extra.node);
        let is_table = extra.node.as_table().is_some();
        if matches!(member, Shape::List(_)) || (matches!(member, Shape::Any) && !is_table) {
            let old = base.remove(key).map_or_else(Vec::new, |old| into_items(old.node));
            let span = extra.node.span;
            let value = Value::List(old.into_iter().chain(into_items(extra.node)).collect());
            base.insert(key.into(), Entry { key_span: extra.key_span, node: Node { value, span } });
        } else if let Some(inner) = is_table.then(|| table_at(base, key)).flatten() {
            self.append(member, inner, extra.node);
        } else {
            let message = format!("`{key}` is not a list, so nothing can be appended to it");
            let problem = Problem::new(Code::WrongType, message);
            self.fault(extra.key_span, problem.help("to replace it, write it outside `append`"));
        }
    }

    /// The key that a bare list stands for, as in `cues`. It is the first of its table.
    fn bare_key(&self, shape: &Shape) -> Option<&'static str> {
        let Shape::AnyOf(shapes) = shape else { return None };
        let [Shape::List(_), record] = &shapes[..] else { return None };
        self.layout.fields(record).first().map(|field| field.key)
    }
}

pub(super) fn into_items(node: Node) -> Vec<Node> {
    match node.value {
        Value::List(items) => items,
        _ => [node].into(),
    }
}
