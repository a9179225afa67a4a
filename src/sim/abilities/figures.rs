//! An ability's numbers as one caster would get them now. It fires no intercept and spends no use.

use alloc::vec::Vec;

use super::cost;
use crate::codec::Shared;
use crate::command::Aim;
use crate::formula::Formula;
use crate::host::{Game, View};
use crate::num::Num;
use crate::rules::tables::{Ability, Delay, Duration, InterceptKind};
use crate::sim::listeners::{self, Firings, Occurrence};
use crate::sim::query::Query;
use crate::state::Draws;
use crate::state::rows::{Context, Costs};
use crate::verbs::{Apply, Verb};
use crate::vocabulary::{AbilityId, ActionId, AttributeId, Entity, Name, Subject, TimeSpan};

/// The least and the greatest that a number can be.
pub(crate) type Bounds = [Num; 2];

/// Times are in ticks, and an infinite one is [`Num::MAX`].
#[derive(Debug, Default)]
pub(crate) struct Figures {
    pub params: Vec<(Name, Bounds)>,
    pub costs: Vec<(AttributeId, Bounds)>,
    pub cooldown: Bounds,
    pub windup: Bounds,
    pub recovery: Bounds,
    pub charges: Bounds,
    pub range: Option<Bounds>,
    pub duration: Option<Bounds>,
    pub period: Option<Bounds>,
}

pub(crate) fn figures(
    view: &View,
    game: &dyn Game,
    (caster, target): (Entity, Option<Entity>),
    (id, level): (AbilityId, Num),
) -> Figures {
    let (rules, now) = (view.rules().tables(), view.tick() + 1);
    let mut draws = Draws::new(view.seed(), now);
    let mut query = Query::new(rules, view, game, &mut draws, now);
    let ability = &rules.abilities[id];
    let aim = Aim { targets: target.into_iter().collect(), point: None };
    let mut context =
        Context::of_cast(caster, id, Shared::BLANK, &ability.target.fit(caster, &aim));
    query.set_level(&mut context.origin.lineage, level);
    let mut reader = Reader { query, caster, contexts: [context.clone(), context] };
    // Charges are read with no params.
    let charges = reader.adjusted(&ability.charges, InterceptKind::Charges, None);
    let params = reader.capture_params(ability);
    let (duration, period) = reader.duration_and_period(ability);
    Figures {
        params,
        costs: reader.costs(ability),
        cooldown: reader.cooldown(ability),
        windup: match &ability.delay {
            Delay::Windup(windup) => reader.adjusted(windup, InterceptKind::Windup, None),
            Delay::Hold { min, .. } => {
                min.as_ref().map_or_else(Bounds::default, |min| reader.plain(min))
            }
            Delay::None => Bounds::default(),
        },
        recovery: ability.recovery.as_ref().map_or_else(Bounds::default, |it| reader.plain(it)),
        charges: charges.map(|it| Num::from_count(it.count().max(1))),
        range: ability
            .target
            .range
            .as_ref()
            .map(|it| reader.adjusted(it, InterceptKind::Range, None)),
        duration,
        period,
    }
}

struct Reader<'r, 's> {
    query: Query<'r, 's>,
    caster: Entity,
    /// With every param at its least, and at its greatest.
    contexts: [Context; 2],
}

impl<'r, 's> Reader<'r, 's> {
    /// The bounds of all the values that `read` gives in either context.
    fn each(&mut self, mut read: impl FnMut(&mut Query<'r, 's>, &Context) -> Vec<Num>) -> Bounds {
        let [low, high] = &self.contexts;
        let mut values = read(&mut self.query, low);
        if low != high {
            values.extend(read(&mut self.query, high));
        }
        [values.iter().min(), values.iter().max()].map(|it| it.copied().unwrap_or_default())
    }

    fn plain(&mut self, formula: &Formula) -> Bounds {
        self.each(|query, context| query.outcomes(formula, context))
    }

    /// As the caster's intercepts leave it. They hear of `subject`, or else of the ability.
    fn adjusted(
        &mut self,
        formula: &Formula,
        kind: InterceptKind,
        subject: Option<Subject>,
    ) -> Bounds {
        let caster = self.caster;
        self.each(|query, context| {
            let mut occurrence = Occurrence::of_cast(caster, context);
            match subject {
                Some(Subject::Attribute(attribute)) => occurrence.attribute = Some(attribute),
                _ => occurrence.subject = subject.or(occurrence.subject),
            }
            let outcomes = query.outcomes(formula, context);
            let adjust = |amount: Num| {
                let amount = match kind {
                    InterceptKind::Param => amount,
                    InterceptKind::Cooldown => {
                        TimeSpan::of(amount, query.rules.edition.fractional_times).length()
                    }
                    _ => amount.max(Num::ZERO),
                };
                listeners::adjust(query, kind, amount, || occurrence, &mut Firings::new())
            };
            outcomes.into_iter().map(adjust).collect()
        })
    }

    /// Sets each param's bounds in the two contexts, and gives the params back.
    fn bind(&mut self, params: Vec<(Name, Bounds)>) -> Vec<(Name, Bounds)> {
        for &(name, bounds) in &params {
            for (context, value) in self.contexts.iter_mut().zip(bounds) {
                context.origin.lineage.set_param(name, value);
            }
        }
        params
    }

