//! Shields.

use core::cmp::Reverse;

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

/// A shield's place in the order of soaking: highest priority first, and then oldest.
type Rank = (Reverse<Num>, u32);

/// The next active shield against this kind of damage, after the one of rank `after`.
fn next_shield(
    state: &State,
    index: u32,
    kind: Option<DamageId>,
    after: Option<Rank>,
) -> Option<(Rank, Slot, &Instance)> {
    let rules = state.rules().tables();
    let skipped = after.filter(|_| !rules.ranks_shields).map_or(0, |(_, serial)| serial);
    let mut shields =
        state.held_with(index, EffectMask::SHIELD, skipped).filter_map(|(slot, instance)| {
            let absorb = rules.effects[instance.effect].absorb.as_ref()?;
            let soaks =
                absorb.types.is_empty() || kind.is_some_and(|it| absorb.types.contains(&it));
            let rank = (Reverse(instance.shield_priority(absorb)), instance.serial);
            (soaks && instance.is_active() && Some(rank) > after).then_some((rank, slot, instance))
        });
    if rules.ranks_shields { shields.min_by_key(|shield| shield.0) } else { shields.next() }
}

/// Gives what gets through.
pub(super) fn absorb(
    sim: &mut Sim<'_>,
    pending: &PendingHit,
    mut rest: Num,
    kind: Option<DamageId>,
) -> Num {
    let mut after = None;
    while rest > Num::ZERO
        && let Some((rank, slot, shield)) =
            next_shield(sim.state(), pending.recipient.index(), kind, after)
    {
        let (effect, held) = (shield.effect, shield.extras.shield);
        let soaked = held.min(rest);
        (after, rest) = (Some(rank), (rest - soaked).settled());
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
    let mut after = None;
    while let Some((rank, slot, shield)) = next_shield(step.state(), carrier.index(), kind, after) {
        after = Some(rank);
        if shield.extras.shield <= Num::ZERO {
            let (effect, mut context) = (shield.effect, shield.context(carrier));
            step.query().descend_from(&mut context.origin, cause);
            effects::end_within_step(step, slot, effect, Reason::Spent, &context);
        }
    }
}
