//! Where version 1's behaviour lasts, and where it stops, on a battle that a correction changes.

use lockcast::net::{Input, Playback, Recorder, Replay, ReplayError, Simulation};
use lockcast::{Action, EventKind, Rules, Spawn, Tick, World};

use super::{payload_of, records_of, replay_of};

const FRONT: &[u8] = include_bytes!("../../version1/battles/front.replay");
const TICK_RECORD: u8 = 2;

/// The battle, beside what its inputs give with the corrections.
struct Parting {
    old: Replay,
    /// It ends on `tick`.
    corrected: Replay,
    /// The first on which the two differ.
    tick: Tick,
}

impl Parting {
    fn find() -> Self {
        let old = Replay::from_bytes(FRONT).unwrap();
        let mut world = old.start().clone();
        let mut recorder = Recorder::new(&world);
        while old.checksum(world.tick()) == Some(world.checksum()) {
            let input = old.input(world.tick() + 1).expect("a tick that a correction changes");
            world.advance(input).unwrap();
            recorder.record(world.tick(), input, world.checksum()).unwrap();
        }
        let corrected = Replay::from_bytes(&recorder.finish()).unwrap();
        assert!(world.tick() > 1, "no tick would be played before it");
        Self { old, corrected, tick: world.tick() }
    }

    fn just_before(&self) -> Playback<'_> {
        let mut playback = self.old.play();
        playback.run_to(self.tick - 1).unwrap();
        playback
    }

    #[track_caller]
    fn assert_is_corrected(&self, mut world: World) {
        world.advance(self.old.input(self.tick).unwrap()).unwrap();
        assert_eq!(Some(world.checksum()), self.corrected.checksum(self.tick));
    }
}

#[test]
fn the_old_behaviour_survives_an_edit_record() {
    let parting = Parting::find();
    let world = parting.just_before().into_simulation();
    let mut recorder = Recorder::new(&world);
    recorder.edit(&world).unwrap();
    let edit = records_of(&recorder.finish()).remove(1);

    let mut records = records_of(FRONT);
    let mut ticks = (0..records.len()).filter(|&at| records[at][0] % 16 == TICK_RECORD);
    let parting_record = ticks.nth(parting.tick as usize - 1).unwrap();
    records.insert(parting_record, edit);
    let edited = replay_of(&records);
    let mut playback = edited.play();
    playback.run_to(parting.tick - 1).unwrap();
    // Only loading the edit undoes this.
    playback.simulation_mut().set_walls([]).unwrap();
    assert_ne!(playback.simulation().checksum(), world.checksum());
    assert_eq!(playback.step(), Ok(true));
    assert_eq!(Some(playback.simulation().checksum()), parting.old.checksum(parting.tick));
}

#[test]
fn the_old_behaviour_is_in_no_snapshot_or_checksum() {
    let parting = Parting::find();
    let (playback, corrected) = (parting.just_before(), &parting.corrected);
    let (old, new) = (playback.simulation(), corrected.world_at(parting.tick - 1).unwrap());
    assert_eq!([old.checksum(), old.walked_checksum()], [new.checksum(); 2]);
    assert!(old.snapshot() == new.snapshot());
    parting.assert_is_corrected(World::open(&old.snapshot_with_rules()).unwrap());
}

#[test]
fn the_old_behaviour_is_gone_once_the_simulation_leaves_its_playback() {
    let parting = Parting::find();
    let playback = parting.just_before();
    parting.assert_is_corrected(playback.simulation().clone());
    parting.assert_is_corrected(playback.into_simulation());
}

#[test]
fn a_diff_across_versions_blames_the_versions() {
    let Parting { old, corrected, tick: parts } = Parting::find();
    let error = old.diff(&corrected).unwrap_err();
    assert!(
        matches!(error, ReplayError::OtherSimulation { recorded: 1, tick, .. } if tick == parts),
        "{error}"
    );
}

#[test]
fn the_limit_on_candidates_is_off_in_an_old_replay() {
    const RULES: &str = r#"
        game.limits.candidates = 1
        attributes.Count = {}
        effects.Census.on_apply = { modify = "Count", add = 1, to = { relation = "any", order_by = "target.Count" } }
    "#;
    let mut world = World::new(Rules::from_toml(RULES).unwrap(), 0);
    let units = [(); 3].map(|()| world.spawn(Spawn::new()).unwrap());
    world.submit(Action::apply(world.rules().effect("Census").unwrap()).to(units[0])).unwrap();
    let mut recorder = Recorder::new(&world);
    world.step().unwrap();
    recorder.record(1, &Input::default(), world.checksum()).unwrap();
    let count = |world: &World, kind| world.events().filter(|event| event.kind == kind).count();
    assert_eq!([EventKind::Limit, EventKind::Changed].map(|kind| count(&world, kind)), [1, 0]);

    let mut records = records_of(&recorder.finish());
    payload_of(&mut records[0])[1] = 1;
    let old = replay_of(&records);
    let mut playback = old.play();
    assert!(playback.step().is_err(), "the checksum is that of the limited tick");
    let world = playback.simulation();
    assert_eq!([EventKind::Limit, EventKind::Changed].map(|kind| count(world, kind)), [0, 3]);
}
