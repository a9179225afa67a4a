use lockcast::{Code, Rules};

use crate::cases::{files, path};

const GAME: &str = "game.life = 'Health'\nattributes = { Health = { default = 100, min = 0, max = 100 }, Power = {} }\n";

/// The codes of its errors, or else of its lints.
fn codes(text: &str, edition: u32, external: &str) -> Vec<Code> {
    let settings = format!("game.edition = {edition}\ngame.external = [{external}]");
    let built =
        Rules::builder().toml("game", &(GAME.to_owned() + &settings)).toml("rules", text).build();
    let diagnostics = built.as_ref().map_or_else(|error| error.diagnostics(), Rules::warnings);
    let all = diagnostics.iter().map(|it| it.code());
    all.filter(|code| ![Code::Unused, Code::UntestedTag].contains(code)).collect()
}

/// Each of `wrong` gets one warning, which listing `A` in `game.external` silences, and each of
/// `right` gets none. `@` in `frame` stands for them.
#[track_caller]
fn assert_lint(code: Code, frame: &str, wrong: &[&str], right: &[&str]) {
    for text in wrong.iter().map(|part| frame.replace('@', part)) {
        assert_eq!(codes(&text, 1, ""), [code], "{text}");
        assert_eq!(codes(&text, 1, "'A'"), [], "{text}");
    }
    for text in right.iter().map(|part| frame.replace('@', part)) {
        assert_eq!([codes(&text, 1, ""), codes(&text, 2, "")], [[], []], "{text}");
    }
}

#[test]
fn each_sample_mistake_gets_its_warning_and_no_other() {
    let expected = [
        ("blink-with-no-recipient", Code::NoRecipient, "to = \"self\""),
        ("chance-as-a-percentage", Code::SureChance, "chance(0.25)"),
        ("items-that-set-each-other-off", Code::TriggerLoop, "cause"),
        ("param-that-nothing-sets", Code::UnsetParam, "`bite`"),
        ("signal-that-nothing-sends", Code::NeverFires, "`Detonate`"),
        ("time-beside-a-bare-number", Code::MixedUnits, "`7s`"),
    ];
    assert_eq!(files("tests/mistakes").len(), expected.len());
    for (name, code, help) in expected {
        let scenario =
            lockcast::Scenario::load(path(&format!("tests/mistakes/{name}.toml"))).unwrap();
        let [warning] = scenario.rules().warnings() else {
            panic!("{name}: {:?}", scenario.rules().warnings())
        };
        assert!(warning.code() == code && warning.help().unwrap().contains(help), "{warning}");
    }
}

#[test]
fn a_param_must_be_set_where_it_is_read() {
    let frame = "effects.E.on_apply.heal = 1\nabilities.Elsewhere.let.x = 1\n[abilities.A]\n@";
    let wrong = [
        "on_release.heal = 'param.x'",
        "let = { x = 1, y = 'param.x' }",
        "on_release = [{ let.x = 1, do.heal = 1 }, { heal = 'param.x' }]",
        "on_release = [{ apply = 'E', params.x = 1 }, { heal = 'param.x' }]",
    ];
    let right = [
        "let.x = 1\non_release = { let = { x = 2, y = 'param.x' }, do.heal = 'param.y' }",
        "on_release.heal = 'param.x'\n[abilities.B]\nlet.x = 1\non_release.activate = 'A'",
        "on_release.heal = 'param.x'\n[scenario]\nscript = { at = 1, activate = 'A', params.x = 1 }",
    ];
    assert_lint(Code::UnsetParam, frame, &wrong, &right);

    let chain =
        "abilities.A.on_release.launch = 'P'\nprojectiles.P = { speed = 1, on_hit.apply = 'E' }
        effects.E.on_apply.heal = 'param.x'\n";
    assert_eq!(codes(chain, 2, ""), [Code::UnsetParam]);
    assert_eq!(codes(chain, 2, "'x'"), []);
    assert_eq!(codes(chain, 2, "'A'"), []);
    assert_eq!(codes(&format!("{chain}abilities.A.let.x = 1"), 2, ""), []);
    assert_eq!(codes(chain, 2, "'y'"), [Code::UnknownName]);
}

