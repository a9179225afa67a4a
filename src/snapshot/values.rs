//! Rebuilding `current` values, which are not saved.

use alloc::format;
use alloc::vec::Vec;

use super::report::{Findings, Remedy};
use super::{SnapshotError, label};
use crate::num::Num;
use crate::sim;
use crate::state::State;
use crate::vocabulary::{AttributeId, Entity, Id};

/// The bases as they were saved. A migration aggregates twice, and the first must lose nothing.
pub(super) struct Bases {
    entities: Vec<Entity>,
    has_attribute: Vec<bool>,
    bases: Vec<Num>,
}

impl Bases {
    pub(super) fn of(state: &State, has_attribute: Vec<bool>) -> Self {
        let entities: Vec<_> = state.entities().collect();
        let bases = entities.iter().flat_map(|entity| {
            state.rules().attributes().map(|attribute| state.value(entity.index(), attribute).base)
        });
        Self { bases: bases.collect(), entities, has_attribute }
    }

    fn get(&self, position: usize, attribute: AttributeId) -> Option<Num> {
        let base = self.bases[position * self.has_attribute.len() + attribute.index()];
        self.has_attribute[attribute.index()].then_some(base)
    }

    /// An attribute that was not saved takes its default.
    pub(super) fn aggregate(&self, state: &mut State) {
        for (position, &entity) in self.entities.iter().enumerate() {
            if let Some(index) = state.index_of(entity) {
                sim::attributes::recompute(state, index, |attribute| self.get(position, attribute));
            }
        }
    }

    pub(super) fn aggregate_and_compare(
        &self,
        state: &mut State,
        findings: &mut Findings,
    ) -> Result<(), SnapshotError> {
        self.aggregate(state);
        let rules = state.rules().tables();
        for (position, &entity) in
            self.entities.iter().enumerate().filter(|(_, it)| state.exists(**it))
        {
            for (id, attribute) in rules.attributes.iter() {
                let base = state.value(entity.index(), id).base;
                let Some(saved) = self.get(position, id).filter(|&saved| saved != base) else {
                    continue;
                };
                let judge =
                    if attribute.is_derived() { "its formula gives" } else { "its bounds allow" };
                let [saved, base] = [saved, base].map(|value| label::shown(&value, rules));
                let reason = format!("its base is {saved}, where {judge} {base}");
                findings.note(
                    Remedy::Repair,
                    Some(entity.index()),
                    &label::attribute(id, rules),
                    &reason,
                )?;
            }
        }
        Ok(())
    }
}
