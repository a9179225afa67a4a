//! `--report`: a match as one self-contained web page.

mod history;
mod html;
mod series;
mod track;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use lockcast::{Subject, Team, Tick, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::exit::Fault;
use crate::log::Names;
use crate::tally::{Credit, Tally, Totals};
use history::History;

/// Whether to write a report, and where.
#[derive(Clone, Debug, clap::Args)]
#[group(skip)]
pub struct Options {
    /// Also write the match as a web page, with a map, graphs, a timeline and the log
    #[arg(long, value_name = "FILE.html")]
    report: Option<PathBuf>,
}

impl Options {
    /// Starts a report, if one is wanted, on the match in the file `played`, which is at its start.
    pub fn start(
        &self,
        played: &Path,
        world: &World,
        names: &Names,
    ) -> Result<Option<Report>, Fault> {
        let Some(path) = self.report.clone() else { return Ok(None) };
        check_destination(&path)?;
        let mut report = Report {
            path,
            title: played.file_stem().unwrap_or_default().to_string_lossy().into(),
            first_tick: world.tick(),
            names: names.clone(),
            tally: Tally::new(world),
            history: History::new(world),
        };
        report.tick(world);
        Ok(Some(report))
    }
}

/// Catches the usual slips before the match is played, and keeps one from costing a scenario.
fn check_destination(path: &Path) -> Result<(), Fault> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_page = extension == "html" || extension == "htm";
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let why = match fs::metadata(path) {
        Ok(found) if found.is_dir() => "this is a folder",
        Ok(found) if found.len() > 0 && !is_page => "a report overwrites only an .html file",
        Err(_) if folder.is_some_and(|folder| !folder.is_dir()) => "there is no such folder",
        _ => return Ok(()),
    };
    Err(Fault::bad_file(path, why))
}

#[derive(Debug)]
pub struct Report {
    path: PathBuf,
    title: String,
    first_tick: Tick,
    names: Names,
    tally: Tally,
    history: History,
}

impl Report {
    /// Takes the tick just run.
    pub fn tick(&mut self, world: &World) {
        self.names.learn(world);
        self.tally.tick(world);
        self.history.tick(world, &self.names);
    }

    /// Writes the page. `result` is a line on how the match ended.
    pub fn finish(self, world: &World, result: Option<&str>) -> Result<(), Fault> {
        let (damage, healing) = (&self.tally.damage, &self.tally.healing);
        let details = (&self.history, self.credited(damage), self.credited(healing));
        html::page(&self.summary(world, result), &details)
            .and_then(|page| fs::write(&self.path, page))
            .map_err(|error| Fault::bad_file(&self.path, error))
    }

    /// The `Summary` of `page/data.js`.
    fn summary(&self, world: &World, result: Option<&str>) -> Value {
        let rules = world.rules();
        let walls = world.walls().iter().map(|wall| {
            [wall.from.x, wall.from.y, wall.to.x, wall.to.y].map(|number| number.to_f64())
        });
        json!({
            "title": self.title,
            "result": result,
            "seed": world.seed().to_string(),
            "checksum": format!("{:016x}", world.checksum()),
            "tick_rate": rules.tick_rate(),
            "first_tick": self.first_tick,
            "last_tick": world.tick(),
            "attributes": self.texts(rules.attributes()),
            "abilities": self.texts(rules.abilities()),
            "effects": self.texts(rules.effects()),
            "life": rules.attributes().position(|it| Some(it) == rules.life()),
            "walls": walls.collect::<Vec<_>>(),
        })
    }

    fn texts(&self, ids: impl Iterator<Item: Into<Subject>>) -> Vec<&str> {
        ids.map(|id| self.names.subject(id)).collect()
    }

    fn credited(&self, totals: &BTreeMap<Credit, Totals>) -> Vec<Credited> {
        let entry = |(credit, &totals): (&Credit, &Totals)| Credited {
            team: credit.team,
            source: self.history.place(credit.source),
            ability: credit.ability.map(|ability| self.history.ids.ability(ability)),
            totals,
        };
        totals.iter().map(entry).collect()
    }
}

/// What one unit did with one ability.
#[derive(Serialize)]
struct Credited {
    team: Team,
    source: Option<usize>,
    ability: Option<usize>,
    #[serde(flatten)]
    totals: Totals,
}
