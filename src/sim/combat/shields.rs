//! Shields.

use super::trace;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::EffectMask;
use crate::sim::listeners::PendingHit;
use crate::sim::step::Step;
use crate::sim::{Sim, effects};
use crate::state::rows::Instance;
use crate::state::{Slot, State};
use crate::vocabulary::{DamageId, Entity, Reason};

/// The next active shield against this kind of damage, after the one with the serial `after`.
fn next_shield(
    state: &State,
    index: u32,
    kind: Option<DamageId>,
    after: u32,
) -> Option<(Slot, &Instance)> {
    state.held_with(index, EffectMask::SHIELD, after).find(|(_, instance)| {
        let types = state.rules().tables().effects[instance.effect]
            .absorb
            .as_ref()
            .map_or(&[][..], |absorb| &absorb.types);
        instance.is_active() && (types.is_empty() || kind.is_some_and(|kind| types.contains(&kind)))
    })
}

/// Gives what gets through.
pub(super) fn absorb(
    sim: &mut Sim<'_>,
    pending: &PendingHit,
    mut rest: Num,
    kind: Option<DamageId>,
) -> Num {
    let mut after = 0;
    while rest > Num::ZERO
        && let Some((slot, shield)) =
            next_shield(sim.state(), pending.recipient.index(), kind, after)
    {
        let (effect, held) = (shield.effect, shield.extras.shield);
        let soaked = held.min(rest);
        (after, rest) = (shield.serial, (rest - soaked).settled());
        sim.view.state.update_instance(slot, |shield| {
            shield.extras.edit().shield = (held - soaked).settled()
        });
        trace::note_in_trace(sim, pending, |hit| hit.shields.push((effect, soaked)));
    }
    rest
}

pub(super) fn end_spent_shields(
    step: &mut Step<'_, '_>,
    carrier: Entity,
    kind: Option<DamageId>,
    cause: &Origin,
) {
    let mut after = 0;
    while let Some((slot, shield)) = next_shield(step.state(), carrier.index(), kind, after) {
        after = shield.serial;
        if shield.extras.shield <= Num::ZERO {
            let (effect, context) = (shield.effect, shield.ending_context(carrier, Some(cause)));
            effects::end_within_step(step, slot, effect, Reason::Spent, &context);
        }
    }
}
