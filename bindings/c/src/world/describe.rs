//! Tooltips.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use lockcast as lc;

use super::World;
use crate::boundary::{
    Failure, Numbered, Result, Room, Status, Text, Texts, answer, create, given, guard, numbered,
};
use crate::num::Num;
use crate::vocabulary::{AbilityId, Entity};

/// Which level to describe an ability at.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum LevelKind {
    /// That at which the caster holds it, or 1 if it does not.
    Held,
    /// One more than it holds it at, or 1 if it does not.
    Next,
    /// The one that is given.
    At,
}

numbered!(LevelKind::At);

/// The level at which to describe an ability. All zeros is the one that is held.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct Level {
    /// Which.
    pub kind: MaybeUninit<LevelKind>,
    /// The level, if it is one that is given.
    pub number: Num,
}

/// One of a description's numbers, or the range of one that is rolled.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Quantity {
    /// The name that its text uses, such as "damage", "cooldown" or "cost.Mana".
    pub name: Text,
    /// As it is filled in, such as "20", "18 to 22" or "1.5s".
    pub text: Text,
    /// The least that it can be.
    pub low: f64,
    /// The greatest, which differs only if it is rolled.
    pub high: f64,
    /// Whether it is a time, in seconds. An endless one is infinite.
    pub is_time: bool,
}

/// What a description says. It all lasts as long as the description.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct DescriptionContents {
    /// The definition's name in the rules.
    pub name: Text,
    /// `meta.name`, or else the definition's name.
    pub title: Text,
    /// `meta.text` with its numbers filled in, or null.
    pub text: Text,
    /// The whole `meta`, filled in likewise, as a JSON object.
    pub meta: Text,
    /// The level that it is described at.
    pub level: f64,
    /// Its numbers, by name, for a game's own localisation.
    pub numbers: *const Quantity,
    pub number_count: usize,
}

/// What to show of an ability for one caster, or of one instance of an effect.
pub struct Description {
    source: lc::inspect::Description,
    contents: DescriptionContents,
    _kept: (Texts, Vec<Quantity>),
}

impl Description {
    fn of(source: lc::inspect::Description) -> Result<Self> {
        let mut texts = Texts::default();
        let numbers: Vec<Quantity> = source
            .numbers
            .iter()
            .map(|(name, it)| Quantity {
                name: texts.keep(name),
                text: texts.keep(&it.to_string()),
                low: it.low,
                high: it.high,
                is_time: it.is_time,
            })
            .collect();
        let contents = DescriptionContents {
            name: texts.keep(&source.name),
            title: texts.keep(source.title()),
            text: texts.keep_any(source.text()),
            meta: texts.keep(&serde_json::to_string(&source.meta).map_err(Failure::invalid)?),
            level: source.level,
            numbers: numbers.as_ptr(),
            number_count: numbers.len(),
        };
        Ok(Self { source, contents, _kept: (texts, numbers) })
    }
}

/// An ability's numbers and text as a caster would get them now, talents counted. The caster need
/// not hold it, and `target` may be none. It changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_describe(
    world: Option<&World>,
    caster: Entity,
    ability: AbilityId,
    level: Level,
    target: Entity,
    out: Option<&mut MaybeUninit<*mut Description>>,
) -> Status {
    create(out, || {
        let level = match LevelKind::checked(level.kind)? {
            LevelKind::Held => lc::inspect::Level::Held,
            LevelKind::Next => lc::inspect::Level::Next,
            LevelKind::At => lc::inspect::Level::At(level.number.into()),
        };
        given(world, "world")?.ask(|world, game| {
            let target = (target.bits != 0).then(|| target.within(world)).transpose()?;
            Description::of(world.describe_with(
                caster.get()?,
                ability.get()?,
                level,
                target,
                game,
            )?)
        })
    })
}

/// One of an entity's instances, by its place among its effects from 0, with the numbers that it
/// captured. It is absent past the last.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_world_describe_effect(
    world: Option<&World>,
    entity: Entity,
    index: usize,
    out: Option<&mut MaybeUninit<*mut Description>>,
) -> Status {
    create(out, || {
        given(world, "world")?.view(|view| {
            Description::of(
                view.describe_effects(entity.within(view)?).nth(index).ok_or(Failure::ABSENT)?,
            )
        })
    })
}

/// What it says.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_description_contents(
    description: Option<&Description>,
    out: Option<&mut MaybeUninit<DescriptionContents>>,
) -> Status {
    answer(out, || Ok(given(description, "description")?.contents))
}

/// Fills its numbers into any other text, such as a translation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_description_fill(
    description: Option<&Description>,
    pattern: Text,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| room.write(&given(description, "description")?.source.fill(pattern.get("pattern")?)))
}

/// Frees it, and its contents. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_description_free(description: Option<Box<Description>>) {
    drop(description);
}
