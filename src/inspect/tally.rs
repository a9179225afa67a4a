//! Damage and healing, summed over a match.

use alloc::collections::BTreeMap;

use serde::Serialize;

use crate::host::View;
use crate::state::Event;
use crate::vocabulary::{AbilityId, EffectId, Entity, EventKind, Team};

/// Who gets the credit for a hit or a heal.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Credit {
    /// The source's team at the time. See [`Tally::team`].
    pub team: Team,
    /// Who caused it.
    pub source: Option<Entity>,
    /// The ability that it descends from.
    pub ability: Option<AbilityId>,
    /// The effect whose action it was.
    pub effect: Option<EffectId>,
}

/// Sums over some hits or heals. They are floats, since a match's total can pass the range of a
/// [`Num`](crate::Num).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Totals {
    /// What was lost or gained.
    pub amount: f64,
    /// How many there were.
    pub count: u64,
    /// How many were critical.
    pub crits: u64,
    /// What shields soaked.
    pub absorbed: f64,
    /// Overkill or overheal.
    pub wasted: f64,
}

/// Sums a match's damage and healing. It reads only events, so it costs far less than a
/// [`MatchTracker`](super::MatchTracker).
#[derive(Clone, Debug)]
pub struct Tally {
    damage: BTreeMap<Credit, Totals>,
    healing: BTreeMap<Credit, Totals>,
    /// The team that each entity was last seen on, since an effect can outlast its source.
    teams: BTreeMap<Entity, Team>,
}

impl Tally {
    /// Starts with no totals, and notes the teams of the entities in `world`.
    pub fn new(world: &View) -> Self {
        let teams = world.entities().filter_map(|entity| Some((entity, world.team(entity)?)));
        Self { teams: teams.collect(), damage: BTreeMap::new(), healing: BTreeMap::new() }
    }

    /// The damage dealt so far.
    pub fn damage(&self) -> &BTreeMap<Credit, Totals> {
        &self.damage
    }

    /// The healing done so far.
    pub fn healing(&self) -> &BTreeMap<Credit, Totals> {
        &self.healing
    }

    /// Adds the events of the tick just run. Call it exactly once for each tick.
    pub fn record(&mut self, world: &View) {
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
        let credit =
            Credit { team, source: event.other, ability: event.ability, effect: event.effect };
        let all =
            if event.kind == EventKind::Damaged { &mut self.damage } else { &mut self.healing };
        let totals = all.entry(credit).or_default();
        totals.amount += event.amount.to_f64();
        totals.count += 1;
        totals.crits += u64::from(event.crit);
        totals.absorbed += event.absorbed.to_f64();
        totals.wasted += (event.overkill + event.overheal).to_f64();
    }

    /// The team that an entity is on, or was last seen on if it has despawned. It is 0, the neutral
    /// team, for `None` and for one that was never seen.
    pub fn team(&mut self, world: &View, entity: Option<Entity>) -> Team {
        let Some(entity) = entity else { return 0 };
        let known = self.teams.entry(entity).or_default();
        *known = world.team(entity).unwrap_or(*known);
        *known
    }
}
