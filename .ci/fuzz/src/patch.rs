//! Rules, and the patches that are laid over them. A line of `---` comes before each patch.

use lockcast::Rules;

use crate::{exercise, samples};

const SEPARATOR: &str = "\n---\n";
const SHEET: &str = "Name,Damage\nColt,12\nUzi,7.5\n";
const BASE: &str = r#"
game = { edition = 2, life = "Health" }
attributes.Health.default = 100
constants = { Wait = "1s", Twice = "2 * const.Wait" }
abilities.Gun = { abstract = true, cooldown = "const.Twice", on_release = [{ damage = 1 }] }
abilities.Bow = { extends = "Gun", without = "cooldown", append.on_release = { heal = 2 } }
sheets.guns = { file = "guns.csv", key = "Name", abilities = { extends = "Gun", let.power = "row.Damage" } }
"#;

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    exercise::builder(|| {
        let mut parts = text.split(SEPARATOR);
        let base = Rules::builder().toml("rules", parts.next().unwrap_or_default());
        parts.fold(base.sheet("guns.csv", SHEET), |rules, patch| rules.patch_toml("patch", patch))
    });
}

pub fn seeds() -> Vec<Vec<u8>> {
    let patches = [
        "constants.Wait = '3t'\nabilities.Colt.append.on_release = { damage = 'param.power' }",
        "without = ['abilities.Uzi', 'abilities.Gun.cooldown']\n---\nabilities.Sling.extends = ['Bow', 'Gun']",
        "abilities.Bow = { was = 'Sling', meta.text = '{cooldown}' }\nsheets.guns.rows = [2, 2]",
    ];
    let own = patches.map(|patch| [BASE, patch].join(SEPARATOR));
    // Any rules are a patch for themselves.
    let doubled = samples::texts("toml").step_by(8).map(|text| [&*text; 2].join(SEPARATOR));
    own.into_iter().chain(doubled).map(String::into_bytes).collect()
}
