use lockcast::{Action, CastPhase, Order};

use super::*;

const MORE: &str = r#"
[effects.Ward]
duration = "10t"
grants_tags = "State.Warded"
modifiers = { attribute = "Mana", add = 5 }
absorb = { amount = 30 }
stacking = { max = 3 }

[abilities.Drain]
windup = "2t"
channel = { duration = "4t", period = "2t" }
recovery = "3t"
on_channel = { heal = 1 }
"#;

#[test]
fn an_effect_reads_with_its_time_stacks_and_shield() {
    let mut world = world(MORE);
    let (ward, mana) =
        (world.rules().effect("Ward").unwrap(), world.rules().attribute("Mana").unwrap());
    let hero = world.spawn(Spawn::new()).unwrap();
    world.submit(Action::apply_stacks(ward, 2).to(hero).by(hero)).unwrap();
    world.submit(Action::damage(12).to(hero)).unwrap();
    steps(&mut world, 4);

    let [held] = world.effects(hero).collect::<Vec<_>>()[..] else { panic!("one instance") };
    let timer = held.timer.unwrap();
    assert_eq!((held.effect, held.source, held.stacks), (ward, Some(hero), 2));
    assert_eq!((timer.left_ticks, timer.total_ticks, held.shield), (7, 10, Some(18.into())));
    assert_eq!(
        (world.base(hero, mana), world.current(hero, mana)),
        (Some(50.into()), Some(60.into()))
    );
    assert!(world.has_tag(hero, world.rules().tag("State").unwrap()));
    assert!(world.tags(hero).eq([world.rules().tag("State.Warded").unwrap()]));
}

#[test]
fn a_cast_reads_through_each_phase() {
    let mut world = world(MORE);
    let hero = world.spawn(with_abilities(&world, &["Drain"])).unwrap();
    world.submit(Order::activate(hero, world.rules().ability("Drain").unwrap())).unwrap();
    let mut read = || {
        world.step().unwrap();
        world.cast(hero).map(|cast| (cast.phase, cast.timer.unwrap().left_ticks))
    };
    let seen: Vec<_> = std::iter::from_fn(&mut read).collect();
    let (windup, channel, recovery) = (CastPhase::Windup, CastPhase::Channel, CastPhase::Recovery);
    let phases = [windup, windup, channel, channel, channel, channel, recovery, recovery, recovery];
    assert_eq!(seen, phases.into_iter().zip([2, 1, 4, 3, 2, 1, 3, 2, 1]).collect::<Vec<_>>());
}

#[test]
fn a_stale_handle_reads_as_nothing_even_when_its_index_is_taken() {
    let mut world = world(MORE);
    let (health, ward) = (world.rules().life().unwrap(), world.rules().effect("Ward").unwrap());
    let gone = world.spawn(Spawn::new().user_data(9)).unwrap();
    assert_eq!(world.user_data(gone), Some(9));
    world.submit(Action::despawn().to(gone)).unwrap();
    world.step().unwrap();
    let heir = world.spawn(Spawn::new().effect(ward).at([1, 1])).unwrap();

    assert_eq!((heir.index(), world.user_data(heir)), (gone.index(), Some(0)));
    assert_eq!(
        (world.current(gone, health), world.position(gone), world.team(gone)),
        (None, None, None)
    );
    assert_eq!(
        (world.effects(gone).count(), world.tags(gone).count(), world.stacks(gone, ward)),
        (0, 0, None)
    );
}

#[test]
fn an_id_from_larger_rules_reads_as_nothing() {
    let larger = world(MORE).rules().clone();
    let (mana, ward) = (larger.attribute("Mana").unwrap(), larger.effect("Ward").unwrap());
    let mut bare = World::new(Rules::from_toml("attributes.A = {}").unwrap(), 0);
    let hero = bare.spawn(Spawn::new()).unwrap();

    let numbers = [bare.current(hero, mana), bare.reserved(hero, mana), bare.maximum(hero, mana)];
    assert_eq!((numbers, bare.explain(hero, mana)), ([None; 3], None));
    assert_eq!(bare.stacks(hero, ward), None);
    assert_eq!(bare.cooldown(hero, larger.ability("Zap").unwrap()), None);
    assert!(!bare.has_tag(hero, larger.tag("State.Wet").unwrap()));
}
