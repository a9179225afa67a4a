//! Planted faults, each of which the checker must find.

use std::cell::Cell;
use std::rc::Rc;

use lockcast::{
    Action, Check, CheckError, Checker, Entity, Error, Game, Hook, Outbox, Rules, Spawn, Tick,
    View, World,
};

fn world() -> (World, Entity) {
    let rules = Rules::from_toml("game.life = 'Health'\nattributes.Health.default = 1000").unwrap();
    let mut world = World::new(rules, 1);
    let hero = world.spawn(Spawn::new()).unwrap();
    (world, hero)
}

/// Each hook deals one more damage than the last.
#[derive(Clone)]
enum Counter {
    Own(i32),
    /// Its clones share the count, as they would a global.
    Leaked(Rc<Cell<i32>>),
}

impl Game for Counter {
    fn hook(&mut self, hook: &Hook<'_>, _: &View, outbox: &mut Outbox<'_>) -> Result<(), Error> {
        let count = match self {
            Self::Own(count) => std::mem::replace(count, *count + 1),
            Self::Leaked(count) => count.replace(count.get() + 1),
        };
        outbox.submit(Action::damage(count).to(hook.recipient.unwrap()))
    }
}

/// Raises a hook on each tick from 3 to 20, and gives the first desync.
fn first_desync(checker: &mut Checker<Counter>, hero: Entity) -> Option<(Tick, Check)> {
    let hook = [Action::hook("Strike", 0).to(hero).into()];
    match (1..=20).try_for_each(|tick| checker.step(if tick < 3 { &[] } else { &hook })) {
        Ok(()) => None,
        Err(CheckError::Desync(desync)) => Some((desync.tick(), desync.check())),
        Err(error) => panic!("{error}"),
    }
}

#[test]
fn a_game_that_keeps_its_own_state_passes_every_check() {
    let (world, hero) = world();
    let life = world.rules().life().unwrap();
    let mut checker = Checker::new(world, Counter::Own(1));
    assert_eq!(first_desync(&mut checker, hero), None);
    assert_eq!(checker.world().current(hero, life), Some((1000 - (1..=17).sum::<i32>()).into()));
}

#[test]
fn each_check_that_runs_a_copy_catches_a_nondeterministic_hook() {
    for check in [Check::Peer, Check::Snapshot, Check::Rollback] {
        let (world, hero) = world();
        let mut checker = Checker::with_checks(world, Counter::Leaked(Rc::default()), &[check]);
        assert_eq!(first_desync(&mut checker, hero), Some((3, check)));
    }
}

#[test]
fn a_peer_that_was_set_up_differently_is_caught() {
    let ((first, hero), (second, _)) = (world(), world());
    let mut checker = Checker::new(first, Counter::Own(1)).with_peer(second, Counter::Own(2));
    assert_eq!(first_desync(&mut checker, hero), Some((3, Check::Peer)));
}

#[test]
fn events_that_differ_are_caught_where_the_state_agrees() {
    let mut checker = Checker::with_checks(world().0, (), &[Check::Peer]);
    let calls = Cell::new(0);
    let error =
        checker.step_after(move |world, ()| world.submit(Action::cue("Flash", calls.replace(5))));
    let text = error.unwrap_err().to_string();
    assert!(text.starts_with("desync on tick 1: a second peer has as event 0"), "{text}");
}

#[test]
fn a_desync_names_the_rows_that_differ() {
    let (world, hero) = world();
    let mut checker = Checker::with_checks(world, (), &[Check::Peer]);
    let x = Cell::new(17);
    let error = checker.step_after(move |world, ()| world.set_position(hero, [x.replace(23), 0]));
    let Err(CheckError::Desync(desync)) = error else { panic!("{error:?}") };
    let text = desync.to_string();
    assert!(
        desync.rows().len() == 1 && text.contains("(17, 0)") && text.contains("(23, 0)"),
        "{text}"
    );
}

#[test]
fn changes_between_ticks_reach_every_copy() {
    let mut checker = Checker::new(world().0, ());
    for x in 0..20 {
        checker
            .step_after(move |world, ()| world.spawn(Spawn::new().at([x, 0])).map(drop))
            .unwrap();
    }
    assert_eq!(checker.world().entity_count(), 21);
}

#[test]
fn an_error_on_every_copy_is_no_desync() {
    let (world, hero) = world();
    let mut checker = Checker::new(world, ());
    let error = checker.step(&[Action::teleport([2_000_000, 0]).to(hero).into()]);
    assert!(matches!(error, Err(CheckError::World(Error::OutOfBounds(_)))));
    assert_eq!(checker.step(&[]), Ok(()));
}

#[test]
fn a_hook_that_fails_loses_only_what_it_submitted_on_every_copy() {
    #[derive(Clone)]
    struct Fussy;

    impl Game for Fussy {
        fn hook(
            &mut self,
            hook: &Hook<'_>,
            _: &View,
            outbox: &mut Outbox<'_>,
        ) -> Result<(), Error> {
            outbox.submit(Action::damage(hook.amount).to(hook.recipient.unwrap()))?;
            if hook.name == "Good" { Ok(()) } else { Err(Error::Game(hook.amount.to_string())) }
        }
    }

    let (world, hero) = world();
    let life = world.rules().life().unwrap();
    let mut checker = Checker::new(world, Fussy);
    let hooks = [("Good", 1), ("Bad", 2), ("Good", 4), ("Bad", 8)]
        .map(|(name, amount)| Action::hook(name, amount).to(hero).into());
    assert_eq!(checker.step(&hooks), Err(Error::Game("2".into()).into()));
    checker.step(&[]).unwrap();
    assert_eq!(
        (checker.world().tick(), checker.world().current(hero, life)),
        (2, Some(995.into()))
    );
}
