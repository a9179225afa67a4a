//! Walls, ways, lines and neighbours.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::{World, with_view};
use crate::boundary::{Failure, Numbered, Room, Status, answer, given, numbered};
use crate::num::{Num, Point};
use crate::vocabulary::Entity;

/// A segment that blocks sight, walking and projectiles, from either side.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// One end.
    pub from: Point,
    /// The other end.
    pub to: Point,
}

impl From<lockcast::Wall> for Wall {
    fn from(wall: lockcast::Wall) -> Self {
        Self { from: wall.from.into(), to: wall.to.into() }
    }
}

/// The walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_walls(
    world: Option<&World>,
    walls: *mut Wall,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(walls, capacity, count) };
    with_view(world, |view| room.fill(view.walls().iter().map(|it| Wall::from(*it))))
}

/// The wall that a unit is. Absent if it is none.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_wall(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Wall>>,
) -> Status {
    super::read::read_of(world, entity, out, |view, it| Ok(view.wall(it)))
}

/// The living whom a selector with this centre and radius would find, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_within(
    world: Option<&World>,
    centre: Point,
    radius: Num,
    entities: *mut Entity,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(entities, capacity, count) };
    with_view(world, |view| room.fill(view.within(centre, radius)))
}

/// A shortest way for a body, apart from its points.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct FoundPath {
    /// How long it is.
    pub length: Num,
    /// False if it only gets as near as it can.
    pub reaches: bool,
}

/// A shortest way that keeps `radius` clear of the walls. Its points are where it turns, and last
/// where it ends.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_path(
    world: Option<&World>,
    from: Point,
    to: Point,
    radius: Num,
    route: Option<&mut MaybeUninit<FoundPath>>,
    points: *mut Point,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(points, capacity, count) };
    with_view(world, |view| {
        let (route, found) = (given(route, "route")?, view.path(from, to, radius));
        route.write(FoundPath { length: found.length.into(), reaches: found.reaches });
        room.fill(found.points)
    })
}

/// What a wall can stop.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum Blocks {
    /// Walks and pushes.
    Walk,
    /// Projectiles.
    Projectile,
    /// Lines of sight.
    Sight,
}

numbered!(Blocks::Sight);

/// Where a ray meets a wall.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct RayHit {
    /// Just short of the wall, where a push would stop.
    pub point: Point,
    /// The unit that the wall is, if it is one.
    pub unit: Entity,
}

/// The first wall between two points that blocks `what`, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_ray_cast(
    world: Option<&World>,
    from: Point,
    to: Point,
    what: MaybeUninit<Blocks>,
    out: Option<&mut MaybeUninit<RayHit>>,
) -> Status {
    answer(out, || {
        let what = match Blocks::checked(what)? {
            Blocks::Walk => lc::def::Blocks::Walk,
            Blocks::Projectile => lc::def::Blocks::Projectile,
            Blocks::Sight => lc::def::Blocks::Sight,
        };
        let hit = given(world, "world")?
            .view(|view| view.ray_cast(from, to, what).ok_or(Failure::ABSENT))?;
        Ok(RayHit { point: hit.point.into(), unit: hit.unit.into() })
    })
}
