//! A steady tick allocates nothing. It is a binary of its own, since it replaces the allocator.

#[path = "../benches/workloads/battle.rs"]
mod battle;
#[path = "../benches/workloads/counting.rs"]
mod counting;
#[path = "../benches/workloads/mod.rs"]
mod workloads;

use battle::Battle;
use lockcast::{Action, EventKind, Order, Rules, Spawn, World};
use workloads::{Crowd, Picks};

fn arena() -> Rules {
    Rules::load(concat!(env!("CARGO_MANIFEST_DIR"), "/definitions/arena")).unwrap()
}

#[test]
fn churn_allocates_nothing_once_capacity_is_reserved() {
    let (mut crowd, mut picks) = (Crowd::churning(1_000), Picks::new(1_000));
    let (events, count) =
        counting::count(|| (0..300).map(|_| crowd.tick(picks.next_tick())).sum::<usize>());
    assert!(events > 300 * 400, "the workload did its work");
    assert_eq!(count.calls, 0);
}

#[test]
fn rich_churn_allocates_nothing_on_a_steady_tick() {
    let (mut crowd, mut picks) = (Crowd::rich(1_000), Picks::new(1_000));
    let mut play = || (0..300).map(|_| crowd.tick(picks.next_tick())).sum::<usize>();
    play();
    let (events, count) = counting::count(play);
    assert!(events > 300 * 200, "the workload did its work");
    assert_eq!(count.calls, 0);
}

#[test]
fn a_battle_allocates_nothing_on_a_steady_tick() {
    let mut battle = Battle::reserved(20);
    (0..6_000).for_each(|_| battle.tick());
    let before = battle.world.checksum();
    let ((), count) = counting::count(|| (0..1_000).for_each(|_| battle.tick()));
    assert!(battle.heroes.iter().any(|&hero| battle.world.is_alive(hero)));
    assert_ne!(battle.world.checksum(), before);
    assert_eq!(count.calls, 0);
}

const CASTS: &str = r#"
game = { edition = 2, life = "Health" }
attributes = { Health = { default = 1000000 }, Mana = { default = 1000000 }, Armor = {}, Speed = {} }

[abilities.Curse]
let = { bite = "param.power * level" }
cost = { Mana = "level" }
windup = "2t"
on_release = [{ apply = "Cursed", params = { slow = 2 } }, { damage = "param.bite", after = "1t" }]

[effects.Cursed]
duration = "level * 4t"
period = "2t"
period_modifiers = { attribute = "Health", add = "-param.bite" }
modifiers = [{ attribute = "Armor", add = "-level" }, { attribute = "Speed", add = "-param.slow" }]
triggers = { on = "damaged", min_interval = "2t", do = { modify = "Mana", add = "level" } }
"#;

#[test]
fn casts_with_params_and_levels_allocate_nothing_on_a_steady_tick() {
    let rules = Rules::from_toml(CASTS).unwrap();
    let curse = rules.ability("Curse").unwrap();
    let mut world = World::new(rules, 1);
    let caster = world.spawn(Spawn::new()).unwrap();
    world.submit(Action::grant_ability(curse, "test").with_level(3).to(caster)).unwrap();
    // An order's params are the host's to allocate, and its clones share them.
    let order = Order::activate(caster, curse).with_param("power", 5).with_request(9);
    let mut tick = |at: u32| {
        if at.is_multiple_of(5) {
            world.submit(order.clone()).unwrap();
        }
        world.step().unwrap();
        world.events().filter(|event| event.kind == EventKind::Applied).count()
    };
    let mut play = || (0..300).map(&mut tick).sum::<usize>();
    play();
    let (applied, count) = counting::count(play);
    assert_eq!((applied, count.calls), (60, 0));
}

const MECHANICS: &str = r#"
game = { edition = 2, life = "Health", paused_by = "Frozen", tracks = ["moving", "last_of"] }
attributes = { Health = { default = 1000000 } }
damage = { Fire = {}, Steel = {} }
selectors = { Foes = { relation = "enemy" } }
effects.Hitstop = { duration = "2t", grants_tags = "Frozen" }

[effects.Fury]
duration = "8t"
vars = { dealt = 0 }
triggers = { on = "dealt_damage", uses = 3, do = { set = "dealt", add = "event.amount" } }
intercepts = { on = "deal_damage", convert = { to = "Fire", share = 0.5 } }

[abilities.Sweep]
on_release = [
  { apply = "Fury", key = "blade" },
  { damage = "count_of('Foes')", type = "Steel", to = "Foes" },
  { apply = "Hitstop", to = "Foes" },
  { link = "last", to = "Foes" },
]
"#;

#[test]
fn vars_conversions_sums_links_and_pauses_allocate_nothing_on_a_steady_tick() {
    let rules = Rules::from_toml(MECHANICS).unwrap();
    let sweep = rules.ability("Sweep").unwrap();
    let mut world = World::new(rules, 1);
    let caster = world.spawn(Spawn::new().team(1).ability(sweep)).unwrap();
    world.spawn(Spawn::new().team(2)).unwrap();
    let mut tick = |at: u32| {
        if at.is_multiple_of(10) {
            world.submit(Order::activate(caster, sweep)).unwrap();
        }
        world.step().unwrap();
        world.events().filter(|event| event.kind == EventKind::Damaged).count()
    };
    let mut play = || (0..300).map(&mut tick).sum::<usize>();
    play();
    let (hits, count) = counting::count(play);
    assert_eq!((hits, count.calls), (60, 0));
}

#[test]
fn an_idle_tick_allocates_nothing_and_gives_no_event() {
    let mut crowd = Crowd::idle(100);
    let (events, count) = counting::count(|| crowd.tick(&[]));
    assert_eq!((events, count.calls), (0, 0));
}

#[test]
fn the_counter_sees_an_allocation() {
    let (_kept, count) = counting::count(|| std::hint::black_box(vec![1_u8; 10]));
    assert_eq!((count.calls, count.bytes), (1, 10));
}