    fn capture_params(&mut self, ability: &Ability) -> Vec<(Name, Bounds)> {
        let adjusted = |(name, formula): &(Name, Formula)| {
            (*name, self.adjusted(formula, InterceptKind::Param, Some((*name).into())))
        };
        let params = ability.lets.iter().map(adjusted).collect();
        self.bind(params)
    }

    fn bind_plain(&mut self, bindings: &[(Name, Formula)]) {
        let params = bindings.iter().map(|(name, formula)| (*name, self.plain(formula))).collect();
        self.bind(params);
    }

    fn costs(&mut self, ability: &Ability) -> Vec<(AttributeId, Bounds)> {
        let direct = |(id, formula): &(AttributeId, Formula)| {
            (*id, self.adjusted(formula, InterceptKind::Cost, Some((*id).into())))
        };
        let mut all: Vec<(AttributeId, Bounds)> = ability.cost.iter().map(direct).collect();
        let by_effect = self.contexts.each_ref().map(|context| {
            let mut costs = Costs::new();
            cost::price_effect(&mut self.query, self.caster, ability, context, &mut costs);
            costs
        });
        for (a, b) in by_effect[0].iter().zip(&by_effect[1]) {
            let (low, high) = (a.by_effect.min(b.by_effect), a.by_effect.max(b.by_effect));
            match all.iter_mut().find(|(id, _)| *id == a.attribute) {
                Some((_, bounds)) => *bounds = [bounds[0] + low, bounds[1] + high],
                None => all.push((a.attribute, [low, high])),
            }
        }
        all
    }

    /// Its own, or else that of its `cooldown_effect`, or else the longest of its shared keys.
    fn cooldown(&mut self, ability: &Ability) -> Bounds {
        let effect = ability.cooldown_effect.map(|id| &self.query.rules.effects[id].duration);
        match (&ability.cooldown, effect) {
            (Some(own), _) => self.adjusted(own, InterceptKind::Cooldown, None),
            (None, Some(Duration::Timed(duration))) => self.plain(duration),
            (None, Some(_)) => [Num::MAX; 2],
            (None, None) => ability
                .shared_cooldowns
                .iter()
                .map(|(_, it)| self.plain(it))
                .max()
                .unwrap_or_default(),
        }
    }

    /// Those of its channel, or else of the first lasting effect that it applies.
    fn duration_and_period(&mut self, ability: &Ability) -> (Option<Bounds>, Option<Bounds>) {
        if let Some(channel) = &ability.channel {
            let duration = channel.duration.as_ref().map_or([Num::MAX; 2], |it| self.plain(it));
            return (Some(duration), channel.period.as_ref().map(|it| self.plain(it)));
        }
        let contexts = self.contexts.clone();
        let lists = [&ability.on_start, &ability.on_release, &ability.on_complete];
        let found = lists.into_iter().find_map(|list| self.first_application(list, true));
        self.contexts = contexts;
        found.map_or((None, None), |(duration, period)| (Some(duration), period))
    }

    /// It follows one projectile at most, since one may launch itself.
    fn first_application(
        &mut self,
        actions: &[ActionId],
        may_launch: bool,
    ) -> Option<(Bounds, Option<Bounds>)> {
        let (rules, contexts) = (self.query.rules, self.contexts.clone());
        actions.iter().find_map(|&id| {
            self.contexts = contexts.clone();
            match &rules.program[id].verb {
                Verb::Apply(apply) => self.application(apply),
                Verb::Do(list) => {
                    self.bind_plain(&list.lets);
                    self.first_application(&list.actions, may_launch)
                }
                Verb::Launch(launch) if may_launch => {
                    self.bind_plain(&launch.params);
                    let projectile = &rules.projectiles[launch.projectile];
                    [&projectile.on_hit, &projectile.on_end]
                        .into_iter()
                        .find_map(|it| self.first_application(it, false))
                }
                _ => None,
            }
        })
    }

    /// Its duration, as the caster's `deal_apply` intercepts leave it, and its period.
    fn application(&mut self, apply: &Apply) -> Option<(Bounds, Option<Bounds>)> {
        let effect = &self.query.rules.effects[apply.effect];
        let subject = Some(apply.effect.into());
        let dealt = |this: &mut Self, time: &Formula| match time.constant() {
            Some(ticks) if ticks == Num::MAX => [Num::MAX; 2],
            _ => this.adjusted(time, InterceptKind::DealApply, subject),
        };
        let given = apply.duration.as_ref().map(|time| dealt(self, time));
        let level = apply.level.as_ref().map(|level| self.plain(level));
        self.bind_plain(&apply.params);
        for (context, level) in self.contexts.iter_mut().zip(level.into_iter().flatten()) {
            context.origin.lineage.set_level(level);
        }
        self.bind_plain(&effect.lets);
        let duration = match (given, &effect.duration) {
            (_, Duration::Instant) => return None,
            (Some(given), _) => given,
            (None, Duration::Timed(time)) => dealt(self, time),
            (None, Duration::Infinite) => [Num::MAX; 2],
        };
        Some((duration, effect.period.as_ref().map(|period| self.plain(&period.ticks))))
    }
}
