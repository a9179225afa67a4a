//! Reading one thing at a time.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::World;
use super::status::{CastStatus, Timer};
use crate::boundary::{Failure, Out, Result, Status, answer, given};
use crate::command::AbilityLevel;
use crate::num::{Num, Point};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, EffectId, Entity, Name, TagId, UnitId,
};

fn read<T>(world: Option<&World>, out: Out<'_, T>, call: impl FnOnce(&lc::View) -> T) -> Status {
    answer(out, || given(world, "world")?.view(|view| Ok(call(view))))
}

/// A stale entity is an error, which leaves `None` to mean that there is no such thing.
pub(super) fn read_of<T, V: Into<T>>(
    world: Option<&World>,
    entity: Entity,
    out: Out<'_, T>,
    call: impl FnOnce(&lc::View, lc::Entity) -> Result<Option<V>>,
) -> Status {
    answer(out, || {
        let value = given(world, "world")?.view(|view| call(view, entity.within(view)?))?;
        value.map(V::into).ok_or(Failure::ABSENT)
    })
}

/// The tick that is running, or that ran last. A new world is at 0.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_tick(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    read(world, out, lc::View::tick)
}

/// The seed of its chance.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_seed(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    read(world, out, lc::View::seed)
}

/// How many entities there are, living or dead.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_entity_count(
    world: Option<&World>,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(world, out, lc::View::entity_count)
}

/// Whether it is in the world. A stale entity is not, and is no error.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_exists(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read(world, out, |view| entity.get().is_ok_and(|it| view.exists(it)))
}

/// Whether it is in the world and not dead. A stale entity is not, and is no error.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_alive(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read(world, out, |view| entity.get().is_ok_and(|it| view.is_alive(it)))
}

/// An attribute after held modifiers.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_current(
    world: Option<&World>,
    entity: Entity,
    attribute: AttributeId,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.current(it, attribute.within(view.rules())?)))
}

/// An attribute before held modifiers.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_base(
    world: Option<&World>,
    entity: Entity,
    attribute: AttributeId,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.base(it, attribute.within(view.rules())?)))
}

/// How much of an attribute the game and casts hold back.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_reserved(
    world: Option<&World>,
    entity: Entity,
    attribute: AttributeId,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.reserved(it, attribute.within(view.rules())?)))
}

/// Whether it has the tag, or one under it.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_has_tag(
    world: Option<&World>,
    entity: Entity,
    tag: TagId,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(Some(view.has_tag(it, tag.within(view.rules())?))))
}

/// An attribute's `min` on this entity now. Absent if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_minimum(
    world: Option<&World>,
    entity: Entity,
    attribute: AttributeId,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.minimum(it, attribute.within(view.rules())?)))
}

/// An attribute's `max` on this entity now. Absent if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_maximum(
    world: Option<&World>,
    entity: Entity,
    attribute: AttributeId,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.maximum(it, attribute.within(view.rules())?)))
}

/// Its stacks of an effect, summed over instances.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_stacks(
    world: Option<&World>,
    entity: Entity,
    effect: EffectId,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.stacks(it, effect.within(view.rules())?)))
}

/// A var, summed over its instances of an effect. Absent if none of them has it.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_var(
    world: Option<&World>,
    entity: Entity,
    effect: EffectId,
    name: Name,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.var(it, effect.within(view.rules())?, name)))
}

/// The charge of an ability that is coming back, or a shared key that is running. Else absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_cooldown(
    world: Option<&World>,
    entity: Entity,
    cooldown: CooldownId,
    out: Option<&mut MaybeUninit<Timer>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.cooldown(it, cooldown.within(view.rules())?)))
}

/// Whether it is alive, with no cast, walk or waiting order.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_idle(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(Some(view.is_idle(it))))
}

/// Whether it is inside what it is attached to, and so is not to be drawn.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_hidden(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(Some(view.is_hidden(it))))
}

/// Whether casts, selectors and projectiles can pick it now.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_targetable(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(Some(view.is_targetable(it))))
}

/// Whether its time stands still.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_paused(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(Some(view.is_paused(it))))
}

/// Its team. Team 0 is neutral.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_team(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<u16>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.team(it)))
}

/// The player that it belongs to, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_player(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<u16>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.player(it)))
}

/// The kind of unit that it was spawned as, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_unit(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<UnitId>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.unit(it)))
}

/// Who summoned it, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_summoner(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Entity>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.summoner(it)))
}

/// Whom it is attached to, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_attached_to(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Entity>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.attached_to(it)))
}

/// The number that the game keeps on it, which starts at 0.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_user_data(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.user_data(it)))
}

/// Its running cast, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_cast(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<CastStatus>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.cast(it)))
}

/// The ability of its order that is buffered, kept, or walking into range. Else absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_waiting_ability(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<AbilityId>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.waiting_ability(it)))
}

/// Where it is, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_position(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Point>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.position(it)))
}

/// Which way it faces, in degrees counter-clockwise from +x.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_facing(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.facing(it)))
}

/// The size of its body.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_radius(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.radius(it)))
}

/// Where it is being pushed to, or is walking next. Else absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_destination(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Point>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.destination(it)))
}

/// The ticks since it was spawned. Absent unless the rules track that.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_age(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.age(it)))
}

/// Whether it moved in the latest motion phase. Absent unless the rules track that.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_is_moving(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<bool>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.is_moving(it)))
}

/// How far it has moved. Absent unless the rules track that.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_travelled(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<Num>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.travelled(it)))
}

/// The last ability that it released, at that cast's level. Absent unless the rules track that.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_last_released(
    world: Option<&World>,
    entity: Entity,
    out: Option<&mut MaybeUninit<AbilityLevel>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.last_released(it)))
}

/// Whom it remembers under this name, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_linked(
    world: Option<&World>,
    entity: Entity,
    name: Name,
    out: Option<&mut MaybeUninit<Entity>>,
) -> Status {
    read_of(world, entity, out, |view, it| Ok(view.linked(it, name)))
}
