//! Where a walk is bound for just now.

use super::blockers::occupant;
use crate::host::Site;
use crate::num::{Num, Point};
use crate::rules::tables::Blocks;
use crate::sim::query::{Passer, Query};
use crate::state::rows::{AttackMove, Blocker, BotState, Goal, WaitingOrder, Walk};
use crate::vocabulary::{AbilityId, Entity};

/// A walk's next waypoint, or its quarry.
#[derive(Clone, Copy, Debug)]
pub(super) struct Target {
    pub site: Site,
    pub point: Point,
    /// How far from `point` the walker's centre need get.
    pub short: Num,
}

/// Bodies touch within this, since paths and pushes both leave a little room.
pub(super) fn touching(radii: Num) -> Num {
    radii + radii.scaled(Num::ONE, 20.into()) + Num::ratio(1, 1000)
}

/// `None` for a steer, and where there is no such place.
pub(super) fn target_of(query: &Query<'_, '_>, unit: Entity, walk: &Walk) -> Option<Target> {
    let (site, reach) = match (walk.waypoints.get(walk.passed as usize), walk.goal) {
        (Some(&point), _) => return Some(waypoint(query, unit, point)),
        (None, Goal::Chase { quarry, reach, .. }) => (query.site(quarry)?, reach),
        (None, Goal::Approach { target, reach, .. }) => {
            (approached_site(query, unit, target)?, reach)
        }
        (None, Goal::Arrive | Goal::Steer { .. }) => return None,
    };
    let edges = query.edge(query.site(unit)?) + query.edge(site);
    let short = (reach + edges).max(touch_distance(query, unit, site));
    Some(Target { site, point: site.position?, short })
}

/// One that is inside a fixed body counts as that body's side.
fn waypoint(query: &Query<'_, '_>, unit: Entity, point: Point) -> Target {
    let radius = query.state().radius(unit.index());
    let (point, short) = occupant(query.state(), point, radius)
        .filter(|&(centre, _)| !query.is_walled(query.walker(unit), point, centre))
        .map_or((point, Num::ZERO), |(centre, body)| (centre, touching(radius + body)));
    Target { site: point.into(), point, short }
}

pub(super) fn approached_site(
    query: &Query<'_, '_>,
    unit: Entity,
    target: Option<Entity>,
) -> Option<Site> {
    match target {
        Some(target) => query.site(target),
        None => {
            query.state().get::<WaitingOrder>(unit.index())?.activation.aim.point.map(Site::from)
        }
    }
}

/// How near their centres are when they touch, or 0 if the unit can walk through it.
#[inline]
pub(super) fn touch_distance(query: &Query<'_, '_>, unit: Entity, other: Site) -> Num {
    let state = query.state();
    let Some(other) = other.entity.filter(|it| state.solid_or_wall().contains(it.index())) else {
        return Num::ZERO;
    };
    let is_fixed = state.get::<Blocker>(other.index()).is_some_and(|it| it.body.is_some());
    match is_fixed || (state.is_solid(unit) && state.is_solid(other)) {
        true => touching(state.radius(unit.index()) + state.radius(other.index())),
        false => Num::ZERO,
    }
}

/// Whether a wall makes being within reach useless: to a bot, or to a cast that needs sight.
#[inline(always)]
pub(super) fn is_screened(
    query: &Query<'_, '_>,
    unit: Entity,
    goal: Goal,
    here: Site,
    there: Site,
) -> bool {
    query.rules.edition.walks_find_ways && has_wall_between(query, unit, goal, [here, there])
}

fn has_wall_between(
    query: &Query<'_, '_>,
    unit: Entity,
    goal: Goal,
    [here, there]: [Site; 2],
) -> bool {
    let state = query.state();
    let lacks_sight = |ability: AbilityId| {
        query.rules.abilities[ability].target.line_of_sight && !query.sees(here, there)
    };
    match goal {
        Goal::Chase { .. } if state.get::<BotState>(unit.index()).is_some() => {
            let passer = Passer { what: Blocks::Walk, toward: there.entity, ..query.walker(unit) };
            here.position
                .zip(there.position)
                .is_some_and(|(from, to)| query.is_walled(passer, from, to))
        }
        Goal::Chase { .. } => {
            state.get::<AttackMove>(unit.index()).is_some_and(|row| lacks_sight(row.ability))
        }
        Goal::Approach { .. } => {
            let order = state.get::<WaitingOrder>(unit.index());
            order.is_some_and(|order| lacks_sight(order.activation.ability))
        }
        _ => false,
    }
}
