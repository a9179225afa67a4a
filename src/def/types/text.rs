//! Formulas and roles, which definitions hold as text.

use alloc::format;
use alloc::string::{String, ToString};
use core::fmt;

use crate::def::Shape;
use crate::def::{Data, Node, Spelling, Value, mismatch, to_nfc, with_serde};
use crate::diagnostic::{Report, Reporting};
use crate::formula::canonical;
use crate::num::Num;

/// A number, a time or a formula: `5`, `"1.5s"`, `"10 + 2 * source.Power"`. The default is 0.
///
/// Two are equal if they differ only in white space or in how they spell their numbers.
#[derive(Clone, Debug, Eq)]
pub struct Formula(String);

impl Formula {
    /// The text, as it was given.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub(crate) fn is_infinite(&self) -> bool {
        self.0.trim() == "infinite"
    }
}

impl Default for Formula {
    fn default() -> Self {
        0.into()
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || canonical(&self.0) == canonical(&other.0)
    }
}

impl From<String> for Formula {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl From<&str> for Formula {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<i32> for Formula {
    fn from(number: i32) -> Self {
        Self(number.to_string())
    }
}

/// The formula gives exactly this number, unsettled. Only [`Num::MIN`] is out of its range.
impl From<Num> for Formula {
    fn from(number: Num) -> Self {
        Self(fixed::types::I32F32::from_bits(number.to_bits()).to_string())
    }
}

impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Data for Formula {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Bool(value) => Some(Self(value.to_string())),
            Value::Number(text) | Value::Text(text) => Some(Self(to_nfc(text))),
            _ => report.fail(mismatch("a number or a formula", node)),
        }
    }

    fn write(&self, spelling: Spelling) -> Node {
        match spelling {
            Spelling::Canonical => Value::Text(canonical(&self.0)).into(),
            Spelling::AsTyped => Value::Number(self.0.clone()).into(),
        }
    }

    fn shape() -> Shape {
        Shape::Formula
    }
}

with_serde!(Formula);

/// An entity: `source`, `self`, `target`, `other`, or `summoner(...)` of one. The default is
/// `target`. An action that the game or a scenario submits may also use the names that it gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    name: String,
    summoners: usize,
}

impl Role {
    /// The innermost name, and how many `summoner(...)` are around it.
    pub(crate) fn parts(&self) -> (&str, usize) {
        (&self.name, self.summoners)
    }
}

impl Default for Role {
    fn default() -> Self {
        "target".into()
    }
}

impl From<&str> for Role {
    fn from(text: &str) -> Self {
        fn inside(text: &str) -> Option<&str> {
            text.strip_prefix("summoner")?.trim_start().strip_prefix('(')?.strip_suffix(')')
        }
        let (mut name, mut summoners) = (text.trim(), 0);
        while let Some(inner) = inside(name) {
            (name, summoners) = (inner.trim(), summoners + 1);
        }
        Self { name: name.into(), summoners }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (open, close) = ("summoner(".repeat(self.summoners), ")".repeat(self.summoners));
        f.pad(&format!("{open}{}{close}", self.name))
    }
}

impl Data for Role {
    fn read(node: &Node, report: &mut Report) -> Option<Self> {
        match &node.value {
            Value::Text(text) => Some(to_nfc(text).as_str().into()),
            _ => report.fail(mismatch("a role, such as \"source\"", node)),
        }
    }

    fn write(&self, _: Spelling) -> Node {
        Value::Text(self.to_string()).into()
    }

    fn shape() -> Shape {
        let roles = Shape::Choice(["source", "self", "target", "other"].into());
        Shape::AnyOf([roles, Shape::Text].into())
    }
}

with_serde!(Role);
