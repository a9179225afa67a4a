//! What the simulation must look for on an entity, as a mask.

use core::ops::BitOr;

use super::{Aura, Effect, Intercept, InterceptKind, Magnitude, TriggerEvent};
use crate::formula::Formula;
use crate::vocabulary::EventKind;

/// A mask of what an effect, or all the effects on an entity, listen for and take part in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct EffectMask(u64);

const _: () = assert!(EventKind::ALL.len() <= 32 && (InterceptKind::Struck as u32) < 20);

impl EffectMask {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const SHIELD: Self = Self(1 << 55);
    pub(crate) const IMMUNITY: Self = Self(1 << 56);
    pub(crate) const GRANTS_ABILITIES: Self = Self(1 << 57);
    pub(crate) const AURA: Self = Self(1 << 58);
    pub(crate) const ACTIVE_CUES: Self = Self(1 << 59);
    /// It has an `active_when` or a held `live` magnitude.
    pub(crate) const WATCHES: Self = Self(1 << 60);
    /// What it watches can change with no write to its carrier or source.
    pub(crate) const VOLATILE: Self = Self(1 << 61);
    /// It has an intercept that runs actions, redirects or is used up.
    pub(crate) const REACTS: Self = Self(1 << 62);

    /// It has an aura whose formulas can change with no write to the entities in their roles.
    pub(crate) const VOLATILE_AURA: Self = Self(1 << 63);

    pub(crate) const fn hearing(hears: TriggerEvent) -> Self {
        Self(match hears {
            TriggerEvent::Own(kind) => 1 << kind as u32,
            TriggerEvent::DealtDamage => 1 << 32,
            TriggerEvent::DealtHealing => 1 << 33,
            TriggerEvent::Killed => 1 << 34,
        })
    }

    pub(crate) const fn intercepting(kind: InterceptKind) -> Self {
        Self(1 << (35 + kind as u32))
    }

    pub(crate) const fn with(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline]
    pub(crate) const fn overlaps(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn of_intercepts(intercepts: &[Intercept]) -> Self {
        intercepts.iter().fold(Self::NONE, |mask, intercept| {
            let reacts = !intercept.actions.is_empty()
                || intercept.redirect.is_some()
                || intercept.filter.uses.is_some();
            mask | Self::intercepting(intercept.on) | Self::REACTS.only_if(reacts)
        })
    }

    /// Reads every field of `effect` but `mask`.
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
            | Self::VOLATILE_AURA
                .only_if(effect.aura.iter().flat_map(Aura::formulas).any(Formula::is_volatile))
            | Self::ACTIVE_CUES.only_if(!effect.cues.active.is_empty())
            | Self::WATCHES.only_if(watched.clone().next().is_some())
            | Self::VOLATILE.only_if(watched.any(Formula::is_volatile))
    }

    const fn only_if(self, holds: bool) -> Self {
        if holds { self } else { Self::NONE }
    }
}

impl BitOr for EffectMask {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        self.with(other)
    }
}
