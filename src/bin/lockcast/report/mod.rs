//! `--report`: a match as one self-contained web page.

mod html;

use std::io;
use std::path::Path;

use lockcast::World;
use lockcast::inspect::{MatchData, MatchTracker, Names};

use crate::exit::Fault;
use crate::files::{Destination, Kind};

#[derive(Debug)]
pub struct Report {
    destination: Destination,
    title: String,
    tracker: MatchTracker,
}

impl Report {
    /// A report for `path`, on the match in the file `played`, whose `world` is at its start.
    pub fn new(path: &Path, played: &Path, world: &World, names: &Names) -> Result<Self, Fault> {
        Ok(Self {
            destination: Destination::new(path, Kind::Report)?,
            title: played.file_stem().unwrap_or_default().to_string_lossy().into(),
            tracker: MatchTracker::new(world, names.clone()),
        })
    }

    /// Records the tick just run.
    pub fn tick(&mut self, world: &World) {
        self.tracker.record(world);
    }

    /// Writes the page. `result` is a line on how the match ended.
    pub fn finish(self, world: &World, result: Option<&str>) -> Result<(), Fault> {
        let page = page(&self.tracker.finish(world), &self.title, result);
        self.destination.write(page.map_err(|error| self.destination.fault(error))?.as_bytes())
    }
}

/// Lays the data out as `loadMatch` in `page/data.js` reads it.
fn page(data: &MatchData, title: &str, result: Option<&str>) -> io::Result<String> {
    let mut summary = serde_json::to_value(&data.summary)?;
    summary["title"] = title.into();
    summary["result"] = result.into();
    html::page(&summary, &(&data.history, &data.damage, &data.healing))
}
