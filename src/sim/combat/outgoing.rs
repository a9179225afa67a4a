//! The source's side of a hit or a heal: conversions, then increases, then amounts.

use alloc::vec::Vec;

use super::{HitAmount, HitIntercept};
use crate::codec::InlineList;
use crate::num::Num;
use crate::rules::tables::{EffectMask, Intercept, InterceptKind};
use crate::sim::Sim;
use crate::sim::listeners::{self, Firings, InterceptMatch, Occurrence};
use crate::sim::query::Query;
use crate::state::rows::{Context, EventNumbers};
use crate::vocabulary::{DamageId, Entity, Subject};

/// What goes on to the recipient as a hit of its own.
pub(super) struct Part {
    pub given: HitAmount,
    pub is_blocked: bool,
    /// What each intercept did to it, while hits are traced.
    pub steps: Vec<HitIntercept>,
}

type Parts = InlineList<Part, 4>;

#[inline]
pub(crate) fn source_intercepts(
    sim: &Sim<'_>,
    kind: InterceptKind,
    source: Option<Entity>,
) -> bool {
    sim.rules.usage.intercepts(kind)
        && source.and_then(|source| sim.state().index_of(source)).is_some_and(|index| {
            (sim.rules.game.mask | sim.state().mask(index)).overlaps(EffectMask::intercepting(kind))
        })
}

/// Every part is worked out before any intercept fires, so that one use covers them all.
#[inline(never)]
pub(super) fn parts(
    sim: &mut Sim<'_>,
    kind: InterceptKind,
    recipient: Entity,
    given: HitAmount,
    context: &Context,
) -> Parts {
    let Some(source) = context.source else { return Parts::new() };
    let is_traced = sim.scratch.trace.hits().is_some();
    let hit = Outgoing { kind, source, recipient, context, is_traced };
    let (query, mut firings) = (&mut sim.query(), Firings::new());
    let given = HitAmount { amount: given.amount.max(Num::ZERO), ..given };
    let (mut parts, is_split) = hit.split(query, given, &mut firings);
    let is_kept = |part: &mut Part| !is_split || part.is_blocked || part.given.amount.is_true();
    parts.retain(is_kept);
    parts.iter_mut().for_each(|part| hit.modify(query, part, &mut firings));
    parts.retain(is_kept);
    listeners::fire_all(sim, &firings);
    listeners::end_used_up(sim, &firings);
    parts
}

struct Outgoing<'c> {
    kind: InterceptKind,
    source: Entity,
    recipient: Entity,
    context: &'c Context,
    is_traced: bool,
}

impl Outgoing<'_> {
    fn find<'r>(
        &self,
        query: &mut Query<'r, '_>,
        given: HitAmount,
        is_wanted: fn(&Intercept) -> bool,
        out: &mut Firings<'r>,
    ) {
        let occurrence = Occurrence {
            other: Some(self.recipient),
            numbers: EventNumbers::of(given.amount),
            ..Occurrence::before(self.source, given.kind.map(Subject::Damage), self.context)
        };
        listeners::matching_intercepts(query, self.kind, &occurrence, is_wanted, out);
    }

    /// What stays comes first, and then each new type by name. Gives whether anything was converted.
    fn split<'r>(
        &self,
        query: &mut Query<'r, '_>,
        whole: HitAmount,
        firings: &mut Firings<'r>,
    ) -> (Parts, bool) {
        self.find(query, whole, |it| it.convert.is_some(), firings);
        let mut shares = InlineList::<(DamageId, Num, usize), 4>::new();
        for (at, firing) in firings.iter().enumerate() {
            let Some(convert) = &firing.intercept.convert else { continue };
            let share = query.number(&convert.share, &firing.listener_match.context);
            shares.extend((share > Num::ZERO).then_some((convert.to, share, at)));
        }
        shares.sort_unstable_by_key(|&(to, _, at)| (to, at));
        let (edition, total) = (&query.rules.edition, shares.iter().map(|it| it.1).sum::<Num>());
        let part_of = |share: Num| edition.scale(whole.amount, share, total.max(Num::ONE));
        let new_part = |kind, amount| Part {
            given: HitAmount { kind, amount, ..whole },
            is_blocked: false,
            steps: Vec::new(),
        };
        let mut parts: Parts = [new_part(whole.kind, whole.amount)].into_iter().collect();
        for into in shares.chunk_by(|a, b| a.0 == b.0).filter(|it| Some(it[0].0) != whole.kind) {
            let mut part = new_part(Some(into[0].0), Num::ZERO);
            for &(_, share, at) in into {
                let (gained, left) =
                    (part.given.amount + part_of(share), parts[0].given.amount - part_of(share));
                self.note(&mut part, &firings[at], gained);
                self.note(&mut parts[0], &firings[at], left.max(Num::ZERO));
            }
            parts.push(part);
        }
        let is_split = parts.len() > 1;
        (parts, is_split)
    }

    fn modify<'r>(&self, query: &mut Query<'r, '_>, part: &mut Part, all: &mut Firings<'r>) {
        let mut firings = Firings::new();
        let modifies =
            |it: &Intercept| it.convert.is_none() || it.increase.is_some() || it.amount.is_some();
        self.find(query, part.given, modifies, &mut firings);
        let (base, mut sum) = (part.given.amount, Num::ZERO);
        for firing in &firings {
            if let Some(increase) =
                query.optional(firing.intercept.increase.as_ref(), &firing.listener_match.context)
            {
                sum += increase;
                self.note(
                    part,
                    firing,
                    query.rules.edition.multiply(base, (Num::ONE + sum).max(Num::ZERO)),
                );
            }
        }
        for firing in firings
            .iter_mut()
            .filter(|it| it.intercept.amount.is_some() || it.intercept.increase.is_none())
        {
            firing.step_in(query, EventNumbers::of(part.given.amount));
            self.note(part, firing, firing.amount);
            part.is_blocked = firing.intercept.block;
        }
        // An intercept that converts fires once for the whole hit, and not for each part.
        firings.retain(|it| {
            it.intercept.convert.is_none() || !all.iter().any(|other| other.is_same_as(it))
        });
        all.append(&mut firings);
    }

    fn note(&self, part: &mut Part, firing: &InterceptMatch<'_>, after: Num) {
        let before = core::mem::replace(&mut part.given.amount, after);
        if self.is_traced {
            part.steps.push(HitIntercept::of(firing, before, after));
        }
    }
}