#[test]
fn a_time_is_not_mixed_with_a_bare_number() {
    let frame =
        "sheets.s = { keys = 1, columns = { N = 2, T = '2s' } }\nabilities.A.cooldown = \"@\"";
    let wrong = [
        "8s - level",
        "pick(level, 8s, 7)",
        "8s - 0.5 * level",
        "max(1, 2s / source.Power)",
        "if(level > 1, 3, 2s)",
        "curve(level, 1, 8s, 5, 4)",
        "1s + cell('s', level, 'N')",
    ];
    let right = [
        "8s - level * 1s",
        "pick(level, 8s, 0)",
        "8s - source.Power",
        "8s / (1 + level)",
        "1s * (3s / 1s + 1)",
        "if(now > 5, 1s, 2s)",
        "curve(level, 1, 8s, 5, 4s)",
        "1s + cell('s', level, 'T')",
    ];
    assert_lint(Code::MixedUnits, frame, &wrong, &right);
    assert_eq!(codes(&frame.replace('@', wrong[0]), 2, "'A'"), [Code::MissingUnit]);
    // Something read may be a rate for each tick.
    assert_eq!(codes("abilities.A.on_release.heal = '1s * source.Power + 5'", 2, ""), []);
    assert_eq!(
        codes("sheets.s = { keys = [1, 2], columns.T = ['2s', 1] }", 1, ""),
        [Code::MixedUnits]
    );
}

#[test]
fn an_action_can_have_a_recipient() {
    let frame = "units.U = {}\n[abilities.A]\ntarget.kind = 'point'\non_release = @";
    let wrong = [
        "{ damage = 1 }",
        "{ do.damage = 1 }",
        "{ damage = 1, to = 'summoner(target)' }",
        "{ do.damage = 1, to = { around = 'target', relation = 'any' } }",
        "{ to = 'self', do = { damage = 1, to = 'target' } }",
        "{ to = 'self', push = { toward = 'point', speed = 1, on_end.heal = 1 } }",
    ];
    let right = [
        "[{ spawn = 'U', link = 'x' }, { cue = 'C' }, { unlink = 'x' }]",
        "{ to = 'self', do.heal = 1 }",
        "{ to = { around = 'point', relation = 'any' }, push = { away = 'point', speed = 1, distance = 1, on_end.damage = 1 } }",
    ];
    assert_lint(Code::NoRecipient, frame, &wrong, &right);
    assert_eq!(
        codes("projectiles.A = { speed = 1, on_end.damage = 1 }", 2, ""),
        [Code::Meaningless]
    );
}

#[test]
fn a_listener_can_fire() {
    let frame = "damage.Fire.tags = 'Hot.Very'\nabilities.B = { tags = 'Spell', let.x = 1, on_release.signal = 'Go' }
        [effects.A]\nduration = 'infinite'\n@";
    let wrong = [
        "triggers = { on = 'signal', name = 'Stop', do.heal = 1 }",
        "triggers = { on = 'damaged', tags = 'Spell', do.heal = 1 }",
        "intercepts = { on = 'damage', ability_tags = 'Hot', block = true }",
        "intercepts = { on = 'param', name = 'y', block = true }",
    ];
    let right = [
        "triggers = { on = 'signal', name = 'Go', do.heal = 1 }",
        "triggers = { on = 'damaged', tags = ['Hot', 'Spell'], ability_tags = 'Spell', do.heal = 1 }",
        "intercepts = { on = 'param', name = 'x', block = true }",
    ];
    assert_lint(Code::NeverFires, frame, &wrong, &right);
    assert_eq!(codes(&frame.replace('@', wrong[0]), 1, "'Stop'"), []);
}

#[test]
fn triggers_do_not_set_each_other_off() {
    let frame = "damage.Fire = {}
        effects.B = { duration = 'infinite', triggers = { on = 'dealt_damage', do = { damage = 1, to = 'other' } } }
        effects.A = { duration = 'infinite', triggers = { do = { damage = 1, to = 'other' }, @ } }";
    let right = [
        "on = 'dealt_damage', cause = 'cast'",
        "on = 'dealt_damage', name = 'Fire'",
        "on = 'healed'",
    ];
    assert_lint(Code::TriggerLoop, frame, &["on = 'dealt_damage'", "on = 'damaged'"], &right);
}

#[test]
fn the_names_of_passives_decide_nothing() {
    let frame = "abilities = { A.passive = 'E', B.passive = 'F' }\nunits.U.abilities = ['A', 'B']
        effects.E = { duration = 'infinite', modifiers = { attribute = 'Power', add = 5 } }
        effects.F = { duration = 'infinite', modifiers = { attribute = 'Power', @ } }";
    let right = ["add = 2", "multiply = 2, priority = 1", "multiply = 1"];
    assert_lint(
        Code::PassiveOrder,
        frame,
        &["multiply = 2", "override = 1", "at_most = 3"],
        &right,
    );
}

