//! Units that are in the way: those that are walls, and solid ones with no speed.

use crate::num::{Direction, Num, Point};
use crate::sim::Sim;
use crate::space::Wall;
use crate::state::State;
use crate::state::rows::Blocker;

/// Until the next motion phase, each blocks where this finds it.
pub(super) fn place_blockers(sim: &mut Sim<'_>) {
    let mut next = 0;
    while let Some(index) = sim.state().solid_or_wall().next_from(next) {
        next = index + 1;
        match blocker_at(sim.state(), index) {
            wanted if wanted.as_ref() == sim.state().get(index) => {}
            Some(blocker) => sim.view.state.put(index, blocker),
            None => sim.view.state.remove::<Blocker>(index),
        }
    }
}

fn blocker_at(state: &State, index: u32) -> Option<Blocker> {
    let (kind, body) = (state.unit(index)?, state.body(index));
    let at =
        body.position.filter(|_| state.entity_at(index).is_some_and(|it| state.is_alive(it)))?;
    let wall = kind.wall.as_ref().map(|wall| {
        let across = body.facing.rotated(Direction::from_degrees(90.into()));
        let end = |way: Direction| at.offset(way, wall.length.scaled(Num::ONE, 2.into()));
        Wall::new(end(across), end(across.reversed()))
    });
    let is_fixed = kind.solid && !state.is_attached(index) && state.speed(index) <= Num::ZERO;
    (wall.is_some() || is_fixed).then(|| Blocker {
        at,
        wall,
        body: is_fixed.then_some(kind.radius),
    })
}

/// The fixed body that leaves a body of this radius no room at `point`: its centre and radius.
pub(super) fn occupant(state: &State, point: Point, radius: Num) -> Option<(Point, Num)> {
    let mut first = None;
    state.each_blocker_near([point, point], radius, |index, row| {
        let body = row.body.filter(|&body| row.at.distance(point) < radius + body);
        if let Some(body) = body.filter(|_| first.is_none_or(|(other, _, _)| index < other)) {
            first = Some((index, row.at, body));
        }
    });
    first.map(|(_, at, body)| (at, body))
}
