//! A world with a game, as one simulation.

use lockcast::net::{Input, Match, Networked, Recorder, Replay, ReplayError, Simulation};
use lockcast::{Error, EventKind, Game, Rules, Spawn, Tick, View, World};

/// Spawns an entity for each message, and is over at two.
#[derive(Clone, Default)]
struct Crowd(u8);

impl Game for Crowd {}

impl Networked for Crowd {
    fn save(&self) -> Vec<u8> {
        vec![self.0]
    }

    fn before_tick(&mut self, input: &Input, world: &mut World) -> Result<(), Error> {
        self.0 += input.messages.len() as u8;
        input.messages.iter().try_for_each(|_| world.spawn(Spawn::new()).map(drop))
    }

    fn is_over(&self, _: &View) -> bool {
        self.0 == 2
    }
}

fn crowd(size: u8) -> Match<Crowd> {
    Match::new(World::new(Rules::from_toml("attributes.Health = {}").unwrap(), 0), Crowd(size))
}

#[test]
fn a_match_rolls_its_game_back_with_its_world() {
    let mut crowd = crowd(1);
    let (before, checksum) = (crowd.checkpoint(), crowd.checksum());
    let mut input = Input::default();
    input.messages.push((0, Vec::new()));

    crowd.advance(&input).unwrap();
    assert_eq!((crowd.save(), crowd.world.entity_count(), crowd.is_over()), (vec![2], 1, true));

    crowd.restore(&before).unwrap();
    assert_eq!((crowd.save(), crowd.world.entity_count(), crowd.is_over()), (vec![1], 0, false));
    assert_eq!(crowd.checksum(), checksum);
}

#[test]
fn the_checksum_of_a_match_covers_both_its_game_and_its_world() {
    let mut later = crowd(0);
    later.advance(&Input::default()).unwrap();
    assert_ne!(crowd(0).checksum(), crowd(1).checksum());
    assert_ne!(crowd(0).checksum(), later.checksum());
}

#[test]
fn a_game_can_save_its_handles_with_serde() {
    let entity = crowd(0).world.spawn(Spawn::new()).unwrap();
    let bytes = postcard::to_allocvec(&entity).unwrap();
    assert_eq!(postcard::from_bytes(&bytes), Ok(entity));
    assert!(postcard::from_bytes::<lockcast::Entity>(&[0]).is_err());
}

#[test]
fn what_is_spawned_before_a_tick_keeps_its_events_and_cues() {
    #[derive(Clone)]
    struct Summoner;
    impl Game for Summoner {}
    impl Networked for Summoner {
        fn save(&self) -> Vec<u8> {
            Vec::new()
        }

        fn before_tick(&mut self, _: &Input, world: &mut World) -> Result<(), Error> {
            world.spawn(Spawn::unit(world.rules().unit("Imp").unwrap())).map(drop)
        }
    }
    let rules = "game.edition = 2\neffects.Glow = { duration = '9t', cues.applied = 'Puff' }\nunits.Imp.effects = 'Glow'";
    let mut game = Match::new(World::new(Rules::from_toml(rules).unwrap(), 0), Summoner);
    for _ in 0..3 {
        game.advance(&Input::default()).unwrap();
        let told = game
            .world
            .events()
            .filter(|it| [EventKind::Spawned, EventKind::Cue].contains(&it.kind));
        let imp = game.world.entities().last();
        let told: Vec<_> = told.map(|event| (event.kind, event.entity)).collect();
        assert_eq!(told, [(EventKind::Spawned, imp), (EventKind::Cue, imp)]);
    }
}

/// Counts ticks, and touches nothing in the world. It miscounts on the tick `fault`.
#[derive(Clone, Debug, Default)]
struct Counter {
    count: u32,
    fault: Option<Tick>,
}

impl Game for Counter {}

impl Networked for Counter {
    fn save(&self) -> Vec<u8> {
        self.count.to_le_bytes().into()
    }

    fn load_saved(&mut self, saved: &[u8]) -> Result<(), Error> {
        let bytes = saved.try_into().map_err(|_| Error::Game("not a counter".into()))?;
        self.count = u32::from_le_bytes(bytes);
        Ok(())
    }

    fn before_tick(&mut self, _: &Input, world: &mut World) -> Result<(), Error> {
        self.count += 1 + u32::from(self.fault == Some(world.tick() + 1));
        Ok(())
    }
}

