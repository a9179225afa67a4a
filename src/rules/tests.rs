//! What only the crate can see: compiled formulas, the tables' invariants, and scripts.

use std::num::NonZeroU32;

use super::tables::{Magnitude, To};
use super::{Additions, Rules};
use crate::def;
use crate::formula::{Formula, Read, Role};
use crate::num::Num;
use crate::verbs::Verb;
use crate::vocabulary::{Entity, Name};

const HERO: Entity = Entity::new(3, NonZeroU32::MAX);

fn rules(text: &str) -> Rules {
    Rules::from_toml(text).unwrap()
}

#[test]
fn constant_formulas_fold_by_the_usual_precedence_with_times_in_ticks() {
    let rules = rules("game.tick_rate = 30");
    for (text, value) in [
        ("2 + 3 * 4", "14"),
        ("10 - 4 - 3", "3"),
        ("24 / 4 / 2", "3"),
        ("-2 * -(1 + 2)", "6"),
        ("not 1 == 2", "1"),
        ("not 0 and 0", "0"),
        ("true or true and false", "1"),
        ("1 + 1 >= 2 and 1 != 2", "1"),
        ("pick(2, 5, 6) + curve(5, 0, 0, 10, 1)", "6.5"),
        ("0.1s", "3"),
        ("1.5 s + 250ms + 2t", "54.5"),
        ("1_000e-3", "1"),
        ("1234567.0000000003", "1234567.0000000003"),
    ] {
        let folded = rules.compile_formula(text, &[]).unwrap().0.constant();
        assert_eq!(folded, Some(value.parse().unwrap()), "{text}");
    }
}

#[test]
fn a_formula_that_reads_or_draws_is_never_folded() {
    let rules = rules("");
    for text in ["0 * level", "if(true, 1, level)", "roll(1, 1)", "false and chance(1)"] {
        assert_eq!(rules.compile_formula(text, &[]).unwrap().0.constant(), None, "{text}");
    }
}

#[test]
fn a_formula_on_its_own_has_only_the_entities_that_it_is_given() {
    let rules = rules("");
    let compile = |text| rules.compile_formula(text, &[("hero", HERO)]);
    assert_eq!(
        compile("alive(hero)").unwrap().0,
        Formula::Read(Read::Alive(Role::Fixed(HERO).into()))
    );
    assert!(compile("alive(heor)").unwrap_err().to_string().contains("did you mean `hero`"));
    assert!(compile("alive(source)").is_err());
}

#[test]
fn a_number_becomes_a_formula_with_all_its_bits() {
    for number in [Num::ratio(1, 3), Num::ratio(-22, 7), Num::MAX, Num::from_bits(1)] {
        let formula = rules("").compile_formula(def::Formula::from(number).as_str(), &[]);
        assert_eq!(formula.unwrap().0.constant(), Some(number));
    }
}

#[test]
fn attributes_are_ordered_after_what_they_read_and_know_their_dependents() {
    let rules = rules(
        "attributes = { A.default = 'C', B = { default = 9, min = 5, max = 'C' }, C.default = 2, D = {} }",
    );
    let (tables, id) = (rules.tables(), |name| rules.attribute(name).unwrap());
    assert_eq!(*tables.attribute_order, ["C", "A", "B", "D"].map(id));
    assert_eq!(*tables.attributes[id("C")].dependents, [id("B")]);
    assert_eq!(["A", "B"].map(|name| tables.attributes[id(name)].absent), [2, 5].map(Num::from));
}

#[test]
fn a_tag_matches_its_descendants_and_not_its_lookalikes() {
    let rules =
        rules("game.tags = ['State.Buff.Speed', 'State.Buff-X', 'State.Buffer', 'State.Buff.A.B']");
    let buff = rules.tag("State.Buff").unwrap();
    let matches = rules.tags().filter(|&tag| rules.tables().tag_matches(buff, tag));
    let names: Vec<_> = matches.filter_map(|tag| rules.name(tag)).collect();
    assert_eq!(names, ["State.Buff", "State.Buff.A", "State.Buff.A.B", "State.Buff.Speed"]);
}

#[test]
fn captured_slots_follow_priority_and_then_the_period() {
    let rules = rules(
        "attributes.A = {}\n[effects.E]\nduration = '1s'\nperiod = '1t'\n\
         period_modifiers = { attribute = 'A', add = 'level' }\n\
         modifiers = [{ attribute = 'A', add = 'level', priority = 5 }, { attribute = 'A', add = 1 }, { attribute = 'A', add = 'level' }]",
    );
    let effect = &rules.tables().effects[rules.effect("E").unwrap()];
    let slots =
        effect.modifiers.iter().chain(effect.period_modifiers()).map(|it| match it.magnitude {
            Magnitude::Captured { slot, .. } => (it.priority.constant().unwrap(), Some(slot)),
            Magnitude::Constant(_) => (it.priority.constant().unwrap(), None),
        });
    let (low, high) = (0.into(), 5.into());
    assert_eq!(
        slots.collect::<Vec<_>>(),
        [(low, None), (low, Some(0)), (high, Some(1)), (low, Some(2))]
    );
    let attribute = &rules.tables().attributes[rules.attribute("A").unwrap()];
    assert_eq!(attribute.priorities.as_deref(), Some(&[low, high][..]));
}

#[test]
fn actions_and_listeners_are_named_by_path() {
    let rules = rules(
        "[effects.'A.B']\nduration = '1s'\ntriggers = { on = 'died', do.do = [{ stop = true }, { cue = 'C' }] }",
    );
    assert!(rules.tables().listeners.find("effects.\"A.B\".triggers[0]").is_some());
    let program = &rules.tables().program;
    let id = program.names().find("effects.\"A.B\".triggers[0].do[0].do[1]").unwrap();
    assert!(matches!(program[id].verb, Verb::Cue(_)));
}

#[test]
fn a_script_compiles_again_from_its_source_which_holds_only_the_entities_that_it_names() {
    let rules = rules("");
    let action =
        def::Action::from_toml("signal = 'Hi'\nto = 'target'\namount = 'x( target )'").unwrap();
    let script = rules
        .compile_script(&action, &[("other", Entity::new(1, NonZeroU32::MIN)), ("target", HERO)])
        .unwrap();
    assert_eq!(script.source, rules.compile_script(&action, &[("target", HERO)]).unwrap().source);
    let again = rules.script_from_source(&script.source).unwrap();
    assert!(
        matches!(&again.program[again.root].to, To::Role(who) if who.role == Role::Fixed(HERO))
    );
    assert!(
        (0..script.source.len())
            .all(|length| rules.script_from_source(&script.source[..length]).is_err())
    );
}

#[test]
fn added_words_survive_the_bytes_and_leave_the_fingerprint_alone() {
    let additions = Additions { words: ["Hi".into()].into(), ..Additions::default() };
    let worded = Rules::from_expanded(&Default::default(), additions).unwrap();
    assert_eq!(worded.fingerprint(), rules("").fingerprint());
    assert_eq!(Rules::from_bytes(&worded.to_bytes()).unwrap().name(Name::new("Hi")), Some("Hi"));
}
