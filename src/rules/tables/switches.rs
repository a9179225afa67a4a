//! The one place where an edition and a simulation version become behaviour.
//!
//! Everything else reads a named switch, and never a number.

/// The version of the simulation's results. It goes up when a correction makes the same rules and
/// commands give other results, so peers must agree on it.
pub const SIMULATION_VERSION: u32 = 2;

pub(crate) const LATEST_EDITION: u32 = 2;

/// Corrections. They are off only while a replay from before them is played.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Corrections {
    /// A pursuer uses what is left of its stride once its quarry has moved.
    pub pursuers_catch_up: bool,
    /// A unit's push of itself ends with its death.
    pub death_ends_leaps: bool,
    /// Nothing is clamped while an instance passes from one aura to another.
    pub unclamped_aura_handover: bool,
    /// A redirect takes no credit for `on_complete` or `on_interrupt`.
    pub caster_credited_for_ending: bool,
    /// `game.limits.candidates` holds.
    pub candidates_limited: bool,
    /// A move that ends gives `arrived` or `stuck`.
    pub moves_report_ending: bool,
}

impl Corrections {
    pub(crate) const CURRENT: Self = Self::of_version(SIMULATION_VERSION);

    pub(crate) const fn of_version(version: u32) -> Self {
        let since_2 = version >= 2;
        Self {
            pursuers_catch_up: since_2,
            death_ends_leaps: since_2,
            unclamped_aura_handover: since_2,
            caster_credited_for_ending: since_2,
            candidates_limited: since_2,
            moves_report_ending: since_2,
        }
    }
}

/// What `game.edition` chooses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Edition {
    /// Cooldowns and periods keep their fractions of a tick.
    pub fractional_times: bool,
    /// A kept order waits through every refusal that is about its caster.
    pub kept_orders_wait: bool,
    /// Concurrent casts and walks leave the waiting orders that they do not conflict with.
    pub orders_coexist: bool,
    /// A waiting order that is dropped gives `refused`.
    pub dropped_orders_reported: bool,
    /// A channel checks its targets before each pulse.
    pub channels_recheck: bool,
    /// An entity's team outlasts it, for what it left behind.
    pub teams_outlast_despawn: bool,
    /// A homing projectile with `pierce` left flies on past its target.
    pub homing_pierces: bool,
    /// A handle's stamp covers the player and the team.
    pub stamps_cover_owner: bool,
    /// `charges()` is 0 for a unit that lacks the ability.
    pub charges_need_grant: bool,
    /// A cost must leave some life.
    pub costs_never_kill: bool,
    /// Gaining immunity ends what an aura holds.
    pub immunity_ends_auras: bool,
    /// Teams take turns in an order that is drawn anew on each tick.
    pub teams_take_turns: bool,
    /// Decimals count as the decimals that they are, and formulas work in a wider range.
    pub decimal_arithmetic: bool,
    /// A walk goes round walls.
    pub walks_find_ways: bool,
    /// A bot works out an ability's range with its `let`.
    pub bots_read_params: bool,
    /// Mixed units, and an action that can have no recipient, do not load.
    pub mistakes_are_errors: bool,
}

impl Edition {
    pub(crate) const fn numbered(edition: u32) -> Self {
        let since_2 = edition >= 2;
        Self {
            fractional_times: since_2,
            kept_orders_wait: since_2,
            orders_coexist: since_2,
            dropped_orders_reported: since_2,
            channels_recheck: since_2,
            teams_outlast_despawn: since_2,
            homing_pierces: since_2,
            stamps_cover_owner: since_2,
            charges_need_grant: since_2,
            costs_never_kill: since_2,
            immunity_ends_auras: since_2,
            teams_take_turns: since_2,
            decimal_arithmetic: since_2,
            walks_find_ways: since_2,
            bots_read_params: since_2,
            mistakes_are_errors: since_2,
        }
    }
}
