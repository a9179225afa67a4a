//! Triggers and intercepts.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use super::{Action, Formula, Names, Role};
use crate::def::{Choice, choice, record, with_serde};
use crate::vocabulary::{EventKind, Reason};

/// Declares a record that has these fields and then the filters.
macro_rules! listener {
    ($(#[doc = $doc:literal])* pub struct $name:ident { $($fields:tt)* }) => {
        record! {
            $(#[doc = $doc])*
            pub struct $name {
                $($fields)*
                /// Only for what has one of these names.
                name: Names,
                /// Only if the named definition has one of these tags.
                tags: Names,
                /// Only for what descends from one of these abilities.
                ability: Names,
                /// Only for what descends from an ability with one of these tags.
                ability_tags: Names,
                /// Only for a `refused`, `rejected`, `ended` or `interrupted` with one of these.
                reason: BTreeSet<Reason>,
                /// Only if this holds at that moment.
                when: Option<Formula>,
                /// The least time between two firings.
                min_interval: Option<Formula>,
                /// It also fires for what descends from itself.
                recursive: bool,
            }
        }
    };
}

listener! {
    /// Reacts to an event afterwards.
    pub struct Trigger {
        /// The event.
        on: TriggerKind where required,
        /// Actions, which join the back of the queue.
        actions as "do": Vec<Action> where required,
    }
}

listener! {
    /// Steps in before something happens.
    pub struct Intercept {
        /// What it steps into.
        on: InterceptKind where required,
        /// Replaces the amount, which the formula reads as `amount`.
        amount: Option<Formula>,
        /// Cancels it, and so goes with neither `amount` nor `redirect`.
        block: bool,
        /// Sends it to this role instead, once at most.
        redirect: Option<Role>,
        /// Actions, which run at once.
        actions as "do": Vec<Action>,
    }
}

choice! {
    /// What an intercept steps into.
    pub enum InterceptKind {
        /// Damage to the carrier.
        Damage = "damage",
        /// Healing of the carrier.
        Heal = "heal",
        /// An effect applied to the carrier. The amount is its duration.
        Apply = "apply",
        /// Each cost of the carrier's casts.
        Cost = "cost",
        /// The own cooldown of the carrier's casts.
        Cooldown = "cooldown",
        /// The carrier's activations.
        Activate = "activate",
        /// A release aimed at the carrier.
        Targeted = "targeted",
    }
}

/// What a trigger hears. The default is `damaged`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TriggerKind {
    /// An event whose `entity` is the carrier. No trigger hears `cue` or `limit`.
    Event(EventKind),
    /// `dealt_damage`: the carrier damaged `other`.
    DealtDamage,
    /// `dealt_healing`: the carrier healed `other`.
    DealtHealing,
    /// `killed`: the carrier killed `other`.
    Killed,
}

impl Default for TriggerKind {
    fn default() -> Self {
        Self::Event(EventKind::Damaged)
    }
}

impl Choice for TriggerKind {
    fn all() -> impl Iterator<Item = Self> {
        let heard =
            EventKind::all().filter(|kind| !matches!(kind, EventKind::Cue | EventKind::Limit));
        heard.map(Self::Event).chain([Self::DealtDamage, Self::DealtHealing, Self::Killed])
    }

    fn word(self) -> &'static str {
        match self {
            Self::Event(kind) => kind.code(),
            Self::DealtDamage => "dealt_damage",
            Self::DealtHealing => "dealt_healing",
            Self::Killed => "killed",
        }
    }
}

with_serde!(TriggerKind);
