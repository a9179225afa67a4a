//! Compiled effects.

use alloc::boxed::Box;

use super::{
    Actions, Bindings, EffectMask, Expire, Filter, Intercept, Modifier, Plain, Relation, Trigger,
};
use crate::formula::Formula;
use crate::vocabulary::{AbilityId, DamageId, EffectId, NEVER, Name, TagId, Tick, TimeSpan};

#[derive(Debug)]
pub(crate) struct Effect {
    /// [`EffectMask::of`] this effect.
    pub mask: EffectMask,
    /// [`Plain::of`] this effect.
    pub plain: Option<Plain>,
    pub duration: Duration,
    pub period: Option<Period>,
    pub lets: Bindings,
    pub vars: Bindings,
    /// Whether a trigger or an intercept has `uses`.
    pub has_uses: bool,
    /// Stably sorted by priority, unless one is captured.
    pub modifiers: Box<[Modifier]>,
    /// How many slots `modifiers` and the period's modifiers capture.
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
    pub(crate) fn filters(&self) -> impl Iterator<Item = &Filter> + Clone {
        let of_triggers = self.triggers.iter().map(|it| &it.filter);
        of_triggers.chain(self.intercepts.iter().map(|it| &it.filter))
    }

    /// The fraction of its last tick can show only in what repeats.
    #[inline]
    pub(crate) fn keeps_fractions(&self) -> bool {
        self.period.is_some() || self.sheds_stacks()
    }

    /// Whether its actions have to be able to find their own instance.
    pub(crate) fn has_memory(&self) -> bool {
        self.has_uses || !self.vars.is_empty()
    }

    #[inline]
    pub(crate) fn sheds_stacks(&self) -> bool {
        self.stacking.as_ref().is_some_and(|it| it.expire == Expire::One)
    }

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
        period.constant.map(|span| span.ticks)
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
    /// What `ticks` comes to, if it is constant.
    pub constant: Option<TimeSpan>,
    pub on_apply: bool,
    pub partial: bool,
    /// Stably sorted by priority, unless one is captured.
    pub modifiers: Box<[Modifier]>,
    pub actions: Actions,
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
    /// An instance captures it, unless it is constant.
    pub priority: Formula,
}

#[derive(Debug)]
pub(crate) struct Aura {
    /// Infinite.
    pub effect: EffectId,
    /// Without one it covers the world.
    pub radius: Option<Formula>,
    pub relation: Relation,
    pub when: Option<Formula>,
    pub priority: Formula,
    /// Each carrier holds an instance of its own, as its source.
    pub by_source: bool,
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

#[derive(Debug, Default)]
pub(crate) struct Cues {
    pub applied: Box<[Name]>,
    pub period: Box<[Name]>,
    pub active: Box<[Name]>,
    pub ended: Box<[Name]>,
}

impl Aura {
    pub(crate) fn formulas(&self) -> impl Iterator<Item = &Formula> {
        self.radius.iter().chain(&self.when).chain([&self.priority])
    }
}
