//! An attack-move's way round walls to an enemy.
//!
//! That way may lead out of `sight`, so the unit stays with the enemy until that one has left the
//! place where it was seen. Otherwise it would turn back, see it again, and so on for ever.

use crate::host::Site;
use crate::num::Point;
use crate::sim::query::{Passer, Query};
use crate::state::rows::{AttackMove, Course, Detour, Goal, Path, Walk};
use crate::vocabulary::{Entity, Tick};

/// How long a unit that found no way waits before it tries for another.
const BARRED_SECONDS: Tick = 5;

pub(super) fn is_in_the_open(query: &Query<'_, '_>, unit: Entity, enemy: Entity) -> bool {
    let passer = Passer { toward: Some(enemy), ..query.walker(unit) };
    let ends = query.state().position(unit).zip(query.state().position(enemy));
    ends.is_some_and(|(from, to)| !query.is_walled(passer, from, to))
}

/// The detour as it stands on this tick, and whom it leads to if it is still under way.
pub(super) fn review(
    query: &Query<'_, '_>,
    unit: Entity,
    row: &AttackMove,
) -> (Detour, Option<Entity>) {
    let goal = query.state().get::<Walk>(unit.index()).map(|walk| walk.goal);
    match (row.detour, goal) {
        (Detour::Barred { ticks_left: left @ 2.. }, _) => {
            (Detour::Barred { ticks_left: left - 1 }, None)
        }
        (Detour::UnderWay { seen_at }, Some(Goal::Chase { quarry, reach, .. })) => {
            let Some(there) = query.site(quarry) else { return (Detour::Allowed, None) };
            let end = query.state().get::<Path>(unit.index()).and_then(dead_end);
            let end = end.map(|end| Site { entity: Some(unit), position: Some(end) });
            if end.is_some_and(|end| !query.in_range(end, there, reach)) {
                let ticks_left = BARRED_SECONDS * query.rules.game.tick_rate;
                return (Detour::Barred { ticks_left }, None);
            }
            match query.in_range(seen_at.into(), there, row.sight.unwrap_or_default()) {
                true => (row.detour, Some(quarry)),
                false => (Detour::Allowed, None),
            }
        }
        _ => (Detour::Allowed, None),
    }
}

fn dead_end(path: &Path) -> Option<Point> {
    path.corners.last().copied().filter(|_| path.course == Course::FallsShort)
}
