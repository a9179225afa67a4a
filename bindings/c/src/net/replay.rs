//! Playing a recorded match back.

use std::mem::MaybeUninit;
use std::sync::Arc;

use lockcast as lc;
use lockcast::net::{ReplayError, Simulation};

use super::HostedMatch;
use crate::boundary::{Buffer, Failure, Result, Status, answer, create, free, given, guard, slice};
use crate::game::Game;
use crate::world::{Host, World};

/// A recorded match. It carries its own rules, and every later version plays it as it was recorded.
pub struct Replay(Arc<lc::net::Replay>);

/// Reads bytes that need not be trusted. One that was cut short is read up to its last whole tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_replay_from_bytes(
    bytes: *const u8,
    count: usize,
    out: Option<&mut MaybeUninit<*mut Replay>>,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    create(out, || Ok(Replay(lc::net::Replay::from_bytes(bytes?)?.into())))
}

/// Frees the handle. Playbacks keep their own share of the replay. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_free(replay: Option<Box<Replay>>) {
    drop(replay);
}

/// The tick that it starts from.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_first_tick(
    replay: Option<&Replay>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(out, || Ok(given(replay, "replay")?.0.start().tick()))
}

/// Its last whole tick.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_last_tick(
    replay: Option<&Replay>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(out, || Ok(given(replay, "replay")?.0.last_tick()))
}

/// Whether its recording was finished.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_is_complete(
    replay: Option<&Replay>,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || Ok(given(replay, "replay")?.0.is_complete()))
}

/// The world's checksum just after a tick. It is absent for one that was not recorded.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_checksum(
    replay: Option<&Replay>,
    tick: u32,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    answer(out, || given(replay, "replay")?.0.checksum(tick).ok_or(Failure::ABSENT))
}

/// How many notes of the game's own it has.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_note_count(
    replay: Option<&Replay>,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    answer(out, || Ok(given(replay, "replay")?.0.notes().len()))
}

/// One of its notes, from 0, and the last tick recorded before it.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_note(
    replay: Option<&Replay>,
    index: usize,
    tick: Option<&mut MaybeUninit<u32>>,
    out: Option<&mut MaybeUninit<Buffer>>,
) -> Status {
    answer(out, || {
        let note = given(replay, "replay")?.0.notes().nth(index);
        let (recorded, bytes) =
            note.ok_or_else(|| Failure::invalid(format!("there is no note {index}")))?;
        given(tick, "tick")?.write(recorded);
        Ok(bytes.to_vec().into())
    })
}

/// A replay being played.
pub struct Playback(World<'static>);

pub(crate) struct Playing {
    /// It borrows from the replay, so it comes first and is dropped first.
    playback: lc::net::Playback<'static, HostedMatch>,
    _replay: Arc<lc::net::Replay>,
}

impl Playing {
    fn new(replay: &Arc<lc::net::Replay>, game: Game) -> Result<Self> {
        // SAFETY: `_replay` keeps it alive and in place for as long as the one borrower, which
        // never leaves this struct.
        let borrowed = unsafe { &*Arc::as_ptr(replay) };
        let playback = borrowed.try_play_with(|world, saved| {
            let mut simulation = HostedMatch::new(world, game);
            simulation.load_saved(saved).map(|()| simulation)
        })?;
        Ok(Self { playback, _replay: replay.clone() })
    }

    pub fn simulation(&self) -> &HostedMatch {
        self.playback.simulation()
    }
}

fn play<T>(
    playback: Option<&Playback>,
    call: impl FnOnce(&mut lc::net::Playback<'_, HostedMatch>) -> std::result::Result<T, ReplayError>,
) -> Result<T> {
    match &mut *given(playback, "playback")?.0.0.write()? {
        Host::Playback(playing) => Ok(call(&mut playing.playback)?),
        _ => Err(Failure::invalid("this handle is no playback")),
    }
}

/// Starts to play it. `game` may be null, and otherwise loads the state that was saved at the
/// start.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_replay_play(
    replay: Option<&Replay>,
    game: Option<&Game>,
    out: Option<&mut MaybeUninit<*mut Playback>>,
) -> Status {
    create(out, || {
        let playing = Playing::new(&given(replay, "replay")?.0, Game::of(game))?;
        Ok(Playback(World::with_host(Host::Playback(playing.into()))))
    })
}

/// Frees it and its world, unless it is in use. Null is left alone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_playback_free(playback: *mut Playback) -> Status {
    // SAFETY: the caller gives null, or a live handle that it has finished with.
    unsafe { free(playback, |it| it.0.0.check_idle()) }
}

/// Its world, to read. It is borrowed for as long as the playback lives.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_playback_world(
    playback: Option<&Playback>,
    out: Option<&mut MaybeUninit<*const World>>,
) -> Status {
    answer(out, || Ok(std::ptr::from_ref(&given(playback, "playback")?.0).cast()))
}

/// Runs the next tick, and checks it against the recording. At the end it gives false.
/// cbindgen:changes=playback
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_playback_step(
    playback: Option<&Playback>,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    answer(out, || play(playback, |it| it.step()))
}

/// Goes to just after a tick, in either direction.
/// cbindgen:changes=playback
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_playback_seek(playback: Option<&Playback>, tick: u32) -> Status {
    guard(|| play(playback, |it| it.seek(tick)))
}
