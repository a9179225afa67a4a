use lockcast::Code;

use super::{assert_error, assert_same, error, rules};

const BOLT: &str = "abilities.Bolt = { abstract = true, cooldown = '2s', tags = ['A', 'B'], \
    target = { kind = 'entity', range = 5 }, on_release = { damage = 1, after = '1s' } }\n";

fn heir(keys: &str) -> lockcast::RulesBuilder {
    rules(&format!("{BOLT}abilities.Heir = {{ extends = 'Bolt', {keys} }}"))
}

#[test]
fn parents_come_first_then_without_then_own_keys_then_append() {
    let keys = "without = ['cooldown', 'target.range', 'tags'], tags = 'C', target.count = 2, \
        on_release = { heal = 2 }, append = { tags = 'D', on_release = { heal = 3 }, on_start.heal = 4 }";
    let plain = "abilities.Heir = { tags = ['C', 'D'], target = { kind = 'entity', count = 2 }, \
        on_release = [{ heal = 2 }, { heal = 3 }], on_start = { heal = 4 } }";
    assert_same(heir(keys), plain);
}

#[test]
fn every_kind_inherits_and_lists_inside_tables_are_appended_to() {
    let text = "damage = { A = { abstract = true, crit = 1 }, B.extends = 'A' }
        selectors = { A = { abstract = true, count = 1 }, B = { extends = 'A', relation = 'any', meta.x = 1 } }
        projectiles = { A = { abstract = true, radius = 1 }, B = { extends = 'A', speed = 2 } }
        effects.A = { abstract = true, duration = '1s', cues = 'X', stacking = { max = 2, on_full.heal = 1 } }
        effects.B = { extends = 'A', append = { cues.ended = 'Y', stacking.on_full = [{ heal = 2 }] } }";
    let plain = "selectors.B = { count = 1, relation = 'any' }\ndamage.B.crit = 1\nprojectiles.B = { radius = 1, speed = 2 }
        [effects.B]\nduration = '1s'\ncues = { applied = 'X', ended = 'Y' }
        stacking = { max = 2, on_full = [{ heal = 1 }, { heal = 2 }] }";
    assert_same(rules(text), plain);
}

#[test]
fn items_are_dropped_by_their_places_in_the_inherited_list() {
    let text =
        "abilities.A = { abstract = true, on_release = [{ heal = 1 }, { heal = 2 }, { heal = 3 }] }
        abilities.B = { extends = 'A', without = ['on_release[0]', 'on_release[1]'] }";
    assert_same(rules(text), "abilities.B.on_release.heal = 3");
}

#[test]
fn a_key_that_is_set_reaches_heirs_and_inherited_lists() {
    let builder = heir("without = ['tags', 'target', 'on_release.after']")
        .set("abilities.Heir.on_release[0].damage", "9")
        .set("abilities.Bolt.cooldown", "7s");
    assert_same(builder, "abilities.Heir = { cooldown = '7s', on_release.damage = 9 }");
}

#[test]
fn a_fault_points_at_its_line_and_names_the_heir() {
    let text = "abilities.Bolt = { abstract = true, on_release.apply = 'Brun' }\nabilities.Heir.extends = 'Bolt'";
    assert_error(rules(text), Code::UnknownName, ("rules.toml:1", "'Brun'"), "abilities.Heir");
    for (keys, code, text, word) in [
        ("without = 'cooldwon'", Code::UnknownKey, "'cooldwon'", "`cooldown`"),
        ("append.cooldown = '1s'", Code::WrongType, "cooldown", "not a list"),
        ("append.on_relase = []", Code::UnknownKey, "on_relase", "`on_release`"),
        ("abstract = 'maybe'", Code::WrongType, "'maybe'", "Heir"),
        ("abstrct = true", Code::UnknownKey, "abstrct", "`abstract`"),
        ("on_start.activate = 'Bolt'", Code::UnknownName, "'Bolt'", "is abstract"),
    ] {
        assert_error(heir(keys), code, ("rules.toml:2", text), word);
    }
    for (text, code, place, word) in [
        ("units.A.extends = 'B'\nunits.B.extends = 'A'", Code::Cycle, "'B'", "`A` -> `B` -> `A`"),
        ("units.A.extends = 'B'\neffects.B = {}", Code::UnknownName, "'B'", "its own kind"),
        ("units.A = { abstract = true, raduis = 1 }", Code::UnknownKey, "raduis", "`radius`"),
        (
            "abilities.A.on_release = { heal = 1, to = 'S' }\nselectors.S.abstract = true",
            Code::UnknownName,
            "'S'",
            "is abstract",
        ),
        ("attributes.A.extends = 'Mana'", Code::UnknownKey, "extends", "unknown key"),
    ] {
        assert_error(rules(text), code, ("rules.toml:1", place), word);
    }
}

#[test]
fn dropping_a_key_that_is_not_there_is_only_a_warning() {
    let rules = heir("without = 'windup'").build().unwrap();
    assert!(rules.warnings().iter().any(|it| it.message() == "there is no `windup` to drop"));
}

#[test]
fn a_templates_fault_is_not_listed_for_each_of_many_heirs() {
    let heirs: String = (0..50).map(|n| format!("units.U{n}.extends = 'T'\n")).collect();
    let error = rules(&format!("units.T = {{ abstract = true, radius = -1 }}\n{heirs}"))
        .build()
        .unwrap_err();
    assert_eq!(error.diagnostics().len(), 3, "{error}");
}

#[test]
fn a_long_chain_loads_and_lists_that_double_are_refused() {
    let chain: String = (1..3000)
        .map(|n| format!("U{n} = {{ abstract = true, extends = 'U{}' }}\n", n - 1))
        .collect();
    let text =
        format!("[units]\nU0 = {{ abstract = true, radius = 2 }}\n{chain}Last.extends = 'U2999'");
    assert_same(rules(&text), "units.Last.radius = 2");

    let heirs: String = (0..100).map(|n| format!("U{n}.extends = 'T'\n")).collect();
    let text = format!("[units]\nT.meta.text = '{}'\n{heirs}", "x".repeat(1 << 20));
    assert_eq!(error(rules(&text)).code(), Code::TooLarge);
}
