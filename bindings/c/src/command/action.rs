//! What the host does to the world.

use std::mem::MaybeUninit;

use lockcast as lc;

use super::{Param, with};
use crate::boundary::{Failure, Numbered, Result, Status, Text, create, given, numbered, slice};
use crate::kinds::Operation;
use crate::num::{Num, Point};
use crate::rules::Rules;
use crate::vocabulary::{
    AbilityId, AttributeId, CooldownId, DamageId, EffectId, Entity, Name, ProjectileId, TagId,
    UnitId,
};

/// What an action does, and which of its fields that reads.
#[repr(u32)]
#[derive(Clone, Copy, Debug)]
#[allow(dead_code, reason = "the variants are made from their numbers")]
pub enum ActionKind {
    /// Applies `effect`: one stack, or `count` of them.
    Apply,
    /// Applies `effect` for `duration_ticks`, in place of its own duration.
    ApplyFor,
    /// Ends every instance of `effect`, or takes `count` stacks.
    Remove,
    /// Ends the instances that have or grant `tag`: all of them, or the oldest `count`.
    Dispel,
    /// Changes the base of `attribute`, by `operation` and `amount`.
    Modify,
    /// Deals `amount` of `damage_type`, or with none, unmitigated damage to `game.life`.
    Damage,
    /// Heals `amount`.
    Heal,
    /// Adds `tag` as a loose tag.
    AddTag,
    /// Removes the loose `tag`.
    RemoveTag,
    /// Grants `ability` at `level`, under the key `name` or else the default key.
    GrantAbility,
    /// Takes back one grant of `ability` under the key `name`, or else the default key.
    RevokeAbility,
    /// Takes back every grant under the key `name`, or else the default key.
    RevokeAll,
    /// Changes the ticks left on `cooldown`, by `operation` and `amount`.
    ModifyCooldown,
    /// Interrupts the recipient's cast.
    Interrupt,
    /// Brings a dead unit back with `amount` of life.
    Revive,
    /// Takes the recipient out of the world.
    Despawn,
    /// Moves the recipient to `team`.
    Team,
    /// Gives the recipient to `player`, or to nobody.
    HandOver,
    /// Sets the `amount` of `attribute` that is held back under the key `name`.
    Reserve,
    /// Launches `projectile` from the source toward the recipient.
    Launch,
    /// Spawns `unit` at `point`, as a summon of the source's if there is one.
    Spawn,
    /// Puts the recipient at `point`.
    Teleport,
    /// Dispatches the cue `name`, with `amount`.
    Cue,
    /// Raises the hook `name`, with `amount`.
    Hook,
    /// Sends the signal `name`, with `amount`.
    Signal,
    /// Runs `compiled`.
    Compiled,
}

numbered!(ActionKind::Compiled);

/// Something that the host does to the world, with none of an order's checks. Start from all zeros.
#[repr(C)]
pub struct Action {
    /// What it does.
    pub kind: MaybeUninit<ActionKind>,
    /// The recipient. Only cues, hooks, signals, spawns and compiled actions can do without one.
    pub to: Entity,
    /// Who gets the credit, and is `source` in formulas.
    pub by: Entity,
    pub amount: Num,
    pub operation: MaybeUninit<Operation>,
    pub attribute: AttributeId,
    pub effect: EffectId,
    pub tag: TagId,
    pub ability: AbilityId,
    pub cooldown: CooldownId,
    pub damage_type: DamageId,
    pub projectile: ProjectileId,
    pub unit: UnitId,
    pub name: Name,
    pub point: Point,
    pub has_count: bool,
    pub count: u32,
    pub duration_ticks: u32,
    pub team: u16,
    pub has_player: bool,
    pub player: u16,
    pub compiled: *const CompiledAction,
    pub has_level: bool,
    /// The `level` of the action and of all that it causes.
    pub level: Num,
    /// The params of the action and of all that it causes.
    pub params: *const Param,
    pub param_count: usize,
    pub has_request: bool,
    /// The request number that its events echo.
    pub request: u32,
    /// Runs it this many ticks later than it otherwise would.
    pub after: u32,
}

impl Action {
    pub(crate) fn to_command(&self) -> Result<lc::Command> {
        // SAFETY: only C makes an action, and `params` has as many as its count says.
        let params = unsafe { slice(self.params, self.param_count, "params") }?;
        let mut action = self.verb()?.after(self.after);
        action = with(action, self.to.optional()?, lc::Action::to);
        action = with(action, self.by.optional()?, lc::Action::by);
        action = with(action, self.has_level.then_some(self.level), lc::Action::with_level);
        action = with(action, self.has_request.then_some(self.request), lc::Action::with_request);
        Ok(params.iter().fold(action, |action, it| action.with_param(it.name, it.value)).into())
    }

