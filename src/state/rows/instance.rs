//! An effect that lasts, on its carrier.

use super::Memory;
use crate::codec::{Blank, InlineList, Shared, record, variants};
use crate::command::{Lineage, Origin};
use crate::num::Num;
use crate::rules::tables::{Absorb, Effect, Magnitude, Modifier};
use crate::vocabulary::{AbilityId, EffectId, Entity, ListenerId, NEVER, Tick, TimeSpan};

record! {
    /// Most of a world's memory is these, so all that is rare is in `extras`.
    pub(crate) struct Instance {
        1 => carrier: u32,
        /// Its place in the carrier's FIFO order, from 1.
        2 => serial: u32,
        3 => effect: EffectId,
        4 => source: Option<Entity>,
        5 => ability: Option<AbilityId>,
        6 => stacks: u16 = 1,
        7 => ends: Tick = NEVER,
        /// The next landing, even if that is after `ends`: a refresh keeps the rhythm.
        8 => lands: Tick = NEVER,
        9 => flags: u8,
        /// The magnitude captured in slot 0.
        10 => magnitude: Num,
        11 => extras: Shared<InstanceExtras>,
    }
}

/// The bits of an instance's `flags`.
pub(crate) struct Flags;

impl Flags {
    /// Its `active_when` is false.
    pub(crate) const INACTIVE: u8 = 1;
    /// It is a starting effect.
    pub(crate) const STARTING: u8 = 2;
    /// It was held at its carrier's death, and ends when the queue is next empty. Never set
    /// between ticks.
    pub(crate) const ENDS_WITH_DEATH: u8 = 4;
}

record! {
    pub(crate) struct InstanceExtras {
        1 => lineage: Shared<Lineage>,
        /// The magnitudes captured in slot 1 and on.
        2 => magnitudes: InlineList<Num, 3>,
        /// As captured, unless that is the effect's own constant.
        3 => duration: Option<Tick>,
        4 => period: Option<Tick>,
        /// What its shield has left.
        5 => shield: Num,
        6 => holder: Option<Holder>,
        /// The world's serial when it was applied, if it has an aura: the oldest aura wins.
        7 => age: u64,
        /// When each trigger or intercept with a `min_interval` may next fire.
        8 => intervals: InlineList<(ListenerId, Tick), 2>,
        /// How far the exact captured period, next landing and end fall short of their whole
        /// ticks. Only an effect that lands or sheds stacks keeps them.
        9 => period_early: Num,
        10 => landing_early: Num,
        11 => end_early: Num,
        /// As captured, unless it is constant.
        12 => shield_priority: Num,
        /// Likewise of the duration, for an effect that sheds stacks.
        13 => duration_early: Num,
        14 => memory: Shared<Memory>,
    }
}

variants! {
    /// What keeps an instance in being. It ends when its holder does.
    #[derive(Copy)]
    pub(crate) enum Holder {
        1 => Passive { 1 => ability: AbilityId },
        2 => Aura { 1 => age: u64 },
        3 => Cast { 1 => serial: u64 },
    }
}

impl Blank for InstanceExtras {
    #[inline]
    fn blank() -> &'static Self {
        static BLANK: InstanceExtras = InstanceExtras {
            lineage: Shared::BLANK,
            magnitudes: InlineList::new_const(),
            duration: None,
            period: None,
            shield: Num::ZERO,
            holder: None,
            age: 0,
            intervals: InlineList::new_const(),
            period_early: Num::ZERO,
            landing_early: Num::ZERO,
            end_early: Num::ZERO,
            shield_priority: Num::ZERO,
            duration_early: Num::ZERO,
            memory: Shared::BLANK,
        };
        &BLANK
    }
}

impl Instance {
    /// The numbers of the fields `ends` and `lands`.
    pub(crate) const ENDS: u64 = 7;
    pub(crate) const LANDS: u64 = 8;

    /// One stack, from nobody, that has captured nothing.
    #[inline]
    pub(crate) fn new(carrier: u32, serial: u32, effect: EffectId, ends: Tick) -> Self {
        Self {
            carrier,
            serial,
            effect,
            source: None,
            ability: None,
            stacks: 1,
            ends,
            lands: NEVER,
            flags: 0,
            magnitude: Num::ZERO,
            extras: Shared::BLANK,
        }
    }

    #[inline(always)]
    pub(crate) fn credit(&mut self, source: Option<Entity>, origin: &Origin) {
        (self.source, self.ability) = (source, origin.ability);
        if self.extras.lineage != origin.lineage {
            self.extras.edit().lineage = origin.lineage.clone();
        }
    }

