//! `--report`: a match as one self-contained web page.

mod history;
mod html;
mod series;
mod track;

use std::collections::BTreeMap;
use std::path::Path;

use lockcast::{Subject, Team, Tick, World};
use serde::Serialize;
use serde_json::{Value, json};

use crate::exit::Fault;
use crate::files::{Destination, Kind};
use crate::log::Names;
use crate::tally::{Credit, Tally, Totals};
use history::History;

#[derive(Debug)]
pub struct Report {
    destination: Destination,
    title: String,
    first_tick: Tick,
    names: Names,
    tally: Tally,
    history: History,
}

impl Report {
    /// A report for `path`, on the match in the file `played`, whose `world` is at its start.
    pub fn new(path: &Path, played: &Path, world: &World, names: &Names) -> Result<Self, Fault> {
        Ok(Self {
            destination: Destination::new(path, Kind::Report)?,
            title: played.file_stem().unwrap_or_default().to_string_lossy().into(),
            first_tick: world.tick(),
            names: names.clone(),
            tally: Tally::new(world),
            history: History::new(world),
        })
    }

    /// Takes the tick just run. Call it for the start too.
    pub fn tick(&mut self, world: &World) {
        self.names.learn(world);
        self.tally.tick(world);
        self.history.tick(world, &self.names);
    }

    /// Writes the page. `result` is a line on how the match ended.
    pub fn finish(self, world: &World, result: Option<&str>) -> Result<(), Fault> {
        let (damage, healing) = (&self.tally.damage, &self.tally.healing);
        let details = (&self.history, self.credited(damage), self.credited(healing));
        let page = html::page(&self.summary(world, result), &details);
        self.destination.write(page.map_err(|error| self.destination.fault(error))?.as_bytes())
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
