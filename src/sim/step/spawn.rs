//! Bringing an entity into the world.

use alloc::vec::Vec;
use core::num::NonZeroU32;

use super::aggregate::recompute;
use super::{Application, Holding};
use crate::codec::{Field, SmallList};
use crate::command::{Origin, Spawn};
use crate::num::{Num, Point, chance};
use crate::rules::tables::Unit;
use crate::sim::Sim;
use crate::sim::sim::Budget;
use crate::state::rows::{Birth, Body, BotSeat, Context, Grant, Identity, LooseTag, UserData};
use crate::state::{Event, State};
use crate::vocabulary::{
    AttributeId, EffectId, Entity, EventKind, Limit, NEVER, Name, Subject, UnitId,
};

/// An entity that is taking on its starting effects. Until it has them all, its values are worked
/// out afresh from its defaults each time, so that nothing is lost to a bound that is yet to rise.
#[derive(Clone, Debug)]
pub(in crate::sim) struct Newborn {
    index: u32,
    /// In place of the defaults. The last for an attribute stands.
    bases: Vec<(AttributeId, Num)>,
    deferred: Vec<Deferred>,
    /// Until the listed effects are all on, the passives of what they grant wait.
    takes_passives: bool,
}

/// A change to a base, which has to wait for the defaults.
#[derive(Clone, Debug)]
enum Deferred {
    Instant(Application, Context),
    Landing(u32, EffectId),
}

