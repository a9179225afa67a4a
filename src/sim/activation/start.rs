//! Starting a cast.
//!
//! A cast is worked on as a local copy. Paying, intercepts and chores can all end it from
//! outside, so after each of them [`Sim::survives`] says whether to go on.

use alloc::vec::Vec;

use crate::codec::Shared;
use crate::num::Direction;
use crate::rules::tables::{Ability, Commit, Delay, TargetKind};
use crate::sim::Sim;
use crate::sim::query::Plan;
use crate::state::Event;
use crate::state::rows::{Cast, Context, Stage, Targets, Walk};
use crate::vocabulary::{AbilityId, Entity, EventKind, NEVER, Reason};

impl Cast {
    /// The context of its actions.
    pub(in crate::sim) fn context(&self, caster: Entity) -> Context {
        let mut context = Context::of_cast(caster, self.ability, self.lineage.clone(), &self.aim);
        context.cast = self.serial;
        match self.credits[..] {
            [] => {}
            [(_, credit)] if self.aim.targets.len() == 1 => context.source = Some(credit),
            _ => {
                context.targets = Shared::new(Targets {
                    entities: self.aim.targets.clone(),
                    credits: self.credits.clone(),
                })
            }
        }
        context
    }
}

impl Sim<'_> {
    pub(super) fn start(&mut self, caster: Entity, id: AbilityId, plan: Plan<'_>) {
        let ability = &self.rules.abilities[id];
        if plan.cancels {
            self.interrupt(caster, Reason::Cancelled);
        }
        let Some(index) = self.state().index_of(caster) else { return };
        let mut cast = Cast {
            serial: if ability.instant { 0 } else { self.view.state.next_serial() },
            ability: id,
            stage: self.first_stage(ability, &plan.context),
            lineage: plan.context.origin.lineage,
            aim: plan.aim,
            credits: Vec::new(),
            started: self.now(),
            costs: plan.costs,
            committed: false,
            tied: Vec::new(),
        };
        if ability.stationary {
            self.view.state.remove::<Walk>(index);
        }
        self.face_aim(caster, &cast);
        self.store_cast(caster, &cast);
        let context = cast.context(caster);
        self.announce_cast(EventKind::Activated, caster, &context);
        plan.firings.iter().for_each(|firing| self.fire(firing));
        if !self.survives(caster, &cast) {
            return;
        }
        if matches!(ability.commit, Commit::Start { .. }) && !self.commit(caster, &mut cast) {
            return;
        }
        self.queue_all(&ability.on_start, &context);
        if cast.due() <= self.now() {
            self.release(caster, cast);
        }
    }

    fn first_stage(&mut self, ability: &Ability, context: &Context) -> Stage {
        let mut ticks =
            |formula: Option<_>| self.optional(formula, context).map(|time| time.ticks());
        match &ability.delay {
            Delay::None => Stage::Winding { releases: self.now() },
            Delay::Windup(windup) => {
                let windup = ticks(Some(windup)).unwrap_or(0);
                Stage::Winding { releases: self.in_ticks(windup) }
            }
            Delay::Hold { min, max } => {
                let (min, max) =
                    (ticks(min.as_ref()).unwrap_or(0), ticks(max.as_ref()).unwrap_or(NEVER));
                Stage::Holding {
                    earliest: self.in_ticks(min.min(max)),
                    releases: self.in_ticks(max),
                }
            }
        }
    }

    pub(super) fn face_aim(&mut self, caster: Entity, cast: &Cast) {
        let ability = &self.rules.abilities[cast.ability];
        let goal = match ability.target.kind {
            _ if !ability.face_target => None,
            TargetKind::Caster => None,
            TargetKind::Entity => {
                cast.aim.targets.first().and_then(|&target| self.state().position(target))
            }
            TargetKind::Point => cast.aim.point,
        };
        let position = self.state().position(caster);
        if let Some(facing) = position.zip(goal).and_then(|(from, to)| Direction::between(from, to))
        {
            self.view.state.set_facing(caster.index(), facing);
        }
    }

    pub(super) fn store_cast(&mut self, caster: Entity, cast: &Cast) {
        if cast.serial != 0 {
            self.view.state.put(caster.index(), cast.clone());
        }
    }

    /// Whether the cast is still running. An instant one is not stored, so nothing else has told
    /// of its interruption.
    pub(super) fn survives(&mut self, caster: Entity, cast: &Cast) -> bool {
        let index = self.state().index_of(caster);
        let stored = index.and_then(|index| self.state().get::<Cast>(index));
        if cast.serial != 0 && stored.is_none_or(|stored| stored.serial != cast.serial) {
            return false;
        }
        let alive = self.state().is_alive(caster);
        if !alive {
            self.cut_short(
                caster,
                cast,
                if index.is_some() { Reason::Died } else { Reason::Interrupted },
            );
        }
        alive
    }

    pub(super) fn announce_cast(&mut self, kind: EventKind, caster: Entity, context: &Context) {
        let event = Event::new(kind, Some(caster), context.target).at(context.point);
        self.emit(Event { name: context.origin.ability.map(Into::into), ..event }, &context.origin);
    }
}
