use lockcast::def::{CastStage, Refresh, TargetKind};
use lockcast::inspect::{Fact, Level};
use lockcast::{Action, Entity, Error, Order, Rules, Spawn, World};
use serde_json::json;

use super::rules;
use crate::cases::path;

const BOLT: &str = r#"
[abilities.Bolt]
tags = "Spell"
cost.Mana = "10 * level"
cooldown = "8s"
windup = "1s"
target = { kind = "entity", relation = "enemy", range = 20 }
let = { damage = "roll(18, 22) * level", chill = "0.5s * level" }
on_release = [{ damage = "param.damage" }, { apply = "Chill", params.slow = "0.25" }]
meta.name = "Frost Bolt"
meta.text = "Deals {damage} within {range}, chills for {duration}. {cost.Mana} mana, {cooldown}, {windup}. {other}"

[effects.Chill]
tags = "Debuff"
duration = "param.chill + 1s"
let.bite = "roll(3, 3) + level"
vars.pool = 7
stacking = { max = 3, refresh = "longer" }
meta.text = "{stacks} x {bite} and {slow} for {remaining} of {duration}, {var.pool}, {chill}"

[effects.Talent]
duration = "infinite"
intercepts = [
  { on = "param", name = "damage", amount = "amount + 100", uses = 1 },
  { on = "range", amount = "amount * 2" },
  { on = "windup", block = true },
  { on = "cooldown", amount = "amount * 0.75" },
  { on = "cost", amount = "amount - 4" },
  { on = "deal_apply", amount = "amount * 2" },
]
"#;

fn world(text: &str) -> (World, Entity) {
    let rules = rules(text).build().unwrap();
    let (first, mana) = (rules.abilities().next().unwrap(), rules.attribute("Mana").unwrap());
    let mut world = World::new(rules, 3);
    let hero = world.spawn(Spawn::new().team(1).ability(first).attribute(mana, 50)).unwrap();
    (world, hero)
}

fn text(world: &World, hero: Entity, level: Level) -> String {
    let ability = world.rules().abilities().next().unwrap();
    world.describe(hero, ability, level).unwrap().text().unwrap().into()
}

#[test]
fn an_ability_is_described_at_its_level_or_the_next() {
    let (world, hero) = world(BOLT);
    assert_eq!(
        text(&world, hero, Level::Held),
        "Deals 18 to 22 within 20, chills for 1.5s. 10 mana, 8s, 1s. {other}"
    );
    assert_eq!(
        text(&world, hero, Level::Next),
        "Deals 36 to 44 within 20, chills for 2s. 20 mana, 8s, 1s. {other}"
    );
    let description =
        world.describe(hero, world.rules().ability("Bolt").unwrap(), Level::At(3.into())).unwrap();
    assert_eq!(
        (description.title(), description.fill("{damage} Schaden")),
        ("Frost Bolt", "54 to 66 Schaden".into())
    );
    assert_eq!(
        json!(description)["numbers"]["chill"],
        json!({ "low": 1.5, "high": 1.5, "is_time": true })
    );
}

#[test]
fn talents_are_counted_and_describing_changes_nothing() {
    let (mut world, hero) = world(BOLT);
    let rules = world.rules().clone();
    let (bolt, health) = (rules.ability("Bolt").unwrap(), rules.life().unwrap());
    let foe = world.spawn(Spawn::new().team(2).attribute(health, 1000)).unwrap();
    world.submit(Action::apply(rules.effect("Talent").unwrap()).to(hero)).unwrap();
    world.step().unwrap();
    let mut unasked = world.clone();
    for _ in 0..2 {
        assert_eq!(
            text(&world, hero, Level::Held),
            "Deals 118 to 122 within 40, chills for 3s. 6 mana, 6s, 0s. {other}"
        );
    }
    for world in [&mut world, &mut unasked] {
        world.submit(Order::activate(hero, bolt).at(foe)).unwrap();
        world.step().unwrap();
    }
    assert_eq!(world.snapshot(), unasked.snapshot());
    assert!((878..=882).contains(&world.current(foe, health).unwrap().to_int()));
    assert_eq!(world.cooldown(hero, bolt).unwrap().total_ticks, 120);
    assert!(text(&world, hero, Level::Held).starts_with("Deals 18 to 22 within 20"));
}

