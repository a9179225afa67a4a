//! One step of a solid unit.

use super::separate::overlap;
use super::{Ground, Member, patience};
use crate::num::{Num, Point};
use crate::sim::Sim;
use crate::space::{Contact, Deflection};
use crate::state::rows::{Goal, Walk};
use crate::vocabulary::Entity;

/// Where a step on the way to `goal` ends. `None` if the unit is not in the crowd.
#[inline]
pub(in crate::sim::movement) fn step_among_bodies(
    sim: &mut Sim<'_>,
    unit: Entity,
    step: [Point; 2],
    goal: Point,
) -> Option<Point> {
    let at = sim.scratch.movement.crowd.place_of(unit)?;
    let mut crowd = core::mem::take(&mut sim.scratch.movement.crowd);
    let (member, patience, [from, wanted]) = (&crowd.members[at], patience(sim), step);
    let ahead = crowd.neighbours_of(member).filter(|it| member.pursues && member.has_ahead(it));
    let ahead = ahead.map(|it| it.ground).max().unwrap_or(Ground::Open);
    // Only the second rank shoves for a place in the first, and not for long, so that a crowd settles.
    let is_queueing = ahead != Ground::Open && member.stalled >= 3 * patience;
    let shoves = ahead != Ground::Queued && !is_queueing;
    let meet_bodies = |from: Point, to: Point| {
        let contacts = crowd.neighbours_of(member).filter_map(|other| {
            let radii = member.radius + other.radius;
            // Most are behind it or too far, and this spares them the divisions.
            Contact::may_meet(from, to, other.position, radii).then_some(())?;
            (!member.squeezes_past(other, patience)).then_some(())?;
            let press = if shoves { member.press(other) } else { Num::ZERO };
            Contact::with_circle(from, to, other.position, radii - press)
        });
        contacts.min()
    };
    let steers = sim
        .state()
        .get::<Walk>(unit.index())
        .is_some_and(|it| matches!(it.goal, Goal::Steer { .. }));
    let deflection = if is_queueing || steers { Deflection::Glance } else { Deflection::Sidestep };
    let is_squeezed =
        |other: &Member| overlap(from, other.position, member.radius + other.radius).is_some();
    let mut to = match is_queueing && crowd.neighbours_of(member).any(is_squeezed) {
        true => from,
        false => sim.query().slide(unit, step, deflection, meet_bodies),
    };
    if is_queueing && to != wanted {
        let gain = from.distance(goal) - to.distance(goal);
        to = if gain * 16.into() < from.distance(wanted) { from } else { to };
    }
    (crowd.members[at].position, crowd.members[at].ground) = (to, ahead.min(Ground::Queued));
    sim.scratch.movement.crowd = crowd;
    Some(to)
}
