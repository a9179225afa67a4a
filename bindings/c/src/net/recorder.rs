//! Recording a replay. The recorder lives in the world, which tells it all that it needs.

use std::mem::MaybeUninit;

use lockcast as lc;
use lockcast::net::{Recorder, Simulation};

use super::HostedMatch;
use crate::boundary::{Buffer, Failure, Result, Status, answer, given, guard, slice};
use crate::world::{Host, World};

/// A recorder, if one is running, and the end of one that has finished.
#[derive(Default)]
pub(crate) struct Recording {
    recorder: Option<Recorder>,
    untaken: Vec<u8>,
}

impl Recording {
    pub fn start(&mut self, simulation: &HostedMatch) -> Result {
        if self.recorder.is_some() || !self.untaken.is_empty() {
            return Err(lc::Error::Meaningless("finish the last recording first").into());
        }
        self.recorder = Some(Recorder::new(simulation));
        Ok(())
    }

    pub fn recorder(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_mut()
    }

    pub fn finish(&mut self) {
        self.untaken.extend(self.recorder.take().into_iter().flat_map(Recorder::finish));
    }

    fn take(&mut self) -> Vec<u8> {
        self.recorder
            .as_mut()
            .map_or_else(|| std::mem::take(&mut self.untaken), Recorder::take_bytes)
    }
}

fn with_recording<T>(
    world: Option<&World>,
    call: impl FnOnce(&mut Recording) -> Result<T>,
) -> Result<T> {
    match &mut *given(world, "world")?.0.write()? {
        Host::Owned(owned) => call(&mut owned.recording),
        Host::Session(peer) => call(&mut peer.recording),
        host => Err(host.refusal()),
    }
}

/// Records a replay from here on. Your own world records each tick's commands, and a snapshot
/// before each tick that follows a spawn or another direct edit. Meanwhile it cannot restore or
/// load. A session's world records the confirmed ticks: start before the first advance, or on a
/// `loaded` event. A desync finishes its recording, with the state that shows what differs.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_recorder_start(world: Option<&World>) -> Status {
    guard(|| match &mut *given(world, "world")?.0.write()? {
        Host::Owned(owned) => owned.start_recording(),
        Host::Session(peer)
            if peer.session.simulation().world().tick() == peer.session.confirmed_tick() =>
        {
            peer.recording.start(peer.session.simulation())
        }
        Host::Session(_) => {
            Err(lc::Error::Meaningless("a recording cannot start on a predicted tick").into())
        }
        host => Err(host.refusal()),
    })
}

/// Keeps bytes of the game's own in the recording, such as names or chat.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_recorder_note(
    world: Option<&World>,
    bytes: *const u8,
    count: usize,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    guard(|| {
        with_recording(world, |recording| {
            let idle = || Failure::from(lc::Error::Meaningless("nothing is being recorded"));
            recording.recorder().ok_or_else(idle)?.note(bytes?);
            Ok(())
        })
    })
}

/// The bytes that have not been taken yet. Append them to a file as they come, and a crash loses no
/// more than a tick.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_recorder_take_bytes(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<Buffer>>,
) -> Status {
    answer(out, || with_recording(world, |recording| Ok(recording.take().into())))
}

/// Marks the replay as complete, and gives the bytes that have not been taken yet.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_recorder_finish(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<Buffer>>,
) -> Status {
    answer(out, || {
        with_recording(world, |recording| {
            recording.finish();
            Ok(recording.take().into())
        })
    })
}
