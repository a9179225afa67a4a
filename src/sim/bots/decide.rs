//! What a unit's bot would order. It reads only the state, and keeps nothing but its spawn point.

use crate::command::{Order, Origin};
use crate::host::Site;
use crate::num::{Num, Point};
use crate::rules::tables::{Bot, BotRule, BotTarget, Relation, TargetKind};
use crate::sim::abilities::Attempt;
use crate::sim::query::{Query, Side};
use crate::sim::search::{Candidate, Search};
use crate::sim::{abilities, search};
use crate::space::detour;
use crate::state::rows::{BotState, Cast, Context, Goal, Sender, WaitingOrder, Walk};
use crate::vocabulary::{Entity, Reason, Reasons};
use alloc::vec::Vec;

/// The first radius in which the nearest enemy is looked for. Each next one is twice as wide.
const FIRST_RING: Num = Num::from_int(4);

/// `found` is an empty list to work in. A `let` may draw, so give it draws that do not count.
pub(crate) fn choose_order(
    query: &mut Query<'_, '_>,
    unit: Entity,
    found: &mut Vec<Candidate>,
) -> Option<Order> {
    let state = query.state();
    let index = state.index_of(unit)?;
    let (bot, bot_state) = (state.unit(index)?.bot.as_ref()?, state.get::<BotState>(index)?);
    if !abilities::judge_unit(query, unit, Sender::Host).is_empty() {
        return None;
    }
    let cast = bot.priorities.iter().find_map(|rule| try_rule(query, unit, bot, rule, found));
    let busy = state.get::<Cast>(index).is_some() || state.get::<WaitingOrder>(index).is_some();
    if cast.is_some() || busy { cast } else { choose_walk(query, unit, bot, bot_state.home, found) }
}

/// An order that would start at once, if the rule gives one.
fn try_rule(
    query: &mut Query<'_, '_>,
    unit: Entity,
    bot: &Bot,
    rule: &BotRule,
    found: &mut Vec<Candidate>,
) -> Option<Order> {
    const ABOUT_THE_TARGET: Reasons = Reasons::NONE
        .with(Reason::Condition)
        .with(Reason::InvalidTarget)
        .with(Reason::OutOfRange)
        .with(Reason::NoLineOfSight);
    if !abilities::readiness_reasons(query, unit, rule.ability).is_empty() {
        return None;
    }
    let context = rule_context(query, unit, rule)?;
    if !query.holds(rule.when.as_ref(), &context) {
        return None;
    }
    let order = Order::activate(unit, rule.ability);
    let Some(choice) = &rule.target else {
        return refusal_reasons(query, &order).is_empty().then_some(order);
    };
    found.clear();
    list_candidates(query, unit, bot, rule, choice, &context, found)?;
    for &Candidate { entity, .. } in found.iter() {
        if !query.holds_for(choice.when.as_ref(), &context, entity) {
            continue;
        }
        let order = match query.rules.abilities[rule.ability].target.kind {
            TargetKind::Caster => {
                return refusal_reasons(query, &order).is_empty().then_some(order);
            }
            TargetKind::Entity => order.clone().at(entity),
            TargetKind::Point => order.clone().at_point(query.state().position(entity)?),
        };
        match refusal_reasons(query, &order) {
            reasons if reasons.is_empty() => return Some(order),
            reasons if reasons.without(ABOUT_THE_TARGET).is_empty() => {}
            _ => return None,
        }
    }
    None
}

/// `None` if the unit lacks the ability.
fn rule_context(query: &Query<'_, '_>, unit: Entity, rule: &BotRule) -> Option<Context> {
    let mut origin = Origin { ability: Some(rule.ability), ..Origin::default() };
    origin.lineage.set_level(query.state().level(unit.index(), rule.ability)?);
    Some(Context::of(unit, origin))
}

/// The shortest range that a bot needs to its quarry, of those that chasing to `reach` satisfies.
pub(crate) fn shortest_range(
    query: &mut Query<'_, '_>,
    unit: Entity,
    quarry: Entity,
    reach: Num,
) -> Option<Num> {
    let rules = query.state().unit(unit.index())?.bot.as_ref()?.priorities.iter();
    let ranges = rules.filter_map(|rule| {
        let choice = rule.target.as_ref().filter(|choice| choice.relation != Relation::Ally)?;
        let context = rule_context(query, unit, rule)?.aimed_at(quarry);
        let bounds = choice.radius.iter().chain(&query.rules.abilities[rule.ability].target.range);
        bounds.map(|range| query.number(range, &context).settled()).min()
    });
    ranges.filter(|&range| range >= reach.settled()).min()
}

