//! Loading rules, and what they say.

use lockcast::{AbilityId, EffectId, Rules};

use crate::call::Call;
use crate::fault::Answer;
use crate::handles::Owned;
use crate::input::Bytes;
use crate::output::List;

/// Each is a file's name and its text.
pub type Files = Vec<(String, String)>;

pub fn create(call: &Call) -> Answer {
    answer! { call;
        from_toml(text: String) => Owned(Rules::from_toml(&text)?),
        from_json(text: String) => Owned(Rules::from_json(&text)?),
        from_bytes(bytes: Bytes) => Owned(Rules::from_bytes(&bytes.0)?),
        build(steps: Vec<(String, (String, String))>) => {
            let mut builder = Rules::builder();
            for (step, (name, text)) in &steps {
                builder = match step.as_str() {
                    "toml" => builder.toml(name, text),
                    "json" => builder.json(name, text),
                    "sheet" => builder.sheet(name, text),
                    "patch_toml" => builder.patch_toml(name, text),
                    "patch_json" => builder.patch_json(name, text),
                    "set" => builder.set(name, text),
                    other => return Err(crate::fault::Fault::unknown_call(other)),
                };
            }
            Owned(builder.build()?)
        },
    }
}

pub fn call(call: &Call) -> Answer {
    let rules: Rules = call.take("this")?;
    answer! { call.under(&rules);
        fingerprint() => rules.fingerprint(),
        tick_rate() => rules.tick_rate(),
        life() => rules.life(),
        speed() => rules.speed(),
        warnings() => rules.warnings().to_vec(),
        to_bytes() => call.give(&rules.to_bytes()[..])?,
        attributes() => List(rules.attributes()),
        tags() => List(rules.tags()),
        effects() => List(rules.effects()),
        abilities() => List(rules.abilities()),
        damage_types() => List(rules.damage_types()),
        projectiles() => List(rules.projectiles()),
        units() => List(rules.units()),
        calcs() => List(rules.calcs()),
        meta(section: String, name: String) => rules.meta_in(&section, &name),
        ability_facts(ability: AbilityId) => rules.ability_facts(ability),
        effect_facts(effect: EffectId) => rules.effect_facts(effect),
    }
}
