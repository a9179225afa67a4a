//! The incremental aggregator, against a plain fold.

use std::fmt::Write as _;

use lockcast::{Action, Entity, Num, Operation, Rules, Spawn, World};
use proptest::collection::vec;
use proptest::prelude::*;

use super::config;

/// More than the 16 that a mask of modified attributes tells apart. Each odd one is derived from
/// the one before it.
const ATTRIBUTES: usize = 20;
const EFFECTS: usize = 6;
const BOUND: i32 = 500;

#[derive(Clone, Debug)]
struct Modifier {
    attribute: usize,
    operation: Operation,
    quarters: i32,
    priority: i32,
    /// Whether it is captured from a param, and not a constant.
    captured: bool,
    captured_priority: bool,
}

fn modifier() -> impl Strategy<Value = Modifier> {
    let attribute = prop::sample::select(vec![0, 1, 2, 16, 17, 18]);
    let captures = (any::<bool>(), prop::bool::weighted(0.2));
    (attribute, prop::sample::select(Operation::ALL), -9..40, -1..2, captures).prop_map(
        |(attribute, operation, quarters, priority, (captured, captured_priority))| Modifier {
            attribute,
            operation,
            quarters,
            priority,
            captured,
            captured_priority,
        },
    )
}

fn rules(effects: &[Vec<Modifier>]) -> Rules {
    let mut text = String::from("game.tags = \"Off\"\n");
    for at in 0..ATTRIBUTES {
        let base = match at % 2 {
            0 => "default = 7.3".into(),
            _ => format!("derived = \"A{:02} / 3\"", at - 1),
        };
        writeln!(text, "attributes.A{at:02} = {{ {base}, min = -{BOUND}, max = {BOUND} }}")
            .unwrap();
    }
    for (at, modifiers) in effects.iter().enumerate() {
        writeln!(text, "[effects.E{at}]\nduration = \"{}t\"", 3 + 2 * at).unwrap();
        text += ["", "stacking.max = 3\n", "active_when = \"not has(self, 'Off')\"\n"][at % 3];
        for Modifier { attribute, operation, quarters, priority, captured, captured_priority } in
            modifiers
        {
            let nothing = if *captured_priority { " + param.four - 4" } else { "" };
            let divisor = if *captured { "param.four" } else { "4" };
            writeln!(text, "[[effects.E{at}.modifiers]]\nattribute = \"A{attribute:02}\"").unwrap();
            writeln!(
                text,
                "{operation} = \"{quarters} / {divisor}\"\npriority = \"{priority}{nothing}\""
            )
            .unwrap();
        }
    }
    Rules::from_toml(&text).unwrap_or_else(|error| panic!("{error}"))
}

fn fold(
    world: &World,
    entity: Entity,
    effects: &[Vec<Modifier>],
    attribute: usize,
    base: Num,
) -> Num {
    let mut held = Vec::new();
    for instance in world.effects(entity).filter(|instance| instance.active) {
        let at = world.rules().effects().position(|effect| effect == instance.effect).unwrap();
        for modifier in effects[at].iter().filter(|modifier| modifier.attribute == attribute) {
            held.extend(std::iter::repeat_n(modifier, instance.stacks as usize));
        }
    }
    held.sort_by_key(|modifier| modifier.priority);
    let value =
        held.iter().fold(base, |value, it| it.operation.apply(value, Num::ratio(it.quarters, 4)));
    value.settled().clamp(Num::from_int(-BOUND), Num::from_int(BOUND))
}

proptest! {
    #![proptest_config(config(64))]

    #[test]
    fn the_incremental_aggregator_equals_a_plain_fold(
        effects in vec(vec(modifier(), 0..4), EFFECTS),
        ticks in vec(vec((0..9, 0..EFFECTS, 0..2_usize), 0..6), 1..30),
    ) {
        let rules = rules(&effects);
        let (attributes, off): (Vec<_>, _) = (rules.attributes().collect(), rules.tag("Off").unwrap());
        let mut world = World::new(rules.clone(), 0);
        let entities = [(); 2].map(|()| world.spawn(Spawn::new()).unwrap());
        for actions in ticks {
            for (verb, number, entity) in actions {
                let effect = rules.effects().nth(number).unwrap();
                let action = match verb {
                    0 => Action::remove_stacks(effect, 1),
                    1 => Action::modify(attributes[number % 2 * 16], Operation::Add, Num::ratio(10, 3)),
                    2 => Action::add_tag(off),
                    3 => Action::remove_tag(off),
                    _ => Action::apply(effect).with_param("four", 4),
                };
                world.submit(action.to(entities[entity])).unwrap();
            }
            world.step().unwrap();
            for entity in entities {
                let mut before = Num::ZERO;
                for (at, &attribute) in attributes.iter().enumerate() {
                    let base = world.base(entity, attribute).unwrap();
                    if at % 2 == 1 {
                        assert_eq!(base, (before / Num::from_int(3)).settled());
                    }
                    before = fold(&world, entity, &effects, at, base);
                    assert_eq!(world.current(entity, attribute), Some(before), "A{at:02}");
                }
            }
        }
    }
}
