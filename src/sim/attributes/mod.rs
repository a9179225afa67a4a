//! Attributes: the aggregator, watched formulas, and explanations.

mod aggregate;
mod explain;
mod saturated;
mod watched;

pub use explain::{Explanation, HeldModifier};

use alloc::vec::Vec;

pub(crate) use aggregate::{
    bounds_of, living_value_of, minimum, recompute, unclamped_value_of, value_of,
};
pub(crate) use saturated::note_saturation;
pub(crate) use watched::aggregate_watched;

use crate::num::Num;
use crate::sim::{Sim, step};
use crate::state::rows::{Context, Instance};
use crate::vocabulary::{AttributeId, Entity, Operation};

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    carriers: Vec<u32>,
    changed: Vec<(Entity, Instance)>,
}

/// Changes an attribute's base by one operation.
#[inline]
pub(crate) fn modify(
    sim: &mut Sim<'_>,
    entity: Entity,
    (attribute, operation, magnitude): (AttributeId, Operation, Num),
    context: &Context,
) {
    step::run(sim, entity, context, |step| step.modify_base(attribute, operation, magnitude, 1));
}
