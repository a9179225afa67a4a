//! What is true of a definition whoever uses it, for an interface that needs no world.

use alloc::string::String;
use alloc::vec::Vec;

use serde::Serialize;

use super::describe::text;
use super::number::{decimal, seconds};
use crate::def::{CastStage, Expire, Refresh, Relation, StackBy, TargetKind};
use crate::formula::Formula;
use crate::num::Num;
use crate::rules::Rules;
use crate::rules::tables::{self, Delay, Duration};
use crate::vocabulary::{AbilityId, EffectId, Subject};

/// One of a definition's numbers. Serde writes `{ "fixed": 5.0 }`, `"varies"` or `"infinite"`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Fact {
    /// A constant, before any intercept. A time is in seconds.
    Fixed(f64),
    /// A formula of the world. [`World::describe`](crate::World::describe) gives its value.
    Varies,
    /// A duration with no end.
    Infinite,
}

/// What [`Rules::ability_facts`] gives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct AbilityFacts {
    /// Its `tags`.
    pub tags: Vec<String>,
    /// What it is aimed at.
    pub target: TargetKind,
    /// Who is a valid target.
    pub relation: Relation,
    /// Its range, unless that has no limit.
    pub range: Option<Fact>,
    /// The most targets.
    pub max_targets: Fact,
    /// The stages of its cast, in order. An instant ability has none.
    pub stages: Vec<CastStage>,
    /// Whether its windup is a hold, which waits for a `release` order.
    pub holds: bool,
    /// Its windup, or the least that it is held for.
    pub windup: Option<Fact>,
    /// The duration of its channel.
    pub duration: Option<Fact>,
    /// Its recovery.
    pub recovery: Option<Fact>,
    /// Its own cooldown: a time, or with `cooldown_counts` a count.
    pub cooldown: Option<Fact>,
    /// How many uses it stores.
    pub charges: Fact,
    /// Each attribute of its `cost`, and how much.
    pub costs: Vec<(String, Fact)>,
    /// The effects that it holds as passives.
    pub passive: Vec<String>,
}

/// What [`Rules::effect_facts`] gives.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EffectFacts {
    /// Its `tags`.
    pub tags: Vec<String>,
    /// The tags that its carrier has.
    pub grants_tags: Vec<String>,
    /// Its duration, unless it is instant.
    pub duration: Option<Fact>,
    /// The time between its landings.
    pub period: Option<Fact>,
    /// How a repeat joins the instance that is there. Without it, each is an instance of its own.
    pub stacking: Option<StackingFacts>,
}

/// An effect's `stacking`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StackingFacts {
    /// Which applications share an instance.
    pub by: StackBy,
    /// The most stacks.
    pub max: Fact,
    /// What a repeat does to the time left.
    pub refresh: Refresh,
    /// What running out takes.
    pub expire: Expire,
}

impl Rules {
    /// The `tags` of an effect, ability, damage type or unit. Anything else has none.
    pub fn tags_of(&self, subject: impl Into<Subject>) -> Vec<String> {
        let subject = subject.into();
        self.name(subject).map_or_else(Vec::new, |_| self.texts(self.tables().tags_of(subject)))
    }

    /// What is true of an ability for every caster. `None` for an id that these rules lack.
    pub fn ability_facts(&self, id: AbilityId) -> Option<AbilityFacts> {
        let ability = self.tables().abilities.get(id)?;
        let (windup, holds) = match &ability.delay {
            Delay::None => (None, false),
            Delay::Windup(windup) => (Some(self.time(windup)), false),
            Delay::Hold { min, .. } => {
                (Some(min.as_ref().map_or(Fact::Fixed(0.0), |it| self.time(it))), true)
            }
        };
        let delivers =
            ability.on_release.iter().map(|&id| &self.tables().program[id]).any(|action| {
                !action.detached
                    && action.after.as_ref().is_some_and(|it| it.constant() != Some(Num::ZERO))
            });
        let stages = [
            windup.map(|_| CastStage::Windup),
            (ability.channel.is_some() || delivers).then_some(CastStage::Channel),
            ability.recovery.as_ref().map(|_| CastStage::Recovery),
        ];
        let cooldown =
            |it| if ability.cooldown_counts.is_some() { number(it) } else { self.time(it) };
        Some(AbilityFacts {
            tags: self.texts(&ability.tags),
            target: ability.target.kind,
            relation: match ability.target.relation {
                tables::Relation::Any => Relation::Any,
                tables::Relation::Ally => Relation::Ally,
                tables::Relation::Enemy => Relation::Enemy,
                tables::Relation::Others => Relation::Others,
            },
            range: ability.target.range.as_ref().map(number),
            max_targets: number(&ability.target.count),
            stages: stages.into_iter().flatten().collect(),
            holds,
            windup,
            duration: ability
                .channel
                .as_ref()
                .map(|it| it.duration.as_ref().map_or(Fact::Infinite, |it| self.time(it))),
            recovery: ability.recovery.as_ref().map(|it| self.time(it)),
            cooldown: ability.cooldown.as_ref().map(cooldown),
            charges: number(&ability.charges),
            costs: ability
                .cost
                .iter()
                .map(|(id, cost)| (text(self, *id).into(), number(cost)))
                .collect(),
            passive: self.texts(&ability.passive),
        })
    }

    /// What is true of every instance of an effect. `None` for an id that these rules lack.
    pub fn effect_facts(&self, id: EffectId) -> Option<EffectFacts> {
        let effect = self.tables().effects.get(id)?;
        let stacking = effect.stacking.as_ref().map(|stacking| StackingFacts {
            by: if stacking.by_source { StackBy::Source } else { StackBy::Shared },
            max: number(&stacking.max),
            refresh: match stacking.refresh {
                tables::Refresh::Reset => Refresh::Reset,
                tables::Refresh::Keep => Refresh::Keep,
                tables::Refresh::Extend { .. } => Refresh::Extend,
                tables::Refresh::Longer => Refresh::Longer,
            },
            expire: stacking.expire,
        });
        Some(EffectFacts {
            tags: self.texts(&effect.tags),
            grants_tags: self.texts(&effect.grants_tags),
            duration: match &effect.duration {
                Duration::Instant => None,
                Duration::Timed(duration) => Some(self.time(duration)),
                Duration::Infinite => Some(Fact::Infinite),
            },
            period: effect.period.as_ref().map(|period| self.time(&period.ticks)),
            stacking,
        })
    }

    fn texts<I: Copy + Into<Subject>>(&self, ids: &[I]) -> Vec<String> {
        ids.iter().map(|&id| text(self, id).into()).collect()
    }

    fn time(&self, formula: &Formula) -> Fact {
        formula
            .constant()
            .map_or(Fact::Varies, |ticks| Fact::Fixed(seconds(ticks, self.tick_rate())))
    }
}

fn number(formula: &Formula) -> Fact {
    formula.constant().map_or(Fact::Varies, |value| Fact::Fixed(decimal(value)))
}
