use lockcast::{Action, Error};

use super::*;

#[test]
fn a_checkpoint_can_be_restored_again_but_later_ones_are_gone() {
    let mut world = world("");
    let hero = world.spawn(Spawn::new()).unwrap();
    let [first, second, third] = [(); 3].map(|()| {
        world.submit(Action::damage(10).to(hero)).unwrap();
        let checkpoint = world.checkpoint();
        world.step().unwrap();
        checkpoint
    });
    for _ in 0..2 {
        world.restore(second).unwrap();
        assert_eq!(
            (world.tick(), world.checksum(), world.events().len()),
            (1, second.checksum(), 0)
        );
        world.step().unwrap();
        assert_eq!(value(&world, hero, "Health"), 80.into());
    }
    assert_eq!(world.restore(third), Err(Error::UnknownCheckpoint));
    world.forget_before(second).unwrap();
    assert_eq!(world.restore(first), Err(Error::UnknownCheckpoint));
    world.restore(second).unwrap();
    assert_eq!(value(&world, hero, "Health"), 90.into());
    world.forget_checkpoints();
    assert_eq!(world.restore(second), Err(Error::UnknownCheckpoint));
}

#[test]
fn another_worlds_checkpoint_is_refused() {
    let (mut ours, mut theirs) = (world(""), world(""));
    theirs.step().unwrap();
    ours.checkpoint();
    assert_eq!(ours.restore(theirs.checkpoint()), Err(Error::UnknownCheckpoint));
}

#[test]
fn a_handle_to_a_predicted_summon_does_not_name_the_one_that_took_its_index() {
    let mut world = world("units = { Imp = {}, Wolf = {} }");
    let [a, b] = [(); 2].map(|()| world.spawn(Spawn::new()).unwrap());
    let before = world.checkpoint();
    let mut summon = |unit: &str, summoner: Entity| {
        world.restore(before).unwrap();
        world
            .submit(Action::spawn(world.rules().unit(unit).unwrap(), [0, 0]).by(summoner))
            .unwrap();
        world.step().unwrap();
        world.entities().last().unwrap()
    };
    let [predicted, other_unit, other_summoner, again] =
        [("Imp", a), ("Wolf", a), ("Imp", b), ("Imp", a)].map(|(unit, by)| summon(unit, by));
    assert_eq!([other_unit.index(), other_summoner.index()], [predicted.index(); 2]);
    assert!(predicted != other_unit && predicted != other_summoner);
    assert_eq!(predicted, again);
}

#[test]
fn in_edition_2_a_predicted_handle_names_no_unit_of_another_player_or_team() {
    let names_the_same = |edition: u32| {
        let mut world = world(&format!("game.edition = {edition}\nunits.Imp = {{}}"));
        let imp = Spawn::unit(world.rules().unit("Imp").unwrap()).team(1);
        let before = world.checkpoint();
        let predicted = world.spawn(imp.clone().player(0)).unwrap();
        [imp.clone().player(0), imp.clone().player(1), imp.clone().player(0).team(2), imp].map(
            |spawn| {
                world.restore(before).unwrap();
                assert_eq!(world.spawn(spawn).unwrap().index(), predicted.index());
                world.is_alive(predicted)
            },
        )
    };
    assert_eq!(names_the_same(2), [true, false, false, false]);
    assert_eq!(names_the_same(1), [true; 4]);
}

#[test]
fn one_units_extra_roll_changes_nobody_elses() {
    let rolled_by_the_second = |first_rolls: bool| {
        let mut world =
            world("effects.Luck.modifiers = { attribute = \"Mana\", add = \"roll(1, 1000000)\" }");
        let units = [(); 2].map(|()| world.spawn(Spawn::new()).unwrap());
        for &unit in &units[usize::from(!first_rolls)..] {
            world
                .submit(Action::apply(world.rules().effect("Luck").unwrap()).to(unit).by(unit))
                .unwrap();
        }
        world.step().unwrap();
        value(&world, units[1], "Mana")
    };
    assert_eq!(rolled_by_the_second(true), rolled_by_the_second(false));
}
