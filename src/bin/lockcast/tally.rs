//! Damage and healing, summed over a match.

use std::collections::BTreeMap;

use lockcast::{AbilityId, Entity, Event, EventKind, Team, View};
use serde::Serialize;

/// Who gets the credit for a hit or a heal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Credit {
    pub team: Team,
    pub source: Option<Entity>,
    pub ability: Option<AbilityId>,
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Totals {
    /// What was lost or gained.
    pub amount: f64,
    pub count: u64,
    pub crits: u64,
    pub absorbed: f64,
    /// Overkill or overheal.
    pub wasted: f64,
}

#[derive(Debug, Default)]
pub struct Tally {
    pub damage: BTreeMap<Credit, Totals>,
    pub healing: BTreeMap<Credit, Totals>,
    /// The team that each was last seen on: a poison outlives whoever applied it.
    teams: BTreeMap<Entity, Team>,
}

impl Tally {
    pub fn new(world: &View) -> Self {
        let teams = world.entities().filter_map(|entity| Some((entity, world.team(entity)?)));
        Self { teams: teams.collect(), ..Self::default() }
    }

    /// Adds the events of the tick just run.
    pub fn tick(&mut self, world: &View) {
        for event in world.events() {
            match (event.kind, event.entity) {
                (EventKind::Spawned, Some(entity)) => {
                    let team = world.team(entity).unwrap_or_else(|| self.team(world, event.other));
                    self.teams.insert(entity, team);
                }
                (EventKind::Damaged | EventKind::Healed, _) => self.add(world, &event),
                _ => {}
            }
        }
    }

    fn add(&mut self, world: &View, event: &Event) {
        let team = self.team(world, event.other);
        let credit = Credit { team, source: event.other, ability: event.ability };
        let all =
            if event.kind == EventKind::Damaged { &mut self.damage } else { &mut self.healing };
        let totals = all.entry(credit).or_default();
        totals.amount += event.amount.to_f64();
        totals.count += 1;
        totals.crits += u64::from(event.crit);
        totals.absorbed += event.absorbed.to_f64();
        totals.wasted += (event.overkill + event.overheal).to_f64();
    }

    /// The team that it is on, or was last seen on. Nobody is neutral.
    pub fn team(&mut self, world: &View, entity: Option<Entity>) -> Team {
        let Some(entity) = entity else { return 0 };
        let known = self.teams.entry(entity).or_default();
        *known = world.team(entity).unwrap_or(*known);
        *known
    }
}
