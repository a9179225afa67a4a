//! What rows are called in differences, errors and reports.

use alloc::format;
use alloc::string::String;

use crate::codec::Field;
use crate::rules::tables::Tables;
use crate::state::rows::Instance;
use crate::state::{Row, Store};
use crate::vocabulary::AttributeId;

pub(super) const CLOCK: &str = "clock";
pub(super) const ACTION_ORDER: &str = "queued order of an action";
pub(super) const COMMAND: &str = "queued command";
pub(super) const PLAYER_ORDER: &str = "queued order of a player";

pub(super) fn owned(owner: Option<u32>, what: &str) -> String {
    owner.map_or(what.into(), |index| format!("entity #{index}, {what}"))
}

pub(super) fn shown(value: &impl Field, rules: &Tables) -> String {
    let mut text = String::new();
    value.show(rules, &mut text);
    text
}

pub(super) fn attribute(attribute: AttributeId, rules: &Tables) -> String {
    format!("attribute {}", shown(&attribute, rules))
}

pub(super) fn instance(instance: &Instance, rules: &Tables) -> String {
    format!("effect {} (instance {})", shown(&instance.effect, rules), instance.serial)
}

/// The row's noun and its key, less the owner's index, which is told apart.
pub(super) fn row<T: Row>(key: T::Key, rules: &Tables) -> String {
    let text = shown(&key, rules);
    let rest = match T::Store::owner(key) {
        Some(_) => text.split_once(", ").and_then(|(_, rest)| rest.strip_suffix(')')),
        None => Some(text.as_str()).filter(|&text| text != "0"),
    };
    rest.map_or(T::NOUN.into(), |rest| format!("{} {rest}", T::NOUN))
}
