//! Which triggers and intercepts answer to something that happens.

use alloc::vec::Vec;

use super::Query;
use crate::codec::SmallList;
use crate::command::Origin;
use crate::num::{Num, Point};
use crate::rules::tables::{Filter, Intercept, InterceptKind, Traits};
use crate::state::rows::{Context, EventNumbers, Instance, Rest};
use crate::vocabulary::{AttributeId, EffectId, Entity, Reasons, Subject};

/// An event, or something about to happen, as its carrier's listeners see it.
#[derive(Clone, Copy, Debug)]
pub(in crate::sim) struct Occurrence<'o> {
    pub carrier: Entity,
    pub other: Option<Entity>,
    pub subject: Option<Subject>,
    /// A cost's attribute, which names it as well as its ability does.
    pub attribute: Option<AttributeId>,
    pub reasons: Reasons,
    pub numbers: EventNumbers,
    pub point: Option<Point>,
    pub origin: &'o Origin,
}

impl<'o> Occurrence<'o> {
    /// Something that `context`'s source is about to do to `carrier`.
    pub(in crate::sim) fn before(
        carrier: Entity,
        subject: Option<Subject>,
        context: &'o Context,
    ) -> Self {
        Self {
            carrier,
            other: context.source,
            subject,
            attribute: None,
            reasons: Reasons::NONE,
            numbers: EventNumbers::default(),
            point: context.point,
            origin: &context.origin,
        }
    }

    /// Something about the caster's own cast, whose other party is its first target.
    pub(in crate::sim) fn of_cast(caster: Entity, context: &'o Context) -> Self {
        let subject = context.origin.ability.map(Subject::Ability);
        Self { other: context.target, ..Self::before(caster, subject, context) }
    }
}

/// A trigger or an intercept whose filters have passed.
#[derive(Clone, Debug)]
pub(in crate::sim) struct Listening<'r> {
    pub filter: &'r Filter,
    pub carrier: Entity,
    /// The serial and effect of its instance, unless it is one of the game's.
    pub instance: Option<(u32, EffectId)>,
    pub context: Context,
}

/// What one intercept makes of an occurrence.
#[derive(Clone, Debug)]
pub(in crate::sim) struct Firing<'r> {
    pub intercept: &'r Intercept,
    pub listening: Listening<'r>,
    /// The amount after it, which is 0 if it blocks.
    pub amount: Num,
}

/// How far a walk over an entity's listeners has got. It survives changes to the instances.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::sim) struct Cursor {
    /// 0 while among the game's.
    serial: u32,
    next: usize,
}

impl Cursor {
    pub(in crate::sim) const PAST_THE_GAMES: Self = Self { serial: 0, next: usize::MAX };
}

