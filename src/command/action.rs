//! Actions as the game submits them.

use alloc::sync::Arc;

use super::{ActionRef, Lineage, ResolvedAction, Work};
use crate::codec::{Shared, record};
use crate::def;
use crate::diagnostic::LoadError;
use crate::error::Error;
use crate::num::{Num, Point};
use crate::rules::Rules;
use crate::rules::tables::{Script, Tables};
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Entity, Name, Operation, Player,
    ProjectileId, TagId, Team, Tick, UnitId,
};

record! {
    /// Something that the host does to the world, with none of an order's checks.
    ///
    /// The constructors cover the verbs with plain numbers, and allocate nothing.
    /// [`Action::compile`] takes any action that rules can hold. Only cues, hooks, signals and
    /// spawns do anything without a recipient, which [`to`](Self::to) gives.
    #[must_use]
    pub struct Action {
        1 => work: Work,
        2 => recipient: Option<Entity>,
        3 => source: Option<Entity>,
        4 => lineage: Shared<Lineage>,
        5 => delay_ticks: Tick,
    }
}

impl Action {
    #[inline]
    fn new(work: Work) -> Self {
        Self { work, recipient: None, source: None, lineage: Shared::BLANK, delay_ticks: 0 }
    }

    #[inline]
    fn plain(resolved: ResolvedAction) -> Self {
        Self::new(Work::Plain { resolved })
    }

    pub(crate) fn from_script(script: Script) -> Self {
        let action = ActionRef { id: script.root, script: Some(Arc::new(script)) };
        Self::new(Work::Compiled { action })
    }

    /// Compiles any action, with formulas, selectors and nested lists. It can name each of
    /// `entities` as a role. Compile once and clone: `target` is whoever [`to`](Self::to) gives.
    ///
    /// # Errors
    /// All that is wrong with the definition, as when loading rules.
    pub fn compile(
        rules: &Rules,
        action: &def::Action,
        entities: &[(&str, Entity)],
    ) -> Result<Self, LoadError> {
        rules.compile_script(action, entities).map(Self::from_script)
    }

    /// Applies one stack of an effect.
    #[inline]
    pub fn apply(effect: EffectId) -> Self {
        Self::apply_stacks(effect, 1)
    }

    /// Applies several stacks of an effect at once.
    #[inline]
    pub fn apply_stacks(effect: EffectId, stacks: u16) -> Self {
        Self::plain(ResolvedAction::Apply { effect, stacks, duration: None })
    }

    /// Applies an effect for `duration_ticks`, in place of its own duration.
    pub fn apply_for(effect: EffectId, duration_ticks: Tick) -> Self {
        Self::plain(ResolvedAction::Apply { effect, stacks: 1, duration: Some(duration_ticks) })
    }

    /// Ends every instance of an effect.
    pub fn remove(effect: EffectId) -> Self {
        Self::plain(ResolvedAction::Remove { effect, stacks: None, own: false })
    }

    /// Takes `stacks` of an effect, oldest first.
    pub fn remove_stacks(effect: EffectId, stacks: u32) -> Self {
        Self::plain(ResolvedAction::Remove { effect, stacks: Some(stacks), own: false })
    }

    /// Ends the instances that have or grant `tag`, oldest first, up to `count` of them.
    pub fn dispel(tag: TagId, count: Option<u32>) -> Self {
        Self::plain(ResolvedAction::Dispel { tag, count })
    }

