//! Every entity's attributes, side by side.

use alloc::vec::Vec;

use super::log::Log;
use super::{State, kind, reserve_total};
use crate::codec::{Field, row_hash};
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::vocabulary::{AttributeId, Id};

/// Only `base` is saved and hashed: `current` follows from the bases and the instances.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Value {
    pub base: Num,
    pub current: Num,
}

#[derive(Clone, Debug)]
pub(super) struct Values {
    per_entity: usize,
    cells: Vec<Value>,
    pub(super) log: Log<(usize, Value)>,
}

impl Values {
    pub(super) fn new(per_entity: usize) -> Self {
        Self { per_entity, cells: Vec::new(), log: Log::default() }
    }

    pub(super) fn reserve(&mut self, entities: usize) {
        reserve_total(&mut self.cells, entities.saturating_mul(self.per_entity));
    }

    #[inline]
    fn cell(&self, index: u32, attribute: AttributeId) -> usize {
        index as usize * self.per_entity + attribute.index()
    }
}

#[inline(always)]
fn hash(rules: &Tables, key: u64, base: Num) -> u64 {
    if base.is_absent() { 0 } else { row_hash(kind::VALUE, key, base.digest(rules)) }
}

impl State {
    /// An index that no entity has reads as zeros.
    #[inline]
    pub(crate) fn value(&self, index: u32, attribute: AttributeId) -> Value {
        self.values.cells.get(self.values.cell(index, attribute)).copied().unwrap_or_default()
    }

    #[inline(always)]
    pub(crate) fn set_value(&mut self, index: u32, attribute: AttributeId, value: Value) {
        let cell = self.values.cell(index, attribute);
        if cell >= self.values.cells.len() {
            self.grow_values(index);
        }
        let old = core::mem::replace(&mut self.values.cells[cell], value);
        if old.base != value.base {
            let rules = self.rules.tables();
            let key = (index, attribute).digest(rules);
            self.rehash(hash(rules, key, old.base), hash(rules, key, value.base));
        }
        self.values.log.push((cell, old));
        self.indexes.touch(index);
    }

    /// Reads the cell, and the entity's first and last, where its bounds may be.
    #[inline]
    pub(super) fn touch_values(&self, index: u32, attribute: AttributeId) -> u32 {
        // The index is from a handle that is yet to be checked, so it can overflow a 32-bit `usize`.
        let first = (index as usize).wrapping_mul(self.values.per_entity);
        let last = first.wrapping_add(self.values.per_entity - 1);
        let cells = [first, first.wrapping_add(attribute.index()), last];
        let read = |cell| {
            self.values.cells.get(cell).map_or(0, |value: &Value| value.base.to_bits() as u32)
        };
        cells.into_iter().fold(0, |seen, cell| seen ^ read(cell))
    }

    #[cold]
    fn grow_values(&mut self, index: u32) {
        let Values { cells, per_entity, .. } = &mut self.values;
        let needed = (index as usize + 1) * *per_entity;
        if needed > cells.capacity() {
            // Doubling past the limit would ask a 32-bit peer for more than it can address.
            let most = self.rules.storable_entities() as usize * *per_entity;
            reserve_total(cells, (2 * cells.capacity()).min(most).max(needed));
        }
        cells.resize(needed, Value::default());
    }

    pub(super) fn undo_values(&mut self) {
        while let Some((cell, value)) = self.values.log.pop() {
            self.values.cells[cell] = value;
        }
    }

    pub(super) fn values_sum(&self) -> u64 {
        let (rules, per_entity) = (self.rules.tables(), self.values.per_entity);
        let hashes = self.values.cells.iter().enumerate().map(|(cell, value)| {
            let key = ((cell / per_entity) as u32, AttributeId::at(cell % per_entity));
            hash(rules, key.digest(rules), value.base)
        });
        hashes.fold(0, u64::wrapping_add)
    }
}
