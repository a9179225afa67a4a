//! What is true of a definition, whoever uses it.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::{Rules, read};
use crate::boundary::{Failure, Result, Room, Status, given, guard};
use crate::vocabulary::{AbilityId, AttributeId, EffectId, Subject, TagId};

/// What is known of one of a definition's numbers.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum FactKind {
    /// The definition has no such number.
    None,
    /// It is a constant, before any intercept.
    Fixed,
    /// It is a formula of the world, whose value a description gives.
    Varies,
    /// It is a duration with no end.
    Infinite,
}

/// One of a definition's numbers.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    /// What is known of it.
    pub kind: FactKind,
    /// Its value, if it is fixed. A time is in seconds.
    pub value: f64,
}

impl Fact {
    fn of(fact: impl Into<Option<lc::inspect::Fact>>) -> Self {
        let (kind, value) = match fact.into() {
            None => (FactKind::None, 0.0),
            Some(lc::inspect::Fact::Fixed(value)) => (FactKind::Fixed, value),
            Some(lc::inspect::Fact::Infinite) => (FactKind::Infinite, 0.0),
            Some(_) => (FactKind::Varies, 0.0),
        };
        Self { kind, value }
    }
}

/// What an ability is aimed at.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum TargetKind {
    /// Its caster.
    Caster,
    /// One entity or more.
    Entity,
    /// A point.
    Point,
}

impl From<lc::def::TargetKind> for TargetKind {
    fn from(it: lc::def::TargetKind) -> Self {
        match it {
            lc::def::TargetKind::Entity => Self::Entity,
            lc::def::TargetKind::Point => Self::Point,
            _ => Self::Caster,
        }
    }
}

/// Who is a valid target.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Relation {
    /// Everybody.
    Any,
    /// Itself, and its team unless that is neutral.
    Ally,
    /// Another team, when neither is neutral.
    Enemy,
    /// All but itself.
    Others,
}

impl From<lc::def::Relation> for Relation {
    fn from(it: lc::def::Relation) -> Self {
        match it {
            lc::def::Relation::Ally => Self::Ally,
            lc::def::Relation::Enemy => Self::Enemy,
            lc::def::Relation::Others => Self::Others,
            _ => Self::Any,
        }
    }
}

/// Which applications share an instance.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum StackBy {
    /// All of them.
    Shared,
    /// Those from one source.
    Source,
}

impl From<lc::def::StackBy> for StackBy {
    fn from(it: lc::def::StackBy) -> Self {
        match it {
            lc::def::StackBy::Source => Self::Source,
            _ => Self::Shared,
        }
    }
}

/// What a repeat does to the time left.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Refresh {
    /// It gives a full new duration.
    Reset,
    /// Nothing.
    Keep,
    /// The new duration is added.
    Extend,
    /// The longer of the two stays.
    Longer,
}

impl From<lc::def::Refresh> for Refresh {
    fn from(it: lc::def::Refresh) -> Self {
        match it {
            lc::def::Refresh::Keep => Self::Keep,
            lc::def::Refresh::Extend => Self::Extend,
            lc::def::Refresh::Longer => Self::Longer,
            _ => Self::Reset,
        }
    }
}

/// What running out takes.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
pub enum Expire {
    /// The whole instance.
    All,
    /// One stack, and the duration restarts.
    One,
}

impl From<lc::def::Expire> for Expire {
    fn from(it: lc::def::Expire) -> Self {
        match it {
            lc::def::Expire::One => Self::One,
            _ => Self::All,
        }
    }
}

/// What is true of an ability for every caster. A stage that it lacks has no number.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AbilityFacts {
    /// What it is aimed at.
    pub target: TargetKind,
    /// Who is a valid target.
    pub relation: Relation,
    /// Its range, unless that has no limit.
    pub range: Fact,
    /// The most targets.
    pub max_targets: Fact,
    /// Its windup, or the least that it is held for.
    pub windup: Fact,
    /// The duration of its channel.
    pub duration: Fact,
    /// Its recovery.
    pub recovery: Fact,
    /// Its own cooldown: a time, or with `cooldown_counts` a count.
    pub cooldown: Fact,
    /// How many uses it stores.
    pub charges: Fact,
    /// Whether its windup is a hold, which waits for a `release` order.
    pub holds: bool,
}

/// One part of an ability's `cost`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CostFact {
    /// How much.
    pub amount: Fact,
    /// Of what.
    pub attribute: AttributeId,
}

