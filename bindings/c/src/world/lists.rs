//! Reading many things at a time.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::status::{ActiveCue, ActiveEffect, ProjectileStatus};
use super::{World, with_view};
use crate::boundary::{Result, Room, Status};
use crate::command::AbilityLevel;
use crate::num::{Num, Point};
use crate::vocabulary::{AttributeId, Entity, TagId, UnitId};

/// Every entity, living or dead, in entity order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_entities(
    world: Option<&World>,
    entities: *mut Entity,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(entities, capacity, count) };
    with_view(world, |view| room.fill(view.entities()))
}

/// An entity's tags, loose or granted, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_tags(
    world: Option<&World>,
    entity: Entity,
    tags: *mut TagId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(tags, capacity, count) };
    with_view(world, |view| room.fill(view.tags(entity.within(view)?)))
}

/// An entity's instances of effects, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_effects(
    world: Option<&World>,
    entity: Entity,
    effects: *mut ActiveEffect,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(effects, capacity, count) };
    with_view(world, |view| room.fill(view.effects(entity.within(view)?)))
}

/// The abilities that an entity holds, by name.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_abilities(
    world: Option<&World>,
    entity: Entity,
    abilities: *mut AbilityLevel,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(abilities, capacity, count) };
    with_view(world, |view| room.fill(view.abilities(entity.within(view)?)))
}

/// The projectiles in flight, oldest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_projectiles(
    world: Option<&World>,
    projectiles: *mut ProjectileStatus,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(projectiles, capacity, count) };
    with_view(world, |view| room.fill(view.projectiles()))
}

/// The `active` cues of every instance, in entity order, and then of every projectile.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_active_cues(
    world: Option<&World>,
    cues: *mut ActiveCue,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(cues, capacity, count) };
    with_view(world, |view| room.fill(view.active_cues()))
}

/// What it takes to draw one entity.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct EntityStatus {
    /// Which entity.
    pub entity: Entity,
    /// Where it is.
    pub position: Point,
    /// Degrees counter-clockwise from +x.
    pub facing: Num,
    /// The size of its body.
    pub radius: Num,
    /// The number that the game keeps on it.
    pub user_data: u64,
    /// The kind of unit that it was spawned as.
    pub unit: UnitId,
    /// Its team.
    pub team: u16,
    /// The player that it belongs to.
    pub player: u16,
    pub has_position: bool,
    pub has_player: bool,
    /// Whether it is not dead.
    pub is_alive: bool,
    /// Whether it is inside what it is attached to, and so is not to be drawn.
    pub is_hidden: bool,
}

impl EntityStatus {
    fn of(view: &lc::View, entity: lc::Entity) -> Self {
        let (position, player) = (view.position(entity), view.player(entity));
        Self {
            entity: entity.into(),
            position: position.unwrap_or_default().into(),
            facing: view.facing(entity).unwrap_or_default().into(),
            radius: view.radius(entity).unwrap_or_default().into(),
            user_data: view.user_data(entity).unwrap_or_default(),
            unit: view.unit(entity).into(),
            team: view.team(entity).unwrap_or_default(),
            player: player.unwrap_or_default(),
            has_position: position.is_some(),
            has_player: player.is_some(),
            is_alive: view.is_alive(entity),
            is_hidden: view.is_hidden(entity),
        }
    }
}

/// The position, team and so on of every entity, in entity order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_statuses(
    world: Option<&World>,
    statuses: *mut EntityStatus,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(statuses, capacity, count) };
    with_view(world, |view| room.fill(view.entities().map(|it| EntityStatus::of(view, it))))
}

fn each_value(
    view: &lc::View,
    attribute: AttributeId,
    room: Room<'_, Num>,
    read: fn(&lc::View, lc::Entity, lc::AttributeId) -> Option<lc::Num>,
) -> Result {
    let attribute = attribute.within(view.rules())?;
    room.fill(view.entities().map(|it| read(view, it, attribute).unwrap_or_default()))
}

/// Every entity's attribute after held modifiers, in entity order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_currents(
    world: Option<&World>,
    attribute: AttributeId,
    values: *mut Num,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(values, capacity, count) };
    with_view(world, |view| each_value(view, attribute, room, lc::View::current))
}

/// Every entity's attribute before held modifiers, in entity order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_bases(
    world: Option<&World>,
    attribute: AttributeId,
    values: *mut Num,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(values, capacity, count) };
    with_view(world, |view| each_value(view, attribute, room, lc::View::base))
}

/// Every entity's position, in entity order. One that has none gets (0, 0).
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_world_positions(
    world: Option<&World>,
    positions: *mut Point,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(positions, capacity, count) };
    with_view(world, |view| {
        room.fill(view.entities().map(|it| view.position(it).unwrap_or_default()))
    })
}
