//! Warnings, and what silences them.

use lockcast::Rules;

use super::underlined;

/// Each warning as its code and what it underlines.
fn warnings(text: &str) -> Vec<String> {
    let rules = Rules::from_toml(text).unwrap();
    rules.warnings().iter().map(|it| format!("{} {}", it.code(), underlined(it))).collect()
}

const NONE: [&str; 0] = [];

#[test]
fn a_definition_that_only_itself_refers_to_is_unused() {
    let text =
        "attributes.Luck = {}\neffects.Ward = { duration = '1s', on_apply.remove = 'Ward' }\n";
    assert_eq!(warnings(text), ["unused Luck", "unused Ward"]);
    assert_eq!(warnings(&format!("{text}game.external = ['Luck', 'Ward']")), NONE);
    assert_eq!(
        warnings(&format!(
            "{text}scenario.script = [{{ apply = 'Ward' }}, {{ expect = 'a.Luck' }}]"
        )),
        NONE
    );
}

#[test]
fn abilities_are_expected_to_be_used_once_units_have_some() {
    let text = "abilities = { Jab = {}, Kick = {} }\n";
    assert_eq!(warnings(text), NONE);
    assert_eq!(warnings(&format!("{text}units.Monk.abilities = 'Jab'")), ["unused Kick"]);
}

#[test]
fn a_tag_is_tested_by_a_test_of_itself_or_a_parent() {
    let text = "abilities.A = { on_start = [{ add_tag = 'Mark.Red' }, { add_tag = 'Marker' }], requires = 'Mark' }";
    assert_eq!(warnings(text), ["untested_tag 'Marker'"]);
}

#[test]
fn an_amount_that_settles_to_zero_is_flagged_and_a_plain_zero_is_not() {
    let modify = |amount| {
        warnings(&format!(
            "attributes.Gold = {{}}\nabilities.A.on_start = {{ modify = 'Gold', add = {amount} }}"
        ))
    };
    assert_eq!(modify("0.00004"), ["settles_to_zero 0.00004"]);
    assert_eq!(modify("'1 / 100000'"), ["settles_to_zero '1 / 100000'"]);
    assert_eq!(modify("0.0001"), NONE);
    assert_eq!(modify("0.0"), NONE);
}

#[test]
fn a_cost_is_unpayable_only_if_nothing_can_make_room_for_it() {
    let text =
        "attributes = { Cap.default = 50, Mana = { default = 'Cap', min = 10, max = 'Cap' } }\n";
    let cost = |more: &str| warnings(&format!("{text}{more}"));
    assert_eq!(cost("abilities.A.cost.Mana = 40"), NONE);
    assert_eq!(cost("abilities.A.cost.Mana = 41"), ["unpayable_cost 41"]);
    assert_eq!(cost("abilities.A.cost.Mana = 41\nunits.Sage.attributes.Cap = 51"), NONE);
    assert_eq!(
        cost("abilities.A = { cost.Mana = 99, on_start = { modify = 'Cap', add = 1 } }"),
        NONE
    );
    let through_effect = "abilities.A.cost_effect = 'Pay'\neffects.Pay.modifiers = { attribute = 'Mana', add = -41 }";
    assert_eq!(cost(through_effect), ["unpayable_cost 'Pay'"]);
}

#[test]
fn a_harmless_key_that_changes_nothing_is_a_warning() {
    assert_eq!(warnings("abilities.A.charges = 2"), ["no_effect charges"]);
    assert_eq!(warnings("# to come"), ["no_effect "]);
}
