//! Compiled attributes and damage types.

use alloc::boxed::Box;

use super::PlainBounds;
use crate::formula::Formula;
use crate::num::Num;
use crate::vocabulary::{AttributeId, TagId};

#[derive(Debug)]
pub(crate) struct Attribute {
    pub base: Base,
    pub min: Option<Formula>,
    pub max: Option<Formula>,
    /// [`PlainBounds::of`] those two.
    pub plain_bounds: Option<PlainBounds>,
    /// `on_max_change = "scale"`. Such an attribute has a `max` and is not derived.
    pub scales: bool,
    /// Its place in `Tables::attribute_order`.
    pub rank: u16,
    /// The attributes whose `derived`, `min` or `max` read this one.
    pub dependents: Box<[AttributeId]>,
    /// The distinct priorities of all held modifiers of it, ascending. `None` if one is captured.
    pub priorities: Option<Box<[Num]>>,
    /// What an absent entity reads as: the default of a bare new entity, settled and clamped.
    pub absent: Num,
}

#[derive(Debug)]
pub(crate) enum Base {
    /// Starts at this default, and instant changes move it.
    Stored(Formula),
    /// Always follows this formula.
    Derived(Formula),
}

impl Attribute {
    pub(crate) fn is_derived(&self) -> bool {
        matches!(self.base, Base::Derived(_))
    }
}

#[derive(Debug)]
pub(crate) struct DamageType {
    pub tags: Box<[TagId]>,
    pub crit: Option<Formula>,
    pub amount: Option<Formula>,
    /// What it comes off: the stated attribute, or else `game.life`. Never derived.
    pub attribute: AttributeId,
}
