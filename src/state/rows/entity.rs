//! Who an entity is, and the small things that it owns.

use core::num::NonZeroU32;

use crate::codec::record;
use crate::num::{Num, Point};
use crate::vocabulary::{Entity, NEVER, Player, Team, Tick, UnitId};

record! {
    /// The row that every entity has.
    #[derive(Copy)]
    pub(crate) struct Identity {
        1 => stamp: NonZeroU32,
        2 => team: Team,
        3 => player: Option<Player>,
        4 => dead: bool,
    }
}

record! {
    /// Of an entity that was spawned as a unit.
    #[derive(Copy)]
    pub(crate) struct Birth {
        1 => unit: Option<UnitId>,
        2 => summoner: Option<Entity>,
        3 => expires: Tick = NEVER,
    }
}

record! {
    /// Never 0.
    pub(crate) struct UserData {
        1 => data: u64,
    }
}

record! {
    /// Of an entity whose unit has a bot.
    #[derive(Copy)]
    pub(crate) struct BotState {
        1 => home: Option<Point>,
        2 => driving: bool,
    }
}

record! {
    pub(crate) struct LooseTag {}
}

record! {
    /// What the game holds back under one key. Always above 0.
    pub(crate) struct Reservation {
        1 => amount: Num,
    }
}

record! {
    /// The `min_interval` of one of the game's intercepts, on one entity.
    pub(crate) struct InterceptCooldown {
        1 => until: Tick,
    }
}

record! {
    /// Whose an entity was when it despawned, for what it left behind.
    #[derive(Copy)]
    pub(crate) struct Departed {
        1 => team: Team,
        2 => player: Option<Player>,
    }
}

record! {
    /// Whom an entity remembers under one name.
    pub(crate) struct Link {
        1 => to: Entity,
    }
}

record! {
    /// Only in rules that track `age`. Never 0.
    pub(crate) struct SpawnTick {
        1 => tick: Tick,
    }
}
