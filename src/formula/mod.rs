//! Formulas: their syntax, their compiled form, and evaluating them against a [`Scope`].

mod call;
mod compile;
mod eval;
mod literal;
mod parse;
mod token;
mod tree;

pub(crate) use compile::{Allowed, AttributeValues, Compiled, Lookup, Symbols, compile};
pub(crate) use token::{CURLY_QUOTES, canonical};
pub(crate) use tree::{
    EntityRef, EventNumber, Formula, Function, Operator, PlaceRef, Read, Role, Scope,
};
