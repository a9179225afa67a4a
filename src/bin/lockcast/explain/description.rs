//! What a tooltip shows of an ability, or of an effect's instances.

use lockcast::inspect::{Description, Fact, Level};
use lockcast::{AbilityId, EffectId, Entity, Error};
use serde::Serialize;

use super::Context;
use crate::output::Output;
use crate::table;
use crate::toml_text::{inline, visible};

type Row = [String; 2];

pub fn parse_level(text: &str) -> Result<Level, &'static str> {
    match text {
        "next" => Ok(Level::Next),
        _ => text.parse().map(Level::At).or(Err("write a number, or `next`")),
    }
}

/// Unless a level is asked for, an ability with no `meta` and no `let` has nothing to add to its verdict.
pub fn print_ability(
    Context { world, .. }: &Context,
    (caster, target): (Entity, Option<Entity>),
    (ability, level): (AbilityId, Option<Level>),
    out: &mut Output,
) -> Result<(), Error> {
    let description =
        world.describe_with(caster, ability, level.unwrap_or_default(), target, &())?;
    let has_params = description.numbers.keys().any(|name| !is_standard(name));
    if level.is_none() && !has_params && world.rules().meta(ability).is_none() {
        return Ok(());
    }
    out.line(visible(&format!("{}, at level {}", description.title(), description.level)));
    let mut rows = rows(&description);
    if let Some(facts) = world.rules().ability_facts(ability) {
        let aim = [words([facts.target]), words([facts.relation]).replace("any", "")];
        let stages = if facts.stages.is_empty() { "instant".into() } else { words(facts.stages) };
        rows.extend([["aimed at".into(), aim.join(" ")], ["stages".into(), stages]]);
        rows.extend(list_row("its tags", &facts.tags));
    }
    table::print(&rows, &[], out);
    Ok(())
}

fn is_standard(number: &str) -> bool {
    let all = ["level", "cooldown", "windup", "recovery", "charges", "range", "duration", "period"];
    all.contains(&number) || number.starts_with("cost.")
}

pub fn print_effect(context: &Context, entity: Entity, effect: EffectId, out: &mut Output) {
    let Context { world, names } = context;
    let (who, what) = (names.entity(entity), names.subject(effect));
    let all = world.effects(entity).zip(world.describe_effects(entity));
    let instances: Vec<_> = all.filter(|(status, _)| status.effect == effect).collect();
    if instances.is_empty() {
        out.line(format_args!("{who} has no {what} after tick {}", world.tick()));
    }
    for (status, description) in instances {
        let source = status.source.map(|source| format!(", from {}", names.entity(source)));
        out.line(visible(&format!(
            "{} on {who}{}",
            description.title(),
            source.unwrap_or_default()
        )));
        let mut rows = rows(&description);
        let key = status.key.and_then(|key| world.rules().name(key));
        rows.extend(key.map(|key| ["key".into(), visible(key)]));
        if let Some(facts) = world.rules().effect_facts(effect) {
            rows.extend(facts.stacking.map(|it| {
                let most = if let Fact::Fixed(most) = it.max {
                    most.to_string()
                } else {
                    "a formula".into()
                };
                [
                    "stacking".into(),
                    format!("{}, up to {most}, {}", words([it.by]), words([it.refresh])),
                ]
            }));
            rows.extend(
                list_row("its tags", &facts.tags)
                    .into_iter()
                    .chain(list_row("grants", &facts.grants_tags)),
            );
        }
        table::print(&rows, &[], out);
    }
}

/// Its `meta`, and then each number as its text would name it.
fn rows(description: &Description) -> Vec<Row> {
    let meta = description.meta.as_table().into_iter().flatten().filter(|(key, _)| *key != "name");
    let meta = meta
        .map(|(key, value)| [visible(key), value.as_str().map_or_else(|| inline(value), visible)]);
    let numbers =
        description.numbers.iter().map(|(name, it)| [format!("{{{name}}}"), it.to_string()]);
    meta.chain(numbers).collect()
}

fn list_row(label: &str, names: &[String]) -> Option<Row> {
    (!names.is_empty()).then(|| [label.into(), names.join(", ")])
}

/// The words that rules have for these choices.
fn words(choices: impl IntoIterator<Item = impl Serialize>) -> String {
    let words =
        choices.into_iter().filter_map(|it| serde_json::json!(it).as_str().map(String::from));
    words.collect::<Vec<_>>().join(", ")
}
