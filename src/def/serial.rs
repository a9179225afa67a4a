//! Serde for definitions, by way of the tree, so that it has the keys and the checks of a file.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
use core::fmt;

use serde::de::{self, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Data, Node, Spelling, Table, Value, decode, encode};
use crate::diagnostic::{LoadError, Report};

macro_rules! with_serde {
    ($name:ty) => {
        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                $crate::def::serialize(self, serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $name {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                $crate::def::deserialize(deserializer)
            }
        }
    };
}
pub(crate) use with_serde;

/// Binary formats may not describe themselves, so they get the tree's own bytes.
pub(crate) fn serialize<S: Serializer>(
    value: &impl Data,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let node = value.write(Spelling::AsTyped);
    if serializer.is_human_readable() {
        return node.serialize(serializer);
    }
    let mut bytes = Vec::new();
    encode(&node, &mut bytes);
    bytes.serialize(serializer)
}

pub(crate) fn deserialize<'de, T: Data, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<T, D::Error> {
    let node = if deserializer.is_human_readable() {
        DepthLimit(Node::MAX_DEPTH).deserialize(deserializer)?
    } else {
        let bytes = Vec::<u8>::deserialize(deserializer)?;
        let [node] = decode(&bytes).map_err(|problem| de::Error::custom(problem.message))?;
        node
    };
    read_alone(&node).map_err(de::Error::custom)
}

/// Reads a value that is in no document.
pub(crate) fn read_alone<T: Data>(node: &Node) -> Result<T, LoadError> {
    let mut report = Report::default();
    let value = T::read(node, &mut report);
    report.finish(value)
}

impl Serialize for Node {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match &self.value {
            Value::Bool(value) => serializer.serialize_bool(*value),
            // A decimal goes as a string, which reads the same and loses nothing.
            Value::Number(text) => match text.parse() {
                Ok(whole) => serializer.serialize_i64(whole),
                Err(_) => serializer.serialize_str(text),
            },
            Value::Text(text) => serializer.serialize_str(text),
            Value::List(items) => serializer.collect_seq(items),
            Value::Table(table) => {
                serializer.collect_map(table.iter().map(|(key, entry)| (key, &entry.node)))
            }
        }
    }
}

/// Reads a tree with at most this many levels.
#[derive(Clone, Copy)]
struct DepthLimit(usize);

impl DepthLimit {
    fn inner<E: de::Error>(self) -> Result<Self, E> {
        self.0.checked_sub(1).map(Self).ok_or_else(|| E::custom(Node::too_deep().message))
    }
}

impl<'de> DeserializeSeed<'de> for DepthLimit {
    type Value = Node;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for DepthLimit {
    type Value = Node;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, string, list or table")
    }

    fn visit_bool<E>(self, value: bool) -> Result<Self::Value, E> {
        Ok(Value::Bool(value).into())
    }

    fn visit_i64<E>(self, value: i64) -> Result<Self::Value, E> {
        Ok(Value::Number(value.to_string()).into())
    }

    fn visit_u64<E>(self, value: u64) -> Result<Self::Value, E> {
        Ok(Value::Number(value.to_string()).into())
    }

    /// The shortest text that gives this float is what was typed, up to 15 digits.
    fn visit_f64<E>(self, value: f64) -> Result<Self::Value, E> {
        Ok(Value::Number(value.to_string()).into())
    }

    fn visit_str<E>(self, text: &str) -> Result<Self::Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = access.next_element_seed(self.inner()?)? {
            items.push(item);
        }
        Ok(Value::List(items).into())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut access: A) -> Result<Self::Value, A::Error> {
        let mut table = Table::new();
        while let Some(key) = access.next_key::<String>()? {
            if table.contains_key(&key) {
                return Err(de::Error::custom(format!("`{key}` is defined twice")));
            }
            table.insert(key, access.next_value_seed(self.inner()?)?.into());
        }
        Ok(Value::Table(table).into())
    }
}
