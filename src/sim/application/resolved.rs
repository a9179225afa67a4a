//! Verbs whose numbers are known: the host's own, and the rules' once they are evaluated.

use crate::codec::Shared;
use crate::command::{Action, Lineage, Origin, ResolvedAction, Work};
use crate::num::Num;
use crate::rules::tables::Tables;
use crate::sim::Sim;
use crate::sim::sim::RaisedHook;
use crate::sim::step::{Application, Holding};
use crate::state::Event;
use crate::state::rows::{Context, Identity, Job};
use crate::vocabulary::{AttributeId, Entity, EventKind, Name, Reason};

impl Sim<'_> {
    #[inline]
    pub(super) fn run_plain(&mut self, action: &Action) {
        let Work::Plain { deed } = &action.work else { return };
        if !self.spend_step() {
            return;
        }
        let origin = Origin { ability: None, lineage: action.lineage.clone() };
        if action.recipient.and_then(|to| self.quickly(deed, to, action.source, &origin)).is_none()
        {
            self.do_deed(
                *deed,
                &mut Context::of_host(action.source, action.recipient, origin.lineage),
            );
        }
    }

    /// Takes a deed's short cut, if it has one that applies.
    #[inline]
    pub(super) fn quickly(
        &mut self,
        deed: &ResolvedAction,
        recipient: Entity,
        source: Option<Entity>,
        origin: &Origin,
    ) -> Option<()> {
        match *deed {
            ResolvedAction::Apply { effect, stacks: 1, duration: None } => {
                self.quick_apply(recipient, effect, source, origin)
            }
            ResolvedAction::Damage { amount, kind: None } => {
                self.quick_damage(recipient, amount, source, origin)
            }
            ResolvedAction::Modify { attribute, operation, magnitude } => {
                self.quick_modify(recipient, (attribute, operation, magnitude), origin)
            }
            _ => None,
        }
    }

    /// Does a deed of the host's to the context's target.
    #[inline(never)]
    pub(super) fn do_deed(&mut self, deed: ResolvedAction, context: &mut Context) {
        match (deed, context.target) {
            (_, Some(recipient)) if !self.state().exists(recipient) => {}
            (ResolvedAction::Apply { effect, stacks, duration }, Some(recipient)) => {
                self.apply(
                    recipient,
                    Application { effect, stacks, duration, holding: Holding::Free },
                    context,
                );
            }
            (_, recipient) => self.perform(deed, recipient, context),
        }
    }

    /// The recipient, if there is one, exists.
    #[inline]
    pub(super) fn perform(
        &mut self,
        deed: ResolvedAction,
        recipient: Option<Entity>,
        context: &Context,
    ) {
        match (deed, recipient) {
            (ResolvedAction::Spawn { unit, at }, _) => self.summon(unit, Some(at), context),
            (ResolvedAction::Cue { name, amount }, _) => {
                self.raise(EventKind::Cue, name, amount, recipient, context)
            }
            (ResolvedAction::Hook { name, amount }, _) => {
                self.raise(EventKind::Hook, name, amount, recipient, context)
            }
            (ResolvedAction::Signal { name, amount }, _) => {
                self.raise(EventKind::Signal, name, amount, recipient, context)
            }
            (_, Some(recipient)) => self.perform_on(deed, recipient, context),
            (_, None) => {}
        }
    }

    #[inline]
    fn perform_on(&mut self, deed: ResolvedAction, recipient: Entity, context: &Context) {
        let index = recipient.index();
        match deed {
            ResolvedAction::Remove { effect, stacks, own } => {
                self.remove(recipient, effect, stacks, own, context)
            }
            ResolvedAction::Dispel { tag, count } => self.dispel(recipient, &[tag], count, context),
            ResolvedAction::Modify { attribute, operation, magnitude } => {
                self.modify(
                    recipient,
                    (attribute, operation, magnitude),
                    context.source,
                    &context.origin,
                );
            }
            ResolvedAction::Damage { amount, kind } => {
                self.damage(recipient, amount, kind, context)
            }
            ResolvedAction::Heal { amount } => self.heal(recipient, amount, context),
            ResolvedAction::AddTag { tag } => self.set_loose_tag(recipient, tag, true, context),
            ResolvedAction::RemoveTag { tag } => self.set_loose_tag(recipient, tag, false, context),
            ResolvedAction::Grant { ability, key } => {
                self.grant(recipient, ability, key, context.origin.lineage.level, context)
            }
            ResolvedAction::Revoke { ability, key } => {
                self.revoke(recipient, Some(ability), key, context)
            }
            ResolvedAction::RevokeAll { key } => self.revoke(recipient, None, key, context),
            ResolvedAction::ModifyCooldown { cooldown, operation, magnitude } => {
                self.modify_cooldown(recipient, cooldown, operation, magnitude, &context.origin);
            }
            ResolvedAction::Interrupt => self.interrupt(recipient, Reason::Interrupted),
            ResolvedAction::Revive { life } => self.revive(recipient, life, context),
            ResolvedAction::Despawn => self.despawn(recipient, context.source, &context.origin),
            ResolvedAction::Team { team } => {
                self.view.state.update(index, |it: &mut Identity| it.team = team)
            }
            ResolvedAction::HandOver { player } => {
                self.view.state.update(index, |it: &mut Identity| it.player = player)
            }
            ResolvedAction::Reserve { key, attribute, amount } => {
                self.view.state.set_reservation(index, attribute, key, amount)
            }
            ResolvedAction::Teleport { to } => self.view.state.set_position(index, to),
            ResolvedAction::Launch { projectile } => {
                self.launch(projectile, (None, None), Some(recipient), context)
            }
            // The callers have dealt with these.
            ResolvedAction::Apply { .. }
            | ResolvedAction::Spawn { .. }
            | ResolvedAction::Cue { .. }
            | ResolvedAction::Hook { .. }
            | ResolvedAction::Signal { .. } => {}
        }
    }

    fn raise(
        &mut self,
        kind: EventKind,
        name: Name,
        amount: Num,
        recipient: Option<Entity>,
        context: &Context,
    ) {
        let amount = amount.settled();
        let event = Event::new(kind, recipient, context.source).named(name).with_amount(amount);
        self.emit(Event { link: context.link, ..event.at(context.point) }, &context.origin);
        if kind == EventKind::Hook {
            self.work.hooks.push(RaisedHook { name, recipient, amount, context: context.clone() });
        }
    }
}

impl Context {
    #[inline]
    fn of_host(
        source: Option<Entity>,
        recipient: Option<Entity>,
        lineage: Shared<Lineage>,
    ) -> Self {
        Self::new(source, source.or(recipient), recipient, Origin { ability: None, lineage })
    }
}

impl From<Action> for Job {
    fn from(action: Action) -> Self {
        let context = Context::of_host(action.source, action.recipient, action.lineage);
        Self { work: action.work, context, is_repeat: false }
    }
}

impl Action {
    /// The entity that it changes, and the attribute that it most likely does, for reading ahead.
    #[inline]
    pub(super) fn touches(&self, rules: &Tables) -> Option<(u32, Option<AttributeId>)> {
        let attribute = match self.work {
            Work::Plain { deed: ResolvedAction::Apply { effect, .. } } => {
                rules.effects[effect].modifiers.first().map(|first| first.attribute)
            }
            Work::Plain { deed: ResolvedAction::Modify { attribute, .. } } => Some(attribute),
            _ => rules.game.life,
        };
        Some((self.recipient?.index(), attribute))
    }
}
