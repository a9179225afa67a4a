//! Leaving an entity's bases alone for a few steps, while one instance takes another's place.

use alloc::vec::Vec;

use super::Cause;
use crate::command::Origin;
use crate::num::Num;
use crate::sim::{Sim, attributes, entities};
use crate::vocabulary::{AttributeId, Entity};

#[derive(Clone, Debug, Default)]
pub(super) struct Unclamped {
    /// In entity order.
    entities: Vec<Entity>,
    /// Each `max` that a base scales with, as it was, in the same order.
    maxima: Vec<(Entity, AttributeId, Num)>,
}

impl Unclamped {
    #[inline]
    pub(super) fn contains(&self, index: u32) -> bool {
        !self.entities.is_empty()
            && self.entities.binary_search_by_key(&index, |it| it.index()).is_ok()
    }
}

/// Whether a step on this entity works as usual: it is neither spawning nor left unclamped.
#[inline]
pub(crate) fn clamps_at_once(sim: &Sim<'_>, index: u32) -> bool {
    !sim.scratch.step.unclamped.contains(index) && !entities::is_spawning(sim, index)
}

/// Until [`resume_clamping`], a moving bound changes none of its bases, and it does not die.
pub(crate) fn suspend_clamping(sim: &mut Sim<'_>, entity: Entity) {
    let (state, unclamped) = (&sim.view.state, &mut sim.scratch.step.unclamped);
    debug_assert!(unclamped.entities.last() < Some(&entity));
    unclamped.entities.push(entity);
    let scaling = sim.rules.attributes.iter().filter(|(_, attribute)| attribute.scales);
    unclamped.maxima.extend(
        scaling.map(|(id, _)| (entity, id, attributes::bounds_of(state, entity.index(), id).1)),
    );
}

pub(crate) fn resume_clamping(sim: &mut Sim<'_>) {
    let mut unclamped = core::mem::take(&mut sim.scratch.step.unclamped);
    let mut maxima = unclamped.maxima.drain(..).peekable();
    for entity in unclamped.entities.drain(..) {
        let own = core::iter::from_fn(|| maxima.next_if(|entry| entry.0 == entity));
        match sim.state().exists(entity) {
            true => clamp(sim, entity, own),
            false => own.for_each(drop),
        }
    }
    drop(maxima);
    sim.scratch.step.unclamped = unclamped;
}

fn clamp(
    sim: &mut Sim<'_>,
    entity: Entity,
    maxima: impl Iterator<Item = (Entity, AttributeId, Num)>,
) {
    let rules = sim.rules;
    super::run(sim, entity, Cause { source: None, origin: &Origin::default() }, |step| {
        for (_, id, old_max) in maxima {
            let max = attributes::bounds_of(step.state(), entity.index(), id).1;
            step.change_base(id, |base| rules.edition.scale(base, max, old_max));
        }
        for (id, _) in
            rules.attributes.iter().filter(|(_, it)| it.min.is_some() || it.max.is_some())
        {
            step.mark_stale(id);
        }
        step.sim.scratch.step.life_touched = step.state().is_out_of_life(entity);
    });
}
