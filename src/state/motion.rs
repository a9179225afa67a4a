//! Reads and writes about a unit's walk, and the orders that it is busy with.

use super::State;
use super::rows::{AttackMove, Cast, Goal, Path, Progress, WaitingOrder, Walk};
use crate::command::Aim;
use crate::num::{Direction, Num};
use crate::rules::tables::TargetKind;
use crate::state::rows::LockedOrder;
use crate::vocabulary::{AbilityId, Entity};

impl State {
    pub(crate) fn start_walk(&mut self, index: u32, walk: Walk) {
        self.forget_way(index);
        self.put(index, walk);
    }

    #[inline]
    pub(crate) fn end_walk(&mut self, index: u32) {
        self.forget_way(index);
        self.remove::<Walk>(index);
    }

    #[inline]
    pub(crate) fn forget_way(&mut self, index: u32) {
        self.remove::<Path>(index);
        self.remove::<Progress>(index);
    }

    /// For a stationary cast. A steer is only held, and goes on afterwards.
    pub(crate) fn stand_still(&mut self, index: u32) {
        if !self.is_steering(index) {
            self.end_walk(index);
        }
    }

    pub(crate) fn is_steering(&self, index: u32) -> bool {
        self.get::<Walk>(index).is_some_and(|walk| matches!(walk.goal, Goal::Steer { .. }))
    }

    /// In distance per second.
    #[inline]
    pub(crate) fn speed(&self, index: u32) -> Num {
        self.rules.tables().game.speed.map_or(Num::ZERO, |speed| self.value(index, speed).current)
    }

    #[inline]
    pub(crate) fn is_solid(&self, entity: Entity) -> bool {
        self.solid_or_wall().contains(entity.index())
            && self.is_alive(entity)
            && self.unit(entity.index()).is_some_and(|unit| unit.solid)
            && !self.is_attached(entity.index())
    }

    /// Whether a queued order has anything to wait for. A steer never ends, so it does not count.
    pub(crate) fn has_orders_to_finish(&self, index: u32) -> bool {
        self.get::<Cast>(index).is_some()
            || (self.get::<Walk>(index).is_some() && !self.is_steering(index))
            || self.waiting_orders(index).next().is_some()
            || self.get::<AttackMove>(index).is_some()
            || self.get::<LockedOrder>(index).is_some()
    }

    /// The order that it is turning for.
    #[inline]
    pub(crate) fn turning_order(&self, index: u32) -> Option<&WaitingOrder> {
        self.rules.tables().game.turn_rate?;
        // A kept order comes round again and again, so it would never let a press finish its turn.
        let turning = self.waiting_orders(index).filter(|order| order.turning);
        turning.min_by_key(|order| order.activation.keep)
    }

    /// The way that a cast has its caster face, if it does.
    pub(crate) fn facing_for(
        &self,
        caster: Entity,
        ability: AbilityId,
        aim: &Aim,
    ) -> Option<Direction> {
        let ability = &self.rules.tables().abilities[ability];
        let goal = match ability.target.kind {
            _ if !ability.face_target => None,
            TargetKind::Caster => None,
            TargetKind::Entity => self.position(*aim.targets.first()?),
            TargetKind::Point => aim.point,
        };
        Direction::between(self.position(caster)?, goal?)
    }
}
