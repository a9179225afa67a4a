//! What goes into a world. Each is a plain struct whose zeros are its defaults.

mod action;
mod order;
mod spawn;

use lockcast as lc;

pub(crate) use action::Action;
pub(crate) use order::Order;
pub(crate) use spawn::{AbilityLevel, AttributeValue};

use crate::num::Num;
use crate::vocabulary::Name;

/// A number that formulas read as `param.name`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Param {
    /// Its name.
    pub name: Name,
    /// Its value.
    pub value: Num,
}

impl From<(lc::Name, lc::Num)> for Param {
    fn from((name, value): (lc::Name, lc::Num)) -> Self {
        Self { name: name.into(), value: value.into() }
    }
}

/// Calls a builder's method if there is something to give it.
fn with<B, T>(builder: B, value: Option<T>, method: impl FnOnce(B, T) -> B) -> B {
    match value {
        Some(value) => method(builder, value),
        None => builder,
    }
}
