use lockcast::{
    CastPhase, Error, EventKind, Num, SIMULATION_VERSION, SnapshotError, SnapshotHeader, def,
};

use super::{Action, Rules, Spawn, World, busy};

/// Plays both on, and gives the tick and amount of each hit.
fn hits_of_both(mut world: World) -> Vec<(u32, Num)> {
    let mut twin = World::from_snapshot(world.rules().clone(), &world.snapshot()).unwrap();
    let mut hits = Vec::new();
    while world.tick() < 60 {
        assert_eq!(twin.snapshot(), world.snapshot());
        world.step().unwrap();
        twin.step().unwrap();
        assert!(world.events().eq(twin.events()));
        let damaged = twin.events().filter(|event| event.kind == EventKind::Damaged);
        hits.extend(damaged.map(|event| (twin.tick(), event.amount)));
    }
    hits
}

#[test]
fn a_snapshot_taken_mid_windup_and_mid_channel_resumes_exactly() {
    let (world, [mage, priest, ..]) = busy::world();
    assert_eq!(world.cast(mage).unwrap().phase, CastPhase::Windup);
    assert_eq!(world.cast(priest).unwrap().phase, CastPhase::Channel);
    let hits = hits_of_both(world);
    assert!([4, 7, 10, 13].iter().all(|&tick| hits.contains(&(tick, 2.into()))), "{hits:?}");
    assert!(hits.iter().any(|&(tick, amount)| tick == 7 && amount >= 5.into()), "{hits:?}");
}

#[test]
fn a_snapshot_taken_with_actions_waiting_resumes_exactly() {
    let (mut world, _) = busy::world();
    (3..8).for_each(|_| world.step().unwrap());
    let hits = hits_of_both(world);
    assert!(hits.contains(&(9, 7.into())) && hits.contains(&(11, 3.into())), "{hits:?}");
}

#[test]
fn a_snapshot_with_its_rules_opens_by_itself() {
    let (world, _) = busy::world();
    let (bare, whole) = (world.snapshot(), world.snapshot_with_rules());
    assert_eq!(World::open(&whole).unwrap().snapshot_with_rules(), whole);
    assert_eq!(World::from_snapshot(world.rules().clone(), &whole).unwrap().snapshot(), bare);
    assert!(matches!(World::open(&bare), Err(SnapshotError::NoRules)));
    let header = SnapshotHeader::read(&whole).unwrap();
    assert_eq!(header.simulation_version, SIMULATION_VERSION);
    assert_eq!((header.fingerprint, header.has_rules), (world.rules().fingerprint(), true));
}

#[test]
fn a_load_replaces_everything_or_nothing() {
    let (mut world, _) = busy::world();
    let (early, early_sum) = (world.snapshot(), world.checksum());
    world.step().unwrap();
    let (late, checkpoint) = (world.snapshot(), world.checkpoint());
    assert!(world.load(&early[..early.len() - 1]).is_err());
    assert_eq!(world.snapshot(), late);
    assert_ne!(world.events().len(), 0);
    world.load(&early).unwrap();
    assert_eq!((world.checksum(), world.events().len()), (early_sum, 0));
    assert_eq!(world.restore(checkpoint), Err(Error::UnknownCheckpoint));
}

#[test]
fn an_empty_world_is_only_a_header_and_an_end() {
    assert_eq!(World::new(Rules::from_toml(busy::RULES).unwrap(), 0).snapshot().len(), 65);
}

#[test]
fn a_vacant_index_is_taken_first_after_a_load() {
    let (mut world, [_, priest, ..]) = busy::world();
    world.submit(Action::despawn().to(priest)).unwrap();
    world.step().unwrap();
    let mut twin = World::from_snapshot(world.rules().clone(), &world.snapshot()).unwrap();
    let heir = twin.spawn(Spawn::new()).unwrap();
    assert_eq!((heir, heir.index()), (world.spawn(Spawn::new()).unwrap(), priest.index()));
}

#[test]
fn a_compiled_action_with_an_accent_typed_as_two_characters_is_saved() {
    let rules = Rules::from_toml("game.life = 'Health'\nattributes.Health.default = 9").unwrap();
    let mut world = World::new(rules.clone(), 0);
    let hero = world.spawn(Spawn::new()).unwrap();
    let mut damage = def::Action::default();
    damage.damage = Some("1 + param.cafe\u{301}".into());
    let action = Action::compile(&rules, &damage, &[]).unwrap();
    world.submit(action.to(hero).with_param("caf\u{e9}", 2)).unwrap();

    let mut loaded = World::from_snapshot(rules.clone(), &world.snapshot()).unwrap();
    loaded.step().unwrap();
    assert_eq!(loaded.current(hero, rules.attribute("Health").unwrap()), Some(6.into()));
}
