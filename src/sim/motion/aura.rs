//! Auras: holding an effect on whoever qualifies.

use alloc::vec::Vec;

use crate::rules::tables::{Effect, Traits};
use crate::sim::Sim;
use crate::sim::query::{Found, Query, Search, Side};
use crate::sim::step::{Application, Holding};
use crate::state::State;
use crate::state::rows::{Holder, Instance};
use crate::vocabulary::{EffectId, Entity, Reason};

/// One aura covering one entity. These sort by recipient and effect, and then oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::sim) struct Claim {
    recipient: Entity,
    effect: EffectId,
    age: u64,
    carrier: Entity,
    serial: u32,
    /// Whether the recipient has its instance already.
    is_held: bool,
}

impl Sim<'_> {
    pub(super) fn project_auras(&mut self) {
        if self.state().projecting().is_empty() && self.state().covered().is_empty() {
            return;
        }
        let mut claims = core::mem::take(&mut self.work.spare.claims);
        self.with_found(|sim, found| sim.query().list_claims(&mut claims, found));
        keep_oldest(&mut claims);
        self.end_all_unclaimed(&mut claims);
        for claim in claims.drain(..).filter(|claim| !claim.is_held) {
            self.hold_claim(claim);
        }
        self.work.spare.claims = claims;
    }

    /// Walks the covered entities and the sorted claims side by side.
    fn end_all_unclaimed(&mut self, mut claims: &mut [Claim]) {
        let mut cursor = self.state().cursor();
        let read = |state: &State, batch: &[u32]| {
            state.read_instances_ahead(batch, |index| state.held_by_auras(index).next());
        };
        while let Some(index) = cursor
            .next(|from| self.state().covered().next_from(from), |batch| read(self.state(), batch))
        {
            let before = claims.iter().take_while(|it| it.recipient.index() < index).count();
            claims = &mut claims[before..];
            let own = claims.iter().take_while(|it| it.recipient.index() == index).count();
            self.end_unclaimed(index, &mut claims[..own]);
        }
    }

    /// `claims` are this entity's. Marks those whose instance it has already.
    fn end_unclaimed(&mut self, index: u32, claims: &mut [Claim]) {
        let mut loses_any = false;
        for held in self.state().held_by_auras(index) {
            match claims.iter_mut().find(|claim| claim.holds(held)) {
                Some(claim) => claim.is_held = true,
                None => loses_any = true,
            }
        }
        if let Some(entity) = self.state().entity_at(index).filter(|_| loses_any) {
            self.end_each(entity, Reason::Removed, |held: &Instance, _: &Effect| {
                held.is_held_by_aura() && !claims.iter().any(|claim| claim.holds(held))
            });
        }
        if claims.is_empty() {
            self.view.state.uncover(index);
        }
    }

    fn hold_claim(&mut self, claim: Claim) -> Option<()> {
        let state = self.state();
        state.index_of(claim.recipient)?;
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
        let auras = |index| state.held_with(index, Traits::AURA, 0).map(|(_, held)| held);
        let read = |batch: &[u32]| state.read_instances_ahead(batch, |index| auras(index).next());
        let mut cursor = state.cursor();
        while let Some(index) = cursor.next(|from| state.projecting().next_from(from), read) {
            let Some(carrier) = state.entity_at(index).filter(|&it| state.is_alive(it)) else {
                continue;
            };
            for instance in auras(index).filter(|held| held.is_active()) {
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
                claims.push(Claim { recipient, effect, age, carrier, serial, is_held: false });
            }
        }
    }
}