    #[inline]
    pub(crate) fn is_same_but_for_end(&self, other: &Self) -> bool {
        // Naming every field makes a new one a compile error here.
        let Self {
            carrier,
            serial,
            effect,
            source,
            ability,
            stacks,
            ends: _,
            lands,
            flags,
            magnitude,
            ref extras,
        } = *self;
        (stacks, magnitude, lands, flags)
            == (other.stacks, other.magnitude, other.lands, other.flags)
            && (source, ability) == (other.source, other.ability)
            && (carrier, serial, effect) == (other.carrier, other.serial, other.effect)
            && *extras == other.extras
    }

    /// Sorts in entity order, and then oldest first.
    #[inline]
    pub(crate) fn order(&self) -> u64 {
        u64::from(self.carrier) << 32 | u64::from(self.serial)
    }

    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        self.flags & Flags::INACTIVE == 0
    }

    pub(crate) fn set_flag(&mut self, flag: u8, on: bool) {
        self.flags = if on { self.flags | flag } else { self.flags & !flag };
    }

    #[inline]
    pub(crate) fn is_held_by_aura(&self) -> bool {
        matches!(self.extras.holder, Some(Holder::Aura { .. }))
    }

    /// Whether a passive or an aura holds it, so that it neither stacks nor can be removed.
    pub(crate) fn is_maintained(&self) -> bool {
        matches!(self.extras.holder, Some(Holder::Passive { .. } | Holder::Aura { .. }))
    }

    /// Whether running out only takes one of its stacks.
    pub(crate) fn outlasts_expiry(&self, effect: &Effect) -> bool {
        self.stacks > 1 && effect.sheds_stacks()
    }

    pub(crate) fn survives_death(&self, effect: &Effect) -> bool {
        effect.persists
            || self.flags & Flags::STARTING != 0
            || matches!(self.extras.holder, Some(Holder::Passive { .. }))
    }

    #[inline]
    pub(crate) fn origin(&self) -> Origin {
        Origin::new(self.ability, self.extras.lineage.clone())
    }

    /// The stored magnitude of one of its effect's modifiers.
    #[inline]
    pub(crate) fn magnitude_of(&self, modifier: &Modifier) -> Num {
        self.stored(&modifier.magnitude)
    }

    pub(crate) fn priority_of(&self, modifier: &Modifier) -> Num {
        self.stored(&modifier.priority).settled()
    }

    #[inline]
    pub(crate) fn stored(&self, number: &Magnitude) -> Num {
        match *number {
            Magnitude::Constant(value) => value,
            Magnitude::Captured { slot, .. } => self.captured(slot),
        }
    }

    #[inline]
    pub(crate) fn captured(&self, slot: usize) -> Num {
        match slot.checked_sub(1) {
            None => self.magnitude,
            Some(at) => self.extras.magnitudes.get(at).copied().unwrap_or_default(),
        }
    }

    #[inline]
    pub(crate) fn capture(&mut self, slot: usize, value: Num) {
        let Some(at) = slot.checked_sub(1) else {
            self.magnitude = value;
            return;
        };
        let magnitudes = &mut self.extras.edit().magnitudes;
        magnitudes.resize(magnitudes.len().max(slot), Num::ZERO);
        magnitudes[at] = value;
    }

    /// The captured duration, which is [`NEVER`] if it has no end.
    pub(crate) fn duration_ticks(&self, effect: &Effect) -> Tick {
        self.extras.duration.or(effect.constant_duration_ticks()).unwrap_or(NEVER)
    }

    #[inline]
    pub(crate) fn period(&self, effect: &Effect) -> TimeSpan {
        let captured =
            self.extras.period.map(|ticks| TimeSpan { ticks, early: self.extras.period_early });
        captured.or_else(|| effect.period.as_ref()?.constant).unwrap_or(TimeSpan::FOREVER)
    }

    /// Sets the next landing, `wait` after `now`.
    #[inline]
    pub(crate) fn land_after(&mut self, now: Tick, wait: TimeSpan) {
        self.lands = now.saturating_add(wait.ticks);
        if self.extras.landing_early != wait.early {
            self.extras.edit().landing_early = wait.early;
        }
    }

    /// Sets its end, `left` after `now`.
    #[inline]
    pub(crate) fn end_after(&mut self, now: Tick, left: TimeSpan) {
        self.ends = now.saturating_add(left.ticks);
        if self.extras.end_early != left.early {
            self.extras.edit().end_early = left.early;
        }
    }

    pub(crate) fn time_left(&self, now: Tick) -> TimeSpan {
        match self.ends {
            NEVER => TimeSpan::FOREVER,
            ends => TimeSpan { ticks: ends.saturating_sub(now), early: self.extras.end_early },
        }
    }

    pub(crate) fn shield_priority(&self, absorb: &Absorb) -> Num {
        absorb.priority.constant().map_or(self.extras.shield_priority, Num::settled)
    }

    #[inline]
    pub(crate) fn period_ticks(&self, effect: &Effect) -> Tick {
        self.period(effect).ticks
    }
}
