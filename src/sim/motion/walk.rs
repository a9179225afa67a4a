//! Walking along waypoints, chasing, and walking into range.

use crate::codec::SmallList;
use crate::command::{Order, Origin};
use crate::host::Site;
use crate::num::{Direction, Num, Point};
use crate::sim::Sim;
use crate::state::Event;
use crate::state::rows::{Body, Context, Goal, Waiting, Walk};
use crate::vocabulary::{Entity, EventKind, Reason};

/// One unit's walking on one tick.
struct Stride {
    body: Body,
    /// The distance that it may still go.
    left: Num,
    blocked: bool,
}

impl Sim<'_> {
    /// Sets off for 0.9 of `range` from the waiting order's target, or else its point.
    pub(in crate::sim) fn approach(
        &mut self,
        unit: Entity,
        target: Option<Entity>,
        range: Num,
        context: &Context,
    ) {
        let Some((here, there)) = self.query().site(unit).zip(self.approached_site(unit, target))
        else {
            return;
        };
        let route = self.game.route(unit, there, self.view).unwrap_or_default();
        let waypoints: SmallList<_> =
            route.into_iter().take(Order::MAX_ITEMS).map(|point| point.clamped()).collect();
        let goal = Goal::Approach {
            target,
            reach: range.max(Num::ZERO).scaled(9.into(), 10.into()),
            gap: self.query().distance(here, there).unwrap_or_default().settled(),
            progressed: self.now(),
        };
        let request = context.origin.lineage.request;
        self.view.state.put(unit.index(), Walk { goal, waypoints, passed: 0, request });
    }

    fn approached_site(&mut self, unit: Entity, target: Option<Entity>) -> Option<Site> {
        match target {
            Some(target) => self.query().site(target),
            None => self.state().get::<Waiting>(unit.index())?.activation.aim.point.map(Site::from),
        }
    }

    /// A unit that was `pushed` on this tick goes nowhere by itself, but its goal is still judged.
    pub(super) fn walk(&mut self, unit: Entity, pushed: bool) {
        let index = unit.index();
        let Some(mut walk) = self.state().get::<Walk>(index).cloned() else { return };
        let still = pushed || self.state().has_any(index, &self.rules.game.disabled_by);
        let speed = self
            .rules
            .game
            .speed
            .filter(|_| !still)
            .map(|speed| self.state().value(index, speed).current);
        let left = self.per_tick(speed.unwrap_or_default());
        let mut stride = Stride { body: self.state().body(index), left, blocked: false };
        let goes_on = match walk.goal {
            Goal::Arrive => self.walk_to_the_end(unit, &mut walk, &mut stride),
            Goal::Chase { .. } => self.chase(unit, &mut walk, &mut stride).is_some(),
            Goal::Approach { .. } => self.close_in(unit, &mut walk, &mut stride).is_some(),
        };
        if !goes_on {
            self.view.state.remove::<Walk>(index);
        } else if self.state().get::<Walk>(index) != Some(&walk) {
            self.view.state.put(index, walk);
        }
    }

    /// Goes toward `goal`, and gives whether it got to within `reach` of it.
    fn stride_toward(&self, stride: &mut Stride, goal: Point, reach: Num) -> bool {
        let Some(from) = stride.body.position else { return true };
        if self.game.owns_movement() {
            return from.within(goal, reach.max(stride.left));
        }
        if from.within(goal, reach) {
            return true;
        }
        if stride.left <= Num::ZERO {
            return false;
        }
        let needed = from.distance(goal) - reach;
        let arrives = needed.settled() <= stride.left.settled();
        let wanted = from.toward(goal, if arrives { needed } else { stride.left });
        let to = self.short_of_walls(from, wanted);
        stride.left = if arrives { (stride.left - needed).max(Num::ZERO) } else { Num::ZERO };
        stride.blocked = to != wanted;
        stride.body = Body {
            position: Some(to),
            facing: Direction::between(from, goal).unwrap_or(stride.body.facing),
        };
        arrives && !stride.blocked
    }

    /// Gives whether it has passed every waypoint.
    fn pass_waypoints(&self, walk: &mut Walk, stride: &mut Stride) -> bool {
        while let Some(&waypoint) = walk.waypoints.get(walk.passed as usize) {
            if !self.stride_toward(stride, waypoint, Num::ZERO) {
                return false;
            }
            walk.passed += 1;
        }
        true
    }

    fn walk_to_the_end(&mut self, unit: Entity, walk: &mut Walk, stride: &mut Stride) -> bool {
        let arrived = self.pass_waypoints(walk, stride);
        self.view.state.set_body(unit.index(), stride.body);
        !arrived && !stride.blocked
    }

    /// Gives `None` once the quarry is dead or gone.
    fn chase(&mut self, unit: Entity, walk: &mut Walk, stride: &mut Stride) -> Option<()> {
        let Goal::Chase { quarry, reach, within: was_within } = walk.goal else { return None };
        let there = self.query().site(quarry).filter(|_| self.state().is_alive(quarry))?;
        let within = self.close_on(unit, there, reach, stride);
        if within != was_within {
            walk.goal = Goal::Chase { quarry, reach, within };
            let mut origin = Origin::default();
            origin.lineage.set_request(walk.request);
            let kind = if within { EventKind::Reached } else { EventKind::Exited };
            self.emit(Event::new(kind, Some(unit), Some(quarry)), &origin);
        }
        Some(())
    }

    /// Takes the rest of the stride toward a site, and gives whether the unit ends within reach.
    fn close_on(&mut self, unit: Entity, there: Site, reach: Num, stride: &mut Stride) -> bool {
        let here = |stride: &Stride| Site { entity: Some(unit), position: stride.body.position };
        if !self.query().in_range(here(stride), there, reach)
            && let Some(goal) = there.position
        {
            // By the game's own measure it may be too far even when the straight line is not.
            let close_by_line = stride.body.position.is_some_and(|from| from.within(goal, reach));
            self.stride_toward(stride, goal, if close_by_line { Num::ZERO } else { reach });
        }
        self.view.state.set_body(unit.index(), stride.body);
        self.query().in_range(here(stride), there, reach)
    }

    /// Gives `None` once it has arrived, lost its target, or given up.
    fn close_in(&mut self, unit: Entity, walk: &mut Walk, stride: &mut Stride) -> Option<()> {
        let Goal::Approach { target, reach, gap, progressed } = walk.goal else { return None };
        let Some(there) = self.approached_site(unit, target) else {
            self.drop_waiting(unit.index());
            return None;
        };
        let on_route = !self.pass_waypoints(walk, stride);
        if on_route {
            stride.left = Num::ZERO;
        }
        if self.close_on(unit, there, reach, stride) {
            return None;
        }
        let here = self.query().site(unit)?;
        let new_gap = self.query().distance(here, there).unwrap_or_default().settled();
        // A route may lead away at first, so on one any change of distance counts.
        let progressed =
            if new_gap < gap || (on_route && new_gap != gap) { self.now() } else { progressed };
        if self.now().saturating_sub(progressed) >= self.rules.game.tick_rate.div_ceil(2) {
            let waiting = self.state().get::<Waiting>(unit.index())?.clone();
            self.drop_waiting(unit.index());
            self.refuse(unit, waiting.refusal(Reason::OutOfRange.into()));
            return None;
        }
        walk.goal = Goal::Approach { target, reach, gap: new_gap, progressed };
        Some(())
    }
}
