//! How a hit came to its amount, for tooltips and tools.

use alloc::vec::Vec;

use super::Passage;
use crate::num::Num;
use crate::sim::Sim;
use crate::sim::query::Firing;
use crate::state::rows::Context;
use crate::vocabulary::{AbilityId, DamageId, EffectId, Entity, Reason};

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
    /// What the action's formula gave.
    pub rolled: Num,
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

impl Sim<'_> {
    #[inline]
    pub(super) fn begin_trace(
        &mut self,
        passage: &mut Passage,
        kind: Option<DamageId>,
        context: &Context,
    ) {
        let Some(hits) = &mut self.work.hits else { return };
        passage.trace = Some(hits.len());
        hits.push(Hit {
            source: context.source,
            target: passage.recipient,
            kind,
            ability: context.origin.ability,
            rolled: passage.amount.settled(),
            crit: false,
            mitigated: passage.amount.settled(),
            intercepts: Vec::new(),
            shields: Vec::new(),
            lost: Num::ZERO,
            overkill: Num::ZERO,
            rejected: None,
        });
    }

    #[inline]
    pub(super) fn trace(&mut self, passage: &Passage, note: impl FnOnce(&mut Hit)) {
        if let Some(hit) = passage.trace.and_then(|at| self.work.hits.as_mut()?.get_mut(at)) {
            note(hit);
        }
    }

    pub(super) fn trace_intercept(
        &mut self,
        passage: &Passage,
        firing: &Firing<'_>,
        redirected_to: Option<Entity>,
    ) {
        self.trace(passage, |hit| {
            hit.intercepts.push(HitIntercept {
                effect: firing.listening.instance.map(|(_, effect)| effect),
                carrier: passage.recipient,
                before: passage.amount.settled(),
                after: firing.amount.settled(),
                blocked: firing.intercept.block,
                redirected_to,
            });
        });
    }
}
