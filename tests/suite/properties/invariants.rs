//! What is true after every tick.

use std::collections::{BTreeSet, HashMap};

use lockcast::{Entity, EventKind, Num, Subject, World, def};
use proptest::prelude::*;

use super::config;
use super::generate::{case, make_moves, step};

/// The generators never add these loose.
const ONLY_GRANTED: [&str; 3] = ["State.Stun", "State.Fear", "Spent"];

fn assert_in_bounds(world: &World, entity: Entity) {
    let id = |name| world.rules().attribute(name).expect("an attribute");
    let current = |name| world.current(entity, id(name)).expect("a value");
    let whole = Num::from_int;
    for (name, min, max) in [
        ("MaxHealth", whole(1), Num::MAX),
        ("Health", whole(0), current("MaxHealth")),
        ("Mana", whole(0), (whole(60) + current("Power")).settled().max(whole(0))),
        ("Speed", whole(0), whole(60)),
        ("Power", whole(-80), whole(200)),
        ("Armor", whole(0), whole(300)),
    ] {
        for value in [world.base(entity, id(name)).expect("a value"), current(name)] {
            assert!(min <= value && value <= max, "{entity} has {value} {name}");
            assert_eq!(value, value.settled());
        }
    }
}

proptest! {
    #![proptest_config(config(16))]

    #[test]
    fn values_stay_settled_and_in_bounds(case in case()) {
        case.watch(|world| world.entities().for_each(|entity| assert_in_bounds(world, entity)));
    }

    #[test]
    fn a_tag_is_held_exactly_while_something_grants_it(case in case()) {
        let definitions: def::Definitions = toml::from_str(&case.text()).expect("definitions");
        case.watch(|world| {
            let name = |subject: Subject| world.rules().name(subject).expect("a name");
            for entity in world.entities() {
                let active = world.effects(entity).filter(|held| held.active);
                let granted: BTreeSet<&str> = active
                    .flat_map(|held| &definitions.effects[name(held.effect.into())].grants_tags)
                    .map(String::as_str)
                    .collect();
                let held: BTreeSet<&str> = world.tags(entity).map(|tag| name(tag.into())).collect();
                assert!(held.is_superset(&granted), "{entity} lacks one of {granted:?}");
                let orphan = held.difference(&granted).find(|tag| ONLY_GRANTED.contains(tag));
                assert_eq!(orphan, None, "{entity}");
            }
        });
    }

    #[test]
    fn the_events_account_for_every_tag_gained_and_lost(case in case()) {
        let mut world = case.world();
        for moves in &case.ticks {
            make_moves(&mut world, moves);
            let tags = |world: &World, entity| world.tags(entity).collect::<BTreeSet<_>>();
            let mut told: HashMap<_, _> = world.entities().map(|it| (it, tags(&world, it))).collect();
            for event in step(&mut world) {
                let known = event.entity.and_then(|entity| told.get_mut(&entity));
                let (Some(tags), Some(Subject::Tag(tag))) = (known, event.name) else { continue };
                let gained = event.kind == EventKind::TagGained;
                assert!(if gained { tags.insert(tag) } else { tags.remove(&tag) }, "{event:?}");
            }
            for (entity, told) in told.into_iter().filter(|(entity, _)| world.exists(*entity)) {
                assert_eq!(told, tags(&world, entity), "{entity} on tick {}", world.tick());
            }
        }
    }

    #[test]
    fn a_unit_dies_once_for_each_life(case in case()) {
        let mut world = case.world();
        let life = world.rules().life().expect("a life");
        for moves in &case.ticks {
            make_moves(&mut world, moves);
            let mut dead: BTreeSet<_> = world.entities().filter(|&it| !world.is_alive(it)).collect();
            for event in step(&mut world) {
                match (event.kind, event.entity) {
                    (EventKind::Died, Some(unit)) => assert!(dead.insert(unit), "{unit} died again"),
                    (EventKind::Revived, Some(unit)) => assert!(dead.remove(&unit), "{unit} was alive"),
                    _ => {}
                }
            }
            for unit in world.entities() {
                assert_eq!(world.is_alive(unit), !dead.contains(&unit));
                let least = world.base(unit, life).min(world.current(unit, life));
                assert!(dead.contains(&unit) || least > Some(Num::ZERO), "{unit} has no life");
            }
        }
    }
}
