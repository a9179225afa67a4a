//! Which triggers and intercepts answer to something that happens.

use crate::command::Origin;
use crate::def::Cause;
use crate::num::Point;
use crate::rules::tables::{EffectMask, Filter};
use crate::sim::query::Query;
use crate::state::rows::{Context, EventNumbers, Instance, InterceptCooldown};
use crate::vocabulary::{AttributeId, EffectId, Entity, Reasons, Subject};

/// An event, or something about to happen, as its carrier's listeners see it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Occurrence<'o> {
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
    pub(crate) fn before(carrier: Entity, subject: Option<Subject>, context: &'o Context) -> Self {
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
    pub(crate) fn of_cast(caster: Entity, context: &'o Context) -> Self {
        let subject = context.origin.ability.map(Subject::Ability);
        Self { other: context.target, ..Self::before(caster, subject, context) }
    }
}

/// A trigger or an intercept whose filters have passed.
#[derive(Clone, Debug)]
pub(crate) struct ListenerMatch<'r> {
    pub filter: &'r Filter,
    pub carrier: Entity,
    /// The serial and effect of its instance, unless it is one of the game's.
    pub instance: Option<(u32, EffectId)>,
    pub context: Context,
}

/// How far a walk over an entity's listeners has got. It survives changes to the instances.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ListenerCursor {
    /// 0 while among the game's.
    serial: u32,
    next: usize,
}

impl ListenerCursor {
    pub(crate) const INSTANCES_ONLY: Self = Self { serial: 0, next: usize::MAX };
}

/// The next listener, of the lists that `listeners` picks out, that passes its filters.
pub(super) fn next_listener<'r, T>(
    query: &mut Query<'r, '_>,
    occurrence: &Occurrence<'_>,
    mask: EffectMask,
    cursor: &mut ListenerCursor,
    listeners: impl Fn(Option<EffectId>) -> &'r [T],
    filter_of: impl Fn(&'r T) -> Option<&'r Filter>,
) -> Option<(&'r T, ListenerMatch<'r>)> {
    let state = query.state();
    let held =
        state.held_with(state.index_of(occurrence.carrier)?, mask, cursor.serial.saturating_sub(1));
    let instances = held.map(|(_, instance)| instance).filter(|instance| instance.is_active());
    for instance in (cursor.serial == 0).then_some(None).into_iter().chain(instances.map(Some)) {
        let serial = instance.map_or(0, |instance| instance.serial);
        let first = if serial == cursor.serial { cursor.next } else { 0 };
        for (at, listener) in
            listeners(instance.map(|held| held.effect)).iter().enumerate().skip(first)
        {
            if let Some(listener_match) = filter_of(listener)
                .and_then(|filter| match_listener(query, filter, instance, occurrence))
            {
                *cursor = ListenerCursor { serial, next: at + 1 };
                return Some((listener, listener_match));
            }
        }
    }
    None
}

fn match_listener<'r>(
    query: &mut Query<'r, '_>,
    filter: &'r Filter,
    instance: Option<&Instance>,
    occurrence: &Occurrence<'_>,
) -> Option<ListenerMatch<'r>> {
    let carrier = occurrence.carrier;
    let descent = &occurrence.origin.lineage.descent;
    let descends = descent.contains(&filter.id);
    if (descends && !filter.recursive)
        || !matches_filter(query, filter, occurrence)
        || is_within_interval(query, filter, carrier, instance)
        || (filter.uses.is_some()
            && instance.is_some_and(|held| held.extras.memory.uses_left(filter.id) == 0))
    {
        return None;
    }
    let mut context = instance
        .map_or_else(|| Context::of(carrier, Origin::default()), |held| held.context(carrier));
    (context.other, context.event, context.point) =
        (occurrence.other, occurrence.numbers, occurrence.point);
    if !query.holds(filter.when.as_ref(), &context) {
        return None;
    }
    let descent = descent.iter().copied().chain((!descends).then_some(filter.id)).collect();
    query.set_descent(&mut context.origin.lineage, descent);
    context.origin.set_cause(Cause::Trigger, query.rules);
    Some(ListenerMatch {
        filter,
        carrier,
        instance: instance.map(|held| (held.serial, held.effect)),
        context,
    })
}

fn matches_filter(query: &Query<'_, '_>, filter: &Filter, occurrence: &Occurrence<'_>) -> bool {
    let rules = query.rules;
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
        && (filter.abilities.is_empty() || ability.is_some_and(|id| filter.abilities.contains(&id)))
        && has_tags(&filter.ability_tags, ability.map(Subject::Ability))
        && (filter.causes.is_empty() || filter.causes.contains(&occurrence.origin.cause))
        && (filter.reasons.is_empty() || filter.reasons.overlaps(occurrence.reasons))
}

fn is_within_interval(
    query: &Query<'_, '_>,
    filter: &Filter,
    carrier: Entity,
    instance: Option<&Instance>,
) -> bool {
    let until = match instance {
        _ if filter.min_interval.is_none() => None,
        Some(held) => {
            held.extras.intervals.iter().find(|rest| rest.0 == filter.id).map(|rest| rest.1)
        }
        None => query
            .state()
            .get::<InterceptCooldown>((carrier.index(), filter.id))
            .map(|rest| rest.until),
    };
    until.is_some_and(|until| until > query.now)
}

impl Instance {
    /// The context of its own formulas and actions.
    #[inline]
    pub(crate) fn context(&self, carrier: Entity) -> Context {
        let mut context = Context::new(self.source, Some(carrier), Some(carrier), self.origin());
        (context.stacks, context.memory) = (self.stacks, self.extras.memory.clone());
        context
    }
}
