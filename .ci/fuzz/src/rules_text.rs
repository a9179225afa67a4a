//! Rules as TOML or JSON, and the scenario beside them.

use lockcast::{Rules, Scenario};

use crate::{exercise, samples};

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let is_json = text.starts_with('{');
    let add = if is_json { lockcast::RulesBuilder::json } else { lockcast::RulesBuilder::toml };
    match samples::bounded(add(Rules::builder(), "rules", text)) {
        Ok(rules) => exercise::rules(rules),
        Err(error) => drop(error.to_string()),
    }
    // A scenario that names rules would read whatever path the fuzzer made up.
    if !is_json && text.contains("[scenario]") && !text.contains("rules") && !text.contains('\\') {
        let _ = Scenario::from_toml(text).map_err(|error| error.to_string());
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let json = r#"{"game": {"life": "Health"}, "attributes": {"Health": {"default": 1.5e1}},
        "effects": {"Burn": {"duration": "3t", "period": "1t", "on_period": [{"damage": 2}]}}}"#;
    samples::texts().chain([json.into()]).map(String::into_bytes).collect()
}
