//! Entities that others carry, and teleports, which can move them about on their host.

use alloc::vec::Vec;

use crate::num::{Num, Point};
use crate::rules::tables::InterceptKind;
use crate::sim::{Sim, abilities, listeners};
use crate::state::rows::{Attachment, Blocker, Context};
use crate::state::{IndexSet, State};
use crate::vocabulary::Entity;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    placed: IndexSet,
    chain: Vec<u32>,
}

/// Nothing is attached to the dead, or to what it carries itself.
pub(crate) fn attach(sim: &mut Sim<'_>, entity: Entity, host: Entity, hidden: bool) {
    let (state, index) = (&mut sim.view.state, entity.index());
    if !state.is_alive(host) || with_hosts(state, host).any(|it| it == entity) {
        return;
    }
    let position = state.position(entity).filter(|_| !hidden);
    state.put(index, attachment(state, host, position, hidden));
    if state.get::<Blocker>(index).is_some_and(|blocker| blocker.wall.is_none()) {
        state.remove::<Blocker>(index);
    }
    super::stop_push(sim, entity);
    if hidden {
        follow_host(&mut sim.view.state, index);
        abilities::disable(sim, entity);
    }
}

fn attachment(state: &State, host: Entity, position: Option<Point>, hidden: bool) -> Attachment {
    let offset =
        position.zip(state.position(host)).map(|(own, host)| (own.x - host.x, own.y - host.y));
    let (x, y) = offset.unwrap_or((Num::ZERO, Num::ZERO));
    Attachment { host, x, y, hidden }
}

pub(crate) fn detach(sim: &mut Sim<'_>, entity: Entity) {
    sim.view.state.remove::<Attachment>(entity.index());
}

pub(crate) fn teleport(sim: &mut Sim<'_>, entity: Entity, to: Point, context: &Context) {
    let index = entity.index();
    if listeners::is_blocked(sim, InterceptKind::Teleport, entity, context)
        || sim.state().is_hidden(index)
    {
        return;
    }
    sim.view.events.teleported.push(entity);
    let state = &mut sim.view.state;
    state.set_position(index, to);
    if let Some(host) = state.host_of(entity) {
        state.put(index, attachment(state, host, Some(to), false));
    }
}

/// Puts each after its host, which may be carried too.
pub(super) fn carry(sim: &mut Sim<'_>) {
    let (state, Scratch { placed, chain }) =
        (&mut sim.view.state, &mut sim.scratch.movement.carrying);
    let mut next = 0;
    while let Some(first) = state.store::<Attachment>().present().next_from(next) {
        next = first + 1;
        let mut index = first;
        while let Some(row) = state.get::<Attachment>(index).filter(|_| !placed.contains(index)) {
            placed.insert(index);
            chain.push(index);
            index = row.host.index();
        }
        chain.drain(..).rev().for_each(|index| follow_host(state, index));
    }
    placed.clear();
}

/// Puts one entity where [`carry`] would.
pub(super) fn carry_early(sim: &mut Sim<'_>, entity: Entity) {
    let (state, chain) = (&mut sim.view.state, &mut sim.scratch.movement.carrying.chain);
    chain.extend(with_hosts(state, entity).map(Entity::index));
    chain.drain(..).rev().for_each(|index| follow_host(state, index));
}

/// The entity, its host, that one's host, and so on.
pub(super) fn with_hosts(state: &State, entity: Entity) -> impl Iterator<Item = Entity> {
    core::iter::successors(Some(entity), |&it| state.host_of(it))
}

fn follow_host(state: &mut State, index: u32) {
    if let Some(&Attachment { host, x, y, .. }) = state.get(index)
        && let Some(at) = state.position(host)
    {
        state.set_position(index, Point { x: at.x + x, y: at.y + y }.clamped());
    }
}
