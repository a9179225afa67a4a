//! Opening a snapshot under rules that have changed.

use alloc::format;
use alloc::vec::Vec;

use super::captures::Captures;
use super::envelope::Envelope;
use super::report::{Findings, MigrationReport, Remedy};
use super::values::Bases;
use super::{SnapshotError, audit, label, read};
use crate::host::{Game, View};
use crate::rules::Rules;
use crate::rules::tables::Duration;
use crate::sim::{Scratch, Sim, migration};
use crate::state::rows::{Cast, Costs, Holder, OrderQueue};
use crate::state::{Row, State};
use crate::vocabulary::{AbilityId, Entity};

pub(super) const NO_LIFE: &str = "it is alive with no life left";

pub(crate) fn migrate(
    rules: &Rules,
    bytes: &[u8],
    game: &dyn Game,
) -> Result<(State, MigrationReport), SnapshotError> {
    let envelope = Envelope::open(bytes)?;
    if envelope.header.fingerprint == rules.fingerprint() {
        return super::load(rules, bytes).map(|state| (state, MigrationReport::default()));
    }
    if let Some(calc) = rules.calcs().find(|calc| !game.supplies(calc)) {
        return Err(SnapshotError::MissingCalc(calc.into()));
    }
    let mut findings = Findings::new(true);
    let mut draft = read::rows(rules, envelope.rows, &mut findings)?;
    let renames = rules.former_attributes();
    draft.legend.iter_mut().for_each(|saved| saved.follow_renames(&renames, rules.tables()));
    if !renames.is_empty() {
        sort_costs(&mut draft.state);
    }
    let bases = Bases::of(&draft.state, draft.has_attribute);
    let mut view = View::new(draft.state);
    let scratch = &mut Scratch::default();
    let sim = Sim::new(rules.tables(), &mut view, scratch, game);
    Migration { sim, findings: &mut findings }.run(&bases, &draft.legend)?;
    let report = findings.finish(&view.state);
    Ok((view.state, report))
}

/// Costs are in order of attribute, and an attribute's new name may sort elsewhere.
fn sort_costs(state: &mut State) {
    let sort = |costs: &mut Costs| costs.sort_by_key(|cost| cost.attribute);
    for index in state.entities().map(Entity::index).collect::<Vec<_>>() {
        state.update(index, |cast: &mut Cast| sort(&mut cast.costs));
        state.update(index, |queue: &mut OrderQueue| {
            let payments = queue.orders.iter_mut().filter_map(|order| order.paid.as_mut());
            payments.for_each(|paid| sort(&mut paid.costs));
        });
    }
}

struct Migration<'a> {
    sim: Sim<'a>,
    findings: &'a mut Findings,
}

impl Migration<'_> {
    fn run(&mut self, bases: &Bases, legend: &[Captures]) -> Result<(), SnapshotError> {
        migration::begin_migration(&mut self.sim);
        // What is captured anew may read any value.
        bases.aggregate(&mut self.sim.view.state);
        self.refit_instances(legend)?;
        audit::rows(&mut self.sim.view.state, self.findings)?;
        bases.aggregate_and_compare(&mut self.sim.view.state, self.findings)?;
        let entities: Vec<_> = self.sim.view.entities().collect();
        entities.into_iter().try_for_each(|entity| self.bring_in_line(entity))
    }

    fn refit_instances(&mut self, legend: &[Captures]) -> Result<(), SnapshotError> {
        let rules = self.sim.rules;
        let changes = rules.effects.iter().map(|(effect, _)| {
            let found = legend.binary_search_by_key(&effect, |saved| saved.effect);
            let saved = found.map_or(Captures::nothing(effect), |at| legend[at].clone());
            (effect, (Captures::of(effect, rules), saved))
        });
        let changes: alloc::collections::BTreeMap<_, _> =
            changes.filter(|(_, (new, saved))| new != saved).collect();
        let stale = self
            .sim
            .view
            .state
            .all_instances()
            .filter(|(_, held)| changes.contains_key(&held.effect));
        for (slot, old) in stale.map(|(slot, held)| (slot, held.clone())).collect::<Vec<_>>() {
            let (captures, saved) = &changes[&old.effect];
            let new = captures.refit(saved, &old, &migration::captured_afresh(&mut self.sim, &old));
            if new != old {
                let (what, reason) =
                    (label::instance(&old, rules), "its effect now captures other values");
                self.findings.note(Remedy::Repair, Some(old.carrier), &what, reason)?;
                self.sim.view.state.update_instance(slot, |held| *held = new);
            }
        }
        Ok(())
    }

    /// These go through the systems, since endings and applications have consequences.
    fn bring_in_line(&mut self, entity: Entity) -> Result<(), SnapshotError> {
        let index = entity.index();
        let was_alive = self.sim.view.is_alive(entity);
        for (ability, _) in self.sim.view.abilities(entity) {
            self.add_passives(entity, ability)?;
        }
        let state = &self.sim.view.state;
        if state.get::<Cast>(index).is_some_and(|cast| state.level(index, cast.ability).is_none()) {
            self.findings.note(
                Remedy::Drop,
                Some(index),
                Cast::NOUN,
                "its ability is no longer held",
            )?;
            migration::revoke_cast(&mut self.sim, entity);
        }
        migration::end_migration_of(&mut self.sim, entity);
        if was_alive && !self.sim.view.is_alive(entity) {
            self.findings.note(
                Remedy::Repair,
                Some(index),
                "entity",
                &format!("{NO_LIFE}, so it dies"),
            )?;
        }
        Ok(())
    }

    /// Only those that never end by themselves, since any other may have been held and have ended.
    fn add_passives(&mut self, entity: Entity, ability: AbilityId) -> Result<(), SnapshotError> {
        let (rules, holder) = (self.sim.rules, Some(Holder::Passive { ability }));
        for &id in &rules.abilities[ability].passive {
            let effect = &rules.effects[id];
            let endless = matches!(effect.duration, Duration::Infinite)
                && effect.absorb.is_none()
                && !effect.has_uses;
            let held = self
                .sim
                .view
                .state
                .held_of(entity.index(), id)
                .any(|(_, it)| it.extras.holder == holder);
            if endless && !held && migration::add_passive(&mut self.sim, entity, ability, id) {
                let what = format!("effect {}", label::shown(&id, rules));
                let reason = format!(
                    "it is a passive of {}, and was not held",
                    label::shown(&ability, rules)
                );
                self.findings.note(Remedy::Repair, Some(entity.index()), &what, &reason)?;
            }
        }
        Ok(())
    }
}
