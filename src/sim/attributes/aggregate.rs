//! The FIFO aggregator, and an attribute's bounds.

use crate::formula::{Formula, Read, Scope};
use crate::num::Num;
use crate::rules::tables::{Attribute, Base, Edition, Modifier, Plain, PlainBounds, RunningValue};
use crate::state::rows::Instance;
use crate::state::{State, Value};
use crate::vocabulary::{AttributeId, Name};
use alloc::vec::Vec;

/// One entity's current values, which is all that an attribute's formulas can read.
pub(super) struct OwnValues<'a> {
    state: &'a State,
    index: u32,
    /// Values to read in place of the stored ones.
    earlier: &'a [(AttributeId, Num)],
    /// Whether a formula that read them has saturated.
    pub saturated: bool,
}

impl<'a> OwnValues<'a> {
    #[inline]
    pub(super) fn new(state: &'a State, index: u32, earlier: &'a [(AttributeId, Num)]) -> Self {
        Self { state, index, earlier, saturated: false }
    }
}

impl Scope for OwnValues<'_> {
    #[inline]
    fn is_decimal(&self) -> bool {
        self.state.rules().tables().edition.decimal_arithmetic
    }

    #[inline]
    fn read(&mut self, read: &Read) -> Num {
        let &Read::Current(_, attribute) = read else { return Num::ZERO };
        let earlier = self.earlier.iter().find(|&&(moved, _)| moved == attribute);
        earlier.map_or_else(|| self.state.value(self.index, attribute).current, |&(_, value)| value)
    }

    fn draw(&mut self) -> u64 {
        0
    }

    fn calc(&mut self, _: Name, _: &[Num]) -> Num {
        Num::ZERO
    }

    fn saturated(&mut self, _: &Formula, _: Num) {
        self.saturated = true;
    }
}

#[inline(never)]
pub(super) fn own_formula(state: &State, index: u32, formula: &Formula) -> Num {
    formula.eval(&mut OwnValues::new(state, index, &[])).settled()
}

/// `min` and `max`.
#[inline(always)]
fn bounds(state: &State, index: u32, attribute: &Attribute) -> (Num, Num) {
    let bound = |formula: &Option<Formula>, absent| {
        formula.as_ref().map_or(absent, |formula| own_formula(state, index, formula))
    };
    match attribute.plain_bounds {
        Some(PlainBounds::Constants { min, max }) => (min, max),
        Some(PlainBounds::UpToAttribute { min, max }) => (min, state.value(index, max).current),
        None => (bound(&attribute.min, Num::MIN), bound(&attribute.max, Num::MAX)),
    }
}

/// An attribute's `min`, on this entity now.
pub(crate) fn minimum(state: &State, index: u32, attribute: AttributeId) -> Option<Num> {
    let formula = state.rules().tables().attributes[attribute].min.as_ref()?;
    Some(own_formula(state, index, formula))
}

/// What an attribute comes to, given its settled base and the values that `moved` just before.
#[inline(always)]
pub(crate) fn value_of(
    state: &State,
    index: u32,
    id: AttributeId,
    base: Num,
    moved: &[(AttributeId, Num)],
) -> Value {
    let value = living_value_of(state, index, id, base, moved);
    if value.current > Num::ZERO && state.is_life_of_the_dead(index, id) {
        let (min, max) = bounds(state, index, &state.rules().tables().attributes[id]);
        return Value { current: Num::ZERO.min(max).max(min), ..value };
    }
    value
}

/// The same, for an entity that is known to be alive.
#[inline(always)]
pub(crate) fn living_value_of(
    state: &State,
    index: u32,
    id: AttributeId,
    base: Num,
    moved: &[(AttributeId, Num)],
) -> Value {
    let attribute = &state.rules().tables().attributes[id];
    let (min, max) = bounds(state, index, attribute);
    let base = match (&attribute.base, &attribute.max) {
        (Base::Derived(formula), _) => own_formula(state, index, formula),
        (_, Some(formula)) if attribute.scales && !moved.is_empty() => {
            let old_max = formula.eval(&mut OwnValues::new(state, index, moved)).settled();
            state.rules().tables().edition.scale(base, max, old_max).settled()
        }
        _ => base,
    };
    // `min` comes last, so that it wins.
    let clamp = |value: Num| value.min(max).max(min);
    let base = clamp(base);
    let current = if state.may_be_modified(index, id) {
        clamp(modified(state, index, id, base))
    } else {
        base
    };
    Value { base, current }
}

