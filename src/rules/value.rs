//! Plain data, as a game or a tool reads it.

use alloc::collections::BTreeMap;
use alloc::string::String;
use alloc::vec::Vec;

use serde::{Serialize, Serializer};

use crate::def::{self, Node};
use crate::num::Num;

/// A part of a definition's `meta`, or of expanded rules. Serde writes it as it would be in JSON.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Value {
    /// `true` or `false`.
    Bool(bool),
    /// A number in JSON's syntax, with the digits that it was written with.
    Number(String),
    /// A string.
    Text(String),
    /// A list.
    List(Vec<Self>),
    /// A table.
    Table(BTreeMap<String, Self>),
}

impl Value {
    /// What a table has under `key`.
    pub fn get(&self, key: &str) -> Option<&Self> {
        self.as_table()?.get(key)
    }

    /// Its text, if it is a string.
    pub fn as_str(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The nearest [`Num`], if it is a number within range.
    pub fn as_num(&self) -> Option<Num> {
        if let Self::Number(text) = self {
            crate::formula::canonical(text).parse().ok()
        } else {
            None
        }
    }

    /// Its value, if it is `true` or `false`.
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Bool(value) = self { Some(*value) } else { None }
    }

    /// Its items, if it is a list.
    pub fn as_list(&self) -> Option<&[Self]> {
        if let Self::List(items) = self { Some(items) } else { None }
    }

    /// Its entries, if it is a table.
    pub fn as_table(&self) -> Option<&BTreeMap<String, Self>> {
        if let Self::Table(table) = self { Some(table) } else { None }
    }

    pub(crate) fn of(node: &Node) -> Self {
        match &node.value {
            def::Value::Bool(value) => Self::Bool(*value),
            def::Value::Number(text) if is_number(text.trim_start_matches('+')) => {
                Self::Number(text.trim_start_matches('+').into())
            }
            def::Value::Number(text) | def::Value::Text(text) => Self::Text(text.clone()),
            def::Value::List(items) => Self::List(items.iter().map(Self::of).collect()),
            def::Value::Table(table) => Self::Table(
                table.iter().map(|(key, entry)| (key.clone(), Self::of(&entry.node))).collect(),
            ),
        }
    }
}

/// A tree's number may also be a whole formula, or TOML's `inf`.
fn is_number(text: &str) -> bool {
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let mantissa = text.strip_prefix('-').unwrap_or(text).split(['e', 'E']).next().unwrap_or("");
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    is_digits(whole)
        && is_digits(fraction)
        && (whole == "0" || !whole.starts_with('0'))
        && text.parse::<f64>().is_ok_and(f64::is_finite)
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(text) => match (text.parse(), text.parse()) {
                (Ok(whole), _) => serializer.serialize_i64(whole),
                (_, Ok(decimal)) => serializer.serialize_f64(decimal),
                _ => serializer.serialize_str(text),
            },
            Self::Text(text) => serializer.serialize_str(text),
            Self::List(items) => serializer.collect_seq(items),
            Self::Table(table) => serializer.collect_map(table),
        }
    }
}
