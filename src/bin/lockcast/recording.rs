//! Replay files, written a tick at a time.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use lockcast::net::{Input, Recorder, Replay};
use lockcast::scenario::Scenario;
use lockcast::{Entity, Tick, World};

use crate::exit::Fault;
use crate::files::{Destination, Kind};
use crate::output::Output;

/// Starts the note that names a scenario's entities, as JSON. A game's own notes lack it.
const NAMES_NOTE: &[u8] = b"lockcast names ";

/// The file is not touched until there is a tick to put in it. After that nothing is buffered, so
/// a crash loses no whole tick.
#[derive(Debug)]
pub struct Recording {
    recorder: Recorder,
    file: Option<File>,
    destination: Destination,
}

impl Recording {
    pub fn new(path: &Path, scenario: &Scenario, world: &World) -> Result<Self, Fault> {
        let destination = Destination::new(path, Kind::Replay)?;
        let mut recorder = Recorder::new(world);
        let names: Vec<_> =
            scenario.entities().map(|(name, entity)| (name, entity.to_bits())).collect();
        let names = serde_json::json!(names).to_string();
        recorder.note(&[NAMES_NOTE, names.as_bytes()].concat());
        Ok(Self { recorder, file: None, destination })
    }

    /// One whose file is started at once.
    pub fn create(path: &Path, scenario: &Scenario, world: &World) -> Result<Self, Fault> {
        let mut recording = Self::new(path, scenario, world)?;
        recording.write().map(|()| recording)
    }

    pub fn tick(&mut self, tick: Tick, input: &Input, checksum: u64) -> Result<(), Fault> {
        let recorded = self.recorder.record(tick, input, checksum);
        recorded.map_err(|error| self.destination.fault(error))?;
        self.write()
    }

    /// Keeps the world in which a desync first showed.
    pub fn evidence(&mut self, world: &World) {
        self.recorder.evidence(world);
    }

    pub fn finish(self) -> Result<(), Fault> {
        let written = self.file.map_or(Ok(()), |mut file| file.write_all(&self.recorder.finish()));
        written.map_err(|error| self.destination.fault(error))
    }

    fn write(&mut self) -> Result<(), Fault> {
        let file = match &mut self.file {
            Some(file) => file,
            None => self.file.insert(self.destination.create()?),
        };
        file.write_all(&self.recorder.take_bytes()).map_err(|error| self.destination.fault(error))
    }
}

/// The names that a [`Recording`] kept.
pub fn names(replay: &Replay) -> Vec<(String, Entity)> {
    let note = replay.notes().find_map(|(_, note)| note.strip_prefix(NAMES_NOTE));
    let names: Option<Vec<(String, u64)>> = note.and_then(|json| serde_json::from_slice(json).ok());
    names
        .into_iter()
        .flatten()
        .filter_map(|(name, bits)| Some((name, Entity::from_bits(bits)?)))
        .collect()
}

pub fn note_if_cut_short(path: &Path, replay: &Replay, out: &mut Output) {
    if !replay.is_complete() {
        let (path, tick) = (path.display(), replay.last_tick());
        out.note(format_args!("note: {path} was cut short; its last whole tick is {tick}"));
    }
}
