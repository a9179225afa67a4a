//! The state at the end of a log.

use std::collections::BTreeMap;

use lockcast::inspect::Names;
use lockcast::{ActiveEffect, Entity, Team, View};

use crate::output::Output;

/// Beyond this many entities, only the teams are summed up.
const MAX_LISTED: usize = 40;

pub fn print(world: &View, names: &Names, lists_all: bool, out: &mut Output) {
    out.line("\nfinal state");
    if lists_all || world.entity_count() <= MAX_LISTED {
        world.entities().for_each(|entity| print_entity(world, entity, names, out));
    } else {
        print_teams(world, out);
    }
    out.line("");
}

fn print_entity(world: &View, entity: Entity, names: &Names, out: &mut Output) {
    let facts = [
        Some(names.entity(entity).into_owned()),
        world.team(entity).filter(|&team| team != 0).map(|team| format!("team {team}")),
        world.position(entity).map(|position| format!("at {position}")),
        (!world.is_alive(entity)).then(|| "dead".into()),
    ];
    print_list("  ", facts.into_iter().flatten(), out);

    let rules = world.rules();
    let others = rules.attributes().filter(|&attribute| Some(attribute) != rules.life());
    let values = rules.life().into_iter().chain(others).filter_map(|attribute| {
        Some(format!("{} {}", names.subject(attribute), world.current(entity, attribute)?))
    });
    print_list("    ", values, out);
    print_list(
        "    effects: ",
        world.effects(entity).map(|instance| effect(&instance, names)),
        out,
    );
    print_list("    tags: ", world.tags(entity).map(|tag| names.subject(tag).into()), out);
}

fn effect(instance: &ActiveEffect, names: &Names) -> String {
    let stacks = if instance.stacks > 1 { format!(" x{}", instance.stacks) } else { String::new() };
    let left =
        instance.timer.map_or_else(String::new, |timer| format!(" ({}t left)", timer.left_ticks));
    format!("{}{stacks}{left}", names.subject(instance.effect))
}

fn print_list(lead: &str, items: impl Iterator<Item = String>, out: &mut Output) {
    let items: Vec<String> = items.collect();
    if !items.is_empty() {
        out.line(format_args!("{lead}{}", items.join(", ")));
    }
}

fn print_teams(world: &View, out: &mut Output) {
    let mut teams = BTreeMap::<Team, (usize, usize)>::new();
    for entity in world.entities() {
        let (alive, all) = teams.entry(world.team(entity).unwrap_or_default()).or_default();
        *alive += usize::from(world.is_alive(entity));
        *all += 1;
    }
    for (team, (alive, all)) in teams {
        out.line(format_args!("  team {team}: {alive} of {all} alive"));
    }
}
