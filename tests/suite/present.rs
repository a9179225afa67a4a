//! The stage, with and without rollback.

use std::cell::RefCell;
use std::rc::Rc;
use std::time::Duration;

use lockcast::present::{Cue, Dispatch, Ending, Stage};
use lockcast::{Action, Checkpoint, CuePhase, Entity, Num, Rules, Spawn, Tick, World};

const RULES: &str = r#"
[effects.Burn]
duration = "6t"
stacking = { max = 3 }
cues = { active = "Flames", ended = "Smoke" }

[effects.Douse]
duration = "1t"
cues = { ended = "Flames" }

[effects.Curse]
duration = "4t"
cues = { active = "Doom" }

[projectiles.Bolt]
speed = 20
cues = { active = "Trail" }

[cues]
Doom = { confirmed = true }
Dust = { priority = -1 }
Boom = { priority = 5, cost = 2 }
"#;

const FRAME: Duration = Duration::from_millis(50);

/// Writes what it is told into a shared diary, and lasts for `left`.
struct Probe {
    name: String,
    left: Duration,
    diary: Rc<RefCell<Vec<String>>>,
}

impl Cue for Probe {
    fn spawn(&mut self, dispatch: &Dispatch) {
        let late = if dispatch.late_ticks > 0 {
            format!(" {} late", dispatch.late_ticks)
        } else {
            String::new()
        };
        let resumed = if dispatch.resumed { " resumed" } else { "" };
        self.diary.borrow_mut().push(format!("{}{late}{resumed}", self.name));
    }

    fn update(&mut self, frame_time: Duration) {
        self.left = self.left.saturating_sub(frame_time);
    }

    fn finished(&self) -> bool {
        self.left.is_zero()
    }

    fn dispose(&mut self, ending: Ending) {
        self.diary.borrow_mut().push(format!("{} {ending:?}", self.name));
    }

    fn fade(&mut self) -> bool {
        self.left = 2 * FRAME;
        self.name == "Trail"
    }
}

struct Theatre {
    world: World,
    stage: Stage,
    hero: Entity,
    foe: Entity,
    diary: Rc<RefCell<Vec<String>>>,
}

impl Theatre {
    fn new() -> Self {
        let mut world = World::new(Rules::from_toml(RULES).unwrap(), 0);
        let hero = world.spawn(Spawn::new().team(1).at([0, 0])).unwrap();
        let foe = world.spawn(Spawn::new().team(2).at([4, 0])).unwrap();
        let (mut stage, diary) = (Stage::new(), Rc::new(RefCell::default()));
        for name in ["Swing", "Hit", "Block", "Flames", "Smoke", "Doom", "Trail", "Dust", "Boom"] {
            let diary = Rc::clone(&diary);
            stage.register(name, move |_| Probe {
                name: name.into(),
                left: 20 * FRAME,
                diary: diary.clone(),
            });
        }
        Self { world, stage, hero, foe, diary }
    }

    fn apply(&self, effect: &str) -> Action {
        Action::apply(self.world.rules().effect(effect).unwrap())
    }

    /// Runs up to `last` with no frame, giving the foe each action on its tick.
    fn simulate(&mut self, last: Tick, script: &[(Tick, Action)]) {
        for tick in self.world.tick() + 1..=last {
            for (_, action) in script.iter().filter(|(at, _)| *at == tick) {
                self.world.submit(action.clone().by(self.hero).to(self.foe)).unwrap();
            }
            self.world.step().unwrap();
            self.stage.record(&self.world);
        }
    }

    /// Runs up to `last` with a frame after each tick, and gives what the cues were told.
    fn play(&mut self, last: Tick, script: &[(Tick, Action)]) -> Vec<String> {
        while self.world.tick() < last {
            self.simulate(self.world.tick() + 1, script);
            self.stage.update(FRAME);
        }
        self.diary.take()
    }

