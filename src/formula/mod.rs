//! Formulas: their syntax, their compiled form, and evaluating them against a [`Scope`].

mod eval;
mod tree;

pub(crate) use tree::{EventNumber, Formula, Function, Operator, Read, Role, Scope, Spot, Who};
