//! Pushes: movement along a fixed line, in place of walking.

use crate::command::ActionRef;
use crate::num::{Direction, Num};
use crate::rules::tables::{PushAim, Verb};
use crate::sim::Sim;
use crate::state::rows::{Context, Push};
use crate::vocabulary::Entity;

impl Sim<'_> {
    /// The `push` verb. It replaces a push that is under way, whose `on_end` never runs.
    pub(in crate::sim) fn push(&mut self, unit: Entity, action: &ActionRef, context: &Context) {
        let Verb::Push { aim, speed, distance, .. } = &action.get(self.rules).verb else { return };
        let (PushAim::Toward(place) | PushAim::Away(place)) = aim;
        let site = self.query().place(place, context);
        let ends = self.state().position(unit).zip(site.and_then(|site| site.position));
        let speed = self.number(speed, context);
        let distance = self.optional(distance.as_ref(), context).unwrap_or(Num::MAX).max(Num::ZERO);
        let (heading, left) = match (aim, ends, site) {
            (PushAim::Toward(_), Some((from, to)), _) => {
                (Direction::between(from, to).unwrap_or_default(), distance.min(from.distance(to)))
            }
            (PushAim::Away(_), Some((from, _)), Some(site)) => {
                (self.query().aim(site, Some(from), context), distance)
            }
            // With no line to follow it ends at once, so that `on_end` is not lost.
            _ => (Direction::default(), Num::ZERO),
        };
        let push = Push {
            heading,
            step: self.per_tick(speed),
            left,
            action: action.clone(),
            context: context.clone(),
            started: self.now(),
        };
        self.view.state.put(unit.index(), push);
    }

    /// Gives whether the unit is being pushed.
    pub(super) fn carry_pushed(&mut self, unit: Entity) -> bool {
        let index = unit.index();
        let Some(push) = self.state().get::<Push>(index) else { return false };
        if push.started == self.now() {
            return true;
        }
        let is_last = push.left.settled() <= push.step.settled();
        let (step, mut ends) =
            (if is_last { push.left } else { push.step }, is_last || push.step <= Num::ZERO);
        if let Some(from) = self.state().position(unit).filter(|_| !self.game.owns_movement()) {
            let wanted = from.offset(push.heading, step);
            let to = self.short_of_walls(from, wanted);
            ends |= to != wanted || to == from;
            self.view.state.set_position(index, to);
        }
        if ends {
            self.end_push(index);
        } else {
            self.view.state.update(index, |push: &mut Push| push.left -= step);
        }
        true
    }

    fn end_push(&mut self, index: u32) {
        let Some(Push { action, context, .. }) = self.state().get::<Push>(index).cloned() else {
            return;
        };
        self.view.state.remove::<Push>(index);
        if let Verb::Push { on_end, .. } = &action.get(self.rules).verb {
            on_end.iter().for_each(|&id| self.queue(&action.sibling(id), &context));
        }
    }
}
