//! Starting a cast.
//!
//! A cast is worked on as a local copy. Paying, intercepts and follow-ups can all end it from
//! outside, so after each of them [`still_runs`] says whether to go on.

use super::judge::Plan;
use super::{commit, ending, release};
use crate::codec::Shared;
use crate::rules::tables::{Ability, Commit, Delay};
use crate::sim::{Sim, actions, listeners};
use crate::state::Event;
use crate::state::rows::{Cast, Context, Stage, Targets};
use crate::vocabulary::{AbilityId, Entity, EventKind, NEVER, Reason};
use alloc::vec::Vec;

impl Cast {
    /// The context of its actions.
    pub(crate) fn context(&self, caster: Entity) -> Context {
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

pub(crate) fn start_cast(sim: &mut Sim<'_>, caster: Entity, id: AbilityId, plan: Plan<'_>) {
    debug_assert!(plan.reasons.is_empty());
    let ability = &sim.rules.abilities[id];
    if plan.cancels {
        ending::interrupt(sim, caster, Reason::Cancelled);
    }
    let Some(index) = sim.state().index_of(caster) else { return };
    let mut cast = Cast {
        serial: if ability.instant { 0 } else { sim.view.state.next_serial() },
        ability: id,
        stage: first_stage(sim, ability, &plan.context),
        lineage: plan.context.origin.lineage,
        aim: plan.aim,
        credits: Vec::new(),
        started: sim.now(),
        costs: plan.costs,
        committed: false,
        carriers: Default::default(),
    };
    if ability.stationary {
        sim.view.state.stand_still(index);
    }
    face_aim(sim, caster, &cast);
    store_cast(sim, caster, &cast);
    let context = cast.context(caster);
    announce_cast(sim, EventKind::Activated, caster, &context);
    plan.firings.iter().for_each(|firing| listeners::run_intercept_actions(sim, firing));
    if !still_runs(sim, caster, &cast) {
        return;
    }
    if matches!(ability.commit, Commit::Start { .. })
        && !commit::commit_cast(sim, caster, &mut cast)
    {
        return;
    }
    actions::queue_all(sim, &ability.on_start, &context);
    if cast.due() <= sim.now() {
        release::release_cast(sim, caster, cast);
    }
}

fn first_stage(sim: &mut Sim<'_>, ability: &Ability, context: &Context) -> Stage {
    let mut ticks = |formula: Option<_>| sim.optional(formula, context).map(|time| time.ticks());
    match &ability.delay {
        Delay::None => Stage::Winding { releases: sim.now() },
        Delay::Windup(windup) => {
            let windup = ticks(Some(windup)).unwrap_or(0);
            Stage::Winding { releases: sim.in_ticks(windup) }
        }
        Delay::Hold { min, max } => {
            let (min, max) =
                (ticks(min.as_ref()).unwrap_or(0), ticks(max.as_ref()).unwrap_or(NEVER));
            Stage::Holding { earliest: sim.in_ticks(min.min(max)), releases: sim.in_ticks(max) }
        }
    }
}

pub(super) fn face_aim(sim: &mut Sim<'_>, caster: Entity, cast: &Cast) {
    if let Some(facing) = sim.state().facing_for(caster, cast.ability, &cast.aim) {
        sim.view.state.set_facing(caster.index(), facing);
    }
}

pub(super) fn store_cast(sim: &mut Sim<'_>, caster: Entity, cast: &Cast) {
    if cast.serial != 0 {
        sim.view.state.put(caster.index(), cast.clone());
    }
}

/// Whether the cast is still running. An instant one is not stored, so nothing else has told
/// of its interruption.
pub(super) fn still_runs(sim: &mut Sim<'_>, caster: Entity, cast: &Cast) -> bool {
    let index = sim.state().index_of(caster);
    let stored = index.and_then(|index| sim.state().get::<Cast>(index));
    if cast.serial != 0 && stored.is_none_or(|stored| stored.serial != cast.serial) {
        return false;
    }
    let alive = sim.state().is_alive(caster);
    if !alive {
        ending::interrupt_cast(
            sim,
            caster,
            cast,
            if index.is_some() { Reason::Died } else { Reason::Interrupted },
        );
    }
    alive
}

pub(super) fn announce_cast(sim: &mut Sim<'_>, kind: EventKind, caster: Entity, context: &Context) {
    let event = Event::new(kind, Some(caster), context.target).at(context.point);
    listeners::emit(
        sim,
        Event { name: context.origin.ability.map(Into::into), ..event },
        &context.origin,
    );
}
