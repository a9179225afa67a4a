//! A loop that knows this one workload and can do nothing else: no events, checksum or rules.

use std::collections::VecDeque;

use super::{
    ADDED, ATTRIBUTES, BUFF, Contender, FIRST_MODIFIED, HEALTH, LANDINGS, MAX_HEALTH, MULTIPLIED,
    SPEED,
};
use crate::workloads::{BUFF_TICKS, HIT, PERIOD_TICKS, phase};

pub struct Units {
    values: Vec<[f32; 8]>,
    buffs: Vec<u8>,
    /// Who was buffed on each of the last ticks, oldest first.
    buffed: VecDeque<Vec<u32>>,
    ticks: u32,
}

fn modified(attribute: usize, buffs: u8) -> f32 {
    (0..buffs).fold((ATTRIBUTES[attribute].1 + ADDED) * MULTIPLIED, |value, _| value * BUFF)
}

impl Units {
    pub fn new(count: usize) -> Self {
        let start = std::array::from_fn(|at| {
            if at < FIRST_MODIFIED { ATTRIBUTES[at].1 } else { modified(at, 0) }
        });
        let buffed = vec![Vec::new(); BUFF_TICKS as usize].into();
        Self { values: vec![start; count], buffs: vec![0; count], buffed, ticks: 0 }
    }

    fn change(&mut self, entity: usize, attribute: usize, amount: f32) {
        let values = &mut self.values[entity];
        let max = if attribute == HEALTH { values[MAX_HEALTH] } else { f32::MAX };
        values[attribute] = (values[attribute] + amount).max(0.0).min(max);
    }

    fn count_buff(&mut self, entity: usize, change: i8) {
        self.buffs[entity] = self.buffs[entity].wrapping_add_signed(change);
        self.values[entity][SPEED] = modified(SPEED, self.buffs[entity]);
    }
}

impl Contender for Units {
    fn tick(&mut self, picks: &[u32]) {
        for &pick in picks {
            self.change(pick as usize, HEALTH, -HIT as f32);
            self.count_buff(pick as usize, 1);
        }
        let (now, period) = (self.ticks % PERIOD_TICKS + 1, PERIOD_TICKS as usize);
        for (which, amount) in LANDINGS.into_iter().enumerate() {
            let first = (0..period).find(|&entity| phase(entity, which) == now).unwrap();
            (first..self.values.len())
                .step_by(period)
                .for_each(|entity| self.change(entity, which, amount));
        }
        let mut oldest = self.buffed.pop_front().unwrap();
        oldest.drain(..).for_each(|entity| self.count_buff(entity as usize, -1));
        oldest.extend(picks);
        self.buffed.push_back(oldest);
        self.ticks += 1;
    }

    fn values(&mut self, entity: usize) -> [f64; 8] {
        self.values[entity].map(f64::from)
    }
}
