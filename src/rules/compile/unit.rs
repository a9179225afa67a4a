//! Units, their bots, and projectiles.

use alloc::boxed::Box;
use alloc::collections::BTreeMap;
use alloc::string::String;

use super::Compiler;
use super::numbers::Use;
use super::space::relation;
use crate::def;
use crate::diagnostic::Reporting;
use crate::formula::Formula;
use crate::num::Num;
use crate::rules::tables::{
    Ability, Bot, BotRule, BotTarget, Catalog, Projectile, Relation, TargetKind, Unit, UnitWall,
};
use crate::vocabulary::{AbilityId, AttributeId, Id};

const BOT: &str = "a bot";

impl Compiler<'_> {
    pub(super) fn unit(
        &mut self,
        unit: &def::Unit,
        abilities: &Catalog<AbilityId, Ability>,
    ) -> Unit {
        Unit {
            attributes: self.by_attribute("attributes", &unit.attributes, Use::NUMBER),
            tags: self.given_tags(&unit.tags),
            abilities: self.ids("abilities", &unit.abilities),
            effects: self.effects("effects", &unit.effects),
            radius: self.constant("radius", &unit.radius, Use::SIZE),
            lifetime: self.maybe("lifetime", &unit.lifetime, Use::DURATION),
            targetable: unit.targetable,
            bound: unit.bound,
            bot: self.optional("bot", &unit.bot, |this, bot| this.bot(bot, abilities)),
            solid: unit.solid,
            mass: self.mass(unit),
            wall: self.optional("wall", &unit.wall, Self::unit_wall),
        }
    }

    fn mass(&mut self, unit: &def::Unit) -> Num {
        let mass = self.constant("mass", &unit.mass, Use::NUMBER);
        if !(Num::ratio(1, 1000).settled()..=1_000_000.into()).contains(&mass.settled()) {
            self.meaningless("mass", "must be from 0.001 to 1,000,000");
        }
        mass
    }

    fn unit_wall(&mut self, wall: &def::UnitWall) -> UnitWall {
        if wall.blocks.is_empty() {
            self.meaningless("blocks", "lists nothing, so this would be no wall");
        }
        UnitWall {
            length: self.constant("length", &wall.length, Use::SIZE),
            blocks: wall.blocks.as_slice().into(),
            relation: relation(wall.relation),
        }
    }

    /// A table of formulas for the bases of attributes.
    pub(super) fn by_attribute(
        &mut self,
        key: &'static str,
        table: &BTreeMap<String, def::Formula>,
        usage: Use,
    ) -> Box<[(AttributeId, Formula)]> {
        self.at(key, |this| {
            let entries = table.iter().map(|(name, text)| {
                let attribute =
                    this.at(name, |this| this.on_key(|this| this.stored_attribute(name)));
                (attribute, this.formula(name, text, usage))
            });
            entries.collect()
        })
    }

    fn bot(&mut self, bot: &def::Bot, abilities: &Catalog<AbilityId, Ability>) -> Bot {
        Bot {
            priorities: self
                .list("priorities", &bot.priorities, |this, rule| this.bot_rule(rule, abilities)),
            sight: bot.sight.as_ref().map(|sight| self.constant("sight", sight, Use::SIZE)),
            leash: bot.leash.as_ref().map(|leash| self.constant("leash", leash, Use::SIZE)),
            reach: self.constant("reach", &bot.reach, Use::SIZE),
            think_ticks: self.constant("think", &bot.think, Use::DURATION).ticks().max(1),
        }
    }

    fn bot_rule(
        &mut self,
        rule: &def::BotPriority,
        abilities: &Catalog<AbilityId, Ability>,
    ) -> BotRule {
        let ability = self.at("ability", |this| this.find(&rule.ability));
        let aim = ability.map(|id| &abilities[id].target);
        let usual = aim
            .map(|aim| aim.relation)
            .filter(|&it| it != Relation::Any)
            .unwrap_or(Relation::Enemy);
        let is_aimed = aim.is_some_and(|aim| aim.kind != TargetKind::Caster);
        let target = rule.target.clone().or_else(|| is_aimed.then(def::BotTarget::default));
        BotRule {
            ability: ability.unwrap_or(AbilityId::at(0)),
            when: self.maybe("when", &rule.when, Use::NUMBER.sure(BOT)),
            target: self.optional("target", &target, |this, target| BotTarget {
                relation: target.relation.map_or(usual, relation),
                radius: this.maybe("radius", &target.radius, Use::SIZE.sure(BOT)),
                when: this.maybe("when", &target.when, Use::NUMBER.sure(BOT)),
                order_by: this.maybe("order_by", &target.order_by, Use::NUMBER.sure(BOT)),
            }),
        }
    }

    pub(super) fn projectile(&mut self, projectile: &def::Projectile) -> Projectile {
        self.at("cues", |this| {
            this.forbid(
                &projectile.cues,
                &["period"],
                "is not a cue of a projectile, which has no period",
            )
        });
        Projectile {
            speed: self.formula("speed", &projectile.speed, Use::SIZE),
            turn: self.maybe("turn", &projectile.turn, Use::SIZE),
            radius: self.nonzero("radius", &projectile.radius, Use::SIZE),
            range: self.maybe("range", &projectile.range, Use::SIZE),
            lifetime: self.formula("lifetime", &projectile.lifetime, Use::DURATION),
            relation: relation(projectile.relation),
            hits_only_target: projectile.hits == def::Hits::Target,
            when: self.maybe("when", &projectile.when, Use::NUMBER),
            pierce: self.nonzero("pierce", &projectile.pierce, Use::SIZE),
            on_hit: self.actions("on_hit", &projectile.on_hit),
            on_end: self.actions("on_end", &projectile.on_end),
            cues: self.cues(&projectile.cues),
        }
    }
}
