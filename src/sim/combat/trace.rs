//! How a hit came to its amount, for tooltips and tools.

use super::HitAmount;
use crate::num::Num;
use crate::sim::Sim;
use crate::sim::listeners::{InterceptMatch, PendingHit};
use crate::state::rows::Context;
use crate::vocabulary::{AbilityId, DamageId, EffectId, Entity, Reason};
use alloc::vec::Vec;

/// One piece of damage, stage by stage. See [`World::trace_hits`](crate::World::trace_hits).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Hit {
    /// Who dealt it.
    pub source: Option<Entity>,
    /// Whom it was meant for. An intercept may have redirected it.
    pub target: Entity,
    /// Its damage type.
    pub kind: Option<DamageId>,
    /// The ability that it descends from.
    pub ability: Option<AbilityId>,
    /// The effect whose action it was.
    pub effect: Option<EffectId>,
    /// What the action's formula gave.
    pub rolled: Num,
    /// The source's intercepts that converted or changed it, in order. Each part of a hit that was
    /// split is a `Hit` of its own.
    pub outgoing: Vec<HitIntercept>,
    /// Whether it was critical.
    pub crit: bool,
    /// What the damage type's `amount` made of it.
    pub mitigated: Num,
    /// The intercepts that stepped in, in order.
    pub intercepts: Vec<HitIntercept>,
    /// Each shield's effect, and what it soaked.
    pub shields: Vec<(EffectId, Num)>,
    /// What the attribute lost.
    pub lost: Num,
    /// The damage beyond what there was to lose.
    pub overkill: Num,
    /// Why it was turned away, if it was.
    pub rejected: Option<Reason>,
}

/// What one intercept did to a [`Hit`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HitIntercept {
    /// Its effect, unless it is one of the game's.
    pub effect: Option<EffectId>,
    /// Who carries it.
    pub carrier: Entity,
    /// The amount before it.
    pub before: Num,
    /// The amount after it.
    pub after: Num,
    /// Whether it blocked the hit.
    pub blocked: bool,
    /// Whom it passed the hit to.
    pub redirected_to: Option<Entity>,
}

#[inline]
pub(super) fn begin_trace(
    sim: &mut Sim<'_>,
    pending: &mut PendingHit,
    HitAmount { kind, effect, .. }: HitAmount,
    context: &Context,
) {
    let Some(hits) = &mut sim.scratch.trace.0 else { return };
    pending.trace = Some(hits.len());
    hits.push(Hit {
        source: context.source,
        target: pending.recipient,
        kind,
        ability: context.origin.ability,
        effect,
        rolled: pending.amount.settled(),
        outgoing: Vec::new(),
        crit: false,
        mitigated: pending.amount.settled(),
        intercepts: Vec::new(),
        shields: Vec::new(),
        lost: Num::ZERO,
        overkill: Num::ZERO,
        rejected: None,
    });
}

#[inline]
pub(super) fn note_in_trace(sim: &mut Sim<'_>, pending: &PendingHit, note: impl FnOnce(&mut Hit)) {
    if let Some(hit) = pending.trace.and_then(|at| sim.scratch.trace.0.as_mut()?.get_mut(at)) {
        note(hit);
    }
}

pub(crate) fn trace_intercept(
    sim: &mut Sim<'_>,
    pending: &PendingHit,
    firing: &InterceptMatch<'_>,
    redirected_to: Option<Entity>,
) {
    note_in_trace(sim, pending, |hit| {
        hit.intercepts.push(HitIntercept {
            redirected_to,
            ..HitIntercept::of(firing, pending.amount, firing.amount)
        });
    });
}

impl HitIntercept {
    pub(super) fn of(firing: &InterceptMatch<'_>, before: Num, after: Num) -> Self {
        Self {
            effect: firing.listener_match.instance.map(|(_, effect)| effect),
            carrier: firing.listener_match.carrier,
            before: before.settled(),
            after: after.settled(),
            blocked: firing.intercept.block,
            redirected_to: None,
        }
    }
}

/// The last tick's hits, while they are being traced.
#[derive(Clone, Debug, Default)]
pub(crate) struct Trace(Option<Vec<Hit>>);

impl Trace {
    pub(crate) fn switch(&mut self, on: bool) {
        self.0 = on.then(Vec::new);
    }

    #[inline]
    pub(crate) fn hits(&self) -> Option<&[Hit]> {
        self.0.as_deref()
    }

    pub(crate) fn clear(&mut self) {
        self.0.iter_mut().for_each(Vec::clear);
    }
}
