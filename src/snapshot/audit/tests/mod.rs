//! Each impossible state is written straight into the rows, saved, and then refused.

#[path = "../../../../tests/suite/snapshots/busy.rs"]
mod busy;
#[path = "../../../../tests/suite/snapshots/mechanics.rs"]
mod mechanics;
mod ties;

use crate::codec::SmallList;
use crate::command::Intent;
use crate::num::{Num, Point};
use crate::snapshot::{SnapshotError, load, save};
use crate::state::rows::*;
use crate::state::{Indexed, Row, State, Store, Value};
use crate::vocabulary::NEVER;
use crate::{Action, Entity, Operation, Order, Rules, Scenario, Spawn, Wall, World};

const MAGE: u32 = 0;
const PRIEST: u32 = 1;
const OGRE: u32 = 2;
const SCOUT: u32 = 3;

type Damage = fn(&mut State);

fn assert_each_refused(cases: &[(&str, Damage)]) {
    assert_each_refused_in(&busy::world().0, cases);
}

/// The busy world, migrated.
fn world_of_edition_2() -> World {
    let rules = Rules::builder().toml("busy", busy::RULES).set("game.edition", "2").build();
    World::migrate(rules.unwrap(), &busy::world().0.snapshot()).unwrap().0
}

fn assert_each_refused_in(world: &World, cases: &[(&str, Damage)]) {
    for (reason, damage) in cases {
        let given = refusal_of(world, damage);
        assert!(given.contains(reason), "`{given}`, not `{reason}`");
    }
}

/// Why the world does not load once it is changed, or "" if it does.
fn refusal_of(world: &World, change: impl FnOnce(&mut State)) -> String {
    let mut state = load(world.rules(), &world.snapshot()).unwrap();
    change(&mut state);
    match load(world.rules(), &save(&state, &[])) {
        Ok(_) => String::new(),
        Err(SnapshotError::Impossible(reason)) => reason,
        Err(other) => panic!("{other}"),
    }
}

fn first<T: Row + Indexed>(state: &mut State, change: impl FnOnce(&mut T)) {
    let (key, _) = state.store::<T>().rows().next().unwrap();
    state.update(key, change);
}

fn held(state: &mut State, effect: &str, change: impl FnOnce(&mut Instance)) {
    held_by(state, OGRE, effect, change);
}

fn held_by(state: &mut State, index: u32, effect: &str, change: impl FnOnce(&mut Instance)) {
    let (slot, _) = state.held_of(index, state.rules().effect(effect).unwrap()).next().unwrap();
    let mut instance = state.instance(slot).unwrap().clone();
    change(&mut instance);
    state.remove_instance(slot);
    state.insert_instance(instance);
}

fn set_base(state: &mut State, attribute: &str, base: Num) {
    state.set_value(
        OGRE,
        state.rules().attribute(attribute).unwrap(),
        Value { base, current: base },
    );
}

fn channel(state: &mut State, deliveries: Vec<Delivery>, pulse_ticks: u32, completes: u32) {
    let stage = Stage::Released {
        period_early: Num::ZERO,
        pulse_early: Num::ZERO,
        end_early: Num::ZERO,
        deliveries: deliveries.into(),
        next_pulse: 4,
        pulse_ticks,
        channel_ends: completes,
        completes,
    };
    state.update(PRIEST, |cast: &mut Cast| cast.stage = stage);
}

#[test]
fn impossible_entities_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("clock: it is past the last", |state| state.clock.tick = NEVER),
        ("clock: it is past the last", |state| state.clock.serial = u64::MAX),
        ("entity #9, user data: its owner does not exist", |state| {
            state.put(9, UserData { data: 1 })
        }),
        ("entity #0, attributes: its owner does not exist", |state| state.remove::<Identity>(MAGE)),
        ("attribute Mana: its base is 51, where its bounds allow 50", |state| {
            set_base(state, "Mana", 51.into())
        }),
        ("attribute Power: its base is", |state| set_base(state, "Power", Num::ratio(1, 3))),
        ("alive with no life left", |state| set_base(state, "Health", Num::ZERO)),
        ("birth: it was due", |state| first(state, |birth: &mut Birth| birth.expires = 3)),
        ("user data: it is 0", |state| state.put(MAGE, UserData { data: 0 })),
        ("its unit has no bot", |state| state.put(MAGE, BotState { home: None, driving: true })),
        ("its unit has a bot", |state| state.remove::<BotState>(4)),
        ("not a settled amount above 0", |state| {
            first(state, |it: &mut Reservation| it.amount = -it.amount)
        }),
    ]);
}

