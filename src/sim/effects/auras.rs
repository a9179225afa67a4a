//! Auras: ownership an effect on whoever qualifies.

use super::apply::{Application, Ownership};
use super::{apply, end};
use crate::num::Num;
use crate::rules::tables::{Effect, EffectMask};
use crate::sim::query::{Query, Side};
use crate::sim::search::{Candidate, Search};
use crate::sim::{Sim, budget, combat, search, step};
use crate::state::State;
use crate::state::rows::{Holder, Instance};
use crate::vocabulary::{EffectId, Entity, Reason};
use alloc::vec::Vec;
use core::cmp::Reverse;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    claims: Vec<Coverage>,
}

/// One aura covering one entity. These sort by recipient and effect, and then best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Coverage {
    recipient: Entity,
    effect: EffectId,
    priority: Reverse<Num>,
    age: u64,
    carrier: Entity,
    serial: u32,
    /// Whether the recipient has its instance already.
    is_held: bool,
}

pub(crate) fn update_auras(sim: &mut Sim<'_>) {
    if sim.state().projecting().is_empty() && sim.state().covered().is_empty() {
        return;
    }
    let mut claims = core::mem::take(&mut sim.scratch.effects.auras.claims);
    search::with_found(sim, |sim, found| list_claims(&mut sim.query(), &mut claims, found));
    keep_best(&mut claims);
    end_all_unclaimed(sim, &mut claims);
    for claim in claims.drain(..).filter(|claim| !claim.is_held) {
        hold_claim(sim, claim);
    }
    step::resume_clamping(sim);
    sim.scratch.effects.auras.claims = claims;
}

/// Walks the covered entities and the sorted claims side by side.
fn end_all_unclaimed(sim: &mut Sim<'_>, mut claims: &mut [Coverage]) {
    let mut cursor = sim.state().cursor();
    let read = |state: &State, batch: &[u32]| {
        state.prefetch_instances(batch, |index| state.held_by_auras(index).next());
    };
    while let Some(index) =
        cursor.next(|from| sim.state().covered().next_from(from), |batch| read(sim.state(), batch))
    {
        let before = claims.iter().take_while(|it| it.recipient.index() < index).count();
        claims = &mut claims[before..];
        let own = claims.iter().take_while(|it| it.recipient.index() == index).count();
        end_unclaimed(sim, index, &mut claims[..own]);
    }
}

/// `claims` are this entity's. Marks those whose instance it has already.
fn end_unclaimed(sim: &mut Sim<'_>, index: u32, claims: &mut [Coverage]) {
    let mut loses_any = false;
    for held in sim.state().held_by_auras(index) {
        match claims.iter_mut().find(|claim| claim.holds(held)) {
            Some(claim) => claim.is_held = true,
            None => loses_any = true,
        }
    }
    if let Some(entity) = sim.state().entity_at(index).filter(|_| loses_any) {
        let is_handed_over = |held: &Instance| {
            claims.iter().any(|claim| claim.effect == held.effect && !claim.is_held)
        };
        if sim.view.corrections.unclamped_aura_handover
            && sim.state().held_by_auras(index).any(is_handed_over)
        {
            step::suspend_clamping(sim, entity);
        }
        end::end_each(sim, entity, Reason::Removed, |held: &Instance, _: &Effect| {
            held.is_held_by_aura() && !claims.iter().any(|claim| claim.holds(held))
        });
    }
    if claims.is_empty() {
        sim.view.state.uncover(index);
    }
}

fn hold_claim(sim: &mut Sim<'_>, claim: Coverage) -> Option<()> {
    let state = sim.state();
    state.index_of(claim.recipient)?;
    let (_, aura) = state.find_instance(state.index_of(claim.carrier)?, claim.serial)?;
    let mut context = aura.context(claim.carrier);
    context.source = context.source.or(Some(claim.carrier));
    let application = Application::of(claim.effect, Ownership::By(Holder::Aura { age: claim.age }));
    budget::spend_step(sim)
        .then(|| apply::apply_effect(sim, claim.recipient, application, &mut context))
        .map(drop)
}

/// Sorts the claims, and leaves one for each recipient and effect.
fn keep_best(claims: &mut Vec<Coverage>) {
    claims.sort_unstable();
    claims.dedup_by_key(|claim| (claim.recipient, claim.effect));
}

impl Coverage {
    fn holds(&self, instance: &Instance) -> bool {
        instance.effect == self.effect
            && instance.extras.holder == Some(Holder::Aura { age: self.age })
    }
}

fn list_claims(query: &mut Query<'_, '_>, claims: &mut Vec<Coverage>, found: &mut Vec<Candidate>) {
    let state = query.state();
    // A crowd in which everyone covers everyone would otherwise take memory by its square.
    let mut room = 1 << 16;
    let auras = |index| state.held_with(index, EffectMask::AURA, 0).map(|(_, held)| held);
    let read = |batch: &[u32]| state.prefetch_instances(batch, |index| auras(index).next());
    let mut cursor = state.cursor();
    while let Some(index) = cursor.next(|from| state.projecting().next_from(from), read) {
        let Some(carrier) = state.entity_at(index).filter(|&it| state.is_alive(it)) else {
            continue;
        };
        for instance in auras(index).filter(|held| held.is_active()) {
            found.clear();
            list_claims_of(query, carrier, instance, claims, found);
            if claims.len() > room {
                keep_best(claims);
                room = room.max(claims.len().saturating_mul(2));
            }
        }
    }
}

fn list_claims_of(
    query: &mut Query<'_, '_>,
    carrier: Entity,
    instance: &Instance,
    claims: &mut Vec<Coverage>,
    found: &mut Vec<Candidate>,
) {
    let Some((aura, centre)) =
        query.rules.effects[instance.effect].aura.as_ref().zip(query.site(carrier))
    else {
        return;
    };
    let context = instance.context(carrier);
    // An aura that has no source, or has lost it, takes its carrier's side.
    let judge = instance.source.filter(|&source| query.state().exists(source)).unwrap_or(carrier);
    let (radius, side) =
        (query.optional(aura.radius.as_ref(), &context), Side::of(query.state(), Some(judge)));
    let priority = Reverse(query.number(&aura.priority, &context).settled());
    search::gather(
        query,
        &Search { centre, radius, side, relation: aura.relation, dead: false },
        found,
    );
    for &Candidate { entity: recipient, .. } in found.iter() {
        if query.holds_for(aura.when.as_ref(), &context, recipient)
            && !shakes_off(query, recipient, aura.effect)
        {
            let (effect, age, serial) = (aura.effect, instance.extras.age, instance.serial);
            claims.push(Coverage {
                recipient,
                effect,
                priority,
                age,
                carrier,
                serial,
                is_held: false,
            });
        }
    }
}

/// An effect that makes its carrier immune to itself would otherwise come and go on every tick.
fn shakes_off(query: &Query<'_, '_>, recipient: Entity, effect: EffectId) -> bool {
    let mut immunities =
        combat::immunities(query.state(), recipient.index(), &query.rules.effects[effect].tags);
    query.rules.edition.immunity_ends_auras && immunities.any(|held| held.effect != effect)
}
