//! An attack-move's way round walls to an enemy.
//!
//! That way may lead out of `sight`, so the unit stays with the enemy until that one has left the
//! place where it was seen. Otherwise it would turn back, see it again, and so on for ever.

use super::Choice;
use crate::host::Site;
use crate::num::{Num, Point};
use crate::sim::movement;
use crate::sim::query::{Passer, Query};
use crate::state::State;
use crate::state::rows::{AttackMove, Course, Detour, Goal, Path, Walk};
use crate::vocabulary::{Entity, Tick};

/// How long a unit gets no nearer before it gives up, as when two circle one building.
const PATIENCE_SECONDS: Tick = 2;
/// How long a unit that gave up waits before it tries again.
const BARRED_SECONDS: Tick = 5;

pub(super) fn is_in_the_open(query: &Query<'_, '_>, unit: Entity, enemy: Entity) -> bool {
    let passer = Passer { toward: Some(enemy), ..query.walker(unit) };
    let ends = query.state().position(unit).zip(query.state().position(enemy));
    ends.is_some_and(|(from, to)| !query.is_walled(passer, from, to))
}

impl Detour {
    fn toward(seen_at: Point) -> Self {
        Self::UnderWay { seen_at, least: Num::MAX, stalled: 0 }
    }
}

/// The detour as it stands on this tick, and whom it leads to if it is still under way.
pub(super) fn review(
    query: &Query<'_, '_>,
    unit: Entity,
    row: &AttackMove,
) -> (Detour, Option<Entity>) {
    let goal = query.state().get::<Walk>(unit.index()).map(|walk| walk.goal);
    let (tick_rate, sight) = (query.rules.game.tick_rate, row.sight.unwrap_or_default());
    match (row.detour, goal) {
        (Detour::Barred { ticks_left: left @ 2.. }, _) => {
            (Detour::Barred { ticks_left: left - 1 }, None)
        }
        (Detour::UnderWay { seen_at, least, stalled }, Some(Goal::Chase { quarry, reach, .. })) => {
            let there =
                query.site(quarry).filter(|&there| query.in_range(seen_at.into(), there, sight));
            let Some(there) = there else { return (Detour::Allowed, None) };
            let (least, stalled) = match way_left(query, unit, there) {
                Some(left) if left < least => (left, 0),
                Some(_) => (least, stalled.saturating_add(1)),
                None => (least, stalled),
            };
            if stalled >= PATIENCE_SECONDS * tick_rate
                || movement::path_falls_short(query, unit, there, reach)
            {
                return (Detour::Barred { ticks_left: BARRED_SECONDS * tick_rate }, None);
            }
            (Detour::UnderWay { seen_at, least, stalled }, Some(quarry))
        }
        (Detour::Allowed, Some(Goal::Chase { quarry, .. })) => {
            match newly_walled(query, unit, quarry, sight) {
                Some(at) => (Detour::toward(at), Some(quarry)),
                None => (Detour::Allowed, None),
            }
        }
        _ => (Detour::Allowed, None),
    }
}

/// Starts, keeps or ends a detour, as the choice needs.
pub(super) fn settle(
    state: &State,
    choice: Choice,
    detour: Detour,
    followed: Option<Entity>,
) -> (Choice, Detour) {
    match (&choice, detour) {
        (Choice::GoRound(..), Detour::Barred { .. }) => (Choice::WalkOn, detour),
        (_, Detour::Barred { .. }) => (choice, detour),
        (&Choice::GoRound(enemy, _), _) if followed == Some(enemy) => (choice, detour),
        (&Choice::GoRound(enemy, _), _) => {
            (choice, Detour::toward(state.position(enemy).unwrap_or_default()))
        }
        _ => (choice, Detour::Allowed),
    }
}

/// Where an enemy that it was closing on in the open now is, if a wall has come between them.
fn newly_walled(query: &Query<'_, '_>, unit: Entity, enemy: Entity, sight: Num) -> Option<Point> {
    let (here, there) = (query.site(unit)?, query.site(enemy)?);
    let is_walled = query.rules.edition.walks_find_ways && !is_in_the_open(query, unit, enemy);
    there.position.filter(|_| is_walled && query.in_range(here, there, sight))
}

/// `None` while it is disabled or waits for a search, which is not held against it.
fn way_left(query: &Query<'_, '_>, unit: Entity, there: Site) -> Option<Num> {
    let state = query.state();
    let from = state.position(unit).filter(|_| !state.is_disabled(unit.index()))?;
    match state.get::<Path>(unit.index()) {
        Some(path) if path.course == Course::Awaited => None,
        Some(path) => Some(path.length_from(from).settled()),
        None => Some(from.distance(there.position?).settled()),
    }
}