#[test]
fn a_range_has_the_least_and_the_greatest_that_can_be_drawn() {
    let dice = ["roll(1, 6)"; 30].join(" + ");
    for (formula, shown) in [
        ("roll(1, 6) - roll(1, 6)", "-5 to 5"),
        ("abs(roll(-9, 4))", "0 to 9"),
        ("pick(weighted(1, 1, 0, 1), 20, 90, 500, 10)", "10 to 90"),
        ("if(chance(0.001), 2.5, 1)", "1 to 2.5"),
        ("if(chance(0), 2, 1) + roll(3, 3)", "4"),
        ("roll(1, 1000000) - roll(1, 1000000)", "-999999 to 999999"),
        ("roll(1, roll(2, 4)) * 1s", "1s to 4s"),
        (&dice, "30 to 180"),
    ] {
        let (world, hero) =
            world(&format!("abilities.A = {{ let.x = '{formula}', meta.text = '{{x}}' }}"));
        assert_eq!(text(&world, hero, Level::Held), shown, "{formula}");
    }
}

#[test]
fn an_instance_is_described_with_what_it_captured() {
    let (mut world, hero) = world(BOLT);
    let foe = world.spawn(Spawn::new().team(2)).unwrap();
    world.submit(Order::activate(hero, world.rules().ability("Bolt").unwrap()).at(foe)).unwrap();
    (0..31).for_each(|_| world.step().unwrap());
    let texts: Vec<_> =
        world.describe_effects(foe).map(|it| it.text().unwrap().to_owned()).collect();
    assert_eq!(texts, ["1 x 4 and 0.25 for 1s of 1.5s, 7, 0.5s"]);
}

#[test]
fn a_stale_caster_or_a_foreign_id_is_an_error() {
    let (mut world, hero) = world("abilities.A = {}");
    let foreign = rules("abilities = { A = {}, B = {} }").build().unwrap().ability("B").unwrap();
    assert!(world.describe(hero, foreign, Level::Held).is_err());
    assert_eq!(world.rules().ability_facts(foreign), None);
    world.submit(Action::despawn().to(hero)).unwrap();
    world.step().unwrap();
    let own = world.rules().ability("A").unwrap();
    assert_eq!(world.describe(hero, own, Level::Held), Err(Error::NoSuchEntity(hero)));
}

#[test]
fn facts_need_no_world() {
    let rules = rules(BOLT).build().unwrap();
    let bolt = rules.ability_facts(rules.ability("Bolt").unwrap()).unwrap();
    assert_eq!(
        (bolt.target, bolt.range, bolt.cooldown),
        (TargetKind::Entity, Some(Fact::Fixed(20.0)), Some(Fact::Fixed(8.0)))
    );
    assert_eq!(
        (&bolt.tags[..], &bolt.stages[..]),
        (&["Spell".into()][..], &[CastStage::Windup][..])
    );
    assert_eq!(json!(bolt)["costs"], json!([["Mana", "varies"]]));
    let [chill, talent] =
        ["Chill", "Talent"].map(|it| rules.effect_facts(rules.effect(it).unwrap()).unwrap());
    assert_eq!([chill.duration, talent.duration], [Some(Fact::Varies), Some(Fact::Infinite)]);
    assert_eq!(
        chill.stacking.map(|it| (it.max, it.refresh)),
        Some((Fact::Fixed(3.0), Refresh::Longer))
    );
    assert_eq!(rules.tags_of(rules.effect("Chill").unwrap()), ["Debuff"]);
}

#[test]
fn every_shipped_ability_has_a_name_and_a_text_with_no_hole_left() {
    for folder in ["definitions/arena", "definitions/starter/rules"] {
        let rules = Rules::load(path(folder)).unwrap();
        let mut world = World::new(rules.clone(), 0);
        let hero = world.spawn(Spawn::new()).unwrap();
        for ability in rules.abilities() {
            let description = world.describe(hero, ability, Level::Held).unwrap();
            let is_whole = description
                .text()
                .is_some_and(|text| !text.contains('{') && !text.contains("infinite"));
            assert!(is_whole && description.meta.get("name").is_some(), "{description:?}");
        }
    }
}

#[test]
fn a_cooldown_in_turns_is_a_count() {
    let (world, hero) = world(
        "abilities.Rally = { cooldown = 3, cooldown_counts = 'Turn', meta.text = '{cooldown} turns' }",
    );
    assert_eq!(text(&world, hero, Level::Held), "3 turns");
}

#[test]
fn a_number_is_not_shown_as_a_time_because_an_action_passes_one_of_its_name() {
    let (world, hero) = world(
        "effects.Slow.duration = 'param.power'
        [abilities.Mend]\nlet = { power = 50, wait = '2s' }\nmeta.text = 'Heals {power} in {wait}'
        on_release = [{ heal = 'param.power' }, { apply = 'Slow', params.power = '2s' }]",
    );
    assert_eq!(text(&world, hero, Level::Held), "Heals 50 in 2s");
}