fn refusal_reasons(query: &mut Query<'_, '_>, order: &Order) -> Reasons {
    order.activation().map_or(Reasons::NONE, |activation| {
        abilities::judge_activation(
            query,
            Attempt { caster: order.unit, activation, request: None, sender: Sender::Host },
        )
        .reasons
    })
}

fn list_candidates(
    query: &mut Query<'_, '_>,
    unit: Entity,
    bot: &Bot,
    rule: &BotRule,
    choice: &BotTarget,
    context: &Context,
    found: &mut Vec<Candidate>,
) -> Option<()> {
    let targeting = &query.rules.abilities[rule.ability].target;
    let centre = query.site(unit)?;
    let radius =
        query.optional(choice.radius.as_ref().or(targeting.range.as_ref()), context).or(bot.sight);
    let search = Search {
        centre,
        radius: radius.filter(|_| centre.position.is_some()),
        side: Side::of(query.state(), Some(unit)),
        relation: choice.relation,
        dead: targeting.dead,
    };
    search::gather(query, &search, found);
    match &choice.order_by {
        Some(key) => search::order_by(query, key, context, found),
        None => found.sort_unstable(),
    }
    Some(())
}

/// Chases the nearest enemy within the leash, or else goes home.
fn choose_walk(
    query: &Query<'_, '_>,
    unit: Entity,
    bot: &Bot,
    home: Option<Point>,
    found: &mut Vec<Candidate>,
) -> Option<Order> {
    let site = query.site(unit)?;
    let here = site.position?;
    let walk = query.state().get::<Walk>(unit.index());
    let leash = home.zip(bot.leash);
    let in_leash = |at: Point| leash.is_none_or(|(home, leash)| home.within(at, leash));
    let Some((quarry, there)) = nearest_enemy(query, site, bot.sight, in_leash, found) else {
        let Some((home, _)) = leash else {
            return walk.filter(|walk| walk.goal != Goal::Arrive).map(|_| Order::stop(unit));
        };
        let under_way = here == home || destination(walk) == Some(home);
        let straight = (!under_way).then(|| Order::move_to(unit, home));
        return route_round_walls(query, unit, here, home, straight);
    };
    let under_way = walk.is_some_and(
        |walk| matches!(walk.goal, Goal::Chase { quarry: chased, .. } if chased == quarry),
    );
    let straight = (!under_way).then(|| Order::chase(unit, quarry, bot.reach));
    route_round_walls(query, unit, here, there, straight)
}

/// Gives `straight`, unless a wall is in the way and there is a way round it.
fn route_round_walls(
    query: &Query<'_, '_>,
    unit: Entity,
    from: Point,
    to: Point,
    straight: Option<Order>,
) -> Option<Order> {
    let Some(walls) = query.state().walls().filter(|walls| walls.blocks(from, to)) else {
        return straight;
    };
    // Keeping to a detour that still serves spares the search, and stops it dithering.
    let end = destination(query.state().get::<Walk>(unit.index()));
    if end.is_some_and(|end| end != to && !walls.blocks(end, to)) {
        return None;
    }
    detour(walls, from, to).map(|turns| Order::move_along(unit, turns)).or(straight)
}

/// Searches in widening rings, so that the cost follows how near the enemy is.
fn nearest_enemy(
    query: &Query<'_, '_>,
    centre: Site,
    sight: Option<Num>,
    accept: impl Fn(Point) -> bool,
    found: &mut Vec<Candidate>,
) -> Option<(Entity, Point)> {
    let sight = sight.unwrap_or(Point::LIMIT * 3.into());
    let side = Side::of(query.state(), centre.entity);
    let wider = |&ring: &Num| (ring < sight).then(|| (ring + ring).min(sight));
    core::iter::successors(Some(FIRST_RING.min(sight)), wider).find_map(|ring| {
        found.clear();
        search::gather(
            query,
            &Search { centre, radius: Some(ring), side, relation: Relation::Enemy, dead: false },
            found,
        );
        let placed =
            found.iter().filter_map(|&found| Some((found, query.state().position(found.entity)?)));
        placed
            .filter(|&(_, at)| accept(at))
            .min_by_key(|&(found, _)| found)
            .map(|(found, at)| (found.entity, at))
    })
}

fn destination(walk: Option<&Walk>) -> Option<Point> {
    walk.filter(|walk| walk.goal == Goal::Arrive)?.waypoints.last().copied()
}
