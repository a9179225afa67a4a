//! Auras: holding an effect on whoever qualifies.

use alloc::vec::Vec;

use crate::rules::tables::{Effect, Traits};
use crate::state::rows::{Holder, Instance};
use crate::systems::Sim;
use crate::systems::query::{Found, Query, Search, Side};
use crate::systems::step::{Application, Holding};
use crate::vocabulary::{EffectId, Entity, Reason};

/// One aura covering one entity. These sort by recipient and effect, and then oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::systems) struct Claim {
    recipient: Entity,
    effect: EffectId,
    age: u64,
    carrier: Entity,
    serial: u32,
}

impl Sim<'_> {
    pub(super) fn project_auras(&mut self) {
        if self.state().projecting().is_empty() && self.state().covered().is_empty() {
            return;
        }
        let mut claims = core::mem::take(&mut self.work.spare.claims);
        self.with_found(|sim, found| sim.query().list_claims(&mut claims, found));
        keep_oldest(&mut claims);
        let mut from = 0;
        while let Some(index) = self.state().covered().next_from(from) {
            from = index + 1;
            self.end_unclaimed(index, &claims);
        }
        for claim in claims.drain(..) {
            self.hold_claim(claim);
        }
        self.work.spare.claims = claims;
    }

    fn end_unclaimed(&mut self, index: u32, claims: &[Claim]) {
        let claims = &claims[claims.partition_point(|claim| claim.recipient.index() < index)..];
        let claims =
            &claims[..claims.iter().take_while(|claim| claim.recipient.index() == index).count()];
        let unclaimed = |held: &Instance, _: &Effect| {
            held.is_held_by_aura() && !claims.iter().any(|claim| claim.holds(held))
        };
        if let Some(entity) = self.state().entity_at(index) {
            self.end_each(entity, Reason::Removed, unclaimed);
        }
        if claims.is_empty() {
            self.view.state.uncover(index);
        }
    }

    fn hold_claim(&mut self, claim: Claim) -> Option<()> {
        let state = self.state();
        if state
            .held_of(state.index_of(claim.recipient)?, claim.effect)
            .any(|(_, held)| claim.holds(held))
        {
            return None;
        }
        let (_, aura) = state.find_instance(state.index_of(claim.carrier)?, claim.serial)?;
        let mut context = aura.context(claim.carrier);
        context.source = context.source.or(Some(claim.carrier));
        let application =
            Application::of(claim.effect, Holding::By(Holder::Aura { age: claim.age }));
        self.spend_step().then(|| self.apply(claim.recipient, application, &mut context)).map(drop)
    }
}

/// Sorts the claims, and leaves one for each recipient and effect.
fn keep_oldest(claims: &mut Vec<Claim>) {
    claims.sort_unstable();
    claims.dedup_by_key(|claim| (claim.recipient, claim.effect));
}

impl Claim {
    fn holds(&self, instance: &Instance) -> bool {
        instance.effect == self.effect
            && instance.particulars.holder == Some(Holder::Aura { age: self.age })
    }
}

impl Query<'_, '_> {
    fn list_claims(&mut self, claims: &mut Vec<Claim>, found: &mut Vec<Found>) {
        let state = self.state();
        // A crowd in which everyone covers everyone would otherwise take memory by its square.
        let mut room = 1 << 16;
        let carriers = state.projecting().iter().filter_map(|index| state.entity_at(index));
        for carrier in carriers.filter(|&carrier| state.is_alive(carrier)) {
            for (_, instance) in state
                .held_with(carrier.index(), Traits::AURA, 0)
                .filter(|(_, held)| held.is_active())
            {
                found.clear();
                self.list_claims_of(carrier, instance, claims, found);
                if claims.len() > room {
                    keep_oldest(claims);
                    room = room.max(claims.len().saturating_mul(2));
                }
            }
        }
    }

    fn list_claims_of(
        &mut self,
        carrier: Entity,
        instance: &Instance,
        claims: &mut Vec<Claim>,
        found: &mut Vec<Found>,
    ) {
        let Some((aura, centre)) =
            self.rules.effects[instance.effect].aura.as_ref().zip(self.site(carrier))
        else {
            return;
        };
        let context = instance.context(carrier);
        // An aura that has no source, or has lost it, takes its carrier's side.
        let judge =
            instance.source.filter(|&source| self.state().exists(source)).unwrap_or(carrier);
        let (radius, side) =
            (self.optional(aura.radius.as_ref(), &context), Side::of(self.state(), Some(judge)));
        self.gather(&Search { centre, radius, side, relation: aura.relation, dead: false }, found);
        for &Found { entity: recipient, .. } in found.iter() {
            if self.holds_for(aura.when.as_ref(), &context, recipient) {
                let (effect, age, serial) =
                    (aura.effect, instance.particulars.age, instance.serial);
                claims.push(Claim { recipient, effect, age, carrier, serial });
            }
        }
    }
}
