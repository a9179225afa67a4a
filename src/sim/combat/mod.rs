//! Damage, healing and shields.

mod damage;
mod heal;
mod shields;
mod trace;

pub(crate) use damage::deal_damage;
pub(crate) use trace::{Trace, trace_intercept};

pub(crate) use heal::heal;
pub use trace::{Hit, HitIntercept};

use crate::rules::tables::EffectMask;
use crate::sim::{Sim, listeners};
use crate::state::Event;
use crate::state::rows::{Context, Instance};
use crate::vocabulary::{Entity, EventKind, Reason, Subject, TagId};

#[inline]
pub(crate) fn is_immune(sim: &Sim<'_>, entity: Entity, tags: &[TagId]) -> bool {
    let refuses = |instance: &Instance| {
        instance.is_active()
            && sim.rules.any_tag_matches(&sim.rules.effects[instance.effect].immune_to, tags)
    };
    !tags.is_empty()
        && sim.state().exists(entity)
        && sim
            .state()
            .held_with(entity.index(), EffectMask::IMMUNITY, 0)
            .any(|(_, held)| refuses(held))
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
