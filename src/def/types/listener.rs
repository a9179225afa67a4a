//! Triggers and intercepts.

use alloc::collections::BTreeSet;
use alloc::string::String;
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
                /// Only for what has one of these as its nearest cause.
                cause: BTreeSet<Cause>,
                /// Only if this holds at that moment.
                when: Option<Formula>,
                /// The least time between two firings.
                min_interval: Option<Formula>,
                /// It fires this many times, and then its instance ends as `spent`.
                uses: Option<Formula>,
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
        actions as "do": Vec<Action> where required unless "uses",
    }
}

listener! {
    /// Steps in before something happens.
    pub struct Intercept {
        /// What it steps into.
        on: InterceptKind where required,
        /// Replaces the amount, which the formula reads as `amount`.
        amount: Option<Formula>,
        /// Summed with the others', and applied as × (1 + sum) ahead of any `amount`. For `deal_damage`
        /// and `deal_heal`.
        increase: Option<Formula>,
        /// Turns a share of the hit into another type. For `deal_damage`.
        convert: Option<Conversion>,
        /// Cancels it, and so goes with neither `amount` nor `redirect`.
        block: bool,
        /// Sends it to this role instead, once at most.
        redirect: Option<Role>,
        /// Actions, which run at once.
        actions as "do": Vec<Action>,
    }
}

record! {
    /// A part of a hit that changes its damage type.
    pub struct Conversion {
        /// The new type.
        to: String where required,
        /// How much of the hit, from 0 to 1. Default 1.
        share: Formula = 1.into(),
    }
}

choice! {
    /// The nearest thing that an event descends from.
    pub enum Cause {
        /// A cast, a command of the game's, or anything else that is neither of the others.
        Cast = "cast",
        /// The landing of a period, or an effect's `on_expire` or `on_end`.
        Period = "period",
        /// The `do` of a trigger or an intercept.
        Trigger = "trigger",
    }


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
        /// Damage that the carrier deals.
        DealDamage = "deal_damage",
        /// Healing that the carrier gives.
        DealHeal = "deal_heal",
        /// An effect that the carrier applies. The amount is its duration.
        DealApply = "deal_apply",
        /// Each entry in the `let` of the carrier's casts.
        Param = "param",
        /// The windup of the carrier's casts.
        Windup = "windup",
        /// The range of the carrier's casts.
        Range = "range",
        /// The most charges of the carrier's abilities.
        Charges = "charges",
        /// A push of the carrier.
        Push = "push",
        /// A teleport of the carrier.
        Teleport = "teleport",
        /// An `interrupt` action on the carrier's cast.
        Interrupt = "interrupt",
        /// A projectile that hits the carrier.
        Struck = "struck",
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

impl TriggerKind {
    /// The kind of event that it hears.
    pub(crate) fn event(self) -> EventKind {
        match self {
            Self::Event(kind) => kind,
            Self::DealtDamage => EventKind::Damaged,
            Self::DealtHealing => EventKind::Healed,
            Self::Killed => EventKind::Died,
        }
    }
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