/// An effect's `stacking`.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct StackingFacts {
    /// The most stacks.
    pub max: Fact,
    /// Which applications share an instance.
    pub by: StackBy,
    /// What a repeat does to the time left.
    pub refresh: Refresh,
    /// What running out takes.
    pub expire: Expire,
}

/// What is true of every instance of an effect.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct EffectFacts {
    /// Its duration, unless it is instant.
    pub duration: Fact,
    /// The time between its landings.
    pub period: Fact,
    /// How a repeat joins the instance that is there. Without it, each is its own instance.
    pub stacking: StackingFacts,
    pub has_stacking: bool,
}

fn of_ability(rules: &lc::Rules, ability: AbilityId) -> Result<lc::inspect::AbilityFacts> {
    rules.ability_facts(ability.within(rules)?).ok_or(Failure::ABSENT)
}

fn of_effect(rules: &lc::Rules, effect: EffectId) -> Result<lc::inspect::EffectFacts> {
    rules.effect_facts(effect.within(rules)?).ok_or(Failure::ABSENT)
}

fn with_rules(rules: Option<&Rules>, call: impl FnOnce(&lc::Rules) -> Result) -> Status {
    guard(|| call(&given(rules, "rules")?.0))
}

/// What is true of an ability for every caster.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_ability_facts(
    rules: Option<&Rules>,
    ability: AbilityId,
    out: Option<&mut MaybeUninit<AbilityFacts>>,
) -> Status {
    read(rules, out, |rules| {
        let facts = of_ability(rules, ability)?;
        Ok(AbilityFacts {
            target: facts.target.into(),
            relation: facts.relation.into(),
            range: Fact::of(facts.range),
            max_targets: Fact::of(facts.max_targets),
            windup: Fact::of(facts.windup),
            duration: Fact::of(facts.duration),
            recovery: Fact::of(facts.recovery),
            cooldown: Fact::of(facts.cooldown),
            charges: Fact::of(facts.charges),
            holds: facts.holds,
        })
    })
}

/// What is true of every instance of an effect.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_rules_effect_facts(
    rules: Option<&Rules>,
    effect: EffectId,
    out: Option<&mut MaybeUninit<EffectFacts>>,
) -> Status {
    read(rules, out, |rules| {
        let facts = of_effect(rules, effect)?;
        let stacking = match facts.stacking {
            Some(it) => StackingFacts {
                max: Fact::of(it.max),
                by: it.by.into(),
                refresh: it.refresh.into(),
                expire: it.expire.into(),
            },
            None => StackingFacts {
                max: Fact::of(None),
                by: StackBy::Shared,
                refresh: Refresh::Reset,
                expire: Expire::All,
            },
        };
        Ok(EffectFacts {
            duration: Fact::of(facts.duration),
            period: Fact::of(facts.period),
            stacking,
            has_stacking: facts.stacking.is_some(),
        })
    })
}

/// Each part of an ability's `cost`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_ability_costs(
    rules: Option<&Rules>,
    ability: AbilityId,
    costs: *mut CostFact,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(costs, capacity, count) };
    with_rules(rules, |rules| {
        room.fill(of_ability(rules, ability)?.costs.into_iter().map(|(name, amount)| CostFact {
            amount: Fact::of(amount),
            attribute: rules.attribute(&name).ok().into(),
        }))
    })
}

/// The effects that an ability holds as passives.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_ability_passive(
    rules: Option<&Rules>,
    ability: AbilityId,
    effects: *mut EffectId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(effects, capacity, count) };
    with_rules(rules, |rules| {
        room.fill(of_ability(rules, ability)?.passive.iter().flat_map(|name| rules.effect(name)))
    })
}

/// The `tags` of an effect, ability, damage type or unit. Anything else has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_tags_of(
    rules: Option<&Rules>,
    subject: Subject,
    tags: *mut TagId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(tags, capacity, count) };
    with_rules(rules, |rules| {
        room.fill(rules.tags_of(subject.within(rules)?).iter().flat_map(|name| rules.tag(name)))
    })
}

/// The tags that an effect gives its carrier.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_rules_effect_grants_tags(
    rules: Option<&Rules>,
    effect: EffectId,
    tags: *mut TagId,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> Status {
    // SAFETY: the caller gives room for `capacity`.
    let room = unsafe { Room::new(tags, capacity, count) };
    with_rules(rules, |rules| {
        room.fill(of_effect(rules, effect)?.grants_tags.iter().flat_map(|name| rules.tag(name)))
    })
}
