//! Bringing an entity into the world.

use super::life;
use crate::codec::{Field, InlineList};
use crate::command::{Descent, Origin, Spawn};
use crate::num::{Num, Point, chance};
use crate::rules::tables::Unit;
use crate::sim::attributes::recompute;
use crate::sim::effects::{Application, Ownership};
use crate::sim::{Sim, budget, effects, listeners};
use crate::state::rows::{
    Birth, Body, BotState, Context, Grant, Identity, LooseTag, SpawnTick, UserData,
};
use crate::state::{Event, State};
use crate::vocabulary::{
    AttributeId, EffectId, Entity, EventKind, Limit, NEVER, Name, Subject, Tracked, UnitId,
};
use core::num::NonZeroU32;

/// An entity that is taking on its starting effects. Until it has them all, its values are worked
/// out afresh from its defaults each time, so that nothing is lost to a bound that is yet to rise.
#[derive(Clone, Debug)]
pub(crate) struct Spawning {
    index: u32,
    /// In place of the defaults. The last for an attribute stands.
    bases: Bases,
    deferred: InlineList<Deferred, 2>,
    /// Until the listed effects are all on, the passives of what they grant wait.
    takes_passives: bool,
}

type Bases = InlineList<(AttributeId, Num), 12>;

/// A change to a base, which has to wait for the defaults.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a box would make spawning allocate")]
enum Deferred {
    Instant(Application, Context),
    Landing(u32, EffectId),
}

pub(crate) fn spawn_between_ticks(sim: &mut Sim<'_>, spawn: &Spawn) -> Option<Entity> {
    if sim.state().entity_count() >= sim.rules.game.limits.entities {
        return None;
    }
    // Draws are not saved, so each such spawn has a stream of its own.
    let clock = sim.state().clock;
    sim.scratch.draws.restart(chance::mix(clock.seed, u64::from(clock.births) + 1), clock.tick);
    budget::renew(sim);
    let entity = spawn_entity(sim, spawn, None, &Context::new(None, None, None, Origin::default()));
    while sim.scratch.entities.has_deaths() {
        life::end_effects_of_the_dead(sim);
    }
    sim.view.state.hand_down_vars();
    entity
}

pub(crate) fn spawn_for_system(sim: &mut Sim<'_>, spawn: &Spawn) {
    if budget::spend_step(sim) {
        spawn_entity(sim, spawn, None, &Context::new(None, None, None, Origin::default()));
    }
}

/// What the `spawn` verb asks for.
pub(crate) struct Summon {
    pub unit: UnitId,
    pub position: Option<Point>,
    /// Whose bases and abilities it starts with.
    pub model: Option<Entity>,
    /// What the source remembers it as.
    pub link: Option<Name>,
}

pub(crate) fn summon(sim: &mut Sim<'_>, summon: Summon, context: &Context) {
    let mut spawn = Spawn { position: summon.position, ..Spawn::unit(summon.unit) };
    if let Some(owner) = context.source.and_then(|source| sim.state().owner(source)) {
        (spawn.team, spawn.player) = owner;
    }
    if let Some(index) = context.source.and_then(|source| sim.state().index_of(source)) {
        spawn.facing = sim.state().body(index).facing;
    }
    let model = summon.model.and_then(|model| sim.state().index_of(model));
    let Some(entity) = spawn_entity(sim, &spawn, model, context) else { return };
    let Some(source) = context.source else { return };
    if let Some(name) = summon.link {
        sim.view.state.set_link(source, name, Some(entity));
    }
    if sim.rules.units[summon.unit].bound && !sim.state().is_alive(source) {
        sim.scratch.entities.orphans.push_back(entity);
    }
}