impl<'r> Query<'r, '_> {
    /// The next listener, of the lists that `listeners` picks out, that passes its filters.
    pub(in crate::sim) fn next_listener<T>(
        &mut self,
        occurrence: &Occurrence<'_>,
        traits: Traits,
        cursor: &mut Cursor,
        listeners: impl Fn(Option<EffectId>) -> &'r [T],
        filter_of: impl Fn(&'r T) -> Option<&'r Filter>,
    ) -> Option<(&'r T, Listening<'r>)> {
        let state = self.state();
        let held = state.held_with(
            state.index_of(occurrence.carrier)?,
            traits,
            cursor.serial.saturating_sub(1),
        );
        let instances = held.map(|(_, instance)| instance).filter(|instance| instance.is_active());
        for instance in (cursor.serial == 0).then_some(None).into_iter().chain(instances.map(Some))
        {
            let serial = instance.map_or(0, |instance| instance.serial);
            let first = if serial == cursor.serial { cursor.next } else { 0 };
            for (at, listener) in
                listeners(instance.map(|held| held.effect)).iter().enumerate().skip(first)
            {
                if let Some(listening) =
                    filter_of(listener).and_then(|filter| self.listen(filter, instance, occurrence))
                {
                    *cursor = Cursor { serial, next: at + 1 };
                    return Some((listener, listening));
                }
            }
        }
        None
    }

    fn listen(
        &mut self,
        filter: &'r Filter,
        instance: Option<&Instance>,
        occurrence: &Occurrence<'_>,
    ) -> Option<Listening<'r>> {
        let carrier = occurrence.carrier;
        let descent = &occurrence.origin.lineage.descent;
        let descends = descent.contains(&filter.id);
        if (descends && !filter.recursive)
            || !self.matches(filter, occurrence)
            || self.rests(filter, carrier, instance)
        {
            return None;
        }
        let mut context = instance
            .map_or_else(|| Context::of(carrier, Origin::default()), |held| held.context(carrier));
        (context.other, context.event, context.point) =
            (occurrence.other, occurrence.numbers, occurrence.point);
        if !self.holds(filter.when.as_ref(), &context) {
            return None;
        }
        let descent: SmallList<_> =
            descent.iter().copied().chain((!descends).then_some(filter.id)).collect();
        context.origin.lineage.set_descent(descent);
        Some(Listening {
            filter,
            carrier,
            instance: instance.map(|held| (held.serial, held.effect)),
            context,
        })
    }

    fn matches(&self, filter: &Filter, occurrence: &Occurrence<'_>) -> bool {
        let rules = self.rules;
        let is_named = |&name: &Subject| match (name, occurrence.subject) {
            (Subject::Tag(wanted), Some(Subject::Tag(tag))) => rules.tag_matches(wanted, tag),
            _ => {
                Some(name) == occurrence.subject
                    || Some(name) == occurrence.attribute.map(Subject::Attribute)
            }
        };
        let has_tags = |wanted: &[_], subject: Option<Subject>| {
            wanted.is_empty()
                || subject.is_some_and(|subject| match subject {
                    Subject::Tag(tag) => rules.any_tag_matches(wanted, &[tag]),
                    _ => rules.any_tag_matches(wanted, rules.tags_of(subject)),
                })
        };
        let ability = occurrence.origin.ability;
        (filter.names.is_empty() || filter.names.iter().any(is_named))
            && has_tags(&filter.tags, occurrence.subject)
            && (filter.abilities.is_empty()
                || ability.is_some_and(|id| filter.abilities.contains(&id)))
            && has_tags(&filter.ability_tags, ability.map(Subject::Ability))
            && (filter.reasons.is_empty() || filter.reasons.overlaps(occurrence.reasons))
    }

    fn rests(&self, filter: &Filter, carrier: Entity, instance: Option<&Instance>) -> bool {
        let until = match instance {
            _ if filter.min_interval.is_none() => None,
            Some(held) => {
                held.particulars.rests.iter().find(|rest| rest.0 == filter.id).map(|rest| rest.1)
            }
            None => self.state().get::<Rest>((carrier.index(), filter.id)).map(|rest| rest.until),
        };
        until.is_some_and(|until| until > self.now)
    }

    #[inline]
    pub(in crate::sim) fn may_intercept(&self, index: u32, kind: InterceptKind) -> bool {
        (self.rules.game.traits | self.state().traits(index)).overlaps(Traits::intercepting(kind))
    }

    /// The next intercept to step in, and the amount that it leaves.
    pub(in crate::sim) fn next_firing(
        &mut self,
        kind: InterceptKind,
        occurrence: &Occurrence<'_>,
        cursor: &mut Cursor,
    ) -> Option<Firing<'r>> {
        let rules = self.rules;
        let (intercept, mut listening) = self.next_listener(
            occurrence,
            Traits::intercepting(kind),
            cursor,
            |effect| {
                effect.map_or(&rules.game.intercepts, |effect| &rules.effects[effect].intercepts)
            },
            |intercept| (intercept.on == kind).then_some(&intercept.filter),
        )?;
        let before = occurrence.numbers.amount;
        let changed = self.optional(intercept.amount.as_ref(), &listening.context);
        let amount = if intercept.block {
            Num::ZERO
        } else {
            changed.map_or(before, |to| to.max(Num::ZERO))
        };
        let prevented = (before - amount).max(Num::ZERO);
        listening.context.event =
            occurrence.numbers.with_excess(EventNumbers::PREVENTED, prevented);
        Some(Firing { intercept, listening, amount })
    }

    /// Passes an amount through the intercepts, noting them for later instead of running their
    /// actions. Gives `None` if one blocks.
    pub(super) fn intercept_quietly(
        &mut self,
        kind: InterceptKind,
        mut occurrence: Occurrence<'_>,
        firings: &mut Vec<Firing<'r>>,
    ) -> Option<Num> {
        let mut cursor = Cursor::default();
        while let Some(firing) = self.next_firing(kind, &occurrence, &mut cursor) {
            let blocks = firing.intercept.block;
            occurrence.numbers.amount = firing.amount;
            firings.push(firing);
            if blocks {
                return None;
            }
        }
        Some(occurrence.numbers.amount)
    }
}

impl Instance {
    /// The context of its own formulas and actions.
    #[inline]
    pub(in crate::sim) fn context(&self, carrier: Entity) -> Context {
        let mut context = Context::new(self.source, Some(carrier), Some(carrier), self.origin());
        context.stacks = self.stacks;
        context
    }
}
