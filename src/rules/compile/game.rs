//! The `game` table and damage types.

use alloc::collections::BTreeSet;
use alloc::format;
use alloc::string::String;

use super::Compiler;
use super::numbers::Use;
use crate::def;
use crate::diagnostic::{Code, Problem, Reporting};
use crate::rules::capacity::max_entities;
use crate::rules::tables::{DamageType, EffectMask, LATEST_EDITION, Limits, Settings};
use crate::vocabulary::Name;

const FASTEST_TICK_RATE: u32 = 10_000;

impl Compiler<'_> {
    pub(super) fn game(&mut self, game: &def::Game) -> Settings {
        self.positive("edition", game.edition, LATEST_EDITION);
        self.members("cooldowns", &game.cooldowns, |this, key| this.check_shared_key(key));
        game.tracks.iter().for_each(|&what| self.usage.track(what));
        self.input_buffer_ticks =
            self.constant("input_buffer", &game.input_buffer, Use::TIME).ticks();
        let intercepts = self.list("intercepts", &game.intercepts, Self::intercept);
        let mut attribute =
            |key, name| self.optional(key, name, |this, name: &String| this.find(name)).flatten();
        Settings {
            life: attribute("life", &game.life),
            speed: attribute("speed", &game.speed),
            turn_rate: attribute("turn_rate", &game.turn_rate),
            measures_edges: game.measure == def::Measure::Edges,
            tick_rate: self.positive("tick_rate", game.tick_rate, FASTEST_TICK_RATE),
            disabled_by: self.ids("disabled_by", &game.disabled_by),
            uncontrolled_by: self.ids("uncontrolled_by", &game.uncontrolled_by),
            untargetable_by: self.ids("untargetable_by", &game.untargetable_by),
            paused_by: self.ids("paused_by", &game.paused_by),
            visible_when: self.maybe(
                "visible_when",
                &game.visible_when,
                Use::NUMBER.sure("`visible_when`"),
            ),
            mask: EffectMask::of_intercepts(&intercepts),
            intercepts,
            limits: self.at("limits", |this| this.limits(&game.limits)),
        }
    }

    /// It comes last, since it may list any word that the rules mention.
    pub(super) fn check_external(&mut self, names: &BTreeSet<String>) {
        let declarations = self.declarations;
        let mut unknown = names.clone();
        let templates = declarations.templates.values().flatten().map(String::as_str);
        for name in declarations.all_names().chain(templates).chain(["game"]) {
            unknown.remove(name);
        }
        unknown.retain(|name| !self.words.contains_key(&Name::from(name.as_str())));
        self.members("external", &unknown, |this, name| {
            let candidates = declarations.all_names().take_while(|_| this.report.suggests());
            this.fail::<()>(Problem::unknown(
                Code::UnknownName,
                "definition, tag, param or signal",
                name,
                candidates,
            ))
        });
    }

    /// A limit of 0 is allowed where a game may want none of a thing.
    fn limits(&mut self, limits: &def::Limits) -> Limits {
        let &def::Limits { steps, depth, entities, instances, waiting, orders, candidates, queue } =
            limits;
        let storable = max_entities(self.declarations.attributes.len());
        Limits {
            steps: self.positive("steps", steps, u32::MAX),
            depth: self.positive("depth", depth, u32::MAX),
            entities: self.positive("entities", entities, u32::MAX).min(storable),
            instances,
            waiting,
            orders,
            candidates,
            queue,
        }
    }

    fn positive(&mut self, key: &'static str, value: u32, most: u32) -> u32 {
        if !(1..=most).contains(&value) {
            self.raise_at(
                key,
                Problem::new(Code::OutOfRange, format!("`{key}` must be from 1 to {most}")),
            );
        }
        value
    }

    pub(super) fn check_shared_key(&mut self, key: &str) -> Option<()> {
        self.declarations.abilities.find(key)?;
        let message = format!("the shared cooldown key `{key}` has the name of an ability");
        self.fail(Problem::new(Code::Duplicate, message).on_key())
    }

    pub(super) fn damage_type(&mut self, damage: &def::DamageType) -> DamageType {
        let attribute =
            self.optional("attribute", &damage.attribute, |this, name| this.stored_attribute(name));
        DamageType {
            tags: self.given_tags(&damage.tags),
            crit: self.maybe("crit", &damage.crit, Use::NUMBER),
            amount: self.maybe("amount", &damage.amount, Use::AMOUNT),
            attribute: attribute.unwrap_or_else(|| self.life("a damage type with no `attribute`")),
        }
    }
}