    /// Changes an attribute's base at once.
    #[inline]
    pub fn modify(attribute: AttributeId, operation: Operation, magnitude: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Modify { attribute, operation, magnitude: magnitude.into() })
    }

    /// Deals unmitigated damage to `game.life`.
    #[inline]
    pub fn damage(amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Damage { amount: amount.into(), kind: None })
    }

    /// Deals damage of a type.
    pub fn typed_damage(kind: DamageId, amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Damage { amount: amount.into(), kind: Some(kind) })
    }

    /// Heals `game.life`.
    pub fn heal(amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Heal { amount: amount.into() })
    }

    /// Adds a loose tag.
    pub fn add_tag(tag: TagId) -> Self {
        Self::plain(ResolvedAction::AddTag { tag })
    }

    /// Removes a loose tag.
    pub fn remove_tag(tag: TagId) -> Self {
        Self::plain(ResolvedAction::RemoveTag { tag })
    }

    /// Grants an ability under `key`, such as an item's name or [`Name::DEFAULT_KEY`], at the
    /// level that [`with_level`](Self::with_level) gives.
    pub fn grant_ability(ability: AbilityId, key: impl Into<Name>) -> Self {
        Self::plain(ResolvedAction::Grant { ability, key: key.into() })
    }

    /// Takes back one grant of `key`'s.
    pub fn revoke_ability(ability: AbilityId, key: impl Into<Name>) -> Self {
        Self::plain(ResolvedAction::Revoke { ability, key: key.into() })
    }

    /// Takes back every grant of `key`'s.
    pub fn revoke_all(key: impl Into<Name>) -> Self {
        Self::plain(ResolvedAction::RevokeAll { key: key.into() })
    }

    /// Changes the ticks left on an ability's charge, or on a shared key.
    pub fn modify_cooldown(
        cooldown: impl Into<CooldownId>,
        operation: Operation,
        magnitude: impl Into<Num>,
    ) -> Self {
        let (cooldown, magnitude) = (cooldown.into(), magnitude.into());
        Self::plain(ResolvedAction::ModifyCooldown { cooldown, operation, magnitude })
    }

    /// Interrupts the recipient's cast.
    pub fn interrupt() -> Self {
        Self::plain(ResolvedAction::Interrupt)
    }

    /// Brings a dead unit back with this much life, if that is above 0.
    pub fn revive(life: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Revive { life: life.into() })
    }

    /// Takes the recipient out of the world.
    pub fn despawn() -> Self {
        Self::plain(ResolvedAction::Despawn)
    }

    /// Moves the recipient to a team.
    pub fn team(team: Team) -> Self {
        Self::plain(ResolvedAction::Team { team })
    }

    /// Gives the recipient to a player, or to nobody, before the tick's orders are taken.
    pub fn hand_over(player: Option<Player>) -> Self {
        Self::plain(ResolvedAction::HandOver { player })
    }

    /// Sets how much of an attribute is held back under `key`, before the tick's orders are taken.
    /// See [`World::reserve`](crate::World::reserve).
    pub fn reserve(key: impl Into<Name>, attribute: AttributeId, amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Reserve { key: key.into(), attribute, amount: amount.into() })
    }

    /// Launches a projectile from the source toward the recipient.
    pub fn launch(projectile: ProjectileId) -> Self {
        Self::plain(ResolvedAction::Launch { projectile })
    }

    /// Spawns a unit at a point, as a summon of the source's if there is one.
    pub fn spawn(unit: UnitId, at: impl Into<Point>) -> Self {
        Self::plain(ResolvedAction::Spawn { unit, at: at.into() })
    }

    /// Puts the recipient at a point.
    pub fn teleport(to: impl Into<Point>) -> Self {
        Self::plain(ResolvedAction::Teleport { to: to.into() })
    }

    /// Dispatches a cue to presentation.
    pub fn cue(name: impl Into<Name>, amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Cue { name: name.into(), amount: amount.into() })
    }

    /// Raises a hook to the game.
    pub fn hook(name: impl Into<Name>, amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Hook { name: name.into(), amount: amount.into() })
    }

    /// Sends a signal to the recipient's triggers.
    pub fn signal(name: impl Into<Name>, amount: impl Into<Num>) -> Self {
        Self::plain(ResolvedAction::Signal { name: name.into(), amount: amount.into() })
    }

    /// Sets the recipient, who is also `target` in formulas.
    #[inline]
    pub fn to(mut self, recipient: Entity) -> Self {
        self.recipient = Some(recipient);
        self
    }

    /// Sets who gets the credit, and is `source` and `self` in formulas. Without one, `self` is
    /// the recipient.
    #[inline]
    pub fn by(mut self, source: Entity) -> Self {
        self.source = Some(source);
        self
    }

    /// Sets the `level` of the action and of all that it causes.
    pub fn with_level(mut self, level: impl Into<Num>) -> Self {
        self.lineage.set_level(level.into());
        self
    }

    /// Sets a `param` of the action and of all that it causes.
    pub fn with_param(mut self, name: impl Into<Name>, value: impl Into<Num>) -> Self {
        self.lineage.set_param(name.into(), value.into());
        self
    }

    /// Sets the request number that its events echo, as a hook might to pass on its own.
    pub fn with_request(mut self, request: u32) -> Self {
        self.lineage.set_request(Some(request));
        self
    }

    /// Runs it `delay_ticks` later than it otherwise would.
    pub fn after(mut self, delay_ticks: Tick) -> Self {
        self.delay_ticks = delay_ticks;
        self
    }

    #[inline(always)]
    pub(crate) fn check(&self, rules: &Tables) -> Result<(), Error> {
        match self.work {
            Work::Plain { resolved } if self.recipient.is_none() && resolved.needs_recipient() => {
                Err(Error::Meaningless("this action needs a recipient: give it one with `to`"))
            }
            _ => self.work.check(rules),
        }
    }
}

impl ResolvedAction {
    #[inline]
    pub(crate) fn needs_recipient(self) -> bool {
        !matches!(
            self,
            Self::Spawn { .. } | Self::Cue { .. } | Self::Hook { .. } | Self::Signal { .. }
        )
    }
}