/// Gives a new entity the abilities that its model holds under any key, and gives the model's bases.
fn imitate(sim: &mut Sim<'_>, index: u32, model: u32) -> Bases {
    let state = &mut sim.view.state;
    let grants = state.store::<Grant>().of(model).chunk_by(|a, b| a.0.0 == b.0.0);
    let levels: InlineList<_, 8> = grants
        .filter_map(|it| Some((it[0].0.0, it.iter().map(|row| row.1.level).max()?)))
        .collect();
    for (ability, level) in levels {
        state.put((index, (ability, Name::DEFAULT_KEY)), Grant { level });
    }
    let stored = sim.rules.attributes.iter().filter(|(_, attribute)| !attribute.is_derived());
    stored.map(|(id, _)| (id, state.value(model, id).base)).collect()
}

/// The source of `cause` is its summoner.
fn spawn_entity(
    sim: &mut Sim<'_>,
    spawn: &Spawn,
    model: Option<u32>,
    cause: &Context,
) -> Option<Entity> {
    let has_room = sim.state().entity_count() < sim.rules.game.limits.entities;
    budget::check(sim, has_room, Limit::Entities).then_some(())?;
    let unit = spawn.unit.map(|unit| &sim.rules.units[unit]);
    let stated = unit.into_iter().flat_map(|unit| &unit.attributes);
    let mut bases: Bases =
        stated.map(|(attribute, formula)| (*attribute, sim.number(formula, cause))).collect();
    bases.extend_from_slice(&spawn.attributes);
    let entity = write_rows(sim, spawn, unit, cause);
    if let Some(model) = model {
        bases.insert_many(0, imitate(sim, entity.index(), model));
    }

    let mut origin = cause.origin.clone();
    sim.query().set_descent(&mut origin.lineage, Descent::new());
    let event = Event::new(EventKind::Spawned, Some(entity), cause.source).at(spawn.position);
    let event = Event { name: spawn.unit.map(Subject::Unit), ..event }.descending_from(&origin);
    sim.view.events.push(event);

    let context = Context::new(cause.source.or(Some(entity)), Some(entity), Some(entity), origin);
    let effects = unit.into_iter().flat_map(|unit| &unit.effects).chain(&spawn.effects).copied();
    initialize(sim, entity, bases, effects, &context);
    listeners::notify_triggers(sim, &event, &context.origin);
    if sim.state().is_out_of_life(entity) {
        life::die(sim, entity, cause.source, &context.origin);
    }
    Some(entity)
}

fn write_rows(sim: &mut Sim<'_>, spawn: &Spawn, unit: Option<&Unit>, cause: &Context) -> Entity {
    let lifetime = unit
        .and_then(|unit| unit.lifetime.as_ref())
        .map_or(NEVER, |ticks| sim.duration(ticks, cause).ticks);
    let expires = sim.in_ticks(lifetime);
    let state = &mut sim.view.state;
    let (index, stamp) = (state.lowest_free_index(), stamp(state, spawn, cause.source));
    state.put(index, Identity { stamp, team: spawn.team, player: spawn.player, dead: false });
    state.set_body(index, Body { position: spawn.position, facing: spawn.facing });
    if unit.is_some() {
        state.put(index, Birth { unit: spawn.unit, summoner: cause.source, expires });
    }
    if unit.is_some_and(|unit| unit.bot.is_some()) {
        state.put(index, BotState { home: spawn.position, driving: !spawn.bot_off });
    }
    if sim.rules.usage.tracks(Tracked::Age) && state.tick() > 0 {
        state.put(index, SpawnTick { tick: state.tick() });
    }
    if spawn.user_data != 0 {
        state.put(index, UserData { data: spawn.user_data });
    }
    for &tag in unit.into_iter().flat_map(|unit| &unit.tags).chain(&spawn.tags) {
        state.put((index, tag), LooseTag {});
    }
    let level = cause.origin.lineage.level;
    let innate = unit.into_iter().flat_map(|unit| &unit.abilities).map(|&ability| (ability, level));
    for (ability, level) in innate.chain(spawn.abilities.iter().copied()) {
        state.put((index, (ability, Name::DEFAULT_KEY)), Grant { level: level.settled() });
    }
    Entity::new(index, stamp)
}

