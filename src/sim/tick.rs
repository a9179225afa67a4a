//! The order of a tick's phases.

use super::{
    Scratch, Sim, abilities, actions, attributes, bots, budget, commands, effects, entities, game,
    movement, orders, pause, projectiles, search,
};
use crate::error::Error;
use crate::host::{Game, Phase, View};
use crate::rules::tables::Tables;

/// Runs every phase in order, with the game's systems between them. `on_phase` is told of each
/// ahead of the systems that come just before it.
pub(crate) fn tick<G: Game>(
    rules: &Tables,
    view: &mut View,
    scratch: &mut Scratch,
    game: &mut G,
    mut on_phase: impl FnMut(Phase),
) -> Result<(), Error> {
    let systems = game.systems();
    let mut outcome = Ok(());
    begin(&mut Sim::new(rules, view, scratch, game));
    for &phase in Phase::ALL {
        on_phase(phase);
        for system in systems.before(phase) {
            outcome = outcome.and(game::run_system(rules, view, scratch, game, system));
        }
        run_phase(&mut Sim::new(rules, view, scratch, game), phase);
        if matches!(phase, Phase::Hooks | Phase::Aggregation | Phase::Cues) {
            outcome = outcome.and(game::run_hooks(rules, view, scratch, game));
        }
    }
    end(&mut Sim::new(rules, view, scratch, game));
    outcome
}

fn run_phase(sim: &mut Sim<'_>, phase: Phase) {
    match phase {
        Phase::Commands => commands::take_commands(sim),
        Phase::Activation => {
            take_submitted_orders(sim);
            orders::run_attack_moves(sim);
            orders::retry_waiting_orders(sim);
            orders::advance_queues(sim);
            bots::run_bots(sim);
        }
        Phase::Motion => {
            movement::move_units(sim);
            projectiles::fly_projectiles(sim);
            effects::update_auras(sim);
        }
        // By the last phase, only a game's system can have queued anything.
        Phase::Application | Phase::Cues => actions::drain_queue(sim),
        Phase::Hooks => {}
        Phase::Effects => {
            effects::run_effects(sim);
            entities::end_lifetimes(sim);
            entities::forget_departed(sim);
        }
        Phase::Aggregation => attributes::aggregate_watched(sim),
    }
}

/// Runs as much of a tick as comes before the verdict on its last submitted order.
pub(super) fn run_until_last_order(sim: &mut Sim<'_>) {
    begin(sim);
    commands::take_commands(sim);
    take_submitted_orders(sim);
}

fn take_submitted_orders(sim: &mut Sim<'_>) {
    pause::hold_the_paused(sim);
    abilities::end_cooldowns(sim);
    abilities::advance_casts(sim);
    orders::take_unlocked_orders(sim);
    orders::take_queued_orders(sim);
}

fn begin(sim: &mut Sim<'_>) {
    let clock = &mut sim.view.state.clock;
    clock.tick += 1;
    clock.births = 0;
    sim.scratch.draws.restart(clock.seed, clock.tick);
    budget::renew(sim);
    sim.scratch.effects.begin_tick();
    sim.scratch.in_tick = true;
    sim.scratch.trace.clear();
    sim.scratch.saturations.clear();
    sim.view.events.clear();
}

fn end(sim: &mut Sim<'_>) {
    debug_assert!(actions::is_drained(sim), "an action outlasted its tick");
    debug_assert_eq!(sim.scratch.budget.nesting, 0);
    search::report_limit(sim);
    sim.view.state.hand_down_vars();
    sim.view.state.release_pauses();
    sim.scratch.in_tick = false;
    sim.view.events.close_tick();
    actions::return_submitted(sim);
    game::submit_commands(sim);
}
