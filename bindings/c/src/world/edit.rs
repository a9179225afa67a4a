//! What the host can change at once, between ticks. Every peer must make the same changes.

use lockcast as lc;

use super::World;
use super::ground::Wall;
use crate::boundary::{Result, Status, given, guard, slice};
use crate::num::{Num, Point};
use crate::vocabulary::{AttributeId, Entity, Name};

fn edit(world: Option<&World>, call: impl FnOnce(&mut lc::World) -> Result) -> Status {
    guard(|| given(world, "world")?.edit(|world, _| call(world)))
}

/// Hands a unit to a player, or without `has_player` to nobody.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_set_player(
    world: Option<&World>,
    entity: Entity,
    has_player: bool,
    player: u16,
) -> Status {
    edit(world, |world| Ok(world.set_player(entity.get()?, has_player.then_some(player))?))
}

/// Switches a unit's bot on or off.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_set_bot(
    world: Option<&World>,
    entity: Entity,
    driving: bool,
) -> Status {
    edit(world, |world| Ok(world.set_bot(entity.get()?, driving)?))
}

/// Keeps a number of the game's own on an entity. It is saved and checksummed.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_set_user_data(
    world: Option<&World>,
    entity: Entity,
    data: u64,
) -> Status {
    edit(world, |world| Ok(world.set_user_data(entity.get()?, data)?))
}

/// Has an entity remember another under a name, or with none forget it.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_set_link(
    world: Option<&World>,
    entity: Entity,
    name: Name,
    to: Entity,
) -> Status {
    edit(world, |world| Ok(world.set_link(entity.get()?, name, to.optional()?)?))
}

/// Puts an entity at a point, whatever walls are in the way.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_set_position(
    world: Option<&World>,
    entity: Entity,
    position: Point,
) -> Status {
    edit(world, |world| Ok(world.set_position(entity.get()?, position)?))
}

/// Turns an entity, counter-clockwise from +x.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_set_facing(
    world: Option<&World>,
    entity: Entity,
    degrees: Num,
) -> Status {
    edit(world, |world| Ok(world.set_facing(entity.get()?, degrees)?))
}

/// Sets how much of an attribute is held back under a key, which casts cannot spend.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_reserve(
    world: Option<&World>,
    entity: Entity,
    key: Name,
    attribute: AttributeId,
    amount: Num,
) -> Status {
    edit(world, |world| Ok(world.reserve(entity.get()?, key, attribute.get()?, amount)?))
}

/// Takes a position for each entity from the game's own physics. If it fails, none is set.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_set_positions(
    world: Option<&World>,
    entities: *const Entity,
    positions: *const Point,
    count: usize,
) -> Status {
    // SAFETY: the caller gives `count` of each.
    let (entities, positions) =
        unsafe { (slice(entities, count, "entities"), slice(positions, count, "positions")) };
    edit(world, |world| {
        let pairs = entities?.iter().zip(positions?);
        let pairs = pairs.map(|(entity, &position)| Ok((entity.within(world)?, position.into())));
        let pairs = pairs.collect::<Result<Vec<_>>>()?;
        Ok(world.set_positions(&pairs)?)
    })
}

/// Replaces all the walls. They block sight, walking and projectiles.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_set_walls(
    world: Option<&World>,
    walls: *const Wall,
    count: usize,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let walls = unsafe { slice(walls, count, "walls") };
    edit(world, |world| Ok(world.set_walls(walls?.iter().map(|it| lc::Wall::new(it.from, it.to)))?))
}

/// Builds the mesh for bodies of this radius ahead of their first walk. It changes no result.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_prepare_paths(world: Option<&World>, radius: Num) -> Status {
    edit(world, |world| {
        world.prepare_paths(radius);
        Ok(())
    })
}
