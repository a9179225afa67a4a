//! Why an ability can or cannot be cast.

use lockcast::{
    AbilityId, AbilityStatus, Decision, Entity, Error, Num, Order, Point, Reason, Verdict,
};

use super::Context;
use crate::output::Output;
use crate::table;

pub struct Aim {
    pub targets: Vec<Entity>,
    pub point: Option<Point>,
}

type Row = [String; 2];

pub fn print(
    context: &Context,
    caster: Entity,
    ability: AbilityId,
    aim: &Aim,
    out: &mut Output,
) -> Result<(), Error> {
    let Context { world, names } = context;
    let status = world.action_bar(caster)?.into_iter().find(|status| status.ability == ability);
    let order = Order::activate(caster, ability).at_each(aim.targets.iter().copied());
    let aimed = world.preview(aim.point.into_iter().fold(order, Order::at_point))?;
    let lacks_aim =
        aim.targets.is_empty() && aim.point.is_none() && aimed.reasons.contains(Reason::NoTarget);
    let verdict = status.as_ref().filter(|_| lacks_aim).map_or(aimed, |status| status.verdict);

    let (who, what, next) = (names.entity(caster), names.subject(ability), world.tick() + 1);
    out.line(match verdict.decision {
        Decision::Starts => format!("{who} can cast {what} on tick {next}"),
        Decision::Waits => {
            format!("{who} cannot cast {what} on tick {next}, and the order would wait")
        }
        Decision::Approaches => format!("{who} would first walk into range to cast {what}"),
        _ => format!("{who} cannot cast {what} on tick {next}"),
    });
    let mut rows: Vec<Row> =
        verdict.reasons.iter().map(|it| reason_row(context, it, verdict)).collect();
    rows.extend(status.iter().flat_map(|status| status_rows(context, caster, status)));
    rows.extend(caster_rows(context, caster));
    rows.extend(distance_rows(context, caster, aim));
    if lacks_aim {
        rows.push(["target".into(), "not checked: give --target or --point".into()]);
    }
    table::print(&rows, &[], out);
    Ok(())
}

fn reason_row(context: &Context, reason: Reason, verdict: Verdict) -> Row {
    let message = match verdict.lacking.filter(|_| reason == Reason::Insufficient) {
        Some(attribute) => format!("Not enough {}", context.names.subject(attribute)),
        None => reason.message().into(),
    };
    ["because".into(), format!("{reason}: {message}")]
}

fn status_rows(context: &Context, caster: Entity, status: &AbilityStatus) -> Vec<Row> {
    let mut rows = Vec::new();
    if status.level != Num::ONE {
        rows.push(["level".into(), status.level.to_string()]);
    }
    for &(attribute, cost) in &status.costs {
        let available = context.world.current(caster, attribute).unwrap_or_default();
        let reserved = context.world.reserved(caster, attribute).filter(|it| it.is_true());
        let reserved = reserved.map_or_else(String::new, |it| format!(", {it} of it reserved"));
        let name = context.names.subject(attribute);
        rows.push(["cost".into(), format!("{cost} {name}, and it has {available}{reserved}")]);
    }
    if let Some(timer) = status.cooldown {
        let (left, total) = (context.time(timer.left_ticks), context.time(timer.total_ticks));
        rows.push(["cooldown".into(), format!("{left} left of {total}")]);
    }
    if status.max_charges > 1 {
        rows.push(["charges".into(), format!("{} of {}", status.charges, status.max_charges)]);
    }
    rows
}

/// The caster's current cast and tags, which explain a refusal for `casting` or for a tag.
fn caster_rows(context: &Context, caster: Entity) -> impl Iterator<Item = Row> {
    let Context { world, names } = context;
    let cast = world.cast(caster).map(|cast| {
        let since = world.tick() - cast.elapsed_ticks;
        ["casting".into(), format!("{}, since tick {since}", names.subject(cast.ability))]
    });
    let tags: Vec<&str> = world.tags(caster).map(|tag| names.subject(tag)).collect();
    cast.into_iter().chain((!tags.is_empty()).then(|| ["tags".into(), tags.join(", ")]))
}

fn distance_rows(context: &Context, caster: Entity, aim: &Aim) -> impl Iterator<Item = Row> {
    let Context { world, names } = context;
    let targets = aim.targets.iter().map(|&it| (names.entity(it), world.position(it)));
    let places = targets.chain(aim.point.map(|point| (point.to_string().into(), Some(point))));
    places.filter_map(move |(name, place)| {
        let distance = world.position(caster)?.distance(place?);
        Some(["distance".into(), format!("{distance} to {name}")])
    })
}
