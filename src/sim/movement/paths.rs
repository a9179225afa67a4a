//! Finding each walker a way, before any of them moves.
//!
//! A walker with a clear line has no [`Path`]. The others keep theirs for as long as it serves.
//! Searches are counted whatever is cached, so the same walkers wait on every peer.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::stride::Stride;
use super::target::{self, Target};
use crate::command::Order;
use crate::num::{Num, Point, chance};
use crate::rules::tables::{Blocks, Relation};
use crate::sim::Sim;
use crate::sim::query::Passer;
use crate::space::{Field, NavMesh, Search};
use crate::state::rows::{Corners, Course, Path, Progress, Walk};
use crate::vocabulary::Entity;

/// The most searches in one tick. All who ask for one goal count as one.
const MAX_SEARCHES: usize = 128;
/// From this many walkers with one goal, one flood is cheaper than a search for each.
const MIN_SHARING: usize = 3;
/// A quarry is likely to move before this many corners of the way to it are used up.
const MAX_CORNERS_TO_QUARRY: usize = 32;

#[derive(Clone, Debug, Default)]
pub(super) struct Scratch {
    /// The units that are walls for walks, and those of them that are for only some.
    walls: Vec<u32>,
    partial: Vec<u32>,
    passable: Vec<u32>,
    /// Those in use on this tick.
    meshes: Vec<Arc<NavMesh>>,
    requests: Vec<Request>,
    search: Search,
    field: Field,
    corners: Vec<Point>,
}

/// They sort so that those who can share a search are together.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Request {
    /// Drawn for the goal on each tick, so that no side is always served last.
    turn: u64,
    goal: [Num; 2],
    /// With `passable`, it says which mesh without depending on what is cached.
    radius: Num,
    passable: u64,
    /// It has a path that will do for now.
    can_wait: bool,
    unit: Entity,
    mesh: usize,
}

impl Request {
    fn shares_with(&self, other: &Self) -> bool {
        (self.goal, self.radius, self.passable) == (other.goal, other.radius, other.passable)
    }
}

pub(super) fn find_ways(sim: &mut Sim<'_>) {
    let mut scratch = sim.scratch.movement.paths.take().unwrap_or_default();
    scratch.list_walls(sim);
    let mut next = 0;
    while let Some(index) = sim.state().store::<Walk>().present().next_from(next) {
        next = index + 1;
        review(sim, &mut scratch, index);
    }
    let mut requests = core::mem::take(&mut scratch.requests);
    requests.sort_unstable();
    let groups = |can_wait| {
        requests.chunk_by(Request::shares_with).filter(move |it| it[0].can_wait == can_wait)
    };
    for group in groups(false).chain(groups(true)).take(MAX_SEARCHES) {
        serve(sim, &mut scratch, group);
    }
    requests.clear();
    scratch.requests = requests;
    scratch.meshes.clear();
    sim.scratch.movement.paths = Some(scratch);
}

/// Whether a walker may spend the rest of its stride on a waypoint that has not been reviewed.
pub(super) fn may_set_off(sim: &mut Sim<'_>, stride: &Stride, target: Target) -> bool {
    let Some(from) = stride.body.position.filter(|_| sim.rules.edition.walks_find_ways) else {
        return true;
    };
    if takes_the_games_route(sim, stride.unit, from, target) || !sim.state().has_obstacles() {
        return true;
    }
    let mut scratch = sim.scratch.movement.paths.take().unwrap_or_default();
    let mesh = scratch.mesh_for(sim, stride.unit);
    let is_clear = has_clear_line(sim, &scratch.meshes[mesh], stride.unit, from, target);
    scratch.meshes.clear();
    sim.scratch.movement.paths = Some(scratch);
    is_clear
}

impl Scratch {
    fn list_walls(&mut self, sim: &Sim<'_>) {
        self.walls.clear();
        self.partial.clear();
        for (index, _) in sim.state().all_blockers() {
            let Some((_, kind)) = sim.state().unit_wall(index, Blocks::Walk) else { continue };
            self.walls.push(index);
            self.partial
                .extend(matches!(kind.relation, Relation::Ally | Relation::Enemy).then_some(index));
        }
    }

    /// Its place in `meshes`.
    fn mesh_for(&mut self, sim: &mut Sim<'_>, unit: Entity) -> usize {
        let is_a_wall = self.walls.binary_search(&unit.index()).is_ok();
        let query = sim.query();
        self.passable.clear();
        query.list_passable(
            query.walker(unit),
            if is_a_wall { &self.walls } else { &self.partial },
            &mut self.passable,
        );
        let radius = sim.state().radius(unit.index());
        let mesh = sim.view.state.mesh(radius, &self.passable);
        self.meshes.iter().position(|known| Arc::ptr_eq(known, &mesh)).unwrap_or_else(|| {
            self.meshes.push(mesh);
            self.meshes.len() - 1
        })
    }
}

