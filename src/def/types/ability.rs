//! Abilities.

use alloc::collections::BTreeSet;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Action, ByName, Formula, Names, Relation, Role};
use crate::def::{choice, record};
use crate::vocabulary::Reason;

record! {
    /// Something that a unit can cast.
    pub struct Ability {
        /// Describe it, for `cancels` and filters.
        tags: Names,
        /// The caster must have all of these tags.
        requires: Names,
        /// The caster must have none of these tags.
        blocked_by: Names,
        /// Must hold on activation.
        when: Option<Formula>,
        /// Params, captured on activation before the cost is paid. They cannot see each other.
        lets as "let": ByName<Formula>,
        /// How much of each attribute it takes, all or nothing.
        cost: ByName<Formula>,
        /// Whose attributes the `cost` comes from. By default, the caster's.
        paid_by: Option<Role>,
        /// The time for one charge to come back.
        cooldown: Option<Formula>,
        /// Makes `cooldown` a count of this signal to the caster, such as one for each turn, and no time.
        cooldown_counts: Option<String>,
        /// How many uses it stores. Default 1.
        charges: Formula = 1.into(),
        /// It waits for each key, and starts it with this time. 0 only waits.
        shared_cooldowns: ByName<Formula>,
        /// An instant effect of `add` modifiers, applied on commit. It must be affordable.
        cost_effect: Option<String>,
        /// An effect applied on commit. The ability cools down while a tag that it grants is held.
        cooldown_effect: Option<String>,
        /// The time from the start to the release.
        windup: Formula,
        /// The time from the last delivery to completion.
        recovery: Formula,
        /// In place of a windup: it waits for a `release` order.
        hold: Option<Hold>,
        /// When it pays and starts its cooldowns. Default `start`.
        commit: Commit,
        /// The share of the cost, from 0 to 1, that an interruption returns. Default 0.
        refund: Formula,
        /// Keeps the cast running from its release on.
        channel: Option<Channel>,
        /// Actions for the start.
        on_start: Vec<Action>,
        /// Actions for the release. An `after` here keeps the cast running.
        on_release: Vec<Action>,
        /// Actions for each period of the channel.
        on_channel: Vec<Action>,
        /// Actions for when it runs to its end.
        on_complete: Vec<Action>,
        /// Actions for when it is cut short.
        on_interrupt: Vec<Action>,
        /// Starting it ends a walk, and a move order interrupts it. Default true.
        stationary: bool = true,
        /// The caster turns to its target. Default true.
        face_target: bool = true,
        /// Gaining one of these tags interrupts it.
        interrupted_by: Names,
        /// It may start during a cast that has one of these tags, and interrupts that.
        cancels: Names,
        /// It is usable under a tag of `game.disabled_by`.
        while_disabled: bool,
        /// It is usable during another cast. For instant abilities only.
        concurrent: bool,
        /// In these stages an order to cancel, walk or steer waits.
        locked: BTreeSet<CastStage>,
        /// How long a press that is too early waits, in place of `game.input_buffer`.
        buffer: Option<Buffer>,
        /// Using it displaces no kept, buffered or queued order.
        keeps_orders: bool,
        /// The asset groups that it needs. They never touch the simulation.
        asset_groups: Names,
        /// Effects held while the ability is.
        passive: Vec<String>,
        /// What it is aimed at. By default, the caster.
        target: Target,
    }

    /// How a press that cannot start yet waits.
    pub struct Buffer {
        /// For how long. A constant.
        time: Formula where required,
        /// The reasons that it waits out. By default, `casting` and `cooling_down`.
        through: BTreeSet<Reason> = [Reason::Casting, Reason::CoolingDown].into(),
    }

    /// A wait for a `release` order.
    pub struct Hold {
        /// It releases no sooner than this.
        min: Formula,
        /// It releases by itself after this.
        max: Option<Formula>,
    }

    /// The part of a cast that follows its release.
    pub struct Channel {
        /// A time, or `"infinite"` to run until it is interrupted.
        duration: Formula where required,
        /// The time between runs of `on_channel`.
        period: Option<Formula>,
        /// A target further away than this is dropped before a pulse. By default, the target's `range`.
        break_range: Option<Formula>,
    }

    /// What an ability is aimed at.
    pub struct Target {
        /// The caster, entities or a point. Default `self`.
        kind: TargetKind,
        /// Who is a valid target. Default `any`.
        relation: Relation,
        /// The furthest that a target may be.
        range: Option<Formula>,
        /// The most targets. Default 1.
        count: Formula = 1.into(),
        /// No wall may hide the target.
        line_of_sight: bool,
        /// A caster out of range walks closer first.
        approach: bool,
        /// The target must have all of these tags.
        requires: Names,
        /// The target must have none of these tags.
        blocked_by: Names,
        /// Must hold for each target.
        when: Option<Formula>,
        /// Only the dead are valid.
        dead: bool,
        /// Targets are checked again on release, for all but range. Default true.
        recheck: bool = true,
    }
}

choice! {
    /// When a cast pays and starts its cooldowns.
    pub enum Commit {
        /// On starting.
        Start = "start",
        /// On release. Until then the cost is only reserved.
        Release = "release",
        /// On starting, but an order that is queued pays its `cost` as it joins the queue.
        Queue = "queue",
    }

    /// A part of a cast.
    pub enum CastStage {
        /// Until its release. It covers a hold.
        Windup = "windup",
        /// Its channel and its deliveries.
        Channel = "channel",
        /// From its last delivery on.
        Recovery = "recovery",
    }

    /// What sort of thing an ability is aimed at.
    pub enum TargetKind {
        /// `"self"`: the caster.
        Caster = "self",
        /// One entity or more.
        Entity = "entity",
        /// A point.
        Point = "point",
    }
}
