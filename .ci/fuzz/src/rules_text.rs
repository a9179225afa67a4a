//! Rules as TOML or JSON, and the scenario beside them.

use lockcast::{Rules, Scenario};

use crate::{exercise, samples};

pub fn run(input: &[u8]) {
    let Ok(text) = str::from_utf8(input) else { return };
    let is_json = text.starts_with('{');
    let add = if is_json { lockcast::RulesBuilder::json } else { lockcast::RulesBuilder::toml };
    exercise::builder(|| add(Rules::builder(), "rules", text));
    // A scenario that names a file would read whatever path the fuzzer made up.
    let may_name_a_file = ["rules", "sheets", "patches", "\\"].iter().any(|it| text.contains(it));
    if !is_json && text.contains("[scenario]") && !may_name_a_file {
        let _ = Scenario::from_toml(text).map_err(|error| error.to_string());
    }
}

pub fn seeds() -> Vec<Vec<u8>> {
    let json = r#"{"game": {"life": "Health"}, "attributes": {"Health": {"default": 1.5e1}},
        "effects": {"Burn": {"duration": "3t", "period": "1t", "on_period": [{"damage": 2}]}}}"#;
    samples::texts("toml").chain([json.into()]).map(String::into_bytes).collect()
}
