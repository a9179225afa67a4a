//! An instance's vars and uses.

use super::{each_instance, end};
use crate::codec::{InlineList, Shared};
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::Sim;
use crate::state::Slot;
use crate::state::rows::{Context, Instance, Memory};
use crate::vocabulary::{Entity, Name, Operation, Reason};

/// A var, and what to do to it.
type Change = (Name, Operation, Num);

/// The vars of a first application. They cannot see each other.
#[inline(never)]
pub(crate) fn first_memory(
    sim: &mut Sim<'_>,
    effect: &Effect,
    context: &mut Context,
) -> Shared<Memory> {
    context.memory = Shared::BLANK;
    let vars =
        effect.vars.iter().map(|(name, formula)| (*name, sim.number(formula, context).settled()));
    let vars: InlineList<_, 2> = vars.collect();
    sim.view.state.edited_memory(&Shared::BLANK, |memory| memory.vars = vars)
}

/// Makes `memory` that of a new instance alone.
#[inline(never)]
pub(super) fn adopt(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    memory: &Shared<Memory>,
    key: Option<Name>,
) {
    let (id, serial) = match sim.rules.effects[instance.effect].has_memory() {
        true => (sim.view.state.next_serial(), instance.serial),
        false => (0, 0),
    };
    instance.extras.edit().memory =
        sim.view.state.edited_memory(memory, |it| (it.id, it.serial, it.key) = (id, serial, key));
}

#[inline(never)]
pub(super) fn restore_uses(
    sim: &mut Sim<'_>,
    instance: &mut Instance,
    effect: &Effect,
    context: &Context,
) {
    let limited =
        effect.filters().filter_map(|filter| Some((filter.id, &filter.uses.as_ref()?.count)));
    let uses = limited.map(|(id, count)| (id, sim.number(count, context).count().max(1))).collect();
    instance.extras.edit().memory =
        sim.view.state.edited_memory(&instance.extras.memory, |it| it.uses = uses);
}

impl Instance {
    /// Whether it has run out of uses, and so is about to end.
    pub(super) fn is_spent(&self) -> bool {
        self.extras.memory.uses.iter().any(|uses| uses.1 == 0)
    }
}

/// Ends the context's own instance, unless it has been refreshed since it ran out of uses.
pub(crate) fn end_if_spent(sim: &mut Sim<'_>, context: &Context) {
    let own = sim.state().own_instance(context).filter(|(_, held)| held.is_spent());
    if let Some(((slot, _), carrier)) = own.zip(context.me) {
        end::end_with_cause(sim, carrier, slot, Reason::Spent, Some(context));
    }
}

pub(crate) fn set_own_var(sim: &mut Sim<'_>, change: Change, context: &Context) {
    if let Some((slot, _)) = sim.state().own_instance(context) {
        set_var(sim, slot, change);
    }
}

pub(crate) fn set_vars(
    sim: &mut Sim<'_>,
    carrier: Entity,
    change: Change,
    test: impl Fn(&Instance, &Effect) -> bool,
) {
    each_instance(sim, carrier, test, |sim, slot| {
        set_var(sim, slot, change);
        true
    });
}

/// It needs no step: whatever is `live` follows in the aggregation phase.
fn set_var(sim: &mut Sim<'_>, slot: Slot, (name, operation, magnitude): Change) {
    let edition = &sim.rules.edition;
    sim.view.state.update_memory(slot, |memory| {
        for (_, value) in memory.vars.iter_mut().filter(|var| var.0 == name) {
            *value = edition.apply(operation, *value, magnitude).settled();
        }
    });
}
