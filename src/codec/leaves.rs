//! The fields that have no parts: numbers, handles and names.

use alloc::string::String;
use core::fmt::Write as _;
use core::num::NonZeroU32;

use super::{Field, Malformed, Reader, Writer};
use crate::def::{Cause, Choice};
use crate::num::{Direction, Num, Point};
use crate::rules::tables::{Names, Tables};
use crate::space::Wall;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Entity, Id, ListenerId, Name,
    Operation, ProjectileId, TagId, UnitId,
};

/// A field that is one 64-bit number.
macro_rules! scalar {
    ($type:ty, absent: $absent:expr, $to_bits:expr, $from_bits:expr) => {
        scalar!($type, absent: $absent, $to_bits, $from_bits, |value, _, out| write!(out, "{value:?}"));
    };
    ($type:ty, absent: $absent:expr, $to_bits:expr, $from_bits:expr, $show:expr $(, $more:item)?) => {
        impl Field for $type {
            $($more)?

            fn absent() -> Option<Self> {
                $absent
            }

            #[inline]
            fn is_absent(&self) -> bool {
                Some(*self) == Self::absent()
            }

            #[inline]
            fn digest(&self, _: &Tables) -> u64 {
                $to_bits(*self)
            }

            fn write(&self, out: &mut Writer<'_>) {
                out.number($to_bits(*self));
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                $from_bits(input.number()?).ok_or(Malformed::Invalid("a number is out of range"))
            }

            fn show(&self, rules: &Tables, out: &mut String) {
                let show: fn(Self, &Tables, &mut String) -> core::fmt::Result = $show;
                let _ = show(*self, rules, out);
            }
        }
    };
}

scalar!(bool, absent: Some(false), u64::from, |bits| (bits < 2).then_some(bits == 1));
scalar!(u8, absent: Some(0), u64::from, |bits| u8::try_from(bits).ok());
scalar!(u16, absent: Some(0), u64::from, |bits| u16::try_from(bits).ok());
scalar!(u32, absent: Some(0), u64::from, |bits| u32::try_from(bits).ok());
scalar!(u64, absent: Some(0), u64::from, Some);
scalar!(NonZeroU32, absent: None, |value: Self| u64::from(value.get()), |bits| {
    u32::try_from(bits).ok().and_then(NonZeroU32::new)
});
scalar!(Entity, absent: None, Entity::to_bits, Entity::from_bits, |entity, _, out| write!(out, "{entity:?}"),
    fn renumber(&mut self, map: &mut dyn FnMut(Entity) -> Entity) {
        *self = map(*self);
    }
);
scalar!(Operation, absent: None, |operation| operation as u64, |bits| {
    Operation::ALL.iter().copied().find(|&operation| operation as u64 == bits)
});
scalar!(Cause, absent: Some(Cause::Cast), |cause| cause as u64, |bits| {
    Cause::all().find(|&cause| cause as u64 == bits)
});
scalar!(Name, absent: None, Name::to_bits, |bits| Some(Name::from_bits(bits)), |name, rules, out| {
    match rules.text(name.into()) {
        Some(text) => out.write_str(text),
        None if name == Name::DEFAULT_KEY => out.write_str("default"),
        None => write!(out, "<{:016x}>", name.to_bits()),
    }
});
scalar!(Num, absent: Some(Num::ZERO), num_to_bits, |bits| Some(num_from_bits(bits)), |value, _, out| {
    // `Display` rounds, so the bits are added to keep different values apart in a diff.
    if value == value.settled() {
        write!(out, "{value}")
    } else {
        write!(out, "{value} ({:#x})", value.to_bits())
    }
});

/// The whole part goes in the low bits, with its sign lowest, so that round numbers are short.
#[inline]
fn num_to_bits(value: Num) -> u64 {
    let whole = (value.to_bits() >> 32) as i32;
    (value.to_bits() as u64) << 32 | u64::from(((whole << 1) ^ (whole >> 31)) as u32)
}

fn num_from_bits(bits: u64) -> Num {
    let whole = (bits as u32 >> 1) as i32 ^ -((bits & 1) as i32);
    Num::from_bits(i64::from(whole) << 32 | (bits >> 32) as i64)
}

/// A field that is saved as another, and checked on the way back.
macro_rules! saved_as {
    ($type:ty as $proxy:ty, $to:expr, $from:expr, $fault:literal) => {
        impl Field for $type {
            #[inline]
            fn digest(&self, rules: &Tables) -> u64 {
                $to(*self).digest(rules)
            }

            fn write(&self, out: &mut Writer<'_>) {
                $to(*self).write(out);
            }

            fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                $from(<$proxy>::read(input)?).ok_or(Malformed::Invalid($fault))
            }

            fn show(&self, rules: &Tables, out: &mut String) {
                $to(*self).show(rules, out);
            }
        }
    };
}

saved_as!(
    Point as (Num, Num),
    |point: Point| (point.x, point.y),
    |(x, y)| Some(Point { x, y }).filter(|point| point.in_bounds()),
    "a point is out of bounds"
);
saved_as!(
    Direction as Point,
    |direction: Direction| direction.to_point(),
    Direction::from_point,
    "a direction is not of unit length"
);
saved_as!(
    Wall as (Point, Point),
    |wall: Wall| (wall.from, wall.to),
    |(from, to)| Some(Wall::new(from, to)),
    "a wall is out of bounds"
);

pub(crate) fn write_id<I: Id>(id: I, names: &Names<I>, out: &mut Writer<'_>) {
    out.string(names.text(id).unwrap_or_default().as_bytes());
}

pub(crate) fn read_id<I: Id>(names: &Names<I>, input: &mut Reader<'_>) -> Result<I, Malformed> {
    let text = input.text()?;
    let renamed = || {
        let id = names.find(&input.follows_renames.then(|| input.rules.renamed::<I>(text))??)?;
        input.has_renamed = true;
        Some(id)
    };
    Ok(names.find(text).or_else(renamed).unwrap_or_else(|| {
        input.note_unknown(I::NOUN, text);
        I::at(0)
    }))
}

macro_rules! named {
    ($($type:ty, droppable: $droppable:literal, $names:expr;)*) => {$(
        const _: () = {
            const NAMES: fn(&Tables) -> &Names<$type> = $names;

            impl Field for $type {
                const DROPPABLE: bool = $droppable;

                #[inline]
                fn digest(&self, rules: &Tables) -> u64 {
                    NAMES(rules).hash(*self).to_bits()
                }

                fn write(&self, out: &mut Writer<'_>) {
                    write_id(*self, NAMES(out.rules), out);
                }

                fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
                    read_id(NAMES(input.rules.tables()), input)
                }

                fn show(&self, rules: &Tables, out: &mut String) {
                    out.push_str(NAMES(rules).text(*self).unwrap_or("?"));
                }
            }
        };
    )*};
}

named! {
    AttributeId, droppable: false, |rules| rules.attributes.names();
    TagId, droppable: false, |rules| rules.tags.names();
    EffectId, droppable: false, |rules| rules.effects.names();
    CooldownId, droppable: false, |rules| &rules.cooldowns;
    DamageId, droppable: false, |rules| rules.damage.names();
    ProjectileId, droppable: false, |rules| rules.projectiles.names();
    AbilityId, droppable: true, |rules| rules.abilities.names();
    UnitId, droppable: true, |rules| rules.units.names();
    ListenerId, droppable: true, |rules| &rules.listeners;
}
