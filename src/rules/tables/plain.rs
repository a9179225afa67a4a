//! The effects and bounds that do so little that the simulation has a short cut for them.

use super::{Effect, EffectMask, Magnitude, Modifier};
use crate::formula::{Formula, Read};
use crate::num::Num;
use crate::vocabulary::{AttributeId, Operation, Tick};

#[derive(Clone, Copy, Debug)]
pub(crate) enum Plain {
    /// From application to ending it holds one constant modifier, and does nothing else.
    Held { attribute: AttributeId, operation: Operation, magnitude: Num, duration_ticks: Tick },
    /// A landing is one change that is not `live`, and nothing else. The period is whole ticks.
    Periodic { period_ticks: Tick },
}

impl Plain {
    /// Reads every field of `effect` but `plain`.
    pub(crate) fn of(effect: &Effect) -> Option<Self> {
        // Naming every field makes a new one a compile error here, until it is thought about.
        let Effect {
            mask,
            period,
            lets,
            vars,
            modifiers,
            grants_tags,
            gate,
            stacking,
            on_apply,
            on_expire,
            on_end,
            cues,
            // These either show in `mask`, or make no difference.
            plain: _,
            has_uses: _,
            duration: _,
            captures: _,
            tags: _,
            grants_abilities: _,
            immune_to: _,
            active_when: _,
            absorb: _,
            aura: _,
            triggers: _,
            intercepts: _,
            persists: _,
        } = effect;
        if let Some(period) = period {
            let [modifier] = &*period.modifiers else { return None };
            let live = matches!(modifier.magnitude, Magnitude::Captured { live: true, .. });
            let bare = !live && period.actions.is_empty() && cues.period.is_empty();
            let whole = period.constant.filter(|span| span.early == Num::ZERO)?;
            return bare.then_some(Self::Periodic { period_ticks: whole.ticks });
        }
        let &[
            Modifier {
                attribute,
                operation,
                magnitude: Magnitude::Constant(magnitude),
                priority: Magnitude::Constant(_),
            },
        ] = &**modifiers
        else {
            return None;
        };
        let bare = *mask == EffectMask::NONE
            && lets.is_empty()
            && vars.is_empty()
            && stacking.is_none()
            && gate.when.is_none()
            && [grants_tags, &gate.requires, &gate.blocked_by].iter().all(|tags| tags.is_empty())
            && [on_apply, on_expire, on_end].iter().all(|actions| actions.is_empty())
            && [&cues.applied, &cues.ended].iter().all(|cues| cues.is_empty());
        let duration_ticks = effect.constant_duration_ticks().filter(|_| !effect.is_instant())?;
        bare.then_some(Self::Held { attribute, operation, magnitude, duration_ticks })
    }
}

/// The usual bounds, which need no formula evaluated. The numbers are settled.
#[derive(Clone, Copy, Debug)]
pub(crate) enum PlainBounds {
    Constants { min: Num, max: Num },
    UpToAttribute { min: Num, max: AttributeId },
}

impl PlainBounds {
    pub(crate) fn of(min: Option<&Formula>, max: Option<&Formula>) -> Option<Self> {
        let constant = |bound: Option<&Formula>, absent| {
            bound.map_or(Some(absent), |bound| bound.constant().map(Num::settled))
        };
        let min = constant(min, Num::MIN)?;
        Some(match max {
            Some(&Formula::Read(Read::Current(_, max))) => Self::UpToAttribute { min, max },
            _ => Self::Constants { min, max: constant(max, Num::MAX)? },
        })
    }
}
