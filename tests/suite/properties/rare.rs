//! Cases of the properties that random play seldom reaches.

use lockcast::{Action, EventKind, Name, Order, Rules, Spawn, World};

#[test]
fn a_passive_whose_period_shortens_with_its_level_still_loads() {
    let rules = Rules::from_toml(
        r#"
        abilities.Meditate.passive = "Calm"
        effects.Calm = { duration = "infinite", period = "20t / level", cues.period = "Hum" }
        "#,
    )
    .unwrap();
    let meditate = rules.ability("Meditate").unwrap();
    let mut world = World::new(rules.clone(), 0);
    let monk = world.spawn(Spawn::new().ability(meditate)).unwrap();
    world
        .submit(Action::grant_ability(meditate, Name::DEFAULT_KEY).with_level(4).to(monk))
        .unwrap();
    let mut landings = Vec::new();
    while world.tick() < 30 {
        world = World::from_snapshot(rules.clone(), &world.snapshot()).unwrap();
        world.step().unwrap();
        landings
            .extend(world.events().filter(|it| it.kind == EventKind::Period).map(|_| world.tick()));
    }
    assert_eq!(landings, [20, 25, 30]);
}

#[test]
fn a_preview_sees_what_happens_first_to_the_source_of_an_intercept() {
    for intercept in [r#"on = "activate", block = true"#, r#"on = "cost", amount = 99"#] {
        let rules = Rules::from_toml(&format!(
            r#"
            attributes.Mana.default = 10
            abilities = {{ Chant.windup = "3t", Jab.cost.Mana = 1 }}
            effects.Hex = {{ duration = "infinite", intercepts = {{ {intercept}, when = "casting(source)" }} }}
            "#
        ))
        .unwrap();
        let [chant, jab] = ["Chant", "Jab"].map(|name| rules.ability(name).unwrap());
        let mut world = World::new(rules.clone(), 0);
        let [witch, victim] = [chant, jab].map(|it| world.spawn(Spawn::new().ability(it)).unwrap());
        world.submit(Action::apply(rules.effect("Hex").unwrap()).by(witch).to(victim)).unwrap();
        world.submit(Order::activate(witch, chant)).unwrap();
        let ready = [(); 3].map(|()| {
            world.step().unwrap();
            world.preview(Order::activate(victim, jab)).unwrap().is_ready()
        });
        assert_eq!(ready, [false, false, true], "{intercept}");
    }
}