    /// Confirms the tick just run, and no later one.
    fn predict_from_here(&mut self) -> Checkpoint {
        self.stage.confirm(self.world.tick());
        self.world.checkpoint()
    }

    /// Rolls back and catches up within one frame.
    fn correct(&mut self, from: Checkpoint, script: &[(Tick, Action)]) -> Vec<String> {
        let last = self.world.tick();
        self.world.restore(from).unwrap();
        self.simulate(last, script);
        self.stage.update(FRAME);
        self.diary.take()
    }
}

fn cue(name: &str) -> Action {
    Action::cue(name, 7)
}

const NOTHING: [&str; 0] = [];

#[test]
fn each_dispatch_gets_an_instance_that_is_disposed_once() {
    let mut theatre = Theatre::new();
    let script = [(1, cue("Hit")), (1, cue("Hit")), (1, cue("Unregistered")), (5, cue("Swing"))];
    assert_eq!(theatre.play(1, &script), ["Hit", "Hit"]);
    let hit = theatre.stage.playing().next().unwrap();
    assert_eq!((hit.tick, hit.phase, hit.amount), (1, None, Num::from(7)));
    assert_eq!((hit.source, hit.target), (Some(theatre.hero), Some(theatre.foe)));
    assert_eq!(theatre.play(21, &script), ["Swing", "Hit Finished", "Hit Finished"]);
    drop(theatre.stage);
    assert_eq!(theatre.diary.take(), ["Swing Cleared"]);
}

#[test]
fn a_correction_plays_swing_once_cancels_hit_and_plays_block() {
    let mut theatre = Theatre::new();
    theatre.play(9, &[]);
    let start = theatre.predict_from_here();
    assert_eq!(theatre.play(14, &[(10, cue("Swing")), (12, cue("Hit"))]), ["Swing", "Hit"]);
    let truth = [(10, cue("Swing")), (12, cue("Block"))];
    assert_eq!(theatre.correct(start, &truth), ["Hit Cancelled", "Block 2 late"]);
    assert_eq!(theatre.correct(start, &truth), NOTHING);
}

#[test]
fn a_cue_that_moves_by_two_ticks_is_the_same_cue_and_by_three_is_another() {
    for moved_to in 2..=8 {
        let mut theatre = Theatre::new();
        let start = theatre.predict_from_here();
        theatre.play(5, &[(5, cue("Hit"))]);
        let truth = [(moved_to, cue("Hit"))];
        let told = [theatre.correct(start, &truth), theatre.play(10, &truth)].concat();
        match moved_to {
            2 => assert_eq!(told, ["Hit 3 late", "Hit Cancelled"]),
            8 => assert_eq!(told, ["Hit Cancelled", "Hit"]),
            _ => assert_eq!(told, NOTHING),
        }
        assert_eq!(theatre.stage.playing().map(|hit| hit.tick).collect::<Vec<_>>(), [moved_to]);
    }
}

#[test]
fn confirmed_cues_wait_for_their_tick_and_a_mispredicted_one_is_never_seen() {
    let mut theatre = Theatre::new();
    let start = theatre.predict_from_here();
    assert_eq!(theatre.play(7, &[(1, cue("Doom"))]), NOTHING);
    assert_eq!(theatre.correct(start, &[(2, theatre.apply("Curse"))]), NOTHING);
    for (confirmed, told) in
        [(1, None), (2, Some("Doom 5 late")), (5, None), (6, Some("Doom Finished"))]
    {
        theatre.stage.confirm(confirmed);
        theatre.stage.update(FRAME);
        assert_eq!(theatre.diary.take(), told.as_slice());
    }
}

#[test]
fn without_rollback_confirmed_cues_play_at_once() {
    assert_eq!(Theatre::new().play(1, &[(1, cue("Doom"))]), ["Doom"]);
}