#[inline(never)]
fn modified(state: &State, index: u32, id: AttributeId, base: Num) -> Num {
    if let Some(sum) = state.summed(index, id, base) {
        return sum.settled();
    }
    let rules = state.rules().tables();
    // A copy of the loop for each kind of arithmetic, which then tests no switch.
    let with = |decimal_arithmetic| Edition { decimal_arithmetic, ..rules.edition };
    match (rules.attributes[id].priorities.as_deref(), rules.edition.decimal_arithmetic) {
        (Some([_]), true) => fold_in_order(state, &with(true), index, id, base),
        (Some([_]), false) => fold_in_order(state, &with(false), index, id, base),
        _ => fold(state, index, id, base, |_, _, _| {}),
    }
}

/// The fold, for an attribute whose modifiers all have one priority.
#[inline(always)]
fn fold_in_order(state: &State, edition: &Edition, index: u32, id: AttributeId, base: Num) -> Num {
    let rules = state.rules().tables();
    let mut value = RunningValue::new(edition, base);
    for (effect, slot) in state.effects_modifying(index, id) {
        let effect = &rules.effects[effect];
        if let (None, Some(Plain::Held { attribute, operation, magnitude, .. })) =
            (slot, &effect.plain)
        {
            if *attribute == id {
                value.apply(*operation, *magnitude, 1);
            }
        } else if let Some(held) = slot.and_then(|slot| state.instance(slot))
            && held.is_active()
        {
            for modifier in effect.modifiers.iter().filter(|it| it.attribute == id) {
                value.apply(modifier.operation, held.magnitude_of(modifier), held.stacks);
            }
        }
    }
    value.settled()
}

/// Puts `base` through the held modifiers, and shows `note` the settled value after each.
#[inline(never)]
pub(super) fn fold(
    state: &State,
    index: u32,
    id: AttributeId,
    base: Num,
    mut note: impl FnMut(&Instance, &Modifier, Num),
) -> Num {
    let rules = state.rules().tables();
    let held = || {
        let active = state.held_modifying(index, id).filter(|instance| instance.is_active());
        active.flat_map(|instance| {
            let modifiers = rules.effects[instance.effect].modifiers.iter();
            modifiers.filter(|it| it.attribute == id).map(move |modifier| (instance, modifier))
        })
    };
    let mut value = RunningValue::new(&rules.edition, base);
    let mut apply = |(instance, modifier): (&Instance, &Modifier)| {
        let magnitude = instance.magnitude_of(modifier);
        value.apply(modifier.operation, magnitude, instance.stacks);
        note(instance, modifier, value.settled());
    };
    if let Some(priorities) = &rules.attributes[id].priorities {
        // A pass for each of the few priorities needs no list.
        for &priority in priorities {
            held().filter(|(_, it)| it.priority.constant() == Some(priority)).for_each(&mut apply);
        }
    } else {
        let mut ranked: Vec<_> = held().collect();
        ranked.sort_by_key(|(instance, modifier)| instance.priority_of(modifier));
        ranked.into_iter().for_each(apply);
    }
    value.settled()
}

/// Aggregates every attribute of an entity, with no events. One with no base takes its default.
pub(crate) fn recompute(
    state: &mut State,
    index: u32,
    base_of: impl Fn(AttributeId) -> Option<Num>,
) {
    for rank in 0..state.rules().tables().attribute_order.len() {
        let rules = state.rules().tables();
        let attribute = rules.attribute_order[rank];
        let (Base::Stored(default) | Base::Derived(default)) = &rules.attributes[attribute].base;
        let base =
            base_of(attribute).map_or_else(|| own_formula(state, index, default), Num::settled);
        let value = value_of(state, index, attribute, base, &[]);
        if value != state.value(index, attribute) {
            state.set_value(index, attribute, value);
        }
    }
}

pub(crate) fn bounds_of(state: &State, index: u32, id: AttributeId) -> (Num, Num) {
    bounds(state, index, &state.rules().tables().attributes[id])
}

/// As [`value_of`], but the bounds stretch to take in a stored base, and it does not scale.
#[cold]
pub(crate) fn unclamped_value_of(state: &State, index: u32, id: AttributeId, base: Num) -> Value {
    if state.rules().tables().attributes[id].is_derived() || state.is_life_of_the_dead(index, id) {
        return value_of(state, index, id, base, &[]);
    }
    let (min, max) = bounds_of(state, index, id);
    Value { base, current: modified(state, index, id, base).min(max.max(base)).max(min.min(base)) }
}
