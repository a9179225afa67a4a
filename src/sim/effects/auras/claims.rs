//! Which auras cover whom.

use alloc::vec::Vec;
use core::cmp::Reverse;

use crate::formula::Formula;
use crate::host::Site;
use crate::num::Num;
use crate::rules::tables::{Aura, EffectMask, Relation};
use crate::sim::combat;
use crate::sim::query::{Query, Side};
use crate::sim::search::{self, Search};
use crate::space::Exclusions;
use crate::state::Slot;
use crate::state::rows::{Holder, Instance};
use crate::vocabulary::{EffectId, Entity, Team};

/// One aura covering one entity. These sort by recipient and effect, and then best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Claim {
    pub recipient: Entity,
    pub effect: EffectId,
    /// With `by = "source"`, the carrier: it competes with nobody else's.
    pub owner: Option<Entity>,
    priority: Reverse<Num>,
    pub age: u64,
    pub carrier: Entity,
    pub serial: u32,
    /// Whether the recipient has its instance already.
    pub is_held: bool,
}

impl Claim {
    pub(super) fn holds(&self, instance: &Instance) -> bool {
        instance.effect == self.effect
            && instance.extras.holder == Some(Holder::Aura { age: self.age })
    }
}

/// An aura that is in force, with its numbers for this tick.
#[derive(Clone, Copy, Debug)]
pub(super) struct Projection {
    /// Its claim on its own carrier.
    claim: Claim,
    /// The instance that has it.
    slot: Slot,
    pub search: Search,
}

/// Gives `visit` each aura that the entity at `index` projects.
pub(super) fn each_projection<'r, 's>(
    query: &mut Query<'r, 's>,
    index: u32,
    mut visit: impl FnMut(&mut Query<'r, 's>, Projection),
) {
    let state = query.state();
    let Some(carrier) = state.entity_at(index).filter(|&it| state.is_alive(it)) else { return };
    let centre = Site { entity: Some(carrier), position: state.body(index).position };
    for (slot, held) in state.held_with(index, EffectMask::AURA, 0).filter(|it| it.1.is_active()) {
        let Some(aura) = &query.rules.effects[held.effect].aura else { continue };
        let mut number = |formula: &Formula| {
            formula.constant().unwrap_or_else(|| query.number(formula, &held.context(carrier)))
        };
        let (radius, priority) =
            (aura.radius.as_ref().map(&mut number), Reverse(number(&aura.priority).settled()));
        // An aura that has no source, or has lost it, takes its carrier's side.
        let judge = held.source.filter(|&source| state.exists(source)).unwrap_or(carrier);
        let search = Search::around(centre, radius, Side::of(state, Some(judge)), aura.relation);
        let claim = Claim {
            recipient: carrier,
            effect: aura.effect,
            owner: aura.by_source.then_some(carrier),
            priority,
            age: held.extras.age,
            carrier,
            serial: held.serial,
            is_held: false,
        };
        visit(query, Projection { claim, slot, search });
    }
}

impl Projection {
    fn definition<'r, 's>(&self, query: &Query<'r, 's>) -> Option<(&'r Aura, &'s Instance)> {
        let held = query.state().instance(self.slot)?;
        Some((query.rules.effects[held.effect].aura.as_ref()?, held))
    }

    /// Adds its claims on those of `found` who pass the rest. Its search has found them.
    #[inline]
    pub(super) fn claim_all(
        &self,
        query: &mut Query<'_, '_>,
        found: &[Entity],
        claims: &mut Vec<Claim>,
    ) {
        let Some((aura, held)) = self.definition(query).filter(|_| !found.is_empty()) else {
            return;
        };
        let mut condition = aura.when.as_ref().map(|when| (when, held.context(self.claim.carrier)));
        for &recipient in found {
            let passes = condition.as_mut().is_none_or(|(when, context)| {
                context.aim_at(recipient);
                query.number(when, context).is_true()
            });
            if passes && !is_immune_to_aura(query, recipient, aura.effect) {
                claims.push(Claim { recipient, ..self.claim });
            }
        }
    }
}

