//! Formulas and roles, which definitions hold as text.

use alloc::format;
use alloc::string::{String, ToString};
use alloc::vec::Vec;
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

/// An entity: `source`, `self`, `target` or `other`, or `summoner(...)`, `attached_to(...)` or
/// `linked(..., 'name')` of one. The default is `target`. An action that the game or a scenario
/// submits may also use the names that it gives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Role {
    name: String,
    /// Innermost first.
    hops: Vec<Hop>,
}

/// A step from one entity to another.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Hop {
    Summoner,
    AttachedTo,
    Linked(String),
}

impl Hop {
    /// The outermost hop of a role's text, and what is inside it.
    fn around(text: &str) -> Option<(Self, &str)> {
        let (function, inside) = text.strip_suffix(')')?.split_once('(')?;
        match function.trim_end() {
            "summoner" => Some((Self::Summoner, inside)),
            "attached_to" => Some((Self::AttachedTo, inside)),
            "linked" => {
                let quote = inside.trim_end().chars().next_back().filter(|c| "'\"".contains(*c))?;
                let (rest, name) = inside.trim_end().strip_suffix(quote)?.rsplit_once(quote)?;
                Some((Self::Linked(name.into()), rest.trim_end().strip_suffix(',')?))
            }
            _ => None,
        }
    }
}

impl Role {
    /// The innermost name, and the hops from it.
    pub(crate) fn parts(&self) -> (&str, &[Hop]) {
        (&self.name, &self.hops)
    }

    /// Its name, if it is no more than that.
    pub(crate) fn bare_name(&self) -> Option<&str> {
        self.hops.is_empty().then_some(&self.name)
    }
}

impl Default for Role {
    fn default() -> Self {
        "target".into()
    }
}

impl From<&str> for Role {
    fn from(text: &str) -> Self {
        let (mut name, mut hops) = (text.trim(), Vec::new());
        while let Some((hop, inner)) = Hop::around(name) {
            hops.push(hop);
            name = inner.trim();
        }
        hops.reverse();
        Self { name: name.into(), hops }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let opening = self.hops.iter().rev().map(|hop| match hop {
            Hop::Summoner => "summoner(",
            Hop::AttachedTo => "attached_to(",
            Hop::Linked(_) => "linked(",
        });
        let closing = self.hops.iter().map(|hop| match hop {
            Hop::Linked(name) if name.contains('\'') => format!(", \"{name}\")"),
            Hop::Linked(name) => format!(", '{name}')"),
            Hop::Summoner | Hop::AttachedTo => ")".into(),
        });
        let (opening, closing): (String, String) = (opening.collect(), closing.collect());
        f.pad(&format!("{opening}{}{closing}", self.name))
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
