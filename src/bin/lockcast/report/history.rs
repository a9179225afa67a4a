//! A match, tick by tick. `page/data.js` reads it.

use std::collections::{BTreeMap, BTreeSet};

use lockcast::{AttributeId, Entity, Event, EventKind, Num, Subject, Tick, View};
use serde::Serialize;

use super::track::{Flight, Ids, Path, Track};
use crate::log::{Names, is_notable, sentence};

/// Past this many lines the log keeps only deaths, so that a browser can still hold and scroll it.
const MAX_LINES: usize = 500_000;

/// The log, by column, which packs better than by row.
#[derive(Debug, Default, Serialize)]
struct Log {
    ticks: Vec<Tick>,
    kinds: Vec<&'static str>,
    entities: Vec<Option<usize>>,
    others: Vec<Option<usize>>,
    texts: Vec<String>,
    /// How many lines were left out.
    omitted: u64,
}

#[derive(Debug, Serialize)]
pub struct History {
    units: Vec<Track>,
    flights: Vec<Flight>,
    log: Log,
    /// The attributes whose base moves, as that of mana does and that of armour does not.
    resources: BTreeSet<usize>,
    /// The base that each attribute had after its first change.
    #[serde(skip)]
    bases: BTreeMap<(Entity, AttributeId), Option<Num>>,
    #[serde(skip)]
    pub ids: Ids,
    /// Each entity's place in `units`.
    #[serde(skip)]
    places: BTreeMap<Entity, usize>,
    /// The place in `flights` of each projectile that is flying, by its number.
    #[serde(skip)]
    flying: BTreeMap<u64, usize>,
}

impl History {
    pub fn new(world: &View) -> Self {
        Self {
            units: Vec::new(),
            flights: Vec::new(),
            log: Log::default(),
            resources: BTreeSet::new(),
            bases: BTreeMap::new(),
            ids: Ids::new(world.rules()),
            places: BTreeMap::new(),
            flying: BTreeMap::new(),
        }
    }

    pub fn place(&self, entity: Option<Entity>) -> Option<usize> {
        self.places.get(&entity?).copied()
    }

    /// Takes the tick just run.
    pub fn tick(&mut self, world: &View, names: &Names) {
        let gone = world.events().filter(|event| event.kind == EventKind::Despawned);
        let gone: BTreeSet<Entity> = gone.filter_map(|event| event.entity).collect();
        for entity in world.entities().chain(gone) {
            let place = *self.places.entry(entity).or_insert_with(|| {
                self.units.push(Track::new(world, entity, names.entity(entity).into(), &self.ids));
                self.units.len() - 1
            });
            self.units[place].sample(world, entity, &self.ids);
        }
        for event in world.events() {
            self.follow(world, &event);
            if world.tick() > 0 && is_notable(&event, world.rules()) {
                self.write_down(world.tick(), &event, names);
            }
        }
        self.follow_projectiles(world);
    }

    fn follow(&mut self, world: &View, event: &Event) {
        use EventKind::{Activated, Changed, Completed, Interrupted};
        let Some((entity, place)) = event.entity.zip(self.place(event.entity)) else { return };
        match (event.kind, event.name) {
            (Changed, Some(Subject::Attribute(attribute))) => {
                self.units[place].sample_values(world, entity);
                let base = world.base(entity, attribute);
                if *self.bases.entry((entity, attribute)).or_insert(base) != base && base.is_some()
                {
                    self.resources
                        .extend(world.rules().attributes().position(|it| it == attribute));
                }
            }
            (Activated | Completed | Interrupted, Some(Subject::Ability(ability))) => {
                self.units[place].cast(world.tick(), event, self.ids.ability(ability));
            }
            _ => {}
        }
    }

    fn write_down(&mut self, tick: Tick, event: &Event, names: &Names) {
        if self.log.ticks.len() >= MAX_LINES && event.kind != EventKind::Died {
            self.log.omitted += 1;
            return;
        }
        let (entity, other) = (self.place(event.entity), self.place(event.other));
        self.log.ticks.push(tick);
        self.log.kinds.push(event.kind.code());
        self.log.entities.push(entity);
        self.log.others.push(other);
        self.log.texts.push(sentence(event, names));
    }

    fn follow_projectiles(&mut self, world: &View) {
        let tick = world.tick();
        for projectile in world.projectiles() {
            let Some(position) = projectile.position else { continue };
            let place = *self.flying.entry(projectile.number).or_insert_with(|| {
                let team = projectile.source.and_then(|source| world.team(source)).unwrap_or(0);
                self.flights.push(Flight { team, from: tick, last: tick, path: Path::default() });
                self.flights.len() - 1
            });
            self.flights[place].path.push(tick, position);
            self.flights[place].last = tick;
        }
        self.flying.retain(|_, &mut place| self.flights[place].last == tick);
    }
}
