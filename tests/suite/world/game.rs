use lockcast::{Action, Calc, Error, Game, Hook, Order, Outbox, Point, View};

use super::*;

const MORE: &str = r#"
[abilities.Volley]
let = { power = 3 }
target = { kind = "entity", count = 2 }
on_release = { hook = "Loose", amount = "calc('Double', param.power + index)" }

[abilities.Mark]
when = "calc('Double', 1) == 2"
target = { kind = "point" }
on_release = { hook = "Flag" }
"#;

#[derive(Default)]
struct Archery {
    volleys: Vec<(Entity, Vec<Entity>, Num, Num)>,
    flags: Vec<(Option<Entity>, Option<Point>)>,
}

impl Game for Archery {
    fn supplies(&self, calc: &str) -> bool {
        calc == "Double"
    }

    fn calc(&self, call: &Calc<'_>, _: &View) -> Num {
        call.arguments[0] * 2.into()
    }

    fn hook(&mut self, hook: &Hook<'_>, _: &View, outbox: &mut Outbox<'_>) -> Result<(), Error> {
        let situation = hook.situation;
        if hook.name == "Flag" {
            self.flags.push((hook.recipient, situation.point()));
            return Ok(());
        }
        let victim = hook.recipient.unwrap();
        self.volleys.push((
            victim,
            situation.targets().to_vec(),
            situation.param("power"),
            hook.amount,
        ));
        outbox.submit(Action::damage(hook.amount).to(victim))
    }
}

#[test]
fn a_hook_gets_its_context_and_what_it_submits_runs_on_the_next_tick() {
    let (mut world, mut game) = (world(MORE), Archery::default());
    let spawn = with_abilities(&world, &["Volley", "Mark"]);
    let [hero, a, b] = [(); 3].map(|()| world.spawn_with(spawn.clone(), &game).unwrap());
    let mark = Order::activate(hero, world.rules().ability("Mark").unwrap()).at_point([4, 2]);
    assert!(world.preview_with(mark.clone(), &game).unwrap().is_ready());
    world
        .submit(Order::activate(hero, world.rules().ability("Volley").unwrap()).at_each([b, a]))
        .unwrap();
    world.submit(mark).unwrap();
    world.step_with(&mut game).unwrap();

    assert_eq!(
        game.volleys,
        [(b, vec![b, a], 3.into(), 8.into()), (a, vec![b, a], 3.into(), 10.into())]
    );
    assert_eq!(game.flags, [(None, Some(Point::new(4, 2)))]);
    assert_eq!(value(&world, a, "Health"), 100.into());
    world.step_with(&mut game).unwrap();
    assert_eq!([a, b].map(|victim| value(&world, victim, "Health")), [90.into(), 92.into()]);
}

#[test]
fn a_calc_that_the_game_lacks_stops_the_world_before_anything_runs() {
    let (mut world, missing) = (world(MORE), Error::MissingCalc("Double".into()));
    assert_eq!(world.spawn(Spawn::new()), Err(missing.clone()));
    assert_eq!(world.step(), Err(missing));
    assert_eq!((world.tick(), world.entity_count()), (0, 0));
}
