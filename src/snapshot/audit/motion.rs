//! Bodies, walks, pushes, projectiles and walls.

use super::casting::DEAD;
use super::{Audit, Fit, keep_if, lineage, require};
use crate::command::Order;
use crate::num::Num;
use crate::state::rows::{Body, Flight, Goal, Projectile, Push, Terrain, WaitingOrder, Walk};
use crate::verbs::Verb;

fn distances<T>(distances: &[Num]) -> Fit<T> {
    require(distances.iter().all(|&distance| distance >= Num::ZERO), "it has a distance below 0")
}

pub(super) fn body(_: Audit<'_>, _: u32, body: &Body) -> Fit<Body> {
    require(*body != Body::default(), "it is at its defaults, which have no row")
}

pub(super) fn walk(audit: Audit<'_>, index: u32, walk: &Walk) -> Fit<Walk> {
    let (passed, waypoints) = (walk.passed as usize, walk.waypoints.len());
    require(!audit.is_dead(index), DEAD)?;
    require(waypoints <= Order::MAX_ITEMS, "it has too many waypoints")?;
    require(
        passed < waypoints + usize::from(walk.goal != Goal::Arrive),
        "it is past its last waypoint",
    )?;
    match walk.goal {
        Goal::Arrive => Ok(()),
        Goal::Chase { reach, .. } => distances(&[reach]),
        Goal::Approach { reach, progressed, .. } => {
            distances(&[reach])?;
            audit.is_past(progressed)?;
            keep_if(audit.state.get::<WaitingOrder>(index).is_some(), "it approaches for no order")
        }
    }
}

pub(super) fn push(audit: Audit<'_>, _: u32, push: &Push) -> Fit<Push> {
    audit.is_past(push.started)?;
    distances(&[push.step, push.left])?;
    lineage(&push.context.origin.lineage)?;
    keep_if(matches!(push.action.get(audit.rules).verb, Verb::Push(_)), "its action is no push")
}

pub(super) fn projectile(
    audit: Audit<'_>,
    serial: u64,
    projectile: &Projectile,
) -> Fit<Projectile> {
    audit.issued(serial)?;
    audit.is_past(projectile.launched)?;
    audit.is_future(projectile.expires)?;
    distances(&[projectile.step, projectile.radius])?;
    lineage(&projectile.context.origin.lineage)?;
    require(
        projectile.struck.len() <= projectile.pierce as usize,
        "it has struck more than it pierces",
    )
}

pub(super) fn flight(audit: Audit<'_>, serial: u64, flight: &Flight) -> Fit<Flight> {
    distances(&[flight.range_left])?;
    keep_if(audit.state.get::<Projectile>(serial).is_some(), "it has no projectile")
}

pub(super) fn terrain(_: Audit<'_>, key: u8, terrain: &Terrain) -> Fit<Terrain> {
    require(key == 0 && !terrain.0.as_slice().is_empty(), "it is empty, or not the world's")
}
