//! Evaluating a compiled verb for one recipient.

use super::run::Running;
use crate::codec::SmallList;
use crate::command::{Activation, Aim, Intent, Order, ResolvedAction};
use crate::formula::{Formula, Who};
use crate::num::Num;
use crate::rules::tables::{Place, TargetKind, Verb};
use crate::sim::Sim;
use crate::sim::step::{Application, Holding};
use crate::state::rows::{Cast, Context, Holder};
use crate::vocabulary::{AbilityId, Entity};

impl Sim<'_> {
    /// The recipient, if there is one, exists.
    pub(super) fn do_verb(
        &mut self,
        running: Running<'_>,
        recipient: Option<Entity>,
        context: &Context,
    ) {
        let verb = &running.definition.verb;
        match (verb, recipient) {
            (Verb::Activate { ability, by, keep }, _) => {
                self.order_activation(*ability, *by, *keep, recipient, context)
            }
            (Verb::Launch { projectile, at, toward, params }, _) => {
                let mut context = context.clone();
                context.origin.lineage = self.query().bind(params, &context);
                self.launch(*projectile, (at.as_ref(), toward.as_ref()), recipient, &context);
            }
            (Verb::Spawn { unit, at }, _) => {
                let position = match at {
                    Some(at) => self.query().point(at, context),
                    None => self.query().position_or_point(recipient, context),
                };
                self.summon(*unit, position, context);
            }
            (Verb::Cue { .. } | Verb::Hook { .. } | Verb::Signal { .. }, _) => {
                self.do_as_deed(verb, recipient, context)
            }
            (_, Some(recipient)) => self.do_verb_on(running, recipient, context),
            (_, None) => {}
        }
    }

    fn do_verb_on(&mut self, running: Running<'_>, recipient: Entity, context: &Context) {
        match &running.definition.verb {
            verb @ Verb::Apply { .. } => self.do_apply(verb, recipient, context),
            Verb::Dispel { tags, count } => {
                let count = self.count(count.as_ref(), context);
                self.dispel(recipient, tags, count, context);
            }
            Verb::Grant { ability, key, level } => {
                let level =
                    self.optional(level.as_ref(), context).unwrap_or(context.origin.lineage.level);
                self.grant(recipient, *ability, *key, level, context);
            }
            Verb::Move(places) => self.order_move(recipient, places, context),
            Verb::Chase { quarry, reach } => {
                let reach = self.optional(reach.as_ref(), context).unwrap_or_default();
                let order = self
                    .query()
                    .who(*quarry, context)
                    .map(|quarry| Order::chase(recipient, quarry, reach));
                self.view.state.inbox.from_actions.extend(order);
            }
            Verb::Stop => self.view.state.inbox.from_actions.push(Order::stop(recipient)),
            Verb::Push { .. } => self.push(recipient, running.action, context),
            verb => self.do_as_deed(verb, Some(recipient), context),
        }
    }

    fn count(&mut self, formula: Option<&Formula>, context: &Context) -> Option<u32> {
        self.optional(formula, context).map(Num::count)
    }

    fn do_as_deed(&mut self, verb: &Verb, recipient: Option<Entity>, context: &Context) {
        let Some(deed) = self.evaluate(verb, context) else { return };
        let unchained = recipient.filter(|_| context.link.is_none());
        if unchained
            .and_then(|to| self.quickly(&deed, to, context.source, &context.origin))
            .is_none()
        {
            self.perform(deed, recipient, context);
        }
    }

    /// The verbs that come down to plain numbers.
    fn evaluate(&mut self, verb: &Verb, context: &Context) -> Option<ResolvedAction> {
        let mut amount_of =
            |amount: &Option<Formula>| self.optional(amount.as_ref(), context).unwrap_or_default();
        Some(match *verb {
            Verb::Cue { name, ref amount } => {
                ResolvedAction::Cue { name, amount: amount_of(amount) }
            }
            Verb::Hook { name, ref amount } => {
                ResolvedAction::Hook { name, amount: amount_of(amount) }
            }
            Verb::Signal { name, ref amount } => {
                ResolvedAction::Signal { name, amount: amount_of(amount) }
            }
            Verb::Remove { effect, ref stacks, own } => {
                ResolvedAction::Remove { effect, stacks: self.count(stacks.as_ref(), context), own }
            }
            Verb::Modify { attribute, operation, ref magnitude } => ResolvedAction::Modify {
                attribute,
                operation,
                magnitude: self.number(magnitude, context),
            },
            Verb::ModifyCooldown { cooldown, operation, ref magnitude } => {
                ResolvedAction::ModifyCooldown {
                    cooldown,
                    operation,
                    magnitude: self.number(magnitude, context),
                }
            }
            Verb::Damage { ref amount, kind } => {
                ResolvedAction::Damage { amount: self.number(amount, context), kind }
            }
            Verb::Heal(ref amount) => ResolvedAction::Heal { amount: self.number(amount, context) },
            Verb::Revive(ref life) => ResolvedAction::Revive { life: self.number(life, context) },
            Verb::AddTag(tag) => ResolvedAction::AddTag { tag },
            Verb::RemoveTag(tag) => ResolvedAction::RemoveTag { tag },
            Verb::Revoke { ability: Some(ability), key } => ResolvedAction::Revoke { ability, key },
            Verb::Revoke { ability: None, key } => ResolvedAction::RevokeAll { key },
            Verb::Interrupt => ResolvedAction::Interrupt,
            Verb::Despawn => ResolvedAction::Despawn,
            Verb::Team(ref team) => {
                ResolvedAction::Team { team: saturated(self.number(team, context).count()) }
            }
            Verb::Teleport(ref place) => {
                ResolvedAction::Teleport { to: self.query().point(place, context)? }
            }
            _ => return None,
        })
    }

    fn do_apply(&mut self, verb: &Verb, recipient: Entity, context: &Context) {
        let Verb::Apply { effect, stacks, params, level, duration, while_casting } = verb else {
            return;
        };
        if *while_casting && self.running_cast(context).is_none() {
            return;
        }
        let application = Application {
            effect: *effect,
            stacks: self.count(stacks.as_ref(), context).map_or(1, saturated),
            duration: duration.as_ref().map(|duration| self.span(duration, context)),
            holding: if *while_casting {
                Holding::By(Holder::Cast { serial: context.cast })
            } else {
                Holding::Free
            },
        };
        let mut inner = context.clone();
        inner.origin.lineage = self.query().bind(params, context);
        if let Some(level) = self.optional(level.as_ref(), context) {
            inner.origin.lineage.set_level(level);
        }
        let is_simple = application == Application::of(*effect, Holding::Free);
        if is_simple && self.quick_apply(recipient, *effect, inner.source, &inner.origin).is_some()
        {
            return;
        }
        if let Some(carrier) =
            self.apply(recipient, application, &mut inner).filter(|_| *while_casting)
        {
            self.tie(carrier, context);
        }
    }

    /// The index of the caster, if the cast that the context belongs to is still running.
    fn running_cast(&self, context: &Context) -> Option<u32> {
        let index = self.state().index_of(context.me?)?;
        (self.state().get::<Cast>(index)?.serial == context.cast).then_some(index)
    }

    fn tie(&mut self, carrier: Entity, context: &Context) {
        let Some(index) = self.running_cast(context) else {
            // Applying the effect ended the cast.
            return self.untie(carrier, context.cast);
        };
        self.view.state.update(index, |cast: &mut Cast| {
            if !cast.tied.contains(&carrier) {
                cast.tied.push(carrier);
            }
        });
    }

    fn order_activation(
        &mut self,
        ability: AbilityId,
        by: Option<Who>,
        keep: bool,
        recipient: Option<Entity>,
        context: &Context,
    ) {
        let Some(unit) = by.map_or(context.me, |by| self.query().who(by, context)) else { return };
        let aim = match self.rules.abilities[ability].target.kind {
            TargetKind::Caster => Aim::default(),
            TargetKind::Entity => Aim { targets: recipient.into_iter().collect(), point: None },
            TargetKind::Point => Aim {
                targets: SmallList::Empty,
                point: self.query().position_or_point(recipient, context),
            },
        };
        let activation =
            Activation { ability, aim, keep, lineage: context.origin.lineage.params_only() };
        self.view.state.inbox.from_actions.push(Order::new(unit, Intent::Activate { activation }));
    }

    fn order_move(&mut self, unit: Entity, places: &[Place], context: &Context) {
        let places = places.iter().take(Order::MAX_ITEMS);
        let waypoints: SmallList<_> =
            places.filter_map(|place| self.query().point(place, context)).collect();
        if !waypoints.is_empty() {
            self.view.state.inbox.from_actions.push(Order::new(unit, Intent::Move { waypoints }));
        }
    }
}

fn saturated(count: u32) -> u16 {
    u16::try_from(count).unwrap_or(u16::MAX)
}