#[test]
fn impossible_instances_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("effect Burn (instance 2): it has no stacks", |state| {
            held(state, "Burn", |it| it.stacks = 0)
        }),
        ("more stacks than its `max`", |state| held(state, "Burn", |it| it.stacks = 4)),
        ("its serial is 0", |state| held(state, "Burn", |it| it.serial = 0)),
        ("repeated or out of order", |state| held(state, "Burn", |it| it.serial = 1)),
        ("already run", |state| held(state, "Burn", |it| it.ends = 3)),
        ("already run", |state| held(state, "Burn", |it| it.lands = 3)),
        ("does not fit its period", |state| held(state, "Burn", |it| it.lands = NEVER)),
        ("does not fit its period", |state| held(state, "Rage", |it| it.lands = 9)),
        ("does not fit its duration", |state| held(state, "Rage", |it| it.ends = 9)),
        ("a flag that never outlasts a tick", |state| {
            held(state, "Burn", |it| it.flags = Flags::ENDS_WITH_DEATH)
        }),
        ("inactive with no `active_when`", |state| {
            held(state, "Burn", |it| it.flags = Flags::INACTIVE)
        }),
        ("one magnitude for each formula", |state| {
            held(state, "Burn", |it| it.capture(1, Num::ONE))
        }),
        ("its shield", |state| held(state, "Burn", |it| it.extras.edit().shield = Num::ONE)),
        ("its period", |state| held(state, "Burn", |it| it.extras.edit().period = Some(2))),
        ("duration or period is 0", |state| {
            held(state, "Burn", |it| it.extras.edit().duration = Some(0))
        }),
        ("its age", |state| held(state, "Burn", |it| it.extras.edit().age = 99)),
        ("does not stay on the dead", |state| {
            state.update(OGRE, |it: &mut Identity| it.dead = true)
        }),
        ("the cast that holds it is over", |state| state.remove::<Cast>(PRIEST)),
        ("its effect is instant", |state| {
            let effect = state.rules().effect("Sting").unwrap();
            held(state, "Burn", |it| it.effect = effect);
        }),
        ("an ability that is not held", |state| {
            let key = (state.rules().ability("Meditate").unwrap(), crate::Name::DEFAULT_KEY);
            state.remove::<Grant>((MAGE, key));
        }),
    ]);
}

#[test]
fn impossible_casts_and_cooldowns_are_refused_with_the_reason() {
    assert_each_refused(&[
        ("cooldown Bolt: more charges are spent", |state| {
            first(state, |it: &mut Cooldown| it.spent = 4)
        }),
        ("no charge is spent", |state| first(state, |it: &mut Cooldown| it.spent = 0)),
        ("already run", |state| first(state, |it: &mut Cooldown| it.ready = 3)),
        ("never come due", |state| first(state, |it: &mut Cooldown| it.ready = NEVER)),
        ("its level is not settled", |state| {
            first(state, |it: &mut Grant| it.level = Num::ratio(1, 3))
        }),
        ("never given out", |state| first(state, |it: &mut Cast| it.serial = 0)),
        ("yet to run", |state| first(state, |it: &mut Cast| it.started = 4)),
        ("another kind of target", |state| {
            first(state, |it: &mut Cast| it.aim.targets = SmallList::Empty)
        }),
        ("commits at another moment", |state| first(state, |it: &mut Cast| it.committed = false)),
        ("a cost below 0", |state| first(state, |it: &mut Cast| it.costs[0].direct = -Num::ONE)),
        ("its owner is dead", |state| state.update(MAGE, |it: &mut Identity| it.dead = true)),
        ("past its release, a delivery or its end", |state| channel(state, Vec::new(), 3, 3)),
        ("pulses outside its channel", |state| channel(state, Vec::new(), 0, 13)),
        ("a stage that its ability lacks", |state| {
            first(state, |it: &mut Cast| it.stage = Stage::Holding { earliest: 4, releases: 9 });
        }),
        ("a delivery that its ability lacks", |state| {
            let action = state.get::<Push>(OGRE).unwrap().action.clone();
            channel(state, vec![Delivery { due: 5, action, repeat: None }], 3, 13);
        }),
        ("its params are repeated", |state| {
            first(state, |it: &mut Cast| {
                it.lineage.edit().params = vec![("x".into(), Num::ONE); 2].into()
            });
        }),
        ("waiting order: it began", |state| first(state, |it: &mut WaitingOrder| it.since = 4)),
    ]);
}

