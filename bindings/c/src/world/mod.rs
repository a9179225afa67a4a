//! Making a world, and running it.

mod ask;
mod describe;
mod edit;
mod ground;
mod host;
mod lists;
mod read;
mod save;
mod status;

use std::mem::MaybeUninit;

use lockcast as lc;

pub(crate) use host::{Host, World};

use crate::boundary::{Result, Status, create, free, given, guard};
use crate::command::{Action, Order};
use crate::game::Game;
use crate::rules::Rules;

pub(crate) fn with_view(world: Option<&World>, call: impl FnOnce(&lc::View) -> Result) -> Status {
    guard(|| given(world, "world")?.view(call))
}

/// An empty world at tick 0. It shares the rules, which may be freed, and copies `game`, which may
/// be null.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_new(
    rules: Option<&Rules>,
    seed: u64,
    game: Option<&Game>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    create(out, || {
        Ok(World::new(lc::World::new(given(rules, "rules")?.0.clone(), seed), Game::of(game)))
    })
}

/// A copy that is yours to change and to free, with the same game. It does not record.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_clone(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    create(out, || given(world, "world")?.ask(|world, game| Ok(World::new(world.clone(), *game))))
}

/// Frees it, unless it is in use or borrowed. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_free(world: *mut World) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(world, World::check_freeable) }
}

/// Its rules, as a handle that is yours to free.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_rules(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    create(out, || given(world, "world")?.view(|view| Ok(Rules(view.rules().clone()))))
}

/// Queues an order for the next tick, which says by an event whether it can be carried out. A stale
/// entity gives a `refused` event there, as on every other peer.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_submit_order(
    world: Option<&World>,
    order: Option<&Order>,
) -> Status {
    guard(|| given(world, "world")?.submit(|rules| given(order, "order")?.to_command(rules)))
}

/// Queues an action for the next tick. It does nothing to a recipient that is stale by then.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_submit_action(
    world: Option<&World>,
    action: Option<&Action>,
) -> Status {
    guard(|| given(world, "world")?.submit(|_| given(action, "action")?.to_command()))
}

/// Runs one tick. If a hook fails, so does this, but the tick has run.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_step(world: Option<&World>) -> Status {
    guard(|| given(world, "world")?.owned(host::Owned::step))
}
