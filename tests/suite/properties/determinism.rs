//! The future depends only on the saved state.

use std::time::Duration;

use lockcast::present::{Cue, Stage};
use lockcast::{Capacity, Checkpoint, Event, Rules, World};
use proptest::prelude::*;

use super::config;
use super::generate::{Dice, Host, case, make_moves, order, play, seed, step};

/// Compares what is derived too, which neither the checksum nor the diff has.
#[track_caller]
pub fn assert_same(left: &World, right: &World) {
    assert_eq!(left.checksum(), right.checksum(), "{:#?}", left.diff(right));
    for entity in left.entities() {
        for attribute in left.rules().attributes() {
            let [ours, theirs] = [left, right].map(|world| world.current(entity, attribute));
            assert_eq!(ours, theirs, "{entity} {:?}", left.rules().name(attribute));
        }
        assert!(left.tags(entity).eq(right.tags(entity)), "the tags of {entity}");
    }
    assert!(left.active_cues().eq(right.active_cues()));
}

#[track_caller]
pub fn reloaded(world: &World) -> World {
    let bytes = world.snapshot();
    let loaded = World::from_snapshot(world.rules().clone(), &bytes)
        .unwrap_or_else(|error| panic!("tick {}: {error}", world.tick()));
    assert_same(world, &loaded);
    assert_eq!(loaded.snapshot(), bytes);
    loaded
}

struct Flash;

impl Cue for Flash {
    fn update(&mut self, _: Duration) {}

    fn finished(&self) -> bool {
        true
    }
}

fn read_everything(world: &World, dice: &mut Dice) {
    world.preview_with(order(world, dice), &Host).expect("a verdict");
    for entity in world.entities() {
        if dice.chance(20) {
            world.action_bar_with(entity, &Host).expect("an action bar");
        }
        world.bot_order_with(entity, &Host).expect("an answer");
        let _ = (world.cast(entity), world.destination(entity), world.abilities(entity));
        world.effects(entity).for_each(drop);
    }
    world.projectiles().for_each(drop);
}

proptest! {
    #![proptest_config(config(12))]

    #[test]
    fn two_worlds_agree_however_their_rules_and_memory_were_set_up(case in case()) {
        let mut first = case.world();
        let rules = Rules::from_bytes(&first.rules().to_bytes()).expect("rules");
        let mut second = case.world_under(rules);
        let mut capacity = Capacity::default();
        (capacity.entities, capacity.instances) = (40, 300);
        second.reserve_capacity(capacity);
        second.trace_hits(true);
        second.checkpoint();
        for moves in &case.ticks {
            assert_eq!(play(&mut first, moves), play(&mut second, moves));
            assert_same(&first, &second);
        }
    }

    #[test]
    fn the_incremental_checksum_equals_a_full_walk(case in case()) {
        case.watch(|world| assert_eq!(world.checksum(), world.walked_checksum()));
    }

    #[test]
    fn a_world_restored_from_bytes_has_the_same_future(case in case()) {
        let mut world = case.world();
        for moves in &case.ticks {
            make_moves(&mut world, moves);
            let mut twin = reloaded(&world);
            assert_eq!(step(&mut world), step(&mut twin), "tick {}", world.tick());
            assert_same(&world, &twin);
        }
    }

    #[test]
    fn nested_and_repeated_rollbacks_leave_no_trace(case in case(), seed in seed()) {
        let mut straight = case.world();
        let mut world = straight.clone();
        let mut truth: Vec<(World, Vec<Event>)> = Vec::new();
        for moves in &case.ticks {
            truth.push((straight.clone(), play(&mut straight, moves)));
        }
        let (mut dice, mut marks) = (Dice(seed), Vec::<Checkpoint>::new());
        while let Some((_, events)) = truth.get(world.tick() as usize) {
            marks.push(world.checkpoint());
            if dice.chance(20) {
                for _ in 0..dice.below(4) {
                    play(&mut world, &[dice.bits(), dice.bits()]);
                    world.checkpoint();
                }
                make_moves(&mut world, &[dice.bits()]);
                marks.truncate(marks.len().saturating_sub(dice.below(5)).max(1));
                world.restore(marks[marks.len() - 1]).expect("a checkpoint");
                assert_same(&world, &truth[world.tick() as usize].0);
                assert_eq!(world.checksum(), world.walked_checksum());
                continue;
            }
            let moves = &case.ticks[world.tick() as usize];
            assert_eq!(&play(&mut world, moves), events, "tick {}", world.tick());
            if dice.chance(10) {
                marks.drain(..dice.below(marks.len()));
                world.forget_before(marks[0]).expect("a checkpoint");
            }
        }
        assert_same(&world, &straight);
    }

    #[test]
    fn reads_previews_and_presentation_change_nothing(case in case(), seed in seed()) {
        let mut watched = case.world();
        let (mut alone, mut dice) = (watched.clone(), Dice(seed));
        let mut stage = Stage::new();
        stage.register_fallback(|_| Flash);
        for moves in &case.ticks {
            make_moves(&mut watched, moves);
            read_everything(&watched, &mut dice);
            assert_eq!(step(&mut watched), play(&mut alone, moves));
            stage.record(&watched);
            stage.update(Duration::from_millis(100));
            assert_same(&watched, &alone);
        }
    }

    #[test]
    fn the_order_in_which_players_are_heard_from_does_not_matter(case in case(), seed in seed()) {
        let mut first = case.world();
        let (mut second, mut dice) = (first.clone(), Dice(seed));
        for moves in &case.ticks {
            let mut sent = Vec::new();
            for _ in 0..dice.below(8) {
                let order = order(&first, &mut dice);
                let player = first.player(order.unit()).unwrap_or(0);
                sent.push(order.sent_by(player));
            }
            sent.iter().for_each(|command| first.submit(command.clone()).expect("an order"));
            make_moves(&mut first, moves);
            let turn = dice.bits() as u16;
            sent.sort_by_key(|command| command.player().map(|player| (player ^ turn) % 4));
            sent.into_iter().for_each(|command| second.submit(command).expect("an order"));
            make_moves(&mut second, moves);
            assert_eq!(first.snapshot(), second.snapshot());
            assert_eq!(step(&mut first), step(&mut second));
        }
    }
}

proptest! {
    #![proptest_config(config(2))]

    #[test]
    fn far_timers_survive_a_load_and_a_long_rollback(case in case(), pause in 0..1000) {
        let mut world = case.watch(|_| ());
        let (start, mut twin) = (world.checkpoint(), reloaded(&world));
        for _ in 0..pause {
            step(&mut world);
        }
        world.restore(start).expect("a checkpoint");
        for tick in 0..1100 {
            assert_eq!(step(&mut world), step(&mut twin));
            if tick == pause {
                twin = reloaded(&twin);
            }
        }
        // A load refuses any clock that was missed.
        assert_same(&reloaded(&world), &twin);
    }
}