#[test]
fn an_active_cue_follows_its_effect_and_its_end_plays_only_what_is_listed_under_ended() {
    let mut theatre = Theatre::new();
    let script =
        [(1, theatre.apply("Burn")), (3, theatre.apply("Burn")), (10, theatre.apply("Douse"))];
    assert_eq!(theatre.play(8, &script), ["Flames"]);
    let flames = theatre.stage.playing().next().unwrap();
    assert_eq!((flames.phase, flames.amount), (Some(CuePhase::Active), Num::from(2)));
    assert_eq!(theatre.play(9, &script), ["Smoke", "Flames Finished"]);
    assert_eq!(theatre.play(11, &script), ["Flames"]);
}

#[test]
fn an_active_cue_that_starts_and_ends_between_frames_is_still_played() {
    let mut theatre = Theatre::new();
    theatre.simulate(6, &[(1, theatre.apply("Curse"))]);
    theatre.stage.update(FRAME);
    assert_eq!(theatre.diary.take(), ["Doom 5 late", "Doom Finished"]);
}

#[test]
fn active_cues_are_found_from_the_state_after_a_load_or_a_mispredicted_end() {
    let mut theatre = Theatre::new();
    theatre.play(2, &[(1, theatre.apply("Burn"))]);
    theatre.stage.clear();
    assert_eq!(theatre.play(3, &[]), ["Flames Cleared", "Flames resumed"]);

    let start = theatre.predict_from_here();
    let removal = Action::remove(theatre.world.rules().effect("Burn").unwrap());
    assert_eq!(theatre.play(6, &[(4, removal)]), ["Smoke", "Flames Finished"]);
    assert_eq!(theatre.correct(start, &[]), ["Smoke Cancelled", "Flames resumed"]);
}

#[test]
fn a_mispredicted_active_cue_is_cancelled_and_a_moved_one_plays_on() {
    let mut theatre = Theatre::new();
    let start = theatre.predict_from_here();
    theatre.play(4, &[(1, theatre.apply("Burn"))]);
    assert_eq!(theatre.correct(start, &[(2, theatre.apply("Burn"))]), NOTHING);
    assert_eq!(theatre.correct(start, &[]), ["Flames Cancelled"]);
}

#[test]
fn each_projectile_keeps_its_own_trail_which_may_fade() {
    let mut theatre = Theatre::new();
    let bolt = Action::launch(theatre.world.rules().projectile("Bolt").unwrap());
    assert_eq!(theatre.play(3, &[(1, bolt.clone()), (2, bolt)]), ["Trail", "Trail"]);
    let points: Vec<_> = theatre.stage.playing().map(|trail| trail.point).collect();
    assert_eq!(points, [Some([2, 0].into()), Some([1, 0].into())]);
    assert_eq!(theatre.play(6, &[]), NOTHING);
    assert_eq!(theatre.world.projectiles().count(), 0);
    assert_eq!(theatre.play(8, &[]), ["Trail Finished", "Trail Finished"]);
}

#[test]
fn over_the_budget_the_lowest_priority_gives_way_and_an_active_cue_comes_back() {
    let mut theatre = Theatre::new();
    theatre.stage.set_budget(Some(2));
    let script = [(1, cue("Dust")), (1, theatre.apply("Burn")), (2, cue("Dust")), (3, cue("Boom"))];
    assert_eq!(theatre.play(2, &script), ["Flames", "Dust"]);
    assert_eq!(theatre.play(4, &script), ["Dust Evicted", "Flames Evicted", "Boom"]);
    assert_eq!(theatre.stage.spent(), 2);
    theatre.stage.set_budget(Some(1));
    assert_eq!(theatre.play(5, &[]), ["Boom Evicted", "Flames resumed"]);
}

#[test]
fn going_back_past_a_confirmed_tick_clears_the_stage() {
    let mut theatre = Theatre::new();
    let save = theatre.world.clone();
    theatre.stage.confirm(5);
    theatre.play(5, &[(1, cue("Hit"))]);
    theatre.world = save;
    assert_eq!(theatre.play(1, &[(1, cue("Hit"))]), ["Hit Cleared", "Hit"]);
}
