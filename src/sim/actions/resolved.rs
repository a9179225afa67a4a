//! Verbs whose numbers are known: the host's own, and the rules' once they are evaluated.

use crate::codec::Shared;
use crate::command::{Action, Lineage, Origin, ResolvedAction, Work};
use crate::rules::tables::Tables;
use crate::sim::combat::HitAmount;
use crate::sim::effects::{Application, Ownership};
use crate::sim::{
    Sim, abilities, attributes, budget, combat, effects, entities, listeners, movement,
    projectiles, quick,
};
use crate::state::rows::{Context, Identity, Job};
use crate::vocabulary::{AttributeId, Entity, EventKind, TimeSpan};

#[inline]
pub(super) fn run_plain(sim: &mut Sim<'_>, action: &Action) {
    let Work::Plain { resolved } = &action.work else { return };
    if !budget::spend_step(sim) {
        return;
    }
    if let (ResolvedAction::Apply { effect, stacks: 1, duration: None }, Some(carrier)) =
        (*resolved, action.recipient)
        && sim.rules.effects[effect].plain.is_some()
    {
        let origin = Origin::new(None, action.lineage.clone());
        if quick::quick_apply(sim, carrier, effect, action.source, &origin).is_some() {
            return;
        }
    }
    let mut context = Context::of_host(action.source, action.recipient, action.lineage.clone());
    run_resolved(sim, resolved, &mut context);
}

/// Runs an action of the host's on the context's target.
#[inline(always)]
pub(super) fn run_resolved(sim: &mut Sim<'_>, resolved: &ResolvedAction, context: &mut Context) {
    let recipient = context.target;
    match (*resolved, recipient) {
        (_, Some(recipient)) if !sim.state().exists(recipient) => {}
        (ResolvedAction::Spawn { unit, at }, _) => entities::summon(
            sim,
            entities::Summon { unit, position: Some(at), model: None, link: None },
            context,
        ),
        (ResolvedAction::Cue { name, amount }, _) => {
            listeners::send_message(sim, EventKind::Cue, name, amount, recipient, context)
        }
        (ResolvedAction::Hook { name, amount }, _) => {
            listeners::send_message(sim, EventKind::Hook, name, amount, recipient, context)
        }
        (ResolvedAction::Signal { name, amount }, _) => {
            listeners::send_message(sim, EventKind::Signal, name, amount, recipient, context)
        }
        (_, Some(recipient)) => run_on(sim, resolved, recipient, context),
        (_, None) => {}
    }
}

#[inline(always)]
fn run_on(sim: &mut Sim<'_>, resolved: &ResolvedAction, recipient: Entity, context: &mut Context) {
    let index = recipient.index();
    match *resolved {
        ResolvedAction::Remove { effect, stacks, own } => {
            effects::remove_effect(sim, recipient, effect, stacks, (own, None), context)
        }
        ResolvedAction::Dispel { tag, count } => {
            effects::dispel(sim, recipient, &[tag], count, context)
        }
        ResolvedAction::Modify { attribute, operation, magnitude } => {
            attributes::modify(sim, recipient, (attribute, operation, magnitude), context);
        }
        ResolvedAction::Damage { amount, kind } => {
            combat::deal_damage(sim, recipient, HitAmount { amount, kind, effect: None }, context)
        }
        ResolvedAction::Heal { amount } => {
            combat::heal(sim, recipient, HitAmount { amount, kind: None, effect: None }, context)
        }
        ResolvedAction::AddTag { tag } => {
            entities::set_loose_tag(sim, recipient, tag, true, context)
        }
        ResolvedAction::RemoveTag { tag } => {
            entities::set_loose_tag(sim, recipient, tag, false, context)
        }
        ResolvedAction::Grant { ability, key } => abilities::grant_ability(
            sim,
            recipient,
            ability,
            key,
            context.origin.lineage.level,
            context,
        ),
        ResolvedAction::Revoke { ability, key } => {
            abilities::revoke_ability(sim, recipient, Some(ability), key, context)
        }
        ResolvedAction::RevokeAll { key } => {
            abilities::revoke_ability(sim, recipient, None, key, context)
        }
        ResolvedAction::ModifyCooldown { cooldown, operation, magnitude } => {
            abilities::modify_cooldown(
                sim,
                recipient,
                cooldown,
                operation,
                magnitude,
                &context.origin,
            );
        }
        ResolvedAction::Interrupt => abilities::interrupt_by_action(sim, recipient, context),
        ResolvedAction::Revive { life } => entities::revive(sim, recipient, life, context),
        ResolvedAction::Despawn => {
            entities::despawn(sim, recipient, context.source, &context.origin)
        }
        ResolvedAction::Team { team } => entities::set_team(sim, recipient, team),
        ResolvedAction::HandOver { player } => {
            sim.view.state.update(index, |it: &mut Identity| it.player = player)
        }
        ResolvedAction::Reserve { key, attribute, amount } => {
            sim.view.state.set_reservation(index, attribute, key, amount)
        }
        ResolvedAction::Teleport { to } => movement::teleport(sim, recipient, to, context),
        ResolvedAction::Launch { projectile } => {
            projectiles::launch_projectile(sim, projectile, (None, None), Some(recipient), context)
        }
        ResolvedAction::Apply { effect, stacks, duration } => {
            let duration = duration.map(TimeSpan::whole);
            let application =
                Application { effect, stacks, duration, key: None, ownership: Ownership::Free };
            effects::apply_effect(sim, recipient, application, context);
        }
        ResolvedAction::Spawn { .. }
        | ResolvedAction::Cue { .. }
        | ResolvedAction::Hook { .. }
        | ResolvedAction::Signal { .. } => debug_assert!(false, "these need no recipient"),
    }
}

impl Context {
    #[inline]
    fn of_host(
        source: Option<Entity>,
        recipient: Option<Entity>,
        lineage: Shared<Lineage>,
    ) -> Self {
        Self::new(source, source.or(recipient), recipient, Origin::new(None, lineage))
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
    pub(crate) fn touches(&self, rules: &Tables) -> Option<(u32, Option<AttributeId>)> {
        let attribute = match self.work {
            Work::Plain { resolved: ResolvedAction::Apply { effect, .. } } => {
                rules.effects[effect].modifiers.first().map(|first| first.attribute)
            }
            Work::Plain { resolved: ResolvedAction::Modify { attribute, .. } } => Some(attribute),
            _ => rules.game.life,
        };
        Some((self.recipient?.index(), attribute))
    }
}
