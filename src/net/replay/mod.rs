//! Recordings: a start, and the inputs and checksums since.

mod diff;
mod error;
mod format;
mod playback;
mod recorder;
mod seek;
#[cfg(test)]
mod tests;

use alloc::vec::Vec;

pub use diff::Divergence;
pub use error::ReplayError;
pub(super) use format::{Checksums, Decoder, Record};
use format::{Keyframe, Start, TRAILER};
pub use playback::Playback;
#[cfg(feature = "session")]
pub(super) use playback::play_tick;
pub use recorder::Recorder;

use super::{Input, Simulation};
use crate::vocabulary::Tick;
use crate::world::World;

/// What a [`Recorder`] wrote. It carries its own rules, and every later version plays it as
/// it was recorded.
#[derive(Clone, Debug)]
pub struct Replay {
    start: Start,
    /// The starting tick first, with no input.
    frames: Vec<Frame>,
    notes: Vec<(Tick, Vec<u8>)>,
    evidence: Vec<Keyframe>,
    complete: bool,
}

#[derive(Clone, Debug)]
struct Frame {
    input: Input,
    checksums: Checksums,
    /// The world after the direct edits that followed the tick.
    edit: Option<Keyframe>,
}

impl Replay {
    /// Reads bytes that need not be trusted. A recording that a crash cut short is read up to its
    /// last whole tick, and is not [complete](Self::is_complete).
    ///
    /// # Errors
    /// [`ReplayError::NotAReplay`], [`ReplayError::NoStart`], [`ReplayError::Corrupt`],
    /// [`ReplayError::Newer`] or [`ReplayError::Snapshot`].
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ReplayError> {
        // After a power cut, a file can end in zeros that were never written.
        let written = bytes.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
        Self::read(bytes).or_else(|error| {
            let unpadded = (written < bytes.len()).then(|| Self::read(&bytes[..written]));
            unpadded.and_then(Result::ok).filter(|replay| !replay.complete).ok_or(error)
        })
    }

    fn read(mut bytes: &[u8]) -> Result<Self, ReplayError> {
        let finished = bytes.ends_with(TRAILER);
        let (mut decoder, start) = match Decoder::start(&mut bytes)? {
            Some(opened) => opened,
            None if finished => return Err(ReplayError::Corrupt("its start is damaged".into())),
            None => return Err(ReplayError::NoStart),
        };
        let mut frames = Vec::new();
        let checksums = Checksums { world: start.world.checksum(), game: None };
        let mut last = Frame { input: Input::default(), checksums, edit: None };
        let (mut notes, mut evidence) = (Vec::new(), Vec::new());
        let complete = loop {
            match decoder.next(&mut bytes)? {
                Some(Record::Tick { input, checksums }) => {
                    frames.push(core::mem::replace(
                        &mut last,
                        Frame { input, checksums, edit: None },
                    ));
                }
                Some(Record::Edit(keyframe)) => last.edit = Some(keyframe),
                Some(Record::Note(note)) => notes.push((decoder.tick, note)),
                Some(Record::Evidence(keyframe)) => evidence.push(keyframe),
                Some(Record::Skipped) => {}
                Some(Record::End) if TRAILER.starts_with(bytes) => break bytes == TRAILER,
                None if !finished => break false,
                Some(Record::End) | None => return Err(decoder.damaged()),
            }
        };
        frames.push(last);
        Ok(Self { start, frames, notes, evidence, complete })
    }

    /// The [`SIMULATION_VERSION`](crate::SIMULATION_VERSION) that recorded it.
    pub fn simulation_version(&self) -> u32 {
        self.start.simulation_version
    }

    /// The world that it starts from.
    pub fn start(&self) -> &World {
        &self.start.world
    }

    /// Its last whole tick.
    pub fn last_tick(&self) -> Tick {
        self.start().tick() + (self.frames.len() - 1) as Tick
    }

    /// Whether its recorder [finished](Recorder::finish).
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// What a tick was given, if it was recorded.
    pub fn input(&self, tick: Tick) -> Option<&Input> {
        self.frame(tick).filter(|_| tick > self.start().tick()).map(|frame| &frame.input)
    }

    /// The world's checksum just after a tick, if it was recorded or is the start.
    pub fn checksum(&self, tick: Tick) -> Option<u64> {
        self.frame(tick).map(|frame| frame.checksums.world)
    }

    /// [`Simulation::checksum`] just after a tick, if it was recorded for a game with state of its
    /// own.
    pub fn game_checksum(&self, tick: Tick) -> Option<u64> {
        self.frame(tick)?.checksums.game
    }

    /// The game's own state at the start, as [`Simulation::save`] gave it.
    pub(crate) fn saved(&self) -> &[u8] {
        &self.start.saved
    }

    /// The game's [own bytes](Recorder::note), each with the last tick recorded before it.
    pub fn notes(&self) -> impl ExactSizeIterator<Item = (Tick, &[u8])> {
        self.notes.iter().map(|(tick, note)| (*tick, note.as_slice()))
    }

    /// The world just after a tick, if the recorder kept it as [evidence](Recorder::evidence).
    pub fn evidence(&self, tick: Tick) -> Option<World> {
        let checksum = self.checksum(tick)?;
        self.open(self.evidence.iter().find(|keyframe| keyframe.checksum == checksum)?).ok()
    }

    /// Plays it in a world with no game, so only the world's checksums are checked.
    pub fn play(&self) -> Playback<'_> {
        self.play_with(|world, _| world)
    }

    /// Plays it in the game that `build` makes of the starting world and of the bytes that
    /// [`Simulation::save`] gave.
    pub fn play_with<S: Simulation>(
        &self,
        build: impl FnOnce(World, &[u8]) -> S,
    ) -> Playback<'_, S> {
        Playback::new(self, build(self.start().clone(), &self.start.saved))
    }

    /// [`play_with`](Self::play_with), for a game that may refuse the bytes.
    ///
    /// # Errors
    /// Whatever `build` gives.
    pub fn try_play_with<S: Simulation, E>(
        &self,
        build: impl FnOnce(World, &[u8]) -> Result<S, E>,
    ) -> Result<Playback<'_, S>, E> {
        build(self.start().clone(), self.saved()).map(|built| Playback::new(self, built))
    }

    fn frame(&self, tick: Tick) -> Option<&Frame> {
        self.frames.get(tick.checked_sub(self.start().tick())? as usize)
    }

    fn open(&self, keyframe: &Keyframe) -> Result<World, ReplayError> {
        Ok(World::from_snapshot(self.start().rules().clone(), &keyframe.snapshot)?)
    }
}
