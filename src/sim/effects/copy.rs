//! Giving one entity a copy of another's instances.

use super::apply::{self, Application, Ownership};
use super::{capture, clocks, end, memory};
use crate::codec::InlineList;
use crate::rules::tables::Effect;
use crate::sim::{Sim, actions, budget, combat, pause, step};
use crate::state::rows::{Context, Flags, Instance};
use crate::vocabulary::{Entity, Reason, TagId};

pub(crate) struct Copying<'a> {
    pub from: Entity,
    pub tags: &'a [TagId],
    pub count: u32,
    /// Whether what was copied ends.
    pub take: bool,
}

pub(crate) fn copy_instances(
    sim: &mut Sim<'_>,
    recipient: Entity,
    copying: &Copying<'_>,
    cause: &Context,
) {
    let (rules, Some(index)) = (sim.rules, sim.state().index_of(copying.from)) else { return };
    let matches = |held: &&Instance| {
        !held.is_maintained()
            && !held.is_spent()
            && rules.any_tag_matches(copying.tags, &rules.effects[held.effect].tags)
    };
    let held = sim.state().held(index).map(|(_, held)| held).filter(matches);
    let originals: InlineList<_, 4> = held.take(copying.count as usize).cloned().collect();
    for original in originals {
        if !sim.state().exists(recipient) || !budget::spend_step(sim) {
            return;
        }
        if give_copy(sim, recipient, &original, cause).is_some()
            && copying.take
            && sim.state().exists(copying.from)
        {
            let found = sim.state().find_instance(index, original.serial);
            if let Some((slot, _)) = found.filter(|(_, held)| held.effect == original.effect) {
                end::end_with_cause(sim, copying.from, slot, Reason::Removed, Some(cause));
            }
        }
    }
}

/// `None` if it was turned away.
fn give_copy(
    sim: &mut Sim<'_>,
    carrier: Entity,
    original: &Instance,
    cause: &Context,
) -> Option<()> {
    let (id, effect) = (original.effect, &sim.rules.effects[original.effect]);
    let application = Application {
        stacks: original.stacks,
        key: original.extras.memory.key,
        ..Application::of(id, Ownership::Free)
    };
    let mut context = Context { source: cause.source, ..original.context(carrier) };
    sim.query().descend_from(&mut context.origin, &cause.origin);
    if let Err(reason) = apply::check_immunity(sim, carrier, &application, effect) {
        combat::reject(sim, carrier, Some(id.into()), reason, &context);
        return None;
    }
    let stacks = apply::stacks_after(sim, carrier, &application, effect, &context);
    let earlier = stacks.joined.and_then(|slot| sim.state().instance(slot)).cloned();
    let mut copy = Instance { stacks: stacks.after, flags: 0, ..original.clone() };
    copy.credit(context.source, &context.origin);
    if copy.extras.holder.is_some() {
        copy.extras.edit().holder = None;
    }
    match &earlier {
        Some(earlier) => join(sim, &mut copy, earlier, effect, &context),
        None => start(sim, &mut copy, carrier, effect)?,
    }
    adapt_to_carrier(sim, &mut copy, carrier, effect);
    (context.stacks, context.memory) = (copy.stacks, copy.extras.memory.clone());
    let (serial, fills) = (
        copy.serial,
        stacks.after >= stacks.most && earlier.is_none_or(|it| it.stacks < stacks.most),
    );
    step::run(sim, carrier, &context, |step| {
        match stacks.joined {
            Some(slot) => step.update_instance(slot, |held| *held = copy),
            None => step.insert_instance(copy),
        }
        let sim = step.refreshed();
        if let Some((slot, _)) = sim.state().find_instance(carrier.index(), serial) {
            clocks::catch_up(sim, slot);
        }
        capture::announce_instance(sim, id, effect, stacks.joined.is_none(), &context);
        if let Some(stacking) = effect.stacking.as_ref().filter(|_| fills) {
            actions::queue_all(sim, &stacking.on_full, &context);
        }
    });
    Some(())
}

fn adapt_to_carrier(sim: &mut Sim<'_>, copy: &mut Instance, carrier: Entity, effect: &Effect) {
    let is_active = sim.holds(effect.active_when.as_ref(), &copy.context(carrier));
    copy.set_flag(Flags::INACTIVE, !is_active);
    if sim.state().is_paused(carrier.index()) && pause::stops(sim.rules, effect) {
        let next = sim.in_ticks(1);
        (copy.lands, copy.ends) = (copy.lands.max(next), copy.ends.max(next));
    }
}

/// `None` if the carrier has no room for it.
fn start(sim: &mut Sim<'_>, copy: &mut Instance, carrier: Entity, effect: &Effect) -> Option<()> {
    let fresh = capture::new_instance(sim, carrier.index(), copy.effect)?;
    (copy.carrier, copy.serial) = (fresh.carrier, fresh.serial);
    if effect.aura.is_some() {
        copy.extras.edit().age = sim.view.state.next_serial();
    }
    if effect.has_memory() {
        let memory = copy.extras.memory.clone();
        memory::adopt(sim, copy, &memory, memory.key);
    }
    Some(())
}

/// As a repeat does, with the copy's time left for a duration. The earlier one's vars stay.
fn join(
    sim: &mut Sim<'_>,
    copy: &mut Instance,
    earlier: &Instance,
    effect: &Effect,
    context: &Context,
) {
    let Some(stacking) = &effect.stacking else { return };
    let (now, left) = (sim.now(), copy.time_left(sim.now()));
    (copy.carrier, copy.serial) = (earlier.carrier, earlier.serial);
    copy.flags |= earlier.flags & Flags::STARTING;
    copy.end_after(now, earlier.time_left(now));
    capture::refresh(sim, copy, stacking, left, context);
    let uses = copy.extras.memory.uses.clone();
    let memory = sim.view.state.edited_memory(&earlier.extras.memory, |it| it.uses = uses);
    let extras = copy.extras.edit();
    (extras.memory, extras.age, extras.intervals) =
        (memory, earlier.extras.age, earlier.extras.intervals.clone());
    if !stacking.reset_period {
        extras.landing_early = earlier.extras.landing_early;
        copy.lands = earlier.lands;
    }
}
