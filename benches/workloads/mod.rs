//! The idle, churn and rich churn workloads, shared by the benchmarks and the test of allocations.

use lockcast::{Action, Capacity, DamageId, EffectId, Entity, Rules, Spawn, World};

pub const PERIOD_TICKS: u32 = 20;
pub const BUFF_TICKS: u32 = 40;
pub const HIT: i32 = 5;
pub const RICH_HIT: i32 = 50;
pub const MODIFIED: [&str; 4] = ["Armor", "Haste", "Power", "Speed"];

const RULES: &str = include_str!("rules.toml");
const RICH_RULES: &str = include_str!("rich.toml");

/// The tick, from 1, on which an entity's first or second periodic effect is applied.
pub fn phase(entity: usize, periodic: usize) -> u32 {
    (entity + 7 * periodic) as u32 % PERIOD_TICKS + 1
}

/// A seeded 5% of the entities for each tick, all different and in no order.
pub struct Picks {
    entities: Vec<u32>,
    state: u64,
}

impl Picks {
    pub fn new(entities: usize) -> Self {
        Self { entities: (0..entities as u32).collect(), state: 1 }
    }

    pub fn next_tick(&mut self) -> &[u32] {
        let (all, wanted) = (self.entities.len(), self.entities.len() / 20);
        for at in 0..wanted {
            self.state = self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            self.entities.swap(at, at + (self.state >> 33) as usize % (all - at));
        }
        &self.entities[..wanted]
    }
}

/// A world in which every entity has its ten long-lived effects, [`PERIOD_TICKS`] ticks old.
pub struct Crowd {
    pub world: World,
    pub entities: Vec<Entity>,
    buff: EffectId,
    /// The type of a hit, which only rich churn has.
    damage: Option<DamageId>,
}

impl Crowd {
    pub fn churning(count: usize) -> Self {
        Self::new(Rules::from_toml(RULES).unwrap(), count, "Buff")
    }

    /// Churn in edition 2, with typed and mitigated damage, and a tagged buff that stacks and
    /// whose magnitude is a formula.
    pub fn rich(count: usize) -> Self {
        let text = RULES.replace("[game]", "[game]\nedition = 2") + RICH_RULES;
        Self::new(Rules::from_toml(&text).unwrap(), count, "Guard")
    }

    /// Churn, but the periods are so long that nothing comes due.
    pub fn idle(count: usize) -> Self {
        let text = RULES.replace("\"20t\"", "\"2000000000t\"");
        Self::new(Rules::from_toml(&text).unwrap(), count, "Buff")
    }

    fn new(rules: Rules, count: usize, buff: &str) -> Self {
        let effect = |name: &str| rules.effect(name).unwrap();
        let held =
            ["Add", "Multiply"].map(|verb| MODIFIED.map(|name| effect(&format!("{verb}{name}"))));
        let spawn = held.into_iter().flatten().fold(Spawn::new(), Spawn::effect);
        let mut world = World::new(rules.clone(), 1);
        world.reserve_capacity(capacity(count));
        let entities: Vec<_> = (0..count).map(|_| world.spawn(spawn.clone()).unwrap()).collect();
        let periodics = [effect("Regenerate"), effect("Drain")];
        for tick in 1..=PERIOD_TICKS {
            for (at, &entity) in entities.iter().enumerate() {
                for which in (0..2).filter(|&which| phase(at, which) == tick) {
                    world.submit(Action::apply(periodics[which]).to(entity)).unwrap();
                }
            }
            world.step().unwrap();
        }
        Self { world, entities, buff: effect(buff), damage: rules.damage_type("Physical").ok() }
    }

    /// Gives each picked entity a hit and a buff, and runs the tick. Gives the number of events.
    pub fn tick(&mut self, picks: &[u32]) -> usize {
        for &pick in picks {
            let entity = self.entities[pick as usize];
            if let Some(kind) = self.damage {
                self.world.submit(Action::typed_damage(kind, RICH_HIT).to(entity)).unwrap();
                self.world.submit(Action::apply(self.buff).by(entity).to(entity)).unwrap();
            } else {
                self.world.submit(Action::damage(HIT).to(entity)).unwrap();
                self.world.submit(Action::apply(self.buff).to(entity)).unwrap();
            }
        }
        self.world.step().unwrap();
        self.world.events().len()
    }
}

/// Churn's own counts: on each tick 5% gain a buff, which lasts through 41 ticks.
fn capacity(entities: usize) -> Capacity {
    let mut capacity = Capacity::default();
    capacity.entities = entities;
    capacity.instances = entities * 10 + entities / 20 * (BUFF_TICKS as usize + 1);
    capacity.commands_per_tick = entities / 10;
    capacity.steps_per_tick = entities / 4;
    capacity
}
