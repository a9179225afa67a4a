//! Bodies, walks, pushes, projectiles and walls.

use super::casting::DEAD;
use super::{Audit, Fit, keep_if, lineage, require};
use crate::command::Order;
use crate::num::Num;
use crate::state::rows::{
    AttackMove, Blocker, Body, Flight, Goal, Path, Progress, Projectile, Push, Terrain,
    WaitingOrder, Walk,
};
use crate::verbs::Verb;

fn distances<T>(distances: &[Num]) -> Fit<T> {
    require(distances.iter().all(|&distance| distance >= Num::ZERO), "it has a distance below 0")
}

pub(super) fn body(_: Audit<'_>, _: u32, body: &Body) -> Fit<Body> {
    require(*body != Body::default(), "it is at its defaults, which have no row")
}

pub(super) fn walk<T>(audit: Audit<'_>, index: u32, walk: &Walk) -> Fit<T> {
    let (passed, waypoints) = (walk.passed as usize, walk.waypoints.len());
    require(!audit.is_dead(index), DEAD)?;
    require(waypoints <= Order::MAX_ITEMS, "it has too many waypoints")?;
    require(
        passed < waypoints + usize::from(walk.goal != Goal::Arrive),
        "it is past its last waypoint",
    )?;
    match walk.goal {
        Goal::Arrive | Goal::Steer { .. } => Ok(()),
        Goal::Chase { reach, .. } => distances(&[reach]),
        Goal::Approach { reach, progressed, .. } => {
            distances(&[reach])?;
            audit.is_past(progressed)?;
            keep_if(audit.state.get::<WaitingOrder>(index).is_some(), "it approaches for no order")
        }
    }
}

pub(super) fn path(audit: Audit<'_>, index: u32, path: &Path) -> Fit<Path> {
    require(path.corners.len() <= Order::MAX_ITEMS, "it has too many corners")?;
    distances(&[path.beyond])?;
    keep_if(audit.rules.edition.walks_find_ways, "its edition finds no ways")?;
    keep_if(audit.state.get::<Walk>(index).is_some(), "it has no walk")
}

pub(super) fn progress(audit: Audit<'_>, index: u32, progress: &Progress) -> Fit<Progress> {
    audit.is_past(progress.since)?;
    distances(&[progress.least])?;
    keep_if(audit.state.get::<Walk>(index).is_some(), "it has no walk")
}

pub(super) fn blocker(audit: Audit<'_>, index: u32, blocker: &Blocker) -> Fit<Blocker> {
    require(!audit.is_dead(index), DEAD)?;
    require(blocker.wall.is_some() || blocker.body.is_some(), "it blocks nothing")?;
    let fits = audit.state.unit(index).is_some_and(|unit| {
        unit.wall.is_some() == blocker.wall.is_some()
            && blocker.body.is_none_or(|radius| unit.solid && radius == unit.radius)
    });
    keep_if(fits, "its unit is not such a wall or body")
}

pub(super) fn attack_move(audit: Audit<'_>, index: u32, row: &AttackMove) -> Fit<AttackMove> {
    require(!audit.is_dead(index), DEAD)?;
    distances(row.sight.as_slice())?;
    require(row.paused.iter().all(|it| it.goal == Goal::Arrive), "it has paused no move")?;
    row.paused.iter().try_for_each(|paused| walk(audit, index, paused))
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