#[test]
fn credit_for_a_target_that_a_cast_lacks_is_refused() {
    assert_each_refused(&[("credit for a target that it lacks", |state| {
        let ogre = state.entity_at(OGRE).unwrap();
        first(state, |it: &mut Cast| it.credits = vec![(1, ogre)])
    })]);
}

#[test]
fn impossible_motion_is_refused_with_the_reason() {
    assert_each_refused(&[
        ("body: it is at its defaults", |state| state.put(MAGE, Body::default())),
        ("past its last waypoint", |state| first(state, |it: &mut Walk| it.goal = Goal::Arrive)),
        ("approaches for no order", |state| state.remove::<WaitingOrder>(SCOUT)),
        ("a distance below 0", |state| first(state, |it: &mut Push| it.step = -it.step)),
        ("already run", |state| first(state, |it: &mut Projectile| it.expires = 3)),
        ("struck more than it pierces", |state| {
            first(state, |it: &mut Projectile| it.struck.extend(it.aimed_at))
        }),
        ("it has no projectile", |state| {
            let serial = state.store::<Projectile>().unsorted().next().unwrap().0;
            state.remove::<Projectile>(serial);
        }),
        ("its action is no push", |state| {
            let id =
                state.rules().tables().program.names().find("projectiles.Dart.on_hit[0]").unwrap();
            first(state, |it: &mut Push| it.action.id = id);
        }),
        ("walls 1: it is empty, or not the world's", |state| {
            state.put(1, state.get::<Terrain>(0).unwrap().clone())
        }),
    ]);
}

#[test]
fn impossible_queues_are_refused_with_the_reason() {
    fn stop(state: &State) -> Order {
        Order::stop(state.entity_at(MAGE).unwrap())
    }
    assert_each_refused(&[
        ("queued command: this action needs a recipient", |state| {
            state.inbox.push(Action::heal(1).into())
        }),
        ("is among the host's", |state| state.inbox.from_host.push(stop(state).sent_by(1))),
        ("of a player: it is out of order", |state| {
            state.inbox.from_players.insert(0, (5, stop(state)))
        }),
        ("needs a waypoint", |state| {
            state.inbox.from_actions.push(Order::move_along(stop(state).unit(), [[0, 0]; 0]));
        }),
        ("delayed action (3, 1): it was due", |state| {
            let job = state.store::<Job>().unsorted().next().unwrap().1.clone();
            state.put((3, 1), job);
        }),
    ]);
}

type SetFraction = fn(&mut State, Num);

/// Every field that holds a fraction of a tick.
const FRACTIONS: [SetFraction; 7] = [
    |state, early| first(state, |it: &mut Cooldown| it.early = early),
    |state, early| held(state, "Burn", |it| it.extras.edit().period_early = early),
    |state, early| held(state, "Burn", |it| it.extras.edit().landing_early = early),
    |state, early| held(state, "Burn", |it| it.extras.edit().end_early = early),
    |state, early| set_channel_fraction(state, 0, early),
    |state, early| set_channel_fraction(state, 1, early),
    |state, early| set_channel_fraction(state, 2, early),
];

