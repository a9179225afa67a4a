//! Time that stands still. On each paused tick, all that is due for the unit is put off by one.

use super::{Sim, effects};
use crate::rules::tables::{Effect, Tables};
use crate::state::State;
use crate::state::rows::{
    Birth, Cast, Cooldown, Goal, Instance, InterceptCooldown, Progress, SideOrders, Stage,
    WaitingOrder, Walk,
};
use crate::vocabulary::{NEVER, Tick};

pub(super) fn hold_the_paused(sim: &mut Sim<'_>) {
    if sim.rules.game.paused_by.is_empty() {
        return;
    }
    sim.view.state.fix_pauses();
    let mut next = 0;
    while let Some(index) = sim.state().paused().next_from(next) {
        next = index + 1;
        hold_instances(sim, index);
        hold_cooldowns(&mut sim.view.state, index);
        hold_orders(&mut sim.view.state, index);
        sim.view.state.update(index, hold_cast);
        if sim.state().get::<Birth>(index).is_some_and(|birth| birth.expires != NEVER) {
            sim.view.state.update(index, |birth: &mut Birth| put_off(&mut birth.expires));
        }
    }
}

/// Never reaches `NEVER`, which would cancel the timer.
fn put_off(tick: &mut Tick) {
    *tick += Tick::from(*tick < NEVER - 1);
}

/// Whether a pause stops this effect's clocks. Those of what causes one run on.
pub(super) fn stops(rules: &Tables, effect: &Effect) -> bool {
    !rules.any_tag_matches(&rules.game.paused_by, &effect.grants_tags)
}

fn hold_instances(sim: &mut Sim<'_>, index: u32) {
    let (rules, Some(carrier)) = (sim.rules, sim.state().entity_at(index)) else { return };
    let has_clock = |held: &Instance| {
        held.ends != NEVER || held.lands != NEVER || !held.extras.intervals.is_empty()
    };
    effects::each_instance(
        sim,
        carrier,
        |held, effect| has_clock(held) && stops(rules, effect),
        |sim, slot| {
            sim.view.state.update_instance(slot, |held| {
                put_off(&mut held.ends);
                put_off(&mut held.lands);
                if !held.extras.intervals.is_empty() {
                    held.extras.edit().intervals.iter_mut().for_each(|it| put_off(&mut it.1));
                }
            });
            true
        },
    );
}

fn hold_cooldowns(state: &mut State, index: u32) {
    for at in 0..state.store::<Cooldown>().of(index).len() {
        let key = (index, state.store::<Cooldown>().of(index)[at].0);
        state.update(key, |row: &mut Cooldown| put_off(&mut row.ready));
    }
    for at in 0..state.store::<InterceptCooldown>().of(index).len() {
        let key = (index, state.store::<InterceptCooldown>().of(index)[at].0);
        state.update(key, |row: &mut InterceptCooldown| put_off(&mut row.until));
    }
}

/// Neither a buffered press nor a walker's patience runs out meanwhile.
fn hold_orders(state: &mut State, index: u32) {
    state.update(index, |order: &mut WaitingOrder| put_off(&mut order.since));
    state.update(index, |row: &mut SideOrders| {
        row.orders.iter_mut().for_each(|it| put_off(&mut it.since))
    });
    state.update(index, |progress: &mut Progress| put_off(&mut progress.since));
    state.update(index, |walk: &mut Walk| {
        if let Goal::Approach { progressed, .. } = &mut walk.goal {
            put_off(progressed);
        }
    });
}

fn hold_cast(cast: &mut Cast) {
    put_off(&mut cast.started);
    match &mut cast.stage {
        Stage::Winding { releases } => put_off(releases),
        Stage::Holding { earliest, releases } => [earliest, releases].into_iter().for_each(put_off),
        Stage::Released { deliveries, next_pulse, channel_ends, completes, .. } => {
            let clocks = deliveries.iter_mut().map(|it| &mut it.due).chain([next_pulse, completes]);
            clocks.chain(Some(channel_ends).filter(|ends| **ends != 0)).for_each(put_off);
        }
    }
}
