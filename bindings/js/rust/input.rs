//! Values from JavaScript, checked.

use js_sys::{Array, BigUint64Array, Float64Array, Reflect, Uint8Array};
use lockcast::def::Blocks;
use lockcast::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Entity, EventKind, Name, Num,
    Operation, Point, ProjectileId, Rules, TagId, UnitId, Wall,
};
use std::time::Duration;
use wasm_bindgen::{JsCast, JsValue};

use crate::fault::Fault;
use crate::handles::Handle;
use crate::output::key;

/// Failing to allocate is a trap, so what is absurd is refused before it is copied.
const MAX_BYTES: u32 = 256 << 20;
const MAX_ITEMS: u32 = 1 << 22;

pub trait FromJs: Sized {
    /// `rules` look up names.
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault>;
}

/// `undefined` unless it is an object that has one.
pub fn property(value: &JsValue, name: &'static str) -> JsValue {
    Reflect::get(value, &key(name)).unwrap_or_default()
}

/// Each line is a type, what an error calls it, and how to get one if the value is one.
macro_rules! plain {
    ($($($type:ty),+ = $wanted:literal |$value:ident| $read:expr;)*) => {$($(
        impl FromJs for $type {
            fn from_js($value: &JsValue, _: Option<&Rules>) -> Result<Self, Fault> {
                $read.ok_or_else(|| Fault::expected($wanted, $value))
            }
        }
    )+)*};
}

plain! {
    bool = "true or false" |value| value.as_bool();
    f64 = "a finite number" |value| value.as_f64().filter(|it| it.is_finite());
    u8 = "a whole number from 0 to 255" |value| whole(value);
    u16 = "a whole number from 0 to 65,535" |value| whole(value);
    u32 = "a whole number from 0 to 4,294,967,295" |value| whole(value);
    u64 = "a safe integer or a bigint, from 0 to 2^64 - 1" |value| whole(value).or_else(|| bits(value));
    Num = "a number between -2^31 and 2^31" |value| value.as_f64().and_then(number);
    Duration = "milliseconds, from 0" |value| value.as_f64().and_then(|it| Duration::try_from_secs_f64(it / 1e3).ok());
    Entity = "an entity" |value| bits(value).and_then(Entity::from_bits);
    Operation = "add, multiply, override, at_least or at_most" |value| text(value).and_then(|it| Operation::from_code(&it));
    EventKind = "a kind of event" |value| text(value).and_then(|it| EventKind::from_code(&it));
    String = "a string of at most 256 MiB" |value| text(value);
    Name = "a name" |value| text(value).map(|it| Name::new(&it));
    Bytes = "a Uint8Array of at most 256 MiB" |value| {
        value.dyn_ref::<Uint8Array>().filter(|it| it.length() <= MAX_BYTES).map(|it| Bytes(if it.length() == 0 { Vec::new() } else { it.to_vec() }))
    };
    Blocks = "walk, projectile or sight" |value| text(value).and_then(|it| serde_json::from_value(it.into()).ok());
}

pub struct Bytes(pub Vec<u8>);

fn text(value: &JsValue) -> Option<String> {
    value.dyn_ref::<js_sys::JsString>().filter(|text| text.length() <= MAX_BYTES)?.as_string()
}

fn whole<T: TryFrom<u64>>(value: &JsValue) -> Option<T> {
    let safe = 0.0..=js_sys::Number::MAX_SAFE_INTEGER;
    let number = value.as_f64().filter(|it| it.fract() == 0.0 && safe.contains(it))?;
    T::try_from(number as u64).ok()
}

fn bits(value: &JsValue) -> Option<u64> {
    u64::try_from(value.clone()).ok()
}

fn number(value: f64) -> Option<Num> {
    (value.abs() < 2_147_483_648.0).then(|| Num::from_f64(value))
}

macro_rules! ids {
    ($($id:ty = $find:ident,)*) => {$(
        impl FromJs for $id {
            fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
                Ok(needed(rules)?.$find(&String::from_js(value, rules)?)?)
            }
        }
    )*};
}

ids! {
    AbilityId = ability,
    AttributeId = attribute,
    CooldownId = cooldown,
    DamageId = damage_type,
    EffectId = effect,
    ProjectileId = projectile,
    TagId = tag,
    UnitId = unit,
}

pub fn needed(rules: Option<&Rules>) -> Result<&Rules, Fault> {
    rules.ok_or_else(|| Fault::bad_argument("there are no rules to look it up in"))
}

impl FromJs for JsValue {
    fn from_js(value: &JsValue, _: Option<&Rules>) -> Result<Self, Fault> {
        Ok(value.clone())
    }
}

impl FromJs for Rules {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        Ok(Handle::<Self>::from_js(value, rules)?.read()?.clone())
    }
}

impl<T: FromJs> FromJs for Option<T> {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        (!value.is_null_or_undefined()).then(|| T::from_js(value, rules)).transpose()
    }
}

impl<T: FromJs> FromJs for Vec<T> {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        let is_list = value.is_instance_of::<Array>()
            || value.is_instance_of::<BigUint64Array>()
            || value.is_instance_of::<Float64Array>()
            || Array::is_array(value);
        let length = whole(&property(value, "length")).filter(|&it| is_list && it <= MAX_ITEMS);
        let length =
            length.ok_or_else(|| Fault::expected("a list of at most 2^22 items", value))?;
        (0..length).map(|at| T::from_js(&Reflect::get_u32(value, at)?, rules)).collect()
    }
}

impl<A: FromJs, B: FromJs> FromJs for (A, B) {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        match Vec::<JsValue>::from_js(value, rules).as_deref() {
            Ok([a, b]) => Ok((A::from_js(a, rules)?, B::from_js(b, rules)?)),
            _ => Err(Fault::expected("a pair", value)),
        }
    }
}

impl FromJs for Point {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        <(Num, Num)>::from_js(value, rules).map(|(x, y)| Self::new(x, y))
    }
}

impl FromJs for Wall {
    fn from_js(value: &JsValue, rules: Option<&Rules>) -> Result<Self, Fault> {
        match Vec::<Num>::from_js(value, rules)?[..] {
            [x1, y1, x2, y2] => Ok(Self::new([x1, y1], [x2, y2])),
            _ => Err(Fault::expected("a wall, as [x1, y1, x2, y2]", value)),
        }
    }
}
