//! JSON, values built in code, overrides and look-ups.

use lockcast::{Code, Name, Rules, def};

use super::{BROAD, underlined};

#[test]
fn json_reads_as_toml_does_with_its_decimals_as_typed() {
    let digits = "1000000000.0000000003";
    let json =
        format!(r#"{{ "$schema": "s", "attributes": {{ "A": {{ "default": {digits} }} }} }}"#);
    let toml = |digits| {
        Rules::from_toml(&format!("attributes.A.default = {digits}")).unwrap().fingerprint()
    };
    assert_eq!(Rules::from_json(&json).unwrap().fingerprint(), toml(digits));
    assert_ne!(toml(digits), toml("1000000000.0"));
}

#[test]
fn json_errors_have_lines_and_spans() {
    for (text, code, at) in [
        ("{ \"attributes\":\n{ \"A\": { \"max\": \"2 * Bee\" } } }", Code::UnknownName, "Bee"),
        ("{ \"attributes\": { \"A\": {},\n\"A\": {} } }", Code::Duplicate, "\"A\""),
        ("{ \"attributes\": {},\n}", Code::Syntax, "}"),
        ("{\n“game”: {} }", Code::CurlyQuotes, "“"),
        ("{ \"attributes\": { \"A\": {\n\"max\": null } } }", Code::WrongType, "null"),
        ("\n[]", Code::WrongType, "[]"),
    ] {
        let error = Rules::from_json(text).unwrap_err();
        let [only] = error.diagnostics() else { panic!("{error}") };
        assert_eq!((only.code(), underlined(only), only.location().unwrap().line()), (code, at, 2));
    }
}

#[test]
fn definitions_pass_through_serde_unchanged() {
    let definitions: def::Definitions = toml::from_str(BROAD).unwrap();
    let json = serde_json::to_string(&definitions).unwrap();
    assert_eq!(serde_json::from_str::<def::Definitions>(&json).unwrap(), definitions);
    let bytes = Rules::from_toml(BROAD).unwrap().to_bytes();
    assert_eq!(Rules::from_json(&json).unwrap().to_bytes(), bytes);
    assert_eq!(Rules::from_definitions(&definitions).unwrap().to_bytes(), bytes);
    let error = serde_json::from_str::<def::Effect>(r#"{ "duratoin": "1s" }"#).unwrap_err();
    assert!(error.to_string().contains("did you mean `duration`"), "{error}");
}

#[test]
fn values_built_in_code_merge_with_text_and_get_the_same_checks() {
    let mut ability = def::Ability::default();
    ability.on_release.push(def::Action::from_toml("{ apply = 'Slow', to = 'self' }").unwrap());
    let mut definitions = def::Definitions::default();
    definitions.abilities.insert("Nova".into(), ability);

    let error = Rules::from_definitions(&definitions).unwrap_err();
    assert_eq!(error.diagnostics()[0].path(), "abilities.Nova.on_release[0].apply");
    assert!(error.diagnostics()[0].location().is_none());
    let merged = Rules::builder().definitions(&definitions).toml("slow", "[effects.Slow]").build();
    assert_eq!(merged.unwrap().effects().len(), 1);
}

#[test]
fn an_action_is_read_from_keys_or_from_an_inline_table() {
    let action = def::Action::from_toml("damage = 5\nto = 'self'").unwrap();
    assert_eq!(action, def::Action::from_toml(" { damage = 5.0, to = 'self' }").unwrap());
    assert_eq!(action.damage, Some(5.into()));
    let error = def::Action::from_toml("{ damge = 5 }").unwrap_err();
    assert_eq!(underlined(&error.diagnostics()[0]), "damge");
    let error = def::Action::from_toml("{ damage = 5 }\nto = 'self'").unwrap_err();
    assert_eq!(underlined(&error.diagnostics()[0]), "to");
}

#[test]
fn an_override_is_the_same_as_editing_the_file() {
    for (path, value, from, to) in [
        ("abilities.Bolt.cooldown", "2s", "cooldown = \"1.5s\"", "cooldown = '2s'"),
        ("projectiles.Bolt.on_hit[0].damage", "7.5", "\"roll(20, 26)\"", "7.5"),
        ("effects.\"Effect.Burn\".on_period[0].damage", "1", "\"param.burn * stacks\"", "1"),
        (
            "abilities.Dash.face_target",
            "false",
            "stationary = false",
            "stationary = false\nface_target = false",
        ),
        ("game.limits.depth", "9", "depth = 32", "depth = 9"),
    ] {
        let set = Rules::builder().toml("broad", BROAD).set(path, value).build().unwrap();
        assert_eq!(
            set.fingerprint(),
            Rules::from_toml(&BROAD.replace(from, to)).unwrap().fingerprint(),
            "{path}"
        );
    }
}

#[test]
fn an_override_that_misses_says_why() {
    for (path, value, words) in [
        ("abilities.Bolts.cooldown", "2s", "did you mean `Bolt`"),
        ("abilities.Bolt.coldown", "2s", "did you mean `cooldown`"),
        ("abilities.Bolt.cooldown", "2", "no unit"),
        ("projectiles.Bolt.on_hit[2].damage", "1", "no place for `[2]`"),
        ("projectiles.Bolt.speed", "2\nturn = 3", "not a unit"),
        ("abilities..x", "1", "not a path"),
    ] {
        let error = Rules::builder().toml("broad", BROAD).set(path, value).build().unwrap_err();
        assert!(error.to_string().contains(words), "{error}");
    }
}

#[test]
fn names_become_ids_and_back_and_a_miss_suggests_the_nearest() {
    let rules = Rules::from_toml(BROAD).unwrap();
    assert_eq!(rules.name(rules.effect("Effect.Burn").unwrap()), Some("Effect.Burn"));
    assert_eq!(rules.name(Name::new("Ablaze")), Some("Ablaze"));
    assert_eq!(rules.name(Name::new("Unheard")), None);
    let cooldowns: Vec<_> = rules.cooldowns().filter_map(|id| rules.name(id)).collect();
    assert_eq!(cooldowns, ["Bolt", "Dash", "global"]);
    assert_eq!(rules.calcs().collect::<Vec<_>>(), ["Mend"]);
    assert_eq!((rules.tick_rate(), rules.speed()), (30, rules.attribute("Speed").ok()));
    assert_eq!(
        rules.ability("Dahs").unwrap_err().to_string(),
        "unknown ability `Dahs`; did you mean `Dash`?"
    );
}
