//! Whether an attribute's own formulas or held modifiers saturate.
//!
//! Those follow from the state alone, so a tool works them out again, and aggregation keeps no note.

use super::aggregate::{OwnValues, fold};
use crate::rules::tables::Base;
use crate::sim::saturation::Saturation;
use crate::state::State;
use crate::vocabulary::{AttributeId, Entity};

/// `default` counts only for an entity that `is_new`, since only then is it evaluated.
pub(crate) fn saturation_of(
    state: &State,
    entity: Entity,
    id: AttributeId,
    is_new: bool,
) -> Option<Saturation> {
    let index = state.index_of(entity)?;
    let attribute = &state.rules().tables().attributes[id];
    let base = match &attribute.base {
        Base::Derived(formula) => Some(formula),
        Base::Stored(formula) => is_new.then_some(formula),
    };
    let mut scope = OwnValues::new(state, index, &[]);
    for formula in base.into_iter().chain(&attribute.min).chain(&attribute.max) {
        let result = formula.eval(&mut scope);
        if scope.saturated {
            return Some(Saturation::of_attribute(Some(entity), id, result, false));
        }
    }
    saturated_modifier(state, entity, id)
}

fn saturated_modifier(state: &State, entity: Entity, id: AttributeId) -> Option<Saturation> {
    let (index, mut found) = (entity.index(), None);
    let base = state.value(index, id).base;
    // A total is given only where nothing can saturate.
    if !state.may_be_modified(index, id) || state.summed(index, id, base).is_some() {
        return None;
    }
    fold(state, index, id, base, |instance, modifier, value| {
        if value.is_at_limit() {
            let is_inherited = base.is_at_limit() || instance.magnitude_of(modifier).is_at_limit();
            found.get_or_insert(Saturation::of_attribute(Some(entity), id, value, is_inherited));
        }
    });
    found
}
