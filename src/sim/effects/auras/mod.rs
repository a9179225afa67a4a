//! Auras: holding an effect on whoever qualifies.
//!
//! Each motion phase lists the claims that auras make, for the whole world or only around what has
//! changed, and then ends and applies instances to match.

mod changes;
mod claims;

use crate::rules::tables::Effect;
use crate::sim::effects::apply::{Application, Ownership};
use crate::sim::{Sim, budget, effects, step, turns};
use crate::state::rows::{Holder, Instance};
use crate::state::{IndexSet, State};
use crate::vocabulary::Reason;
use alloc::vec::Vec;
use claims::Claim;

#[derive(Clone, Debug, Default)]
pub(in crate::sim) struct Scratch {
    claims: Vec<Claim>,
    everywhere: claims::Scratch,
    nearby: changes::Tracker,
}

pub(crate) fn update_auras(sim: &mut Sim<'_>) {
    if sim.state().projecting().is_empty() && sim.state().covered().is_empty() {
        return;
    }
    let mut scratch = core::mem::take(&mut sim.scratch.effects.auras);
    let claims = &mut scratch.claims;
    let recipients = scratch.nearby.list_claims(&mut sim.query(), claims);
    if recipients.is_none() {
        claims::list_all(&mut sim.query(), &mut scratch.everywhere, claims);
    }
    sim.view.state.forget_aura_changes();
    claims.dedup_by_key(|claim| (claim.recipient, claim.effect, claim.owner));
    end_all_unclaimed(sim, recipients, claims);
    claims.retain(|claim| !claim.is_held);
    turns::sort_by_team(sim, claims, |claim| claim.recipient.index());
    for claim in claims.drain(..) {
        // One that is turned away is tried again on each tick.
        sim.view.state.revisit_auras(claim.recipient.index());
        hold_claim(sim, claim);
    }
    step::resume_clamping(sim);
    sim.scratch.effects.auras = scratch;
}

/// Walks the recipients, or else all who are covered, and the sorted claims side by side.
fn end_all_unclaimed(sim: &mut Sim<'_>, recipients: Option<&IndexSet>, mut claims: &mut [Claim]) {
    let mut cursor = sim.state().cursor();
    let prefetch = |state: &State, batch: &[u32]| {
        state.prefetch_instances(batch, |index| state.held_by_auras(index).next());
    };
    while let Some(index) = cursor.next(
        |from| recipients.unwrap_or(sim.state().covered()).next_from(from),
        |batch| prefetch(sim.state(), batch),
    ) {
        let before = claims.iter().take_while(|it| it.recipient.index() < index).count();
        claims = &mut claims[before..];
        let own = claims.iter().take_while(|it| it.recipient.index() == index).count();
        end_unclaimed(sim, index, &mut claims[..own]);
    }
}

/// `claims` are this entity's. Marks those whose instance it has already.
fn end_unclaimed(sim: &mut Sim<'_>, index: u32, claims: &mut [Claim]) {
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
        effects::end_each(sim, entity, Reason::Removed, |held: &Instance, _: &Effect| {
            held.is_held_by_aura() && !claims.iter().any(|claim| claim.holds(held))
        });
    }
    if claims.is_empty() {
        sim.view.state.uncover(index);
    }
}

fn hold_claim(sim: &mut Sim<'_>, claim: Claim) -> Option<()> {
    let state = sim.state();
    state.index_of(claim.recipient)?;
    let (_, aura) = state.find_instance(state.index_of(claim.carrier)?, claim.serial)?;
    let mut context = aura.context(claim.carrier);
    context.source = claim.owner.or(context.source).or(Some(claim.carrier));
    let application = Application::of(claim.effect, Ownership::By(Holder::Aura { age: claim.age }));
    budget::spend_step(sim)
        .then(|| effects::apply_effect(sim, claim.recipient, application, &mut context))
        .map(drop)
}
