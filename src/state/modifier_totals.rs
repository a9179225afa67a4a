//! Running totals for an entity with many instances, so that a step on it need not walk them all.
//!
//! Only sums can be kept this way. Any other operation rounds or selects in FIFO order, so taking
//! one out means folding the rest again.

use alloc::collections::BTreeMap;

use super::rows::Instance;
use crate::num::Num;
use crate::rules::tables::{EffectMask, Tables};
use crate::vocabulary::{AttributeId, EffectId, Operation};

/// An entity gets totals at this many instances, and loses them at half as many.
pub(super) const TOTALS_FROM: usize = 48;

#[derive(Clone, Debug, Default)]
pub(super) struct ModifierTotals {
    effects: BTreeMap<EffectId, i128>,
    sums: BTreeMap<AttributeId, Sum>,
}

/// Of the active modifiers of one attribute.
#[derive(Clone, Copy, Debug, Default)]
struct Sum {
    added: i128,
    /// The sum of their sizes, which bounds every partial sum.
    total_size: i128,
    /// How many do anything but add.
    others: i128,
}

impl ModifierTotals {
    pub(super) fn count(&mut self, rules: &Tables, instance: &Instance, held: bool) {
        let sign = if held { 1 } else { -1 };
        *self.effects.entry(instance.effect).or_default() += sign;
        for modifier in
            rules.effects[instance.effect].modifiers.iter().filter(|_| instance.is_active())
        {
            let sum = self.sums.entry(modifier.attribute).or_default();
            if modifier.operation == Operation::Add {
                let added = i128::from(instance.magnitude_of(modifier).to_bits())
                    * i128::from(instance.stacks);
                (sum.added, sum.total_size) =
                    (sum.added + sign * added, sum.total_size + sign * added.abs());
            } else {
                sum.others += sign;
            }
        }
    }

    pub(super) fn mask(&self, rules: &Tables) -> EffectMask {
        let held = self.effects.iter().filter(|&(_, &count)| count > 0);
        held.fold(EffectMask::NONE, |all, (&effect, _)| all | rules.effects[effect].mask)
    }

    /// What the fold gives, if every modifier adds and no partial sum can saturate.
    pub(super) fn folded(&self, attribute: AttributeId, base: Num) -> Option<Num> {
        let (sum, base) =
            (self.sums.get(&attribute).copied().unwrap_or_default(), i128::from(base.to_bits()));
        let exact = sum.others == 0 && base.abs() + sum.total_size <= i128::from(i64::MAX);
        exact.then(|| Num::from_bits((base + sum.added) as i64))
    }
}