impl Sim<'_> {
    pub(crate) fn spawn_between_ticks(&mut self, spawn: &Spawn) -> Option<Entity> {
        if self.state().entity_count() >= self.rules.game.limits.entities {
            return None;
        }
        // Draws are not saved, so each such spawn has a stream of its own.
        let clock = self.state().clock;
        self.work.draws.restart(chance::mix(clock.seed, u64::from(clock.births) + 1), clock.tick);
        self.work.budget = Budget::default();
        let entity = self.spawn(spawn, &Context::new(None, None, None, Origin::default()));
        self.bury();
        entity
    }

    /// The `spawn` verb.
    pub(in crate::sim) fn summon(
        &mut self,
        unit: UnitId,
        position: Option<Point>,
        context: &Context,
    ) {
        let mut spawn = Spawn { position, ..Spawn::unit(unit) };
        if let Some((source, identity)) =
            context.source.and_then(|source| Some((source, self.state().identity(source)?)))
        {
            (spawn.team, spawn.player) = (identity.team, identity.player);
            spawn.facing = self.state().body(source.index()).facing;
        }
        self.spawn(&spawn, context);
    }

    /// The source of `cause` is its summoner.
    fn spawn(&mut self, spawn: &Spawn, cause: &Context) -> Option<Entity> {
        let has_room = self.state().entity_count() < self.rules.game.limits.entities;
        self.within(has_room, Limit::Entities).then_some(())?;
        let unit = spawn.unit.map(|unit| &self.rules.units[unit]);
        let stated = unit.into_iter().flat_map(|unit| &unit.attributes);
        let mut bases: Vec<_> =
            stated.map(|(attribute, formula)| (*attribute, self.number(formula, cause))).collect();
        bases.extend(&spawn.attributes);
        let entity = self.write_rows(spawn, unit, cause);

        let mut origin = cause.origin.clone();
        origin.lineage.set_descent(SmallList::Empty);
        let event = Event::new(EventKind::Spawned, Some(entity), cause.source).at(spawn.position);
        let event = Event { name: spawn.unit.map(Subject::Unit), ..event }.descending_from(&origin);
        self.view.events.push(event);

        let context =
            Context::new(cause.source.or(Some(entity)), Some(entity), Some(entity), origin);
        let effects =
            unit.into_iter().flat_map(|unit| &unit.effects).chain(&spawn.effects).copied();
        self.take_on(entity, bases, effects, &context);
        self.announce(&event, &context.origin);
        if self.state().is_out_of_life(entity) {
            self.die(entity, cause.source, &context.origin);
        }
        Some(entity)
    }

    fn write_rows(&mut self, spawn: &Spawn, unit: Option<&Unit>, cause: &Context) -> Entity {
        let lifetime = unit
            .and_then(|unit| unit.lifetime.as_ref())
            .map_or(NEVER, |ticks| self.span(ticks, cause));
        let expires = self.in_ticks(lifetime);
        let state = &mut self.view.state;
        let (index, stamp) = (state.lowest_free_index(), stamp(state, spawn.unit, cause.source));
        state.put(index, Identity { stamp, team: spawn.team, player: spawn.player, dead: false });
        state.set_body(index, Body { position: spawn.position, facing: spawn.facing });
        if unit.is_some() {
            state.put(index, Birth { unit: spawn.unit, summoner: cause.source, expires });
        }
        if unit.is_some_and(|unit| unit.bot.is_some()) {
            state.put(index, BotSeat { home: spawn.position, driving: !spawn.bot_off });
        }
        if spawn.user_data != 0 {
            state.put(index, UserData { data: spawn.user_data });
        }
        for &tag in unit.into_iter().flat_map(|unit| &unit.tags).chain(&spawn.tags) {
            state.put((index, tag), LooseTag {});
        }
        let level = cause.origin.lineage.level;
        let innate =
            unit.into_iter().flat_map(|unit| &unit.abilities).map(|&ability| (ability, level));
        for (ability, level) in innate.chain(spawn.abilities.iter().copied()) {
            state.put((index, (ability, Name::DEFAULT_KEY)), Grant { level: level.settled() });
        }
        Entity::new(index, stamp)
    }

    /// Starting effects as listed, then passives by ability, then the defaults, then what is instant.
    fn take_on(
        &mut self,
        entity: Entity,
        bases: Vec<(AttributeId, Num)>,
        effects: impl Iterator<Item = EffectId>,
        context: &Context,
    ) {
        let newborn =
            Newborn { index: entity.index(), bases, deferred: Vec::new(), takes_passives: false };
        let outer = self.work.newborn.replace(newborn);
        self.refresh_newborn();
        for effect in effects {
            self.apply(entity, Application::of(effect, Holding::Starting), &mut context.clone());
        }
        self.take_on_passives(entity);
        let newborn = core::mem::replace(&mut self.work.newborn, outer);
        for deferred in newborn.into_iter().flat_map(|newborn| newborn.deferred) {
            match deferred {
                _ if !self.state().exists(entity) => break,
                Deferred::Instant(application, mut context) => {
                    self.apply(entity, application, &mut context);
                }
                Deferred::Landing(serial, effect) => {
                    self.land_on_application(entity, serial, effect)
                }
            }
        }
    }

    fn take_on_passives(&mut self, entity: Entity) {
        self.work.newborn.iter_mut().for_each(|newborn| newborn.takes_passives = true);
        let granted = self.state().grants(entity.index()).map(|(ability, _)| ability);
        let mut abilities: Vec<_> =
            granted.filter(|&ability| !self.rules.abilities[ability].passive.is_empty()).collect();
        abilities.sort_unstable();
        abilities.dedup();
        abilities.into_iter().for_each(|ability| self.update_passives(entity, ability, true));
    }

    pub(super) fn passives_wait(&self, index: u32) -> bool {
        self.work.newborn.as_ref().is_some_and(|it| it.index == index && !it.takes_passives)
    }

    #[inline]
    pub(in crate::sim) fn is_newborn(&self, index: u32) -> bool {
        self.work.newborn.as_ref().is_some_and(|newborn| newborn.index == index)
    }

    pub(super) fn refresh_newborn(&mut self) {
        let Some(Newborn { index, bases, .. }) = &self.work.newborn else { return };
        recompute(&mut self.view.state, *index, |attribute| {
            bases.iter().rfind(|&&(stated, _)| stated == attribute).map(|&(_, base)| base)
        });
    }

    pub(super) fn defer_instant(&mut self, application: Application, context: Context) {
        self.defer(Deferred::Instant(application, context));
    }

    pub(super) fn defer_landing(&mut self, serial: u32, effect: EffectId) {
        self.defer(Deferred::Landing(serial, effect));
    }

    fn defer(&mut self, deferred: Deferred) {
        if let Some(newborn) = &mut self.work.newborn {
            newborn.deferred.push(deferred);
        }
    }
}

/// From the tick, the spawner, the unit and the ordinal, so that two different births at one index
/// get different handles even across a rollback.
fn stamp(state: &mut State, unit: Option<UnitId>, spawner: Option<Entity>) -> NonZeroU32 {
    let ordinal = state.clock.births;
    state.clock.births = ordinal.wrapping_add(1);
    let bits = chance::draw(
        unit.digest(state.rules().tables()),
        state.tick(),
        spawner.map_or(0, Entity::to_bits),
        ordinal,
    );
    NonZeroU32::new((bits >> 32) as u32).unwrap_or(NonZeroU32::MIN)
}
