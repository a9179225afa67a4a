//! What a unit's bot would order. It reads only the state, and keeps nothing but its spawn point.

use alloc::vec::Vec;

use super::{Attempt, Found, Query, Search, Side};
use crate::command::{Order, Origin};
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::rules::tables::{Bot, BotRule, BotTarget, Relation, TargetKind};
use crate::state::rows::{BotSeat, Cast, Context, Goal, Sender, Waiting, Walk};
use crate::vocabulary::{Entity, Reason, Reasons};

/// The first radius in which the nearest enemy is looked for. Each next one is twice as wide.
const FIRST_RING: Num = Num::from_int(4);
/// How far past the end of a wall a bot walks to get round it.
const CLEARANCE: Num = Num::ONE;

impl Query<'_, '_> {
    /// `found` is an empty list to work in. A `let` may draw, so give it draws that do not count.
    pub(in crate::systems) fn decide(
        &mut self,
        unit: Entity,
        found: &mut Vec<Found>,
    ) -> Option<Order> {
        let state = self.state();
        let index = state.index_of(unit)?;
        let (bot, seat) = (state.unit(index)?.bot.as_ref()?, state.get::<BotSeat>(index)?);
        if !self.judge_unit(unit, Sender::Host).is_empty() {
            return None;
        }
        let cast = bot.priorities.iter().find_map(|rule| self.try_rule(unit, bot, rule, found));
        let busy = state.get::<Cast>(index).is_some() || state.get::<Waiting>(index).is_some();
        if cast.is_some() || busy { cast } else { self.roam(unit, bot, seat.home, found) }
    }

    /// An order that would start at once, if the rule gives one.
    fn try_rule(
        &mut self,
        unit: Entity,
        bot: &Bot,
        rule: &BotRule,
        found: &mut Vec<Found>,
    ) -> Option<Order> {
        const ABOUT_THE_TARGET: Reasons = Reasons::NONE
            .with(Reason::Condition)
            .with(Reason::InvalidTarget)
            .with(Reason::OutOfRange)
            .with(Reason::NoLineOfSight);
        if !self.readiness(unit, rule.ability).is_empty() {
            return None;
        }
        let mut origin = Origin { ability: Some(rule.ability), ..Origin::default() };
        origin.lineage.set_level(self.state().level(unit.index(), rule.ability)?);
        let context = Context::of(unit, origin);
        if !self.holds(rule.when.as_ref(), &context) {
            return None;
        }
        let order = Order::activate(unit, rule.ability);
        let Some(choice) = &rule.target else {
            return self.objections(&order).is_empty().then_some(order);
        };
        found.clear();
        self.candidates(unit, bot, rule, choice, &context, found)?;
        for &Found { entity, .. } in found.iter() {
            if !self.holds_for(choice.when.as_ref(), &context, entity) {
                continue;
            }
            let order = match self.rules.abilities[rule.ability].target.kind {
                TargetKind::Caster => return self.objections(&order).is_empty().then_some(order),
                TargetKind::Entity => order.clone().at(entity),
                TargetKind::Point => order.clone().at_point(self.state().position(entity)?),
            };
            match self.objections(&order) {
                reasons if reasons.is_empty() => return Some(order),
                reasons if reasons.without(ABOUT_THE_TARGET).is_empty() => {}
                _ => return None,
            }
        }
        None
    }

    fn objections(&mut self, order: &Order) -> Reasons {
        order.activation().map_or(Reasons::NONE, |activation| {
            self.judge(Attempt {
                caster: order.unit,
                activation,
                request: None,
                sender: Sender::Host,
            })
            .reasons
        })
    }

    fn candidates(
        &mut self,
        unit: Entity,
        bot: &Bot,
        rule: &BotRule,
        choice: &BotTarget,
        context: &Context,
        found: &mut Vec<Found>,
    ) -> Option<()> {
        let targeting = &self.rules.abilities[rule.ability].target;
        let centre = self.site(unit)?;
        let radius = self
            .optional(choice.radius.as_ref().or(targeting.range.as_ref()), context)
            .or(bot.sight);
        let search = Search {
            centre,
            radius: radius.filter(|_| centre.position.is_some()),
            side: Side::of(self.state(), Some(unit)),
            relation: choice.relation,
            dead: targeting.dead,
        };
        self.gather(&search, found);
        match &choice.order_by {
            Some(key) => self.order_by(key, context, found),
            None => found.sort_unstable(),
        }
        Some(())
    }

    /// Chases the nearest enemy within the leash, or else goes home.
    fn roam(
        &self,
        unit: Entity,
        bot: &Bot,
        home: Option<Point>,
        found: &mut Vec<Found>,
    ) -> Option<Order> {
        let site = self.site(unit)?;
        let here = site.position?;
        let walk = self.state().get::<Walk>(unit.index());
        let walk_to = |point: Point| {
            let under_way = walk.is_some_and(|walk| walk.waypoints.last() == Some(&point));
            (!under_way && here != point).then(|| Order::move_to(unit, point))
        };
        let leash = home.zip(bot.leash);
        let in_leash = |at: Point| leash.is_none_or(|(home, leash)| home.within(at, leash));
        let Some((quarry, there)) = self.nearest_enemy(site, bot.sight, in_leash, found) else {
            return match leash {
                Some((home, _)) => walk_to(self.way_round(here, home).unwrap_or(home)),
                None => walk.filter(|walk| walk.goal != Goal::Arrive).map(|_| Order::stop(unit)),
            };
        };
        if let Some(corner) = self.way_round(here, there) {
            return walk_to(corner);
        }
        let under_way = walk.is_some_and(
            |walk| matches!(walk.goal, Goal::Chase { quarry: chased, .. } if chased == quarry),
        );
        (!under_way).then(|| Order::chase(unit, quarry, bot.reach))
    }

    /// Searches in widening rings, so that the cost follows how near the enemy is.
    fn nearest_enemy(
        &self,
        centre: Site,
        sight: Option<Num>,
        accept: impl Fn(Point) -> bool,
        found: &mut Vec<Found>,
    ) -> Option<(Entity, Point)> {
        let sight = sight.unwrap_or(Point::LIMIT * 3.into());
        let side = Side::of(self.state(), centre.entity);
        let wider = |&ring: &Num| (ring < sight).then(|| (ring + ring).min(sight));
        core::iter::successors(Some(FIRST_RING.min(sight)), wider).find_map(|ring| {
            found.clear();
            self.gather(
                &Search {
                    centre,
                    radius: Some(ring),
                    side,
                    relation: Relation::Enemy,
                    dead: false,
                },
                found,
            );
            let placed = found
                .iter()
                .filter_map(|&found| Some((found, self.state().position(found.entity)?)));
            placed
                .filter(|&(_, at)| accept(at))
                .min_by_key(|&(found, _)| found)
                .map(|(found, at)| (found.entity, at))
        })
    }

    /// Just past the better end of the first wall in the way. It is no pathfinder: a game with
    /// mazes routes its units itself.
    fn way_round(&self, from: Point, to: Point) -> Option<Point> {
        let walls = self.state().walls()?;
        let wall = walls.first_hit(from, to)?;
        let along = Direction::between(wall.from, wall.to)?;
        let corners =
            [wall.from.offset(along.reversed(), CLEARANCE), wall.to.offset(along, CLEARANCE)];
        corners.into_iter().min_by_key(|&corner| {
            (walls.blocks(from, corner), from.distance(corner) + corner.distance(to))
        })
    }
}
