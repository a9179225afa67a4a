//! Dense ids of definitions. Within a kind they are in order of name.

use core::num::{NonZeroU16, NonZeroU32};

use super::{Limit, Name};

/// An index into one of the rules' tables.
pub(crate) trait Id: Copy + Ord {
    /// What one of these is called in a message.
    const NOUN: &'static str;
    /// How many the rules may have.
    const MAX: usize;

    /// The id at `index`, which is below [`Id::MAX`].
    fn at(index: usize) -> Self;
    fn index(self) -> usize;
}

macro_rules! ids {
    ($($(#[$doc:meta])* $vis:vis $name:ident($inner:ident, $int:ty) = $noun:literal;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        $vis struct $name($inner);

        impl Id for $name {
            const NOUN: &'static str = $noun;
            const MAX: usize = <$int>::MAX as usize - 1;

            #[inline]
            fn at(index: usize) -> Self {
                Self($inner::MIN.saturating_add(index as $int))
            }

            #[inline]
            fn index(self) -> usize {
                self.0.get() as usize - 1
            }
        }
    )*};
}

ids! {
    /// An attribute. Like every id, it means something only to the rules that gave it.
    pub AttributeId(NonZeroU16, u16) = "attribute";
    /// A tag, or a parent of tags.
    pub TagId(NonZeroU16, u16) = "tag";
    /// An effect.
    pub EffectId(NonZeroU16, u16) = "effect";
    /// An ability.
    pub AbilityId(NonZeroU16, u16) = "ability";
    /// An ability's own cooldown, or a shared key. An [`AbilityId`] converts into one.
    pub CooldownId(NonZeroU16, u16) = "cooldown";
    /// A damage type.
    pub DamageId(NonZeroU16, u16) = "damage type";
    /// A kind of projectile.
    pub ProjectileId(NonZeroU16, u16) = "projectile";
    /// A kind of unit.
    pub UnitId(NonZeroU16, u16) = "unit";
    /// A selector that has a name.
    pub(crate) SelectorId(NonZeroU16, u16) = "selector";
    /// An action in a program.
    pub(crate) ActionId(NonZeroU32, u32) = "action";
    /// A trigger or an intercept.
    pub(crate) ListenerId(NonZeroU32, u32) = "trigger or intercept";
}

macro_rules! with_bits {
    ($($name:ident),*) => {$(
        impl $name {
            /// Its place among those of its kind, from 1. It is for bindings to other languages.
            pub const fn to_bits(self) -> u16 {
                self.0.get()
            }

            /// The id that gave `bits`, or `None` for 0. It may be beyond those of any rules.
            pub fn from_bits(bits: u16) -> Option<Self> {
                NonZeroU16::new(bits).map(Self)
            }
        }
    )*};
}

with_bits!(AttributeId, TagId, EffectId, AbilityId, CooldownId, DamageId, ProjectileId, UnitId);

impl From<AbilityId> for CooldownId {
    /// Abilities come first among the cooldowns, and shared keys after them.
    fn from(ability: AbilityId) -> Self {
        Self(ability.0)
    }
}

macro_rules! subjects {
    ($($(#[$doc:meta])* $variant:ident($inner:ty),)*) => {
        /// Whatever an event can name. [`Rules::name`](crate::Rules::name) gives its text.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Subject { $($(#[$doc])* $variant($inner),)* }

        $(impl From<$inner> for Subject {
            fn from(inner: $inner) -> Self {
                Self::$variant(inner)
            }
        })*
    };
}

subjects! {
    /// An attribute.
    Attribute(AttributeId),
    /// A tag.
    Tag(TagId),
    /// An effect.
    Effect(EffectId),
    /// An ability.
    Ability(AbilityId),
    /// An ability's own cooldown, or a shared key.
    Cooldown(CooldownId),
    /// A damage type.
    Damage(DamageId),
    /// A kind of projectile.
    Projectile(ProjectileId),
    /// A kind of unit.
    Unit(UnitId),
    /// A cue, hook, signal or other name that needs no declaration.
    Name(Name),
    /// One of `game.limits`.
    Limit(Limit),
}
