//! Checksums, checkpoints and snapshots.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use lockcast as lc;
use lockcast::net::Simulation;

use super::World;
use crate::boundary::{Buffer, Room, Status, answer, create, given, guard, slice};
use crate::game::Game;
use crate::rules::Rules;

/// A hash of all that the future depends on, queued commands included. It costs next to nothing.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_checksum(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    answer(out, || given(world, "world")?.ask(|world, _| Ok(world.checksum())))
}

/// A moment that a world can go back to.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Checkpoint {
    /// Its place among those that its world has taken, from 1.
    pub number: u64,
    /// The world's checksum at the time.
    pub checksum: u64,
    /// The last tick that had run.
    pub tick: u32,
}

impl From<Checkpoint> for lc::Checkpoint {
    fn from(checkpoint: Checkpoint) -> Self {
        Self::from_parts(checkpoint.number, checkpoint.tick, checkpoint.checksum)
    }
}

/// Marks this moment. From then on the world logs what it overwrites, until it is told to forget.
/// The game's own state is no part of it.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_checkpoint(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<Checkpoint>>,
) -> Status {
    answer(out, || {
        let taken =
            given(world, "world")?.owned(|it| Ok(it.simulation.world_mut().checkpoint()))?;
        Ok(Checkpoint { number: taken.number(), checksum: taken.checksum(), tick: taken.tick() })
    })
}

/// Goes back to a checkpoint. It can be restored again, but those taken after it are gone.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_restore(world: Option<&World>, checkpoint: Checkpoint) -> Status {
    guard(|| given(world, "world")?.owned(|it| Ok(it.rewinding()?.restore(checkpoint.into())?)))
}

/// Drops the checkpoints older than this one, and the log that only they needed.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_forget_before(
    world: Option<&World>,
    checkpoint: Checkpoint,
) -> Status {
    guard(|| {
        given(world, "world")?
            .owned(|it| Ok(it.simulation.world_mut().forget_before(checkpoint.into())?))
    })
}

/// Drops every checkpoint, and stops logging.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_forget_checkpoints(world: Option<&World>) -> Status {
    guard(|| {
        given(world, "world")?.owned(|it| {
            it.simulation.world_mut().forget_checkpoints();
            Ok(())
        })
    })
}

/// The whole state, as bytes that load on any platform, from any language and in every later
/// version.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_snapshot(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<Buffer>>,
) -> Status {
    answer(out, || given(world, "world")?.ask(|world, _| Ok(world.snapshot().into())))
}

/// A snapshot that carries the rules too, so that it opens with nothing else.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_snapshot_with_rules(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<Buffer>>,
) -> Status {
    answer(out, || given(world, "world")?.ask(|world, _| Ok(world.snapshot_with_rules().into())))
}

/// The world that gave a snapshot. The bytes need not be trusted, and `game` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_from_snapshot(
    rules: Option<&Rules>,
    bytes: *const u8,
    count: usize,
    game: Option<&Game>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    create(out, || {
        let world = lc::World::from_snapshot(given(rules, "rules")?.0.clone(), bytes?)?;
        Ok(World::new(world, Game::of(game)))
    })
}

/// The world that gave a snapshot which carries its rules. `game` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_open(
    bytes: *const u8,
    count: usize,
    game: Option<&Game>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    create(out, || Ok(World::new(lc::World::open(bytes?)?, Game::of(game))))
}

/// Becomes the world that gave a snapshot, or fails and stays as it is. Its checkpoints are gone.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_load(
    world: Option<&World>,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    guard(|| given(world, "world")?.owned(|it| Ok(it.rewinding()?.load(bytes?)?)))
}

/// Opens a snapshot under rules that have changed since. Unless `report` is null, it gets a line of
/// UTF-8, with no NUL, for each thing that was repaired or dropped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_migrate(
    rules: Option<&Rules>,
    bytes: *const u8,
    count: usize,
    game: Option<&Game>,
    report: Option<&mut MaybeUninit<Buffer>>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    create(out, || {
        let (rules, game) = (given(rules, "rules")?.0.clone(), Game::of(game));
        let (world, changes) = lc::World::migrate_with(rules, bytes?, &game)?;
        if let Some(report) = report {
            report.write(changes.to_string().into_bytes().into());
        }
        Ok(World::new(world, game))
    })
}

/// A line for each row in which two worlds differ. It is absent if they are the same.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_diff(
    world: Option<&World>,
    other: Option<&World>,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| {
        let (world, other) = (given(world, "world")?, given(other, "other")?);
        let rows = world.ask(|world, _| other.ask(|other, _| Ok(world.diff(other))))?;
        room.write_lines(rows)
    })
}
