//! Constants that cannot be what was meant, and names that lead nowhere.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;
use alloc::vec::Vec;

use super::{Actions, Linter, path_to};
use crate::def::{Node, Table, Value};
use crate::diagnostic::{Code, Path, PathSegment, Problem, nearest};
use crate::formula::{Cell, Formula};
use crate::num::Num;
use crate::rules::notes::holes;
use crate::rules::tables::{Base, Duration, InterceptKind};
use crate::vocabulary::AttributeId;

/// What a description fills in besides params.
const STANDARD_HOLES: [&str; 12] = [
    "cooldown",
    "duration",
    "range",
    "windup",
    "recovery",
    "charges",
    "level",
    "period",
    "remaining",
    "stacks",
    "shield",
    "uses",
];

impl<'a> Linter<'a> {
    /// `cell` picks among a column's numbers.
    pub(super) fn mixed_columns(&mut self) {
        for (name, sheet) in &self.definitions.sheets {
            for (column, texts) in &sheet.columns {
                let cells: Vec<Cell> = texts
                    .iter()
                    .map(|it| Cell::new(it.as_str(), 1, false).unwrap_or(Cell::ZERO))
                    .collect();
                let bare =
                    cells.iter().position(|cell| !cell.is_time && cell.settled() != Num::ZERO);
                if let Some(index) = bare.filter(|_| cells.iter().any(|cell| cell.is_time)) {
                    let path =
                        path_to("sheets", name, &["columns".into(), column.into(), index.into()]);
                    self.warn(path, Problem::mixed_units(texts[index].as_str()));
                }
            }
        }
    }

    pub(super) fn starting_values(&mut self) {
        let (tables, definitions) = (self.tables, self.definitions);
        for ((id, attribute), name) in tables.attributes.iter().zip(definitions.attributes.keys()) {
            // A default of 0 may only have been left out.
            if let Base::Stored(default) = &attribute.base
                && default.constant() != Some(Num::ZERO)
            {
                self.bounds(id, default, || path_to("attributes", name, &["default".into()]));
            }
        }
        for ((_, unit), name) in tables.units.iter().zip(definitions.units.keys()) {
            for (id, start) in &unit.attributes {
                let key = || PathSegment::key(tables.text((*id).into()).unwrap_or_default());
                self.bounds(*id, start, || path_to("units", name, &["attributes".into(), key()]));
            }
        }
    }

    fn bounds(&mut self, id: AttributeId, start: &Formula, path: impl FnOnce() -> Path) {
        let (attribute, name) =
            (&self.tables.attributes[id], self.tables.text(id.into()).unwrap_or_default());
        let Some(start) = start.constant().map(Num::settled) else { return };
        let bound = |bound: &Option<Formula>| Some(bound.as_ref()?.constant()?.settled());
        let below = bound(&attribute.min).filter(|&min| start < min).map(|min| ("min", min));
        let above = bound(&attribute.max).filter(|&max| start > max).map(|max| ("max", max));
        if let Some((key, bound)) = below.or(above).filter(|_| !self.is_external(name)) {
            let message =
                format!("`{name}` cannot start at {start}: its `{key}` makes that {bound}");
            self.warn(path(), Problem::new(Code::OutOfBounds, message));
        }
    }

    pub(super) fn bots(&mut self, actions: &Actions<'a>) {
        let definitions = self.definitions;
        let all = || actions.iter().map(|(_, action)| action);
        if all().any(|action| action.grant_last.is_some()) {
            return;
        }
        let by_effects = definitions.effects.values().flat_map(|effect| &effect.grants_abilities);
        let granted: BTreeSet<&String> =
            all().flat_map(|it| &it.grant_ability).chain(by_effects).collect();
        let copies: BTreeSet<&String> =
            all().filter(|it| it.like.is_some()).flat_map(|it| &it.spawn).collect();
        for (name, unit) in definitions.units.iter().filter(|(name, _)| !copies.contains(name)) {
            for (index, rule) in unit.bot.iter().flat_map(|bot| &bot.priorities).enumerate() {
                let ability = &rule.ability;
                if !unit.abilities.contains(ability)
                    && !granted.contains(ability)
                    && !self.is_supplied(ability)
                {
                    let message = format!(
                        "`{name}` lacks `{ability}`, and nothing grants it, so its bot never casts it"
                    );
                    let help = "add it to `abilities`. If the game's own code grants it, list it in `game.external`";
                    let path = path_to(
                        "units",
                        name,
                        &["bot".into(), "priorities".into(), index.into(), "ability".into()],
                    );
                    self.warn(path, Problem::new(Code::NeverCast, message).help(help));
                }
            }
        }
    }

