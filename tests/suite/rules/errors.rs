//! Each fault gives one error, with its code, and underlines what is at fault.

use lockcast::{Code, Rules};

use super::{errors, load, underlined};

/// A row is some rules, the code, what is underlined, and a part of the message or help.
#[track_caller]
fn assert_refused(rows: &[(&str, &str, &str, &str)]) {
    for &(text, code, at, words) in rows {
        let errors = errors(text);
        let [error] = &errors[..] else { panic!("{text}: expected one error, got {errors:#?}") };
        assert_eq!((error.code().code(), underlined(error)), (code, at), "{text}: {error}");
        assert!(error.to_string().contains(words), "{text}: {error}");
    }
}

#[test]
#[rustfmt::skip]
fn ordinary_slips_get_their_own_message() {
    assert_refused(&[
        ("[effects.Effect.Fire]\nduration = '1s'", "unquoted_dot", "Fire", "[effects.\"Effect.Fire\"]"),
        ("[effects.A.B.C]\n[abilities.X]\non_start.apply = 'A.B.C'", "unquoted_dot", "B", "\"A.B.C\""),
        ("abilities.A.cooldown = 8", "missing_unit", "8", "\"8s\""),
        ("abilities.A.cooldown = 'pick(level, 12, 10)'", "missing_unit", "'pick(level, 12, 10)'", "unit"),
        ("abilities.A.cooldown = 8s", "syntax", "8s", "write \"8s\""),
        ("abilities.A.cooldown = '8 sec'", "formula_syntax", "8 sec", "`8s`"),
        ("abilities.A.cost.Mana = '1,5'", "decimal_comma", ",", "point"),
        ("abilities.A.cost.Mana = 1,5", "decimal_comma", ",", "point"),
        ("game.tick_rate = '1,000'", "decimal_comma", "'1,000'", "separator"),
        ("cues.A.priority = 'level'", "wrong_type", "'level'", "no formula"),
        ("cues.A.priority = 'pick(level, 1, 2)'", "wrong_type", "'pick(level, 1, 2)'", "no formula"),
        ("cues.A.priority = 1.5", "out_of_range", "1.5", "whole number"),
        ("effects.A.modifiers = { attribute = 'Mana', add = 1, live = true }", "meaningless", "live", "instant"),
        ("abilities.A.on_release = { stop = true, detached = true }", "meaningless", "detached", "`after`"),
        ("effects.A.on_apply = { remove = 'A' }", "meaningless", "remove", "instant"),
        ("effects.A.on_apply = { apply = 'A', while_casting = true }", "meaningless", "while_casting", "instant"),
        ("abilities.A.cooldown = '-2s'", "out_of_range", "'-2s'", "negative"),
        ("abilities.A.on_release = { stop = true, after = '-1t' }", "out_of_range", "'-1t'", "negative"),
        ("abilities.A.cost.Mana = '50%'", "percent", "50%", "`0.5`"),
        ("abilities.A.cost.Mana = 50%", "percent", "50%", "decimal"),
        ("abilities.A.cost.mana = 5", "letter_case", "mana", "write `Mana`"),
        ("abilities.A.Cooldown = '1s'", "letter_case", "Cooldown", "write `cooldown`"),
        ("abilities.A.cooldown = “1s”", "curly_quotes", "“", "straight"),
        ("abilities.A.when = 'has(self, ‘State’)'", "curly_quotes", "‘", "straight"),
        ("abilities.A.cooldown\u{a0}= '1s'", "syntax", "\u{a0}", "invisible"),
        ("```toml", "syntax", "```toml", "Markdown"),
        ("attributes.Santé = {}", "syntax", "é", "needs quotes"),
        ("attributes = { 'é' = {}, 'e\u{301}' = {} }", "duplicate", "'é'", "twice"),
        ("effects.Burn.duration = '1s'", "duplicate", "Burn", "first at base:"),
        ("game.life = 'Mana'", "duplicate", "life", "first at base:3"),
        ("attributes.Armor = 5", "wrong_type", "5", "{ default = 5 }"),
        ("effects.A = { duratoin = '1s', grants_tags = 'X' }", "unknown_key", "duratoin", "`duration`"),
        ("projectiles.A.sped = 1", "unknown_key", "sped", "`speed`"),
        ("projectiles.A = {}", "missing_key", "A", "`speed`"),
        ("abilities.A.commit = 'relase'", "unknown_choice", "'relase'", "`release`"),
        ("effects.A.grants_tags = 'X.'\neffects.A.duration = '1s'", "bad_name", "'X.'", "dot"),
        ("effects.'A '.duration = '1s'", "bad_name", "'A '", "space"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_fault_in_a_formula_is_underlined_inside_it() {
    assert_refused(&[
        ("abilities.A.when = '1 + source.Helth > 2'", "unknown_name", "Helth", "`Health`"),
        ("abilities.A.when = 'Mana > 2'", "unknown_name", "Mana", "source.Mana"),
        ("abilities.A.when = 'caster.Mana'", "unknown_name", "caster", "role"),
        ("abilities.A.when = \"has(self, 'State.Stunn')\"", "ungiven_tag", "State.Stunn", "`State.Stun`"),
        ("abilities.A.when = 'has(self, State)'", "arguments", "State", "quotes"),
        ("abilities.A.when = '1 + flor(2)'", "unknown_name", "flor", "`floor`"),
        ("abilities.A.when = '1 + clamp(2)'", "arguments", "clamp(2)", "clamp(x, lo, hi)"),
        ("abilities.A.when = 'curve(level, 5, 1, 2, 3)'", "arguments", "2", "rise"),
        ("abilities.A.when = 'event.amont'", "unknown_name", "amont", "`amount`"),
        ("abilities.A.when = '1 < 2 < 3'", "formula_syntax", "<", "and"),
        ("abilities.A.when = '1 && 2'", "formula_syntax", "&", "`and`"),
        ("abilities.A.when = '(1 + 2'", "formula_syntax", "2", "`)`"),
        ("abilities.A.when = ''", "formula_syntax", "''", "empty"),
        ("abilities.A.when = '1 + 3000000000'", "out_of_range", "3000000000", "2,147,483,647"),
        ("abilities.A.when = inf", "wrong_type", "inf", "not a number"),
        ("attributes.A.max = '2 * self.Mana'", "misplaced_read", "self.Mana", "bare"),
        ("units.A.radius = 'level'", "misplaced_read", "level", "constant"),
    ]);
}

#[test]
#[rustfmt::skip]
fn chance_is_refused_wherever_it_would_be_drawn_an_unstated_number_of_times() {
    let lasting = "effects.A.duration = 'infinite'\n";
    for text in [
        "attributes.A.default = 'chance(1)'",
        "abilities.B.cost.Mana = 'chance(1)'",
        "abilities.B.when = 'chance(1)'",
        "abilities.B.target = { kind = 'entity', range = 'chance(1)' }",
        "abilities.B.cost_effect = 'C'\neffects.C.modifiers = { attribute = 'Mana', add = 'chance(1)' }",
        "effects.A.active_when = 'chance(1)'",
        "effects.A.modifiers = { attribute = 'Mana', add = 'chance(1)', live = true }",
        "effects.A.intercepts = { on = 'cost', amount = 'chance(1)' }",
        "effects.A.intercepts = { on = 'activate', block = true, when = 'chance(1)' }",
        "effects.B = { duration = '1s', aura = { effect = 'A', relation = 'any', when = 'chance(1)' } }",
        "units.U.bot.priorities = { ability = 'Jab', when = 'chance(1)' }",
    ] {
        let codes: Vec<Code> = errors(&format!("{lasting}{text}")).iter().map(|it| it.code()).collect();
        assert_eq!(codes, [Code::MisplacedChance], "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn combinations_that_mean_nothing_are_refused() {
    assert_refused(&[
        ("effects.A.grants_tags = 'X'", "meaningless", "grants_tags", "`duration`"),
        ("effects.A = { duration = '1s', period = '1t' }", "meaningless", "'1t'", "nothing to land"),
        ("effects.A = { duration = '1s', on_period.heal = 1 }", "meaningless", "on_period", "`period`"),
        ("effects.A.duration = '0s'", "out_of_range", "'0s'", "1 tick"),
        ("effects.A.modifiers = { attribute = 'Might', add = 1 }", "derived_change", "'Might'", "derived"),
        ("effects.A.modifiers = { attribute = 'Mana' }", "missing_key", "modifiers", "`add`"),
        ("effects.A.modifiers = { attribute = 'Mana', add = 1, multiply = 2 }", "meaningless", "multiply", "second"),
        ("effects.A = { duration = '1s', aura = { effect = 'Burn', relation = 'any' } }", "meaningless", "'Burn'", "infinite"),
        ("effects.A = { duration = '1s', triggers = { on = 'cue', do.heal = 1 } }", "unknown_choice", "'cue'", "cue"),
        ("effects.A = { duration = '1s', triggers = { on = 'applied', name = 'Jab', do.heal = 1 } }", "unknown_name", "'Jab'", "effect"),
        ("effects.A = { duration = '1s', intercepts = { on = 'cost', redirect = 'source' } }", "meaningless", "redirect", "recipient"),
        ("game.intercepts = { on = 'damage', block = true, amount = 1 }", "meaningless", "amount", "`block`"),
        ("game.intercepts = { on = 'heal', block = true, redirect = 'other' }", "meaningless", "redirect", "`block`"),
        ("game.intercepts = { on = 'apply', block = true, reason = 'immune' }", "meaningless", "'immune'", "no reasons"),
        ("effects.A = { duration = '1s', triggers = { on = 'damaged', reason = 'dead', do.heal = 1 } }", "meaningless", "'dead'", "no reasons"),
        ("effects.A = { duration = '1s', triggers = { on = 'ended', reason = ['spent', 'dead'], do.heal = 1 } }", "meaningless", "'dead'", "`died`"),
        ("effects.A = { duration = '1s', triggers = { on = 'refused', reason = 'immune', do.heal = 1 } }", "meaningless", "'immune'", "`no_line_of_sight` or `replaced`"),
        ("abilities.A.target.recheck = false", "meaningless", "recheck", "`kind"),
        ("effects.A = { duration = 'infinite', aura = { effect = 'A', relation = 'any' } }", "cycle", "{ effect = 'A', relation = 'any' }", "`A` -> `A`"),
        ("effects.A = { duration = '1s', grants_abilities = 'B' }\nabilities.B.passive = 'A'", "cycle", "'B'", "`A` -> `B` -> `A`"),
        ("attributes = { A.max = 'B', B.default = 'A', C.min = 'A' }", "cycle", "'B'", "`A` -> `B` -> `A`"),
        ("attributes.A = { derived = 1, default = 2 }", "meaningless", "default", "`derived`"),
        ("attributes.A.on_max_change = 'scale'", "meaningless", "on_max_change", "`max`"),
        ("abilities.A.cost.Might = 1", "derived_change", "Might", "derived"),
        ("abilities.A = { windup = '1s', hold = {} }", "meaningless", "windup", "`hold`"),
        ("abilities.A = { concurrent = true, on_release = { heal = 1, after = '1t' } }", "meaningless", "concurrent", "instant"),
        ("abilities.A = { commit = 'release', refund = 1 }", "meaningless", "refund", "start"),
        ("abilities.A.refund = 50", "out_of_range", "50", "from 0 to 1"),
        ("abilities.A.shared_cooldowns.Jab = '1s'", "duplicate", "Jab", "ability"),
        ("abilities.A.cost_effect = 'Burn'", "meaningless", "'Burn'", "instant"),
        ("abilities.A.cooldown_effect = 'Burn'", "meaningless", "'Burn'", "grants_tags"),
        ("abilities.A.target.range = 5", "meaningless", "range", "`kind"),
        ("abilities.A.on_channel.heal = 1", "meaningless", "on_channel", "`channel`"),
        ("abilities.A.on_start = [{ heal = 1 }, { to = 'self' }]", "missing_key", "{ to = 'self' }", "no verb"),
        ("abilities.A.on_start = { heal = 1, damage = 1 }", "meaningless", "heal", "second verb"),
        ("abilities.A.on_start = { heal = 1, stacks = 1 }", "meaningless", "stacks", "`apply` or `remove`"),
        ("abilities.A.on_start = { apply = 'Zap', duration = '1s' }", "meaningless", "duration", "instant"),
        ("abilities.A.on_start = { apply = 'Burn', stacks = 65536 }", "out_of_range", "65536", "65535"),
        ("abilities.A.on_start = { modify_cooldown = 'Jab', add = -2 }", "missing_unit", "-2", "\"-2s\""),
        ("abilities.A.on_start = { heal = 1, to = { around = 'self' } }", "missing_key", "to", "`relation`"),
        ("abilities.A.on_start = { heal = 1, to = { radius = 1, relation = 'any' } }", "meaningless", "radius", "`around`"),
        ("abilities.A.on_start.push = { away = 'self', speed = 1 }", "missing_key", "push", "`distance`"),
        ("abilities.A.on_start.teleport = [0, 2000000]", "out_of_range", "2000000", "1000000"),
        ("game.tick_rate = 0", "out_of_range", "0", "from 1"),
        ("game.external = 'Bern'", "unknown_name", "'Bern'", "`Burn`"),
    ]);
    let lifeless = Rules::from_toml("abilities.A.on_start.damage = 1").unwrap_err();
    assert!(lifeless.to_string().contains("`damage` needs `game.life`"), "{lifeless}");
}

#[test]
fn what_is_odd_but_has_a_meaning_loads() {
    for text in [
        "effects.A.cues = 'Flash'",
        "effects.A = { duration = '1s', triggers = { on = 'rejected', reason = ['dead', 'intercepted'], do.heal = 1 } }",
        "effects.A = { duration = '1s', triggers = { on = 'interrupted', reason = ['died', 'disabled'], do.heal = 1 } }",
        "effects.A = { duration = '1s', triggers = { on = 'tag_gained', tags = 'State', do.heal = 1 } }",
        "effects.A = { duration = '1s', period = '1t', cues.period = 'Tick' }",
        "effects.A = { duration = '1s - 2s', on_apply.heal = 'event.amount + elapsed + index' }",
        "effects.A = { duration = '1ms', modifiers = { attribute = 'Might', add = 1 } }",
        "effects.A = { persists = true, duration = 'source.Mana' }",
        "abilities.A = { passive = ['Burn', 'Zap'], cooldown = 0, shared_cooldowns.global = 0 }",
        "abilities.A = { concurrent = true, windup = '0s', on_release = { heal = 1, after = '1t', detached = true } }",
        "abilities.A = { let.luck = 'roll(1, 6)', cost.Mana = 'param.luck', blocked_by = 'State' }",
        "abilities.A.on_start = { apply = 'Burn', duration = 'infinite', source = 'summoner( summoner(other) )' }",
        "abilities.A.on_start = [{ move = [1, 2] }, { move = ['x(self)', 'level'] }, { move = ['source', 'point'] }]",
        "abilities.A.on_start = { revoke_ability = '*', key = 'Sword' }",
        "attributes = { 'Max Rage' = {}, 'Resist.Fire' = {}, A.max = \"'Max Rage' + Resist.Fire\" }",
        "attributes.'Max Rage' = {}\nabilities.A.when = \"self.'Max Rage' > 0\"",
    ] {
        load(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    }
}

#[test]
fn every_error_is_reported_in_one_pass_in_order_of_line() {
    let text = "[effects.Slow]\nduration = 3\nmodifers = []\n\n[abilities.Nova]\nwhen = 'source.A + source.B'\n";
    let errors = errors(text);
    let found: Vec<_> =
        errors.iter().map(|it| (it.location().unwrap().line(), it.code())).collect();
    let unknown = (6, Code::UnknownName);
    assert_eq!(found, [(2, Code::MissingUnit), (3, Code::UnknownKey), unknown, unknown]);

    let error = &errors[1];
    assert_eq!(error.location().unwrap().to_string(), "case:3:1");
    assert_eq!(error.definition().as_deref(), Some("effects.Slow"));
    assert_eq!(error.key().as_deref(), Some("modifers"));
    assert_eq!(error.suggestion(), Some("modifiers"));
    assert_eq!(load(text).unwrap_err().to_string().lines().count(), 4);
}

#[test]
fn a_file_that_cannot_be_parsed_does_not_make_its_names_unknown_elsewhere() {
    let uses = "[abilities.Nova]\non_release.apply = 'Slow'\ncooldown = 8";
    let error = Rules::builder().toml("a", "[effects.Slow").toml("b", uses).build().unwrap_err();
    let codes: Vec<Code> = error.diagnostics().iter().map(|it| it.code()).collect();
    assert_eq!(codes, [Code::Syntax, Code::MissingUnit]);
}

#[test]
fn the_docs_list_every_code_and_no_other() {
    let page = include_str!("../../../docs/diagnostics.md");
    let rows = page.lines().filter_map(|line| Some(line.strip_prefix("| `")?.split_once('`')?.0));
    assert_eq!(
        rows.collect::<Vec<_>>(),
        Code::ALL.iter().map(|code| code.code()).collect::<Vec<_>>()
    );
}
