//! Churn and rich churn on `game_stat`.

use game_stat::prelude::{Stat, StatModifier, StatModifierHandle};

use super::countdown::{Due, Effect, count_down};
use super::rich::{Guard, mitigated_hit};
use super::{
    ADDED, ARMOR, ATTRIBUTES, BUFF, Contender, FIRST_MODIFIED, HEALTH, LANDINGS, MAX_HEALTH,
    MULTIPLIED, POWER, SPEED,
};
use crate::workloads::HIT;

pub struct Units(Vec<Unit>);

struct Unit {
    stats: Stats,
    effects: Vec<Effect<StatModifierHandle>>,
}

struct Stats {
    stats: [Stat<4>; 8],
    current: [f32; 8],
}

impl Stats {
    /// Removal is lazy, so this is also what makes an expiry take effect.
    fn read(&mut self, attribute: usize) {
        let stat = &self.stats[attribute];
        self.current[attribute] = stat.value_with_base(stat.base_value);
    }

    fn change(&mut self, attribute: usize, amount: f32) {
        let max = if attribute == HEALTH { self.current[MAX_HEALTH] } else { f32::MAX };
        let base = &mut self.stats[attribute].base_value;
        *base = (*base + amount).clamp(0.0, max);
        self.read(attribute);
    }

    fn hold(&mut self, attribute: usize, modifier: StatModifier) -> StatModifierHandle {
        let handle = self.stats[attribute].add_modifier(modifier);
        self.read(attribute);
        handle
    }
}

impl Units {
    pub fn new(count: usize) -> Self {
        Self((0..count).map(Unit::new).collect())
    }
}

impl Unit {
    fn new(entity: usize) -> Self {
        let current = ATTRIBUTES.map(|(_, base)| base);
        let (mut stats, mut effects) =
            (Stats { stats: current.map(Stat::new), current }, Vec::with_capacity(16));
        for modifier in [StatModifier::Flat(ADDED), StatModifier::PercentMultiply(MULTIPLIED)] {
            effects.extend(
                (FIRST_MODIFIED..8)
                    .map(|attribute| Effect::lasting(stats.hold(attribute, modifier))),
            );
        }
        effects.extend(Effect::periodics(entity));
        Self { stats, effects }
    }
}

impl Contender for Units {
    fn tick(&mut self, picks: &[u32]) {
        for &pick in picks {
            let Unit { stats, effects } = &mut self.0[pick as usize];
            stats.change(HEALTH, -HIT as f32);
            effects.push(Effect::buff(stats.hold(SPEED, StatModifier::PercentMultiply(BUFF))));
        }
        for Unit { stats, effects } in &mut self.0 {
            let mut expired = false;
            count_down(effects, |due| match due {
                Due::Landing(which) => stats.change(which, LANDINGS[which]),
                Due::Expiry => expired = true,
            });
            if expired {
                stats.read(SPEED);
            }
        }
    }

    fn values(&mut self, entity: usize) -> [f64; 8] {
        self.0[entity].stats.current.map(f64::from)
    }
}

pub struct RichUnits(Vec<RichUnit>);

struct RichUnit {
    unit: Unit,
    guard: Guard,
    guard_handle: Option<StatModifierHandle>,
}

impl RichUnits {
    pub fn new(count: usize) -> Self {
        let rich = |unit| RichUnit { unit, guard: Guard::default(), guard_handle: None };
        Self((0..count).map(Unit::new).map(rich).collect())
    }
}

impl Contender for RichUnits {
    fn tick(&mut self, picks: &[u32]) {
        for &pick in picks {
            let RichUnit { unit: Unit { stats, .. }, guard, guard_handle } =
                &mut self.0[pick as usize];
            stats.change(HEALTH, -mitigated_hit(stats.current[ARMOR]));
            if let Some(armor) = guard.apply(stats.current[POWER]) {
                // Dropped first, so that the new modifier can take its slot.
                *guard_handle = None;
                let (stat, modifier) = (&mut stats.stats[ARMOR], StatModifier::Flat(armor));
                // Last, as it is in the order of application.
                *guard_handle = Some(stat.add_modifier_with_order(modifier, i32::MAX));
                stats.read(ARMOR);
            }
        }
        for RichUnit { unit: Unit { stats, effects }, guard, guard_handle } in &mut self.0 {
            count_down(effects, |due| {
                if let Due::Landing(which) = due {
                    stats.change(which, LANDINGS[which]);
                }
            });
            if guard.expires() {
                *guard_handle = None;
                stats.read(ARMOR);
            }
        }
    }

    fn values(&mut self, entity: usize) -> [f64; 8] {
        self.0[entity].unit.stats.current.map(f64::from)
    }

    fn is_guarded(&self, entity: usize) -> bool {
        self.0[entity].guard.grants_tag()
    }
}
