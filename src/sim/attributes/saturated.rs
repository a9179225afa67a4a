//! Whether an attribute's own formulas or held modifiers saturate.
//!
//! Those follow from the state alone, so a tool works them out again, and aggregation keeps no note.

use super::aggregate::{OwnValues, fold};
use crate::rules::tables::Base;
use crate::sim::saturation::{Saturation, Saturations};
use crate::state::State;
use crate::vocabulary::{AttributeId, Entity};

/// `default` counts only for an entity that `is_new`, since only then is it evaluated.
#[inline]
pub(crate) fn note_saturation(
    state: &State,
    entity: Entity,
    id: AttributeId,
    is_new: bool,
    saturations: &mut Saturations,
) {
    let attribute = &state.rules().tables().attributes[id];
    let has_formulas = is_new || attribute.is_derived() || attribute.plain_bounds.is_none();
    if state.exists(entity)
        && (has_formulas || state.may_be_modified(entity.index(), id))
        && let Some(saturation) = saturated_formula(state, entity, id, is_new)
            .or_else(|| saturated_modifier(state, entity, id))
    {
        saturations.note(saturation);
    }
}

fn saturated_formula(
    state: &State,
    entity: Entity,
    id: AttributeId,
    is_new: bool,
) -> Option<Saturation> {
    let attribute = &state.rules().tables().attributes[id];
    let base = match &attribute.base {
        Base::Derived(formula) => Some(formula),
        Base::Stored(formula) => is_new.then_some(formula),
    };
    let mut scope = OwnValues::new(state, entity.index(), &[]);
    for formula in base.into_iter().chain(&attribute.min).chain(&attribute.max) {
        let result = formula.eval(&mut scope);
        if scope.saturated {
            return Some(Saturation::of_attribute(Some(entity), id, result, false));
        }
    }
    None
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