    fn verb(&self) -> Result<lc::Action> {
        use lc::Action as A;
        let Self { amount, name, .. } = *self;
        let (count, operation) =
            (self.has_count.then_some(self.count), || Operation::read(self.operation));
        let key = if name.bits == 0 { lc::Name::DEFAULT_KEY } else { name.into() };
        Ok(match ActionKind::checked(self.kind)? {
            ActionKind::Apply => {
                let stacks = u16::try_from(count.unwrap_or(1));
                let stacks =
                    stacks.map_err(|_| Failure::invalid("at most 65,535 stacks can be applied"))?;
                A::apply_stacks(self.effect.get()?, stacks)
            }
            ActionKind::ApplyFor => A::apply_for(self.effect.get()?, self.duration_ticks),
            ActionKind::Remove => match count {
                Some(stacks) => A::remove_stacks(self.effect.get()?, stacks),
                None => A::remove(self.effect.get()?),
            },
            ActionKind::Dispel => A::dispel(self.tag.get()?, count),
            ActionKind::Modify => A::modify(self.attribute.get()?, operation()?, amount),
            ActionKind::Damage => match self.damage_type.optional() {
                Some(kind) => A::typed_damage(kind, amount),
                None => A::damage(amount),
            },
            ActionKind::Heal => A::heal(amount),
            ActionKind::AddTag => A::add_tag(self.tag.get()?),
            ActionKind::RemoveTag => A::remove_tag(self.tag.get()?),
            ActionKind::GrantAbility => A::grant_ability(self.ability.get()?, key),
            ActionKind::RevokeAbility => A::revoke_ability(self.ability.get()?, key),
            ActionKind::RevokeAll => A::revoke_all(key),
            ActionKind::ModifyCooldown => {
                A::modify_cooldown(self.cooldown.get()?, operation()?, amount)
            }
            ActionKind::Interrupt => A::interrupt(),
            ActionKind::Revive => A::revive(amount),
            ActionKind::Despawn => A::despawn(),
            ActionKind::Team => A::team(self.team),
            ActionKind::HandOver => A::hand_over(self.has_player.then_some(self.player)),
            ActionKind::Reserve => A::reserve(key, self.attribute.get()?, amount),
            ActionKind::Launch => A::launch(self.projectile.get()?),
            ActionKind::Spawn => A::spawn(self.unit.get()?, self.point),
            ActionKind::Teleport => A::teleport(self.point),
            ActionKind::Cue => A::cue(name, amount),
            ActionKind::Hook => A::hook(name, amount),
            ActionKind::Signal => A::signal(name, amount),
            // SAFETY: only C makes an action, and its handle is null or live.
            ActionKind::Compiled => given(unsafe { self.compiled.as_ref() }, "compiled")?.0.clone(),
        })
    }
}

/// Any action that rules can hold, with formulas, selectors and nested lists.
pub struct CompiledAction(lc::Action);

/// An entity that a compiled action can name as a role.
#[repr(C)]
pub struct NamedEntity {
    /// What the action calls it.
    pub name: Text,
    /// Who.
    pub entity: Entity,
}

/// Compiles an action from the TOML of its keys, such as `damage = "target.Health / 2"`. It can name
/// each of `entities` as a role. Compile it once, and submit it as often as needed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn lockcast_action_compile(
    rules: Option<&Rules>,
    toml: Text,
    entities: *const NamedEntity,
    entity_count: usize,
    out: Option<&mut MaybeUninit<*mut CompiledAction>>,
) -> Status {
    create(out, || {
        // SAFETY: the caller gives as many as the count says.
        let entities = unsafe { slice(entities, entity_count, "entities") }?;
        let named = entities.iter().map(|it| Ok((it.name.get("name")?, it.entity.get()?)));
        let named = named.collect::<Result<Vec<_>>>()?;
        let action = lc::def::Action::from_toml(toml.get("toml")?)?;
        Ok(CompiledAction(lc::Action::compile(&given(rules, "rules")?.0, &action, &named)?))
    })
}

/// Frees it. What was submitted still runs.
#[unsafe(no_mangle)]
pub extern "C" fn lockcast_compiled_action_free(action: Option<Box<CompiledAction>>) {
    drop(action);
}
