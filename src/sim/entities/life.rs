//! Death, revival and leaving the world.

use super::departed;
use crate::codec::InlineList;
use crate::command::Origin;
use crate::num::Num;
use crate::rules::tables::Effect;
use crate::sim::step::Cause;
use crate::sim::{
    Sim, abilities, actions, effects, follow_ups, listeners, movement, orders, step, turns,
};
use crate::state::rows::{Birth, Cast, Context, Flags, Instance, OrderQueue};
use crate::state::{Event, Tie};
use crate::vocabulary::{Entity, EventKind, Reason, Subject};

pub(crate) fn end_lifetimes(sim: &mut Sim<'_>) {
    let mut due = core::mem::take(&mut sim.scratch.entities.expiring);
    sim.view.state.take_due_lifetimes(&mut due);
    turns::sort_by_team(sim, &mut due, |&index| index);
    for index in due.drain(..) {
        let is_due =
            sim.state().get::<Birth>(index).is_some_and(|birth| birth.expires == sim.now());
        if let Some(entity) = sim.state().entity_at(index).filter(|_| is_due) {
            despawn(sim, entity, None, &Origin::default());
        }
    }
    sim.scratch.entities.expiring = due;
    actions::drain_queue(sim);
}

pub(crate) fn die(sim: &mut Sim<'_>, entity: Entity, killer: Option<Entity>, origin: &Origin) {
    debug_assert!(sim.state().is_alive(entity), "a unit dies once");
    let dropped = orders::take_waiting(sim, entity.index(), |_| true);
    orders::clear_queue(sim, entity);
    movement::stop_at_death(sim, entity);
    break_ties(sim, entity);
    effects::each_instance(
        sim,
        entity,
        |held, effect| !held.survives_death(effect),
        |sim, slot| {
            sim.view
                .state
                .update_instance(slot, |instance| instance.set_flag(Flags::ENDS_WITH_DEATH, true));
            true
        },
    );
    sim.scratch.entities.deaths.push_back((entity, sim.scratch.budget.depth));
    step::run(sim, entity, Cause { source: killer, origin }, |step| step.set_dead(true));
    listeners::emit(sim, Event::new(EventKind::Died, Some(entity), killer), origin);
    abilities::interrupt(sim, entity, Reason::Died);
    orders::report_dropped(sim, entity, dropped, Reason::Dead);
}

/// Frees those that it carries, and dooms those that are bound to it.
fn break_ties(sim: &mut Sim<'_>, entity: Entity) {
    if !sim.state().has_ties() {
        return;
    }
    sim.scratch.entities.orphans.extend(sim.view.state.tied_to(entity, Tie::Bound));
    let carried: InlineList<_, 8> = sim.state().tied_to(entity, Tie::Attached).collect();
    carried.into_iter().for_each(|it| movement::detach(sim, it));
}

/// Ends the effects that were held at each death since the queue was last empty, and despawns the
/// `bound` units that have lost their summoner.
pub(crate) fn end_effects_of_the_dead(sim: &mut Sim<'_>) {
    let held_at_death = |held: &Instance, _: &Effect| held.flags & Flags::ENDS_WITH_DEATH != 0;
    while let Some((entity, depth)) = sim.scratch.entities.deaths.pop_front() {
        sim.scratch.budget.depth = depth;
        effects::end_each(sim, entity, Reason::Died, held_at_death);
    }
    sim.scratch.budget.depth = 0;
    while let Some(orphan) = sim.scratch.entities.orphans.pop_front() {
        if sim.state().exists(orphan) {
            despawn(sim, orphan, sim.state().summoner(orphan), &Origin::default());
        }
    }
}

pub(crate) fn revive(sim: &mut Sim<'_>, entity: Entity, life: Num, context: &Context) {
    let life = life.settled();
    let Some(attribute) = sim.rules.game.life else { return };
    if sim.state().is_alive(entity) || life <= Num::ZERO {
        return;
    }
    step::run(sim, entity, context, |step| {
        step.set_dead(false);
        step.change_base(attribute, |_| life);
        listeners::emit(
            step.refreshed(),
            Event::new(EventKind::Revived, Some(entity), context.source),
            &context.origin,
        );
    });
}

/// Its triggers hear `despawned`. After that nothing about it is aggregated or reported but
/// the end of its cast and of its instances.
pub(crate) fn despawn(sim: &mut Sim<'_>, entity: Entity, source: Option<Entity>, origin: &Origin) {
    let queue = sim.state().get::<OrderQueue>(entity.index()).cloned();
    let index = entity.index();
    let name = sim.state().get::<Birth>(index).and_then(|birth| birth.unit).map(Subject::Unit);
    let event =
        Event::new(EventKind::Despawned, Some(entity), source).at(sim.state().position(entity));
    listeners::emit(sim, Event { name, ..event }, origin);

    let cast = sim.state().get::<Cast>(index).cloned();
    let held =
        sim.state().held(index).map(|(_, instance)| (instance.effect, instance.context(entity)));
    let held: InlineList<_, 8> = held.collect();
    let dropped = orders::take_waiting(sim, index, |_| true);
    departed::remember(sim, entity);
    break_ties(sim, entity);
    sim.view.state.remove_entity(index);
    orders::report_dropped(sim, entity, dropped, Reason::NoCaster);
    if let Some(cast) = cast {
        abilities::refund_and_announce(sim, entity, &cast, Reason::Interrupted);
        sim.scratch.follow_ups.push_cast_ended(&cast);
    }
    queue.into_iter().for_each(|queue| orders::refund_queue(sim, entity, &queue));
    for (effect, mut context) in held {
        // It has no position now, so this is the only way for `on_end` to know where it was.
        context.point = event.point;
        effects::announce_ending(sim, effect, Reason::Despawned, &context);
    }
    follow_ups::run(sim);
}
