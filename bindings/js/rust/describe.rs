//! Tooltips, and what is true of a definition whoever uses it.

use lockcast::def::{CastStage, Expire, Refresh, Relation, StackBy, TargetKind};
use lockcast::inspect::{
    AbilityFacts, Description, EffectFacts, Fact, Level, Quantity, StackingFacts,
};
use lockcast::{Num, Rules, Value};
use wasm_bindgen::JsValue;

use crate::fault::Fault;
use crate::input::FromJs;
use crate::output::{ToJs, table};

impl FromJs for Level {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        match value.as_string().as_deref() {
            Some("held") => Ok(Self::Held),
            Some("next") => Ok(Self::Next),
            Some(_) => Err(Fault::expected("held, next or a number", value)),
            None => Ok(Option::<Num>::from_js(value, rules)?.map_or(Self::Held, Self::At)),
        }
    }
}

impl ToJs for Description {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules;
            title: self.title(),
            text: self.text(),
            name: self.name,
            level: self.level,
            meta: &self.meta,
            numbers: table(self.numbers, rules),
        )
    }
}

impl ToJs for Quantity {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules; low: self.low, high: self.high, is_time: self.is_time, text: self.to_string())
    }
}

impl ToJs for &Value {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        match self {
            Value::Bool(value) => (*value).into(),
            Value::Number(text) => js_sys::Number::parse_float(text).into(),
            Value::Text(text) => text.into(),
            Value::List(items) => items.iter().collect::<Vec<_>>().to_js(rules),
            Value::Table(entries) => {
                table(entries.iter().map(|(key, it)| (key.as_str(), it)), rules)
            }
        }
    }
}

impl ToJs for Fact {
    fn to_js(self, _: Option<&Rules>) -> JsValue {
        match self {
            Self::Fixed(number) => number.into(),
            Self::Infinite => f64::INFINITY.into(),
            _ => "varies".into(),
        }
    }
}

/// Choices go out as rules files spell them.
macro_rules! spelled {
    ($($type:ty),*) => {$(
        impl ToJs for $type {
            fn to_js(self, rules: Option<&Rules>) -> JsValue {
                serde_json::to_value(self).unwrap_or_default().as_str().to_js(rules)
            }
        }
    )*};
}

spelled!(CastStage, Expire, Refresh, Relation, StackBy, TargetKind);

records! {
    AbilityFacts {
        tags target relation range max_targets stages holds windup duration recovery cooldown charges
        costs passive
    }
    EffectFacts { tags grants_tags duration period stacking }
    StackingFacts { by max refresh expire }
}
