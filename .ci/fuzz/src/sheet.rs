//! A sheet's text, under rules that read its cells in every way that they can be read.

use lockcast::Rules;

use crate::{exercise, samples};

const RULES: &str = r#"
    game = { edition = 2, life = "Health" }
    attributes.Health.default = 100
    abilities.Gun = { abstract = true, cooldown = "1s", let.damage = 1, on_release.damage = "param.damage" }

    [sheets.guns]
    file = "guns.csv"
    key = "Rank"
    abilities = { extends = "Gun", cooldown = "row.Reload", let.damage = "2 * row.'Base damage'", meta.name = "{row.Name}" }
    units = { abilities = "{row.Rank}", attributes.Health = "row.'Base damage'" }

    [effects.Ranked]
    on_apply.damage = "cell('guns', target.Health, 'Base damage')"
"#;

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    exercise::builder(|| Rules::builder().toml("rules", RULES).sheet("guns.csv", text));
}

pub fn seeds() -> Vec<Vec<u8>> {
    let clean = "Rank,Name,Base damage,Reload\n1,Colt,12,0.5s\n5,\"Uzi, short\",7.5,\n90,,15%,3t\n";
    let saved =
        "\u{feff}sep=;\r\nGuns;;;\r\nRANK;Name;\"Base\ndamage\";Reload\r\n1;Colt;1 500,5;1,5s\r\n";
    let own = [clean, saved, &clean.replace(',', "\t")].map(String::from);
    own.into_iter().chain(samples::texts("csv")).map(String::into_bytes).collect()
}
