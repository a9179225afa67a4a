//! What must happen in each recorded battle, or else verifying it proves nothing about that.

use std::collections::{BTreeMap, BTreeSet};

use lockcast::EventKind::{
    Activated, Applied, Changed, Damaged, Despawned, Died, Ended, Landed, Reached, Revived, Signal,
};
use lockcast::{Entity, Event, EventKind, Num, Subject, Team, World};

type Test = fn(&Seen) -> bool;

/// Those marked "fault" are behaviours of simulation version 1 that a designer would not expect.
const SITUATIONS: &[(&str, Test)] = &[
    ("a bite at the end of a pursuit", |it| it.is_hit_by("Bite") && it.entity_is("Courier")),
    ("a runner that flees", |it| it.is(Activated, "Flee")),
    ("a chase that reaches its quarry", |it| it.event.kind == Reached),
    ("a bot's approach", |it| {
        it.is(Activated, "Bite") && it.approaching.contains(&it.event.entity.unwrap())
    }),
    ("an aura that takes over from a living carrier's", |it| {
        it.is_handover() && it.is_alive(it.event.other)
    }),
    ("fault: life clamped between two auras", |it| it.is_handover() && it.clamps_life()),
    ("fault: life clamped between two auras, as a carrier dies", |it| {
        it.is_handover() && it.clamps_life() && !it.is_alive(it.event.other)
    }),
    ("a summon's aura", |it| it.is(Applied, "Chilled")),
    ("a leap that lands", |it| it.is(Signal, "Touchdown") && it.is_alive(it.event.entity)),
    ("fault: a strike by a leaper that died in the air", |it| {
        it.is_hit_by("Leap") && it.dead.contains(&it.event.other.unwrap())
    }),
    ("a reflected cast", |it| {
        it.is_hit_by("Hex") && it.entity_is("Witch") && it.other_is("Warden")
    }),
    ("fault: `on_complete` credited to a reflector", |it| {
        it.is(Signal, "HexCompleted") && it.other_is("Warden")
    }),
    ("fault: `on_interrupt` credited to a reflector", |it| {
        it.is(Signal, "HexInterrupted") && it.other_is("Warden")
    }),
    ("an arrow's third hit", |it| {
        it.is_hit_by("Shoot") && it.event.amount + it.event.overkill == Num::from(6)
    }),
    ("an arrow that a wall stops", |it| {
        it.is(Landed, "Arrow") && it.event.other.is_none() && it.is_at_a_wall()
    }),
    ("a chain's jump", |it| it.is_hit_by("Arc") && it.event.link.is_some()),
    ("a line that strikes several", |it| it.is_hit_by("Beam") && it.hits_by_the_same_cast() > 2),
    ("a cone that strikes several", |it| it.is_hit_by("Cleave") && it.hits_by_the_same_cast() > 2),
    ("a circle that strikes a neutral", |it| {
        it.is_hit_by("Lob") && it.world.team(it.event.entity.unwrap()) == Some(0)
    }),
    ("an `order_by` that passes over the nearest", |it| {
        it.is(Activated, "Arc") && it.has_a_nearer_enemy()
    }),
    ("a death", |it| it.event.kind == Died),
    ("a revival", |it| it.event.kind == Revived),
    ("a despawn", |it| it.event.kind == Despawned),
];

const FUTILE_PURSUIT: &str = "fault: a faster pursuer that never gets its cast off";

/// The situations that a battle has had so far.
#[derive(Default)]
pub struct Coverage {
    found: BTreeSet<&'static str>,
    killers: BTreeSet<Team>,
    /// As of the tick before.
    dead: BTreeSet<Entity>,
    /// The bots that were walking into range, as of the tick before.
    approaching: BTreeSet<Entity>,
    /// For each courier, the ticks that it has run unhurt with an enemy at its heels.
    ticks_pursued: BTreeMap<Entity, u32>,
}

impl Coverage {
    /// Looks at the tick that `world` has just run.
    pub fn observe(&mut self, world: &World) {
        let events: Vec<Event> = world.events().collect();
        for (index, event) in events.iter().enumerate() {
            let (dead, approaching) = (&self.dead, &self.approaching);
            let seen = Seen { event, later: &events[index + 1..], world, dead, approaching };
            for (name, test) in SITUATIONS {
                if !self.found.contains(name) && test(&seen) {
                    self.found.insert(name);
                }
            }
        }
        let killers = events.iter().filter(|it| it.kind == Died).filter_map(|it| it.other);
        self.killers.extend(killers.filter_map(|it| world.team(it)).filter(|&team| team != 0));
        self.dead = world.entities().filter(|&it| !world.is_alive(it)).collect();
        let stalkers = units(world, "Stalker");
        self.approaching = stalkers.filter(|&it| world.waiting_ability(it).is_some()).collect();
        self.observe_pursuit(world);
    }

