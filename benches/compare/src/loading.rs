//! Loading a roster from a sheet and templates, beside the same rules written out.

use std::fmt::Write;

use lockcast::Rules;

use crate::Figure;
use crate::timing::{column_median, microseconds};

const HEROES: usize = 1_000;
const KINDS: [&str; 4] = ["Strike", "Bolt", "Nova", "Mend"];
const ROUNDS: usize = 9;

const GAME: &str = r#"
game = { edition = 2, life = "Health" }
attributes = { Health = { default = 100, min = 0 }, Mana = { default = 100, min = 0 }, Power = {} }
"#;

const TEMPLATES: &str = r#"
constants = { Scaling = 0.6, Global = "1s" }

[abilities]
Spell = { abstract = true, windup = "0.3s", shared_cooldowns.global = "const.Global", meta.text = "{amount} every {cooldown}." }
Aimed = { abstract = true, extends = "Spell", target = { kind = "entity", relation = "enemy", range = 2 }, on_release.damage = "param.amount" }
Strike = { abstract = true, extends = "Aimed", without = "windup" }
Bolt = { abstract = true, extends = "Aimed", target.range = 20, append.on_release.cue = "Bolt" }
Nova = { abstract = true, extends = "Spell", on_release = { damage = "param.amount", to = { around = "source", radius = 5, relation = "enemy" } } }
Mend = { abstract = true, extends = "Aimed", target.relation = "ally", on_release.heal = "param.amount" }

[units.Hero]
abstract = true
radius = 0.5

[sheets.spells]
file = "spells.csv"
key = "Spell"
abilities = { extends = "{row.Kind}", cooldown = "row.Cooldown", cost.Mana = "row.Mana", let.amount = "row.Base + const.Scaling * source.Power", meta.name = "{row.Spell}" }

[sheets.heroes]
file = "heroes.csv"
key = "Hero"
units = { extends = "Hero", attributes = { Health = "row.Health", Power = "row.Power" }, abilities = ["{row.Hero}Strike", "{row.Hero}Bolt", "{row.Hero}Nova", "{row.Hero}Mend"] }
"#;

/// What each of [`KINDS`] has when it is written out.
const WRITTEN: [&str; 4] = [
    r#"target = { kind = "entity", relation = "enemy", range = 2 }
on_release = { damage = "param.amount" }"#,
    r#"windup = "0.3s"
target = { kind = "entity", relation = "enemy", range = 20 }
on_release = [{ damage = "param.amount" }, { cue = "Bolt" }]"#,
    r#"windup = "0.3s"
on_release = { damage = "param.amount", to = { around = "source", radius = 5, relation = "enemy" } }"#,
    r#"windup = "0.3s"
target = { kind = "entity", relation = "ally", range = 2 }
on_release = { heal = "param.amount" }"#,
];

#[derive(Default)]
struct Roster {
    heroes: String,
    spells: String,
    written_out: String,
}

pub fn measure() -> Vec<Figure> {
    let Roster { heroes, spells, written_out } = roster().expect("writing to strings");
    let game = || Rules::builder().toml("game", GAME);
    let from_sheets = || {
        let sheets = game().sheet("heroes.csv", &heroes).sheet("spells.csv", &spells);
        sheets.toml("templates", TEMPLATES).build().unwrap()
    };
    let in_full = || game().toml("written out", &written_out).build().unwrap();
    assert_eq!(from_sheets().fingerprint(), in_full().fingerprint());
    assert_eq!(from_sheets().abilities().len(), HEROES * KINDS.len());

    let rounds = [(); ROUNDS].map(|()| [microseconds(from_sheets), microseconds(in_full)]);
    let [from_sheets, in_full] = [0, 1].map(|at| column_median(&rounds, at) / 1e3);
    println!("\nloading {HEROES} heroes with {} abilities, milliseconds", HEROES * KINDS.len());
    println!("  {:<42}{from_sheets:>12.2}", "from sheets and templates");
    println!("  {:<42}{in_full:>12.2}", "written out");
    vec![("template_load_ratio".into(), from_sheets / in_full)]
}

fn roster() -> Result<Roster, std::fmt::Error> {
    let mut roster = Roster::default();
    writeln!(roster.heroes, "Hero,Health,Power")?;
    writeln!(roster.spells, "Spell,Kind,Cooldown,Mana,Base")?;
    for number in 0..HEROES {
        let (hero, health, power) = (format!("Hero{number}"), 400 + number % 300, number % 70);
        let abilities = KINDS.map(|kind| format!("{hero}{kind}"));
        writeln!(roster.heroes, "{hero},{health},{power}")?;
        writeln!(
            roster.written_out,
            "[units.{hero}]\nradius = 0.5\nattributes = {{ Health = {health}, Power = {power} }}\n\
             abilities = {abilities:?}"
        )?;
        for (slot, name) in abilities.iter().enumerate() {
            let (seconds, mana, base) =
                (2 + (number + slot) % 11, 10 + number % 40, 20 + number % 90);
            writeln!(roster.spells, "{name},{},{seconds}s,{mana},{base}", KINDS[slot])?;
            writeln!(
                roster.written_out,
                "[abilities.{name}]\ncooldown = '{seconds}s'\ncost = {{ Mana = {mana} }}\n\
                 shared_cooldowns = {{ global = '1s' }}\nlet = {{ amount = '{base} + 0.6 * source.Power' }}\n\
                 meta = {{ name = '{name}', text = '{{amount}} every {{cooldown}}.' }}\n{}",
                WRITTEN[slot]
            )?;
        }
    }
    Ok(roster)
}
