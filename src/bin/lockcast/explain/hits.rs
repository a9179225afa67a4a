//! Hits, from the roll to what was lost.

use std::collections::BTreeMap;

use lockcast::{Entity, Hit, HitIntercept, Tick, World};

use super::Context;
use crate::output::Output;
use crate::table;

/// The last tick on which each entity dealt or took a hit, to suggest when the chosen tick has
/// none.
#[derive(Default)]
pub struct LastHits(BTreeMap<Entity, Tick>);

impl LastHits {
    pub fn record(&mut self, world: &World) {
        self.0.extend(world.hits().iter().flat_map(parties).map(|party| (party, world.tick())));
    }

    fn of(&self, entity: Option<Entity>) -> Option<Tick> {
        entity.map_or_else(|| self.0.values().max(), |entity| self.0.get(&entity)).copied()
    }
}

fn parties(hit: &Hit) -> impl Iterator<Item = Entity> {
    let redirected = hit.intercepts.iter().filter_map(|intercept| intercept.redirected_to);
    hit.source.into_iter().chain([hit.target]).chain(redirected)
}

/// Prints the hits of the tick just run: all of them, or those that `entity` was party to.
pub fn print(context: &Context, entity: Option<Entity>, last_hits: &LastHits, out: &mut Output) {
    let is_wanted = |hit: &&Hit| entity.is_none_or(|entity| parties(hit).any(|it| it == entity));
    let hits: Vec<&Hit> = context.world.hits().iter().filter(is_wanted).collect();
    if hits.is_empty() {
        let whose = entity.map(|entity| format!(" by or on {}", context.names.entity(entity)));
        let last = last_hits.of(entity).map(|tick| format!("; the last was on tick {tick}"));
        let (whose, last) = (whose.unwrap_or_default(), last.unwrap_or_default());
        out.line(format_args!("no hits{whose} on tick {}{last}", context.world.tick()));
    }
    for hit in hits {
        out.line(heading(context, hit));
        table::print(&stages(context, hit), &[2], out);
    }
}

fn heading(Context { world, names }: &Context, hit: &Hit) -> String {
    let source = hit.source.map_or("something".into(), |source| names.entity(source));
    let with = names.means(hit.ability, hit.effect).map(|means| format!(" with {means}"));
    let target = names.entity(hit.target);
    format!("{source} hits {target}{} on tick {}", with.unwrap_or_default(), world.tick())
}

/// Each row is a stage, what it did, and the amount after it.
fn stages(context: &Context, hit: &Hit) -> Vec<[String; 3]> {
    let mut rows = vec![["roll".into(), String::new(), hit.rolled.to_string()]];
    rows.extend(hit.outgoing.iter().map(|intercept| intercept_row(context, intercept)));
    if let Some(kind) = hit.kind {
        let crit = if hit.crit { "critical" } else { "no crit" };
        let kind = format!("{}, {crit}", context.names.subject(kind));
        rows.push(["mitigation".into(), kind, hit.mitigated.to_string()]);
    }
    rows.extend(hit.intercepts.iter().map(|intercept| intercept_row(context, intercept)));
    let mut rest = hit.intercepts.last().map_or(hit.mitigated, |intercept| intercept.after);
    for &(effect, soaked) in &hit.shields {
        rest -= soaked;
        let shield = format!("{} absorbs {soaked}", context.names.subject(effect));
        rows.push(["shield".into(), shield, rest.to_string()]);
    }
    let overkill = hit.overkill.is_true().then(|| format!("{} overkill", hit.overkill));
    rows.push(match hit.rejected {
        Some(reason) => ["rejected".into(), reason.to_string(), hit.lost.to_string()],
        None => ["lost".into(), overkill.unwrap_or_default(), hit.lost.to_string()],
    });
    rows
}

fn intercept_row(Context { names, .. }: &Context, intercept: &HitIntercept) -> [String; 3] {
    let name = intercept.effect.map_or("game.intercepts", |effect| names.subject(effect));
    let outcome = match intercept.redirected_to {
        _ if intercept.blocked => " blocks it".into(),
        Some(recipient) => format!(" redirects it to {}", names.entity(recipient)),
        None => String::new(),
    };
    let what = format!("{name} on {}{outcome}", names.entity(intercept.carrier));
    ["intercept".into(), what, intercept.after.to_string()]
}
