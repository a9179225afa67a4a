//! Abilities on a unit: its grants, its cooldowns, its cast and its waiting order.

use alloc::vec::Vec;

use super::Walk;
use crate::codec::{InlineList, Shared, record, variants};
use crate::command::{ActionRef, Activation, Aim, Intent, Lineage};
use crate::def::CastStage;
use crate::num::{Num, Point};
use crate::vocabulary::{AbilityId, AttributeId, Entity, NEVER, Player, Tick};

record! {
    pub(crate) struct Grant {
        1 => level: Num = Num::ONE,
    }
}

record! {
    /// An ability with charges missing, or a shared key that is running.
    pub(crate) struct Cooldown {
        /// When the charge now coming back is ready.
        1 => ready: Tick,
        2 => total_ticks: Tick,
        3 => spent: u32 = 1,
        /// The last cast's, for working out the next charge's length.
        4 => lineage: Shared<Lineage>,
        /// How long before `ready` its exact moment is.
        5 => early: Num,
        /// With `cooldown_counts`, the signals that are left. `ready` is then never.
        6 => counts_left: u32,
    }
}

record! {
    pub(crate) struct Cast {
        /// 0 for an instant cast, which is never stored.
        1 => serial: u64,
        2 => ability: AbilityId,
        3 => lineage: Shared<Lineage>,
        4 => aim: Aim,
        /// Who gets the credit for the target at a position, where it was redirected.
        5 => credits: Vec<(u32, Entity)>,
        6 => started: Tick,
        /// Reserved until it commits, and paid from then on.
        7 => costs: Costs,
        8 => committed: bool,
        9 => stage: Stage,
        /// The carriers of the instances that end with it.
        10 => carriers: InlineList<Entity, 2>,
        /// Who pays the `direct` costs, unless that is the caster.
        11 => payer: Option<Entity>,
    }
}

record! {
    #[derive(Copy)]
    pub(crate) struct Cost {
        1 => attribute: AttributeId,
        /// From `cost`.
        2 => direct: Num,
        /// From `cost_effect`.
        3 => by_effect: Num,
    }
}

pub(crate) type Costs = InlineList<Cost, 2>;
pub(crate) type Deliveries = InlineList<Delivery, 2>;

impl Cost {
    pub(crate) fn total(self) -> Num {
        self.direct + self.by_effect
    }
}

variants! {
    pub(crate) enum Stage {
        1 => Winding { 1 => releases: Tick },
        2 => Holding { 1 => earliest: Tick, 2 => releases: Tick = NEVER },
        3 => Released {
            /// In order of time, and then as listed.
            1 => deliveries: Deliveries,
            2 => next_pulse: Tick = NEVER,
            3 => pulse_ticks: Tick,
            /// 0 if it has no channel.
            4 => channel_ends: Tick,
            5 => completes: Tick,
            /// How far the exact period, next pulse and end fall short of their whole ticks.
            6 => period_early: Num,
            7 => pulse_early: Num,
            8 => end_early: Num,
        },
    }
}

record! {
    /// One of `on_release`'s actions, or one repeat of it, that is delayed.
    pub(crate) struct Delivery {
        1 => due: Tick,
        2 => action: ActionRef,
        /// The number of the repeat and how many there are, if the action repeats.
        3 => repeat: Option<(u32, u32)>,
    }
}

impl Cast {
    /// The stage that it is in, once what was due on the tick `now` is done.
    pub(crate) fn stage_on(&self, now: Tick) -> CastStage {
        match &self.stage {
            Stage::Winding { .. } | Stage::Holding { .. } => CastStage::Windup,
            Stage::Released { deliveries, channel_ends, .. }
                if !deliveries.is_empty() || *channel_ends > now =>
            {
                CastStage::Channel
            }
            Stage::Released { .. } => CastStage::Recovery,
        }
    }

    /// The next tick on which it does something by itself.
    pub(crate) fn due(&self) -> Tick {
        match &self.stage {
            Stage::Winding { releases } | Stage::Holding { releases, .. } => *releases,
            Stage::Released { deliveries, next_pulse, completes, .. } => {
                deliveries.first().map_or(NEVER, |next| next.due).min(*next_pulse).min(*completes)
            }
        }
    }
}

record! {
    /// An activation that is buffered, kept, or walking into range.
    pub(crate) struct WaitingOrder {
        1 => activation: Activation,
        2 => request: Option<u32>,
        3 => sender: Sender,
        /// When it was given, from which the input buffer counts.
        4 => since: Tick,
        /// The serial of the instance whose intercept it is waiting out, or 0 for one of the game's.
        5 => blocker: Option<u32>,
        /// It waits only for its caster to face the target.
        6 => turning: bool,
    }
}

impl WaitingOrder {
    pub(crate) fn new(
        activation: Activation,
        request: Option<u32>,
        sender: Sender,
        since: Tick,
    ) -> Self {
        Self { activation, request, sender, since, blocker: None, turning: false }
    }
}

record! {
    /// Orders that wait for the unit's earlier ones, oldest first. There is at least one.
    pub(crate) struct OrderQueue {
        1 => orders: Vec<QueuedOrder>,
    }
}

record! {
    pub(crate) struct QueuedOrder {
        1 => intent: Intent,
        2 => request: Option<u32>,
        3 => sender: Sender,
        4 => paid: Option<Payment>,
    }
}

impl QueuedOrder {
    pub(crate) fn new(intent: Intent, request: Option<u32>, sender: Sender) -> Self {
        Self { intent, request, sender, paid: None }
    }
}

record! {
    /// What an order paid as it joined the queue. The fields are as in a cast.
    pub(crate) struct Payment {
        1 => costs: Costs,
        2 => payer: Option<Entity>,
    }
}

record! {
    /// An order to cancel, walk or steer that waits for a cast's lock to end.
    pub(crate) struct LockedOrder {
        1 => order: QueuedOrder,
    }
}

record! {
    /// The latest time that a unit released one ability. Only in rules that track `last_of`.
    pub(crate) struct LastRelease {
        /// Higher than that of the unit's earlier ones.
        1 => number: u64,
        2 => level: Num = Num::ONE,
    }
}

record! {
    /// What a `move` with `engage` fights with.
    pub(crate) struct AttackMove {
        1 => ability: AbilityId,
        2 => sight: Option<Num>,
        3 => sender: Sender,
        /// The move itself, while the unit fights.
        4 => paused: Option<Walk>,
        5 => detour: Detour = Detour::Allowed,
    }
}

variants! {
    /// Whether an attack-move goes round walls to an enemy.
    #[derive(Copy)]
    pub(crate) enum Detour {
        1 => Allowed,
        2 => UnderWay {
            /// Where the enemy was as it set off.
            1 => seen_at: Point,
            /// The shortest that the rest of the way has been.
            2 => least: Num,
            /// For how long it has got no nearer than that.
            3 => stalled: Tick,
        },
        /// The last got nowhere, so for now it heeds only those in the open.
        3 => Barred { 1 => ticks_left: Tick },
    }
}

record! {
    /// Activations that wait beside the unit's [`WaitingOrder`], oldest first. There is at least
    /// one, none approaches, and no two are of one ability.
    pub(crate) struct SideOrders {
        1 => orders: Vec<WaitingOrder>,
    }
}

variants! {
    #[derive(Copy)]
    pub(crate) enum Sender {
        /// The host, or the unit's bot.
        1 => Host,
        2 => Player { 1 => player: Player },
        3 => Action,
    }
}
