//! The measurements of one run of a sweep.

use std::collections::{BTreeMap, BTreeSet};

use lockcast::inspect::{Credit, Tally, Totals};
use lockcast::scenario::Outcome;
use lockcast::{Entity, Error, EventKind, Scenario, Subject, Team, Tick, View};

use crate::scenario::advance;

/// By team, and by ability or by effect.
pub type Sums<T> = BTreeMap<(Team, Option<Subject>), T>;

/// The measures that are sums of amounts.
pub const AMOUNTS: [&str; 4] = ["damage", "healing", "effect_damage", "effect_healing"];

#[derive(Debug)]
pub struct Trial {
    pub outcome: Outcome,
    pub met_expectations: bool,
    /// Those that started, less the neutral one.
    pub teams: BTreeSet<Team>,
    /// The ticks from first being hit to dying, for each death, by the victim's team.
    pub kills: BTreeMap<Team, Vec<Tick>>,
    /// In the order of [`AMOUNTS`].
    pub amounts: [Sums<f64>; 4],
}

impl Trial {
    pub fn run(scenario: &Scenario, seed: u64) -> Result<Self, Error> {
        let mut world = scenario.world(seed)?;
        let teams = world.entities().filter_map(|entity| world.team(entity));
        let teams = teams.filter(|&team| team != 0).collect();
        let (mut tally, mut deaths) = (Tally::new(&world), Deaths::default());
        let mut met_expectations = true;
        let outcome = loop {
            tally.record(&world);
            deaths.tick(&world, &mut tally);
            met_expectations &= scenario.check(&world).is_empty();
            if let Some(outcome) = scenario.outcome(&world) {
                break outcome;
            }
            advance(scenario, &mut world)?;
        };
        let (damage, healing) = (tally.damage(), tally.healing());
        let amounts =
            [by_ability(damage), by_ability(healing), by_effect(damage), by_effect(healing)];
        Ok(Self { outcome, met_expectations, teams, kills: deaths.kills, amounts })
    }
}

fn by_ability(totals: &BTreeMap<Credit, Totals>) -> Sums<f64> {
    sum(totals.iter(), |credit| credit.ability.map(Subject::from))
}

fn by_effect(totals: &BTreeMap<Credit, Totals>) -> Sums<f64> {
    sum(totals.iter().filter(|it| it.0.effect.is_some()), |credit| credit.effect.map(Subject::from))
}

fn sum<'a>(
    totals: impl Iterator<Item = (&'a Credit, &'a Totals)>,
    subject: fn(&Credit) -> Option<Subject>,
) -> Sums<f64> {
    let mut sums = Sums::new();
    for (credit, totals) in totals {
        *sums.entry((credit.team, subject(credit))).or_default() += totals.amount;
    }
    sums
}

/// Times each life from its first hit. Summons are left out, since they do not count for winning
/// either.
#[derive(Default)]
struct Deaths {
    first_hit: BTreeMap<Entity, Tick>,
    summons: BTreeSet<Entity>,
    kills: BTreeMap<Team, Vec<Tick>>,
}

impl Deaths {
    fn tick(&mut self, world: &View, tally: &mut Tally) {
        for event in world.events() {
            let Some(entity) = event.entity else { continue };
            match event.kind {
                EventKind::Spawned if event.other.is_some() => _ = self.summons.insert(entity),
                EventKind::Damaged if !self.summons.contains(&entity) => {
                    self.first_hit.entry(entity).or_insert(world.tick());
                }
                EventKind::Died => {
                    if let Some(first) = self.first_hit.remove(&entity) {
                        let team = tally.team(world, Some(entity));
                        self.kills.entry(team).or_default().push(world.tick() - first);
                    }
                }
                _ => {}
            }
        }
    }
}