/// An effect that makes its carrier immune to itself would otherwise come and go on every tick.
fn is_immune_to_aura(query: &Query<'_, '_>, recipient: Entity, effect: EffectId) -> bool {
    if !query.rules.edition.immunity_ends_auras {
        return false;
    }
    let mut immunities =
        combat::immunities(query.state(), recipient.index(), &query.rules.effects[effect].tags);
    immunities.any(|held| held.effect != effect)
}

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    projections: Vec<Projection>,
    found: Vec<Entity>,
    claimed: Exclusions,
    /// For each relation and team that an aura has covered the whole world for, whom it was
    /// judged from.
    swept: Vec<((Relation, Team), Option<Entity>)>,
}

/// Lists the best claim for each recipient and effect, in order.
///
/// The best aura of each effect goes first, and the rest skip whom it has claimed. So a crowd in
/// which everyone covers everyone costs no more than one aura does.
pub(super) fn list_all(query: &mut Query<'_, '_>, scratch: &mut Scratch, claims: &mut Vec<Claim>) {
    let state = query.state();
    let first = |index| state.held_with(index, EffectMask::AURA, 0).next().map(|(_, held)| held);
    let mut cursor = state.cursor();
    while let Some(index) = cursor.next(
        |from| state.projecting().next_from(from),
        |batch| state.prefetch_instances(batch, first),
    ) {
        each_projection(query, index, |_, projection| scratch.projections.push(projection));
    }
    let mut projections = core::mem::take(&mut scratch.projections);
    projections.sort_unstable_by_key(|it| {
        (
            it.claim.effect,
            it.claim.owner,
            it.claim.priority,
            it.claim.age,
            it.claim.carrier,
            it.claim.serial,
        )
    });
    for of_one_effect in projections
        .chunk_by(|a, b| (a.claim.effect, a.claim.owner) == (b.claim.effect, b.claim.owner))
    {
        scratch.claimed.clear();
        scratch.swept.clear();
        let judged_alike = are_judged_alike(query, of_one_effect);
        for projection in of_one_effect {
            scratch.add_claims(query, projection, judged_alike, claims);
        }
    }
    projections.clear();
    scratch.projections = projections;
    claims.sort_unstable_by_key(|claim| (claim.recipient.index(), claim.effect, claim.owner));
}

/// Whether one who fails the `when` of any of these fails them all, so that none need ask again.
fn are_judged_alike(query: &Query<'_, '_>, projections: &[Projection]) -> bool {
    let condition = |it: &Projection| it.definition(query).and_then(|(aura, _)| aura.when.as_ref());
    let first = projections.first().and_then(condition);
    first.is_none_or(Formula::reads_only_the_target)
        && projections.iter().all(|it| condition(it) == first)
}

impl Scratch {
    fn add_claims(
        &mut self,
        query: &mut Query<'_, '_>,
        projection: &Projection,
        judged_alike: bool,
        claims: &mut Vec<Claim>,
    ) {
        let (state, search) = (query.state(), &projection.search);
        let exceptions =
            self.note_sweep(query, projection).map(|earlier| [earlier, search.side.entity]);
        let everyone = exceptions.is_none().then(|| state.unplaced().iter()).into_iter().flatten();
        let unplaced = exceptions
            .into_iter()
            .flatten()
            .flatten()
            .map(Entity::index)
            .filter(|&it| state.unplaced().contains(it));
        search::each_found(query, search, &self.claimed, everyone.chain(unplaced), |entity, _| {
            self.found.push(entity)
        });
        let earlier = claims.len();
        projection.claim_all(query, &self.found, claims);
        if !judged_alike {
            self.found.clear();
            self.found.extend(claims[earlier..].iter().map(|claim| claim.recipient));
        }
        let settled = self.found.drain(..).map(Entity::index);
        self.claimed.prune(state.spatial_index(false, true), settled);
    }

    /// If an earlier aura covered the whole world in the same way, gives whom it was judged from.
    /// The two can differ only on that one and on this one's own.
    fn note_sweep(
        &mut self,
        query: &Query<'_, '_>,
        projection: &Projection,
    ) -> Option<Option<Entity>> {
        let Search { radius, side, relation, .. } = projection.search;
        radius.is_none().then_some(())?;
        let earlier =
            self.swept.iter().find(|sweep| sweep.0 == (relation, side.team)).map(|sweep| sweep.1);
        if earlier.is_none() && projection.definition(query)?.0.when.is_none() {
            self.swept.push(((relation, side.team), side.entity));
        }
        earlier
    }
}
