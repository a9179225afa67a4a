//! Compiled abilities.

use alloc::boxed::Box;

use super::{Actions, Bindings, Gate, Relation, TargetKind};
use crate::formula::Formula;
use crate::vocabulary::{AttributeId, CooldownId, EffectId, TagId};

#[derive(Debug)]
pub(crate) struct Ability {
    pub tags: Box<[TagId]>,
    pub gate: Gate,
    pub lets: Bindings,
    /// By attribute, none of them derived.
    pub cost: Box<[(AttributeId, Formula)]>,
    pub cooldown: Option<Formula>,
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
    pub passive: Box<[EffectId]>,
    pub target: Targeting,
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
    Start { refund: Option<Formula> },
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
