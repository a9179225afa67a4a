//! The warnings of values that saturate, in both editions.

use lockcast::scenario::Source;

/// The warnings of a scenario that passes, one to a line.
fn warnings(edition: u32, rules: &str, script: &str) -> String {
    let text = format!(
        r#"
        game = {{ edition = {edition}, life = "Health" }}
        attributes.Health.default = 100
        attributes.Gold.default = 2000000000
        effects.Mark.duration = "infinite"
        {rules}

        [scenario]
        ticks = 4
        entities = [{{ name = "hero", effects = "Mark" }}, {{ name = "rat" }}]
        script = [{script}]
        "#
    );
    let mut found = Vec::new();
    let note =
        |it: lockcast::scenario::Warning| found.push(format!("{}: {}", it.tick(), it.message()));
    Source::from_toml(&text).test_with_warnings(note).unwrap();
    found.join("\n")
}

#[track_caller]
fn assert_warns(rules: &str, script: &str, expected: &str) {
    for edition in [1, 2] {
        assert_eq!(warnings(edition, rules, script), expected, "in edition {edition}");
    }
}

const GOLD: &str = "2: `hero.Gold` saturated, and came to 2147483648";

#[test]
fn a_change_to_an_attribute_warns_once() {
    let double = |at, to| format!("{{ at = {at}, modify = 'Gold', multiply = 2, to = '{to}' }},");
    assert_warns("", &(double(2, "hero") + &double(3, "rat")), GOLD);
    assert_warns(
        "",
        &(double(2, "hero") + "{ at = 2, modify = 'Gold', override = 1, to = 'hero' }"),
        GOLD,
    );
    let modifier = "{ attribute = 'Gold', add = 1000000000 }";
    for keys in
        [format!("modifiers = {modifier}"), format!("duration = '1s', modifiers = {modifier}")]
    {
        let rules = format!("effects.Rich = {{ {keys} }}");
        assert_warns(&rules, "{ at = 2, apply = 'Rich', to = 'hero' }", GOLD);
    }
}

#[test]
fn an_attributes_own_formula_warns() {
    let rules = "attributes.Worth.derived = 'Health * 20000000'";
    let expected = "2: `hero.Worth` saturated, and came to 2147483648";
    assert_warns(rules, "{ at = 2, heal = 10, to = 'hero' }", expected);
    let rules = "attributes.Debt.default = 'Gold * -2'";
    assert_warns(rules, "", "0: `hero.Debt` saturated, and came to -2147483648");
}

#[test]
fn an_amount_warns_with_what_it_reads() {
    let expected = "2: a formula for `rat` that reads `Gold` saturated, and came to 2147483648";
    assert_warns("", "{ at = 2, damage = 'hero.Gold * 2', to = 'rat' }", expected);
}

#[test]
fn a_part_of_a_formula_warns_past_the_editions_limit() {
    let hit =
        |by| format!("{{ at = 2, damage = 'hero.Gold * {by} / hero.Gold / {by}', to = 'rat' }}");
    assert!(warnings(1, "", &hit(100)).ends_with("saturated, and came to 0.0107"));
    assert_eq!(warnings(2, "", &hit(500_000)), "");
    assert!(warnings(2, "", &hit(1_000_000)).ends_with("saturated, and came to 0.5629"));
    assert_warns(
        "",
        "{ at = 3, expect = 'pow(hero.Gold, 2) > 0' }",
        "3: this expectation saturated",
    );
}

#[test]
fn a_constant_warns_with_its_key() {
    let rules = "abilities.Nuke.on_release = { damage = '2000000000 * 2' }";
    assert_warns(rules, "", "0: a constant in `abilities.Nuke.on_release[0].damage` saturated");
    let line = "{ at = 2, modify = 'Gold', add = '2000000000 * 2', to = 'hero' }";
    assert_warns("", line, &format!("2: a constant in `scenario.script[0]` saturated\n{GOLD}"));
}

#[test]
fn what_is_infinite_does_not_warn() {
    let rules = "effects.Copy = { duration = '1s', modifiers = { attribute = 'Health', add = \"remaining(self, 'Mark')\" } }";
    let script = r#"
        { at = 1, apply = "Mark", duration = "infinite", to = "rat" },
        { at = 1, apply = "Copy", to = "hero" },
        { at = 2, modify = "Gold", override = "remaining(hero, 'Mark') + 1s", to = "rat" },
        { at = 2, expect = "remaining(hero, 'Mark') * 2 > 1000000 and rat.Gold > 2147483647" },
    "#;
    assert_warns(rules, script, "");
}
