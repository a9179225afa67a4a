//! `expand`, `refs`, `--patch`, and `--set` on what is expanded.

use super::Sandbox;

const FILES: [(&str, &str); 5] = [
    (
        "rules/game.toml",
        r#"game = { edition = 2, life = "Health" }
constants.Bonus = 2
attributes.Health.default = 100
effects.Burn = { duration = "1s", meta.text = "Hot\u001b[2J" }
[abilities.Gun]
abstract = true
target.kind = "entity"
on_release = { damage = "param.harm + const.Bonus + stacks(target, 'Burn') + cell('ranks', level, 'Extra')" }
[sheets]
ranks = { keys = [1, 2], columns.Extra = [0, 0.50] }
guns = { file = "guns.csv", key = "Gun", abilities = { extends = "Gun", let.harm = "row.Harm", append.on_release.apply = "{row.Effect}" } }
"#,
    ),
    ("rules/guns.csv", "Gun,Harm,Effect\nColt .45,10,\nFlare,1,Burn\n"),
    ("mods/strong.toml", "abilities.'Colt .45'.let.harm = 20"),
    (
        "scenarios/shot.toml",
        r#"[scenario]
rules = "../rules"
entities = [{ name = "hero", abilities = "Colt .45" }, { name = "rat" }]
script = [{ at = 1, activate = "Colt .45", by = "hero", target = "rat" }, { at = 1, expect = "rat.Health == 88" }]
"#,
    ),
    ("scenarios/modded.toml", "scenario = { rules = '../rules', patches = '../mods/strong.toml' }"),
];

fn fingerprint(sandbox: &Sandbox, line: &str) -> String {
    let ran = sandbox.run_line(line);
    ran.assert(0, &[]);
    ran.stdout.split("fingerprint ").nth(1).unwrap()[..16].into()
}

#[test]
fn what_expand_prints_loads_to_the_same_rules() {
    let sandbox = Sandbox::with(&FILES);
    let changes = "--patch mods/strong.toml --set constants.Bonus=3";
    for (file, option) in [("flat.toml", ""), ("flat.json", "--json")] {
        let ran = sandbox.run_line(&format!("expand rules {changes} {option}"));
        assert!(
            !["extends", "const.", "row.", "\u{1b}"].iter().any(|it| ran.stdout.contains(it)),
            "{ran:?}"
        );
        std::fs::write(sandbox.path(file), ran.stdout).unwrap();
        let flat = fingerprint(&sandbox, &format!("check {file}"));
        assert_eq!(flat, fingerprint(&sandbox, &format!("check rules {changes}")));
        assert_ne!(flat, fingerprint(&sandbox, "check rules"));
    }
}

#[test]
fn expand_prints_one_definition() {
    let sandbox = Sandbox::with(&FILES);
    for line in ["expand rules Flare", "expand Flare", "expand abilities.Flare scenarios/shot.toml"]
    {
        let ran = sandbox.run_line(line);
        ran.assert(
            0,
            &[
                "[abilities.Flare]\nlet = { harm = 1 }\n",
                "param.harm + 2 + ",
                "{ apply = \"Burn\" }",
            ],
        );
        assert!(!ran.stdout.contains("Colt"));
    }
    sandbox.run_line("expand rules Gun").assert(0, &["abstract = true"]);
    sandbox.run_line("expand rules Nope").assert(2, &["nothing in rules is named `Nope`"]);
    let broken = sandbox.run_line("expand rules Flare --set sheets.guns.Flare.Effect=Brun");
    broken.assert(2, &["{ apply = \"Brun\" }", "unknown effect `Brun`"]);
}

#[test]
fn refs_lists_each_place_once() {
    let sandbox = Sandbox::with(&FILES);
    let expected = "./rules/game.toml:4:9: definition: effects.Burn
./rules/game.toml:8:69: use: abilities.Gun.on_release.damage
./rules/guns.csv:3:9: use: abilities.Flare.append.on_release.apply
1 definition, 2 uses
";
    assert_eq!(sandbox.run_line("refs Burn").stdout, expected);
    sandbox
        .run_line("refs const.Bonus rules")
        .assert(0, &["game.toml:2:11", "game.toml:8:", "1 definition, 1 use"]);
    sandbox
        .run_line("refs Health")
        .assert(0, &["game.life", "scenario.script[1].expect", "2 uses"]);
    sandbox
        .run_line("refs Harm")
        .assert(0, &["guns.csv:1:5: definition", "sheets.guns.abilities.let.harm"]);
    sandbox
        .run(&["refs", "Colt .45"])
        .assert(0, &["guns.csv:2:1: definition", "strong.toml:1:11", "2 uses"]);
    sandbox.run_line("refs Bur").assert(2, &["nothing defines or uses `Bur`"]);
    std::fs::write(sandbox.path("rules/bad.toml"), "apply = Burn").unwrap();
    sandbox.run_line("refs Burn").assert(2, &["effects.Burn", "bad.toml", "could not be searched"]);
}

#[test]
fn check_and_test_take_the_current_folder_and_patches() {
    let sandbox = Sandbox::with(&FILES);
    sandbox.run_line("check").assert(0, &["0 errors"]);
    sandbox.run_line("test").assert(0, &["2 passed"]);
    sandbox.run_line("test --patch mods/strong.toml").assert(1, &["rat.Health = 78"]);
    sandbox.run_line("run scenarios/shot.toml --patch mods/none.toml").assert(2, &["none.toml"]);
    sandbox
        .run_line("run scenarios/shot.toml --patch rules/game.toml")
        .assert(2, &["also one of the files"]);
}

#[test]
fn a_sweep_reaches_constants_and_cells() {
    let sets = ["--set", "constants.Bonus=2,5", "--set", "sheets.guns.'Colt .45'.Harm=10,30"];
    let ran = Sandbox::with(&FILES)
        .run(&[&["sweep", "scenarios/shot.toml", "--seeds", "0..1", "--csv"][..], &sets].concat());
    let rows = ran.stdout.lines().filter(|line| line.contains(",damage,"));
    let damage: Vec<f64> =
        rows.map(|row| row.split(',').nth(5).unwrap().parse().unwrap()).collect();
    assert_eq!(damage, [12.0, 32.0, 15.0, 35.0], "{ran:?}");
}

#[test]
fn explain_prints_an_abilitys_and_an_instances_text() {
    let sandbox = Sandbox::with(&[]);
    sandbox.run_line("new .").assert(0, &[]);
    let explain = |rest| sandbox.run_line(&format!("explain scenarios/fireball.toml {rest}"));
    explain("--at 0 hero.Fireball")
        .assert(0, &["Fireball, at level 1", "Deals 5 to 30 damage for 20 mana.", "{cooldown}"]);
    explain("--at 0 hero.Fireball --level next").assert(0, &["at level 2"]);
    explain("--at 20 dummy.Burn")
        .assert(0, &["Burning on dummy, from hero", "Takes damage for 3s."]);
    explain("--at 0 dummy.Burn").assert(0, &["dummy has no Burn"]);
}

#[test]
fn explain_gives_an_instances_key_vars_and_uses() {
    let sandbox = Sandbox::with(&[("fight.toml", include_str!("../../golden/mechanics.toml"))]);
    let explain = |subject| sandbox.run_line(&format!("explain fight.toml --at 10 {subject}"));
    explain("ogre.Grudge").assert(0, &["{uses}       5", "{var.taken}  25.4974"]);
    explain("knight.Ring").assert(0, &["key          left", "key          right"]);
}
