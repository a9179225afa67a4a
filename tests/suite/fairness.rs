//! Mirror duels, in which whoever acts first on the last tick wins, because a bite also heals.

use lockcast::scenario::Source;

const DUEL: &str = r#"
game = { edition = 2, life = "Health" }
attributes.Health = { default = 90, min = 0, max = 100 }
units.Vampire = { abilities = "Bite", bot = { priorities = { ability = "Bite" } } }

[abilities.Bite]
cooldown = "4t"
windup = "1t"
target = { kind = "entity", relation = "enemy" }
on_release = [{ damage = 30 }, { heal = 10, to = "self" }]

[effects.Venom]
duration = "infinite"
period = "2.5t"
on_period = [{ damage = 30 }, { heal = 10, to = "source" }]

[scenario]
ticks = 100
until = "one_team_left"
entities = [
  { name = "first", unit = "Vampire", team = 1 },
  { name = "second", unit = "Vampire", team = 2 },
]
"#;

const SEEDS: u64 = 400;

type Changes<'a> = &'a [(&'a str, &'a str)];

const NO_BOTS: (&str, &str) = ("units.Vampire", "{ abilities = 'Bite' }");
const INSTANT: (&str, &str) = ("abilities.Bite.windup", "0");

/// How often each side wins.
fn wins(changes: Changes<'_>, edition: &str, seeds: u64) -> [usize; 2] {
    let source = Source::from_toml(DUEL).set("game.edition", edition);
    let source = changes.iter().fold(source, |source, (key, value)| source.set(key, value));
    let duel = source.compile().unwrap_or_else(|error| panic!("{error}"));
    let winner = |seed| duel.play(seed).unwrap().finish().unwrap().winner;
    let winners: Vec<_> = (0..seeds).map(winner).collect();
    [1, 2].map(|team| winners.iter().filter(|&&winner| winner == Some(team)).count())
}

/// The same side always wins in edition 1, which shows that order decides the duel.
#[track_caller]
fn assert_fair(changes: Changes<'_>) {
    let biased = wins(changes, "1", 10);
    assert!(biased.contains(&10), "edition 1: {biased:?}");
    // For a fair coin, 160 of 400 is four standard deviations short of half.
    let fair = wins(changes, "2", SEEDS);
    assert!(fair.iter().all(|&wins| wins >= 160), "edition 2: {fair:?}");
}

#[test]
fn casts_that_release_together_favour_no_side() {
    assert_fair(&[]);
}

#[test]
fn bots_that_think_together_favour_no_side() {
    assert_fair(&[INSTANT]);
}

#[test]
fn bots_that_think_every_few_ticks_favour_no_side() {
    assert_fair(&[("units.Vampire.bot.think", "4t")]);
}

#[test]
fn kept_orders_favour_no_side() {
    let script = r#"[
        { at = 1, activate = "Bite", by = "first", target = "second", keep = true },
        { at = 1, activate = "Bite", by = "second", target = "first", keep = true },
    ]"#;
    assert_fair(&[NO_BOTS, INSTANT, ("scenario.script", script)]);
}

#[test]
fn poisons_that_land_together_favour_no_side() {
    let script = r#"[
        { at = 1, apply = "Venom", source = "first", to = "second" },
        { at = 1, apply = "Venom", source = "second", to = "first" },
    ]"#;
    assert_fair(&[NO_BOTS, ("scenario.script", script)]);
}
