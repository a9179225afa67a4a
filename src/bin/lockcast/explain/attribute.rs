//! An attribute, from its base to its current value.

use lockcast::{ActiveEffect, AttributeId, Entity, Explanation, Num};

use super::Context;
use crate::output::Output;
use crate::table;

pub fn print(context: &Context, entity: Entity, attribute: AttributeId, out: &mut Output) {
    let Some(explanation) = context.world.explain(entity, attribute) else { return };
    let (who, what) = (context.names.entity(entity), context.names.subject(attribute));
    out.line(format_args!(
        "{who}.{what} is {} after tick {}",
        explanation.current,
        context.world.tick()
    ));

    let origin = if explanation.derived { "derived" } else { "" };
    let mut rows =
        vec![["base".into(), origin.into(), explanation.base.to_string(), String::new()]];
    for line in &explanation.modifiers {
        let mut change = format!("{} {}", line.operation, line.magnitude);
        if line.instance.stacks > 1 {
            change += &format!(", {} stacks", line.instance.stacks);
        }
        if line.priority != Num::ZERO {
            change += &format!(", priority {}", line.priority);
        }
        rows.push(instance_row(context, &line.instance, change, line.value.to_string()));
    }
    rows.extend(clamp_row(&explanation));
    let inactive = |instance| instance_row(context, instance, "inactive".into(), String::new());
    rows.extend(explanation.inactive.iter().map(inactive));
    table::print(&rows, &[2], out);
}

fn instance_row(
    context: &Context,
    instance: &ActiveEffect,
    change: String,
    value: String,
) -> [String; 4] {
    let facts = [
        instance.source.map(|source| format!("from {}", context.names.entity(source))),
        instance.ability.map(|ability| format!("by {}", context.names.subject(ability))),
        instance.timer.map(|timer| format!("{} left", context.time(timer.left_ticks))),
    ];
    let facts: Vec<String> = facts.into_iter().flatten().collect();
    [context.names.subject(instance.effect).into(), change, value, facts.join(", ")]
}

fn clamp_row(explanation: &Explanation) -> Option<[String; 4]> {
    let bounds = [("min", explanation.minimum), ("max", explanation.maximum)];
    let bounds = bounds.into_iter().filter_map(|(key, bound)| Some(format!("{key} {}", bound?)));
    let bounds = bounds.reduce(|min, max| format!("{min}, {max}"))?;
    Some(["clamp".into(), bounds, explanation.current.to_string(), String::new()])
}