fn set_channel_fraction(state: &mut State, which: usize, early: Num) {
    state.update(PRIEST, |cast: &mut Cast| {
        if let Stage::Released { period_early, pulse_early, end_early, .. } = &mut cast.stage {
            *[period_early, pulse_early, end_early][which] = early;
        }
    });
}

#[test]
fn a_fraction_of_a_tick_is_under_1_and_only_edition_2_has_any() {
    let (old, new, half) = (busy::world().0, world_of_edition_2(), Num::ratio(1, 2));
    for (field, set) in FRACTIONS.into_iter().enumerate() {
        let refusal = |world, early| refusal_of(world, |state| set(state, early));
        assert_eq!(refusal(&new, half), "", "{field}");
        assert!(refusal(&old, half).contains("keeps no fractions"), "{field}");
        for early in [Num::ONE, -half] {
            assert!(refusal(&new, early).contains("out of range"), "{field}: {early}");
        }
    }
}

/// Gives the scout orders of these abilities, beside its approach.
fn side_orders(state: &mut State, abilities: &[&str], change: fn(&mut WaitingOrder)) {
    let order_of = |name: &&str| {
        let mut order = state.get::<WaitingOrder>(SCOUT).unwrap().clone();
        order.activation.ability = state.rules().ability(name).unwrap();
        change(&mut order);
        order
    };
    state.put(SCOUT, SideOrders { orders: abilities.iter().map(order_of).collect() });
}

#[test]
fn impossible_side_orders_are_refused_with_the_reason() {
    let world = world_of_edition_2();
    assert_eq!(refusal_of(&world, |state| side_orders(state, &["Shove"], |_| {})), "");
    assert_each_refused_in(
        &world,
        &[
            ("side orders: it has no orders", |state| side_orders(state, &[], |_| {})),
            ("two orders of one ability", |state| side_orders(state, &["Shove"; 2], |_| {})),
            ("side orders: it began", |state| side_orders(state, &["Shove"], |it| it.since = 4)),
            ("side orders: its owner does not exist", |state| {
                side_orders(state, &["Shove"], |_| {});
                state.put(9, state.get::<SideOrders>(SCOUT).unwrap().clone());
            }),
            ("side orders: its owner is dead", |state| {
                side_orders(state, &["Shove"], |_| {});
                state.remove::<WaitingOrder>(SCOUT);
                state.remove::<Walk>(SCOUT);
                state.update(SCOUT, |it: &mut Identity| it.dead = true);
            }),
        ],
    );
}

#[test]
fn only_edition_2_keeps_the_team_of_the_despawned() {
    let despawn_the_wisp = |state: &mut State| {
        let wisp = state.entity_at(4).unwrap();
        state.remove_entity(4);
        state.put(wisp, Departed { team: 1, player: Some(0) });
    };
    assert_eq!(refusal_of(&world_of_edition_2(), despawn_the_wisp), "");
    let refusal = refusal_of(&busy::world().0, despawn_the_wisp);
    assert!(refusal.contains("keeps nothing of the despawned"), "{refusal}");
}

fn path(state: &mut State, index: u32, change: fn(&mut Path)) {
    let mut path = Path::awaited(Point::default());
    change(&mut path);
    state.put(index, path);
}

fn progress(state: &mut State, index: u32, least: i32, since: u32) {
    state.put(index, Progress { least: least.into(), since });
}

