//! Compiled modifiers, and their order.

use alloc::vec::Vec;

use crate::formula::Formula;
use crate::num::Num;
use crate::vocabulary::{AttributeId, Operation};

#[derive(Debug)]
pub(crate) struct Modifier {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub magnitude: Magnitude,
    /// Never `live`. Priorities are compared settled, and a constant one is settled already.
    pub priority: Magnitude,
}

#[derive(Debug)]
pub(crate) enum Magnitude {
    Constant(Num),
    /// An instance keeps its value in `slot`. Slots count from 0 through the
    /// [numbers](Modifier::numbers) of the effect's `modifiers`, and then of its period's.
    Captured {
        formula: Formula,
        slot: usize,
        live: bool,
    },
}

impl Modifier {
    #[inline]
    pub(crate) fn numbers(&self) -> [&Magnitude; 2] {
        [&self.magnitude, &self.priority]
    }
}

impl Magnitude {
    #[inline]
    pub(crate) fn constant(&self) -> Option<Num> {
        match *self {
            Self::Constant(value) => Some(value),
            Self::Captured { .. } => None,
        }
    }
}

/// One effect's modifiers in the order in which they change a base. With constant priorities they
/// are in that order already, and `value_of` is not asked.
#[inline]
pub(crate) fn by_priority(
    modifiers: &[Modifier],
    mut value_of: impl FnMut(&Magnitude) -> Num,
) -> Ranked<'_> {
    if modifiers.iter().all(|modifier| modifier.priority.constant().is_some()) {
        return Ranked::Listed(modifiers.iter());
    }
    let mut ranked: Vec<_> = modifiers
        .iter()
        .map(|modifier| (value_of(&modifier.priority).settled(), modifier))
        .collect();
    ranked.sort_by_key(|&(priority, _)| priority);
    Ranked::Sorted(ranked.into_iter())
}

pub(crate) enum Ranked<'m> {
    Listed(core::slice::Iter<'m, Modifier>),
    Sorted(alloc::vec::IntoIter<(Num, &'m Modifier)>),
}

impl<'m> Iterator for Ranked<'m> {
    type Item = &'m Modifier;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        match self {
            Self::Listed(modifiers) => modifiers.next(),
            Self::Sorted(ranked) => ranked.next().map(|(_, modifier)| modifier),
        }
    }
}
