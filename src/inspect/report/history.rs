//! A match, tick by tick.

use alloc::collections::{BTreeMap, BTreeSet};
use alloc::vec::Vec;

use serde::Serialize;

use super::series::{Series, push_position};
use super::{Log, UnitTrack};
use crate::host::View;
use crate::inspect::{Names, is_notable};
use crate::num::Num;
use crate::state::Event;
use crate::vocabulary::{AttributeId, Entity, EventKind, Id, Subject, Team, Tick};

/// What happened on each tick of a match.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct MatchHistory {
    /// Every entity, in the order in which they were first seen.
    pub units: Vec<UnitTrack>,
    /// Every projectile that had a position, likewise.
    pub flights: Vec<Flight>,
    /// The combat log.
    pub log: Log,
    /// The attributes whose base kept changing, as that of mana does and that of armour does not.
    /// They are indexes into [`Summary::attributes`](super::Summary::attributes).
    pub resources: BTreeSet<usize>,
}

/// Where one projectile went.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Flight {
    /// Its source's team, or 0.
    pub team: Team,
    /// The first tick on which it was seen.
    pub from: Tick,
    /// The last tick on which it was seen.
    pub last: Tick,
    /// Its position, as in [`UnitTrack::path`].
    pub path: [Series; 2],
}

/// A history, and the lookups that adding a tick to it needs.
#[derive(Clone, Debug, Default)]
pub(super) struct HistoryBuilder {
    history: MatchHistory,
    unit_indexes: BTreeMap<Entity, usize>,
    /// For each projectile that is still flying, by its number.
    flight_indexes: BTreeMap<u64, usize>,
    /// The base that each attribute had after its first change.
    first_bases: BTreeMap<(Entity, AttributeId), Option<Num>>,
}

impl HistoryBuilder {
    pub(super) fn unit_index(&self, entity: Option<Entity>) -> Option<usize> {
        self.unit_indexes.get(&entity?).copied()
    }

    pub(super) fn record(&mut self, world: &View, names: &Names) {
        self.sample_units(world, names);
        for event in world.events() {
            self.record_event(world, &event);
            if world.tick() > 0 && is_notable(&event, world.rules()) {
                let units = [event.entity, event.other].map(|entity| self.unit_index(entity));
                self.history.log.push(world.tick(), &event, units, names);
            }
        }
        self.sample_projectiles(world);
    }

    pub(super) fn finish(self) -> MatchHistory {
        self.history
    }

    /// Includes those that despawned on this tick, so that their tracks end.
    fn sample_units(&mut self, world: &View, names: &Names) {
        let units = &mut self.history.units;
        let despawned = world.events().filter(|event| event.kind == EventKind::Despawned);
        let despawned: BTreeSet<Entity> = despawned.filter_map(|event| event.entity).collect();
        for entity in world.entities().chain(despawned) {
            let index = *self.unit_indexes.entry(entity).or_insert_with(|| {
                units.push(UnitTrack::new(world, entity, names.entity(entity).into()));
                units.len() - 1
            });
            let unit = &mut units[index];
            unit.sample(world, entity);
            if unit.summoned && unit.summoner.is_none() {
                let summoner = world.summoner(entity);
                unit.summoner = summoner.and_then(|it| self.unit_indexes.get(&it).copied());
            }
        }
    }

    fn record_event(&mut self, world: &View, event: &Event) {
        use EventKind::{Activated, Changed, Completed, Interrupted};
        let Some((entity, index)) = event.entity.zip(self.unit_index(event.entity)) else { return };
        let unit = &mut self.history.units[index];
        match (event.kind, event.name) {
            (Changed, Some(Subject::Attribute(attribute))) => {
                unit.sample_attributes(world, entity);
                let base = world.base(entity, attribute);
                let first_base = *self.first_bases.entry((entity, attribute)).or_insert(base);
                if base.is_some() && base != first_base {
                    self.history.resources.insert(attribute.index());
                }
            }
            (Activated, Some(Subject::Ability(ability))) => unit.start_cast(world.tick(), ability),
            (Completed | Interrupted, Some(Subject::Ability(ability))) => {
                unit.end_cast(world.tick(), ability, event.reasons.first());
            }
            _ => {}
        }
    }

    fn sample_projectiles(&mut self, world: &View) {
        let (tick, flights) = (world.tick(), &mut self.history.flights);
        for projectile in world.projectiles() {
            let Some(position) = projectile.position else { continue };
            let index = *self.flight_indexes.entry(projectile.number).or_insert_with(|| {
                let team = projectile.source.and_then(|source| world.team(source)).unwrap_or(0);
                flights.push(Flight { team, from: tick, last: tick, path: Default::default() });
                flights.len() - 1
            });
            push_position(&mut flights[index].path, tick, position);
            flights[index].last = tick;
        }
        self.flight_indexes.retain(|_, &mut index| flights[index].last == tick);
    }
}
