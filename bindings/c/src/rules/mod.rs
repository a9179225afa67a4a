//! Rules, and the ids and names in them.

mod builder;
mod diagnostics;
mod facts;
mod meta;

use std::ffi::c_char;
use std::mem::MaybeUninit;

use lockcast as lc;

use crate::boundary::{
    Buffer, Failure, Numbered, Out, Result, Room, Status, Text, answer, create, given, guard, slice,
};
use crate::kinds::Reasons;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, ProjectileId, Subject, SubjectKind,
    TagId, UnitId,
};

/// A game's rules, checked and compiled. They never change, so any threads may share them.
pub struct Rules(pub(crate) lc::Rules);

fn read<T>(
    rules: Option<&Rules>,
    out: Out<'_, T>,
    call: impl FnOnce(&lc::Rules) -> Result<T>,
) -> Status {
    answer(out, || call(&given(rules, "rules")?.0))
}

/// Loads a TOML or JSON file, or merges all those in a folder tree.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_load(
    path: Text,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    create(out, || Ok(Rules(lc::Rules::load(path.get("path")?)?)))
}

/// Compiles rules from TOML text.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_from_toml(
    text: Text,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    create(out, || Ok(Rules(lc::Rules::from_toml(text.get("text")?)?)))
}

/// Compiles rules from JSON text.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_from_json(
    text: Text,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    create(out, || Ok(Rules(lc::Rules::from_json(text.get("text")?)?)))
}

/// Reads rules from the bytes that they gave, which need not be trusted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_from_bytes(
    bytes: *const u8,
    count: usize,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    // SAFETY: the caller gives `count` of them.
    let bytes = unsafe { slice(bytes, count, "bytes") };
    create(out, || Ok(Rules(lc::Rules::from_bytes(bytes?)?)))
}

/// The rules as one blob, to ship in place of their files.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_to_bytes(
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<Buffer>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.to_bytes().into()))
}

/// Frees the handle. Worlds keep their own share of the rules. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_free(rules: Option<Box<Rules>>) {
    drop(rules);
}

/// A hash of the rules' names and meaning. Peers must agree on it.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_fingerprint(
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.fingerprint()))
}

/// Ticks in a second.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_tick_rate(
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.tick_rate()))
}

/// The attribute that is `game.life`, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_life(
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<AttributeId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.life().ok_or(Failure::ABSENT)?.into()))
}

/// The attribute that is `game.speed`, or absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_speed(
    rules: Option<&Rules>,
    out: Option<&mut MaybeUninit<AttributeId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.speed().ok_or(Failure::ABSENT)?.into()))
}

/// The attribute with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_attribute(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<AttributeId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.attribute(name.get("name")?)?.into()))
}

/// The tag or parent of tags with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_tag(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<TagId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.tag(name.get("name")?)?.into()))
}

/// The effect with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_effect(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<EffectId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.effect(name.get("name")?)?.into()))
}

/// The ability with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_ability(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<AbilityId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.ability(name.get("name")?)?.into()))
}

/// The ability's cooldown or shared key with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_cooldown(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<CooldownId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.cooldown(name.get("name")?)?.into()))
}

/// The damage type with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_damage_type(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<DamageId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.damage_type(name.get("name")?)?.into()))
}

/// The projectile with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_projectile(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<ProjectileId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.projectile(name.get("name")?)?.into()))
}

/// The unit with this name.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_unit(
    rules: Option<&Rules>,
    name: Text,
    out: Option<&mut MaybeUninit<UnitId>>,
) -> Status {
    read(rules, out, |rules| Ok(rules.unit(name.get("name")?)?.into()))
}

/// How many definitions there are of a kind. The bits of their ids go from 1 to that.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_count(
    rules: Option<&Rules>,
    kind: MaybeUninit<SubjectKind>,
    out: Option<&mut MaybeUninit<usize>>,
) -> Status {
    read(rules, out, |rules| {
        Ok(match SubjectKind::checked(kind)? {
            SubjectKind::Attribute => rules.attributes().len(),
            SubjectKind::Tag => rules.tags().len(),
            SubjectKind::Effect => rules.effects().len(),
            SubjectKind::Ability => rules.abilities().len(),
            SubjectKind::Cooldown => rules.cooldowns().len(),
            SubjectKind::Damage => rules.damage_types().len(),
            SubjectKind::Projectile => rules.projectiles().len(),
            SubjectKind::Unit => rules.units().len(),
            kind => return Err(Failure::invalid(format!("{kind:?} is no kind of definition"))),
        })
    })
}

/// The text of an id or a name. It is absent for none, and for a name that the rules do not
/// mention.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_name(
    rules: Option<&Rules>,
    subject: Subject,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| {
        let rules = &given(rules, "rules")?.0;
        room.write(rules.name(subject.within(rules)?).ok_or(Failure::ABSENT)?)
    })
}

/// A line for the player about the reasons of a verdict or an event, such as "Not enough Mana". It
/// is absent if there are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_message(
    rules: Option<&Rules>,
    reasons: Reasons,
    lacking: AttributeId,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| {
        let message =
            lc::Reasons::from(reasons).message(lacking.optional(), &given(rules, "rules")?.0);
        room.write(&message.ok_or(Failure::ABSENT)?)
    })
}

/// The calcs that formulas call and the game must supply, one on each line. It is absent if there
/// are none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_calcs(
    rules: Option<&Rules>,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| room.write_lines(given(rules, "rules")?.0.calcs()))
}