/// Drops a path that is not needed or no longer serves, and asks for one where that is needed.
fn review(sim: &mut Sim<'_>, scratch: &mut Scratch, index: u32) -> Option<()> {
    let (unit, from) = (sim.state().entity_at(index)?, sim.state().body(index).position?);
    let query = sim.query();
    let walk = query.state().get::<Walk>(index)?;
    let (goal, target) = (walk.goal, target::target_of(&query, unit, walk)?);
    let is_screened = from.within(target.point, target.short)
        && target::is_screened(&query, unit, goal, query.site(unit)?, target.site);
    if sim.state().speed(index) <= Num::ZERO || takes_the_games_route(sim, unit, from, target) {
        return None;
    }
    let mesh = sim.state().has_obstacles().then(|| scratch.mesh_for(sim, unit));
    let Some(mesh) = mesh
        .filter(|&at| is_screened || !has_clear_line(sim, &scratch.meshes[at], unit, from, target))
    else {
        sim.view.state.remove::<Path>(index);
        return None;
    };
    let can_wait = can_follow(sim, &scratch.meshes[mesh], unit, from);
    if !can_wait && sim.state().get::<Path>(index).is_none_or(|path| path.course != Course::Awaited)
    {
        sim.view.state.put(index, Path::awaited(target.point));
    }
    if !can_wait || is_stale(sim, index, from, target) {
        let goal = [target.point.x, target.point.y];
        let turn = goal
            .iter()
            .fold(sim.now().into(), |turn, part| chance::mix(turn, part.to_bits() as u64));
        let passable =
            scratch.passable.iter().fold(0, |hash, &wall| chance::mix(hash, u64::from(wall) + 1));
        let radius = sim.state().radius(index);
        scratch.requests.push(Request { turn, goal, radius, passable, can_wait, unit, mesh });
    }
    Some(())
}

fn takes_the_games_route(sim: &mut Sim<'_>, unit: Entity, from: Point, target: Target) -> bool {
    let index = unit.index();
    let is_given = sim.state().get::<Path>(index).is_some_and(|path| path.course == Course::Given);
    if is_given && !is_stale(sim, index, from, target) {
        return true;
    }
    let Some(route) = sim.game.route(unit, target.site, sim.view) else {
        if is_given {
            sim.view.state.remove::<Path>(index);
        }
        return false;
    };
    let corners: Corners = route.into_iter().take(Order::MAX_ITEMS).map(Point::clamped).collect();
    let legs = corners.iter().zip(corners.iter().skip(1).chain([&target.point]));
    let beyond = legs.map(|(&from, &to)| from.distance(to)).sum();
    let walls = sim.state().obstacles_digest(false);
    sim.view
        .state
        .put(index, Path { corners, beyond, goal: target.point, course: Course::Given, walls });
    true
}

/// Whether it can walk straight to within reach, and that is on the target's side of every wall.
fn has_clear_line(
    sim: &mut Sim<'_>,
    mesh: &NavMesh,
    unit: Entity,
    from: Point,
    target: Target,
) -> bool {
    if target.short == Num::ZERO {
        return from == target.point || mesh.is_clear(from, target.point);
    }
    let (query, stop) = (sim.query(), target.point.toward(from, target.short));
    let passer = Passer { toward: target.site.entity, ..query.walker(unit) };
    let is_within = stop == from && target.site.entity.is_some();
    is_within || (mesh.is_clear(from, stop) && !query.is_walled(passer, stop, target.point))
}

/// Whether it has a path whose next leg is still open. It may have been pushed off it.
fn can_follow(sim: &mut Sim<'_>, mesh: &NavMesh, unit: Entity, from: Point) -> bool {
    let index = unit.index();
    if sim.state().is_solid(unit) {
        // A crowd cannot all pass through one point, so each turns as soon as it can.
        while sim
            .state()
            .get::<Path>(index)
            .and_then(|path| path.corners.get(1))
            .is_some_and(|&next| mesh.is_clear(from, next))
        {
            sim.view.state.update(index, Path::pass_corner);
        }
    }
    let query = sim.query();
    let Some(path) = query.state().get::<Path>(index) else { return false };
    let Some(&corner) = path.corners.first() else { return false };
    // A solid body slides past what it only grazes. If that gets it nowhere, it looks again.
    let slides = query.state().get::<Progress>(index).is_some_and(|progress| {
        let second = query.rules.game.tick_rate;
        query.now.saturating_sub(progress.since) % second != second - 1
    });
    match slides {
        true => !query.is_walled(query.walker(unit), from, corner),
        false => mesh.is_clear(from, corner),
    }
}

/// Whether the walls have changed, or the goal has moved by more than an eighth of the way to it.
fn is_stale(sim: &Sim<'_>, index: u32, from: Point, target: Target) -> bool {
    sim.state().get::<Path>(index).is_none_or(|path| {
        let slack = || path.length_from(from).scaled(Num::ONE, 8.into());
        path.walls != sim.state().obstacles_digest(path.course == Course::FallsShort)
            || (path.goal != target.point
                && (target.site.entity.is_none() || !path.goal.within(target.point, slack())))
    })
}

fn serve(sim: &mut Sim<'_>, scratch: &mut Scratch, group: &[Request]) {
    let Scratch { meshes, search, field, corners, .. } = scratch;
    let (mesh, goal) = (&meshes[group[0].mesh], Point::from(group[0].goal));
    let shares = group.len() >= MIN_SHARING;
    if shares {
        mesh.begin_field(field, goal);
    }
    for index in group.iter().map(|request| request.unit.index()) {
        let Some(from) = sim.state().body(index).position else { continue };
        let is_a_move =
            sim.state().get::<Walk>(index).is_some_and(|walk| !walk.waypoints.is_empty());
        let most = if is_a_move { Order::MAX_ITEMS } else { MAX_CORNERS_TO_QUARRY };
        let way = match shares {
            true => mesh.path_from(field, from, most, corners),
            false => mesh.path(search, from, goal, corners),
        };
        let course = match (way.is_whole && corners.len() <= most, way.reaches) {
            (false, _) => Course::Partial,
            (true, true) => Course::Reaches,
            (true, false) => Course::FallsShort,
        };
        let path = Path {
            beyond: (way.length - from.distance(corners[0])).max(Num::ZERO),
            corners: corners.iter().copied().take(most).collect(),
            goal,
            course,
            walls: sim.state().obstacles_digest(course == Course::FallsShort),
        };
        sim.view.state.put(index, path);
    }
}
