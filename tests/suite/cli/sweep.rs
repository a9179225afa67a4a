//! `lockcast sweep`.

use serde_json::{Value, json};

use super::{Ran, Sandbox};

const RACE: &str = r#"
game.life = "Health"
attributes.Health = { default = 30, min = 0 }
abilities.Jab = { cooldown = "10t", target.kind = "entity", on_release.damage = "roll(5, 15)" }
abilities."=Bite(), too" = { cooldown = "10t", target.kind = "entity", on_release.damage = 10 }

[scenario]
ticks = 100
until = "one_team_left"
entities = [
  { name = "hero", team = 1, abilities = "Jab" },
  { name = "rat", team = 2, abilities = "=Bite(), too" },
]
script = [
  { at = 1, activate = "Jab", by = "hero", target = "rat", keep = true },
  { at = 2, activate = "=Bite(), too", by = "rat", target = "hero", keep = true },
]
"#;

const JAB: &str = "--set abilities.Jab.on_release.damage";

fn sweep(arguments: &str) -> Ran {
    Sandbox::with(&[("race.toml", RACE)]).run_line(&format!("sweep race.toml {arguments}"))
}

fn results(arguments: &str) -> Vec<Value> {
    serde_json::from_str(&sweep(&format!("{arguments} --json")).stdout).unwrap()
}

#[test]
fn a_table_has_rates_times_and_damage_with_intervals() {
    let expected = "\
10 runs, abilities.Jab.on_release.damage=15
  measure         team  ability        value     95% interval  runs
  win rate           1                100.0%  72.2% to 100.0%    10
  win rate           2                  0.0%    0.0% to 27.8%    10
  draw rate                             0.0%    0.0% to 27.8%    10
  undecided rate                        0.0%    0.0% to 27.8%    10
  match length                         0.55s   0.55s to 0.55s    10
  time to kill       2                 0.50s   0.50s to 0.50s    10
  damage             1  Jab             30.0     30.0 to 30.0    10
  damage             2  =Bite(), too    10.0     10.0 to 10.0    10
";
    let ran = sweep(&format!("--seeds 0..10 {JAB}=15"));
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), (expected, ""));
}

#[test]
fn the_win_rate_is_that_of_running_each_seed() {
    let scenario = lockcast::Scenario::from_toml(RACE).unwrap();
    let winner = |seed| scenario.run(seed).unwrap().outcome().unwrap().winner;
    let wins = (5..=44).filter(|&seed| winner(seed) == Some(1)).count();
    assert!((1..40).contains(&wins));
    assert_eq!(results("--seeds 5..=44")[0]["results"][0]["value"], json!(wins as f64 / 40.0));
}

#[test]
fn results_do_not_depend_on_the_number_of_threads() {
    let on =
        |threads| sweep(&format!("--seeds 0..60 {JAB}=roll(1,30)/7,9 --json --threads {threads}"));
    let alone = on(1);
    alone.assert(0, &["time_to_kill"]);
    assert_eq!([on(2).stdout, on(7).stdout], [alone.stdout.as_str(); 2]);
}

#[test]
fn several_keys_give_every_combination_and_a_comma_in_brackets_splits_nothing() {
    let all = results(&format!("--seeds 0..1 {JAB}=roll(0,0),30 --set scenario.ticks=5,50"));
    let winner = |entry: &Value| {
        let rows = entry["results"].as_array().unwrap();
        let won = rows.iter().find(|row| row["value"] == 1.0).unwrap();
        let settings = &entry["settings"];
        json!([
            settings["abilities.Jab.on_release.damage"],
            settings["scenario.ticks"],
            won["team"]
        ])
    };
    let expected =
        json!([["roll(0,0)", "5", null], ["roll(0,0)", "50", 2], ["30", "5", 1], ["30", "50", 1]]);
    assert_eq!(all.iter().map(winner).collect::<Value>(), expected);
}

#[test]
fn no_cell_of_the_csv_is_a_spreadsheet_formula() {
    let ran = sweep(&format!("--seeds 0..1 {JAB}=-1+16,-2 --csv"));
    let lines: Vec<&str> = ran.stdout.lines().collect();
    assert_eq!(
        lines[0],
        "abilities.Jab.on_release.damage,measure,team,ability,value,low,high,runs"
    );
    assert!(lines.contains(&"'-1+16,damage,2,\"'=Bite(), too\",10.0,,,1"), "{lines:#?}");
    assert!(lines.contains(&"-2,win_rate,2,,1.0,0.206549,1.0,1"), "{lines:#?}");

    let renamed = RACE.replace("=Bite(), too", "a;@b");
    Sandbox::with(&[("race.toml", &renamed)])
        .run_line("sweep race.toml --csv")
        .assert(0, &[",a;'@b,"]);
}

#[test]
fn damage_stays_with_the_team_of_a_source_that_is_gone() {
    let poisoned = r#"
        game.life = "Health"
        attributes.Health.default = 100
        effects.Poison = { duration = "4t", period = "2t", on_period.damage = 3 }
        [scenario]
        entities = [{ name = "snake", team = 4 }, { name = "rat" }]
        script = [
          { at = 1, apply = "Poison", to = "rat", source = "snake" },
          { at = 2, despawn = true, to = "snake" },
          { at = 6, expect = "rat.Health == 100" },
        ]"#;
    let ran = Sandbox::with(&[("poison.toml", poisoned)]).run_line("sweep poison.toml --csv");
    ran.assert(0, &["\ndamage,4,,6.0,6.0,6.0,100", "failed_expectation_rate,,,1.0", "no `until`"]);
}

#[test]
fn bad_seeds_and_settings_are_refused_before_any_run() {
    sweep("--seeds 5..5").assert(2, &["holds no seed"]);
    sweep("--seeds 1000").assert(2, &["FROM..TO"]);
    sweep(&format!("{JAB}=1,,2")).assert(2, &["a value is empty"]);
    sweep(&format!("{JAB}=1 {JAB}=2")).assert(2, &["is set twice"]);
    sweep("--seeds 0..9999999999 --set abilities.Jab.cooldown=1s,8").assert(2, &["cooldown"]);
    sweep("--set abilities.Jav.cooldown=1s").assert(2, &["Jab"]);
    let many = ["1"; 101].join(",");
    sweep(&format!("{JAB}={many} --set scenario.ticks={many}")).assert(2, &["10000 combinations"]);
}

#[test]
fn the_number_of_threads_is_bounded() {
    for threads in ["0", "65535"] {
        sweep(&format!("--threads {threads}")).assert(2, &["1..=1024"]);
    }
}
