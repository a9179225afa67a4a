use lockcast::{Code, RulesBuilder};

use super::{assert_error, assert_same, rules};

const BASE: &str = "abilities.T = { abstract = true, cooldown = '1s', on_release.heal = 1 }
    abilities.A = { extends = 'T', cooldown = '2s', append.on_release.heal = 2 }";

fn patched(patches: &[&str]) -> RulesBuilder {
    patches.iter().fold(rules(BASE), |builder, patch| builder.patch_toml("patch.toml", patch))
}

#[test]
fn each_patch_works_on_what_the_earlier_ones_left() {
    let cases: [(&[&str], &str, &[u8]); 9] = [
        (
            &["abilities.A.append.on_release.heal = 3", "abilities.A.append.on_release.heal = 4"],
            "2s",
            &[1, 2, 3, 4],
        ),
        (&["abilities.T.append.on_release.heal = 3"], "2s", &[1, 3, 2]),
        (&["abilities.A.on_release.heal = 5"], "2s", &[5]),
        (&["abilities.A = { on_release.heal = 5, append.on_release.heal = 6 }"], "2s", &[5, 6]),
        (&["without = 'abilities.A.cooldown'"], "1s", &[1, 2]),
        (&["without = 'abilities.A.on_release'"], "2s", &[1]),
        (&["abilities.A.without = ['cooldown', 'on_release']"], "", &[]),
        (&["abilities.A.without = 'cooldown'", "abilities.A.cooldown = '9s'"], "9s", &[1, 2]),
        (&["without = 'abilities.A'\nabilities.A.on_release.heal = 7"], "", &[7]),
    ];
    for (patches, cooldown, heals) in cases {
        let heals: Vec<_> = heals.iter().map(|heal| format!("{{ heal = {heal} }}")).collect();
        let cooldown =
            if cooldown.is_empty() { String::new() } else { format!("cooldown = '{cooldown}'") };
        assert_same(
            patched(patches),
            &format!("[abilities.A]\n{cooldown}\non_release = [{}]", heals.join(", ")),
        );
    }
}

#[test]
fn a_patch_reaches_the_game_and_attributes_and_comes_before_what_is_set() {
    let base = "game.tags = 'A'\ngame.limits = { depth = 5, steps = 9 }\nattributes.X = { min = 0, max = 9 }";
    let patch = "game = { append.tags = 'B', limits.depth = 6, tick_rate = 40 }\nattributes.X = { without = 'min', default = 1 }";
    let builder = rules(base).set("game.tick_rate", "50").patch_toml("patch", patch);
    let plain = "game = { tags = ['A', 'B'], tick_rate = 50, limits = { depth = 6, steps = 9 } }
        attributes.X = { max = 9, default = 1 }";
    assert_same(builder, plain);
}

#[test]
fn a_patchs_sheet_merges_over_the_base_and_a_patch_can_change_a_cell() {
    let sheet = "sheets.s = { file = 's.csv', key = 'Name', abilities.cooldown = 'row.Time' }";
    let builder =
        patched(&[sheet, "sheets.s.cells.B.Time = '5s'"]).sheet("s.csv", "Name,Time\nA,3s\nB,4s");
    let plain = "abilities.A = { cooldown = '3s', on_release = [{ heal = 1 }, { heal = 2 }] }\nabilities.B.cooldown = '5s'";
    assert_same(builder, plain);
}

#[test]
fn a_fault_in_a_patch_points_at_the_patch() {
    for (patch, code, text, word) in [
        ("without = 'abilities.Aa.cooldown'", Code::UnknownName, "'abilities.Aa.cooldown'", "`A`"),
        (
            "without = 'abilities.T.cooldwon'",
            Code::UnknownKey,
            "'abilities.T.cooldwon'",
            "`cooldown`",
        ),
        (
            "without = 'abilities.A.cooldwon'",
            Code::UnknownKey,
            "'abilities.A.cooldwon'",
            "`cooldown`",
        ),
        ("without = 'abilities..A'", Code::Syntax, "'abilities..A'", "not a path"),
        ("abilities.T.windup = 5", Code::MissingUnit, "5", "abilities.A.windup"),
        ("abilities.A = 5", Code::WrongType, "5", "a table"),
    ] {
        assert_error(patched(&[patch]), code, ("patch.toml:1", text), word);
    }
    assert_error(
        rules("without = 'game.life'"),
        Code::UnknownKey,
        ("rules.toml:1", "without"),
        "only a patch",
    );
}

#[test]
fn a_patch_changes_a_sheet_and_what_its_rows_make() {
    let base = "sheets.s = { file = 's.csv', key = 'K', rows = [2, 2], abilities.append.on_release.heal = 'row.X' }";
    let patch = "sheets.s = { without = 'rows', abilities.append.on_release.heal = 9 }";
    let builder = rules(base).sheet("s.csv", "K,X\nA,1\nB,2").patch_toml("patch", patch);
    let plain = "abilities = { A.on_release = [{ heal = 1 }, { heal = 9 }], B.on_release = [{ heal = 2 }, { heal = 9 }] }";
    assert_same(builder, plain);
}

#[test]
fn each_patch_counts_the_inherited_items_that_the_last_has_left() {
    let base = "abilities.A.extends = 'T'
        abilities.T = { abstract = true, on_release = [{ heal = 1 }, { heal = 2 }, { heal = 3 }, { heal = 4 }] }";
    for first in [
        "abilities.A.without = ['on_release[0]', 'on_release[2]']",
        "without = ['abilities.A.on_release[0]', 'abilities.A.on_release[2]']",
    ] {
        let builder = rules(base).patch_toml("first", first);
        let builder = builder.patch_toml("second", "abilities.A.without = 'on_release[0]'");
        assert_same(builder, "abilities.A.on_release.heal = 4");
    }
}

#[test]
fn a_patch_drops_an_inherited_key_however_it_is_spelt() {
    let base = r"abilities = { A.extends = 'T', T = { abstract = true, let = { 'a\b' = 1, 'c.d' = 2, e = 3 } } }";
    let patch = r#"abilities.A.without = ['let."a\b"', 'let."c.d"']"#;
    assert_same(rules(base).patch_toml("patch", patch), "abilities.A.let.e = 3");
}

#[test]
fn replacing_a_nested_list_drops_what_was_appended_to_it() {
    let base =
        "effects.T = { abstract = true, duration = '1s', stacking = { max = 2, on_full.heal = 1 } }
        effects.E = { extends = 'T', append.stacking.on_full.heal = 2 }";
    let builder = rules(base).patch_toml("patch", "effects.E.stacking.on_full.heal = 3");
    assert_same(
        builder,
        "effects.E = { duration = '1s', stacking = { max = 2, on_full.heal = 3 } }",
    );
}
