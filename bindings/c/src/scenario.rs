//! Scenarios: a starting world, a script, and what is expected of them.

use std::ffi::c_char;
use std::mem::MaybeUninit;

use lockcast as lc;

use crate::boundary::{Failure, Result, Room, Status, Text, answer, create, given, guard};
use crate::game::Game;
use crate::rules::Rules;
use crate::vocabulary::Entity;
use crate::world::World;

/// A compiled scenario. To play it, take its world, and until there is an outcome, submit and step.
pub struct Scenario(lc::Scenario);

impl Scenario {
    /// Its formulas and commands hold ids, which mean nothing under other rules.
    fn of<'a>(scenario: Option<&'a Self>, world: &lc::View) -> Result<&'a lc::Scenario> {
        let scenario = &given(scenario, "scenario")?.0;
        let is_same = scenario.rules().fingerprint() == world.rules().fingerprint();
        if is_same { Ok(scenario) } else { Err(lc::Error::OtherRules("world").into()) }
    }
}

/// Loads a file, and the rules that it names.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_load(
    path: Text,
    out: Option<&mut MaybeUninit<*mut Scenario>>,
) -> Status {
    create(out, || Ok(Scenario(lc::Scenario::load(path.get("path")?)?)))
}

/// Compiles TOML text. Any `rules` that it names are relative to the working directory.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_from_toml(
    text: Text,
    out: Option<&mut MaybeUninit<*mut Scenario>>,
) -> Status {
    create(out, || Ok(Scenario(lc::Scenario::from_toml(text.get("text")?)?)))
}

/// Compiles JSON text. Any `rules` that it names are relative to the working directory.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_from_json(
    text: Text,
    out: Option<&mut MaybeUninit<*mut Scenario>>,
) -> Status {
    create(out, || Ok(Scenario(lc::Scenario::from_json(text.get("text")?)?)))
}

/// Frees it. Null is left alone.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_free(scenario: Option<Box<Scenario>>) {
    drop(scenario);
}

/// Its rules, as a handle that is yours to free.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_rules(
    scenario: Option<&Scenario>,
    out: Option<&mut MaybeUninit<*mut Rules>>,
) -> Status {
    create(out, || Ok(Rules(given(scenario, "scenario")?.0.rules().clone())))
}

/// The seed that it states, or 0.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_seed(
    scenario: Option<&Scenario>,
    out: Option<&mut MaybeUninit<u64>>,
) -> Status {
    answer(out, || Ok(given(scenario, "scenario")?.0.seed()))
}

/// The last tick, unless its `until` ends it sooner.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_ticks(
    scenario: Option<&Scenario>,
    out: Option<&mut MaybeUninit<u32>>,
) -> Status {
    answer(out, || Ok(given(scenario, "scenario")?.0.ticks()))
}

/// The starting entity with this name. Its handle is the same whatever the seed.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_entity(
    scenario: Option<&Scenario>,
    name: Text,
    out: Option<&mut MaybeUninit<Entity>>,
) -> Status {
    answer(out, || {
        let name = name.get("name")?;
        let unknown = || Failure::new(Status::UnknownName, format_args!("unknown entity `{name}`"));
        Ok(given(scenario, "scenario")?.0.entity(name).ok_or_else(unknown)?.into())
    })
}

/// The name of a starting entity, or absent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_scenario_name(
    scenario: Option<&Scenario>,
    entity: Entity,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| room.write(given(scenario, "scenario")?.0.name(entity.get()?).ok_or(Failure::ABSENT)?))
}

/// Its world at tick 0. `game` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_world(
    scenario: Option<&Scenario>,
    seed: u64,
    game: Option<&Game>,
    out: Option<&mut MaybeUninit<*mut World>>,
) -> Status {
    let game = Game::of(game);
    create(out, || Ok(World::new(given(scenario, "scenario")?.0.world_with(seed, &game)?, game)))
}

/// Submits what its script has for the world's next tick.
/// cbindgen:changes=world
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_submit(
    scenario: Option<&Scenario>,
    world: Option<&World>,
) -> Status {
    guard(|| {
        let world = given(world, "world")?;
        let commands = world.view(|view| {
            Ok(Scenario::of(scenario, view)?.commands(view.tick().saturating_add(1)))
        })?;
        commands.iter().try_for_each(|command| world.submit(|_| Ok(command.clone())))
    })
}

/// How a run ended.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Outcome {
    /// The last tick that ran.
    pub tick: u32,
    /// If it was decided, the only team that has anyone alive.
    pub winner: u16,
    pub has_winner: bool,
    /// Whether its `until` ended it, rather than its `ticks` running out.
    pub decided: bool,
}

impl From<lc::scenario::Outcome> for Outcome {
    fn from(outcome: lc::scenario::Outcome) -> Self {
        Self {
            tick: outcome.tick,
            winner: outcome.winner.unwrap_or_default(),
            has_winner: outcome.winner.is_some(),
            decided: outcome.decided,
        }
    }
}

/// How the run ended, if it ends on the tick that the world has just run. Else absent.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_scenario_outcome(
    scenario: Option<&Scenario>,
    world: Option<&World>,
    out: Option<&mut MaybeUninit<Outcome>>,
) -> Status {
    answer(out, || {
        given(world, "world")?.view_with_game(|view, game| {
            Ok(Scenario::of(scenario, view)?
                .outcome_with(view, game)
                .ok_or(Failure::ABSENT)?
                .into())
        })
    })
}

/// The expectations that fail on the tick that the world has just run, as lines of text. It is
/// absent if none does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_scenario_check(
    scenario: Option<&Scenario>,
    world: Option<&World>,
    text: *mut c_char,
    capacity: usize,
    length: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(text, capacity, length) };
    guard(|| {
        given(world, "world")?.view_with_game(|view, game| {
            room.write_lines(Scenario::of(scenario, view)?.check_with(view, game))
        })
    })
}
