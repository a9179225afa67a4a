//! Pushing apart the bodies that overlap. The pushes are summed first, and then applied together.

use super::{Member, Scratch, patience};
use crate::num::{Direction, Num, Point, Vector, chance};
use crate::sim::Sim;
use crate::space::Deflection;
use crate::state::rows::Push;
use crate::vocabulary::Tick;

const NONE: Vector = Vector { x: 0, y: 0 };

pub(in crate::sim::movement) fn separate(sim: &mut Sim<'_>) {
    let mut crowd = core::mem::take(&mut sim.scratch.movement.crowd);
    let mut pushes = core::mem::take(&mut crowd.pushes);
    pushes.extend(crowd.members.iter().map(|member| total_push(sim, &crowd, member)));
    for ((at, member), push) in crowd.members.iter().enumerate().zip(pushes.drain(..)) {
        if let Some(blocked) = shove(sim, member, push).filter(|&blocked| blocked != NONE) {
            crowd.pinned.push((at, blocked));
        }
    }
    for &(at, blocked) in &crowd.pinned {
        push_back(sim, &crowd, &crowd.members[at], blocked);
    }
    crowd.pushes = pushes;
    crowd.clear();
    sim.scratch.movement.crowd = crowd;
}

/// Gives the part of the push that a wall or a fixed body stopped. `None` if it is not to be moved.
fn shove(sim: &mut Sim<'_>, member: &Member, push: Vector) -> Option<Vector> {
    let (state, index) = (sim.state(), member.unit.index());
    (push != NONE && state.get::<Push>(index).is_none() && !state.is_paused(index)).then_some(())?;
    let from = state.body(index).position?;
    let wanted = from.toward(from.plus(push), member.radius.max(member.margin)).clamped();
    let to = sim.query().slide(member.unit, [from, wanted], Deflection::Glance, |_, _| None);
    sim.view.state.set_position(index, to);
    Some(to.to(wanted))
}

/// One that is pinned cannot give way, so a heavier one that presses on it has to.
fn push_back(sim: &mut Sim<'_>, crowd: &Scratch, pinned: &Member, blocked: Vector) {
    for other in crowd.neighbours_of(pinned).filter(|other| other.mass > pinned.mass) {
        let Some(depth) = overlap(pinned.position, other.position, pinned.radius + other.radius)
        else {
            continue;
        };
        let back = away(other, pinned.position, pinned.unit.index(), pinned.share(other, depth));
        let length = back.length().max(1);
        let stopped = (-back.dot(blocked) / length).clamp(0, length);
        shove(sim, other, back.scaled(stopped, length));
    }
}

fn total_push(sim: &Sim<'_>, crowd: &Scratch, member: &Member) -> Vector {
    let (mut total, mut count, patience) = (NONE, 0, patience(sim));
    let mut add = |push: Vector| {
        total = Vector { x: total.x + push.x, y: total.y + push.y };
        count += 1;
    };
    crowd
        .neighbours_of(member)
        .filter_map(|other| push_from(member, other, patience))
        .for_each(&mut add);
    sim.state().each_blocker_near([member.position; 2], member.radius, |index, row| {
        let overlap =
            row.body.and_then(|body| overlap(member.position, row.at, member.radius + body));
        if let Some(depth) = overlap {
            add(away(member, row.at, index, depth));
        }
    });
    // Many whole pushes would overshoot, and a packed crowd would shake.
    if count > 2 { total.scaled(2, count) } else { total }
}

fn push_from(member: &Member, other: &Member, patience: Tick) -> Option<Vector> {
    let depth = overlap(member.position, other.position, member.radius + other.radius)?;
    let push = away(member, other.position, other.unit.index(), member.share(other, depth));
    let Some(heading) = member.heading.filter(|_| member.squeezes_past(other, patience)) else {
        return Some(push);
    };
    // It is only pushed aside, so that it keeps the ground that it has gained.
    let (length, right) = (heading.length(), Vector { x: heading.y, y: -heading.x });
    let side = if right.dot(push) < 0 { -1 } else { 1 };
    Some(right.scaled(side * push.length(), length))
}

/// An overlap of under a hundredth is left, so that a crowd comes to a full stop.
pub(super) fn overlap(first: Point, second: Point, radii: Num) -> Option<Num> {
    let slack = Num::from_bits(radii.to_bits() / 100);
    (radii > Num::ZERO && first.within(second, radii - slack))
        .then(|| radii - first.distance(second))
}

/// Two on one spot part along a line that is drawn from their indices.
fn away(member: &Member, from: Point, other: u32, length: Num) -> Vector {
    let line = Direction::between(from, member.position).unwrap_or_else(|| {
        let index = member.unit.index();
        let drawn = chance::mix(index.min(other).into(), index.max(other).into());
        let line = Direction::from_degrees(Num::from_bits((drawn >> 16) as i64));
        if index < other { line.reversed() } else { line }
    });
    Point::default().to(Point::default().offset(line, length))
}