    fn observe_pursuit(&mut self, world: &World) {
        let life = world.rules().life().unwrap();
        for courier in units(world, "Courier") {
            let is_close = |it| distance(world, it, courier).is_some_and(|far| far < 2.into());
            if world.destination(courier).is_some()
                && world.current(courier, life) == Some(60.into())
                && units(world, "Hound").any(is_close)
            {
                *self.ticks_pursued.entry(courier).or_default() += 1;
            }
        }
        if self.ticks_pursued.values().any(|&ticks| ticks >= 40) {
            self.found.insert(FUTILE_PURSUIT);
        }
    }

    pub fn missing(&self) -> Vec<&'static str> {
        let all = SITUATIONS.iter().map(|&(name, _)| name).chain([FUTILE_PURSUIT]);
        all.filter(|name| !self.found.contains(name)).collect()
    }

    pub fn teams_that_killed(&self) -> usize {
        self.killers.len()
    }
}

/// An event, with the world at the end of its tick.
struct Seen<'a> {
    event: &'a Event,
    /// The rest of the tick's events.
    later: &'a [Event],
    world: &'a World,
    dead: &'a BTreeSet<Entity>,
    approaching: &'a BTreeSet<Entity>,
}

impl Seen<'_> {
    fn is(&self, kind: EventKind, name: &str) -> bool {
        self.matches(self.event, kind, name)
    }

    fn matches(&self, event: &Event, kind: EventKind, name: &str) -> bool {
        event.kind == kind && self.is_named(event.name, name)
    }

    fn is_named(&self, subject: Option<impl Into<Subject>>, name: &str) -> bool {
        subject.and_then(|it| self.world.rules().name(it)) == Some(name)
    }

    fn is_hit_by(&self, ability: &str) -> bool {
        self.event.kind == Damaged && self.is_named(self.event.ability, ability)
    }

    fn entity_is(&self, unit: &str) -> bool {
        self.is_named(self.event.entity.and_then(|it| self.world.unit(it)), unit)
    }

    fn other_is(&self, unit: &str) -> bool {
        self.is_named(self.event.other.and_then(|it| self.world.unit(it)), unit)
    }

    fn is_alive(&self, entity: Option<Entity>) -> bool {
        entity.is_some_and(|it| self.world.is_alive(it))
    }

    /// One banner's effect ends, and another's takes its place on the same tick.
    fn is_handover(&self) -> bool {
        let takes_over = |it: &Event| {
            it.entity == self.event.entity
                && it.other != self.event.other
                && self.matches(it, Applied, "Heartened")
        };
        self.is(Ended, "Heartened") && self.later.iter().any(takes_over)
    }

    /// A step's changes directly follow its own event.
    fn clamps_life(&self) -> bool {
        let mut changes = self.later.iter().take_while(|it| it.kind == Changed);
        changes.any(|it| self.matches(it, Changed, "Health") && it.amount < Num::ZERO)
    }

    fn hits_by_the_same_cast(&self) -> usize {
        let key = |it: &Event| (it.kind, it.other, it.ability);
        1 + self.later.iter().filter(|it| key(it) == key(self.event)).count()
    }

    fn is_at_a_wall(&self) -> bool {
        let point = self.event.point.unwrap();
        self.world.walls().iter().any(|wall| {
            let detour = wall.from.distance(point) + point.distance(wall.to);
            (detour - wall.from.distance(wall.to)) * Num::from(10_000) < Num::from(1)
        })
    }

    /// Nearer by more than anybody moves in a tick.
    fn has_a_nearer_enemy(&self) -> bool {
        let (world, caster) = (self.world, self.event.entity.unwrap());
        let target = self.event.other.unwrap();
        let Some(chosen) = distance(world, caster, target) else { return false };
        let mut enemies = world
            .entities()
            .filter(|&it| world.is_alive(it) && world.team(it) == world.team(target));
        enemies.any(|it| distance(world, caster, it).is_some_and(|far| far + Num::from(2) < chosen))
    }
}

fn units(world: &World, name: &str) -> impl Iterator<Item = Entity> {
    let unit = world.rules().unit(name).unwrap();
    world.entities().filter(move |&it| world.unit(it) == Some(unit))
}

fn distance(world: &World, a: Entity, b: Entity) -> Option<Num> {
    Some(world.position(a)?.distance(world.position(b)?))
}
