//! Compiled abilities.

use alloc::boxed::Box;

use super::{Actions, Bindings, Gate, Relation, TargetKind};
use crate::def::CastStage;
use crate::formula::{EntityRef, Formula};
use crate::vocabulary::{AttributeId, CooldownId, EffectId, Name, Reasons, TagId, Tick};

#[derive(Debug)]
pub(crate) struct Ability {
    pub tags: Box<[TagId]>,
    pub gate: Gate,
    pub lets: Bindings,
    /// By attribute, none of them derived.
    pub cost: Box<[(AttributeId, Formula)]>,
    pub paid_by: Option<EntityRef>,
    pub cooldown: Option<Formula>,
    /// The signal that `cooldown` is a count of, if it is no time.
    pub cooldown_counts: Option<Name>,
    /// Never draws.
    pub charges: Formula,
    /// By key.
    pub shared_cooldowns: Box<[(CooldownId, Formula)]>,
    /// Instant, of `add` modifiers, and it never draws.
    pub cost_effect: Option<EffectId>,
    /// It lasts, and grants tags.
    pub cooldown_effect: Option<EffectId>,
    pub delay: Delay,
    pub recovery: Option<Formula>,
    pub commit: Commit,
    pub channel: Option<Channel>,
    /// No windup, hold, channel, recovery or undetached `after` in `on_release`, other than a
    /// constant 0.
    pub instant: bool,
    pub on_start: Actions,
    pub on_release: Actions,
    pub on_complete: Actions,
    pub on_interrupt: Actions,
    pub stationary: bool,
    pub face_target: bool,
    pub interrupted_by: Box<[TagId]>,
    pub cancels: Box<[TagId]>,
    pub while_disabled: bool,
    /// Only if `instant`.
    pub concurrent: bool,
    pub locked: Box<[CastStage]>,
    pub buffer: Buffer,
    pub keeps_orders: bool,
    pub passive: Box<[EffectId]>,
    pub target: Targeting,
}

impl Ability {
    /// Whether using it leaves the unit's queue and attack-move alone.
    pub(crate) fn leaves_orders(&self) -> bool {
        self.concurrent || self.keeps_orders
    }
}

/// What comes between the start and the release.
#[derive(Debug)]
pub(crate) enum Delay {
    None,
    Windup(Formula),
    Hold { min: Option<Formula>, max: Option<Formula> },
}

#[derive(Debug)]
pub(crate) enum Commit {
    Start {
        refund: Option<Formula>,
        /// Whether an order that is queued pays as it joins the queue.
        prepays: bool,
    },
    Release,
}

#[derive(Debug)]
pub(crate) struct Channel {
    /// `None` for `"infinite"`: it runs until it is interrupted.
    pub duration: Option<Formula>,
    pub period: Option<Formula>,
    /// Whether entity targets are checked before each pulse.
    pub rechecks: bool,
    pub break_range: Option<Formula>,
    pub actions: Actions,
}

#[derive(Debug)]
pub(crate) struct Targeting {
    pub kind: TargetKind,
    pub relation: Relation,
    pub range: Option<Formula>,
    pub count: Formula,
    pub line_of_sight: bool,
    /// Only with a `range`.
    pub approach: bool,
    /// For a point, only `when`.
    pub gate: Gate,
    pub dead: bool,
    pub recheck: bool,
}

/// For how long a press waits, and through what.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Buffer {
    pub ticks: Tick,
    pub through: Reasons,
}
