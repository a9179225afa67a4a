//! Recording, playing and comparing.

use lockcast::net::{Input, Recorder, Replay, ReplayError, Simulation};
use lockcast::{Action, Tick, World};

use super::{arena, flip_a_bit, mage, mage_of, zap};

const TICKS: Tick = 12;

fn input(world: &World) -> Input {
    let mut input = Input::default();
    match world.tick() % 6 {
        0 => input.commands.push(zap(world, 0, 1).sent_by(0)),
        1 => input.commands.push(Action::damage(3).to(mage_of(world, 0)).into()),
        2 => input.messages.push((1, b"good game".into())),
        3 => input.departed.push(2),
        4 => input.returned.push(2),
        _ => {}
    }
    input
}

/// The bytes, and the world at the end. `between` is called after each tick is recorded.
fn record(mut between: impl FnMut(&mut World, &mut Recorder)) -> (Vec<u8>, World) {
    let mut world = arena(2, 7);
    let mut recorder = Recorder::new(&world);
    for tick in 1..=TICKS {
        let input = input(&world);
        world.advance(&input).unwrap();
        recorder.record(tick, &input, world.checksum()).unwrap();
        between(&mut world, &mut recorder);
    }
    (recorder.finish(), world)
}

fn replay(between: impl FnMut(&mut World, &mut Recorder)) -> Replay {
    Replay::from_bytes(&record(between).0).unwrap()
}

fn played(replay: &Replay) -> World {
    let mut playback = replay.play();
    playback.run_to(Tick::MAX).unwrap();
    playback.into_simulation()
}

#[test]
fn a_replay_gives_back_the_inputs_the_edits_and_the_notes_from_its_bytes_alone() {
    let (bytes, world) = record(|world, recorder| {
        if world.tick() % 6 == 0 {
            world.spawn(mage()).unwrap();
            recorder.edit(world).unwrap();
            recorder.note(b"reinforcements");
        }
    });
    let replay = Replay::from_bytes(&bytes).unwrap();
    assert!(replay.is_complete());
    assert_eq!([5, 6].map(|tick| replay.input(tick).unwrap().returned.len()), [1, 0]);
    assert_eq!(played(&replay).snapshot(), world.snapshot());
    assert_eq!(
        replay.notes().collect::<Vec<_>>(),
        [6, 12].map(|tick| (tick, &b"reinforcements"[..]))
    );
    for tick in 0..TICKS {
        assert_eq!(replay.input(tick + 1), Some(&input(&replay.world_at(tick).unwrap())));
    }
    assert!(matches!(replay.world_at(13), Err(ReplayError::NoSuchTick(13))));
}

#[test]
fn a_tick_with_no_input_takes_fourteen_bytes() {
    let mut recorder = Recorder::new(&arena(2, 0));
    drop(recorder.take_bytes());
    recorder.record(1, &Input::default(), 0).unwrap();
    assert_eq!(recorder.take_bytes().len(), 14);
}

#[test]
fn a_recording_cut_at_any_byte_plays_up_to_its_last_whole_tick() {
    let (mut bytes, mut ends) = (Vec::new(), Vec::new());
    let (rest, _) = record(|_, recorder| {
        bytes.extend(recorder.take_bytes());
        ends.push(bytes.len());
    });
    bytes.extend(rest);
    let start = Recorder::new(&arena(2, 7)).take_bytes().len();
    for cut in 0..bytes.len() {
        if cut < start {
            assert!(matches!(Replay::from_bytes(&bytes[..cut]), Err(ReplayError::NoStart)));
            continue;
        }
        let replay = Replay::from_bytes(&bytes[..cut]).unwrap();
        assert!(!replay.is_complete());
        assert_eq!(played(&replay).tick() as usize, ends.partition_point(|&end| end <= cut));
    }
    let padded = [&bytes[..ends[4] + 5], &[0; 100]].concat();
    assert_eq!(Replay::from_bytes(&padded).unwrap().last_tick(), 5);
}

#[test]
fn a_finished_recording_with_any_byte_changed_is_refused() {
    let (bytes, _) = record(|_, _| {});
    for position in 0..bytes.len() {
        let mut damaged = bytes.clone();
        damaged[position] ^= 1 << (position % 8);
        let read = Replay::from_bytes(&damaged).map(|replay| replay.last_tick());
        assert!(
            matches!(read, Err(ReplayError::Corrupt(_) | ReplayError::NotAReplay)),
            "{position}: {read:?}"
        );
    }
}

#[test]
fn a_recorder_refuses_a_tick_out_of_turn() {
    let mut world = arena(2, 0);
    let mut recorder = Recorder::new(&world);
    let skipped = recorder.record(2, &Input::default(), 0);
    assert!(matches!(skipped, Err(ReplayError::OutOfTurn { expected: 1, given: 2, .. })));
    world.step().unwrap();
    assert!(matches!(
        recorder.edit(&world),
        Err(ReplayError::OutOfTurn { expected: 0, given: 1, .. })
    ));
}

#[test]
fn a_fault_that_no_input_explains_is_a_desync_whose_rows_need_evidence() {
    let faulty = |keeps_evidence| {
        replay(|world, recorder| match world.tick() {
            4 => flip_a_bit(world),
            5 if keeps_evidence => recorder.evidence(world),
            _ => {}
        })
    };
    let sound = replay(|_, _| {});
    assert_eq!(sound.diff(&sound).unwrap(), None);
    assert!(matches!(faulty(true).play().run_to(TICKS), Err(ReplayError::Desync { tick: 5, .. })));

    let blind = sound.diff(&faulty(false)).unwrap().unwrap();
    assert_eq!((blind.tick, blind.inputs_differ, blind.rows), (5, false, None));
    let rows = sound.diff(&faulty(true)).unwrap().unwrap().rows.unwrap();
    assert_eq!(
        rows.iter().map(|row| row.entity).collect::<Vec<_>>(),
        [Some(mage_of(sound.start(), 1))]
    );
}

#[test]
fn a_direct_edit_that_only_one_side_made_is_named() {
    let edited = replay(|world, recorder| {
        if world.tick() == 4 {
            flip_a_bit(world);
            recorder.edit(world).unwrap();
        }
    });
    let divergence = edited.diff(&replay(|_, _| {})).unwrap().unwrap();
    assert_eq!((divergence.tick, divergence.edited, divergence.rows.unwrap().len()), (4, true, 1));
}

#[test]
fn replays_are_compared_over_the_ticks_that_they_share() {
    let (whole, mut world) = (replay(|_, _| {}), replay(|_, _| {}).world_at(6).unwrap());
    let mut recorder = Recorder::new(&world);
    assert_eq!(whole.diff(&Replay::from_bytes(&recorder.clone().finish()).unwrap()).unwrap(), None);

    world.step().unwrap();
    recorder.record(7, &Input::default(), world.checksum()).unwrap();
    let divergence = whole.diff(&Replay::from_bytes(&recorder.finish()).unwrap()).unwrap().unwrap();
    assert_eq!((divergence.tick, divergence.inputs_differ), (7, true));

    (0..TICKS).for_each(|_| world.step().unwrap());
    let later = Replay::from_bytes(&Recorder::new(&world).finish()).unwrap();
    assert!(matches!(whole.diff(&later), Err(ReplayError::NoOverlap)));
}
