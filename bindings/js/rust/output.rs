//! Values for JavaScript. Ids become names, entities bigints, and structs plain objects.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use js_sys::{Array, BigUint64Array, Float64Array, Object, Reflect, Uint8Array};
use lockcast::*;
use wasm_bindgen::JsValue;

thread_local! {
    /// Decoding a key each time would be most of the cost of an object.
    static KEYS: RefCell<HashMap<&'static str, JsValue>> = RefCell::default();
    /// The cues, hooks and signals that only the host has named. The rules know the rest.
    static HOST_NAMES: RefCell<BTreeMap<Name, String>> = RefCell::default();
}

pub trait ToJs {
    /// `rules` give the names.
    fn to_js(self, rules: Option<&Rules>) -> JsValue;
}

pub fn camel_case(snake: &str) -> String {
    let mut words = snake.split('_');
    let first = words.next().unwrap_or_default().to_owned();
    words.fold(first, |text, word| {
        let (initial, rest) = word.split_at_checked(1).unwrap_or((word, ""));
        text + &initial.to_ascii_uppercase() + rest
    })
}

pub fn snake_case(pascal: &str) -> String {
    let letters = pascal.char_indices().flat_map(|(at, letter)| {
        [(at > 0 && letter.is_ascii_uppercase()).then_some('_'), Some(letter.to_ascii_lowercase())]
    });
    letters.flatten().collect()
}

/// A field's name as JavaScript spells it.
pub fn key(name: &'static str) -> JsValue {
    KEYS.with_borrow_mut(|keys| keys.entry(name).or_insert_with(|| camel_case(name).into()).clone())
}

/// A name that events will be able to spell.
pub fn host_name(text: String) -> Name {
    let name = Name::new(&text);
    HOST_NAMES.with_borrow_mut(|names| names.insert(name, text));
    name
}

/// What is `undefined` is left out.
pub fn object(fields: &[(&'static str, JsValue)]) -> JsValue {
    let object = Object::new().into();
    for (name, value) in fields.iter().filter(|(_, value)| !value.is_undefined()) {
        _ = Reflect::set(&object, &key(name), value);
    }
    object
}

/// An object whose keys come from the rules, so `__proto__` is one like any other.
pub fn table(
    entries: impl IntoIterator<Item = (impl ToJs, impl ToJs)>,
    rules: Option<&Rules>,
) -> JsValue {
    Object::from_entries(&List(entries).to_js(rules)).map_or(JsValue::UNDEFINED, JsValue::from)
}

macro_rules! object {
    ($rules:expr; $($field:ident: $value:expr),* $(,)?) => {
        $crate::output::object(&[$((stringify!($field), $crate::output::ToJs::to_js($value, $rules))),*])
    };
}

/// Structs whose fields go out under their own names.
macro_rules! records {
    ($($type:ty { $($field:ident)* })*) => {$(
        impl $crate::output::ToJs for $type {
            fn to_js(self, rules: Option<&lockcast::Rules>) -> wasm_bindgen::JsValue {
                object!(rules; $($field: self.$field),*)
            }
        }
    )*};
}

/// Enums that go out as their variants' names.
macro_rules! variants {
    ($($type:ident { $($variant:ident)* })*) => {$(
        impl $crate::output::ToJs for $type {
            fn to_js(self, _: Option<&lockcast::Rules>) -> wasm_bindgen::JsValue {
                #[allow(unreachable_patterns, reason = "most are not exhaustive")]
                let name = match self { $($type::$variant { .. } => stringify!($variant),)* _ => "Other" };
                $crate::output::snake_case(name).into()
            }
        }
    )*};
}

macro_rules! plain {
    ($($($type:ty),+ = |$value:pat_param, $rules:pat_param| $write:expr;)*) => {$($(
        impl ToJs for $type {
            fn to_js(self, rules: Option<&Rules>) -> JsValue {
                let ($value, $rules) = (self, rules);
                $write
            }
        }
    )+)*};
}

plain! {
    () = |(), _| JsValue::UNDEFINED;
    JsValue = |value, _| value;
    bool, u8, u16, u32, i32, u64, f64, &str, String = |value, _| value.into();
    usize = |count, _| (count as f64).into();
    Num = |number, _| decimal(number).into();
    Duration = |time, _| (time.as_secs_f64() * 1e3).into();
    Entity = |entity, _| entity.to_bits().into();
    Point = |point, rules| List(point.to_f64()).to_js(rules);
    Wall = |wall, rules| List([wall.from, wall.to].into_iter().flat_map(Point::to_f64)).to_js(rules);
    EventKind, CuePhase, Operation, Reason = |coded, _| coded.code().into();
    Reasons = |reasons, rules| List(reasons.iter()).to_js(rules);
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, ProjectileId, TagId, UnitId, Name =
        |id, rules| Subject::from(id).to_js(rules);
    &[u8] = |bytes, _| Uint8Array::from(bytes).into();
    &[f64] = |numbers, _| Float64Array::from(numbers).into();
    &[u64] = |numbers, _| BigUint64Array::from(numbers).into();
}

/// The float nearest to the settled decimal, so that 0.1 is `0.1`.
pub fn decimal(number: Num) -> f64 {
    (number.settled().to_f64() * 1e4).round() / 1e4
}

impl ToJs for Subject {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        match (rules.and_then(|rules| rules.name(self)), self) {
            (Some(text), _) => text.into(),
            (None, Self::Name(name)) => {
                HOST_NAMES.with_borrow(|names| names.get(&name).map_or("?", String::as_str).into())
            }
            (None, _) => "?".into(),
        }
    }
}

impl<T: ToJs> ToJs for Option<T> {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        self.map_or(JsValue::UNDEFINED, |value| value.to_js(rules))
    }
}

