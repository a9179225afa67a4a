//! Events as JSON.

use lockcast::{Entity, Event, Num, Point, Reason, Tick};
use serde_json::{Value, json};

use super::Names;

/// One object on one line, with `tick`, `kind`, `amount`, and those other keys that apply.
pub fn line(tick: Tick, event: &Event, names: &Names) -> String {
    let entity = |entity: Option<Entity>| entity.map(|entity| json!(names.entity(entity)));
    let nonzero = |value: Num| value.is_true().then(|| number(value));
    let reasons: Vec<_> = event.reasons.iter().map(Reason::code).collect();
    let fields = [
        ("tick", Some(json!(tick))),
        ("kind", Some(json!(event.kind.code()))),
        ("entity", entity(event.entity)),
        ("other", entity(event.other)),
        ("name", event.name.map(|name| json!(names.subject(name)))),
        ("amount", Some(number(event.amount))),
        ("point", event.point.map(|Point { x, y }| json!([number(x), number(y)]))),
        ("ability", event.ability.map(|ability| json!(names.subject(ability)))),
        ("request", event.request.map(Value::from)),
        ("reasons", (!reasons.is_empty()).then(|| json!(reasons))),
        ("lacking", event.lacking.map(|attribute| json!(names.subject(attribute)))),
        ("phase", event.phase.map(|phase| json!(phase.code()))),
        ("link", entity(event.link)),
        ("absorbed", nonzero(event.absorbed)),
        ("overkill", nonzero(event.overkill)),
        ("overheal", nonzero(event.overheal)),
        ("crit", event.crit.then_some(Value::Bool(true))),
    ];
    // By hand, because a map would sort the keys, and `tick` and `kind` read best first.
    let stated =
        fields.into_iter().filter_map(|(key, value)| Some(format!("\"{key}\":{}", value?)));
    format!("{{{}}}", stated.collect::<Vec<_>>().join(","))
}

/// Settled, which leaves few enough digits for any reader.
fn number(value: Num) -> Value {
    value.to_string().parse().map_or(Value::Null, Value::Number)
}
