//! An attribute, from its base to its current value.

use lockcast::{ActiveEffect, AttributeId, Entity, Explanation, Num};

use super::Scene;
use crate::output::Output;
use crate::table;

pub fn print(scene: &Scene, entity: Entity, attribute: AttributeId, out: &mut Output) {
    let Some(told) = scene.world.explain(entity, attribute) else { return };
    let (who, what) = (scene.names.entity(entity), scene.names.subject(attribute));
    out.line(format_args!("{who}.{what} is {} after tick {}", told.current, scene.world.tick()));

    let origin = if told.derived { "derived" } else { "" };
    let mut rows = vec![["base".into(), origin.into(), told.base.to_string(), String::new()]];
    for line in &told.modifiers {
        let mut change = format!("{} {}", line.operation, line.magnitude);
        if line.instance.stacks > 1 {
            change += &format!(", {} stacks", line.instance.stacks);
        }
        if line.priority != Num::ZERO {
            change += &format!(", priority {}", line.priority);
        }
        rows.push(instance_row(scene, &line.instance, change, line.value.to_string()));
    }
    rows.extend(clamp_row(&told));
    let inactive = |held| instance_row(scene, held, "inactive".into(), String::new());
    rows.extend(told.inactive.iter().map(inactive));
    table::print(&rows, &[2], out);
}

fn instance_row(scene: &Scene, held: &ActiveEffect, change: String, value: String) -> [String; 4] {
    let facts = [
        held.source.map(|source| format!("from {}", scene.names.entity(source))),
        held.ability.map(|ability| format!("by {}", scene.names.subject(ability))),
        held.timer.map(|timer| format!("{} left", scene.time(timer.left_ticks))),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    [scene.names.subject(held.effect).into(), change, value, facts.join(", ")]
}

fn clamp_row(told: &Explanation) -> Option<[String; 4]> {
    let bounds = [("min", told.minimum), ("max", told.maximum)];
    let bounds = bounds.into_iter().filter_map(|(key, bound)| Some(format!("{key} {}", bound?)));
    let bounds = bounds.reduce(|min, max| format!("{min}, {max}"))?;
    Some(["clamp".into(), bounds, told.current.to_string(), String::new()])
}
