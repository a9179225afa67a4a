//! The game's hooks and systems.

use super::actions;
use crate::command::Command;
use crate::error::Error;
use crate::host::{Edit, Game, Hook, Outbox, Situation, System, Turn, View};
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::sim::Sim;
use crate::state::rows::Context;
use crate::vocabulary::{Entity, Name};
use alloc::vec::Vec;
use core::cell::OnceCell;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    hooks: Vec<RaisedHook>,
    /// What hooks and systems submit, until the tick is over.
    commands: Vec<Command>,
    edits: Vec<Edit>,
}

#[derive(Clone, Debug)]
struct RaisedHook {
    name: Name,
    recipient: Option<Entity>,
    amount: Num,
    context: Context,
}

pub(super) fn raise_hook(
    sim: &mut Sim<'_>,
    name: Name,
    recipient: Option<Entity>,
    amount: Num,
    context: &Context,
) {
    sim.scratch.game.hooks.push(RaisedHook { name, recipient, amount, context: context.clone() });
}

pub(super) fn submit_commands(sim: &mut Sim<'_>) {
    sim.scratch.game.commands.drain(..).for_each(|command| sim.view.state.inbox.push(command));
}

/// Runs them all, and gives the first error.
pub(crate) fn run_hooks(
    rules: &Tables,
    view: &View,
    scratch: &mut super::Scratch,
    game: &mut dyn Game,
) -> Result<(), Error> {
    let mut outbox = Outbox { rules, commands: &mut scratch.game.commands };
    let mut outcome = Ok(());
    for raised in scratch.game.hooks.drain(..) {
        let (name, recipient, amount) = (raised.name, raised.recipient, raised.amount);
        let hook = Hook { name, recipient, amount, situation: Situation(&raised.context) };
        let before = outbox.commands.len();
        let ran = game.hook(&hook, view, &mut outbox);
        outcome = outcome.and(ran.inspect_err(|_| outbox.commands.truncate(before)));
    }
    outcome
}

pub(crate) fn run_system<G: Game>(
    rules: &Tables,
    view: &mut View,
    scratch: &mut super::Scratch,
    game: &mut G,
    system: &System<G>,
) -> Result<(), Error> {
    let mut edits = core::mem::take(&mut scratch.game.edits);
    let mut turn = Turn {
        world: view,
        declaration: &system.declaration,
        draws: &mut scratch.draws,
        edits: &mut edits,
        trespass: OnceCell::new(),
    };
    let outcome = (system.run)(game, &mut turn);
    let outcome = turn.trespass.into_inner().map_or(outcome, Err);
    let mut sim = Sim::new(rules, view, scratch, game);
    edits.drain(..).filter(|_| outcome.is_ok()).for_each(|edit| apply_edit(&mut sim, edit));
    scratch.game.edits = edits;
    outcome
}

fn apply_edit(sim: &mut Sim<'_>, edit: Edit) {
    let state = &mut sim.view.state;
    match edit {
        Edit::Now(action) => actions::run_job(sim, action.into()),
        Edit::Spawn(spawn) => super::entities::spawn_for_system(sim, &spawn),
        Edit::NextTick(command) => sim.scratch.game.commands.push(command),
        Edit::Position(entity, _) | Edit::Facing(entity, _) if !state.exists(entity) => {}
        Edit::Position(entity, position) => state.set_position(entity.index(), position),
        Edit::Facing(entity, facing) => state.set_facing(entity.index(), facing),
    }
}
