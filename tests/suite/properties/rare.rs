//! Cases of the properties that random play seldom reaches.

use lockcast::{Action, Decision, EventKind, Name, Order, Reason, Rules, Spawn, World};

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

#[test]
fn a_passive_that_is_granted_on_a_paused_tick_still_loads() {
    let rules = Rules::from_toml(
        r#"
        game = { tags = ["Frozen"], paused_by = "Frozen" }
        abilities.Meditate.passive = "Calm"
        effects.Calm = { duration = "infinite", period = "5t", cues.period = "Hum" }
        "#,
    )
    .unwrap();
    let (meditate, frozen) = (rules.ability("Meditate").unwrap(), rules.tag("Frozen").unwrap());
    let mut world = World::new(rules.clone(), 0);
    let monk = world.spawn(Spawn::new()).unwrap();
    world.submit(Action::grant_ability(meditate, Name::DEFAULT_KEY).to(monk)).unwrap();
    world.submit(Action::add_tag(frozen).to(monk)).unwrap();
    world.submit(Action::remove_tag(frozen).to(monk).after(2)).unwrap();
    while !world.events().any(|it| it.kind == EventKind::Period) {
        world = World::from_snapshot(rules.clone(), &world.snapshot()).unwrap();
        world.step().unwrap();
    }
    // Ticks 1 to 3 are paused.
    assert_eq!(world.tick(), 1 + 5 + 3);
}

#[test]
fn a_preview_of_a_queued_order_sees_the_room_that_the_head_is_about_to_leave() {
    for bystanders in [0, 200] {
        let rules = "game.limits.queue = 1\nabilities.Jab.cooldown = '3t'";
        let rules = Rules::from_toml(rules).unwrap();
        let jab = rules.ability("Jab").unwrap();
        let mut world = World::new(rules, 0);
        let boxer = world.spawn(Spawn::new().ability(jab)).unwrap();
        (0..bystanders).for_each(|_| _ = world.spawn(Spawn::new()).unwrap());
        let order = Order::activate(boxer, jab).queue();
        (0..2).for_each(|_| world.submit(order.clone()).unwrap());
        let decisions = [(); 3].map(|()| {
            world.step().unwrap();
            world.preview(order.clone()).unwrap().decision
        });
        assert_eq!(decisions, [Decision::Refused, Decision::Refused, Decision::Waits]);
    }
}

#[test]
fn a_preview_sees_the_cast_that_a_group_order_is_about_to_start() {
    for bystanders in [0, 200] {
        let rules = "abilities.Aim = { windup = '5t', target.kind = 'entity' }\nabilities.Nod = {}";
        let rules = Rules::from_toml(rules).unwrap();
        let (aim, nod) = (rules.ability("Aim").unwrap(), rules.ability("Nod").unwrap());
        let mut world = World::new(rules, 0);
        let [first, second, target] =
            [(); 3].map(|()| world.spawn(Spawn::new().ability(aim).ability(nod)).unwrap());
        (0..bystanders).for_each(|_| _ = world.spawn(Spawn::new()).unwrap());
        world.submit(Order::activate(first, aim).at(target).group([second])).unwrap();
        let verdict = world.preview(Order::activate(second, nod)).unwrap();
        assert_eq!(verdict.reasons, Reason::Casting.into());
    }
}
