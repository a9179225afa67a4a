//! The tick: a file or folder for each phase, over the shared machinery in `query` and `step`.

mod activation;
mod aggregation;
mod application;
mod commands;
mod effects;
mod game;
mod motion;
mod preview;
mod query;
mod sim;
mod step;

pub use preview::{AbilityStatus, Verdict};
pub(crate) use preview::{action_bar, bot_order, preview};
pub use query::Decision;
pub(crate) use query::evaluate;
pub(crate) use sim::{Scratch, Sim};
pub(crate) use step::recompute;
pub use step::{Explanation, HeldModifier, Hit, HitIntercept};

use crate::error::Error;
use crate::host::{Game, Phase, View};
use crate::rules::tables::Tables;

/// Runs every phase in order, with the game's systems between them.
pub(crate) fn tick<G: Game>(
    rules: &Tables,
    view: &mut View,
    work: &mut Scratch,
    game: &mut G,
) -> Result<(), Error> {
    let systems = game.systems();
    let mut outcome = Ok(());
    Sim { rules, view, work, game }.begin_tick();
    for &phase in Phase::ALL {
        for system in systems.before(phase) {
            outcome = outcome.and(game::run_system(rules, view, work, game, system));
        }
        if (Sim { rules, view, work, game }).run(phase) == Hooks::Due {
            outcome = outcome.and(game::run_hooks(rules, view, work, game));
        }
    }
    work.end_tick(view);
    outcome
}

#[derive(PartialEq)]
enum Hooks {
    Due,
    Wait,
}

impl Sim<'_> {
    fn run(&mut self, phase: Phase) -> Hooks {
        match phase {
            Phase::Commands => self.take_commands(),
            Phase::Activation => self.activate(),
            Phase::Motion => self.move_all(),
            Phase::Application => self.drain(),
            Phase::Hooks => {}
            Phase::Effects => self.run_effects(),
            Phase::Aggregation => self.aggregate_watched(),
            // Only a game's system can have left anything to do by now.
            Phase::Cues => self.drain(),
        }
        match phase {
            Phase::Hooks | Phase::Aggregation | Phase::Cues => Hooks::Due,
            _ => Hooks::Wait,
        }
    }
}