/// Starting effects as listed, then passives by ability, then the defaults, then what is instant.
fn initialize(
    sim: &mut Sim<'_>,
    entity: Entity,
    bases: Bases,
    effects: impl Iterator<Item = EffectId>,
    context: &Context,
) {
    let spawning = Spawning {
        index: entity.index(),
        bases,
        deferred: InlineList::new(),
        takes_passives: false,
    };
    let outer = sim.scratch.entities.spawning.replace(spawning);
    refresh_spawning(sim);
    for effect in effects {
        effects::apply_effect(
            sim,
            entity,
            Application::of(effect, Ownership::Starting),
            &mut context.clone(),
        );
    }
    apply_starting_passives(sim, entity);
    let spawning = core::mem::replace(&mut sim.scratch.entities.spawning, outer);
    for deferred in spawning.into_iter().flat_map(|spawning| spawning.deferred) {
        match deferred {
            _ if !sim.state().exists(entity) => break,
            Deferred::Instant(application, mut context) => {
                effects::apply_effect(sim, entity, application, &mut context);
            }
            Deferred::Landing(serial, effect) => {
                effects::land_on_application(sim, entity, serial, effect)
            }
        }
    }
}

fn apply_starting_passives(sim: &mut Sim<'_>, entity: Entity) {
    sim.scratch.entities.spawning.iter_mut().for_each(|spawning| spawning.takes_passives = true);
    let granted = sim.state().grants(entity.index()).map(|(ability, _)| ability);
    let mut abilities: InlineList<_, 8> =
        granted.filter(|&ability| !sim.rules.abilities[ability].passive.is_empty()).collect();
    abilities.sort_unstable();
    abilities.dedup();
    abilities.into_iter().for_each(|ability| effects::update_passives(sim, entity, ability, true));
}

pub(crate) fn passives_wait(sim: &Sim<'_>, index: u32) -> bool {
    sim.scratch.entities.spawning.as_ref().is_some_and(|it| it.index == index && !it.takes_passives)
}

#[inline]
pub(crate) fn is_spawning(sim: &Sim<'_>, index: u32) -> bool {
    sim.scratch.entities.spawning.as_ref().is_some_and(|spawning| spawning.index == index)
}

pub(crate) fn refresh_spawning(sim: &mut Sim<'_>) {
    let Some(Spawning { index, bases, .. }) = &sim.scratch.entities.spawning else { return };
    recompute(&mut sim.view.state, *index, |attribute| {
        bases.iter().rfind(|&&(stated, _)| stated == attribute).map(|&(_, base)| base)
    });
}

pub(crate) fn defer_instant(sim: &mut Sim<'_>, application: Application, context: Context) {
    defer_until_spawned(sim, Deferred::Instant(application, context));
}

pub(crate) fn defer_landing(sim: &mut Sim<'_>, serial: u32, effect: EffectId) {
    defer_until_spawned(sim, Deferred::Landing(serial, effect));
}

fn defer_until_spawned(sim: &mut Sim<'_>, deferred: Deferred) {
    if let Some(spawning) = &mut sim.scratch.entities.spawning {
        spawning.deferred.push(deferred);
    }
}

/// From the tick, the spawner, the unit, its owner and the ordinal, so that two different births at one index
/// get different handles even across a rollback.
fn stamp(state: &mut State, spawn: &Spawn, spawner: Option<Entity>) -> NonZeroU32 {
    let ordinal = state.clock.births;
    state.clock.births = ordinal.wrapping_add(1);
    let rules = state.rules().tables();
    let mut kind = spawn.unit.digest(rules);
    if rules.edition.stamps_cover_owner {
        kind = chance::mix(
            kind,
            u64::from(spawn.team) << 32 | spawn.player.map_or(0, |it| u64::from(it) + 1),
        );
    }
    let bits = chance::draw(kind, state.tick(), spawner.map_or(0, Entity::to_bits), ordinal);
    NonZeroU32::new((bits >> 32) as u32).unwrap_or(NonZeroU32::MIN)
}
