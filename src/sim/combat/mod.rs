//! Damage, healing and shields.

mod damage;
mod heal;
mod outgoing;
mod shields;
mod trace;

pub(crate) use damage::deal_damage;
pub(crate) use trace::{Trace, trace_intercept};

pub(crate) use heal::heal;
pub(crate) use outgoing::source_intercepts;
pub use trace::{Hit, HitIntercept};

use crate::num::Num;
use crate::rules::tables::EffectMask;
use crate::sim::{Sim, listeners};
use crate::state::rows::{Context, Instance};
use crate::state::{Event, State};
use crate::vocabulary::{DamageId, EffectId, Entity, EventKind, Reason, Subject, TagId};

/// Damage or healing, as its action gives it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct HitAmount {
    pub amount: Num,
    pub kind: Option<DamageId>,
    /// The effect whose action it is.
    pub effect: Option<EffectId>,
}

/// The instances that make an entity immune to something with these tags.
#[inline]
pub(crate) fn immunities<'s>(
    state: &'s State,
    index: u32,
    tags: &'s [TagId],
) -> impl Iterator<Item = &'s Instance> {
    let (rules, mask) = (
        state.rules().tables(),
        if tags.is_empty() { EffectMask::NONE } else { EffectMask::IMMUNITY },
    );
    let held = state.held_with(index, mask, 0).map(|(_, instance)| instance);
    held.filter(|it| {
        it.is_active() && rules.any_tag_matches(&rules.effects[it.effect].immune_to, tags)
    })
}

#[inline(always)]
pub(crate) fn is_immune(sim: &Sim<'_>, entity: Entity, tags: &[TagId]) -> bool {
    !tags.is_empty()
        && sim.state().mask(entity.index()).overlaps(EffectMask::IMMUNITY)
        && has_immunity(sim.state(), entity, tags)
}

fn has_immunity(state: &State, entity: Entity, tags: &[TagId]) -> bool {
    immunities(state, entity.index(), tags).next().is_some() && state.exists(entity)
}

pub(crate) fn reject(
    sim: &mut Sim<'_>,
    recipient: Entity,
    name: Option<Subject>,
    reason: Reason,
    context: &Context,
) {
    let event = Event::new(EventKind::Rejected, Some(recipient), context.source).because(reason);
    listeners::emit(sim, Event { name, ..event }, &context.origin);
}