#[test]
fn impossible_paths_and_progress_are_refused_with_the_reason() {
    let world = world_of_edition_2();
    assert_eq!(refusal_of(&world, |state| path(state, SCOUT, |_| {})), "");
    assert_eq!(refusal_of(&world, |state| progress(state, SCOUT, 1, 3)), "");
    assert_each_refused(&[("its edition finds no ways", |state| path(state, SCOUT, |_| {}))]);
    assert_each_refused_in(
        &world,
        &[
            ("path: it has no walk", |state| path(state, MAGE, |_| {})),
            ("path: it has a distance below 0", |state| {
                path(state, SCOUT, |it| it.beyond = -Num::ONE)
            }),
            ("too many corners", |state| {
                path(state, SCOUT, |it| it.corners.resize(Order::MAX_ITEMS + 1, Point::default()))
            }),
            ("progress: it has no walk", |state| progress(state, MAGE, 1, 3)),
            ("progress: it has a distance below 0", |state| progress(state, SCOUT, -1, 3)),
            ("yet to run", |state| progress(state, SCOUT, 1, 4)),
        ],
    );
}

#[test]
fn impossible_blockers_are_refused_with_the_reason() {
    let rules = "units.Pillar = { radius = 1, solid = true }\nunits.Gate.wall.length = 4";
    let rules = Rules::from_toml(rules).unwrap();
    let mut world = World::new(rules.clone(), 1);
    for (name, at) in [("Pillar", [0, 0]), ("Gate", [9, 0])] {
        world.spawn(Spawn::unit(rules.unit(name).unwrap()).at(at)).unwrap();
    }
    world.step().unwrap();
    assert_eq!(refusal_of(&world, |_| {}), "");
    assert_each_refused_in(
        &world,
        &[
            ("it blocks nothing", |state| first(state, |it: &mut Blocker| it.body = None)),
            ("not such a wall or body", |state| {
                first(state, |it: &mut Blocker| it.body = Some(2.into()))
            }),
            ("not such a wall or body", |state| state.put(0, *state.get::<Blocker>(1).unwrap())),
            ("not such a wall or body", |state| state.put(1, *state.get::<Blocker>(0).unwrap())),
            ("blocker: its owner is dead", |state| {
                first(state, |it: &mut Identity| it.dead = true)
            }),
        ],
    );
}

fn queue(state: &mut State, intent: Intent, count: usize) {
    let order = QueuedOrder::new(intent, None, Sender::Host);
    state.put(SCOUT, OrderQueue { orders: vec![order; count] });
}

#[test]
fn impossible_order_queues_are_refused_with_the_reason() {
    assert_eq!(refusal_of(&busy::world().0, |state| queue(state, Intent::Stop, 64)), "");
    assert_each_refused(&[
        ("order queue: it has no orders", |state| queue(state, Intent::Stop, 0)),
        ("order queue: it is past its limit", |state| queue(state, Intent::Stop, 65)),
        ("needs a waypoint", |state| {
            let order = Order::move_along(state.entity_at(SCOUT).unwrap(), [[0, 0]; 0]);
            queue(state, order.intent, 1)
        }),
    ]);
}

/// Gives the mage an attack-move that has paused for a fight.
fn attack_move(state: &mut State, change: fn(&mut AttackMove, &mut Walk)) {
    let ability = state.rules().ability("Bolt").unwrap();
    let mut row = AttackMove {
        ability,
        sight: None,
        sender: Sender::Host,
        paused: None,
        detour: Detour::Allowed,
    };
    let waypoints = SmallList::One(Point::new(5, 5));
    let mut walk = Walk { waypoints, ..Walk::new(Goal::Arrive, None) };
    change(&mut row, &mut walk);
    state.put(MAGE, AttackMove { paused: Some(walk), ..row });
}

#[test]
fn impossible_attack_moves_are_refused_with_the_reason() {
    assert_eq!(refusal_of(&busy::world().0, |state| attack_move(state, |_, _| {})), "");
    assert_each_refused(&[
        ("attack-move: it has a distance below 0", |state| {
            attack_move(state, |it, _| it.sight = Some(-Num::ONE))
        }),
        ("it has paused no move", |state| {
            attack_move(state, |_, walk| walk.goal = Goal::Steer { way: Point::new(1, 0) })
        }),
        ("attack-move: it is past its last waypoint", |state| {
            attack_move(state, |_, walk| walk.passed = 1)
        }),
    ]);
}