pub struct List<I>(pub I);

impl<I: IntoIterator<Item: ToJs>> ToJs for List<I> {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        self.0.into_iter().map(|item| item.to_js(rules)).collect::<Array>().into()
    }
}

impl<T: ToJs> ToJs for Vec<T> {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        List(self).to_js(rules)
    }
}

impl<A: ToJs, B: ToJs> ToJs for (A, B) {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        Array::of2(&self.0.to_js(rules), &self.1.to_js(rules)).into()
    }
}

/// Offsets count UTF-16 units, as JavaScript's strings do.
impl ToJs for &Location {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        let offset = |end| self.text().get(..end).map_or(0, |text| text.encode_utf16().count());
        object!(rules;
            file: self.file(),
            line: self.line(),
            column: self.column(),
            start: offset(self.span().start),
            end: offset(self.span().end),
        )
    }
}

impl ToJs for Event {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        let stated = |amount: Num| amount.is_true().then_some(amount);
        object!(rules;
            kind: self.kind,
            entity: self.entity,
            other: self.other,
            name: self.name,
            amount: self.amount,
            point: self.point,
            ability: self.ability,
            effect: self.effect,
            request: self.request,
            reasons: (!self.reasons.is_empty()).then_some(self.reasons),
            message: rules.and_then(|rules| self.message(rules)),
            lacking: self.lacking,
            phase: self.phase,
            link: self.link,
            absorbed: stated(self.absorbed),
            overkill: stated(self.overkill),
            overheal: stated(self.overheal),
            crit: self.crit.then_some(true),
        )
    }
}

impl ToJs for Verdict {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules;
            decision: self.decision,
            reasons: self.reasons,
            lacking: self.lacking,
            message: rules.and_then(|rules| self.message(rules)),
        )
    }
}

impl ToJs for ProjectileStatus {
    fn to_js(self, rules: Option<&Rules>) -> JsValue {
        object!(rules;
            number: self.number as f64,
            projectile: self.projectile,
            source: self.source,
            target: self.target,
            launched: self.launched,
            position: self.position,
            heading: self.heading,
        )
    }
}

variants! {
    Decision { Starts Waits Approaches Refused }
    CastPhase { Windup Hold Channel Recovery }
}

records! {
    Timer { left_ticks total_ticks }
    ActiveEffect { effect source ability stacks timer active shield key uses }
    CastStatus { ability target point phase elapsed_ticks timer }
    ActiveCue { name source target ability amount point }
    AbilityStatus { ability level costs charges max_charges cooldown cast verdict }
    Explanation { base derived modifiers inactive unclamped minimum maximum current }
    HeldModifier { instance operation magnitude priority value }
    FoundPath { points length reaches }
    RayHit { point unit }
    MigrationChange { entity what dropped reason }
    Difference { entity what left right }
}
