//! What a unit's bot would order. It reads only the state, and keeps nothing but its spawn point.

use crate::command::{Order, Origin};
use crate::num::{Num, Point};
use crate::rules::tables::{Bot, BotRule, BotTarget, Relation, TargetKind};
use crate::sim::abilities::Attempt;
use crate::sim::listeners::Firings;
use crate::sim::query::{Query, Side};
use crate::sim::search::{Candidate, Search};
use crate::sim::{abilities, search};
use crate::space::{Exclusions, detour};
use crate::state::rows::{BotState, Cast, Context, Goal, Sender, WaitingOrder, Walk};
use crate::vocabulary::{Entity, Reasons};
use alloc::vec::Vec;
use core::ops::ControlFlow;

/// `found` is an empty list to work in. A `let` may draw, so give it draws that do not count.
pub(crate) fn choose_order(
    query: &mut Query<'_, '_>,
    unit: Entity,
    found: &mut Vec<Candidate>,
) -> Option<Order> {
    let state = query.state();
    let index = state.index_of(unit)?;
    let (bot, bot_state) = (state.unit(index)?.bot.as_ref()?, state.get::<BotState>(index)?);
    if !abilities::judge_unit(query, unit, Sender::Host).is_empty()
        || state.turning_order(index).is_some()
    {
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
    if !abilities::is_ready(query, unit, rule.ability) {
        return None;
    }
    let mut context = rule_context(query, unit, rule)?;
    if !query.holds(rule.when.as_ref(), &context) {
        return None;
    }
    let order = Order::activate(unit, rule.ability);
    let Some(choice) = &rule.target else {
        return refusal_reasons(query, &order).is_empty().then_some(order);
    };
    let search = search_for(query, unit, bot, rule, choice, &context)?;
    let mut suits = |query: &mut Query<'_, '_>, entity: Entity| {
        context.aim_at(entity);
        query.is_visible(unit, entity) && query.holds(choice.when.as_ref(), &context)
    };
    let try_target = |query: &mut Query<'_, '_>, entity: Entity| {
        let order = match query.rules.abilities[rule.ability].target.kind {
            TargetKind::Caster => {
                return ControlFlow::Break(
                    refusal_reasons(query, &order).is_empty().then(|| order.clone()),
                );
            }
            TargetKind::Entity => Some(order.clone().at(entity)),
            TargetKind::Point => {
                query.state().position(entity).map(|at| order.clone().at_point(at))
            }
        };
        match order.as_ref().map(|order| refusal_reasons(query, order)) {
            Some(Reasons::NONE) => ControlFlow::Break(order),
            Some(reasons) if query.rules.abilities[rule.ability].may_suit_another(reasons) => {
                ControlFlow::Continue(())
            }
            _ => ControlFlow::Break(None),
        }
    };
    let Some(key) = &choice.order_by else {
        // A condition often turns down the nearest, and one search for a few is cheaper than two.
        let expected = if choice.when.is_some() { 8 } else { 1 };
        let visit = |query: &mut Query<'_, '_>, Candidate { entity, .. }| match suits(query, entity)
        {
            true => try_target(query, entity),
            false => ControlFlow::Continue(()),
        };
        return search::nearest_first(query, &search, Exclusions::NONE, expected, found, visit)?;
    };
    // Neither formula can draw, so only those who suit need a key.
    search::gather(query, &search, Exclusions::NONE, found);
    found.retain(|candidate| suits(query, candidate.entity));
    search::order_by(query, key, &context, found);
    found.drain(..).try_for_each(|candidate| try_target(query, candidate.entity)).break_value()?
}

fn search_for(
    query: &mut Query<'_, '_>,
    unit: Entity,
    bot: &Bot,
    rule: &BotRule,
    choice: &BotTarget,
    context: &Context,
) -> Option<Search> {
    let (targeting, centre) = (&query.rules.abilities[rule.ability].target, query.site(unit)?);
    let radius = query
        .optional(choice.radius.as_ref(), context)
        .or_else(|| range_of(query, unit, rule, context));
    let radius = radius.or(bot.sight).filter(|_| centre.position.is_some());
    let search =
        Search::around(centre, radius, Side::of(query.state(), Some(unit)), choice.relation);
    Some(Search { dead: targeting.dead, ..search })
}

#[inline]
fn range_of(
    query: &mut Query<'_, '_>,
    unit: Entity,
    rule: &BotRule,
    context: &Context,
) -> Option<Num> {
    let targeting = &query.rules.abilities[rule.ability].target;
    match query.rules.edition.bots_read_params && targeting.range.as_ref()?.constant().is_none() {
        true => abilities::range_with_params(query, unit, rule.ability, context),
        false => abilities::range_of(query, unit, targeting, context, &mut Firings::new()),
    }
}

/// `None` if the unit lacks the ability.
fn rule_context(query: &mut Query<'_, '_>, unit: Entity, rule: &BotRule) -> Option<Context> {
    let mut origin = Origin { ability: Some(rule.ability), ..Origin::default() };
    query.set_level(&mut origin.lineage, query.state().level(unit.index(), rule.ability)?);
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
        let radius = query.optional(choice.radius.as_ref(), &context);
        let range = range_of(query, unit, rule, &context);
        radius.into_iter().chain(range).map(Num::settled).min()
    });
    ranges.filter(|&range| range >= reach.settled()).min()
}

fn refusal_reasons(query: &mut Query<'_, '_>, order: &Order) -> Reasons {
    order.activation().map_or(Reasons::NONE, |activation| {
        abilities::judge_activation(
            query,
            Attempt {
                caster: order.unit,
                activation,
                request: None,
                sender: Sender::Host,
                paid: None,
            },
        )
        .reasons
    })
}

/// Chases the nearest enemy within the leash, or else goes home.
fn choose_walk(
    query: &mut Query<'_, '_>,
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
    // Nobody within the leash is further than this, unless the game measures otherwise.
    let furthest = leash
        .filter(|_| query.builtin_space)
        .map(|(home, leash)| here.distance(home) + leash + Num::ONE);
    let radius = bot.sight.into_iter().chain(furthest).min();
    let search = Search::around(site, radius, Side::of(query.state(), Some(unit)), Relation::Enemy);
    let Some((quarry, there)) = search::nearest_placed(query, &search, found, in_leash) else {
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

/// Gives `straight`, unless that would walk into a wall and there is a way round it.
fn route_round_walls(
    query: &Query<'_, '_>,
    unit: Entity,
    from: Point,
    to: Point,
    straight: Option<Order>,
) -> Option<Order> {
    let Some(walls) = query
        .state()
        .walls()
        .filter(|walls| !query.rules.edition.walks_find_ways && walls.blocks(from, to))
    else {
        return straight;
    };
    // Keeping to a detour that still serves spares the search, and stops it dithering.
    let end = destination(query.state().get::<Walk>(unit.index()));
    if end.is_some_and(|end| end != to && !walls.blocks(end, to)) {
        return None;
    }
    detour(walls, from, to).map(|turns| Order::move_along(unit, turns)).or(straight)
}

fn destination(walk: Option<&Walk>) -> Option<Point> {
    walk.filter(|walk| walk.goal == Goal::Arrive)?.waypoints.last().copied()
}
