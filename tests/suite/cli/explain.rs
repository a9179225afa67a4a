//! `lockcast explain`.

use super::{Ran, Sandbox};

const FIGHT: &str = r#"
game.life = "Health"
damage.Fire = { crit = "true", amount = "amount * if(crit, 2, 1) - 4" }

[attributes]
Health = { default = 100, min = 0 }
Mana = { default = 30, min = 0 }
Speed = { default = 5, min = 3 }

[effects]
Boots = { duration = "infinite", modifiers = { attribute = "Speed", add = 1 } }
Chill = { duration = "2s", stacking.max = 2, modifiers = { attribute = "Speed", multiply = 0.5 } }
Hide = { duration = "infinite", intercepts = { on = "damage", amount = "amount / 2" } }
Ward = { duration = "infinite", absorb.amount = 5 }

[abilities.Bolt]
cost = { Mana = 20 }
cooldown = "1s"
target = { kind = "entity", range = 8 }
on_release = [{ damage = 20, type = "Fire" }, { apply = "Chill", stacks = 2 }]

[scenario]
ticks = 30
entities = [
  { name = "hero", position = [0, 0], abilities = "Bolt" },
  { name = "mr.rat", position = [6, 0], effects = ["Boots", "Hide", "Ward"] },
  { name = "owl", position = [0, 9] },
]
script = [
  { at = 2, activate = "Bolt", by = "hero", target = "mr.rat" },
  { at = 20, despawn = true, to = "mr.rat" },
]
"#;

fn explain(arguments: &str) -> Ran {
    Sandbox::with(&[("fight.toml", FIGHT)]).run_line(&format!("explain fight.toml {arguments}"))
}

#[test]
fn an_attribute_goes_from_its_base_through_each_modifier_to_the_clamp() {
    let expected = "\
mr.rat.Speed is 3 after tick 12
  base                             5
  Boots  add 1                     6  from mr.rat
  Chill  multiply 0.5, 2 stacks  1.5  from hero, by Bolt, 30t (1.5s) left
  clamp  min 3                     3
";
    assert_eq!(explain("--at 12 mr.rat.Speed").stdout, expected);
    explain("hero.Mana --set abilities.Bolt.cost.Mana=7").assert(0, &["is 23 after tick 30"]);
}

#[test]
fn an_ability_gives_every_reason_and_the_numbers_behind_them() {
    let expected = "\
hero cannot cast Bolt on tick 13
  because   cooling_down: Not ready yet
  because   insufficient: Not enough Mana
  because   out_of_range: Out of range
  cost      20 Mana, and it has 10
  cooldown  10t (0.5s) left of 20t (1s)
  distance  9 to owl
";
    assert_eq!(explain("--at 12 hero.Bolt --target owl").stdout, expected);
    explain("--at 0 hero.Bolt").assert(0, &["hero can cast Bolt on tick 1", "not checked"]);
    explain("--at 0 hero.Bolt --point -3,4").assert(0, &["no_target", "distance  5 to"]);
    explain("owl.Bolt").assert(0, &["owl cannot cast Bolt", "not_granted"]);
}

#[test]
fn a_hit_goes_from_its_roll_through_crit_intercepts_and_shields() {
    let expected = "\
hero hits mr.rat with Bolt on tick 2
  roll                        20
  mitigation  Fire, critical  36
  intercept   Hide on mr.rat  18
  shield      Ward absorbs 5  13
  lost                        13
";
    for subject in ["hero", "mr.rat", ""] {
        assert_eq!(explain(&format!("--at 2 {subject}")).stdout, expected);
    }
    assert_eq!(explain("--at 2 owl").stdout, "no hits by or on owl on tick 2\n");
    explain("--at 9 hero").assert(0, &["on tick 9; the last was on tick 2"]);
}

#[test]
fn a_question_with_no_answer_is_bad_input_and_says_why() {
    explain("--at 31 hero.Mana").assert(2, &["no tick 31", "ends on tick 30"]);
    explain("hero.Sped").assert(2, &["did you mean `Speed`?"]);
    explain("hero.Blot").assert(2, &["did you mean `Bolt`?"]);
    explain("--at 1 heron.Mana").assert(2, &["unknown entity `heron`", "hero, mr.rat, owl"]);
    explain("--at 25 mr.rat.Speed").assert(2, &["mr.rat has despawned by tick 25"]);
    explain("hero.Mana --target owl").assert(2, &["only for ENTITY.Ability"]);
}
