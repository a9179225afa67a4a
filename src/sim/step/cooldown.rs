//! Starting cooldowns, getting charges back, and changing them in flight.

use super::{Passage, Passed};
use crate::codec::Shared;
use crate::command::{Lineage, Origin};
use crate::num::Num;
use crate::rules::tables::InterceptKind;
use crate::sim::Sim;
use crate::sim::query::Occurrence;
use crate::state::Event;
use crate::state::rows::{Context, Cooldown};
use crate::vocabulary::{AbilityId, CooldownId, Entity, EventKind, NEVER, Operation, Tick};

impl Sim<'_> {
    fn cooldown(&self, caster: Entity, id: CooldownId) -> Option<&Cooldown> {
        self.state().get::<Cooldown>((self.state().index_of(caster)?, id))
    }

    /// Makes `ticks`, or at least 1, the time left. The caster must exist.
    fn set_cooldown(&mut self, caster: Entity, id: CooldownId, ticks: Tick, row: Cooldown) {
        let ready = self.in_ticks(ticks).min(NEVER - 1).max(self.in_ticks(1));
        self.view.state.put((caster.index(), id), Cooldown { ready, ..row });
    }

    /// Takes one charge, and starts the ability's shared keys.
    pub(in crate::sim) fn start_cooldowns(
        &mut self,
        caster: Entity,
        ability: AbilityId,
        context: &Context,
    ) {
        self.take_charge(caster, ability, context);
        if !self.state().exists(caster) {
            return;
        }
        for (key, formula) in &self.rules.abilities[ability].shared_cooldowns {
            let ticks = self.number(formula, context).ticks();
            self.lengthen(caster, *key, ticks, Shared::BLANK);
        }
    }

    /// A `modify_cooldown` may have taken the last charge since the activation was judged. Then,
    /// as for a shared key, the longer of old and new stays.
    fn take_charge(&mut self, caster: Entity, ability: AbilityId, context: &Context) {
        let charges = self.rules.abilities[ability].charges.constant();
        let (id, most) = (ability.into(), charges.map_or(u32::MAX, Num::count));
        // Only a later charge can need the cast's level and params.
        let lineage = if most > 1 { context.origin.lineage.clone() } else { Shared::BLANK };
        let has_spare = |sim: &Self| sim.cooldown(caster, id).is_some_and(|row| row.spent < most);
        let ticks = if has_spare(self) { 0 } else { self.charge_ticks(caster, ability, context) };
        // A `cooldown` intercept may have changed anything, so both are asked again.
        if has_spare(self) {
            let take_one = |row: &mut Cooldown| (row.spent, row.lineage) = (row.spent + 1, lineage);
            self.view.state.update((caster.index(), id), take_one);
        } else if self.state().exists(caster) {
            self.lengthen(caster, id, ticks, lineage);
        }
    }

    /// Makes `ticks` the time left, unless more is. The caster must exist.
    fn lengthen(&mut self, caster: Entity, id: CooldownId, ticks: Tick, lineage: Shared<Lineage>) {
        if ticks > self.query().cooldown_left(caster.index(), id) {
            let spent = self.cooldown(caster, id).map_or(1, |row| row.spent);
            self.set_cooldown(
                caster,
                id,
                ticks,
                Cooldown { spent, lineage, ..Cooldown::of(ticks) },
            );
        }
    }

    /// The length of a charge that starts now.
    fn charge_ticks(&mut self, caster: Entity, ability: AbilityId, context: &Context) -> Tick {
        let Some(ticks) = self.optional(self.rules.abilities[ability].cooldown.as_ref(), context)
        else {
            return 0;
        };
        let mut passage = Passage::new(caster, Num::from_count(ticks.ticks()));
        match self.intercept(InterceptKind::Cooldown, &mut passage, |caster| {
            Occurrence::of_cast(caster, context)
        }) {
            Passed::Blocked => 0,
            Passed::Through | Passed::Redirected => passage.amount.ticks(),
        }
    }

    /// Ends the charge now coming back, and starts the next with `surplus` ticks already served.
    pub(in crate::sim) fn recharge(
        &mut self,
        caster: Entity,
        id: CooldownId,
        mut surplus: Tick,
        cause: &Origin,
    ) {
        let key = (caster.index(), id);
        let Some(ability) = self.rules.ability_of(id) else {
            return self.view.state.remove::<Cooldown>(key);
        };
        while let Some(row) = self.cooldown(caster, id) {
            let (more, context) =
                (row.spent > 1, self.recharge_context(caster, ability, &row.lineage));
            let ticks = if more { self.charge_ticks(caster, ability, &context) } else { 0 };
            let Some(row) = self.cooldown(caster, id).cloned() else { return };
            let running = row.spent > 1 && (ticks > surplus || !self.spend_step());
            if row.spent > 1 {
                let next = Cooldown { spent: row.spent - 1, total_ticks: ticks.max(1), ..row };
                self.set_cooldown(caster, id, ticks.saturating_sub(surplus), next);
            } else {
                self.view.state.remove::<Cooldown>(key);
            }
            let mut origin = Origin { ability: Some(ability), lineage: Shared::BLANK };
            origin.lineage.descend_from(&cause.lineage);
            self.emit(Event::new(EventKind::Recharged, Some(caster), None).named(ability), &origin);
            if running {
                return;
            }
            surplus = surplus.saturating_sub(ticks);
        }
    }

    fn recharge_context(
        &self,
        caster: Entity,
        ability: AbilityId,
        lineage: &Shared<Lineage>,
    ) -> Context {
        let mut context =
            Context::of(caster, Origin { ability: Some(ability), lineage: lineage.clone() });
        if let Some(level) = self.state().level(caster.index(), ability) {
            context.origin.lineage.set_level(level);
        }
        context
    }

    /// The `modify_cooldown` verb.
    pub(in crate::sim) fn modify_cooldown(
        &mut self,
        caster: Entity,
        id: CooldownId,
        operation: Operation,
        magnitude: Num,
        cause: &Origin,
    ) {
        let left = self.query().cooldown_left(caster.index(), id);
        let changed = operation.apply(Num::from_count(left), magnitude);
        match (changed.ticks(), self.cooldown(caster, id).cloned()) {
            (0, None) => {}
            (0, Some(_)) => {
                let surplus = if operation == Operation::Add { (-changed).count() } else { 0 };
                self.recharge(caster, id, surplus, cause);
            }
            (ticks, row) => {
                let row = row.unwrap_or(Cooldown::of(ticks));
                self.set_cooldown(
                    caster,
                    id,
                    ticks,
                    Cooldown { total_ticks: row.total_ticks.max(ticks), ..row },
                );
            }
        }
    }
}

impl Cooldown {
    /// One charge of this length, not yet started.
    fn of(total_ticks: Tick) -> Self {
        Self { ready: NEVER, total_ticks, spent: 1, lineage: Shared::BLANK }
    }
}
