//! A hook fires the game's own projectile, and a cue shows the hit.
//!
//! `cargo run --example fireball`

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use lockcast::present::{Cue, Dispatch, Stage};
use lockcast::{
    Action, EffectId, Entity, Error, Game, Hook, Order, Outbox, Point, Rules, Spawn, View, World,
};

const RULES: &str = r#"
    game.edition = 2
    game.life = "Health"
    game.external = "Scorch"
    attributes.Health = { default = 100, min = 0 }

    [abilities.Fireball]
    windup = "0.2s"
    target = { kind = "entity", relation = "enemy", range = 20 }
    on_release = { hook = "Fire" }

    [effects.Scorch]
    on_apply = [{ damage = 30 }, { cue = "Cue.Blast", amount = 30 }]
"#;

struct Fireball {
    caster: Entity,
    target: Entity,
    position: Point,
}

struct FiringRange {
    scorch: EffectId,
    flying: Vec<Fireball>,
}

impl Game for FiringRange {
    fn hook(&mut self, hook: &Hook<'_>, world: &View, _: &mut Outbox<'_>) -> Result<(), Error> {
        if hook.name == "Fire"
            && let (Some(caster), Some(target)) = (hook.situation.source(), hook.recipient)
            && let Some(position) = world.position(caster)
        {
            self.flying.push(Fireball { caster, target, position });
        }
        Ok(())
    }
}

impl FiringRange {
    /// The game's own physics, which tells the world of each hit.
    fn fly(&mut self, world: &mut World) -> Result<(), Error> {
        for mut ball in std::mem::take(&mut self.flying) {
            let Some(goal) = world.position(ball.target) else { continue };
            ball.position = ball.position.toward(goal, 2.into());
            if ball.position == goal {
                world.submit(Action::apply(self.scorch).to(ball.target).by(ball.caster))?;
            } else {
                self.flying.push(ball);
            }
        }
        Ok(())
    }
}

struct Blast {
    screen: Rc<RefCell<Vec<String>>>,
    left: Duration,
}

impl Cue for Blast {
    fn spawn(&mut self, hit: &Dispatch) {
        self.screen.borrow_mut().push(format!("tick {}: a blast for {}", hit.tick, hit.amount));
    }

    fn update(&mut self, frame_time: Duration) {
        self.left = self.left.saturating_sub(frame_time);
    }

    fn finished(&self) -> bool {
        self.left.is_zero()
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let rules = Rules::from_toml(RULES)?;
    let (fireball, health) = (rules.ability("Fireball")?, rules.attribute("Health")?);
    let mut game = FiringRange { scorch: rules.effect("Scorch")?, flying: Vec::new() };

    let screen = Rc::new(RefCell::new(Vec::new()));
    let mut stage = Stage::new();
    let shared = screen.clone();
    stage.register("Cue.Blast", move |_| Blast {
        screen: shared.clone(),
        left: Duration::from_millis(300),
    });

    let mut world = World::new(rules, 1);
    let mage = world.spawn(Spawn::new().team(1).at([0, 0]).ability(fireball))?;
    let dummy = world.spawn(Spawn::new().team(2).at([10, 0]))?;

    world.submit(Order::activate(mage, fireball).at(dummy))?;
    while world.tick() < 20 {
        game.fly(&mut world)?;
        world.step_with(&mut game)?;
        stage.record(&world);
        stage.update(world.rules().tick_duration());
    }

    println!("{}", screen.borrow().join("\n"));
    assert_eq!(*screen.borrow(), ["tick 10: a blast for 30"]);
    assert_eq!(world.current(dummy, health), Some(70.into()));
    assert_eq!(stage.playing().len(), 0);
    Ok(())
}
