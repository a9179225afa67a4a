//! A value of any format, with where each part of it was written.

use alloc::collections::BTreeMap;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use crate::diagnostic::{Code, PathSegment, Problem, Span};

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub value: Value,
    pub span: Option<Span>,
}

#[derive(Clone, Debug)]
pub(crate) enum Value {
    Bool(bool),
    /// In decimal, as typed.
    Number(String),
    Text(String),
    List(Vec<Node>),
    Table(Table),
}

pub(crate) type Table = BTreeMap<String, Entry>;

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub key_span: Option<Span>,
    pub node: Node,
}

impl Node {
    /// How many tables and lists may hold one another. It bounds every recursion over them.
    pub(crate) const MAX_DEPTH: usize = 64;

    pub(crate) fn too_deep() -> Problem {
        let message = format!("tables and lists are nested more than {} deep", Self::MAX_DEPTH);
        Problem::new(Code::TooLarge, message)
    }

    pub(crate) fn table<K: Into<String>>(entries: impl IntoIterator<Item = (K, Self)>) -> Self {
        Value::Table(entries.into_iter().map(|(key, node)| (key.into(), node.into())).collect())
            .into()
    }

    pub(crate) fn as_table(&self) -> Option<&Table> {
        match &self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    pub(crate) fn as_table_mut(&mut self) -> Option<&mut Table> {
        match &mut self.value {
            Value::Table(table) => Some(table),
            _ => None,
        }
    }

    /// The text of a string or a number.
    pub(crate) fn as_text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) | Value::Number(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key).map(|entry| &entry.node)
    }

    pub(crate) fn get_mut(&mut self, key: &str) -> Option<&mut Self> {
        self.as_table_mut()?.get_mut(key).map(|entry| &mut entry.node)
    }

    /// Whether any string under it has `word` in it.
    pub(crate) fn mentions(&self, word: &str) -> bool {
        match &self.value {
            Value::List(items) => items.iter().any(|item| item.mentions(word)),
            Value::Table(table) => table.values().any(|entry| entry.node.mentions(word)),
            _ => self.as_text().is_some_and(|text| text.contains(word)),
        }
    }

    /// The items of a list. Anything else is a list of itself.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ => core::slice::from_ref(self),
        }
    }

    /// What one step leads to, and the span of its key.
    pub(crate) fn follow(&self, step: &PathSegment) -> Option<(&Self, Option<Span>)> {
        let item = match step {
            PathSegment::Key(key) => {
                return self.as_table()?.get(&**key).map(|entry| (&entry.node, entry.key_span));
            }
            PathSegment::Index(index) => self.items().get(*index),
            PathSegment::Member(text) => {
                self.items().iter().find(|item| item.as_text() == Some(text))
            }
        };
        item.map(|item| (item, None))
    }

    /// Whether it has more than `levels` of tables and lists.
    pub(crate) fn is_deeper_than(&self, levels: usize) -> bool {
        let deep = |node: &Self| node.is_deeper_than(levels - 1);
        match &self.value {
            Value::List(items) => levels == 0 || items.iter().any(deep),
            Value::Table(table) => levels == 0 || table.values().any(|entry| deep(&entry.node)),
            _ => false,
        }
    }

    /// What it is, for a message.
    pub(crate) fn noun(&self) -> &'static str {
        match self.value {
            Value::Bool(true) => "`true`",
            Value::Bool(false) => "`false`",
            Value::Number(_) => "a number",
            Value::Text(_) => "a string",
            Value::List(_) => "a list",
            Value::Table(_) => "a table",
        }
    }
}

impl From<Value> for Node {
    fn from(value: Value) -> Self {
        Self { value, span: None }
    }
}

impl From<Table> for Node {
    fn from(table: Table) -> Self {
        Value::Table(table).into()
    }
}

impl From<&str> for Node {
    fn from(text: &str) -> Self {
        Value::Text(text.into()).into()
    }
}

impl From<Table> for Entry {
    fn from(table: Table) -> Self {
        Node::from(table).into()
    }
}

impl From<Node> for Entry {
    fn from(node: Node) -> Self {
        Self { key_span: None, node }
    }
}
