//! The numbers of a cast that its caster's intercepts can change. Each function adds those that
//! stepped in to `firings`, which only a cast that goes ahead fires.

use crate::formula::Formula;
use crate::num::Num;
use crate::rules::tables::{Ability, InterceptKind, Targeting};
use crate::sim::listeners::{self, Firings, Occurrence};
use crate::sim::query::Query;
use crate::state::rows::Context;
use crate::vocabulary::{AbilityId, Entity};

/// Adds the ability's `let` to the context's params.
#[inline]
pub(crate) fn capture_params<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    ability: &Ability,
    context: &mut Context,
    firings: &mut Firings<'r>,
) {
    context.origin.lineage = query.bind_with(&ability.lets, context, |query, name, value| {
        let occurrence =
            || Occurrence { subject: Some(name.into()), ..Occurrence::of_cast(caster, context) };
        listeners::adjust(query, InterceptKind::Param, value, occurrence, firings)
    });
}

/// `None` if it has no `range`.
#[inline]
pub(crate) fn range_of<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    targeting: &Targeting,
    context: &Context,
    firings: &mut Firings<'r>,
) -> Option<Num> {
    let range = query.optional(targeting.range.as_ref(), context)?;
    let earlier = firings.len();
    let range = listeners::adjust(
        query,
        InterceptKind::Range,
        range,
        || Occurrence::of_cast(caster, context),
        firings,
    );
    // It is read for each target, and fires once for the cast.
    for at in (earlier..firings.len()).rev() {
        if firings[..earlier].iter().any(|it| it.is_same_as(&firings[at])) {
            firings.remove(at);
        }
    }
    Some(range)
}

/// Its range, for a cast that is not being judged yet. Whatever its `let` draws is rewound.
pub(crate) fn range_with_params(
    query: &mut Query<'_, '_>,
    caster: Entity,
    id: AbilityId,
    context: &Context,
) -> Option<Num> {
    let (ability, firings) = (&query.rules.abilities[id], &mut Firings::new());
    let (mut context, drawn) = (context.clone(), query.draws.count(Some(caster)));
    capture_params(query, caster, ability, &mut context, firings);
    let range = range_of(query, caster, &ability.target, &context, firings);
    query.draws.rewind(Some(caster), drawn);
    range
}

pub(crate) fn windup_of<'r>(
    query: &mut Query<'r, '_>,
    caster: Entity,
    windup: &Formula,
    context: &Context,
    firings: &mut Firings<'r>,
) -> Num {
    let windup = query.number(windup, context);
    listeners::adjust(
        query,
        InterceptKind::Windup,
        windup,
        || Occurrence::of_cast(caster, context),
        firings,
    )
}
