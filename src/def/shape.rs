//! What a type reads, for the schema and for expansion.

#![cfg_attr(not(feature = "schema"), allow(dead_code))]

use alloc::boxed::Box;
use alloc::vec::Vec;

#[derive(Debug)]
pub(crate) enum Shape {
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
}

impl Shape {
    pub(crate) fn or(self, other: Self) -> Self {
        Self::AnyOf([self, other].into())
    }

    /// Those of a record. Any other shape has none.
    pub(crate) fn fields(&self) -> Vec<Field> {
        if let Self::Record { fields, .. } = self { fields() } else { Vec::new() }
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

#[derive(Debug)]
pub(crate) struct Field {
    pub key: &'static str,
    pub doc: &'static str,
    pub required: bool,
    pub shape: Shape,
}
