//! Compiled effects.

use alloc::boxed::Box;
use core::ops::BitOr;

use super::{Actions, Bindings, Hears, Intercept, InterceptKind, Plain, Relation, Trigger};
use crate::formula::Formula;
use crate::num::Num;
use crate::vocabulary::{
    AbilityId, AttributeId, DamageId, EffectId, NEVER, Name, Operation, TagId, Tick,
};

#[derive(Debug)]
pub(crate) struct Effect {
    /// [`Traits::of`] this effect.
    pub traits: Traits,
    /// [`Plain::of`] this effect.
    pub plain: Option<Plain>,
    pub duration: Duration,
    pub period: Option<Period>,
    pub lets: Bindings,
    /// Stably sorted by priority.
    pub modifiers: Box<[Modifier]>,
    /// How many of `modifiers` and the period's modifiers are [`Magnitude::Captured`].
    pub captures: usize,
    pub tags: Box<[TagId]>,
    pub grants_tags: Box<[TagId]>,
    pub grants_abilities: Box<[AbilityId]>,
    pub gate: Gate,
    pub immune_to: Box<[TagId]>,
    pub active_when: Option<Formula>,
    pub absorb: Option<Absorb>,
    pub aura: Option<Aura>,
    pub triggers: Box<[Trigger]>,
    pub intercepts: Box<[Intercept]>,
    pub persists: bool,
    pub stacking: Option<Stacking>,
    pub on_apply: Actions,
    pub on_expire: Actions,
    pub on_end: Actions,
    pub cues: Cues,
}

impl Effect {
    pub(crate) fn is_instant(&self) -> bool {
        matches!(self.duration, Duration::Instant)
    }

    #[inline]
    pub(crate) fn constant_duration_ticks(&self) -> Option<Tick> {
        match &self.duration {
            Duration::Timed(formula) => formula.constant().map(|ticks| ticks.ticks().max(1)),
            Duration::Instant | Duration::Infinite => Some(NEVER),
        }
    }

    #[inline]
    pub(crate) fn constant_period_ticks(&self) -> Option<Tick> {
        let Some(period) = &self.period else { return Some(NEVER) };
        period.ticks.constant().map(|ticks| ticks.ticks().max(1))
    }

    #[inline]
    pub(crate) fn period_modifiers(&self) -> &[Modifier] {
        self.period.as_ref().map_or(&[], |period| &period.modifiers)
    }
}

#[derive(Debug)]
pub(crate) enum Duration {
    Instant,
    Timed(Formula),
    Infinite,
}

#[derive(Debug)]
pub(crate) struct Period {
    pub ticks: Formula,
    pub on_apply: bool,
    /// Stably sorted by priority.
    pub modifiers: Box<[Modifier]>,
    pub actions: Actions,
}

#[derive(Debug)]
pub(crate) struct Modifier {
    pub attribute: AttributeId,
    pub operation: Operation,
    pub priority: i32,
    pub magnitude: Magnitude,
}

#[derive(Debug)]
pub(crate) enum Magnitude {
    Constant(Num),
    /// An instance keeps its value in `slot`. Slots count from 0 through the effect's `modifiers`
    /// and then its period's, in their sorted order.
    Captured {
        formula: Formula,
        slot: usize,
        live: bool,
    },
}

/// `requires`, `blocked_by` and `when`.
#[derive(Debug, Default)]
pub(crate) struct Gate {
    pub requires: Box<[TagId]>,
    pub blocked_by: Box<[TagId]>,
    pub when: Option<Formula>,
}

#[derive(Debug)]
pub(crate) struct Absorb {
    pub amount: Formula,
    /// Empty for all damage, typed or not.
    pub types: Box<[DamageId]>,
}

#[derive(Debug)]
pub(crate) struct Aura {
    /// Infinite.
    pub effect: EffectId,
    /// Without one it covers the world.
    pub radius: Option<Formula>,
    pub relation: Relation,
    pub when: Option<Formula>,
}

#[derive(Debug)]
pub(crate) struct Stacking {
    pub by_source: bool,
    pub max: Formula,
    pub refresh: Refresh,
    pub reset_period: bool,
    pub expire: Expire,
    pub on_full: Actions,
}

#[derive(Debug)]
pub(crate) enum Refresh {
    Reset,
    Keep,
    Extend { max_duration: Option<Formula> },
    Longer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Expire {
    All,
    One,
}

#[derive(Debug, Default)]
pub(crate) struct Cues {
    pub applied: Box<[Name]>,
    pub period: Box<[Name]>,
    pub active: Box<[Name]>,
    pub ended: Box<[Name]>,
}

/// A mask of what an effect, or all the effects on an entity, listen for and take part in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Traits(u64);

impl Traits {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const SHIELD: Self = Self(1 << 48);
    pub(crate) const IMMUNITY: Self = Self(1 << 49);
    pub(crate) const GRANTS_ABILITIES: Self = Self(1 << 50);
    pub(crate) const AURA: Self = Self(1 << 51);
    pub(crate) const ACTIVE_CUES: Self = Self(1 << 52);
    /// It has an `active_when` or a held `live` magnitude.
    pub(crate) const WATCHES: Self = Self(1 << 53);
    /// What it watches can change with no write to its carrier or source.
    pub(crate) const RESTLESS: Self = Self(1 << 54);
    /// It has an intercept that runs actions or redirects.
    pub(crate) const REACTS: Self = Self(1 << 55);

    pub(crate) const fn hearing(hears: Hears) -> Self {
        Self(match hears {
            Hears::Own(kind) => 1 << kind as u32,
            Hears::DealtDamage => 1 << 32,
            Hears::DealtHealing => 1 << 33,
            Hears::Killed => 1 << 34,
        })
    }

    pub(crate) const fn intercepting(kind: InterceptKind) -> Self {
        Self(1 << (40 + kind as u32))
    }

    pub(crate) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn of_intercepts(intercepts: &[Intercept]) -> Self {
        intercepts.iter().fold(Self::NONE, |traits, intercept| {
            let reacts = !intercept.actions.is_empty() || intercept.redirect.is_some();
            traits | Self::intercepting(intercept.on) | Self::REACTS.only_if(reacts)
        })
    }

    /// Reads every field of `effect` but `traits`.
    pub(crate) fn of(effect: &Effect) -> Self {
        let live = effect.modifiers.iter().filter_map(|modifier| match &modifier.magnitude {
            Magnitude::Captured { formula, live: true, .. } => Some(formula),
            _ => None,
        });
        let mut watched = effect.active_when.iter().chain(live);
        let heard = effect.triggers.iter().map(|trigger| Self::hearing(trigger.on));
        heard.fold(Self::of_intercepts(&effect.intercepts), Self::bitor)
            | Self::SHIELD.only_if(effect.absorb.is_some())
            | Self::IMMUNITY.only_if(!effect.immune_to.is_empty())
            | Self::GRANTS_ABILITIES.only_if(!effect.grants_abilities.is_empty())
            | Self::AURA.only_if(effect.aura.is_some())
            | Self::ACTIVE_CUES.only_if(!effect.cues.active.is_empty())
            | Self::WATCHES.only_if(watched.clone().next().is_some())
            | Self::RESTLESS.only_if(watched.any(Formula::is_restless))
    }

    const fn only_if(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }
}

impl BitOr for Traits {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
