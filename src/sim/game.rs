//! Phase 5, and between the phases: the game's hooks and systems.

use core::cell::OnceCell;

use super::{Scratch, Sim};
use crate::error::Error;
use crate::host::{Edit, Game, Hook, Outbox, Situation, System, Turn, View};
use crate::rules::tables::Tables;

/// Runs them all, and gives the first error.
pub(super) fn run_hooks(
    rules: &Tables,
    view: &View,
    work: &mut Scratch,
    game: &mut dyn Game,
) -> Result<(), Error> {
    let mut outbox = Outbox { rules, commands: &mut work.spare.commands };
    let mut outcome = Ok(());
    for raised in work.hooks.drain(..) {
        let (name, recipient, amount) = (raised.name, raised.recipient, raised.amount);
        let hook = Hook { name, recipient, amount, situation: Situation(&raised.context) };
        let before = outbox.commands.len();
        let ran = game.hook(&hook, view, &mut outbox);
        outcome = outcome.and(ran.inspect_err(|_| outbox.commands.truncate(before)));
    }
    outcome
}

pub(super) fn run_system<G: Game>(
    rules: &Tables,
    view: &mut View,
    work: &mut Scratch,
    game: &mut G,
    system: &System<G>,
) -> Result<(), Error> {
    let mut edits = core::mem::take(&mut work.spare.edits);
    let mut turn = Turn {
        world: view,
        declaration: &system.declaration,
        draws: &mut work.draws,
        edits: &mut edits,
        trespass: OnceCell::new(),
    };
    let outcome = (system.run)(game, &mut turn);
    let outcome = turn.trespass.into_inner().map_or(outcome, Err);
    let mut sim = Sim { rules, view, work, game };
    edits.drain(..).filter(|_| outcome.is_ok()).for_each(|edit| sim.edit(edit));
    work.spare.edits = edits;
    outcome
}

impl Sim<'_> {
    fn edit(&mut self, edit: Edit) {
        let state = &mut self.view.state;
        match edit {
            Edit::Now(action) => self.run_job(action.into()),
            Edit::NextTick(command) => self.work.spare.commands.push(command),
            Edit::Position(entity, _) | Edit::Facing(entity, _) if !state.exists(entity) => {}
            Edit::Position(entity, position) => state.set_position(entity.index(), position),
            Edit::Facing(entity, facing) => state.set_facing(entity.index(), facing),
        }
    }
}
