use lockcast::{
    Action, AttributeId, Error, Game, Operation, Order, Phase, System, Systems, TagId, Turn,
};

use super::*;

struct Weather {
    systems: Systems<Self>,
    mana: AttributeId,
    soaked: TagId,
    drawn: Vec<i32>,
}

impl Game for Weather {
    fn systems(&self) -> Systems<Self> {
        self.systems.clone()
    }
}

impl Weather {
    fn new(world: &World, systems: impl IntoIterator<Item = System<Self>>) -> Self {
        let (mana, soaked) =
            (world.rules().attribute("Mana"), world.rules().tag("State.Wet.Soaked"));
        Self {
            systems: Systems::new(systems).unwrap(),
            mana: mana.unwrap(),
            soaked: soaked.unwrap(),
            drawn: Vec::new(),
        }
    }

    fn rain(&mut self, turn: &mut Turn<'_>) -> Result<(), Error> {
        for entity in turn.entities() {
            turn.add_tag(entity, self.soaked)?;
            turn.modify(entity, self.mana, Operation::Add, -40)?;
        }
        Ok(())
    }

    fn peek_and_deny_it(&mut self, turn: &mut Turn<'_>) -> Result<(), Error> {
        let _ = turn.current(turn.entities()[0], self.mana);
        Ok(())
    }

    fn draw(&mut self, turn: &mut Turn<'_>) -> Result<(), Error> {
        self.drawn.push(turn.roll(None, 1, 1_000_000));
        Ok(())
    }

    fn fork(&mut self, turn: &mut Turn<'_>) -> Result<(), Error> {
        self.drawn.push(turn.fork(0).roll(1, 1_000_000));
        Ok(())
    }
}

fn named(name: &str) -> System<Weather> {
    System::new(name, Weather::draw)
}

fn rain(world: &World) -> System<Weather> {
    System::new("rain", Weather::rain).writes(world.rules().tag("State.Wet").unwrap())
}

#[test]
fn a_systems_writes_are_there_for_the_next_phase() {
    for (phase, refusals) in [(Phase::Activation, 1), (Phase::Motion, 0)] {
        let mut world = world("");
        let hero = world.spawn(with_abilities(&world, &["Zap"])).unwrap();
        let mut game = Weather::new(
            &world,
            [rain(&world).writes(world.rules().attribute("Mana").unwrap()).before(phase)],
        );
        world
            .submit(Order::activate(hero, world.rules().ability("Zap").unwrap()).at(hero))
            .unwrap();
        world.step_with(&mut game).unwrap();
        assert_eq!(events(&world, EventKind::Refused).len(), refusals);
        assert!(world.has_tag(hero, game.soaked));
    }
}

#[test]
fn an_undeclared_write_names_both_and_drops_the_systems_writes_but_not_the_tick() {
    let mut world = world("");
    let hero = world.spawn(Spawn::new()).unwrap();
    let mut game =
        Weather::new(&world, [rain(&world).reads(world.rules().attribute("Mana").unwrap())]);
    world.submit(Action::damage(1).to(hero)).unwrap();
    let error = world.step_with(&mut game).unwrap_err();
    assert_eq!(error.to_string(), "system rain writes Mana, which it did not declare");
    assert_eq!(
        (world.has_tag(hero, game.soaked), value(&world, hero, "Health")),
        (false, 99.into())
    );
}

#[test]
fn an_undeclared_read_is_an_error_even_if_the_system_swallows_it() {
    let mut world = world("");
    world.spawn(Spawn::new()).unwrap();
    let mut game = Weather::new(&world, [System::new("spy", Weather::peek_and_deny_it)]);
    assert_eq!(
        world.step_with(&mut game).unwrap_err().to_string(),
        "system spy reads Mana, which it did not declare"
    );
}

#[test]
fn systems_are_placed_among_the_phases_and_one_another() {
    let systems = Systems::new([
        named("late").after("physics").before(Phase::Cues),
        named("free"),
        named("physics").after(Phase::Motion),
        named("input").before("physics"),
        named("first").before(Phase::Commands),
    ]);
    let systems = systems.unwrap();
    let (names, phases): (Vec<_>, Vec<_>) = systems.order().unzip();
    assert_eq!(names, ["first", "input", "physics", "late", "free"]);
    assert_eq!(
        phases,
        [
            Phase::Commands,
            Phase::Application,
            Phase::Application,
            Phase::Application,
            Phase::Effects
        ]
    );
}

#[test]
fn a_system_runs_right_after_the_one_that_it_follows_wherever_that_is() {
    for &phase in Phase::ALL {
        let systems =
            Systems::new([named("second").after("first"), named("first").before(phase)]).unwrap();
        assert_eq!(systems.order().collect::<Vec<_>>(), [("first", phase), ("second", phase)]);
    }
}

#[test]
fn ties_keep_the_listed_order_whatever_runs_elsewhere_in_the_tick() {
    let systems = Systems::new([
        named("first").after(Phase::Motion),
        named("second").before(Phase::Application),
        named("elsewhere").before(Phase::Motion),
    ])
    .unwrap();
    let names: Vec<_> = systems.order().map(|(name, _)| name).collect();
    assert_eq!(names, ["elsewhere", "first", "second"]);
}

#[test]
fn an_impossible_order_is_an_error_at_registration() {
    let error = |systems: Vec<System<Weather>>| Systems::new(systems).unwrap_err();
    let Error::SystemCycle(mut names) =
        error(vec![named("a").after("b"), named("b").after("a"), named("c").after("a")])
    else {
        panic!("a cycle")
    };
    names.sort();
    assert_eq!(names, ["a", "b"]);
    assert!(matches!(
        error(vec![named("a").after(Phase::Effects).before(Phase::Motion)]),
        Error::SystemCycle(_)
    ));
    assert!(matches!(error(vec![named("a").after(Phase::Cues)]), Error::Meaningless(_)));
    assert_eq!(error(vec![named("a"), named("a")]), Error::DuplicateSystem("a".into()));
    assert_eq!(
        error(vec![named("a").after("b")]).to_string(),
        "system a is placed beside b, which is not registered"
    );
}

#[test]
fn a_draw_moves_the_worlds_chance_and_a_fork_does_not() {
    let last_draw = |systems: Vec<System<Weather>>| {
        let mut world = world("");
        let mut game = Weather::new(&world, systems);
        world.step_with(&mut game).unwrap();
        game.drawn.pop().unwrap()
    };
    let alone = last_draw(vec![named("last")]);
    assert_eq!(last_draw(vec![System::new("fork", Weather::fork), named("last")]), alone);
    assert_ne!(last_draw(vec![named("first"), named("last")]), alone);
}

#[test]
fn a_system_reads_the_whole_view_and_spawns_onto_a_team() {
    let mut world = world("");
    world.spawn(Spawn::new().at([1, 2])).unwrap();
    let mirror = System::new("mirror", |_: &mut Weather, turn| {
        let view = turn.view();
        let mut places = view.entities().filter_map(|entity| view.position(entity));
        places.try_for_each(|place| turn.spawn(Spawn::new().team(3).at(-place)))
    });
    let (mut game, start) = (Weather::new(&world, [mirror]), world.checkpoint());
    world.step_with(&mut game).unwrap();
    let twin = events(&world, EventKind::Spawned)[0].entity.unwrap();
    assert_eq!((world.team(twin), world.position(twin)), (Some(3), Some([-1, -2].into())));
    assert_eq!(world.checksum(), world.walked_checksum());
    world.restore(start).unwrap();
    assert_eq!(world.entity_count(), 1);
}
