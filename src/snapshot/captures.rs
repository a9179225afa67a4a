//! What the instances of each effect have captured.
//!
//! An instance keeps its magnitudes by position. A snapshot says what the positions meant, so that
//! a migration never hands one to a modifier of another attribute or operation.

use alloc::collections::BTreeSet;
use alloc::vec::Vec;

use crate::codec::{Blank, Field, Shared, record};
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::state::State;
use crate::state::rows::{Instance, Memory};
use crate::vocabulary::{AttributeId, EffectId, Name, Operation};

/// Its section. It is not state, so the checksum leaves it out.
pub(super) const KIND: u64 = 5;

record! {
    pub(super) struct Captures {
        1 => effect: EffectId,
        /// For each magnitude, a hash of its attribute, its operation and whether it is a period's.
        /// For a priority, the complement of that.
        2 => slots: Vec<u64>,
        3 => lets: Vec<Name>,
        4 => shield: bool,
        5 => period: bool,
        6 => shield_priority: bool,
        7 => vars: Vec<Name>,
        /// A hash of the name of each trigger or intercept that has `uses`.
        8 => uses: Vec<u64>,
    }
}

/// An entry for each effect that has instances and captures something, in order of effect.
pub(super) fn legend(state: &State) -> Vec<Captures> {
    let effects: BTreeSet<_> = state.all_instances().map(|(_, instance)| instance.effect).collect();
    let entries = effects.into_iter().map(|effect| Captures::of(effect, state.rules().tables()));
    entries.filter(|entry| *entry != Captures::nothing(entry.effect)).collect()
}

impl Captures {
    pub(super) fn nothing(effect: EffectId) -> Self {
        Self {
            effect,
            slots: Vec::new(),
            lets: Vec::new(),
            shield: false,
            period: false,
            shield_priority: false,
            vars: Vec::new(),
            uses: Vec::new(),
        }
    }

    pub(super) fn of(id: EffectId, rules: &Tables) -> Self {
        let effect = &rules.effects[id];
        let held = effect.modifiers.iter().map(|modifier| (false, modifier));
        let landing = effect.period_modifiers().iter().map(|modifier| (true, modifier));
        let slots = held.chain(landing).flat_map(|(lands, it)| {
            let meaning = (lands, (it.attribute, it.operation)).digest(rules);
            it.numbers().into_iter().zip([meaning, !meaning])
        });
        Self {
            effect: id,
            slots: slots.filter(|(it, _)| it.constant().is_none()).map(|(_, hash)| hash).collect(),
            lets: effect.lets.iter().map(|&(name, _)| name).collect(),
            shield: effect.absorb.is_some(),
            vars: effect.vars.iter().map(|&(name, _)| name).collect(),
            uses: effect
                .filters()
                .filter(|it| it.uses.is_some())
                .map(|it| it.id.digest(rules))
                .collect(),
            period: effect.constant_period_ticks().is_none(),
            shield_priority: effect
                .absorb
                .as_ref()
                .is_some_and(|it| it.priority.constant().is_none()),
        }
    }

    fn refit_memory(&self, old: &Memory, fresh: &Memory) -> Shared<Memory> {
        if self.vars.is_empty() && self.uses.is_empty() {
            return Shared::new(Memory { key: old.key, ..Memory::blank().clone() });
        }
        let vars = fresh.vars.iter().map(|&(name, first)| (name, old.var(name).unwrap_or(first)));
        let uses =
            fresh.uses.iter().map(|new| *old.uses.iter().find(|it| it.0 == new.0).unwrap_or(new));
        Shared::new(Memory { vars: vars.collect(), uses: uses.collect(), ..fresh.clone() })
    }

    /// Makes the slots that were saved for an attribute's former name those of the attribute.
    pub(super) fn follow_renames(&mut self, renames: &[(AttributeId, &str)], rules: &Tables) {
        let kinds = Operation::ALL.iter().flat_map(|&it| [(false, it), (true, it)]);
        for (&(attribute, former), (lands, operation)) in
            renames.iter().flat_map(|it| kinds.clone().map(move |kind| (it, kind)))
        {
            let old = (lands, (Name::from(former), operation)).digest(rules);
            let new = (lands, (attribute, operation)).digest(rules);
            for slot in self.slots.iter_mut().filter(|slot| [old, !old].contains(slot)) {
                *slot = if *slot == old { new } else { !new };
            }
        }
    }

    /// `old` with what `self` captures: its own values where `saved` has them, and else `fresh`'s.
    pub(super) fn refit(&self, saved: &Self, old: &Instance, fresh: &Instance) -> Instance {
        let mut instance = Instance { magnitude: Num::ZERO, ..old.clone() };
        let extras = instance.extras.edit();
        extras.magnitudes.clear();
        if self.shield != saved.shield {
            extras.shield = if self.shield { fresh.extras.shield } else { Num::ZERO };
        }
        if self.period != saved.period {
            extras.period = fresh.extras.period.filter(|_| self.period);
            extras.period_early = if self.period { fresh.extras.period_early } else { Num::ZERO };
        }
        if self.shield_priority != saved.shield_priority {
            extras.shield_priority =
                if self.shield_priority { fresh.extras.shield_priority } else { Num::ZERO };
        }
        if (&self.vars, &self.uses) != (&saved.vars, &saved.uses) {
            extras.memory = self.refit_memory(&old.extras.memory, &fresh.extras.memory);
        }
        for &name in self.lets.iter().filter(|name| !saved.lets.contains(name)) {
            extras.lineage.set_param(name, fresh.extras.lineage.param(name));
        }
        for (slot, meaning) in self.slots.iter().enumerate() {
            let earlier = self.slots[..slot].iter().filter(|other| *other == meaning).count();
            let kept =
                saved.slots.iter().enumerate().filter(|(_, other)| *other == meaning).nth(earlier);
            instance.capture(slot, kept.map_or(fresh.captured(slot), |(at, _)| old.captured(at)));
        }
        instance
    }
}