    pub(super) fn long_periods(&mut self, actions: &Actions<'a>) {
        let (tables, definitions) = (self.tables, self.definitions);
        let all = || actions.iter().map(|(_, action)| action);
        let given_another = all().filter(|it| it.duration.is_some()).flat_map(|it| &it.apply);
        let lengthened: BTreeSet<&String> =
            given_another.chain(all().flat_map(|it| &it.modify_duration)).collect();
        let by_name = definitions
            .effects
            .values()
            .flat_map(|it| &it.intercepts)
            .chain(&definitions.game.intercepts);
        let by_name = by_name.filter(|it| {
            matches!(it.on, InterceptKind::Apply | InterceptKind::DealApply) && it.amount.is_some()
        });
        let lengthened: BTreeSet<&String> =
            lengthened.into_iter().chain(by_name.flat_map(|it| &it.name)).collect();
        for ((_, effect), (name, written)) in tables.effects.iter().zip(&definitions.effects) {
            // A refresh keeps the rhythm, so one that stacks lands if it is kept up.
            let may_land =
                written.partial || effect.stacking.is_some() || lengthened.contains(name);
            if let (Duration::Timed(duration), Some(period), false) =
                (&effect.duration, &effect.period, may_land)
            {
                self.long_period(duration, &period.ticks, || {
                    path_to("effects", name, &["period".into()])
                });
            }
        }
        for ((_, ability), name) in tables.abilities.iter().zip(definitions.abilities.keys()) {
            if let Some((duration, period)) =
                ability.channel.as_ref().and_then(|it| it.duration.as_ref().zip(it.period.as_ref()))
            {
                self.long_period(duration, period, || {
                    path_to("abilities", name, &["channel".into(), "period".into()])
                });
            }
        }
    }

    fn long_period(&mut self, duration: &Formula, period: &Formula, path: impl FnOnce() -> Path) {
        let is_exact = self.tables.edition.fractional_times;
        let length = |time: &Formula| {
            time.constant()
                .map(|it| if is_exact { it.settled() } else { Num::from_count(it.ticks()) })
        };
        if let Some((duration, period)) =
            length(duration).zip(length(period)).filter(|(duration, period)| period > duration)
        {
            let message = format!(
                "the period, {period} ticks, is longer than the duration, {duration}, so it never comes round"
            );
            self.warn(path(), Problem::new(Code::LongPeriod, message));
        }
    }

    pub(super) fn rounded_times(&mut self) {
        let (tables, definitions) = (self.tables, self.definitions);
        if tables.edition.fractional_times {
            return;
        }
        for ((_, ability), name) in tables.abilities.iter().zip(definitions.abilities.keys()) {
            let path = |keys: &[PathSegment]| path_to("abilities", name, keys);
            self.rounded(ability.cooldown.as_ref(), || path(&["cooldown".into()]));
            self.rounded(ability.channel.as_ref().and_then(|it| it.period.as_ref()), || {
                path(&["channel".into(), "period".into()])
            });
            for (key, time) in &ability.shared_cooldowns {
                let key = || PathSegment::key(tables.text((*key).into()).unwrap_or_default());
                self.rounded(Some(time), || path(&["shared_cooldowns".into(), key()]));
            }
        }
        for ((_, effect), name) in tables.effects.iter().zip(definitions.effects.keys()) {
            self.rounded(effect.period.as_ref().map(|it| &it.ticks), || {
                path_to("effects", name, &["period".into()])
            });
        }
    }

    fn rounded(&mut self, time: Option<&Formula>, path: impl FnOnce() -> Path) {
        let Some(exact) =
            time.and_then(Formula::constant).map(Num::settled).filter(|&it| it > Num::ZERO)
        else {
            return;
        };
        let whole = Num::from_count(exact.ticks());
        if ((whole - exact) * 50.into()).settled() > exact.min(100.into()) {
            let percent = ((whole - exact) * 100.into() / exact).round();
            let message = format!("{exact} ticks round up to {whole}, which is {percent}% longer");
            let help =
                "write a whole number of ticks, or use `edition = 2`, which keeps the fraction";
            self.warn(path(), Problem::new(Code::RoundedTime, message).help(help));
        }
    }

    /// Only a near miss, since a game may fill other holes itself.
    pub(super) fn misspelt_holes(&mut self, notes: &Table) {
        let definitions = self.definitions;
        for (section, entry) in notes {
            for (name, entry) in entry.node.as_table().into_iter().flatten() {
                let lets = match section.as_str() {
                    "abilities" => definitions.abilities.get(name).map(|it| &it.lets),
                    "effects" => definitions.effects.get(name).map(|it| &it.lets),
                    _ => None,
                };
                let Some((lets, meta)) = lets.zip(entry.node.get("meta")) else { continue };
                let known = || lets.keys().map(String::as_str).chain(STANDARD_HOLES);
                each_text(meta, &mut |node, text| {
                    for (hole, _) in holes(text)
                        .filter(|(hole, _)| !hole.contains('.') && !known().any(|it| it == *hole))
                    {
                        let is_word =
                            self.tables.words.contains_key(&crate::vocabulary::Name::from(hole));
                        let Some(meant) = nearest(hole, known()).filter(|_| !is_word) else {
                            continue;
                        };
                        let problem =
                            Problem::new(Code::NoEffect, format!("nothing fills in `{{{hole}}}`"))
                                .help(format!("did you mean `{{{meant}}}`?"))
                                .at_span(node.span);
                        self.warn(
                            Path([section.into(), name.into(), "meta".into()].into()),
                            problem,
                        );
                    }
                });
            }
        }
    }
}

fn each_text(node: &Node, visit: &mut impl FnMut(&Node, &str)) {
    match &node.value {
        Value::Text(text) => visit(node, text),
        Value::List(items) => items.iter().for_each(|item| each_text(item, visit)),
        Value::Table(table) => table.values().for_each(|entry| each_text(&entry.node, visit)),
        Value::Number(_) | Value::Bool(_) => {}
    }
}
