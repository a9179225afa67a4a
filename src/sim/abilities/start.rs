//! Starting a cast.
//!
//! A cast is worked on as a local copy. Paying, intercepts and follow-ups can all end it from
//! outside, so after each of them [`still_runs`] says whether to go on.

use super::judge::Plan;
use super::{commit, ending, release};
use crate::codec::Shared;
use crate::command::Aim;
use crate::rules::tables::{Ability, Commit, Delay};
use crate::sim::listeners::Firings;
use crate::sim::{Sim, actions, listeners};
use crate::state::Event;
use crate::state::rows::{Cast, Context, Stage, Targets};
use crate::vocabulary::{AbilityId, Entity, EventKind, NEVER, Reason};
use alloc::vec::Vec;
use core::mem::take;

impl Cast {
    /// The context of its actions.
    #[inline(always)]
    pub(crate) fn context(&self, caster: Entity) -> Context {
        let mut context = Context::of_cast(caster, self.ability, self.lineage.clone(), &self.aim);
        context.cast = self.serial;
        context.credit(&self.aim, &self.credits);
        context
    }
}

impl Context {
    /// Passes the credit for each redirected target to whoever redirected it.
    #[inline]
    pub(super) fn credit(&mut self, aim: &Aim, credits: &[(u32, Entity)]) {
        match *credits {
            [] => {}
            [(_, credit)] if aim.targets.len() == 1 => self.source = Some(credit),
            _ => {
                self.targets = Shared::new(Targets {
                    entities: aim.targets.clone(),
                    credits: credits.to_vec(),
                    echo: None,
                })
            }
        }
    }
}

/// The cast takes the plan's lineage, aim and costs.
pub(crate) fn start_cast<'r>(
    sim: &mut Sim<'r>,
    caster: Entity,
    id: AbilityId,
    plan: &mut Plan<'r>,
) {
    debug_assert!(plan.reasons.is_empty());
    let ability = &sim.rules.abilities[id];
    if plan.cancels {
        ending::interrupt(sim, caster, Reason::Cancelled);
    }
    let Some(index) = sim.state().index_of(caster) else { return };
    let mut cast = Cast {
        serial: if ability.instant { 0 } else { sim.view.state.next_serial() },
        ability: id,
        stage: first_stage(sim, caster, ability, &plan.context, &mut plan.firings),
        lineage: take(&mut plan.context.origin.lineage),
        aim: take(&mut plan.aim),
        credits: Vec::new(),
        started: sim.now(),
        costs: take(&mut plan.costs),
        committed: false,
        carriers: Default::default(),
        payer: plan.payer,
    };
    if ability.stationary {
        sim.view.state.stand_still(index);
    }
    face_aim(sim, caster, &cast);
    store_cast(sim, caster, &cast);
    let context = cast.context(caster);
    announce_cast(sim, EventKind::Activated, caster, &context);
    listeners::fire_all(sim, &plan.firings);
    let goes_on = still_runs(sim, caster, &cast)
        && (matches!(ability.commit, Commit::Release)
            || commit::commit_cast(sim, caster, &mut cast, plan.is_paid));
    // Only now, so that a buff which both frees a cast and shortens its cooldown does both.
    listeners::end_used_up(sim, &plan.firings);
    if !goes_on || (!plan.firings.is_empty() && !still_runs(sim, caster, &cast)) {
        return;
    }
    actions::queue_all(sim, &ability.on_start, &context);
    if cast.due() <= sim.now() {
        release::release_cast(sim, caster, cast);
    }
}

fn first_stage<'r>(
    sim: &mut Sim<'r>,
    caster: Entity,
    ability: &Ability,
    context: &Context,
    firings: &mut Firings<'r>,
) -> Stage {
    let mut ticks = |formula: Option<_>| sim.optional(formula, context).map(|time| time.ticks());
    match &ability.delay {
        Delay::None => Stage::Winding { releases: sim.now() },
        Delay::Windup(windup) => {
            let windup =
                super::numbers::windup_of(&mut sim.query(), caster, windup, context, firings)
                    .ticks();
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
