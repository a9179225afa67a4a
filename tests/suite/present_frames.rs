//! What an engine takes on each frame: the cue feed, and motion between ticks.

use std::time::Duration;

use lockcast::present::{CueFeed, CueStep, Ending, Motion};
use lockcast::{Action, Checkpoint, Command, Entity, Order, Rules, Spawn, World};

const RULES: &str = r#"
game = { edition = 2, life = "Health", speed = "Speed" }
attributes = { Health.default = 100, Speed.default = 20 }
damage = { Keen.crit = 1, Dull = {} }
projectiles.Bolt = { speed = 40, turn = 0 }
effects.Burn = { duration = "2t", cues.active = "Flames" }
effects.Flinch = { duration = "infinite", triggers = { on = "damaged", do = { cue = "Ouch", after = "1t" } } }

[abilities.Combo]
target.kind = "entity"
on_release = [
  { damage = 1, type = "Keen" }, { cue = "First" },
  { damage = 1, type = "Dull" }, { cue = "Second" },
  { apply = "Burn" },
]

[abilities.Shoot]
target.kind = "point"
on_release = { launch = "Bolt", toward = "point" }

[abilities.Carry]
target.kind = "entity"
on_release = { attach = "source" }

[units.Hero]
abilities = ["Combo", "Shoot", "Carry"]
"#;

const MS: Duration = Duration::from_millis(1);

struct Game {
    rules: Rules,
    world: World,
    hero: Entity,
    rat: Entity,
    start: Checkpoint,
    feed: CueFeed,
    motion: Motion,
}

impl Game {
    fn new() -> Self {
        let rules = Rules::from_toml(RULES).unwrap();
        let mut world = World::new(rules.clone(), 0);
        let hero = Spawn::unit(rules.unit("Hero").unwrap()).at([0, 0]).facing(350);
        let rat = Spawn::new().team(1).at([0, 5]).effect(rules.effect("Flinch").unwrap());
        let [hero, rat] = [hero, rat].map(|spawn| world.spawn(spawn).unwrap());
        let (start, mut motion) = (world.checkpoint(), Motion::new());
        motion.record(&world);
        Self { rules, world, hero, rat, start, feed: CueFeed::new(), motion }
    }

    fn play(&mut self, command: impl Into<Command>, ticks: u32) {
        self.world.submit(command).unwrap();
        for _ in 0..ticks {
            self.world.step().unwrap();
            self.feed.record(&self.world);
            self.motion.record(&self.world);
        }
    }

    fn replay(&mut self, command: impl Into<Command>, ticks: u32) {
        self.world.restore(self.start).unwrap();
        self.play(command, ticks);
    }

    fn cast(&self, ability: &str) -> Order {
        Order::activate(self.hero, self.rules.ability(ability).unwrap())
    }

    fn drawn(&mut self, entity: Entity, milliseconds: u32, fraction: f64) -> [f64; 2] {
        self.motion.update(MS * milliseconds, fraction);
        let pose = self.motion.entity(entity).unwrap();
        [pose.x, pose.y]
    }

    fn steps(&mut self, frame_time: Duration) -> Vec<CueStep> {
        self.feed.update(frame_time);
        self.feed.drain().map(|change| change.step).collect()
    }
}

#[test]
fn a_cue_knows_its_ability_and_whether_its_hit_was_critical() {
    fn is_send(_: &(impl Send + Sync)) {}
    let mut game = Game::new();
    is_send(&game.feed);
    game.play(game.cast("Combo").at(game.rat), 2);
    game.feed.update(MS);
    let cues: Vec<_> = game.feed.drain().map(|change| change.dispatch).collect();
    let crits: Vec<_> =
        cues.iter().map(|it| (game.rules.name(it.name).unwrap(), it.crit)).collect();
    let expected =
        [("First", true), ("Second", false), ("Flames", false), ("Ouch", true), ("Ouch", false)];
    assert_eq!(crits, expected);
    assert!(cues[..3].iter().all(|cue| cue.ability == game.rules.ability("Combo").ok()));
}

