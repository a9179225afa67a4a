//! The small `Copy` words that rules, state and the game all speak in.

mod entity;
mod id;
mod kind;
mod name;
mod operation;
mod reason;
mod span;

pub use entity::{Entity, Player, Team};
pub use id::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, ProjectileId, Subject, TagId, UnitId,
};
pub(crate) use id::{ActionId, Id, ListenerId, SelectorId};
pub use kind::{CuePhase, EventKind, Limit, Tracked};
pub use name::Name;
pub use operation::Operation;
pub use reason::{Reason, Reasons};
pub(crate) use span::TimeSpan;

/// A moment, or a length of time, in whole ticks.
pub type Tick = u32;

/// The tick of what is never due. No world reaches it.
pub(crate) const NEVER: Tick = Tick::MAX;

/// Declares an enum whose variants have stable codes, as rules and scenarios spell them.
macro_rules! coded {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $variant:ident = $code:literal,)* }) => {
        $(#[$meta])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum $name { $($(#[$doc])* $variant,)* }

        impl $name {
            /// Every variant, in order.
            pub const ALL: &'static [Self] = &[$(Self::$variant,)*];

            /// The stable code, as rules and scenarios spell it.
            pub const fn code(self) -> &'static str {
                match self { $(Self::$variant => $code,)* }
            }

            /// The variant that has this code.
            pub fn from_code(code: &str) -> Option<Self> {
                Self::ALL.iter().copied().find(|variant| variant.code() == code)
            }
        }

        impl core::fmt::Display for $name {
            fn fmt(&self, f: &mut core::fmt::Formatter<'_>) -> core::fmt::Result {
                f.pad(self.code())
            }
        }
    };
}
pub(crate) use coded;
