//! Events and matches as plain values, with no command line.

use lockcast::inspect::{EventRecord, MatchTracker, Names};
use lockcast::{Action, Entity, EventKind, Order, Rules, Spawn, World};
use serde_json::{json, to_value};

const RULES: &str = r#"
    game.life = "Health"
    attributes.Health = { default = 100, min = 0, max = 100 }
    attributes.Mana.default = 1
    effects.Dazed.duration = "2t"
    units.Wolf = {}
    abilities.Nova.cost.Mana = 5
    abilities.Howl.on_release = { spawn = "Wolf" }

    [abilities.Jab]
    windup = "1t"
    target.kind = "entity"
    on_release = [{ damage = 10.1 }, { apply = "Dazed" }]
"#;

struct Duel {
    world: World,
    names: Names,
    hero: Entity,
    rat: Entity,
}

impl Duel {
    fn new() -> Self {
        let rules = Rules::from_toml(RULES).unwrap();
        let hero = rules.abilities().fold(Spawn::new().team(1).at([0, 0]), Spawn::ability);
        let mut world = World::new(rules, u64::MAX);
        let hero = world.spawn(hero).unwrap();
        let rat = world.spawn(Spawn::new().team(2).at([3, -4])).unwrap();
        let names = Names::new(world.rules(), [("hero", hero), ("rat", rat)]);
        Self { world, names, hero, rat }
    }

    fn order(&self, ability: &str) -> Order {
        Order::activate(self.hero, self.world.rules().ability(ability).unwrap())
    }

    /// Steps up to the next event of this kind, and gives it as JSON.
    fn next_json(&mut self, kind: EventKind) -> String {
        for _ in 0..5 {
            self.world.step().unwrap();
            self.names.learn(&self.world);
            if let Some(event) = self.world.events().find(|event| event.kind == kind) {
                let record = EventRecord::new(self.world.tick(), &event, &self.names);
                return serde_json::to_string(&record).unwrap();
            }
        }
        panic!("no `{kind}` event");
    }
}

#[test]
fn an_event_has_only_the_keys_that_apply_and_numbers_as_they_were_typed() {
    let mut duel = Duel::new();
    duel.world.submit(duel.order("Jab").at(duel.rat)).unwrap();
    assert_eq!(
        duel.next_json(EventKind::Damaged),
        r#"{"tick":2,"kind":"damaged","entity":"rat","other":"hero","amount":10.1,"ability":"Jab"}"#
    );
    duel.world.submit(Action::damage(100).to(duel.rat)).unwrap();
    assert_eq!(
        duel.next_json(EventKind::Damaged),
        r#"{"tick":3,"kind":"damaged","entity":"rat","amount":89.9,"overkill":10.1}"#
    );
}

#[test]
fn a_refusal_gives_its_reasons_and_what_is_lacking() {
    let mut duel = Duel::new();
    duel.world.submit(duel.order("Nova")).unwrap();
    let json = duel.next_json(EventKind::Refused);
    assert!(json.contains(r#""amount":0,"#), "{json}");
    assert!(json.ends_with(r#""reasons":["insufficient"],"lacking":"Mana"}"#), "{json}");
}

#[test]
fn a_summon_is_named_by_its_unit_and_index() {
    let mut duel = Duel::new();
    duel.world.submit(duel.order("Howl")).unwrap();
    let json = duel.next_json(EventKind::Spawned);
    assert!(json.contains(r#""entity":"Wolf#2","other":"hero","name":"Wolf""#), "{json}");
}

#[test]
fn the_indexes_in_a_match_lead_to_the_right_names() {
    let mut duel = Duel::new();
    let mut tracker = MatchTracker::new(&duel.world, duel.names.clone());
    duel.world.submit(duel.order("Jab").at(duel.rat)).unwrap();
    for _ in 0..6 {
        duel.world.step().unwrap();
        tracker.record(&duel.world);
    }
    let data = tracker.finish(&duel.world);
    let (summary, units) = (&data.summary, &data.history.units);
    assert_eq!(summary.seed, "18446744073709551615");
    assert_eq!((summary.first_tick, summary.last_tick), (0, 6));

    let ([hero, rat], [damage]) = (&units[..], &data.damage[..]) else { panic!("{data:?}") };
    assert_eq!(units[damage.source.unwrap()].name, "hero");
    assert_eq!(summary.abilities[damage.ability.unwrap()], "Jab");
    assert_eq!((damage.team, damage.totals.count), (1, 1));
    assert_eq!(
        to_value(&hero.casts).unwrap(),
        json!([{ "id": damage.ability, "from": 1, "to": 2 }])
    );
    assert_eq!(summary.effects[rat.effects[0].id], "Dazed");
    assert_eq!((rat.effects[0].from, rat.effects[0].to), (2, Some(4)));

    let life = &rat.values[summary.life.unwrap()];
    assert_eq!(life.corners(), [(0, 1_000_000), (1, 1_000_000), (2, 899_000)]);
    assert_eq!(to_value(life).unwrap(), json!([0, 1_000_000, 1, 0, 1, -101_000]));
    assert_eq!(to_value(&rat.path).unwrap(), json!([[0, 300], [0, -400]]));
    assert_eq!(data.history.log.texts[1], "hero hits rat with Jab for 10.1");
}

#[test]
fn a_tick_that_is_run_again_is_not_counted_again() {
    let Duel { mut world, names, rat, .. } = Duel::new();
    let mut tracker = MatchTracker::new(&world, names);
    let start = world.checkpoint();
    for amount in [1, 20] {
        world.restore(start).unwrap();
        for _ in 0..3 {
            world.submit(Action::damage(amount).to(rat)).unwrap();
            world.step().unwrap();
            tracker.record(&world);
        }
    }
    let data = tracker.finish(&world);
    assert_eq!(data.damage[0].totals.amount, 3.0);
    assert_eq!(data.history.log.ticks, [1, 2, 3]);
}

#[test]
fn a_track_has_its_summoner_and_the_wall_that_it_is() {
    let rules = Rules::from_toml("game.edition = 2\nunits.Fence.wall.length = 6").unwrap();
    let fence = rules.unit("Fence").unwrap();
    let mut world = World::new(rules, 1);
    let mason = world.spawn(Spawn::new().at([0, 0])).unwrap();
    let mut tracker = MatchTracker::new(&world, Names::new(world.rules(), []));
    world.submit(Action::spawn(fence, [5, 0]).by(mason)).unwrap();
    for _ in 0..2 {
        world.step().unwrap();
        tracker.record(&world);
    }
    let units = tracker.finish(&world).history.units;
    assert!(units[0].wall.is_none());
    assert_eq!(units[1].summoner, Some(0));
    let ends = units[1].wall.as_ref().unwrap().each_ref();
    let ends = ends.map(|end| end.each_ref().map(|axis| axis.corners()[0].1));
    assert_eq!(ends, [[500, 300], [500, -300]]);
}
