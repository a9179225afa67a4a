//! What `Source::test_with_warnings` warns of, and what it leaves alone.

use lockcast::scenario::Source;

/// The warnings of a scenario that passes, as tick and message. The rat despawns on tick 1.
fn warnings(keys: &str, script: &str) -> Vec<(u32, String)> {
    let text = format!(
        r#"
        game = {{ life = "Health", limits = {{ instances = 1, orders = 1 }} }}
        attributes.Health.default = 10
        effects.Mark.duration = "infinite"

        [scenario]
        {keys}
        entities = [{{ name = "hero", player = 0 }}, {{ name = "rat" }}]
        script = [{{ at = 1, despawn = true, to = "rat" }}, {script}]
        "#
    );
    let mut found = Vec::new();
    let source = Source::from_toml(&text);
    source.test_with_warnings(|it| found.push((it.tick(), it.message().into()))).unwrap();
    found
}

#[track_caller]
fn assert_one(found: &[(u32, String)], tick: u32, words: &str) {
    assert!(matches!(found, [(at, text)] if *at == tick && text.contains(words)), "{found:?}");
}

#[test]
fn reading_an_attribute_of_a_despawned_entity_warns_once_for_a_line() {
    for line in [
        "{ at = 2, expect = 'rat.Health == 10 and rat.Health == hero.Health' }",
        "{ at = 2, expect = 'not alive(rat) and base(rat.Health) == 10' }",
        "{ at = 'end', expect = 'exists(hero) and rat.Health == 10' }",
        "{ at = 2, expect_event = 'healed', amount = 'rat.Health', count = 0 }",
    ] {
        assert_one(&warnings("ticks = 2", line), 2, "`rat`, which has despawned");
    }
}

#[test]
fn a_read_that_is_earlier_skipped_guarded_or_of_the_dead_does_not_warn() {
    for line in [
        "{ at = 0, expect = 'rat.Health == 10' }",
        "{ at = 1, expect = 'not alive(rat) or rat.Health > 5' }",
        "{ at = 1, expect = 'if(alive(rat), rat.Health, 1)' }",
        "{ at = 1, expect = 'rat.Health == 10 and not exists(rat)' }",
        "{ at = 1, damage = 10, to = 'hero' }, { at = 1, expect = 'hero.Health == 0' }",
    ] {
        assert_eq!(warnings("", line), [], "{line}");
    }
}

#[test]
fn an_until_that_reads_a_despawned_entity_warns_once() {
    assert_one(&warnings("ticks = 5\nuntil = 'rat.Health > 50'", ""), 1, "`until` reads");
}

/// Hits the limit of instances on ticks 2 and 3.
const MARKS: &str = "{ at = 2, apply = 'Mark', to = 'hero', repeat = 2 }, \
                     { at = 3, apply = 'Mark', to = 'hero' },";

#[test]
fn a_limit_warns_once_unless_the_script_expects_it() {
    let with = |line: &str| warnings("", &format!("{MARKS} {line}"));
    assert_one(&with(""), 2, "game.limits.instances");
    assert_eq!(with("{ at = 3, expect_event = 'limit', name = 'instances' }"), []);
    assert_one(&with("{ at = 2, expect_event = 'limit' }"), 3, "instances");
    let none = "{ at = 1, expect_event = 'limit', name = 'instances', count = 0 }";
    assert_one(&with(none), 2, "instances");
}

#[test]
fn too_many_orders_warn_unless_the_script_expects_the_refusal() {
    let orders = "{ at = 2, stop = true, by = 'hero', player = 0 },".repeat(2);
    assert_one(&warnings("", &orders), 2, "game.limits.orders");
    let expected = "{ at = 2, expect_event = 'refused', reason = 'too_many_orders' }";
    assert_eq!(warnings("", &(orders + expected)), []);
}
