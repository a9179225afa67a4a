//! Formulas: their syntax, their compiled form, and evaluating them against a [`Scope`].

mod eval;
mod literal;
mod token;
mod tree;

pub(crate) use token::{CURLY_QUOTES, canonical};
pub(crate) use tree::{EventNumber, Formula, Function, Operator, Read, Role, Scope, Spot, Who};
