//! What a type reads, for the schema and for expansion.

#![cfg_attr(not(feature = "schema"), allow(dead_code))]

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::written::definition_fields;

#[derive(Clone, Debug)]
pub(crate) enum Shape {
    /// Whatever is written.
    Any,
    Bool,
    Whole {
        min: i128,
        max: i128,
    },
    Text,
    Formula,
    Choice(Vec<&'static str>),
    /// A list, or one item without the brackets.
    List(Box<Shape>),
    /// A list of exactly this length.
    Tuple(Box<Shape>, usize),
    Map(Box<Shape>),
    AnyOf(Vec<Shape>),
    /// The fields are behind a call, because records hold themselves.
    Record {
        name: &'static str,
        doc: &'static str,
        fields: fn() -> Vec<Field>,
    },
    /// A record that also takes `meta` and `was`, and if it `inherits`, `extends` and its like.
    Definition {
        record: Box<Shape>,
        inherits: bool,
    },
}

impl Shape {
    pub(crate) fn or(self, other: Self) -> Self {
        Self::AnyOf([self, other].into())
    }

    /// Those of a record. Any other shape has none.
    pub(crate) fn fields(&self) -> Vec<Field> {
        match self {
            Self::Record { fields, .. } => fields(),
            Self::Definition { record, inherits } => definition_fields(record, *inherits),
            _ => Vec::new(),
        }
    }

    /// A record's name, and whether it is a definition.
    pub(crate) fn identity(&self) -> Option<(&'static str, bool)> {
        match self {
            Self::Record { name, .. } => Some((name, false)),
            Self::Definition { record, .. } => Some((record.identity()?.0, true)),
            _ => None,
        }
    }

    /// What a list or a table of names holds.
    pub(crate) fn item(&self) -> &Self {
        match self {
            Self::List(item) | Self::Tuple(item, _) | Self::Map(item) => item,
            _ => &Self::Any,
        }
    }

    /// A record, or else the bare value of one of its `bare` keys.
    pub(crate) fn record(
        name: &'static str,
        doc: &'static str,
        fields: fn() -> Vec<Field>,
        bare: &[&str],
    ) -> Self {
        let record = Self::Record { name, doc, fields };
        if bare.is_empty() {
            return record;
        }
        let bare = fields().into_iter().filter(|field| bare.contains(&field.key));
        Self::AnyOf(bare.map(|field| field.shape).chain([record]).collect())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Field {
    pub key: &'static str,
    pub doc: &'static str,
    pub required: bool,
    pub shape: Shape,
}