fn record_bytes(mut game: impl Simulation, ticks: Tick) -> Vec<u8> {
    let mut recorder = Recorder::new(&game);
    for _ in 0..ticks {
        game.advance(&Input::default()).unwrap();
        recorder.ran(&game, &Input::default()).unwrap();
    }
    recorder.finish()
}

fn record(game: impl Simulation, ticks: Tick) -> Replay {
    Replay::from_bytes(&record_bytes(game, ticks)).unwrap()
}

fn counted(count: u32, fault: Option<Tick>, ticks: Tick) -> Replay {
    record(Match::new(crowd(0).world, Counter { count, fault }), ticks)
}

fn load_counter(world: World, saved: &[u8]) -> Result<Match<Counter>, Error> {
    let mut game = Match::new(world, Counter::default());
    game.load_saved(saved).map(|()| game)
}

#[test]
fn a_fault_in_the_games_own_state_fails_playback_and_diff_names_its_tick() {
    let (right, wrong) = (counted(5, None, 12), counted(5, Some(7), 12));
    right.try_play_with(load_counter).unwrap().run_to(12).unwrap();
    let played = wrong.try_play_with(load_counter).unwrap().run_to(12);
    assert!(
        matches!(played, Err(ReplayError::Desync { tick: 7, game_only: true, .. })),
        "{played:?}"
    );
    wrong.play().run_to(12).unwrap();

    let parts =
        |other: &Replay| right.diff(other).unwrap().map(|it| (it.tick, it.game_only, it.edited));
    assert_eq!(parts(&wrong), Some((7, true, false)));
    assert_eq!(parts(&counted(6, None, 12)), Some((0, true, false)));
    assert_eq!(parts(&record(crowd(0).world, 12)), None);
}

#[test]
fn a_game_can_refuse_saved_bytes() {
    let refused = record(crowd(0), 1).try_play_with(load_counter).map(drop);
    assert_eq!(refused, Err(Error::Game("not a counter".into())));
}

#[test]
fn a_playback_seeks_both_ways_with_the_games_own_state() {
    let replay = counted(5, Some(390), 400);
    let mut playback = replay.try_play_with(load_counter).unwrap();
    assert!(matches!(playback.seek(400), Err(ReplayError::Desync { tick: 390, .. })));
    for tick in [300, 10, 256, 257, 128, 0, 389, 389] {
        playback.seek(tick).unwrap();
        let Match { world, game, .. } = playback.simulation();
        assert_eq!((world.tick(), game.count), (tick, 5 + tick));
    }
    assert_eq!(playback.seek(401), Err(ReplayError::NoSuchTick(401)));

    // This game has no `load_saved`.
    let replay = record(crowd(1), 3);
    let mut playback = replay.play_with(|world, _| Match::new(world, Crowd(0)));
    assert!(playback.seek(2).is_err());
    assert!(playback.seek(0).unwrap_err().to_string().contains("load_saved"));
}

#[test]
fn a_tick_that_is_sought_gives_its_events_even_where_a_keyframe_is_kept() {
    let rules = "attributes.Mana = {}
        effects.Tick = { duration = 'infinite', period = '1t', period_modifiers = { attribute = 'Mana', add = 1 } }";
    let mut world = World::new(Rules::from_toml(rules).unwrap(), 0);
    world.spawn(lockcast::Spawn::new().effect(world.rules().effect("Tick").unwrap())).unwrap();
    let replay = record(world, 200);
    let mut playback = replay.play();
    for tick in [200, 128] {
        playback.seek(tick).unwrap();
        assert_eq!(playback.simulation().events().len(), 2, "on tick {tick}");
    }
}

#[cfg(feature = "cli")]
#[test]
fn the_command_line_says_when_it_is_the_games_own_state() {
    let sandbox = crate::cli::Sandbox::with(&[]);
    for (name, fault) in [("right", None), ("wrong", Some(7))] {
        let game = Match::new(crowd(0).world, Counter { count: 0, fault });
        std::fs::write(sandbox.path(name), record_bytes(game, 12)).unwrap();
    }
    sandbox.run(&["diff", "right", "wrong"]).assert(1, &["at tick 7", "the game's own state"]);
    sandbox.run(&["replay", "wrong"]).assert(0, &["was not checked"]);
}
