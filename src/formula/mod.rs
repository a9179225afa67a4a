//! Formulas: their syntax, their compiled form, and evaluating them against a [`Scope`].

mod arithmetic;
mod call;
mod column;
mod compile;
mod eval;
mod fold;
mod literal;
mod mentions;
mod outcomes;
mod parse;
mod timing;
mod token;
mod tree;

pub(crate) use column::{Cell, Column};
pub(crate) use compile::{Allowed, Compiled, Lookup, Symbols, compile};
pub(crate) use fold::AttributeValues;
pub(crate) use mentions::{Member, cell_reads, is_operand, members, names};
pub(crate) use token::{CURLY_QUOTES, called_functions, canonical};
pub(crate) use tree::{
    Aggregate, EntityRef, EventNumber, Formula, Function, Gather, Hop, Operator, PlaceRef, Read,
    Role, Scope,
};