#[test]
fn an_active_cue_fades_and_ends_by_itself_if_the_game_never_finishes_it() {
    let mut game = Game::new();
    game.play(Action::apply(game.rules.effect("Burn").unwrap()).to(game.hero), 1);
    game.feed.update(MS);
    let id = game.feed.drain().next().unwrap().id;
    game.feed.finish(id);
    assert_eq!(game.steps(MS * 60_000), []);
    game.play(Order::stop(game.hero), 3);
    assert_eq!(game.steps(MS), [CueStep::Fading]);
    assert_eq!(game.steps(MS * 9_999), []);
    assert_eq!(game.steps(MS), [CueStep::Ended(Ending::Finished)]);
}

#[test]
fn a_feed_plays_a_cue_once_and_cancels_it_if_it_was_mispredicted() {
    let mut game = Game::new();
    game.play(Action::cue("Horn", 1), 1);
    assert_eq!(game.steps(MS), [CueStep::Started]);
    game.replay(Action::cue("Horn", 2), 2);
    assert_eq!(game.steps(MS), [CueStep::Revised]);
    game.replay(Order::stop(game.hero), 3);
    assert_eq!(game.steps(MS), [CueStep::Ended(Ending::Cancelled)]);
}

#[test]
fn poses_lie_between_ticks_and_turn_the_shorter_way() {
    let mut game = Game::new();
    game.play(Order::move_to(game.hero, [0, 3]), 1);
    assert_eq!(game.drawn(game.hero, 0, 0.5), [0.0, 0.5]);
    assert_eq!(game.motion.entity(game.hero).unwrap().facing, 40.0);
    game.play(Action::despawn().to(game.rat), 1);
    assert_eq!(game.motion.entity(game.rat), None);
}

#[test]
fn a_projectile_is_drawn_between_ticks() {
    let mut game = Game::new();
    game.play(game.cast("Shoot").at_point([50, 0]), 3);
    game.motion.update(MS, 0.25);
    let bolt = game.world.projectiles().next().unwrap();
    assert_eq!(game.motion.projectile(&bolt).unwrap().x, bolt.position.unwrap().x.to_f64() - 1.5);
}

#[test]
fn a_correction_is_spread_over_time_and_survives_a_rollback_that_changes_nothing() {
    let mut game = Game::new();
    game.play(Order::move_to(game.hero, [9, 0]), 4);
    assert_eq!(game.drawn(game.hero, 0, 1.0), [4.0, 0.0]);
    game.replay(Order::stop(game.hero), 4);
    assert_eq!(game.drawn(game.hero, 0, 1.0), [4.0, 0.0]);
    assert_eq!(game.drawn(game.hero, 75, 1.0), [2.0, 0.0]);
    game.replay(Order::stop(game.hero), 5);
    assert_eq!(game.drawn(game.hero, 75, 1.0), [0.0, 0.0]);
}

#[test]
fn a_teleport_is_not_smoothed_whether_it_is_played_found_or_undone() {
    let mut game = Game::new();
    let blink = Action::teleport([1, 0]).to(game.hero);
    game.play(blink.clone(), 1);
    assert_eq!(game.drawn(game.hero, 0, 0.1), [1.0, 0.0]);
    game.replay(Order::stop(game.hero), 3);
    assert_eq!(game.drawn(game.hero, 0, 0.1), [0.0, 0.0]);
    game.replay(blink, 3);
    assert_eq!(game.drawn(game.hero, 0, 0.1), [1.0, 0.0]);
}

#[test]
fn what_is_carried_jumps_with_its_host() {
    let mut game = Game::new();
    game.play(game.cast("Carry").at(game.rat), 2);
    game.play(Action::teleport([30, 0]).to(game.hero), 1);
    assert_eq!(game.drawn(game.rat, 0, 0.5), [30.0, 5.0]);
}

#[test]
fn what_is_carried_jumps_a_tick_after_a_host_that_blinks_late_in_the_tick() {
    let mut game = Game::new();
    game.play(game.cast("Carry").at(game.rat), 2);
    game.play(Action::teleport([30, 0]).to(game.hero).after(1), 3);
    assert_eq!(game.drawn(game.rat, 0, 0.5), [30.0, 5.0]);
}