#[test]
fn constants_make_sense() {
    let chance = "abilities.A.on_release = { heal = 1, when = 'chance(@)' }";
    assert_lint(Code::SureChance, chance, &["25", "3 / 2"], &["1", "0.25", "25 * level"]);
    assert_lint(Code::OutOfBounds, "units.A.attributes.Health = @", &["101", "-1"], &["100", "0"]);
    assert_lint(
        Code::OutOfBounds,
        "attributes.A = { min = 1, max = 5, @ }",
        &["default = 9"],
        &["", "default = 5"],
    );
    let period = "[effects.A]\nduration = '1s'\non_period.heal = 1\n@";
    let right = ["period = '1s'", "period = '2s'\npartial = true", "period = '2s'\nstacking = {}"];
    assert_lint(Code::LongPeriod, period, &["period = '2s'"], &right);
    let channel =
        "abilities.A = { on_channel.heal = 1, channel = { duration = '1s', period = '@' } }";
    assert_lint(Code::LongPeriod, channel, &["2s"], &["1s"]);
    let cooldown = "abilities.A.cooldown = '@'";
    assert_lint(
        Code::RoundedTime,
        cooldown,
        &["0.33s", "10ms"],
        &["0.5s", "2.48s", "1s / source.Power"],
    );
    assert_eq!(codes(&cooldown.replace('@', "0.33s"), 2, ""), []);
}

#[test]
fn a_bot_has_its_ability_and_a_projectile_strikes_its_target() {
    let frame = "abilities.B = {}\n[units.A]\nbot.priorities.ability = 'B'\n@";
    let right = ["abilities = 'B'", "[effects.E]\nduration = '1s'\ngrants_abilities = 'B'"];
    assert_lint(Code::NeverCast, frame, &[""], &right);
    let frame =
        "abilities.A = { target = { kind = 'entity', relation = 'ally' }, on_release.launch = 'P' }
        [projectiles.P]\nspeed = 1\non_hit.heal = 1\n@";
    assert_lint(Code::CannotStrike, frame, &[""], &["relation = 'ally'", "hits = 'target'"]);
    let frame = "projectiles.P = { speed = 1, on_hit.heal = 1 }\nselectors.S.relation = 'ally'\n@";
    let wrong = [
        "effects.A = { duration = '1s', triggers = { on = 'damaged', do = { launch = 'P', to = 'S' } } }",
        "effects.A = { duration = '1s', intercepts = { on = 'heal', do = { launch = 'P', to = 'S' } } }",
        "projectiles.A = { speed = 1, on_hit = { launch = 'P', to = 'S' } }",
        "abilities.A = { target = { kind = 'entity', relation = 'ally' }, on_release = { launch = 'P', toward = 'target' } }",
    ];
    let right = "abilities.A.on_release = { launch = 'P', to = 'S', toward = [1, 0] }";
    assert_lint(Code::CannotStrike, frame, &wrong, &[right]);
}

#[test]
fn a_named_selector_has_the_context_of_those_that_use_it() {
    let frame = "selectors.A = { around = 'point', radius = 3, relation = 'any' }
        abilities.B = { target.kind = '@', on_release = { heal = 1, to = 'A' } }";
    assert_lint(Code::UnsetContext, frame, &["self"], &["point"]);
    let frame = "projectiles.A = { speed = 1, when = '@ > 0' }";
    assert_lint(Code::UnsetContext, frame, &["event.amount"], &["target.Power"]);
}

#[test]
fn a_trigger_on_any_signal_needs_one_to_be_sent() {
    let frame = "effects.A = { duration = '1s', triggers = { on = 'signal', do.heal = 1 } }\n@";
    assert_lint(Code::NeverFires, frame, &[""], &["abilities.B.on_release.signal = 'Go'"]);
}

#[test]
fn the_context_is_read_only_where_it_is_set() {
    let wrong = [
        "{ heal = 'other.Power' }",
        "{ heal = 1, to = 'other' }",
        "{ heal = 'event.amount' }",
        "{ teleport = 'point' }",
    ];
    assert_lint(Code::UnsetContext, "abilities.A.on_release = @", &wrong, &[]);
    let applied = "effects.A.on_apply.heal = 'event.amount'\n@";
    let by_trigger =
        "effects.B = { duration = '1s', triggers = { on = 'damaged', do.apply = 'A' } }";
    assert_lint(
        Code::UnsetContext,
        applied,
        &["abilities.B.on_release.apply = 'A'"],
        &[by_trigger, ""],
    );
    let trigger =
        "effects.A = { duration = '1s', triggers = { on = '@', do.heal = 'other.Power' } }";
    assert_lint(Code::UnsetContext, trigger, &["changed"], &["damaged", "killed"]);

    let game =
        |on| format!("game.intercepts = {{ on = '{on}', amount = 'amount * source.Power' }}");
    assert_eq!(codes(&game("damage"), 2, ""), [Code::UnsetContext]);
    assert_eq!([codes(&game("damage"), 2, "'game'"), codes(&game("cost"), 2, "")], [[], []]);
}

#[test]
fn a_hole_in_a_text_is_not_misspelt() {
    let frame = "abilities.A = { let = { damage = 1, charge = 1 }, meta.text = 'Deals {@}' }";
    assert_lint(
        Code::NoEffect,
        frame,
        &["damge", "Cooldown"],
        &["damage", "player", "charges", "cost.Power"],
    );
}
